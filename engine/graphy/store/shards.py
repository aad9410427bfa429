"""The Parquet files of an estate, written and read without PyArrow, which is slow to import.

No table has `repo`, so that shards are the same wherever a repo is checked out. The views add it.
"""

from __future__ import annotations

import io
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from arro3.core import Array, DataType, Field, RecordBatch, Schema, Table
from arro3.io import read_parquet, write_parquet

from graphy.store.home import Home

Columns: TypeAlias = Mapping[str, Sequence[Any]]  # the rows of one table, by column

_ALL_ROWS = 2**31 - 1
_NOT_TEXT = {
    "line": DataType.int32(),
    "end_line": DataType.int32(),
    "col": DataType.int32(),
    "is_test": DataType.bool(),
    "deprecated": DataType.bool(),
    "implicit": DataType.bool(),
}
_COLUMNS = {
    "nodes": (
        "corpus id kind name dotted language origin file line end_line signature doc is_test role "
        "deprecated"
    ),
    "adj": "corpus src dst edge_type file line col rule certainty implicit attrs dst_repr origin",
    "labels": "corpus src edge_type name text literal reason file line col origin",
    "files": "corpus origin file language sha256 status problem role",
    "shards": "corpus ecosystem version origin root",
}
_FIELDS = {
    table: [Field(name, _NOT_TEXT.get(name, DataType.string())) for name in names.split()]
    for table, names in _COLUMNS.items()
}


def from_columns(table: str, columns: Columns) -> RecordBatch:
    fields = _FIELDS[table]
    arrays = [Array(columns.get(field.name, ()), field.type) for field in fields]
    return RecordBatch.from_arrays(arrays, schema=Schema(fields))


def from_rows(table: str, rows: Iterable[Sequence[Any]]) -> RecordBatch:
    names = _COLUMNS[table].split()
    return from_columns(table, dict(zip(names, zip(*rows, strict=True), strict=False)))


def encoded(rows: RecordBatch | Table) -> bytes:
    sink = io.BytesIO()
    # Without a library's version in them, the bytes and the generation's id follow from the rows.
    write_parquet(rows, sink, compression="zstd(1)", created_by="graphy", skip_arrow_metadata=True)
    return sink.getvalue()


def decoded(parquet: bytes) -> Table:
    return read_parquet(io.BytesIO(parquet), batch_size=_ALL_ROWS).read_all()


def put(home: Home, table: str, parquet: bytes) -> str:
    return home.put(f"shards/{table}", parquet, ".parquet")


def read(home: Home, blob: str) -> Table:
    return decoded((home.path / blob).read_bytes())


def spliced(fresh: RecordBatch, before: bytes, outdated: Sequence[str]) -> Table:
    """The old rows, with the fresh ones in place of these files'. All are in the order of files."""
    (old,) = decoded(before).combine_chunks().to_batches() or [fresh.slice(0, 0)]
    old = old.with_schema(fresh.schema)
    old_files, fresh_files = old["file"], fresh["file"]
    batches, done = [], 0
    for file in sorted(outdated):
        gone, new = _rows_of(file, old_files), _rows_of(file, fresh_files)
        batches += [old.slice(done, gone.start - done), fresh.slice(new.start, len(new))]
        done = gone.stop
    batches.append(old.slice(done, old.num_rows - done))
    # One chunk, so that the bytes depend on the rows alone and not on how they were gathered.
    return Table.from_batches(batches).combine_chunks()


def _rows_of(file: str, files: Array) -> range:
    def file_of(row: int) -> str:
        return str(files[row].as_py())

    rows = range(len(files))
    return range(bisect_left(rows, file, key=file_of), bisect_right(rows, file, key=file_of))
