"""Counts, lists, columns and names, as every verb shows them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TypedDict

from graphy.build import languages
from graphy.errors import GraphyError
from graphy_producers.ids import unsegment

MAX_LISTED = 8
_MAX_CHAIN = 6
_WIDEST_ID = 90
_ESCAPES = re.compile(r"(?:%[0-9A-F]{2})+")
_IN_ROUTE = "%20%2F"  # the space and the slash of `GET /`
_LONG_PARAMETERS = re.compile(r"\([^()]{25,}\)")


class Placed(TypedDict):
    file: str
    line: int


def error(refusal: GraphyError) -> list[str]:
    lines = [f"graphy: {refusal.message}"]
    if refusal.code == "bad-query":
        # DuckDB points at the fault on lines of its own. Any other newline is part of a name.
        lines = lines[0].split("\n")
    candidates = zip(refusal.candidates, refusal.places, strict=True)
    return lines + aligned(candidates, "  ", _WIDEST_ID)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, or `1,200 files`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def some(items: Sequence[str], most: int = MAX_LISTED, separator: str = ", ") -> str:
    """`a, b and 7 more`."""
    shown = separator.join(items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def rest(shown: int, total: int, noun: str = "") -> list[str]:
    """A line that says that a list was cut, if it was."""
    return [f"{shown:,} of {total:,}{noun}; --limit 0 shows all"] if shown < total else []


def aligned(rows: Iterable[Sequence[str]], indent: str = "", widest: int = 60) -> list[str]:
    """Columns. A cell that is wider than `widest` pushes the rest of its own row along."""
    rows = list(rows)
    widths = [min(widest, max(map(len, column))) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def place(row: Placed) -> str:
    return f"{row['file']}:{row['line']}"


def dotted(id: str) -> str:
    """`shop.tax.rate` for `shop://func/shop.tax.rate`. What is no id stays as it is."""
    name = id.partition("://")[2].partition("/")[2]
    return readable(name) if name else id


def readable(name: str) -> str:
    """`app.(main).[id]`, for `app.%28main%29.%5Bid%5D`. Each verb takes it in either form.

    A route goes by its method and path alone.
    """
    if _IN_ROUTE in (last := name.rpartition(".")[2]):
        return unsegment(last)
    return _ESCAPES.sub(lambda escapes: unsegment(escapes[0]), name) if "%" in name else name


def as_symbol(id: str) -> str:
    """What to give another verb: the id, or for a route, its method and path."""
    return readable(id) if "://route/" in id else id


def in_file(name: str, file: str) -> str:
    """A dotted name as it is shown beside its file, less the package if the path says that.

    Beside a file that is named after its class, `org.shop.Cart.total` is `Cart.total`.
    """
    language = languages.of_file(file)
    if not language or not language.spelling.names_files_after_types:
        return readable(name)
    stem = language.spelling.stem_of(file).rpartition("/")[2]
    segments = name.split(".")
    names = [re.split("[~%]", each)[0] for each in segments]  # less what tells namesakes apart
    start = names.index(stem) if stem in names else 0
    return readable(".".join(segments[start:]))


def short(id: str) -> str:
    """A name with its class or module, which is enough to follow a chain."""
    if "://module/" in id or "://route/" in id:
        return dotted(id)
    name = ".".join(dotted(id).split(".")[-2:])
    return _LONG_PARAMETERS.sub("(…)", name) if "(" in name else name


def chain(ids: Sequence[str], in_full: bool) -> str:
    """`a -> b -> (5 more) -> y -> z`."""
    names = [short(id) for id in ids]
    if len(names) > _MAX_CHAIN and not in_full:
        names[2:-2] = [f"({len(names) - 4} more)"]
    return " -> ".join(names)
