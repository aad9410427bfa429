"""Literals, operators, casts and arrays."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import names, types
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Walk
from graphy_producers.syntax import bridges
from graphy_producers.syntax.blocks import Lower, report_sum
from graphy_producers.syntax.trees import first_part, parts

_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_SHIFTS = ("<<", ">>", ">>>")


def _assignment(w: Walk, node: Node, expected: int) -> int:
    target = names.assigned(w, node.child_by_field_name("left"))
    w.field(node, "right", target)
    return target


def _binary(w: Walk, node: Node, expected: int) -> int:
    operator = _operator(node)
    if operator == "+":
        return _sum(w, node)
    left, right = w.field(node, "left"), w.field(node, "right")
    if operator in _TESTS:
        return w.primitive("boolean")
    return w.term(t.Arithmetic((left,) if operator in _SHIFTS else (left, right)))


def _sum(w: Walk, whole: Node) -> int:
    """`a + b + c` is lowered as a whole, since together its strings may be one query."""
    operands = []
    for node in _summands(whole):
        content = types.string_content(w, node)
        operands.append((content, w.lower(node) if content is None else f.NO_TERM))
    report_sum(w, whole, operands)
    if any(content is not None for content, _ in operands):
        return w.term(f.Builtin(j.STRING))
    return w.term(t.Arithmetic(tuple([term for _, term in operands]), may_concatenate=True))


def _summands(whole: Node) -> list[Node]:
    last_first = []
    node: Node | None = whole
    while node and node.type == "binary_expression" and _operator(node) == "+":
        last_first.append(node.child_by_field_name("right"))
        node = node.child_by_field_name("left")
    last_first.append(node)
    return [summand for summand in reversed(last_first) if summand]


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _unary(w: Walk, node: Node, expected: int) -> int:
    operand = w.field(node, "operand")
    if _operator(node) == "!":
        return w.primitive("boolean")
    return w.term(t.Arithmetic((operand,)))


def _ternary(w: Walk, node: Node, expected: int) -> int:
    with w:
        w.field(node, "condition")
        arms = [w.field(node, arm, expected) for arm in ("consequence", "alternative")]
    return w.term(t.Either(tuple(arms)))


def _cast(w: Walk, node: Node, expected: int) -> int:
    target = types.all_of(w, [w.lower(written) for written in node.children_by_field_name("type")])
    w.field(node, "value", target)
    return target


def _index(w: Walk, node: Node, expected: int) -> int:
    items = w.term(f.Element(w.field(node, "array")))
    w.field(node, "index")
    return items


def _new_array(w: Walk, node: Node, expected: int) -> int:
    value = w.field(node, "type")
    for each in node.children_by_field_name("dimensions"):
        w.lower(each)
        value = w.array(value, 1 if each.type == "dimensions_expr" else w.text(each).count("["))
    w.field(node, "value", value)
    return value


def _items(w: Walk, node: Node, expected: int) -> int:
    expected_item = w.term(f.Element(expected)) if expected else f.NO_TERM
    for item in parts(node):
        w.lower(item, expected_item)
    return expected


def _class_literal(w: Walk, node: Node, expected: int) -> int:
    return w.term(f.Builtin("java.lang.Class", (w.lower(first_part(node)),)))


def _string(w: Walk, node: Node, expected: int) -> int:
    bridges.string(w, types.string_content(w, node) or "", node)
    return w.term(f.Builtin(j.STRING))


def _integer(w: Walk, node: Node, expected: int) -> int:
    return w.primitive("long" if w.source[node.end_byte - 1] in b"lL" else "int")


def _fraction(w: Walk, node: Node, expected: int) -> int:
    return w.primitive("float" if w.source[node.end_byte - 1] in b"fF" else "double")


HANDLERS: dict[str, Lower] = {
    "parenthesized_expression": lambda w, node, expected: w.lower(first_part(node), expected),
    "assignment_expression": _assignment,
    "update_expression": lambda w, node, expected: names.assigned(w, first_part(node)),
    "binary_expression": _binary,
    "unary_expression": _unary,
    "ternary_expression": _ternary,
    "cast_expression": _cast,
    "array_access": _index,
    "array_creation_expression": _new_array,
    "array_initializer": _items,
    "class_literal": _class_literal,
    "string_literal": _string,
    "character_literal": lambda w, node, expected: w.primitive("char"),
    "null_literal": lambda w, node, expected: f.NOTHING,
    **dict.fromkeys(("true", "false"), lambda w, node, expected: w.primitive("boolean")),
    **{f"{base}_integer_literal": _integer for base in ("decimal", "hex", "octal", "binary")},
    **{f"{base}_floating_point_literal": _fraction for base in ("decimal", "hex")},
}
