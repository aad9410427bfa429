"""What `lightning`, `note` and `shell` report."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from graphy.query.layout import aligned, as_symbol, counted, dotted, place, rest

if TYPE_CHECKING:
    from graphy.features.memory.results import HitLine, NoteResult, NoteRow, ShellResult
    from graphy.query.results import Result

_DONE = {"add": "Saved", "pattern": "Saved", "edit": "Saved", "delete": "Deleted"}
_LONGEST_IN_A_LIST = 200  # characters of one field


def lightning(result: Result[HitLine]) -> list[str]:
    if not result.total:
        return ["No line matches"]
    lines = []
    for holder, rows in groupby(result.rows, _holder_of):
        lines.append(holder if holder.strip() else "outside the code")
        lines += [f"  {place(row)}  {row['text']}" for row in rows]
    return lines + rest(len(result.rows), result.total)


def _holder_of(row: HitLine) -> str:
    return f"{as_symbol(row['id'] or '')}  {row['time'] or ''}"


def note(result: NoteResult) -> list[str]:
    if result.action in ("export", "import"):
        return [f"{result.action.title()}ed {counted(result.total, 'note')}"]
    lines = [f"{_DONE[result.action]}:"] if result.action in _DONE else []
    for row in result.rows:
        lines.append(_heading(row))
        lines += _fields(row, is_listed=result.action in ("list", "search"))
        lines += [f"    Since it was saved, {change}" for change in row["drift"]]
    lines += rest(len(result.rows), result.total)
    return lines or ["No notes"]


def _heading(row: NoteRow) -> str:
    if row["id"]:
        parts = [row["id"], row["kind"], row["time"][:10], f"v{row['version']}"]
    else:
        parts = ["brief, not yet written"]
    if symbol := row["fields"].get("symbol"):
        parts.append(dotted(symbol))
    elif row["kind"] != "pattern":
        parts.append(row["repo"])
    parts.append(", ".join(row["fields"].get("tags", ())))
    return "  ".join(filter(None, parts))


def _fields(row: NoteRow, is_listed: bool) -> list[str]:
    lines = []
    for name, value in row["fields"].items():
        if not value or name in ("symbol", "tags"):  # those are in the heading
            continue
        text = value if isinstance(value, str) else ", ".join(value)
        if name != "text":
            text = f"{name}: {text}"
        if is_listed and len(text) > _LONGEST_IN_A_LIST:
            text = f"{text[:_LONGEST_IN_A_LIST]}…"
        lines += [f"    {line}" for line in text.split("\n")]
    return lines


def shell(result: ShellResult) -> list[str]:
    tense = "would be " if result.dry_run else ""
    lines = aligned((tense + row["change"], row["file"], row["what"]) for row in result.rows)
    return (lines or ["Nothing to change"]) + [f"Note: {note}" for note in result.notes]
