"""Literals, and the strings among them that may name a table."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp.walk import Walk, operands
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower

_STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal")
_INTEGERS = (("Int32", "", 31), ("UInt32", "u", 32), ("Int64", "l", 63))
_SUFFIXES = {"f": "Single", "m": "Decimal"}


def content(w: Walk, node: Node | None) -> str | None:
    if not node or node.type not in _STRINGS:
        return None
    text = w.text(node)
    if node.type == "string_literal":
        return bridges.unescaped(text[1:-1])
    return text[2:-1].replace('""', '"') if text.startswith("@") else text.strip('"')


def _string(w: Walk, node: Node, expected: int) -> int:
    if w.source[node.end_byte - 1] == ord("8"):
        return w.builtin("System.ReadOnlySpan%231", w.builtin("System.Byte"))
    bridges.string(w, content(w, node) or "", node)
    return w.builtin(c.STRING)


def _interpolated(w: Walk, node: Node, expected: int) -> int:
    pieces, holes = [], []
    for each in node.named_children:
        if each.type == "interpolation":
            inner = [w.lower(part) for part in operands(each) if part.type != "interpolation_brace"]
            holes.append(inner[0] if inner else f.NO_TERM)
            pieces.append(bridges.HOLE)
        elif each.type in ("string_content", "escape_sequence"):
            pieces.append(
                w.text(each) if each.type == "string_content" else bridges.unescaped(w.text(each))
            )
    text = "".join(pieces)
    bridges.string(w, text.replace('""', '"') if "@" in w.text(node)[:2] else text, node, holes)
    return w.builtin(c.STRING)


def integer(w: Walk, node: Node) -> tuple[str, int]:
    """The first type that its suffix allows and that holds it, and its value."""
    text = w.text(node).lower().replace("_", "")
    digits = text.rstrip("ul")
    try:
        value = int(digits, 0 if digits[:2] in ("0x", "0b") else 10)
    except ValueError:
        value = 1
    fitting = (
        name
        for name, letters, bits in _INTEGERS
        if set(text[len(digits) :]) <= set(letters) and value < 2**bits
    )
    return f"System.{next(fitting, 'UInt64')}", value


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(_STRINGS, _string),
    "interpolated_string_expression": _interpolated,
    "integer_literal": lambda w, node, expected: w.builtin(integer(w, node)[0]),
    "real_literal": lambda w, node, expected: w.builtin(
        "System." + _SUFFIXES.get(w.text(node)[-1].lower(), "Double")
    ),
    "character_literal": lambda w, node, expected: w.builtin("System.Char"),
    "boolean_literal": lambda w, node, expected: w.builtin(c.BOOLEAN),
    "null_literal": lambda w, node, expected: f.NOTHING,
}
