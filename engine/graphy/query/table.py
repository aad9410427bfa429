"""The rows of a query, whether it ran over an estate or over an export."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from graphy.errors import GraphyError
from graphy.query.results import Envelope, Result

if TYPE_CHECKING:
    import polars
    import pyarrow

MAX_CELL = 100
_MAX_UNBROKEN_CELL = 400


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
    """A time that `datetime` cannot hold, such as one in nanoseconds, comes as text."""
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


@dataclass(frozen=True, kw_only=True)
class TextTable(Result[dict[str, str]]):
    """A query's first rows, with each cell as one short line."""

    columns: list[str]

    @classmethod
    def of(cls, result: SqlResult, limit: int) -> TextTable:
        fields = result.to_dict(limit)
        rows = [{name: _cell(value) for name, value in row.items()} for row in fields.pop("rows")]
        return cls(rows=rows, **fields)


def _cell(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value).replace("\n", "\\n")
    # An id or a path is worth nothing once cut, and has no space in it.
    longest = MAX_CELL if " " in text else _MAX_UNBROKEN_CELL
    return f"{text[: MAX_CELL - 1]}…" if len(text) > longest else text
