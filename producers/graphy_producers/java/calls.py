"""Calls, `new`, lambdas and method references."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import classes, names, signatures, types
from graphy_producers.java import terms as t
from graphy_producers.java.walk import Named, Walk, listed
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.builder import MAX_TEXT
from graphy_producers.syntax.trees import parts

# A lambda whose body is one of these may drop its value.
_STATEMENTS = (
    "method_invocation",
    "object_creation_expression",
    "assignment_expression",
    "update_expression",
)
# A block that ends in one of these may never end, and so suits a function with any result.
_MAY_NEVER_END = ("throw_statement", "while_statement")


def construct(
    w: Walk,
    built: int,
    at: Node,
    arguments: Node | None,
    flags: int = f.IMPLICIT,
    expected: int = f.NO_TERM,
) -> int:
    """The call of the constructor that these arguments choose."""
    constructors = w.term(f.Member(f.CONSTRUCTORS, built))
    return _invoke(w, constructors, at, w.text(at), arguments, expected, flags)


def _invoke(
    w: Walk,
    candidates: int,
    name: Node,
    text: str,
    arguments: Node | None,
    expected: int,
    flags: int = 0,
    type_arguments: tuple[int, ...] = (),
) -> int:
    values, slot = w.arguments(listed(arguments), lambda node: _needs_context(w, node))
    callee = w.term(f.Chosen(candidates, tuple(values)))
    site = w.site(f.CALLS, callee, w.text(name), text, name, flags)
    if arguments:
        w.note_arguments(site, arguments.named_children)
    return w.call(f.Call(callee, tuple(values), type_arguments=type_arguments), slot, expected)


def _needs_context(w: Walk, argument: Node) -> bool:
    has_lambda = w.source.find(b"->", argument.start_byte, argument.end_byte) >= 0
    return has_lambda or argument.type == "method_reference"


def _call(w: Walk, node: Node, expected: int) -> int:
    name, qualifier = node.child_by_field_name("name"), node.child_by_field_name("object")
    if not name:
        return f.NO_TERM
    entry = f.METHOD_SPACE + w.text(name)
    if qualifier:
        candidates = w.term(f.Member(entry, names.receiver(w, qualifier)))
    else:
        candidates = w.named(entry)
    written_types = listed(node.child_by_field_name("type_arguments"))
    type_arguments = tuple([w.lower(written) for written in written_types])
    up_to_name = w.between(max(node.start_byte, name.end_byte - MAX_TEXT), name.end_byte)
    text = " ".join(up_to_name.split())
    arguments = node.child_by_field_name("arguments")
    return _invoke(w, candidates, name, text, arguments, expected, type_arguments=type_arguments)


def _new(w: Walk, node: Node, expected: int) -> int:
    written, children = node.child_by_field_name("type"), parts(node)
    if not written:
        return f.NO_TERM
    name = _last_name(written)
    if node.children[0].type == "new":
        built = types.typed(w, written, f.CALLS)
    else:  # `outer.new Inner()`
        inner = w.term(f.Member(f.TYPE_SPACE + w.text(name), w.lower(children[0])))
        built = w.term(f.Instance(w.use(f.CALLS, inner, name)))
    call = construct(w, built, name, node.child_by_field_name("arguments"), expected=expected)
    if children[-1].type == "class_body":
        return classes.anonymous(w, built, name, children[-1])
    is_diamond = written.type == "generic_type" and not parts(parts(written)[-1])
    return w.term(t.Built(built, call if is_diamond else f.NO_TERM))


def _last_name(written: Node) -> Node:
    """The `Entry` of `Map.Entry<K, V>`."""
    while written.named_child_count:
        written = parts(written)[0] if written.type == "generic_type" else parts(written)[-1]
    return written


def _other_constructor(w: Walk, node: Node, expected: int) -> int:
    """`this(...)` and `super(...)`."""
    w.field(node, "object")
    if keyword := node.child_by_field_name("constructor"):
        construct(w, w.lower(keyword), keyword, node.child_by_field_name("arguments"), flags=0)
    return f.NO_TERM


def _lambda(w: Walk, node: Node, expected: int) -> int:
    written, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    if not written or not body:
        return f.NO_TERM
    wanted = w.term(f.Returned(expected)) if expected else f.NO_TERM
    with w.inside(w.owner, wanted) as returned:
        parameters = _lambda_parameters(w, written, expected)
        result = w.lower(body, wanted)
    if body.type != "block":
        return w.closure(parameters, result, 0 if body.type in _STATEMENTS else f.GIVES_VALUE)
    if returned:
        return w.closure(parameters, w.term(t.Either(tuple(returned))), f.GIVES_VALUE)
    statements = parts(body)
    may_never_end = statements and statements[-1].type in _MAY_NEVER_END
    return w.closure(parameters, f.NO_TERM, 0 if may_never_end else j.GIVES_NOTHING)


def _lambda_parameters(w: Walk, written: Node, expected: int) -> list[int]:
    nodes = [written] if written.type == "identifier" else parts(written)
    values = []
    for position, node in enumerate(nodes):
        declared = node.child_by_field_name("type")
        name = node.child_by_field_name("name") or node
        if declared and w.text(declared) != "var":
            value = signatures.lower_parameter(w, Named(node, name)).argument
        else:
            value = w.passed(expected, position)
        w.declare(w.text(name), value)
        values.append(value)
    return values


def _reference(w: Walk, node: Node, expected: int) -> int:
    """Its value is all the overloads, as the one meant depends on the call that it is passed to."""
    qualifier, name = node.children[0], node.children[-1]
    if any(child.type == "super" for child in node.children[1:]):
        base = names.qualified_super(w, qualifier)
    else:
        base = names.qualifying(w, qualifier)
    if qualifier.type == "array_type":  # `int[]::new`
        return w.closure([w.primitive("int")], base, f.GIVES_VALUE)
    is_constructor = name.type == "new"
    entry = f.CONSTRUCTORS if is_constructor else f.METHOD_SPACE + w.text(name)
    candidates = w.term(f.Member(entry, base))
    referred = w.term(t.MethodReference(candidates, expected))
    w.use(f.REFERENCES, referred, name, node, f.OPTIONAL if is_constructor else 0)
    return base if is_constructor else candidates


HANDLERS: dict[str, Lower] = {
    "method_invocation": _call,
    "object_creation_expression": _new,
    "explicit_constructor_invocation": _other_constructor,
    "lambda_expression": _lambda,
    "method_reference": _reference,
}
