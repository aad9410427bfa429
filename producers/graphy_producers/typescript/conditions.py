"""Operators and conditions, and what each outcome tells about the names that they test."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.flow import Env
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript import terms
from graphy_producers.typescript.walk import Lower, Walk

_EQUALITY = frozenset({"===", "==", "!==", "!="})
_RELATIONS = frozenset({"<", ">", "<=", ">=", "in", "instanceof"})
_TAGS = frozenset({"string", "number", "true", "false", "member_expression", "identifier"})


class Tested(NamedTuple):
    """After `x instanceof Cart`, `x` is a `Cart` in the state `held`, and is none in `failed`.

    Where a test says nothing of any name, the two states are one object.
    """

    value: int
    held: Env
    failed: Env


def condition(w: Walk, node: Node | None) -> tuple[Env, Env]:
    """The states in which it held and failed."""
    tested = _tested(w, node)
    return tested.held, tested.failed


def _untested(w: Walk, value: int) -> Tested:
    return Tested(value, w.body.env, w.body.env)


def _tested(w: Walk, node: Node | None, expected: int = f.NO_TERM) -> Tested:
    if not node:
        return _untested(w, f.NO_TERM)
    kind = node.type
    if kind == "parenthesized_expression":
        may_be_cast = w.source.endswith(b"*/ ", 0, node.start_byte)
        if not may_be_cast:
            return _tested(w, first_part(node), expected)
    if kind == "binary_expression":
        return _binary(w, node, expected)
    if kind == "unary_expression" and w.source.startswith(b"!", node.start_byte):
        negated = _tested(w, node.child_by_field_name("argument"))
        return Tested(w.boolean, held=negated.failed, failed=negated.held)
    term = w.expr(node, expected)
    narrowed = None
    if kind == "call_expression":
        narrowed = guarded(w, node, term)
    elif kind == "member_expression":
        narrowed = _by_member(w, node, term)
    return Tested(term, *narrowed) if narrowed else _untested(w, term)


def _binary(w: Walk, node: Node, expected: int) -> Tested:
    left_node, right_node = node.child_by_field_name("left"), node.child_by_field_name("right")
    token = node.child_by_field_name("operator")
    operator = token.type if token else ""
    if not left_node or not right_node:
        return _untested(w, f.NO_TERM)
    if operator == "|" and (pipe := w.tables.expressions.get(t.PIPE)):  # in an Angular template
        return _untested(w, pipe(w, node, expected))
    if operator in ("&&", "||", "??"):
        return _short_circuit(w, left_node, operator, right_node, expected)
    if operator in _EQUALITY:
        compared = Compared(w, left_node)
        equal, unequal = compared.equal_to(right_node, w.expr(right_node))
        if operator.startswith("!"):
            return Tested(w.boolean, held=unequal, failed=equal)
        return Tested(w.boolean, held=equal, failed=unequal)
    left, right = w.expr(left_node), w.expr(right_node)
    if operator == "instanceof" and (path := w.path_of(left_node)):
        instance = w.term(f.Typed(w.term(terms.Extended(right))))
        return Tested(w.boolean, *w.body.narrow(path, left, w.term(f.Guard(instance))))
    if operator == "in" and (name := w.string_value(left_node)) and (path := w.path_of(right_node)):
        return Tested(w.boolean, *w.body.narrow(path, right, w.term(terms.HasMember(right, name))))
    if operator == "+":
        is_text = w.string in (left, right) or "string" in (left_node.type, right_node.type)
        return _untested(w, w.string if is_text else f.NO_TERM)
    return _untested(w, w.boolean if operator in _RELATIONS else w.number)


def _short_circuit(
    w: Walk, left_node: Node, operator: str, right_node: Node, expected: int
) -> Tested:
    body = w.body
    left = _tested(w, left_node, expected)
    body.env = dict(left.held if operator == "&&" else left.failed)
    right = _tested(w, right_node, expected)
    if operator == "&&":
        return Tested(right.value, right.held, body.merged([left.failed, right.failed]))
    either = w.join((left.value, right.value))
    return Tested(either, body.merged([left.held, right.held]), right.failed)


class Compared:
    """The left of `===`, or the subject of a `switch`."""

    def __init__(self, w: Walk, node: Node) -> None:
        while node.type == "parenthesized_expression" and (inner := first_part(node)):
            node = inner
        self.w = w
        self.is_typeof = node.type == "unary_expression" and w.source.startswith(
            b"typeof", node.start_byte
        )
        self.node = (node.child_by_field_name("argument") or node) if self.is_typeof else node
        self.term = w.expr(self.node)

    def equal_to(self, node: Node, value: int) -> tuple[Env, Env]:
        w, narrowed = self.w, None
        if self.is_typeof:
            if (name := w.string_value(node)) and (path := w.path_of(self.node)):
                current = _current(w, path, self.term)
                narrowed = w.body.narrow(path, current, w.term(terms.HasTypeName(current, name)))
        elif self.node.type == "member_expression" and node.type in _TAGS and f.is_value(value):
            narrowed = _by_member(w, self.node, self.term, compared_to=value)
        return narrowed or (w.body.env, w.body.env)


def _by_member(
    w: Walk, node: Node, term: int, compared_to: int = f.NO_TERM
) -> tuple[Env, Env] | None:
    """A test of `shape.kind` tells which arm of a union `shape` is."""
    subject = node.child_by_field_name("object")
    member = w.terms[w.body.unnarrowed(term)]
    if type(member) is not f.Member or not member.base:
        return None
    if not subject or subject.type == "this" or not (path := w.path_of(subject)):
        return None
    current = _current(w, path, member.base)
    if compared_to:
        test = w.term(terms.HasValue(current, member.name, compared_to))
    else:
        test = w.term(terms.IsTruthy(current, member.name))
    return w.body.narrow(path, current, test)


def _current(w: Walk, path: str, term: int) -> int:
    """The cases of a `switch` narrow one subject in turn."""
    return w.body.env.get(path + ".") or w.body.env.get(path) or term


def guarded(w: Walk, node: Node, term: int) -> tuple[Env, Env] | None:
    """A call narrows its first argument, or else its receiver, if the callee is a guard."""
    listed = node.child_by_field_name("arguments")
    callee_node = node.child_by_field_name("function")
    call = w.terms[term]
    if type(call) is not f.Call or not listed or not callee_node:
        return None
    callee, values = w.terms[call.callee], call.arguments
    subject = first_part(listed)
    if not subject and type(callee) is f.Member:
        subject, values = callee_node.child_by_field_name("object"), (callee.base,)
    path = w.path_of(subject) if subject and values else ""
    return w.body.narrow(path, values[0], term) if path else None


def _operation(w: Walk, node: Node, expected: int) -> int:
    term, held, failed = _tested(w, node, expected)
    w.body.env = held if held is failed else w.body.merged([held, failed])
    return term


def _unary(w: Walk, node: Node, expected: int) -> int:
    operator = node.child_by_field_name("operator")
    kind = operator.type if operator else ""
    if kind == "!":
        return _operation(w, node, f.NO_TERM)
    w.expr(node.child_by_field_name("argument"))
    return {"typeof": w.string, "void": f.NOTHING, "delete": w.boolean}.get(kind, w.number)


def _ternary(w: Walk, node: Node, expected: int) -> int:
    inner = parts(node)
    if len(inner) != 3:
        return w.join([f.NO_TERM, *[w.expr(each) for each in inner]])
    test, *branches = inner
    arms, ends = [], []
    for branch, env in zip(branches, condition(w, test), strict=True):
        w.body.env = dict(env)
        arms.append(w.expr(branch, expected))
        ends.append(w.body.env)
    w.body.env = w.body.merged(ends)
    return w.join(arms)


HANDLERS: dict[str, Lower] = {
    "binary_expression": _operation,
    "unary_expression": _unary,
    "ternary_expression": _ternary,
}
