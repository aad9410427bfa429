"""Translates a Svelte file: its scripts, and the blocks, tags and directives of its markup."""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_producers import typescript as t
from graphy_producers.syntax.rewriting import Role
from graphy_producers.typescript.components.markup import (
    Attribute,
    Close,
    Hole,
    Holes,
    Open,
    Range,
    Scanner,
    value_of,
)
from graphy_producers.typescript.components.translation import Mention, Translation

_KEYWORD = re.compile(r"\s*(:else\s+if\b|[#:/@]\w+)")
_DECLARATION = re.compile(r"\s*(?:const|let)\s")
_AS = re.compile(r"\sas\s(?!const\b)")
_OUTCOME = re.compile(r"\s(then|catch)(?:\s|$)")
_ONLY_INDEX = re.compile(r",\s*[\w$]+\s*$")
_SNIPPET_NAME = re.compile(r"\s*([\w$]+)")
_FUNCTION_DIRECTIVES = ("use", "transition", "in", "out", "animate")
_SHORTHANDS = ("bind", "class", "style")


class _Block(NamedTuple):
    keyword: str
    passed_snippet: str = ""  # one that stands in a component's tag is given to that component
    offset: int = 0


def translate(text: str) -> Translation:
    out = Translation(text)
    scanner = Scanner(text, Holes.BRACES)
    template = _Template(out)
    for event in scanner.events():
        out.note(event)
        if isinstance(event, Open):
            template.open(event)
        elif isinstance(event, Close):
            template.close()
        elif isinstance(event, Hole):
            template.hole(event.range)
    template.finish()
    out.note_broken(scanner.broken_at)
    return out


def _is_component(name: str) -> bool:
    return name[:1].isupper() or "." in name


class _Template:
    def __init__(self, out: Translation) -> None:
        self._out = out
        self._elements: list[Open] = []
        self._blocks: list[_Block] = []

    def open(self, tag: Open) -> None:
        out = self._out
        self._elements.append(tag)
        if tag.name == "script" and not tag.depth and not self._blocks:
            is_module = tag.attribute("module") or value_of(out.text, tag.attribute("context"))
            language = value_of(out.text, tag.attribute("lang"))
            out.type_parameters += value_of(out.text, tag.attribute("generics"))
            out.add_script(tag.raw or Range(tag.start, tag.start), language, not is_module)
            return
        if _is_component(tag.name):
            out.name(tag.name, tag.start, Role.CALLED)
        if _has_scope(tag):
            out.glue("{")
        for attribute in tag.attributes:
            self._attribute(attribute)
        self._note_action(tag)

    def close(self) -> None:
        if _has_scope(self._elements.pop()):
            self._out.glue("}")

    def finish(self) -> None:
        while self._blocks:
            self._end_block()

    def _attribute(self, attribute: Attribute) -> None:
        out = self._out
        kind, _, rest = attribute.name.partition(":")
        name, start = rest.partition("|")[0], attribute.start + len(kind) + 1
        if kind == "let" and name:
            pattern = (
                attribute.holes[0].range if attribute.holes else Range(start, start + len(name))
            )
            out.around("const [", pattern, "] = __unknown;")
            return
        if kind in _FUNCTION_DIRECTIVES:
            out.name(name, start, Role.CALLED)
        elif kind in _SHORTHANDS and not attribute.value:
            out.name(name, start)
        for hole in attribute.holes:
            self.hole(hole.range)

    def _note_action(self, tag: Open) -> None:
        """`<form method="POST" action="?/save">` runs one of a page's actions in SvelteKit."""
        out, action = self._out, tag.attribute("formaction")
        if tag.name == "form" and value_of(out.text, tag.attribute("method")).lower() == "post":
            action = tag.attribute("action")
        elif not action:
            return
        url, at = "", action.value.start if action and action.value else tag.start
        if action and action.value:
            for hole in action.holes:
                url, at = f"{url}{out.text[at : hole.range.start - 1]}*", hole.range.end + 1
            url, at = url + out.text[at : action.value.end], action.value.start
        out.mentions.append(Mention(t.ACTION, url, out.point(at)))

    def hole(self, range: Range) -> None:
        out = self._out
        found = _KEYWORD.match(out.text, *range)
        if not found and _DECLARATION.match(out.text, *range):
            out.around("", range, ";")
        elif not found:
            out.expression(range)
        elif found[1].startswith("#"):
            self._begin_block(found[1], Range(found.end(), range.end))
        elif found[1].startswith(":"):
            self._continue_block(found[1], Range(found.end(), range.end))
        elif found[1] == "@const":
            out.around("const", Range(found.end(), range.end), ";")
        elif found[1].startswith("@"):
            out.expression(Range(found.end(), range.end))
        elif self._blocks:
            self._end_block()

    def _begin_block(self, keyword: str, rest: Range) -> None:
        """Each opens two braces, so that all its branches end alike."""
        out, block = self._out, _Block(keyword)
        if keyword == "#if":
            out.around("{ if (", rest, ") {")
        elif keyword == "#each":
            out.glue("{")
            self._each(rest)
        elif keyword == "#await":
            self._await(rest)
        elif keyword == "#snippet":
            out.around("function", rest, "{ {")
            name = _SNIPPET_NAME.match(out.text, *rest)
            if name and self._elements and _takes_snippets(self._elements[-1].name):
                block = _Block(keyword, name[1], name.start(1))
        else:
            out.expression(rest)
            out.glue("{ {")
        self._blocks.append(block)

    def _each(self, rest: Range) -> None:
        """`items as item, index (key)`, of which all but the items may be left out."""
        out = self._out
        separators = list(_AS.finditer(out.text, *rest))
        if not separators:
            index = _ONLY_INDEX.search(out.text, *rest)
            end = index.start() if index else rest.end
            out.loop(Range(end, rest.end), Range(rest.start, end))
            return
        separator = min(
            separators[::-1], key=lambda each: _depth(out.text[rest.start : each.end()])
        )
        key = _start_of_key(out.text, separator.end(), rest.end)
        out.loop(Range(separator.end(), key), Range(rest.start, separator.start()))
        out.expression(Range(key, rest.end))

    def _await(self, rest: Range) -> None:
        out = self._out
        outcome = _OUTCOME.search(out.text, *rest)
        promise = Range(rest.start, outcome.start()) if outcome else rest
        out.around("{ const __value = await (", promise, "); {")
        if outcome:
            self._take_outcome(outcome[1], Range(outcome.end(), rest.end))

    def _take_outcome(self, word: str, pattern: Range) -> None:
        value = "__value" if word == "then" else "__unknown"
        self._out.around("const [", pattern, f"] = [{value}, 0];")

    def _continue_block(self, keyword: str, rest: Range) -> None:
        out = self._out
        if not self._blocks:
            return
        is_in_if = self._blocks[-1].keyword == "#if"
        if keyword in (":then", ":catch"):
            out.glue("} {")
            self._take_outcome(keyword[1:], rest)
        elif keyword == ":else":
            out.glue("} else {" if is_in_if else "} {")
        else:
            out.around("} else if (" if is_in_if else "} if (", rest, ") {")

    def _end_block(self) -> None:
        block = self._blocks.pop()
        self._out.glue("} }")
        self._out.name(block.passed_snippet, block.offset)


def _has_scope(tag: Open) -> bool:
    """For its `let:` names, and the `{@const}` and snippets inside it."""
    return _takes_snippets(tag.name) or any(each.name.startswith("let:") for each in tag.attributes)


def _takes_snippets(tag_name: str) -> bool:
    return _is_component(tag_name) or tag_name.startswith("svelte:")


def _depth(code: str) -> int:
    """How many brackets are open at its end."""
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _start_of_key(text: str, start: int, end: int) -> int:
    """The first `(` that is outside the pattern's brackets."""
    depth = 0
    for at in range(start, end):
        if text[at] == "(" and not depth:
            return at
        depth += _depth(text[at])
    return end
