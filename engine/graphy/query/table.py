"""The rows of a query, whether it ran over an estate or over an export."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from graphy.errors import GraphyError
from graphy.query.results import Envelope, Result

if TYPE_CHECKING:
    import polars
    import pyarrow


class SqlResult:
    """All of a query's rows."""

    def __init__(self, answer: Envelope, table: pyarrow.Table) -> None:
        self._table = table
        self._envelope = answer
        self.columns: list[str] = table.column_names
        self.total: int = table.num_rows
        self.generation = answer["generation"]
        self.stale = answer["stale"]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return self._first(0)

    def to_arrow(self) -> pyarrow.Table:
        return self._table

    def to_polars(self) -> polars.DataFrame:
        import polars

        return cast("polars.DataFrame", polars.from_arrow(self._table))

    def to_dict(self, limit: int = 0) -> dict[str, Any]:
        result = Result(rows=self._first(limit), **self._envelope).to_dict()
        return result | {"truncated": 0 < limit < self.total, "columns": self.columns}

    def __len__(self) -> int:
        return self.total

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def _first(self, limit: int) -> list[dict[str, Any]]:
        columns = map(values_of, self._table.slice(0, limit or None).columns)
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def values_of(column: pyarrow.Array) -> list[Any]:
    """As Python values. A time that Python cannot hold, such as one in nanoseconds, comes as text."""
    values: list[Any]
    try:
        values = column.to_pylist()
    except (ValueError, OverflowError):
        try:
            values = column.cast("string").to_pylist()
        except (ValueError, NotImplementedError):
            raise GraphyError(
                "bad-query", f"a value of type {column.type} cannot be shown; cast it to VARCHAR"
            ) from None
    return values
