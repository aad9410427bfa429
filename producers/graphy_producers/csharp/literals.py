"""Literals: their types, and the content of strings."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp.nodes import operands
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower

_STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal")
_REALS_BY_SUFFIX = {"f": "System.Single", "m": "System.Decimal"}


class Integer(NamedTuple):
    type_path: str
    value: int


def content(w: Walk, node: Node | None) -> str | None:
    if not node or node.type not in _STRINGS:
        return None
    text = w.text(node)
    if node.type == "string_literal":
        return bridges.unescaped(text[1:-1])
    return text[2:-1].replace('""', '"') if text.startswith("@") else text.strip('"')


def _string(w: Walk, node: Node, expected: int) -> int:
    if w.source[node.end_byte - 1] == ord("8"):  # `"text"u8`
        return w.builtin(c.READ_ONLY_SPAN, w.builtin("System.Byte"))
    bridges.string(w, content(w, node) or "", node)
    return w.builtin(c.STRING)


def _interpolated(w: Walk, node: Node, expected: int) -> int:
    pieces, holes = [], []
    for piece in node.named_children:
        if piece.type == "interpolation":
            inner = [
                w.lower(part) for part in operands(piece) if part.type != "interpolation_brace"
            ]
            holes.append(inner[0] if inner else f.NO_TERM)
            pieces.append(bridges.HOLE)
        elif piece.type == "string_content":
            pieces.append(w.text(piece))
        elif piece.type == "escape_sequence":
            pieces.append(bridges.unescaped(w.text(piece)))
    text = "".join(pieces)
    is_verbatim = "@" in w.text(node)[:2]
    bridges.string(w, text.replace('""', '"') if is_verbatim else text, node, holes)
    return w.builtin(c.STRING)


def integer(w: Walk, node: Node) -> Integer:
    """Its type is the first that its suffix allows and that holds it."""
    text = w.text(node).lower().replace("_", "")
    digits = text.rstrip("ul")
    suffix = set(text.removeprefix(digits))
    try:
        value = int(digits, 0 if digits.startswith(("0x", "0b")) else 10)
    except ValueError:
        value = 1
    if not suffix and value < 2**31:
        return Integer(c.INT, value)
    if "l" not in suffix and value < 2**32:
        return Integer("System.UInt32", value)
    if "u" not in suffix and value < 2**63:
        return Integer("System.Int64", value)
    return Integer("System.UInt64", value)


def _real(w: Walk, node: Node, expected: int) -> int:
    return w.builtin(_REALS_BY_SUFFIX.get(w.text(node)[-1].lower(), "System.Double"))


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(_STRINGS, _string),
    "interpolated_string_expression": _interpolated,
    "integer_literal": lambda w, node, expected: w.builtin(integer(w, node).type_path),
    "real_literal": _real,
    "character_literal": lambda w, node, expected: w.builtin("System.Char"),
    "boolean_literal": lambda w, node, expected: w.builtin(c.BOOLEAN),
    "null_literal": lambda w, node, expected: f.NOTHING,
}
