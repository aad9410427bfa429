"""A view as the text that is counted and sent."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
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
        section = [line for row in result.rows if row["level"] == level for line in _lines(row)]
        if section and title:
            lines += [title, *section, ""]
        else:
            lines += section
    return printable([*lines, _footer(result)])


def row_text(row: ViewRow, format: str) -> str:
    return _json(row) if format == "json" else printable(_lines(row))


def _json(data: Any) -> str:
    return printable_json(json.dumps(data, ensure_ascii=False, separators=(",", ":"))) + "\n"


def _lines(row: ViewRow) -> list[str]:
    if row["level"] == SOURCE:
        return _source_lines(row)
    if row["level"] != MAP:
        line = _signature_line(row)
    elif "folder" in row:
        line = _folder_line(row)
    else:
        line = _file_line(row)
    return [line + _annotation(row)]


def _source_lines(row: ViewRow) -> list[str]:
    heading = f"{row['file']}:{row['line']}-{row['end_line']} {row['name']}{_annotation(row)}"
    numbered = enumerate(row["source"].split("\n"), row["first_line"])
    return [heading, *(f"{number} {line}" for number, line in numbered), ""]


def _signature_line(row: ViewRow) -> str:
    """`shop/cart.py:4 class Cart {add, total}`"""
    end = f"-{row['end_line']}" if row.get("downgraded") else ""
    members = " {" + ", ".join(row["members"]) + "}" if "members" in row else ""
    return f"{row['file']}:{row['line']}{end} {_qualified_signature(row)}{members}"


def _folder_line(row: ViewRow) -> str:
    """`shop/ (12 other files): Cart, Order`"""
    files = "other files" if row.get("rest") else "files"
    line = f"{row['folder']} ({row['files']} {files})"
    return f"{line}: {', '.join(row['members'])}" if row["members"] else line


def _file_line(row: ViewRow) -> str:
    """`shop/cart.py: Cart:4, checkout:31`"""
    names = ", ".join(f"{name}:{line}" for name, line in row["names"].items())
    return f"{row['file']}: {names}" if names else row["file"]


def _qualified_signature(row: ViewRow) -> str:
    """`def Cart.total(self)`, from the name `Cart.total` and the signature `def total(self)`."""
    name, signature = row["name"], row.get("signature", "")
    last_name = name.rpartition(".")[2]
    spelled = re.search(rf"(?<![\w$]){re.escape(last_name)}(?![\w$])", signature)
    if not spelled:
        return f"{name} {signature}".rstrip()
    return signature[: spelled.start()] + name + signature[spelled.end() :]


def _annotation(row: ViewRow) -> str:
    """What ends a row's line: ` [body omitted; uses rate] # The sum with tax.`"""
    remarks = list(_remarks(row))
    annotation = f" [{'; '.join(remarks)}]" if remarks else ""
    if "doc" in row:
        annotation += f" # {row['doc']}"
    return annotation


def _remarks(row: ViewRow) -> Iterator[str]:
    if row["origin"] != "own":
        yield "dependency"
    if row.get("downgraded"):
        yield "body omitted"
    if uses := row.get("uses"):
        yield f"uses {', '.join(uses)}"
    if users := row.get("used_by"):
        yield f"used by {', '.join(users)}"
    if alike := row.get("alike"):
        yield f"near-duplicates: {', '.join(alike)}"
    for note in row.get("notes", ()):
        yield f"note: {note}"
    if "why" in row:
        yield ", ".join(f"{signal} {value:g}" for signal, value in row["why"].items())


def _footer(result: ExploreResult) -> str:
    used = f"Used {result.tokens} of {result.budget} tokens."
    notes = []
    if result.stale:
        notes.append("The estate is stale.")
    if not result.rows:
        return " ".join(["Nothing matches.", *notes, used])
    if result.omitted:
        notes.append(f"Omitted {result.omitted} of {result.total} definitions.")
    if result.notes_problem:
        notes.append(f"Notes may be missing: {result.notes_problem}.")
    if result.unknown_receipts:
        notes.append(f"Unknown receipts: {result.unknown_receipts}.")
    return " ".join([*notes, f"Receipt {result.receipt}.", used])
