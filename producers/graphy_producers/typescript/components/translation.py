"""The TypeScript that a component file is translated to."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from graphy_producers.syntax.relocation import Point
from graphy_producers.syntax.rewriting import Rewriting, Role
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


class Script(NamedTuple):
    range: Range
    is_for_instance: bool  # it runs for each instance of the component, and not when it is loaded


class Mention(NamedTuple):
    """A string that names something which the project registers, such as a layout."""

    kind: str
    name: str
    at: Point


class Translation(Rewriting):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.scripts: list[Script] = []
        self.grammar = "javascript"
        self.problem = ""
        self.type_parameters = ""  # as the script's tag lists them
        self.tags: set[str] = set()
        self.references: set[str] = set()  # the names in `ref="name"` on components
        self.directives: set[str] = set()
        self.mentions: list[Mention] = []
        self.markup: list[str] = []
        """The words of all that is no code. They count in the component's digest."""

    # What has been written

    def source(self) -> str:
        """The scripts in their places, with blanks between them, and then the template."""
        pieces, at = [], 0
        for script in self.scripts:
            start, end = script.range
            pieces += [self._blank(at, start), self.text[start:end]]
            at = end
        return "\n".join(["".join([*pieces, self._blank(at, len(self.text))]), *self.pieces])

    def _blank(self, start: int, end: int) -> str:
        """After a script it begins with a `;`, so that the next cannot continue its last line."""
        blank = _NOT_A_LINE_END.sub(" ", self.text[start:end])
        return blank.replace(" ", ";", 1) if start else blank

    def at(self, range: Range | None) -> str:
        return self.text[range.start : range.end] if range else ""

    # Writing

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
