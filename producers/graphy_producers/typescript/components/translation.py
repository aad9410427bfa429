"""The code that a component file is translated to, and the place that each line of it came from.

Each piece of a template begins a line of its own. So one line and one shift of the column say
where everything on a line of the translation is in the file.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from graphy_producers.syntax.relocation import Point, Relocation
from graphy_producers.typescript.components.markup import (
    Attribute,
    Block,
    Event,
    Hole,
    Open,
    Range,
    Text,
)

_ENTITY = re.compile(r"(?:&(?:amp|lt|gt|quot|apos|#39);)+")
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'", "#39": "'"}
_IDENTIFIER = re.compile(r"(?!\d)[\w$]+(?:\.(?!\d)[\w$]+)*")
_NOT_A_LINE_END = re.compile(r"[^\n]")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)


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


class Script(NamedTuple):
    range: Range
    is_for_instance: bool  # it runs for each instance of the component, and not when it is loaded


class Mention(NamedTuple):
    """A string that names something which the project registers, such as a layout."""

    kind: str
    name: str
    at: Point


class Translation:
    def __init__(self, text: str) -> None:
        self.text = text
        self.scripts: list[Script] = []
        self.grammar = "javascript"
        self.problem = ""
        self.type_parameters = ""  # as the script's tag lists them
        self.tags: set[str] = set()
        self.directives: set[str] = set()
        self.mentions: list[Mention] = []
        self.markup: list[str] = []
        """The words of all that is no code. They count in the component's digest."""
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.first_moved = len(self._line_starts) + 1
        self._pieces: list[str] = []
        self._origins: list[_Origin] = []
        self._reached = 0  # the offset after the last code that was taken from the file

    # What has been written

    def source(self) -> str:
        """The scripts in their places, with blanks between them, and then the template."""
        pieces, at = [], 0
        for script in self.scripts:
            start, end = script.range
            pieces += [self._blank(at, start), self.text[start:end]]
            at = end
        return "\n".join(["".join([*pieces, self._blank(at, len(self.text))]), *self._pieces])

    def _blank(self, start: int, end: int) -> str:
        """After a script it begins with a `;`, so that the next cannot continue its last line."""
        blank = _NOT_A_LINE_END.sub(" ", self.text[start:end])
        return blank.replace(" ", ";", 1) if start else blank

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

    def at(self, range: Range | None) -> str:
        return self.text[range.start : range.end] if range else ""

    # Writing

    def glue(self, code: str) -> None:
        """It stands after all that has been written, so a block that it closes holds its code."""
        self.write(code, self._reached, Role.GLUE)

    def write(self, code: str, offset: int, role: Role = Role.CODE) -> None:
        """Code that stands for the text at this offset, and has the same lines."""
        line, column = self.point(offset)
        self._pieces.append(code)
        self._origins.append(_Origin(line, column - 1, role))
        self._origins += [_Origin(line + 1 + n, 0, role) for n in range(code.count("\n"))]
        if role is not Role.GLUE:
            self._reached = max(self._reached, min(offset + len(code), len(self.text)))

    def around(
        self, before: str, range: Range, after: str, respell: Callable[[str], str] = str
    ) -> None:
        """`respell` must keep everything in its place."""
        self.write(before, max(range.start - 1, 0), Role.GLUE)
        self.write(respell(_ENTITY.sub(_unescaped, self.at(range))), range.start)
        self.glue(after)

    def expression(self, range: Range) -> None:
        """In an array, a spread, a list and nothing at all are valid too."""
        self.around("[", range, "];")

    def name(self, name: str, offset: int, role: Role = Role.CODE) -> None:
        """A use of a name that the file spells otherwise, as `<date-picker>` does `DatePicker`."""
        if is_name(name):
            self.glue("[")
            self.write(name, offset, role)
            self.glue("];")

    def loop(self, names: Range, items: Range) -> None:
        """Opens a block, in which the first of the names is an item and the others are numbers."""
        self.around("for (const __item of (", items, ")) {")
        self.around("const [", names, "] = [__item, 0, 0];")

    def note(self, event: Event) -> None:
        """Keeps the words of an event that are no code."""
        if isinstance(event, Text):
            self.markup += self.at(event.range).split()
        elif isinstance(event, Open):
            self.markup.append(f"<{event.name}")
            for attribute in event.attributes:
                self.markup += [attribute.name, *self._words_of(attribute)]
            if event.name != "script":
                self.markup += _CSS_COMMENT.sub("", self.at(event.raw)).split()
        elif isinstance(event, Block):
            self.markup += [event.keyword, *self.at(event.parameters).split()]
        else:
            self.markup.append("{}" if isinstance(event, Hole) else "</>")

    def _words_of(self, attribute: Attribute) -> list[str]:
        if not attribute.value or attribute.name.startswith(("v-", ":", "@", "[", "(")):
            return []
        words, at = [], attribute.value.start
        for hole in attribute.holes:
            words += self.text[at : hole.range.start].split()
            at = hole.range.end
        return words + self.text[at : attribute.value.end].split()

    def note_broken(self, offset: int | None) -> None:
        if offset is not None:
            self.problem = f"syntax error at line {self.point(offset).line}"

    def add_script(self, range: Range, language: str, is_for_instance: bool) -> None:
        if language in ("ts", "typescript", "tsx"):
            self.grammar = "tsx" if "tsx" in (language, self.grammar) else "typescript"
        elif language not in ("", "js", "jsx", "javascript", "babel"):
            self.problem = f"its script is in {language}, which is not read"
            self.markup += self.at(range).split()
            return
        self.scripts.append(Script(range, is_for_instance))


def _unescaped(entities: re.Match[str]) -> str:
    """Padded, so that the columns after it stay."""
    names = entities[0].replace("&", "").split(";")[:-1]
    return "".join([_CHARACTERS[name] for name in names]).ljust(len(entities[0]))


def is_name(text: str) -> bool:
    """A plain one, or a dotted one."""
    return bool(_IDENTIFIER.fullmatch(text))
