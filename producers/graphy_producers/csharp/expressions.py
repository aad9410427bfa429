"""Operators, casts, tuples and assignments."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import creation, literals, names, patterns, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.walk import Walk, last_operand, operands
from graphy_producers.syntax.blocks import Lower, report_sum

BINARY = {
    "+": "Addition", "-": "Subtraction", "*": "Multiply", "/": "Division", "%": "Modulus", "&": "BitwiseAnd",
    "|": "BitwiseOr", "^": "ExclusiveOr", "<<": "LeftShift", ">>": "RightShift", ">>>": "UnsignedRightShift",
    "==": "Equality", "!=": "Inequality", "<": "LessThan", ">": "GreaterThan", "<=": "LessThanOrEqual",
    ">=": "GreaterThanOrEqual",
}  # fmt: skip
UNARY = {
    "+": "UnaryPlus", "-": "UnaryNegation", "!": "LogicalNot", "~": "OnesComplement", "++": "Increment",
    "--": "Decrement", "true": "True", "false": "False",
}  # fmt: skip


def _operate(w: Walk, sign: Node, symbol: str, *values: int) -> int:
    name = (BINARY if len(values) == 2 else UNARY).get(symbol)
    if not name:
        return f.NO_TERM
    declared = w.term(t.Operator(f"op_{name}", values))
    if any(w.form(each) is not f.Builtin for each in values):
        w.implicit(declared, f"op_{name}", sign)
    return w.term(t.Operation(symbol, declared, values))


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
    return (
        w.builtin(c.BOOLEAN)
        if sign.type in ("&&", "||")
        else _operate(w, sign, sign.type, left, right)
    )


def _sum(w: Walk, whole: Node) -> int:
    steps: list[tuple[Node | None, Node | None]] = []
    node: Node | None = whole
    while (
        node and node.type == "binary_expression" and (sign := node.child_by_field_name("operator"))
    ):
        if sign.type != "+":
            break
        steps.append((sign, node.child_by_field_name("right")))
        node = node.child_by_field_name("left")
    total, pieces = f.NO_TERM, []
    for sign, each in ((None, node), *reversed(steps)):
        content = literals.content(w, each)
        value = w.lower(each) if content is None else w.builtin(c.STRING)
        pieces.append((content, value))
        total = _operate(w, sign, "+", total, value) if sign else value
    report_sum(w, whole, pieces)
    return total


def _prefix(w: Walk, node: Node, expected: int) -> int:
    sign, operand = node.children[0], last_operand(node)
    value = names.written(w, operand) if sign.type in ("++", "--") else w.lower(operand)
    if sign.type == "^":
        return w.builtin("System.Index")
    if sign.type in ("&", "*"):
        return w.builtin(c.POINTER, value) if sign.type == "&" else w.term(f.Element(value))
    return _operate(w, sign, sign.type, value)


def _postfix(w: Walk, node: Node, expected: int) -> int:
    operand, sign = node.children[0], node.children[-1]
    return (
        w.lower(operand, expected)
        if sign.type == "!"
        else _operate(w, sign, sign.type, names.written(w, operand))
    )


def _assignment(w: Walk, node: Node, expected: int) -> int:
    left, sign, right = (node.child_by_field_name(each) for each in ("left", "operator", "right"))
    if left and left.type in ("tuple_expression", "declaration_expression"):
        patterns.unpack(w, left, value := w.lower(right))
        return value
    target = names.written(w, left)
    if not sign or sign.type in ("=", "??="):
        value = w.coerced(right, target)
        return w.term(f.Held(target or value))
    _operate(w, sign, sign.type[:-1], target, w.lower(right, target))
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
    w.implicit(
        w.term(t.Conversion(target, w.lower(operand, target), is_cast=True)),
        "op_Explicit",
        written or node,
    )
    return target


def _as(w: Walk, node: Node, expected: int) -> int:
    w.field(node, "left")
    return types.typed(w, node.child_by_field_name("right"))


def _tuple(w: Walk, node: Node, expected: int) -> int:
    labels, values = [], []
    for position, each in enumerate(operands(node)):
        label = each.child_by_field_name("name")
        labels.append(w.name(label) if label else creation.implied_name(w, last_operand(each)))
        values.append(
            w.term(f.Held(w.lower(each, expected and w.term(f.Element(expected, position)))))
        )
    return w.term(t.NamedItems(t.Grouping.TUPLE, tuple(labels), tuple(values)))


def _giving(path: str) -> Lower:
    def lower(w: Walk, node: Node, expected: int) -> int:
        for each in operands(node):
            types.typed(w, each) if each == node.child_by_field_name("type") else w.lower(each)
        return w.builtin(path) if path else w.untyped()

    return lower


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
    "throw_expression": _giving(""),
}
