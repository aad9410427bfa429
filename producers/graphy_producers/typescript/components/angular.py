"""Translates an Angular template: its bindings, blocks, structural directives and pipes.

A pipe stays an operator. `total | round:2` becomes `total | round^2`, which parses, and which has
every name in its place.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_producers import typescript as t
from graphy_producers.typescript.components import elements
from graphy_producers.typescript.components.markup import (
    Attribute,
    Block,
    Close,
    Hole,
    Holes,
    Open,
    Range,
    Scanner,
)
from graphy_producers.typescript.components.translation import Translation

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\|\||\?[.?]|[|?:;,()\[\]{}]""")
_BINDING = re.compile(
    r"\[\((?P<both>.+)\)\]|\[(?P<input>.+)\]|\((?P<output>.+)\)|\*(?P<template>.+)"
)
_INTERPOLATION = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_LOOP = re.compile(r"\s*(?:let\s+)?(?P<name>[\w$]+)\s+of\b:?(?P<items>.*)", re.DOTALL)
_ALIAS = re.compile(r"(?:^|\s)as\s+([\w$]+)\s*$")
_LET = re.compile(r"(?:\blet\s+|,\s*)([\w$]+)")
_KEY = re.compile(r"\s*(?:(?:prefetch|hydrate)\s+)?([\w$]+)\s*:?\s*")
# JavaScript reserves these, and a template may name a member so. The translation has `$elete()`.
_RESERVED = "break case catch class continue default delete export import new return switch try"
KEYWORDS = {f"${word[1:]}": word for word in _RESERVED.split()}
_KEYWORD = re.compile(rf"""(?<![\w$.'"-])(?:{_RESERVED.replace(" ", "|")})(?![\w$'"-])""")
_OWN_ELEMENTS = ("ng-container", "ng-content", "ng-template")
_OF_LOOPS = "const [$index, $count, $first, $last, $even, $odd] = __unknown;"


class Tag(NamedTuple):
    """An element that may be a component, or have a directive."""

    name: str  # empty for one of HTML's
    start: int
    attributes: list[Attribute]  # each by its bare name


class _Scope(NamedTuple):
    is_element: bool
    braces: int
    takes_else: bool = False


class Template:
    def __init__(self, out: Translation, range: Range) -> None:
        self._out = out
        self.tags: list[Tag] = []
        self.references: dict[str, str] = {}  # `#name`, with its tag if it means the component
        self._scopes: list[_Scope] = []
        self._follows_if = False
        scanner = Scanner(out.text[: range.end], Holes.DOUBLE_BRACES_AND_BLOCKS)
        for event in scanner.events(range.start):
            out.note(event)
            if isinstance(event, Open):
                self._open(event)
            elif isinstance(event, Close):
                self._close(is_element=True)
            elif isinstance(event, Hole):
                self._code("[", event.range, "];")
            elif isinstance(event, Block):
                self._block(event)
        while self._scopes:
            self._close(self._scopes[-1].is_element)
        out.note_broken(scanner.broken_at)

    def _code(self, before: str, range: Range, after: str) -> None:
        self._out.around(before, range, after, _as_script)
        self._follows_if = False

    def _close(self, is_element: bool) -> None:
        """An element closes the blocks that are open in it. A stray `}` is only text."""
        while self._scopes and (is_element or not self._scopes[-1].is_element):
            scope = self._scopes.pop()
            if scope.braces:
                self._out.glue("}" * scope.braces)
            self._follows_if = scope.takes_else
            if scope.is_element == is_element:
                return

    # Elements

    def _open(self, tag: Open) -> None:
        out, braces = self._out, 0
        self._follows_if = False
        for attribute in tag.attributes:
            if attribute.name.startswith("*") and attribute.value:
                braces += self._structural(attribute.name[1:], attribute.value)
        is_native = tag.name in elements.NATIVE or tag.name in _OWN_ELEMENTS or ":" in tag.name
        found = Tag("" if is_native else tag.name, tag.start, [])
        for attribute in tag.attributes:
            if attribute.name.startswith("#"):
                self.references[attribute.name[1:]] = "" if attribute.value else found.name
            elif not attribute.name.startswith(("let-", "i18n")):
                found.attributes.append(self._bind(attribute))
        self.tags.append(found)
        if names := [each.name[4:] for each in tag.attributes if each.name.startswith("let-")]:
            out.glue(f"{{ const [{', '.join(filter(str.isidentifier, names))}] = __unknown;")
            braces += 1
        self._scopes.append(_Scope(is_element=True, braces=braces))

    def _bind(self, attribute: Attribute) -> Attribute:
        binding, value = _BINDING.fullmatch(attribute.name), attribute.value
        kind = binding.lastgroup if binding else None
        if value and kind == "output":
            self._code("[($event) => {", value, "}];")
        elif value and kind in ("both", "input"):
            self._code("[", value, "];")
        elif value and not kind:
            for found in _INTERPOLATION.finditer(self._out.text, *value):
                self._code("[", Range(*found.span(1)), "];")
        if not binding or not kind:
            return attribute
        return attribute._replace(name=binding[kind], start=attribute.start + binding.start(kind))

    def _structural(self, name: str, value: Range) -> int:
        """`*ngIf="order$ | async as order; else empty"`. Gives how many braces it opened."""
        first, *others = _clauses(self._out.text, value)
        braces = 1
        if (loop := _LOOP.match(self._out.text, *first)) and name.endswith("For"):
            self._loop(loop)
        elif self._out.at(first).lstrip().startswith("let "):
            self._out.glue("{")
            others.insert(0, first)
        else:
            braces = self._condition("" if name == "ngIf" else None, first, first)
        for clause in others:
            self._clause(clause)
        return braces

    # Blocks

    def _block(self, block: Block) -> None:
        if block.keyword == "}":
            self._close(is_element=False)
            return
        if block.keyword == "@let":
            self._code("const", block.parameters, ";")
            return
        first, *others = _clauses(self._out.text, block.parameters)
        otherwise = "else " if self._follows_if and block.keyword.startswith("@else") else ""
        braces, is_if = 1, block.keyword.endswith("if")
        if is_if:
            braces = self._condition(otherwise, first, others[0] if others else first)
        elif block.keyword == "@for" and (loop := _LOOP.match(self._out.text, *first)):
            self._loop(loop)
            for clause in others:
                self._clause(clause)
        elif block.keyword in ("@switch", "@case", "{"):
            self._code("{ [", first, "];")
        else:
            self._out.glue(otherwise + "{")
            for clause in (first, *others):
                self._clause(clause, only_after="when")
        self._follows_if = False
        self._scopes.append(_Scope(False, braces, takes_else=is_if and braces == 1))

    def _condition(self, before: str | None, condition: Range, with_alias: Range) -> int:
        """`before` is None for a directive that is not known to test its expression."""
        out = self._out
        alias = _ALIAS.search(out.at(with_alias))
        if alias and with_alias == condition:
            condition = Range(condition.start, condition.start + alias.start())
        if alias:
            self._code(f"{before or ''}{{ const __value = (", condition, ");")
            out.glue(f"{{ const {alias[1]} = __value;")
            return 2
        if before is None or not out.at(condition).strip():
            self._code("{ [", condition, "];")
        else:
            self._code(f"{before}if (", condition, ") {")
        return 1

    def _loop(self, loop: re.Match[str]) -> None:
        items = Range(*loop.span("items"))
        if alias := _ALIAS.search(loop["items"]):
            items = Range(items.start, items.start + alias.start())
        self._code("for (const __item of (", items, ")) {")
        self._out.glue(f"const {loop['name']} = __item; {_OF_LOOPS}")
        if alias:
            self._out.glue(f"const {alias[1]} = [__item];")

    def _clause(self, clause: Range, only_after: str = "") -> None:
        """Such as `let i = index`, `index as i`, `trackBy: byId` or `else empty`."""
        text = self._out.at(clause)
        alias, key = _ALIAS.search(text), _KEY.match(self._out.text, *clause)
        if alias or text.lstrip().startswith("let "):
            names = [alias[1]] if alias else _LET.findall(text)
            self._out.glue(f"const [{', '.join(names)}] = __unknown;")
        elif key and only_after in ("", key[1]):
            self._code("[", Range(key.end(), clause.end), "];")


def _clauses(text: str, range: Range) -> list[Range]:
    ends = [each.start() for each in _TOKEN.finditer(text, *range) if each[0] == ";"]
    starts = [range.start, *(end + 1 for end in ends)]
    return list(map(Range, starts, [*ends, range.end]))


def _as_script(code: str) -> str:
    return _with_pipes_as_operators(_KEYWORD.sub(lambda word: f"${word[0][1:]}", code))


def _with_pipes_as_operators(code: str) -> str:
    """A colon after a pipe begins an argument, unless a `?` since then waits for it."""
    if "|" not in code:
        return code
    characters = list(code)
    waiting: list[list[str]] = [[]]  # in each open bracket: its `?`s and its pipe, in order
    for token in _TOKEN.finditer(code):
        mark, here = token[0], waiting[-1]
        if mark in ("(", "[", "{"):
            waiting.append([])
        elif mark in (")", "]", "}") and len(waiting) > 1:
            waiting.pop()
        elif mark in (",", ";"):
            here.clear()
        elif mark in ("?", "|"):
            here.append(mark)
        elif mark == ":" and here[-1:] == ["|"]:
            characters[token.start()] = "^"
        elif mark == ":" and here:
            here.pop()
    return "".join(characters)


def selectors_of(listed: str) -> list[str]:
    """Of `"app-card, [appCard]"`: `element app-card` and `attribute appCard`.

    One that also asks for a value, a class or a second attribute is left out.
    """
    found = []
    for selector in map(str.strip, listed.split(",")):
        if simple := re.fullmatch(r"([\w-]*)(?:\[([\w-]+)\])?", selector):
            element, attribute = simple.groups()
            if attribute and not (element and attribute.isalpha() and attribute.islower()):
                found.append(f"{t.ATTRIBUTE} {attribute}")
            elif element and not attribute:
                found.append(f"{t.ELEMENT} {element}")
    return found
