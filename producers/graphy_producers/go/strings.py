"""The content of string literals."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers.go.walk import Walk
from graphy_producers.syntax import bridges

STRINGS = ("interpreted_string_literal", "raw_string_literal")


def content(w: Walk, node: Node | None) -> str | None:
    if not node or node.type not in STRINGS:
        return None
    inner = w.text(node)[1:-1]
    return inner if node.type == "raw_string_literal" else bridges.unescaped(inner)
