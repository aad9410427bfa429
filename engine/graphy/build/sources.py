"""The text of the files that a generation was built from. One that has changed since has none."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphy.build import archives, languages
from graphy_producers.syntax.text import MAX_BYTES, decode

if TYPE_CHECKING:
    from graphy.build.state import Record

_MOST_DECORATOR_LINES = 100
_CLOSERS_AND_COMMENTS = (")", "]", "})", "#", "//")


def bytes_of(root: Path, record: Record) -> bytes | None:
    return _unchanged(root / record.path, record.content.sha256)


def _unchanged(path: Path, sha256: str) -> bytes | None:
    try:
        data = _read(path)
    except OSError:
        return None
    if data is None or hashlib.sha256(data).hexdigest() != sha256:
        return None
    return data


def _read(path: Path) -> bytes | None:
    archive, member = archives.split(path.as_posix())
    if member:
        return archives.read(archive, member, MAX_BYTES)
    if path.is_file() and os.path.getsize(path) <= languages.most_bytes_of(path.name):
        return path.read_bytes()
    return None


def lines_of(root: Path, record: Record) -> list[str] | None:
    return lines_at(root / record.path, record.content.sha256)


def lines_at(path: Path, sha256: str) -> list[str] | None:
    """None too for a file that may hold secrets."""
    data = None if languages.of_file_name(path.name) else _unchanged(path, sha256)
    return None if data is None else languages.code_in(path.name, decode(data)).split("\n")


def first_line(lines: Sequence[str], line: int) -> int:
    """Where a definition begins, with its decorators. `line` holds its name."""
    if line > len(lines):
        return line
    first, indent = line, _indent(lines[line - 1])
    for number in range(line - 1, max(0, line - _MOST_DECORATOR_LINES), -1):
        text = lines[number - 1]
        if _indent(text) == indent and text.lstrip().startswith("@"):
            first = number
            continue
        if text.strip():  # it may be an argument of a decorator, or a comment between two
            goes_on = _indent(text) > indent or text.lstrip().startswith(_CLOSERS_AND_COMMENTS)
        else:
            goes_on = first > number + 1
        if not goes_on:
            break
    return first


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
