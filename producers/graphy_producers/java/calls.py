"""Calls, `new`, lambdas and method references."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import classes, expressions, members, types
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

# A lambda whose body is one of these may drop its value.
_STATEMENTS = (
    "method_invocation",
    "object_creation_expression",
    "assignment_expression",
    "update_expression",
)


def _call(w: Walk, node: Node, expected: int) -> int:
    name, qualifier = node.child_by_field_name("name"), node.child_by_field_name("object")
    if not name:
        return f.NO_TERM
    entry = f.METHOD_SPACE + w.text(name)
    candidates = (
        w.term(f.Member(entry, expressions.base_of(w, node, qualifier)))
        if qualifier
        else w.named(entry)
    )
    listed = node.child_by_field_name("type_arguments")
    explicit = tuple([w.lower(each) for each in parts(listed)]) if listed else ()
    return members.invoke(
        w, candidates, name, node, node.child_by_field_name("arguments"), expected, 0, explicit
    )


def _new(w: Walk, node: Node, expected: int) -> int:
    written, children = node.child_by_field_name("type"), parts(node)
    if not written:
        return f.NO_TERM
    name = written
    while name.named_child_count:
        name = parts(name)[0 if name.type == "generic_type" else -1]
    if node.children[0].type == "new":
        made = types.typed(w, written, f.CALLS)
    else:  # `outer.new Inner()`
        inner = w.term(f.Member(f.TYPE_SPACE + w.text(name), w.lower(children[0])))
        made = w.term(f.Instance(w.use(f.CALLS, inner, name)))
    call = members.construct(
        w, made, name, node.child_by_field_name("arguments"), f.IMPLICIT, expected
    )
    if children[-1].type == "class_body":
        return classes.anonymous(w, made, name, children[-1])
    is_diamond = written.type == "generic_type" and not parts(parts(written)[-1])
    return w.term(t.Built(made, call if is_diamond else f.NO_TERM))


def _delegation(w: Walk, node: Node, expected: int) -> int:
    """`this(...)` and `super(...)`."""
    w.field(node, "object")
    if keyword := node.child_by_field_name("constructor"):
        members.construct(w, w.lower(keyword), keyword, node.child_by_field_name("arguments"), 0)
    return f.NO_TERM


def _lambda(w: Walk, node: Node, expected: int) -> int:
    listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    if not listed or not body:
        return f.NO_TERM
    values = []
    with w.inside(w.owner, w.term(f.Returned(expected)) if expected else f.NO_TERM) as returned:
        for index, each in enumerate([listed] if listed.type == "identifier" else parts(listed)):
            written = each.child_by_field_name("type")
            name = each.child_by_field_name("name") or each
            is_typed = written and w.text(written) != "var"
            values.append(
                members.parameter(w, each, name).value if is_typed else w.passed(expected, index)
            )
            w.declare(w.text(name), values[-1])
        result = w.lower(body, w.result)
    if body.type != "block":
        return w.closure(values, result, 0 if body.type in _STATEMENTS else f.GIVES_VALUE)
    if returned:
        return w.closure(values, w.term(t.Either(tuple(returned))), f.GIVES_VALUE)
    never_ends = [each.type for each in parts(body)[-1:]] in (
        ["throw_statement"],
        ["while_statement"],
    )
    return w.closure(values, f.NO_TERM, 0 if never_ends else j.GIVES_NOTHING)


def _reference(w: Walk, node: Node, expected: int) -> int:
    qualifier, name = node.children[0], node.children[-1]
    is_super = any(each.type == "super" for each in node.children[1:])
    base = (
        expressions.enclosing(w, qualifier, "super")
        if is_super
        else expressions.receiver(w, qualifier)
    )
    if qualifier.type == "array_type":
        return w.closure([w.primitive("int")], base, f.GIVES_VALUE)
    builds = name.type == "new"
    candidates = w.term(f.Member(f.CONSTRUCTORS if builds else f.METHOD_SPACE + w.text(name), base))
    referred = w.term(t.MethodReference(candidates, expected))
    w.use(f.REFERENCES, referred, name, node, f.OPTIONAL if builds else 0)
    return (
        base if builds else candidates
    )  # which of them is meant depends on the call that this is an argument of


HANDLERS: dict[str, Lower] = {
    "method_invocation": _call,
    "object_creation_expression": _new,
    "explicit_constructor_invocation": _delegation,
    "lambda_expression": _lambda,
    "method_reference": _reference,
}
