"""A query's rows, and the views."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from graphy.query.layout import aligned, counted, rest

_MAX_CELL = 100


def cell(value: Any) -> str:
    text = (
        "NULL" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )
    text = text.replace("\n", "\\n")
    # An id or a path is worth nothing once cut, and has no space in it.
    return (
        f"{text[: _MAX_CELL - 1]}…"
        if len(text) > _MAX_CELL and (" " in text or len(text) > 400)
        else text
    )


def table(result: Mapping[str, Any]) -> list[str]:
    rows = [result["columns"], *([cell(value) for value in row.values()] for row in result["rows"])]
    more = rest(len(result["rows"]), result["total"], " rows") if result["total"] else ["(no rows)"]
    return [*aligned(rows, widest=_MAX_CELL), *more]


def views(rows: Sequence[Mapping[str, Any]], examples: Mapping[str, str]) -> list[str]:
    lines = []
    for row in rows:
        size = (
            ("table macro" if "(" in row["view"] else "worked out on demand")
            if row["count"] is None
            else counted(row["count"], "row")
        )
        lines += [f"{row['view']}: {row['about']} ({size})", f"    {', '.join(row['columns'])}"]
    for title, query in examples.items():
        lines += ["", f"# {title}", f'graphy estate "{query}"']
    return lines
