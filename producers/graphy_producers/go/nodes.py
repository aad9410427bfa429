"""Lists in Go's syntax tree, which may be wrapped in a node, be bare, or be missing."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers.syntax.trees import parts


def expressions_of(node: Node, field: str) -> list[Node]:
    """Both sides of `a, b = f()` are such lists."""
    found = node.child_by_field_name(field)
    if not found:
        return []
    return parts(found) if found.type == "expression_list" else [found]


def flattened(node: Node, group: str) -> list[Node]:
    """A node's parts, with those of this type opened up, as the brackets of `var (a; b)` are."""
    found = []
    for part in parts(node):
        if part.type == group:
            found += parts(part)
        else:
            found.append(part)
    return found
