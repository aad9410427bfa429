"""The statements that open a block or give a name to a value."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.go import expressions, terms, types
from graphy_producers.go.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts

_WITH_OK = ("index_expression", "type_assertion_expression", "unary_expression")


def listed(node: Node, field: str) -> list[Node]:
    found = node.child_by_field_name(field)
    return [] if not found else parts(found) if found.type == "expression_list" else [found]


def spread(w: Walk, nodes: Sequence[Node], count: int) -> list[int]:
    """The values that these expressions give to so many names."""
    values = [w.lower(node) for node in nodes]
    if len(nodes) == 1 and count > 1:
        only: Node | None = nodes[0]
        while only and only.type == "parenthesized_expression":
            only = first_part(only)
        if only and only.type not in _WITH_OK:
            return [w.term(f.Element(values[0], position)) for position in range(count)]
    return [*values, *[f.NO_TERM] * count][:count]


def _bind(w: Walk, node: Node, targets: Sequence[Node], values: Sequence[int]) -> None:
    declares = any(child.type == ":=" for child in node.children)
    for target, value in zip(targets, values, strict=True):
        name = w.text(target) if target.type == "identifier" else ""
        if name and declares and name not in w.locals[-1]:
            w.variable(name, value)
        else:
            w.assign(name, value)
            expressions.use(w, target, flags=f.WRITE)


def _assignment(w: Walk, node: Node, expected: int) -> int:
    targets = listed(node, "left")
    _bind(w, node, targets, spread(w, listed(node, "right"), len(targets)))
    return f.NO_TERM


def _step(w: Walk, node: Node, expected: int) -> int:
    return expressions.use(w, first_part(node), flags=f.WRITE)


def _range(w: Walk, node: Node, expected: int) -> int:
    targets, subject = listed(node, "left"), w.field(node, "right")
    _bind(
        w,
        node,
        targets,
        [w.term(terms.Ranged(subject, position)) for position in range(len(targets))],
    )
    return f.NO_TERM


def _block(w: Walk, node: Node, expected: int) -> int:
    with w:
        for child in node.named_children:
            w.lower(child)
    return f.NO_TERM


def _type_switch(w: Walk, node: Node, expected: int) -> int:
    with w:
        w.field(node, "initializer")
        subject, aliases = w.field(node, "value"), listed(node, "alias")
        for case in (each for each in parts(node) if each.type in ("type_case", "default_case")):
            written = [each for each in case.children_by_field_name("type") if each.is_named]
            values = [types.typed(w, each) for each in written]
            is_one_type = len(written) == 1 and w.text(written[0]) != "nil"
            with w:
                for alias in aliases:
                    w.variable(w.text(alias), values[0] if is_one_type else subject)
                for statements in parts(case)[len(written) :]:
                    w.lower(statements)
    return f.NO_TERM


_BLOCKS = ("block", "if_statement", "for_statement", "expression_switch_statement")
HANDLERS: dict[str, Lower] = {
    **dict.fromkeys((*_BLOCKS, "expression_case", "default_case", "communication_case"), _block),
    **dict.fromkeys(
        ("short_var_declaration", "assignment_statement", "receive_statement"), _assignment
    ),
    "inc_statement": _step,
    "dec_statement": _step,
    "range_clause": _range,
    "type_switch_statement": _type_switch,
}
