"""Counts, lists, columns and names, as every verb shows them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from graphy.build import languages
from graphy.errors import GraphyError

if TYPE_CHECKING:
    from graphy.query.results import NodeRow

MAX_LISTED = 8
_MAX_CHAIN = 6
_LONG_PARAMETERS = re.compile(r"\([^()]{25,}\)")


def error(refusal: GraphyError) -> list[str]:
    # DuckDB points at the fault on lines of its own. Any other newline is part of a name.
    first, *others = (
        refusal.message.split("\n") if refusal.code == "bad-query" else [refusal.message]
    )
    return [
        f"graphy: {first}",
        *others,
        *aligned(zip(refusal.candidates, refusal.places, strict=True), "  ", 90),
    ]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], most: int = MAX_LISTED, separator: str = ", ") -> str:
    return separator.join(items[:most]) + (
        f" and {len(items) - most:,} more" if len(items) > most else ""
    )


def listed(items: Sequence[str]) -> str:
    """`a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def rest(shown: int, total: int, noun: str = "") -> list[str]:
    return [f"{shown:,} of {total:,}{noun}; --limit 0 shows all"] if shown < total else []


def aligned(rows: Iterable[Sequence[str]], indent: str = "", widest: int = 60) -> list[str]:
    rows = list(rows)
    widths = [min(widest, max(map(len, column))) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def place(row: NodeRow) -> str:
    return f"{row['file']}:{row['line']}"


def dotted(id: str) -> str:
    return id.partition("://")[2].partition("/")[2] or id


def in_file(name: str, file: str) -> str:
    """A dotted name that is shown beside its file. Where that is named after a class, it says the package too."""
    language = languages.of_file(file)
    if not language or not language.spelling.names_files_after_types:
        return name
    stem = language.spelling.stem_of(file).rpartition("/")[2]
    segments = name.split(".")
    start = next((at for at, each in enumerate(segments) if re.split("[~%]", each)[0] == stem), 0)
    return ".".join(segments[start:]).replace("%20", " ")


def short(id: str) -> str:
    """A name with its class or module, which is enough to follow a chain."""
    if "://module/" in id:
        return dotted(id)
    name = ".".join(dotted(id).split(".")[-2:])
    return _LONG_PARAMETERS.sub("(…)", name.replace("%20", " ")) if "(" in name else name


def chain(ids: Sequence[str], in_full: bool) -> str:
    names = [short(id) for id in ids]
    if len(names) > _MAX_CHAIN and not in_full:
        names[2:-2] = [f"({len(names) - 4} more)"]
    return " -> ".join(names)
