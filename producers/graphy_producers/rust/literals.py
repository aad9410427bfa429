"""Strings, numbers and the other literals."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower

STRINGS = ("string_literal", "raw_string_literal")
_NUMBER_SUFFIX = re.compile(r"(?:[iu](?:8|16|32|64|128|size)|f(?:32|64))$")
_MAX_NAME = 64  # a longer string is no table's name


def content(w: Walk, node: Node) -> str:
    """Of a string literal."""
    text = w.text(node)
    inner = text[text.find('"') + 1 : text.rfind('"')]
    return inner if node.type == "raw_string_literal" else bridges.unescaped(inner)


def _string(w: Walk, node: Node, expected: int) -> int:
    """A word is kept, since a query may use it as a table's name."""
    if w.starts_with(node, b"b"):
        return w.shaped(r.REFERENCE, w.shaped(r.ARRAY, w.standard("u8")))
    text = content(w, node)
    bridges.string(w, text, node)
    is_word = len(text) <= _MAX_NAME and text.isidentifier()
    return w.term(f.Literal(text if is_word else ""))


def _number(w: Walk, node: Node, expected: int) -> int:
    text = w.text(node)
    suffix = _NUMBER_SUFFIX.search(text)
    if suffix and not (text.startswith("0x") and suffix[0].startswith("f")):  # `0x1f32` has none
        return w.standard(suffix[0])
    return w.standard("integer" if node.type == "integer_literal" else "f64")


def _character(w: Walk, node: Node, expected: int) -> int:
    return w.standard("u8" if w.starts_with(node, b"b") else "char")


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(STRINGS, _string),
    "integer_literal": _number,
    "float_literal": _number,
    "char_literal": _character,
    "boolean_literal": lambda w, node, _: w.standard("bool"),
}
