"""A query's rows, and the views."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from graphy.query.layout import aligned, counted, rest
from graphy.query.table import MAX_CELL, TextTable

if TYPE_CHECKING:
    from graphy.features.sql.results import Schema


def table_or_schema(result: TextTable | Schema) -> list[str]:
    return table(result) if isinstance(result, TextTable) else schema(result)


def table(result: TextTable) -> list[str]:
    cells = [result.columns, *(list(row.values()) for row in result.rows)]
    lines = aligned(cells, widest=MAX_CELL)
    if not result.total:
        return [*lines, "(no rows)"]
    return lines + rest(len(result.rows), result.total, " rows")


def schema(result: Schema) -> list[str]:
    lines = []
    for row in result.rows:
        lines.append(f"{row['view']}: {row['about']} ({_size(row)})")
        lines.append(f"    {', '.join(row['columns'])}")
    for title, query in result.examples.items():
        lines += ["", f"# {title}", f'graphy estate "{query}"']
    return lines


def _size(row: Mapping[str, Any]) -> str:
    if row["count"] is not None:
        return counted(row["count"], "row")
    return "table macro" if "(" in row["view"] else "worked out on demand"
