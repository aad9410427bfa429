"""What is only a matter of spelling in Go."""

from __future__ import annotations

from graphy_producers.go.produce import lower
from graphy_producers.go.strings import STRINGS
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of

STYLE = Style(
    transparent=frozenset(
        {"parenthesized_expression", "parenthesized_type", "statement_list", "var_spec_list"}
    ),
    synonyms={},
    wrappers=frozenset({"type_declaration", "var_declaration", "const_declaration"}),
    imports=frozenset({"import_declaration"}),
    literal=lambda node, text: (node.text or b"").decode() if node.type in STRINGS else None,
    is_inert=lambda node, text: node.type == "empty_statement",
    decorators=frozenset(),
)


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*lower(data, path), STYLE)
