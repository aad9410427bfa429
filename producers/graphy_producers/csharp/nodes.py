"""Finding one's way in the syntax tree of C#, whose grammar gives many parts no field."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers.syntax.trees import parts

KEYWORD_VALUES = ("this", "base")  # the grammar leaves them unnamed


class Named(NamedTuple):
    """The syntax that declares something, and its name."""

    node: Node
    name: Node


def listed(node: Node | None) -> list[Node]:
    """The items of a list that may be absent."""
    return parts(node) if node else []


def recovered(nodes: list[Node]) -> list[Node]:
    """With each syntax error replaced by what the parser could read in it."""
    found = []
    for node in nodes:
        found += parts(node) if node.is_error else [node]
    return found


def operands(node: Node | None) -> list[Node]:
    """The named children without comments, and `this` and `base`."""
    return [each for each in node.children if _is_operand(each)] if node else []


def last_operand(node: Node) -> Node | None:
    last = node.child(node.child_count - 1) if node.child_count else None
    while last and not _is_operand(last):
        last = last.prev_sibling
    return last


def _is_operand(node: Node) -> bool:
    return not node.is_extra if node.is_named else node.type in KEYWORD_VALUES


def child(node: Node, *node_types: str) -> Node | None:
    """The first that has one of these types."""
    for each in node.children:
        if each.type in node_types:
            return each
    return None


def after(node: Node, token: str) -> Node | None:
    """What follows a token, such as the value after `=`."""
    found = child(node, token)
    found = found.next_sibling if found else None
    while found and found.is_extra:
        found = found.next_sibling
    return found
