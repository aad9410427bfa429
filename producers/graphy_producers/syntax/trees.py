"""The little that every producer needs from tree-sitter."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from tree_sitter import Language, Node, Parser

from graphy_producers.facts import Unreadable
from graphy_producers.syntax.text import MAX_CHAIN, MAX_DEPTH

Handler = TypeVar("Handler")
_ERROR_KIND = 0xFFFF


@cache
def grammar(name: Any) -> Language:
    from tree_sitter_language_pack import get_language

    return get_language(name)


def parse(language: Language, source: bytes) -> Node:
    return parse_with(Parser(language), source)


def parse_with(parser: Parser, source: bytes | bytearray) -> Node:
    root = parser.parse(source).root_node
    _check_depth(root)
    return root


def dispatch(
    language: Language, handlers: Mapping[str, Handler], default: Handler
) -> list[Handler]:
    """Handlers by `kind_id`, which is cheaper to read from a node than its type's name."""
    table = [default] * (_ERROR_KIND + 1)
    for kind in range(language.node_kind_count):
        if language.node_kind_is_named(kind):
            table[kind] = handlers.get(language.node_kind_for_id(kind) or "", default)
    table[_ERROR_KIND] = handlers.get("ERROR", default)
    return table


def parts(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def parts_of_field(node: Node, field: str) -> list[Node]:
    """Empty if the node lacks that field."""
    found = node.child_by_field_name(field)
    return parts(found) if found else []


def has_child(node: Node, node_type: str) -> bool:
    """It may be a keyword or a mark."""
    return any(child.type == node_type for child in node.children)


def first_part(node: Node) -> Node | None:
    child = node.named_child(0) if node.named_child_count else None
    while child and child.is_extra:
        child = child.next_named_sibling
    return child


def syntax_problem(root: Node) -> str:
    """Where the first error is. Empty if there is none."""
    return f"syntax error at line {first_error_line(root)}" if root.has_error else ""


def first_error_line(root: Node) -> int:
    node = root
    while not node.is_error:
        broken = next((child for child in node.children if child.has_error), None)
        if not broken:
            break
        node = broken
    return node.start_point.row + 1


def _check_depth(root: Node) -> None:
    """Bounds the walk's recursion. A tree is no deeper than it is large, so most are skipped."""
    pending = [(root, MAX_DEPTH, MAX_CHAIN)]
    while pending:
        node, levels_left, links_left = pending.pop()
        if levels_left == 0:
            raise Unreadable(f"nested more than {MAX_DEPTH:,} levels deep")
        if links_left == 0:
            raise Unreadable(f"a chain of more than {MAX_CHAIN:,} links")
        fewest = min(levels_left, links_left)
        for child in node.named_children:
            if child.descendant_count < fewest:
                continue
            if _is_link(node, child):
                pending.append((child, levels_left, links_left - 1))
            else:
                pending.append((child, levels_left - 1, links_left))


def _is_link(parent: Node, child: Node) -> bool:
    """Whether only the grammar nests it, as in `a | b | c`, `a.b().c()` and `else if`."""
    if child.start_byte == parent.start_byte or parent.type == "else_clause":
        return True
    return child == parent.child_by_field_name("alternative")
