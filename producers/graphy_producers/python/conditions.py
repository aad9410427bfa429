"""Conditions, and what each outcome tells about the names that they test."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python.walk import Lower, Walk
from graphy_producers.syntax.flow import Env
from graphy_producers.syntax.trees import first_part, parts

_PATHS = ("identifier", "attribute")

_AROUND_PATHS = ("parenthesized_expression", "named_expression")


class Tested(NamedTuple):
    """After `isinstance(x, Cart)`, `x` is a `Cart` in the state `held`, and is none in `failed`.

    Where a test says nothing of any name, the two states are one object.
    """

    value: int
    held: Env
    failed: Env


def condition(w: Walk, node: Node | None) -> tuple[Env, Env]:
    """Lowers a condition. Returns the states in which it held and failed."""
    tested = _tested(w, node)
    return tested.held, tested.failed


def path_of(w: Walk, node: Node) -> str:
    """The name or dotted path that a test of this expression narrows, if any."""
    while node.type in _AROUND_PATHS and (inner := first_part(node)):
        node = inner
    text = w.text(node) if node.type in _PATHS else ""
    return text if text.replace(".", "_").isidentifier() else ""


def _tested(w: Walk, node: Node | None) -> Tested:
    scope = w.scope
    if not node:
        return Tested(f.NO_TERM, scope.env, scope.env)
    kind = node.type
    if kind == "not_operator":
        negated = _tested(w, node.child_by_field_name("argument"))
        return Tested(w.bool, held=negated.failed, failed=negated.held)
    if kind == "parenthesized_expression" and len(inner := parts(node)) == 1:
        return _tested(w, inner[0])
    if kind == "boolean_operator":
        return _short_circuit(w, node)
    term = w.expr(node)
    if kind == "call" and (narrowed := _class_test(w, node, term)):
        return Tested(term, *narrowed)
    if kind == "comparison_operator" and (narrowed := _exact_class_test(w, node)):
        return Tested(term, *narrowed)
    return Tested(term, scope.env, scope.env)


def _short_circuit(w: Walk, node: Node) -> Tested:
    scope = w.scope
    operator = node.child_by_field_name("operator")
    is_and = bool(operator and operator.type == "and")
    left = _tested(w, node.child(0))
    scope.env = dict(left.held if is_and else left.failed)
    right = _tested(w, node.child_by_field_name("right"))
    if is_and:
        return Tested(right.value, right.held, scope.merged([left.failed, right.failed]))
    either = w.join((left.value, right.value))
    return Tested(either, scope.merged([left.held, right.held]), right.failed)


def _class_test(w: Walk, node: Node, term: int) -> tuple[Env, Env] | None:
    arguments = node.child_by_field_name("arguments")
    subject = first_part(arguments) if arguments else None
    call = w.terms[term]
    if not subject or type(call) is not f.Call or not (path := path_of(w, subject)):
        return None
    values = call.arguments
    if len(values) <= len(call.keywords):
        return None
    if w.last_name(node) == "isinstance" and len(values) == 2:
        value, classes = values
        return w.scope.narrow(path, value, _guard(w, classes))
    if w.last_name(node) == "issubclass" and len(values) == 2:
        value, classes = values
        subclasses = w.term(f.Apply(w.term(f.Global("type")), (classes,)))
        held, _ = w.scope.narrow(path, value, _guard(w, subclasses))
        return held, w.scope.env
    # Any other call narrows only if its callee proves to be a guard.
    return w.scope.narrow(path, values[0], term)


def _exact_class_test(w: Walk, node: Node) -> tuple[Env, Env] | None:
    """`type(x) is C`. Where it fails, `x` may still be of a subclass, so that says nothing."""
    if not w.source.startswith(b"type(", node.start_byte) or node.child_count != 3:
        return None
    call, operator, tested = node.children
    arguments = call.child_by_field_name("arguments") if w.last_name(call) == "type" else None
    subjects = parts(arguments) if arguments else []
    if len(subjects) != 1 or operator.type not in ("is", "==", "is not", "!="):
        return None
    if not (path := path_of(w, subjects[0])) or not path_of(w, tested):
        return None
    sites = len(w.sites)
    value, cls = w.expr(subjects[0]), w.expr(tested)
    del w.sites[sites:]  # the comparison has made them already
    held, _ = w.scope.narrow(path, value, _guard(w, cls))
    return (held, w.scope.env) if operator.type in ("is", "==") else (w.scope.env, held)


def _guard(w: Walk, classes: int) -> int:
    return w.term(f.Guard(w.term(f.Typed(classes))))


def _boolean(w: Walk, node: Node) -> int:
    tested = _tested(w, node)
    w.scope.env = w.scope.merged([tested.held, tested.failed])
    return tested.value


def _conditional(w: Walk, node: Node) -> int:
    inner = parts(node)
    if len(inner) != 3:
        return w.join([f.NO_TERM, *map(w.expr, inner)])
    then, test, otherwise = inner
    arms, ends = [], []
    for branch, env in zip((then, otherwise), condition(w, test), strict=True):
        w.scope.env = dict(env)
        arms.append(w.expr(branch))
        ends.append(w.scope.env)
    w.scope.env = w.scope.merged(ends)
    return w.join(arms)


HANDLERS: dict[str, Lower] = {
    "boolean_operator": _boolean,
    "not_operator": _boolean,
    "conditional_expression": _conditional,
}
