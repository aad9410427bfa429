"""A view as the text that is counted and sent."""

from __future__ import annotations

import json
import re
from typing import Any

from graphy.escaping import printable, printable_json
from graphy.features.explore.results import ExploreResult, ViewRow
from graphy.features.explore.rows import HELD, MAP, SOURCE, STRUCTURE

_TITLES = {SOURCE: "", HELD: "Sent before, and unchanged:", STRUCTURE: "Signatures:", MAP: "Map:"}


def reply(result: ExploreResult, format: str) -> str:
    if format == "json":
        return _json(result.to_dict())
    lines = [result.about, ""] if result.about else []
    for level, title in _TITLES.items():
        if rows := [line for row in result.rows if row["level"] == level for line in _lines(row)]:
            lines += [title, *rows, ""] if title else rows
    return printable([*lines, _footer(result)])


def row_text(row: ViewRow, format: str) -> str:
    return _json(row) if format == "json" else printable(_lines(row))


def _json(data: Any) -> str:
    return printable_json(json.dumps(data, ensure_ascii=False, separators=(",", ":"))) + "\n"


def _lines(row: ViewRow) -> list[str]:
    level, place = row["level"], f"{row['file']}:{row['line']}"
    if level == SOURCE:
        numbered = (
            f"{number} {line}"
            for number, line in enumerate(row["source"].split("\n"), row["first_line"])
        )
        return [f"{place}-{row['end_line']} {row['name']}{_notes(row)}", *numbered, ""]
    if level == MAP and "folder" in row:
        names = f": {', '.join(row['members'])}" if row["members"] else ""
        return [
            f"{row['folder']} ({row['files']}{' other' * row.get('rest', False)} files){names}{_notes(row)}"
        ]
    if level == MAP:
        names = ", ".join(f"{name}:{line}" for name, line in row["names"].items())
        return [f"{row['file']}{': ' * bool(names)}{names}{_notes(row)}"]
    members = f" {{{', '.join(row['members'])}}}" if "members" in row else ""
    end = f"-{row['end_line']}" if row.get("downgraded") else ""
    return [f"{place}{end} {_declared(row)}{members}{_notes(row)}"]


def _declared(row: ViewRow) -> str:
    """Its signature, with the name qualified by its class."""
    name, signature = row["name"], row.get("signature", "")
    before, *after = re.split(
        rf"(?<![\w$]){re.escape(name.rpartition('.')[2])}(?![\w$])", signature, maxsplit=1
    )
    return f"{before}{name}{after[0]}" if after else f"{name} {signature}".rstrip()


def _notes(row: ViewRow) -> str:
    lists = {
        "uses": row.get("uses"),
        "used by": row.get("used_by"),
        "near-duplicates:": row.get("alike"),
    }
    notes = ["dependency"] * (row["origin"] != "own") + ["body omitted"] * row.get(
        "downgraded", False
    )
    notes += [f"{title} {', '.join(names)}" for title, names in lists.items() if names]
    notes += [f"note: {note}" for note in row.get("notes", ())]
    notes += (
        [", ".join(f"{name} {value:g}" for name, value in row["why"].items())]
        if "why" in row
        else []
    )
    return (f" [{'; '.join(notes)}]" if notes else "") + (
        f" # {row['doc']}" if "doc" in row else ""
    )


def _footer(result: ExploreResult) -> str:
    used = f"Used {result.tokens} of {result.budget} tokens."
    notes = ["The estate is stale."] * result.stale
    if not result.rows:
        return " ".join(["Nothing matches.", *notes, used])
    if result.omitted:
        notes.append(f"Omitted {result.omitted} of {result.total} definitions.")
    if result.notes_problem:
        notes.append(f"Notes may be missing: {result.notes_problem}.")
    if result.unknown_receipts:
        notes.append(f"Unknown receipts: {result.unknown_receipts}.")
    return " ".join([*notes, f"Receipt {result.receipt}.", used])
