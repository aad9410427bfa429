"""The code cells of a Jupyter notebook, as Python, with the place of each line in the JSON.

Outputs and prose are passed over. IPython's magics and shell lines become `pass`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers.facts import Unreadable
from graphy_producers.syntax.trees import first_part, grammar, parse, parts, syntax_problem

_WRITTEN_LINE = re.compile(r"(?:[^\\]++|\\[^n])++(?:\\n)?|\\n")
_WRITTEN_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_AROUND_PYTHON = ("capture", "debug", "prun", "time", "timeit")
_TIMED = re.compile(r"(\s*)%(?:time|timeit|prun)\s+(?=[^\s-])")
_MAGIC = re.compile(r"(\s*)(?:%%?[A-Za-z]\w+(?:\s|$)|!(?!=)|\?|[\w.*]+\?\??\s*$)")
_ASSIGNED_MAGIC = re.compile(r"(\s*[\w.]+(?:\s*,\s*[\w.]+)*\s*=\s*)(?:%[A-Za-z]|!)")


class Line(NamedTuple):
    code: str
    number: int  # of the line of the JSON
    column: int  # at which `written` begins
    written: str  # with JSON's escapes
    skipped: int = 0  # how many characters of a magic were taken from before the code
    is_magic: bool = False

    def column_of(self, column_in_code: int) -> int:
        characters = _WRITTEN_CHARACTER.findall(self.written)
        return self.column + len("".join(characters[: column_in_code - 1 + self.skipped]))


class Cell(NamedTuple):
    number: int  # from 1, among cells of all kinds
    lines: list[Line]


def code_cells(text: str) -> list[Cell]:
    source = text.encode(errors="replace")
    root = parse(grammar("json"), source)
    notebook = first_part(root)
    if root.has_error or not notebook or notebook.type != "object":
        raise Unreadable(f"not a notebook: {syntax_problem(root) or 'it is no JSON object'}")
    _check_kernel(_entry(notebook, "metadata"))
    sheets = [notebook, *_items(_entry(notebook, "worksheets"))]  # version 3 has those
    cells = [cell for sheet in sheets for cell in _items(_entry(sheet, "cells"))]
    found = []
    for number, cell in enumerate(cells, 1):
        if _string(_entry(cell, "cell_type")) == "code":
            written = _entry(cell, "source") or _entry(cell, "input")
            strings = _items(written) or ([written] if written else [])
            lines = [line for each in strings for line in _lines(source, each)]
            if any(line.code.strip() for line in lines):
                found.append(Cell(number, _without_magics(lines)))
    return found


def code_in_place(text: str) -> str:
    """The file with only its code, each line where the JSON has it."""
    lines = [""] * (text.count("\n") + 1)
    try:
        cells = code_cells(text)
    except Unreadable:
        return ""
    for line in (line for cell in cells for line in cell.lines):
        before = lines[line.number - 1]
        lines[line.number - 1] = f"{before}; {line.code}" if before else line.code
    return "\n".join(lines)


def _check_kernel(metadata: Node | None) -> None:
    language = _string(_entry(_entry(metadata, "kernelspec"), "language"))
    language = language or _string(_entry(_entry(metadata, "language_info"), "name"))
    if language and "python" not in language.lower():
        raise Unreadable(f"a notebook in {language[:40]}, which is not read")


def _entry(holder: Node | None, key: str) -> Node | None:
    if holder and holder.type == "object":
        for pair in parts(holder):
            if _string(pair.child_by_field_name("key")) == key:
                return pair.child_by_field_name("value")
    return None


def _items(array: Node | None) -> list[Node]:
    return parts(array) if array and array.type == "array" else []


def _string(node: Node | None) -> str:
    return _unescaped((node.text or b"").decode()[1:-1]) if node and node.type == "string" else ""


def _unescaped(written: str) -> str:
    try:
        text: str = json.loads(f'"{written}"', strict=False)
    except ValueError:
        raise Unreadable("not a notebook: a string has an escape that JSON lacks") from None
    return text.encode(errors="replace").decode()


def _lines(source: bytes, string: Node | None) -> Iterator[Line]:
    if not string or string.type != "string":
        return
    row, offset = string.start_point
    before = source[string.start_byte - offset : string.start_byte]
    start = (offset if before.isascii() else len(before.decode())) + len('"') + 1
    for written in _WRITTEN_LINE.finditer((string.text or b"").decode()[1:-1]):
        code = _unescaped(written[0]).replace("\r", "").replace("\n", "")
        yield Line(code, row + 1, start + written.start(), written[0])


def _without_magics(lines: list[Line]) -> list[Line]:
    first = next(line.code for line in lines if line.code.strip())
    cell_magic = _CELL_MAGIC.match(first)
    if cell_magic and cell_magic[1] not in _AROUND_PYTHON:
        return [line._replace(code="", is_magic=True) for line in lines]
    plain: list[Line] = []
    goes_on = False
    for line in lines:
        plain.append(line._replace(code="", is_magic=True) if goes_on else _as_python(line))
        goes_on = plain[-1].is_magic and line.code.endswith("\\")
    return plain


def _as_python(line: Line) -> Line:
    if timed := _TIMED.match(line.code):
        return line._replace(
            code=timed[1] + line.code[timed.end() :], skipped=len(timed[0].lstrip())
        )
    if magic := _MAGIC.match(line.code):
        return line._replace(code=f"{magic[1]}pass", is_magic=True)
    if assigned := _ASSIGNED_MAGIC.match(line.code):
        return line._replace(code=f"{assigned[1]}...", is_magic=True)
    return line
