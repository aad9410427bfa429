"""Shards as PyArrow's tables, for the verbs that compute on whole columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from graphy.store.home import Home

_Record = TypeVar("_Record", bound=NamedTuple)


def encoded(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    # One chunk, so that the bytes depend on the rows alone and not on how they were gathered.
    pq.write_table(rows.combine_chunks(), sink, compression="zstd", store_schema=False)
    return bytes(sink.getvalue().to_pybytes())


def read(home: Home, blob: str, columns: Sequence[str] | None = None) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader((home.path / blob).read_bytes()))
    return file.read(columns, use_threads=False)


def records(home: Home, blob: str, record: type[_Record]) -> Iterator[_Record]:
    """The rows of a file, with the columns that the record's fields name."""
    columns = read(home, blob, record._fields).to_pydict().values()
    return map(record._make, zip(*columns, strict=True))
