"""The result of `estate` with no query. That of a query is in `graphy.query.table`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from graphy.query.results import Result
from graphy.store import views

if TYPE_CHECKING:
    from graphy.query.table import SqlResult, TextTable


@dataclass(frozen=True, kw_only=True)
class Schema(Result[dict[str, Any]]):
    """A row for each view."""

    columns: list[str]
    examples: dict[str, str]

    @classmethod
    def of(
        cls, counts: dict[str, int], counted_by: SqlResult | TextTable, is_export: bool = False
    ) -> Schema:
        """`counts` is the one row of the query `views.COUNTS`."""
        rows = views.described(counts)
        if is_export:
            rows = [row for row in rows if row["view"] in views.VIEWS | views.MACROS]
        return cls(
            rows=rows,
            total=len(rows),
            truncated=False,
            generation=counted_by.generation,
            stale=counted_by.stale,
            columns=list(rows[0]),
            examples=views.EXAMPLES,
        )
