"""The Parquet schemas.

None has `repo`, so that shards are the same wherever a repo is checked out. The views add it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from graphy.store.home import Home

_Record = TypeVar("_Record", bound=NamedTuple)

_NOT_TEXT = {
    "line": pa.int32(),
    "end_line": pa.int32(),
    "col": pa.int32(),
    "is_test": pa.bool_(),
    "implicit": pa.bool_(),
}


def _schema(columns: str) -> pa.Schema:
    return pa.schema([(name, _NOT_TEXT.get(name, pa.string())) for name in columns.split()])


SCHEMAS = {
    "nodes": _schema(
        "corpus id kind name dotted language origin file line end_line signature doc is_test"
    ),
    "adj": _schema(
        "corpus src dst edge_type file line col rule certainty implicit attrs dst_repr origin"
    ),
    "labels": _schema("corpus src edge_type name text literal reason file line col origin"),
    "files": _schema("corpus origin file language sha256 status problem"),
    "shards": _schema("corpus ecosystem version origin root"),
}


def from_columns(table: str, columns: Mapping[str, Sequence[Any]]) -> pa.Table:
    schema = SCHEMAS[table]
    return pa.table(
        [pa.array(columns.get(field.name, ()), field.type) for field in schema], schema=schema
    )


def from_rows(table: str, rows: Iterable[Sequence[Any]]) -> pa.Table:
    columns = zip(*rows, strict=True)
    return from_columns(table, dict(zip(SCHEMAS[table].names, columns, strict=False)))


def write(home: Home, table: str, rows: pa.Table) -> str:
    return put(home, table, encoded(rows))


def encoded(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    # One chunk, so that the bytes depend on the rows alone and not on how they were gathered.
    pq.write_table(rows.combine_chunks(), sink, compression="zstd", store_schema=False)
    return bytes(sink.getvalue().to_pybytes())


def put(home: Home, table: str, parquet: bytes) -> str:
    return home.put(f"shards/{table}", parquet, ".parquet")


def read(home: Home, blob: str, columns: Sequence[str] | None = None) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader((home.path / blob).read_bytes()))
    return file.read(columns, use_threads=False)


def records(home: Home, blob: str, record: type[_Record]) -> Iterator[_Record]:
    """The rows of a file, with the columns that the record's fields name."""
    columns = read(home, blob, record._fields).to_pydict().values()
    return map(record._make, zip(*columns, strict=True))
