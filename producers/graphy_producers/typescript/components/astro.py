"""Translates an Astro file: its front matter, its markup, and the scripts that it ships.

Markup may stand inside an expression, so it becomes an expression: an array of all that it uses.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from graphy_producers.syntax.rewriting import Role
from graphy_producers.typescript.components.markup import (
    Event,
    Hole,
    Holes,
    Open,
    Range,
    Scanner,
    value_of,
)
from graphy_producers.typescript.components.translation import Translation, is_name

OWN_SCOPE_LABEL = "__browser"  # of a block that sees none of the file's names
_FENCE = re.compile(r"^---", re.MULTILINE)
_BEFORE_FRONT_MATTER = re.compile(r"(?:\s|<!--.*?-->)*+---", re.DOTALL)
_TYPES_OF_CODE = ("", "module", "text/javascript", "text/partytown")


def translate(text: str) -> Translation:
    out, start = Translation(text), 0
    out.grammar = "typescript"
    if opening := _BEFORE_FRONT_MATTER.match(text):
        closing = _FENCE.search(text, opening.end())
        end, start = closing.span() if closing else (len(text), len(text))
        out.add_script(Range(opening.end(), end), "ts", is_for_instance=True)
    scanner = Scanner(text, Holes.BRACES_WITH_MARKUP)
    scripts: list[Open] = []
    _markup(out, scanner.events(start), scripts)
    out.glue(";")
    for script in scripts:
        _browser_script(out, script)
    out.note_broken(scanner.broken_at)
    return out


def _markup(out: Translation, events: Sequence[Event], scripts: list[Open]) -> None:
    out.glue("[")
    for event in events:
        out.note(event)
        if isinstance(event, Hole):
            _hole(out, event, scripts)
        elif isinstance(event, Open):
            if _is_component(event.name):
                out.write(event.name, event.start, Role.CALLED)
                out.glue(",")
            for hole in [hole for attribute in event.attributes for hole in attribute.holes]:
                _hole(out, hole, scripts)
            if event.name == "script":
                scripts.append(event)
    out.glue("]")


def _is_component(name: str) -> bool:
    return (name[:1].isupper() or "." in name) and name != "Fragment" and is_name(name)


def _hole(out: Translation, hole: Hole, scripts: list[Open]) -> None:
    at = hole.range.start
    for nested in hole.nested:
        # On the same line, since a line break after `return` would end the statement.
        out.write(out.text[at : nested.range.start] + "[", at)
        _markup(out, nested.events, scripts)
        out.glue("]")
        at = nested.range.end
    out.write(out.text[at : hole.range.end], at)
    out.glue(",")


def _browser_script(out: Translation, tag: Open) -> None:
    if value_of(out.text, tag.attribute("type")) not in _TYPES_OF_CODE:
        out.markup += out.at(tag.raw).split()
        return
    out.glue(f"{OWN_SCOPE_LABEL}: {{")
    source = tag.attribute("src")
    if source and source.value and out.at(source.value).startswith("."):
        out.glue("import")
        out.write(f'"{out.at(source.value)}";', source.value.start - 1)
    if tag.raw:
        out.write(out.at(tag.raw), tag.raw.start)
    out.glue("}")
