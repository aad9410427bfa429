"""Operators and conditions, and what each outcome tells about the names that they test."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.syntax.flow import Env
from graphy_producers.syntax.trees import first_part, parts
from graphy_producers.typescript.walk import Lower, Walk

_EQUALITY = {"===": True, "==": True, "!==": False, "!=": False}
_ORDER = frozenset({"<", ">", "<=", ">="})
_TAGS = frozenset({"string", "number", "true", "false", "member_expression", "identifier"})

Tested = tuple[
    int, Env, Env
]  # the value, and the states where it is true and false, which may be one object


def condition(w: Walk, node: Node | None) -> tuple[Env, Env]:
    _, held, failed = _tested(w, node)
    return held, failed


def _tested(w: Walk, node: Node | None, expected: int = f.NO_TERM) -> Tested:
    kind = node.type if node else ""
    if (
        node
        and kind == "parenthesized_expression"
        and not w.source.endswith(b"*/ ", 0, node.start_byte)
    ):
        return _tested(w, first_part(node), expected)
    if node and kind == "binary_expression":
        return _binary(w, node, expected)
    if node and kind == "unary_expression" and w.source[node.start_byte] == ord("!"):
        _, held, failed = _tested(w, node.child_by_field_name("argument"))
        return w.boolean, failed, held
    term = w.expr(node, expected)
    narrowed = None
    if node and kind == "call_expression":
        narrowed = guarded(w, node, term)
    elif node and kind == "member_expression":
        narrowed = _by_member(w, node, term, t.IS_TRUTHY)
    return term, *(narrowed or (w.body.env, w.body.env))


def _binary(w: Walk, node: Node, expected: int) -> Tested:
    body = w.body
    left_node, right_node = node.child_by_field_name("left"), node.child_by_field_name("right")
    token = node.child_by_field_name("operator")
    operator = token.type if token else ""
    if not left_node or not right_node:
        return f.NO_TERM, body.env, body.env
    if operator in ("&&", "||", "??"):
        left, left_held, left_failed = _tested(w, left_node, expected)
        body.env = dict(left_held if operator == "&&" else left_failed)
        right, held, failed = _tested(w, right_node, expected)
        if operator == "&&":
            return right, held, body.merged([left_failed, failed])
        return w.join((left, right)), body.merged([left_held, held]), failed
    if operator in _EQUALITY:
        compared = Compared(w, left_node)
        held, failed = compared.equal_to(right_node, w.expr(right_node))
        return (w.boolean, held, failed) if _EQUALITY[operator] else (w.boolean, failed, held)
    left, right = w.expr(left_node), w.expr(right_node)
    if operator == "instanceof" and (path := w.path_of(left_node)):
        instance = w.term(f.Typed(w.special(t.EXTENDED, None, right)))
        return w.boolean, *body.narrow(path, left, w.term(f.Guard(instance)))
    if operator == "in" and (name := w.string_value(left_node)) and (path := w.path_of(right_node)):
        return w.boolean, *body.narrow(path, right, w.special(t.HAS_MEMBER, name, right))
    if operator == "+":
        is_text = w.string in (left, right) or "string" in (left_node.type, right_node.type)
        return w.string if is_text else f.NO_TERM, body.env, body.env
    return w.boolean if operator in _ORDER or operator.isalpha() else w.number, body.env, body.env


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
                narrowed = w.body.narrow(path, current, w.special(t.IS_PRIMITIVE, name, current))
        elif self.node.type == "member_expression" and node.type in _TAGS and value > f.NOTHING:
            narrowed = _by_member(w, self.node, self.term, t.HAS_VALUE, value)
        return narrowed or (w.body.env, w.body.env)


def _by_member(w: Walk, node: Node, term: int, test: str, *operands: int) -> tuple[Env, Env] | None:
    """A test of `shape.kind` tells which arm of a union `shape` is."""
    subject = node.child_by_field_name("object")
    member = w.terms[w.body.unnarrowed(term)]
    if (
        type(member) is not f.Member
        or not subject
        or subject.type == "this"
        or not member.base
        or not (path := w.path_of(subject))
    ):
        return None
    current = _current(w, path, member.base)
    return w.body.narrow(path, current, w.special(test, member.name, current, *operands))


def _current(w: Walk, path: str, term: int) -> int:
    """The cases of a `switch` narrow one subject in turn."""
    return w.body.env.get(path + ".") or w.body.env.get(path) or term


def guarded(w: Walk, node: Node, term: int) -> tuple[Env, Env] | None:
    """A call narrows its first argument, or else its receiver, if the callee proves to be a guard."""
    listed, callee_node = (
        node.child_by_field_name("arguments"),
        node.child_by_field_name("function"),
    )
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
