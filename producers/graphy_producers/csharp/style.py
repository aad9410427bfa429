"""What is only a matter of spelling in C#."""

from __future__ import annotations

from graphy_producers.syntax.shapes import Style

STYLE = Style(
    transparent=frozenset({"parenthesized_expression"}),
    synonyms={},
    wrappers=frozenset(),
    imports=frozenset({"using_directive"}),
    literal=lambda node, text: (
        (node.text or b"").decode() if node.type.endswith("string_literal") else None
    ),
    is_inert=lambda node, text: False,
    decorators=frozenset({"attribute_list"}),
)
