"""Operators, casts, tuples and assignments."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import creation, literals, names, patterns, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import last_operand, operands
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower, report_sum

# What follows `op_` in the name of the method that declares an operator.
BINARY = {
    "+": "Addition",
    "-": "Subtraction",
    "*": "Multiply",
    "/": "Division",
    "%": "Modulus",
    "&": "BitwiseAnd",
    "|": "BitwiseOr",
    "^": "ExclusiveOr",
    "<<": "LeftShift",
    ">>": "RightShift",
    ">>>": "UnsignedRightShift",
    "==": "Equality",
    "!=": "Inequality",
    "<": "LessThan",
    ">": "GreaterThan",
    "<=": "LessThanOrEqual",
    ">=": "GreaterThanOrEqual",
}
UNARY = {
    "+": "UnaryPlus",
    "-": "UnaryNegation",
    "!": "LogicalNot",
    "~": "OnesComplement",
    "++": "Increment",
    "--": "Decrement",
    "true": "True",
    "false": "False",
}


def _operate(w: Walk, at: Node, sign: str, *values: int) -> int:
    by_sign = BINARY if len(values) == 2 else UNARY
    if sign not in by_sign:
        return f.NO_TERM
    name = f"op_{by_sign[sign]}"
    operator = w.term(t.Operator(name, values))
    if any(w.form(value) is not f.Builtin for value in values):
        w.implicit(operator, name, at)
    return w.term(t.Operation(sign, operator, values))


def _binary(w: Walk, node: Node, expected: int) -> int:
    sign = node.child_by_field_name("operator")
    if not sign:
        return f.NO_TERM
    if sign.type == "+":
        return _sum(w, node)
    left = w.field(node, "left")
    if sign.type == "??":
        left = w.term(t.NotNull(left))
        return w.either([left, w.field(node, "right", left)])
    right = w.field(node, "right")
    if sign.type in ("&&", "||"):
        return w.builtin(c.BOOLEAN)
    return _operate(w, sign, sign.type, left, right)


def _sum(w: Walk, whole: Node) -> int:
    """`a + b + c` is lowered as a whole, since together its strings may be one query."""
    total = f.NO_TERM
    pieces = []
    for plus, node in _summands(whole):
        content = literals.content(w, node)
        value = w.lower(node) if content is None else w.builtin(c.STRING)
        pieces.append((content, value))
        total = _operate(w, plus, "+", total, value) if plus else value
    report_sum(w, whole, pieces)
    return total


class _Summand(NamedTuple):
    plus: Node | None  # the sign before it
    node: Node | None


def _summands(whole: Node) -> list[_Summand]:
    last_first = []
    node: Node | None = whole
    while node and node.type == "binary_expression":
        sign = node.child_by_field_name("operator")
        if not sign or sign.type != "+":
            break
        last_first.append(_Summand(sign, node.child_by_field_name("right")))
        node = node.child_by_field_name("left")
    return [_Summand(None, node), *reversed(last_first)]


def _prefix(w: Walk, node: Node, expected: int) -> int:
    sign, operand = node.children[0], last_operand(node)
    value = names.assigned(w, operand) if sign.type in ("++", "--") else w.lower(operand)
    if sign.type == "^":
        return w.builtin("System.Index")
    if sign.type == "&":
        return w.builtin(c.POINTER, value)
    if sign.type == "*":
        return w.term(f.Element(value))
    return _operate(w, sign, sign.type, value)


def _postfix(w: Walk, node: Node, expected: int) -> int:
    operand, sign = node.children[0], node.children[-1]
    if sign.type == "!":
        return w.lower(operand, expected)
    return _operate(w, sign, sign.type, names.assigned(w, operand))


def _assignment(w: Walk, node: Node, expected: int) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left and left.type in ("tuple_expression", "declaration_expression"):
        value = w.lower(right)
        patterns.unpack(w, left, value)
        return value
    target = names.assigned(w, left)
    sign = node.child_by_field_name("operator")
    if not sign or sign.type in ("=", "??="):
        value = w.coerced(right, target)
        return w.term(f.Held(target or value))
    _operate(w, sign, sign.type.removesuffix("="), target, w.lower(right, target))
    return w.term(f.Held(target))


def _conditional(w: Walk, node: Node, expected: int) -> int:
    w.field(node, "condition")
    return w.either([w.field(node, arm, expected) for arm in ("consequence", "alternative")])


def _cast(w: Walk, node: Node, expected: int) -> int:
    written, operand = node.child_by_field_name("type"), node.child_by_field_name("value")
    if written and operand and written.type == "identifier" and w.text(operand)[:1] in "+-*&":
        w.lower(written)  # `(a) - b`, which the grammar takes for a cast
        w.lower(operand)
        return f.NO_TERM
    target = types.typed(w, written)
    conversion = w.term(t.Conversion(target, w.lower(operand, target), is_cast=True))
    w.implicit(conversion, "op_Explicit", written or node)
    return target


def _as(w: Walk, node: Node, expected: int) -> int:
    w.field(node, "left")
    return types.typed(w, node.child_by_field_name("right"))


def _tuple(w: Walk, node: Node, expected: int) -> int:
    labels, values = [], []
    for position, item in enumerate(operands(node)):
        label = item.child_by_field_name("name")
        labels.append(w.name(label) if label else creation.implied_name(w, last_operand(item)))
        wanted = w.term(f.Element(expected, position)) if expected else f.NO_TERM
        values.append(w.term(f.Held(w.lower(item, wanted))))
    return w.term(t.NamedItems(t.Grouping.TUPLE, tuple(labels), tuple(values)))


def _giving(path: str) -> Lower:
    """The handler of an expression that always has this type, such as `typeof(Cart)`."""

    def lower(w: Walk, node: Node, expected: int) -> int:
        for operand in operands(node):
            if operand == node.child_by_field_name("type"):
                types.typed(w, operand)
            else:
                w.lower(operand)
        return w.builtin(path)

    return lower


def _throw(w: Walk, node: Node, expected: int) -> int:
    for operand in operands(node):
        w.lower(operand)
    return w.untyped()


def _default(w: Walk, node: Node, expected: int) -> int:
    written = node.child_by_field_name("type")
    return types.typed(w, written) if written else w.untyped()


def _inner(w: Walk, node: Node, expected: int) -> int:
    return w.lower(last_operand(node), expected)


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("parenthesized_expression", "checked_expression", "ref_expression"), _inner),
    "binary_expression": _binary,
    "prefix_unary_expression": _prefix,
    "postfix_unary_expression": _postfix,
    "assignment_expression": _assignment,
    "conditional_expression": _conditional,
    "cast_expression": _cast,
    "as_expression": _as,
    "tuple_expression": _tuple,
    "default_expression": _default,
    "await_expression": lambda w, node, expected: w.term(f.Await(w.lower(last_operand(node)))),
    "typeof_expression": _giving("System.Type"),
    "sizeof_expression": _giving(c.INT),
    "range_expression": _giving("System.Range"),
    "throw_expression": _throw,
}
