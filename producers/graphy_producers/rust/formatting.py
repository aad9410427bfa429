"""Macros that take a format string: `println!("{cart:?}")` uses `cart`, and calls its `Debug`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    literals,
    paths,
    terms,
)
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax import bridges

_FIRST = ("anyhow", "bail", "debug", "eprint", "eprintln", "error", "eyre", "format", "format_args",
    "format_err", "info", "panic", "print", "println", "todo", "trace", "unimplemented",
    "unreachable", "warn")  # fmt: skip
_SECOND = ("assert", "debug_assert", "ensure", "log", "write", "writeln")
_COMPARING = ("assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne")
# By macro: the position of the format string among its arguments.
POSITIONS = dict.fromkeys(_FIRST, 0) | dict.fromkeys(_SECOND, 1) | dict.fromkeys(_COMPARING, 2)

# `{{` and `\u{` match without a name, so that they are passed over.
_PLACEHOLDER = re.compile(r"\{\{|\\u\{|\{\s*(?P<name>\w*)\s*(?::(?P<style>[^{}]*))?\}")
_NAMED_WIDTH = re.compile(r"([^\W\d]\w*)\$")


def argument(w: Walk, node: Node, expected: int = f.NO_TERM) -> int:
    """Of any macro. The `name` of `name = value` belongs to the macro's own syntax."""
    keyword = _keyword(node)
    is_named = keyword and keyword.type == "identifier"
    return w.field(node, "right") if is_named else w.lower(node, expected)


def _keyword(node: Node) -> Node | None:
    return node.child_by_field_name("left") if node.type == "assignment_expression" else None


def lower(w: Walk, macro: str, nodes: Sequence[Node]) -> None:
    start = POSITIONS[macro]
    has_template = start < len(nodes) and nodes[start].type in literals.STRINGS
    given: dict[str, int] = {}  # by the name or the number that a placeholder has for it
    previous = f.NO_TERM
    for position, node in enumerate(nodes):
        if has_template and position == start:
            continue
        is_compared = position == 1 and macro in _COMPARING
        previous = argument(w, node, previous if is_compared else f.NO_TERM)
        keyword = _keyword(node)
        given[w.name(keyword) if keyword else str(position - start - 1)] = previous
    if not has_template:
        return
    template = nodes[start]
    holes = _placeholders(w, template, given)
    if macro == "format":  # what it makes may be a query
        text = _PLACEHOLDER.sub(_as_hole, literals.content(w, template))
        bridges.string(w, text, template, holes)


def _as_hole(found: re.Match[str]) -> str:
    return found[0] if found["name"] is None else bridges.HOLE


def _placeholders(w: Walk, template: Node, given: dict[str, int]) -> list[int]:
    """Makes the sites of each, and gives the values that fill them."""
    values = []
    numbers = count()
    for found in _PLACEHOLDER.finditer(w.text(template)):
        if found["name"] is None:
            continue
        name = found["name"] or str(next(numbers))
        style = found["style"] or ""
        value = given[name] if name in given else _captured(w, name, template, found.start("name"))
        values.append(value)
        w.implicit("std.fmt.Debug" if "?" in style else "std.fmt.Display", "fmt", template, value)
        for width in _NAMED_WIDTH.findall(style):
            if width not in given:
                _captured(w, width, template, found.start("style"))
    return values


def _captured(w: Walk, name: str, template: Node, offset: int) -> int:
    """A name in the string that no argument has. Its site is at that offset in the string."""
    if (local := w.local(name)) is not None:
        return local
    if not name.isidentifier():
        return f.NO_TERM
    path = paths.first(w, name, r.VALUE_SPACE)
    site = w.site(f.REFERENCES, path, name, name, template)
    *lines_above, before = w.text(template)[:offset].split("\n")
    site.column = len(before) + (1 if lines_above else site.column)
    site.line += len(lines_above)
    return w.term(terms.PathValue(path, f.NO_TERM))
