"""The statements that open a block or give a name to a value."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.go import expressions, terms, types
from graphy_producers.go.nodes import expressions_of
from graphy_producers.go.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts

# Given two names, as in `value, ok := cache[key]`, these give a value and a bool.
_WITH_OK = ("index_expression", "type_assertion_expression", "unary_expression")


def spread(w: Walk, nodes: Sequence[Node], count: int) -> list[int]:
    """The values that expressions give to so many names. `a, b := f()` takes a tuple apart."""
    values = [w.lower(node) for node in nodes]
    if len(nodes) == 1 and count > 1:
        only: Node | None = nodes[0]
        while only and only.type == "parenthesized_expression":
            only = first_part(only)
        if only and only.type not in _WITH_OK:
            return [w.term(f.Element(values[0], position)) for position in range(count)]
    return padded(values, count)


def padded(values: list[int], count: int) -> list[int]:
    """Exactly so many values. Those that are missing are unknown."""
    return values[:count] + [f.NO_TERM] * (count - len(values))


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
    targets = expressions_of(node, "left")
    _bind(w, node, targets, spread(w, expressions_of(node, "right"), len(targets)))
    return f.NO_TERM


def _step(w: Walk, node: Node, expected: int) -> int:
    return expressions.use(w, first_part(node), flags=f.WRITE)


def _range(w: Walk, node: Node, expected: int) -> int:
    targets = expressions_of(node, "left")
    subject = w.field(node, "right")
    values = [w.term(terms.Ranged(subject, position)) for position in range(len(targets))]
    _bind(w, node, targets, values)
    return f.NO_TERM


def _block(w: Walk, node: Node, expected: int) -> int:
    with w:
        for child in node.named_children:
            w.lower(child)
    return f.NO_TERM


def _type_switch(w: Walk, node: Node, expected: int) -> int:
    with w:
        w.field(node, "initializer")
        subject = w.field(node, "value")
        aliases = expressions_of(node, "alias")
        for case in parts(node):
            if case.type in ("type_case", "default_case"):
                _type_case(w, case, aliases, subject)
    return f.NO_TERM


def _type_case(w: Walk, case: Node, aliases: Sequence[Node], subject: int) -> None:
    """In `switch x := y.(type)`, `x` has the type of a case that names just one, else `y`'s."""
    written = [each for each in case.children_by_field_name("type") if each.is_named]
    values = [types.typed(w, each) for each in written]
    is_one_type = len(written) == 1 and w.text(written[0]) != "nil"
    with w:
        for alias in aliases:
            w.variable(w.text(alias), values[0] if is_one_type else subject)
        for statements in parts(case)[len(written) :]:
            w.lower(statements)


def _if(w: Walk, node: Node, expected: int) -> int:
    """Only one that declares something is a block, so a long `else if` chain stays shallow."""
    if node.child_by_field_name("initializer"):
        return _block(w, node, expected)
    for child in node.named_children:
        w.lower(child)
    return f.NO_TERM


_BLOCKS = ("block", "for_statement", "expression_switch_statement")
HANDLERS: dict[str, Lower] = {
    **dict.fromkeys((*_BLOCKS, "expression_case", "default_case", "communication_case"), _block),
    **dict.fromkeys(
        ("short_var_declaration", "assignment_statement", "receive_statement"), _assignment
    ),
    "if_statement": _if,
    "inc_statement": _step,
    "dec_statement": _step,
    "range_clause": _range,
    "type_switch_statement": _type_switch,
}
