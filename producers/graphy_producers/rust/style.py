"""What is only a matter of spelling in Rust."""

from __future__ import annotations

from graphy_producers.rust.produce import lower
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of

STYLE = Style(
    transparent=frozenset({"parenthesized_expression", "expression_statement"}),
    synonyms={},
    wrappers=frozenset(),
    imports=frozenset({"use_declaration"}),
    literal=lambda node, text: (
        (node.text or b"").decode() if node.type.endswith("string_literal") else None
    ),
    is_inert=lambda node, text: False,
    decorators=frozenset({"attribute_item"}),
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
