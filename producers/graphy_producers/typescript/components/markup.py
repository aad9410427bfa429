"""Scans the markup of a component into a flat list of tags, text and holes.

One scanner serves every kind of component, since they differ only in how a hole of code is written.
It forgives what browsers forgive, and each `Open` that it gives is followed by its `Close`.
"""

from __future__ import annotations

import re
from collections import Counter
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from graphy_producers.facts import Unreadable

_VOID = frozenset(
    "area base br col embed hr img input link meta param source track wbr".split()  # noqa: SIM905
)
_MAX_NESTING = 100  # of markup in code in markup
_TAG_NAME = re.compile(r"[A-Za-z_$][^\s/>{]*|(?=>)")
_CLOSING_TAG = re.compile(r"</([^\s<>]*)\s*>")
_ATTRIBUTE_NAME = re.compile(r"(?:\[[^\]\s]*\]|[^\s=/>])+")
_EQUALS = re.compile(r"\s*=\s*")
_SPACE = re.compile(r"\s*")
_UNQUOTED = re.compile(r"(?:[^\s>{/]|/(?!>))*")
_END_OF_BLOCK = re.compile(r"\s*/\w+\s*(?=\})")  # Svelte's `{/if}` is no regular expression
_MARK_IN_CODE = re.compile(r"""[{}'"`/<]""")
_MARK_IN_TEMPLATE_STRING = re.compile(r"\\.|`|\$\{", re.DOTALL)
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""", re.DOTALL)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_REGEX = re.compile(r"/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/")
_IN_PARENTHESES = re.compile(rf"[()]|{_STRING.pattern}")
_UP_TO_SEMICOLON = re.compile(rf"(?:{_STRING.pattern}|[^;])*+")
_COUNTED = re.compile(r"([^,{}<]+),\s*(?:plural|select)\s*,")
_BEFORE_OPERAND = (*"(,=:[!&|?;>+-*%~^", "return", "#if", " if")
_MARKUP = re.compile(r"\s*<(?:[A-Za-z>]|!--)")


class Holes(Enum):
    DOUBLE_BRACES = auto()  # Vue
    DOUBLE_BRACES_AND_BLOCKS = auto()  # Angular
    BRACES = auto()  # Svelte, which also has them inside quoted attributes
    BRACES_WITH_MARKUP = auto()  # Astro


_MARK = re.compile(r"[<{]")
_MARKS = {
    Holes.DOUBLE_BRACES: re.compile(r"<|\{\{"),
    Holes.DOUBLE_BRACES_AND_BLOCKS: re.compile(
        r"<|\{\{(?!\{)|[{}]|@let\b|@(?:else\s+)?[a-z]+(?=\s*[({])"
    ),
}


class Range(NamedTuple):
    start: int
    end: int


class Nested(NamedTuple):
    """Markup inside a hole, as in `{items.map((item) => <li />)}`."""

    range: Range
    events: list[Event]


class Hole(NamedTuple):
    range: Range  # without its braces
    nested: tuple[Nested, ...] = ()


class Attribute(NamedTuple):
    name: str  # empty for `{value}` and `{...values}`
    start: int
    value: Range | None  # without its quotes
    holes: tuple[Hole, ...] = ()


class Open(NamedTuple):
    name: str
    start: int  # of its name
    attributes: tuple[Attribute, ...]
    depth: int
    raw: Range | None = None  # the content of a script, a style and the like

    def attribute(self, *names: str) -> Attribute | None:
        return next((each for each in self.attributes if each.name in names), None)


class Close(NamedTuple):
    name: str


class Text(NamedTuple):
    range: Range


class Block(NamedTuple):
    """Angular's `@if (...) {` or `@let ...;`, a brace of a plural message, or a closing brace."""

    keyword: str
    parameters: Range


Event: TypeAlias = Open | Close | Text | Hole | Block


class _Unclosed(Exception):
    """Nothing can be told of the text after this offset."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


class Scanner:
    def __init__(self, text: str, holes: Holes, has_blocks: bool = False) -> None:
        """With `has_blocks`, only a plain `<template>` at the top holds markup, as in Vue."""
        self._text = text
        self._holes = holes
        self._has_blocks = has_blocks
        self._has_double_braces = holes in (Holes.DOUBLE_BRACES, Holes.DOUBLE_BRACES_AND_BLOCKS)
        self._next_mark = _MARKS.get(holes, _MARK)
        self._nesting = 0
        self.broken_at: int | None = None
        """Where something opens that never closes. The rest of the file is then not read."""

    def events(self, start: int = 0) -> list[Event]:
        events: list[Event] = []
        elements = _OpenElements(events)
        try:
            while start < len(self._text):
                start = self._step(start, elements)
        except _Unclosed as unclosed:
            self.broken_at = unclosed.offset
        elements.close_all()
        return events

    def _step(self, at: int, elements: _OpenElements) -> int:
        """Reads one piece, and gives the offset after it."""
        text = self._text
        mark = self._next_mark.search(text, at)
        if not mark or mark.start() > at:
            end = mark.start() if mark else len(text)
            elements.events.append(Text(Range(at, end)))
            return end
        if self._has_double_braces and mark[0] not in ("<", "{{"):
            return self._block(mark, elements.events)
        if mark[0] != "<":
            hole = self._hole(mark.end())
            elements.events.append(hole)
            return hole.range.end + len(mark[0])
        if text.startswith("<!--", at):
            return self._find("-->", at) + len("-->")
        if closing := _CLOSING_TAG.match(text, at):
            elements.close(closing[1])
            return closing.end()
        if name := _TAG_NAME.match(text, at + 1):
            return self._element(name, elements)
        elements.events.append(Text(Range(at, at + 1)))
        return at + 1

    def _block(self, mark: re.Match[str], events: list[Event]) -> int:
        text, at = self._text, mark.end()
        parameters = Range(at, at)
        if mark[0] == "@let":
            parameters = Range(at, _after(_UP_TO_SEMICOLON, text, at))
            at = parameters.end + 1
        elif mark[0] == "{" and (counted := _COUNTED.match(text, at)):
            parameters, at = Range(*counted.span(1)), counted.end()
        elif mark[0].startswith("@"):
            if text.startswith("(", at := _after(_SPACE, text, at)):
                parameters = Range(at + 1, at := self._end_of_parentheses(at))
            at = self._find("{", at) + 1
        events.append(Block(mark[0], parameters))
        return at

    def _end_of_parentheses(self, opening: int) -> int:
        depth = 0
        for mark in _IN_PARENTHESES.finditer(self._text, opening):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if not depth:
                return mark.start()
        raise _Unclosed(opening)

    def _find(self, wanted: str, start: int) -> int:
        end = self._text.find(wanted, start)
        if end < 0:
            raise _Unclosed(start)
        return end

    def _element(self, name: re.Match[str], elements: _OpenElements) -> int:
        text, attributes = self._text, []
        at = _after(_SPACE, text, name.end())
        while not text.startswith((">", "/>"), at):
            if at >= len(text):
                raise _Unclosed(name.start())
            attribute, at = self._attribute(at)
            attributes.append(attribute)
            at = _after(_SPACE, text, at)
        tag = Open(name[0], name.start(), tuple(attributes), elements.depth)
        is_empty = text[at] == "/" or tag.name in _VOID
        at = text.index(">", at) + 1
        if not is_empty and self._is_raw(tag):
            end = self._find(f"</{tag.name}", at)
            tag, at = tag._replace(raw=Range(at, end)), end
        elements.open(tag)
        if is_empty:
            elements.close(tag.name)
        return at

    def _is_raw(self, tag: Open) -> bool:
        if tag.name in ("script", "style") or tag.attribute("is:raw"):
            return True
        if not self._has_blocks or tag.depth:
            return False
        language = value_of(self._text, tag.attribute("lang"))
        return tag.name != "template" or language not in ("", "html")

    def _attribute(self, at: int) -> tuple[Attribute, int]:
        text = self._text
        if text[at] == "{" and not self._has_double_braces:
            hole = self._hole(at + 1)
            return Attribute("", at, hole.range, (hole,)), hole.range.end + 1
        name = _ATTRIBUTE_NAME.match(text, at)
        if not name:
            return Attribute(text[at], at, None), at + 1
        equals = _EQUALS.match(text, name.end())
        if not equals:
            return Attribute(name[0], at, None), name.end()
        holes: list[Hole] = []
        start = equals.end()
        if text.startswith(("'", '"'), start):
            end = self._end_of_quoted(start, holes)
            return Attribute(name[0], at, Range(start + 1, end), tuple(holes)), end + 1
        end = self._end_of_unquoted(start, holes)
        return Attribute(name[0], at, Range(start, end), tuple(holes)), end

    def _end_of_quoted(self, opening: int, holes: list[Hole]) -> int:
        text, at = self._text, opening + 1
        end = self._find(text[opening], at)
        while self._holes is Holes.BRACES and (brace := text.find("{", at, end)) >= 0:
            holes.append(self._hole(brace + 1))
            at = holes[-1].range.end
            end = end if end > at else self._find(text[opening], at)
        return end

    def _end_of_unquoted(self, at: int, holes: list[Hole]) -> int:
        text = self._text
        if self._holes is Holes.BRACES_WITH_MARKUP and text.startswith("`", at):
            end = self._end_of_template_string(at + 1, [])
            holes.append(Hole(Range(at, end)))
            return end
        while text.startswith("{", at := _after(_UNQUOTED, text, at)):
            if self._has_double_braces:
                at += 1
            else:
                holes.append(self._hole(at + 1))
                at = holes[-1].range.end + 1
        return at

    def _hole(self, start: int) -> Hole:
        if self._has_double_braces:
            return Hole(Range(start, self._find("}}", start)))
        if closer := _END_OF_BLOCK.match(self._text, start):
            return Hole(Range(start, closer.end()))
        nested: list[Nested] = []
        end = self._end_of_code(start, nested)
        return Hole(Range(start, end), tuple(nested))

    def _end_of_code(self, start: int, nested: list[Nested]) -> int:
        """The offset of the brace that closes it."""
        self._nesting += 1
        if self._nesting > _MAX_NESTING:
            raise Unreadable(f"code and markup are nested more than {_MAX_NESTING} levels deep")
        text, at, depth = self._text, start, 0
        expects_operand = True  # so a `/` begins a regular expression, and a `<` markup
        while mark := _MARK_IN_CODE.search(text, at):
            if passed := text[at : mark.start()].rstrip():
                expects_operand = passed.endswith(_BEFORE_OPERAND)
            at = mark.start()
            if comment := _COMMENT.match(text, at):
                at = comment.end()
                continue
            if mark[0] == "}" and not depth:
                self._nesting -= 1
                return at
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
            at = self._after_token(at, expects_operand, nested)
            expects_operand = mark[0] == "{"
        raise _Unclosed(start)

    def _after_token(self, at: int, expects_operand: bool, nested: list[Nested]) -> int:
        text = self._text
        if text[at] == "`":
            return self._end_of_template_string(at + 1, nested)
        if expects_operand and self._holes is Holes.BRACES_WITH_MARKUP and _MARKUP.match(text, at):
            nested.append(self._nested(at))
            return nested[-1].range.end
        token = _STRING.match(text, at) or (expects_operand and _REGEX.match(text, at))
        return token.end() if token else at + 1

    def _end_of_template_string(self, start: int, nested: list[Nested]) -> int:
        at = start
        while mark := _MARK_IN_TEMPLATE_STRING.search(self._text, at):
            if mark[0] == "`":
                return mark.end()
            at = self._end_of_code(mark.end(), nested) if mark[0] == "${" else mark.end()
        raise _Unclosed(start)

    def _nested(self, start: int) -> Nested:
        """One element, or several that stand side by side."""
        events: list[Event] = []
        elements, at = _OpenElements(events), start
        while elements.depth or _MARKUP.match(self._text, at):
            if at >= len(self._text):
                raise _Unclosed(start)
            at = self._step(at, elements)
        return Nested(Range(start, at), events)


class _OpenElements:
    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self._names: list[str] = []
        self._counts: Counter[str] = Counter()

    @property
    def depth(self) -> int:
        return len(self._names)

    def open(self, tag: Open) -> None:
        self.events.append(tag)
        self._names.append(tag.name)
        self._counts[tag.name] += 1

    def close(self, name: str) -> None:
        """With those inside it that were left open, as a `<li>` may be."""
        while self._counts[name] and self._close_innermost() != name:
            pass

    def close_all(self) -> None:
        while self._names:
            self._close_innermost()

    def _close_innermost(self) -> str:
        name = self._names.pop()
        self._counts[name] -= 1
        self.events.append(Close(name))
        return name


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def value_of(text: str, attribute: Attribute | None) -> str:
    if not attribute or not attribute.value:
        return ""
    return text[attribute.value.start : attribute.value.end]
