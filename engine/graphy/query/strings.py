"""Names that the repo spells in strings, where no edge can lead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from graphy.query import conventions
from graphy.store.mentions import CONTINUES, Piece, pieces_of
from graphy.store.own import Own

# A name after a quote, up to the next quote or to a hole: `"shop.tax"`, `f"do_{verb}"`.
_QUOTED_NAME = re.compile(r"""["'`]([./]{0,12}[^\W\d][\w.:/#-]{0,200})(["'`]|\$?\{|%s)""")
# A name after a hole: `f"{verb}_handler"`.
_QUOTED_ENDING = re.compile(r"""(?:\}|%s)(\w+)["'`]""")
_LONGEST_LINE = 2000  # a longer one is data, or minified


class Part(Enum):
    """How much of a name a string has. The rest is filled in at run time."""

    WHOLE = auto()
    START = auto()
    END = auto()


class Spelled(NamedTuple):
    file: str
    line: int
    text: str
    part: Part
    is_looked_up: bool  # it stands beside a call that takes a definition's name


def spelled(own: Own) -> Iterator[Spelled]:
    lookups = conventions.applied_to(own).uses_of(lambda each: each.reflection.name_lookups)
    lookup_lines = {(use.file, use.line) for use in lookups}
    for file, piece in _pieces(own):
        continues_call = CONTINUES in piece.marks and (file, piece.line - 1) in lookup_lines
        for number, line in enumerate(piece.text.split("\n"), piece.line):
            for text, part in _names_in(line):
                is_looked_up = continues_call or (file, number) in lookup_lines
                yield Spelled(file, number, text, part, is_looked_up)


def _pieces(own: Own) -> Iterator[tuple[str, Piece]]:
    """Each string of the repo's code, with its file."""
    for stored in own.generation.mentions():
        for source, text in stored.by_source().items():
            if source.file in own.modules:
                yield from ((source.file, piece) for piece in pieces_of(text))


def _names_in(line: str) -> Iterator[tuple[str, Part]]:
    if len(line) >= _LONGEST_LINE:
        return
    for text, after in _QUOTED_NAME.findall(line):
        is_before_hole = after.endswith(("{", "%s"))
        yield text, Part.START if is_before_hole or _is_unfinished(text) else Part.WHOLE
    for text in _QUOTED_ENDING.findall(line):
        yield text, Part.START if _is_unfinished(text) else Part.END


def _is_unfinished(text: str) -> bool:
    """As in `"on_" + event`."""
    return text.endswith(("_", ".")) and not text.endswith("__")
