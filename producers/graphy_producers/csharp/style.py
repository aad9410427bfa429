"""What is only a matter of spelling in C#."""

from __future__ import annotations

from graphy_producers.csharp.produce import lower
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of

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
    calls=frozenset({"invocation_expression", "object_creation_expression"}),
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
