"""What is only a matter of spelling in Java."""

from __future__ import annotations

from graphy_producers.java.produce import lower
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of

STYLE = Style(
    transparent=frozenset({"parenthesized_expression", "modifiers"}),
    synonyms={},
    wrappers=frozenset(),
    imports=frozenset({"import_declaration"}),
    literal=lambda node, text: (
        (node.text or b"").decode() if node.type == "string_literal" else None
    ),
    is_inert=lambda node, text: False,
    decorators=frozenset({"annotation", "marker_annotation"}),
    calls=frozenset({"method_invocation", "object_creation_expression"}),
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
