"""The code that a file of markup is translated to, and the place that each line of it came from.

Each piece of a template begins a line of its own. So one line and one shift of the column say
where everything on a line of the translation is in the file.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from enum import Enum, auto
from typing import NamedTuple

from graphy_producers.syntax.relocation import Point, Relocation


class Role(Enum):
    """Of a line of the translation."""

    CODE = auto()
    GLUE = auto()  # the file does not have it, so its sites are dropped
    CALLED = auto()  # a name that the framework calls, such as a component's tag
    OPTIONAL = auto()  # a name that need not mean anything


class _Origin(NamedTuple):
    line: int
    shift: int  # of its columns
    role: Role


class Rewriting:
    """The pieces follow as many lines as the file has, where code may stay in its place."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.first_moved = len(self._line_starts) + 1
        self.pieces: list[str] = []
        self._origins: list[_Origin] = []
        self._reached = 0  # the offset after the last code that was taken from the file

    def relocation(self) -> Relocation:
        last_line = len(self._line_starts) - self.text.endswith("\n")
        return Relocation(self._locate, self.first_moved, max(last_line, 1))

    def _locate(self, line: int, column: int) -> Point:
        if line < self.first_moved:
            return Point(line, column)
        origin = self._origin(line)
        return Point(origin.line, origin.shift + (1 if origin.role is Role.GLUE else column))

    def role_of(self, line: int) -> Role:
        return self._origin(line).role if line >= self.first_moved else Role.CODE

    def _origin(self, line: int) -> _Origin:
        return self._origins[min(line - self.first_moved, len(self._origins) - 1)]

    def point(self, offset: int) -> Point:
        line = bisect_right(self._line_starts, offset)
        return Point(line, offset - self._line_starts[line - 1] + 1)

    def glue(self, code: str) -> None:
        """It stands after all that has been written, so a block that it closes holds its code."""
        self.write(code, self._reached, Role.GLUE)

    def write(self, code: str, offset: int, role: Role = Role.CODE) -> None:
        """Code that stands for the text at this offset, and has the same lines."""
        line, column = self.point(offset)
        self.pieces.append(code)
        self._origins.append(_Origin(line, column - 1, role))
        self._origins += [_Origin(line + 1 + n, 0, role) for n in range(code.count("\n"))]
        if role is not Role.GLUE:
            self._reached = max(self._reached, min(offset + len(code), len(self.text)))
