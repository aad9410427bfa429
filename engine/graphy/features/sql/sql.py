"""The verb `estate`: any read-only SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.query.results import Envelope, Result, envelope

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


def sql(view: View, query: str) -> SqlResult:
    from graphy.features.history import shard
    from graphy.store import database

    def derive(name: str) -> list[dict[str, Any]]:
        from graphy.features.draw import pillars
        from graphy.features.health.findings import rows_of
        from graphy.store.own import own_rows

        return (
            list(pillars.rows(own_rows(view.generation)))
            if name == "pillars"
            else rows_of(view.generation, name)
        )

    def history(*, with_links: bool, is_required: bool) -> dict[str, list[str]]:
        read = shard.current if is_required else shard.as_far_as_readable
        return read(view.generation, with_links).tables

    with database.connect(view.generation, query, database.Extras(derive, history)) as connection:
        rows = database.select(connection, query)
    return SqlResult(envelope(view, rows.num_rows, 0), rows)
