"""What `lightning`, `note` and `shell` report."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from graphy.query.layout import aligned, counted, dotted, rest

if TYPE_CHECKING:
    from graphy.features.memory.results import HitLine, NoteResult, NoteRow, ShellResult
    from graphy.query.results import Result

_DONE = {"add": "Saved", "pattern": "Saved", "edit": "Saved", "delete": "Deleted"}


def lightning(result: Result[HitLine]) -> list[str]:
    lines = []
    for (id, time), rows in groupby(result.rows, lambda row: (row["id"], row["time"])):
        lines += [
            f"{id}  {time or ''}",
            *(f"  {row['file']}:{row['line']}  {row['text']}" for row in rows),
        ]
    return [*lines, *rest(len(result.rows), result.total)] or ["No line matches"]


def note(result: NoteResult) -> list[str]:
    if result.action in ("export", "import"):
        return [f"{result.action.title()}ed {counted(result.total, 'note')}"]
    lines = [f"{_DONE[result.action]}:"] if result.action in _DONE else []
    is_brief = result.action in ("list", "search")
    lines += [line for row in result.rows for line in _note(row, is_brief)]
    return [*lines, *rest(len(result.rows), result.total)] or ["No notes"]


def _note(row: NoteRow, is_brief: bool) -> list[str]:
    fields = dict(row["fields"])
    where = (
        dotted(symbol)
        if (symbol := fields.pop("symbol", ""))
        else row["repo"]
        if row["kind"] != "pattern"
        else ""
    )
    saved = (
        f"{row['id']}  {row['kind']}  {row['time'][:10]}  v{row['version']}"
        if row["id"]
        else "brief, not yet written"
    )
    lines = ["  ".join(filter(None, (saved, where, ", ".join(fields.pop("tags", ())))))]
    for name, value in fields.items():
        text = ("" if name == "text" else f"{name}: ") + (
            value if isinstance(value, str) else ", ".join(value)
        )
        text = f"{text[:200]}…" if is_brief and len(text) > 200 else text
        lines += [f"    {line}" for line in text.split("\n")] if value else []
    return lines + [f"    Since it was saved, {change}" for change in row["drift"]]


def shell(result: ShellResult) -> list[str]:
    lines = aligned(
        (f"would be {r['change']}" if result.dry_run else r["change"], r["file"], r["what"])
        for r in result.rows
    )
    return [*(lines or ["Nothing to change"]), *(f"Note: {note}" for note in result.notes)]
