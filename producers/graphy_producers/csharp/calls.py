"""Calls, their arguments, and lambdas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import literals, names, signatures, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import ArgumentKind
from graphy_producers.csharp.walk import Walk, child, last_operand
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_LAMBDAS = ("lambda_expression", "anonymous_method_expression")
_AROUND_VALUES = (
    "parenthesized_expression",
    "conditional_expression",
    "switch_expression",
    "tuple_expression",
)
_KINDS = {
    **dict.fromkeys(_LAMBDAS, ArgumentKind.CONTEXTUAL),
    "implicit_object_creation_expression": ArgumentKind.NEW,
    "collection_expression": ArgumentKind.COLLECTION,
    "throw_expression": ArgumentKind.TYPELESS,
    "interpolated_string_expression": ArgumentKind.INTERPOLATED,
}
_NEED_CONTEXT = (
    ArgumentKind.CONTEXTUAL,
    ArgumentKind.TYPELESS,
    ArgumentKind.NEW,
    ArgumentKind.COLLECTION,
)
_MAX_BYTE = 255
# A lambda whose body is one of these may drop its value.
_STATEMENTS = (
    "invocation_expression", "object_creation_expression", "assignment_expression", "await_expression",
    "postfix_unary_expression", "prefix_unary_expression", "conditional_access_expression", "throw_expression",
)  # fmt: skip


def choose(
    w: Walk,
    name: str,
    candidates: int,
    receiver: int,
    nodes: Sequence[Node],
    type_arguments: Sequence[int] = (),
) -> int:
    """The overload that these arguments select.

    In `items.Where(x => x.IsPaid)`, the type of `x` depends on the overload, and the overload on
    the lambda. So the overload's term takes a slot first, to which such an argument can refer.
    """
    slot = f.NO_TERM
    arguments = []
    for position, node in enumerate(nodes):
        value, label, mode = _written_argument(w, node)
        kind = _kind(w, value, bool(mode)) if value else ArgumentKind.TYPELESS
        expected = f.NO_TERM
        if kind in _NEED_CONTEXT or (value and names.may_be_method(w, value)):
            slot = slot or w.slot()
            expected = w.term(t.Wanted(slot, position))
        arguments.append(t.Argument(w.lower(value, expected), kind, label, mode))
    overload = t.Overload(
        name, candidates, receiver, w.context, tuple(arguments), tuple(type_arguments)
    )
    if slot:
        w.terms[slot] = overload
    chosen = slot or w.term(overload)
    if nodes:
        w.implicit(w.term(t.ArgumentConversions(chosen)), "op_Implicit", nodes[0])
    return chosen


class _WrittenArgument(NamedTuple):
    """`label: ref value`."""

    value: Node | None
    label: str = ""
    mode: str = ""


def _written_argument(w: Walk, node: Node) -> _WrittenArgument:
    if node.type not in ("argument", "attribute_argument"):
        return _WrittenArgument(node)
    label = node.child_by_field_name("name")
    mode = child(node, "ref", "out") if node.child_count > 1 else None
    return _WrittenArgument(
        last_operand(node), w.name(label) if label else "", mode.type if mode else ""
    )


def unwritten(
    w: Walk, name: str, receiver: int, at: Node, arguments: Sequence[t.Argument] = ()
) -> int:
    """A call that the language makes, as `foreach` calls `GetEnumerator`. Gives its result."""
    candidates = w.term(f.Member(name, receiver))
    chosen = w.term(t.Overload(name, candidates, receiver, w.context, tuple(arguments)))
    return result(w, w.implicit(chosen, name, at))


def result(w: Walk, chosen: int) -> int:
    return w.term(f.Call(chosen))


def listed(node: Node | None) -> list[Node]:
    return parts(node) if node else []


def construct(
    w: Walk, made: int, at: Node, arguments: Sequence[Node], flags: int = f.IMPLICIT
) -> None:
    chosen = choose(w, f.CONSTRUCTORS, w.term(f.Member(f.CONSTRUCTORS, made)), f.NO_TERM, arguments)
    w.use(f.CALLS, chosen, at, flags=flags)
    w.note_arguments(w.sites[-1], arguments)


def _kind(w: Walk, node: Node, is_by_reference: bool) -> ArgumentKind:
    syntax = node.type
    if syntax == "integer_literal":
        return _integer_kind(*literals.integer(w, node))
    if syntax == "default_expression":
        return ArgumentKind.PLAIN if node.named_child_count else ArgumentKind.TYPELESS
    if is_by_reference:
        is_var = syntax == "declaration_expression" and types.is_inferred(
            w, node.child_by_field_name("type")
        )
        return ArgumentKind.TYPELESS if is_var or w.text(node) == "_" else ArgumentKind.PLAIN
    if syntax in _AROUND_VALUES and any(mark in w.text(node) for mark in ("=>", "new(", "new (")):
        return ArgumentKind.CONTEXTUAL
    return _KINDS.get(syntax, ArgumentKind.PLAIN)


def _integer_kind(type_path: str, value: int) -> ArgumentKind:
    if type_path != c.INT:
        return ArgumentKind.PLAIN
    if value == 0:
        return ArgumentKind.ZERO
    return ArgumentKind.LARGE if value > _MAX_BYTE else ArgumentKind.SMALL


def _call(w: Walk, node: Node, expected: int) -> int:
    callee, arguments = (
        node.child_by_field_name("function"),
        listed(node.child_by_field_name("arguments")),
    )
    if not callee:
        return f.NO_TERM
    if callee.type == "is_expression" and w.text(callee).endswith(
        " var"
    ):  # the grammar's reading of `a is var (b, c)`
        subject = w.field(callee, "left")
        for at, each in enumerate(arguments):
            w.declare(w.name(each), w.term(t.Piece(subject, at, len(arguments))))
        return w.builtin(c.BOOLEAN)
    receiver, explicit = f.NO_TERM, list[int]()
    if callee.type in ("identifier", "generic_name"):
        name, explicit = types.split(w, callee)
        if (text := w.name(name)) == "nameof":
            return _name_of(w, arguments)
        local = w.local(text)
        candidates = w.named(text, t.Sought.CALLEE) if local is None else local
    elif callee.type in names.ACCESSES and (written := callee.child_by_field_name("name")):
        name, explicit = types.split(w, written)
        receiver = names.receiver_of(w, callee, text := w.name(name))
        candidates = w.term(f.Member(text, receiver))
    else:
        name, text, candidates = callee, w.brief(callee), w.term(f.Held(w.lower(callee)))
    chosen = choose(w, text, candidates, receiver, arguments, explicit)
    w.note_arguments(w.site(f.CALLS, chosen, text, w.brief(callee), name), arguments)
    if text == "ToString" or (
        text == "GetType" and not arguments
    ):  # every object has them, even an unknown one
        return w.first(
            [result(w, chosen), w.builtin(c.STRING if text == "ToString" else "System.Type")]
        )
    return result(w, chosen)


def _name_of(w: Walk, arguments: list[Node]) -> int:
    first = len(w.sites)
    for each in arguments:
        w.lower(last_operand(each))
    for site in w.sites[first:]:
        site.term = w.term(t.Mentioned(site.term))
    return w.builtin(c.STRING)


def index(w: Walk, receiver: int, arguments: Node) -> int:
    chosen = choose(
        w, c.INDEXER, w.term(f.Member(c.INDEXER, receiver)), f.NO_TERM, parts(arguments)
    )
    return result(w, w.implicit(chosen, c.INDEXER, arguments))


def _element(w: Walk, node: Node, expected: int) -> int:
    receiver, arguments = w.field(node, "expression"), node.child_by_field_name("subscript")
    return index(w, receiver, arguments) if arguments else f.NO_TERM


def _lambda(w: Walk, node: Node, expected: int) -> int:
    written, body = (
        node.child_by_field_name("parameters"),
        node.child_by_field_name("body") or child(node, "block"),
    )
    if not body:
        return f.NO_TERM
    flags = signatures.flags_of(w, node) & c.ASYNC | (0 if written else c.ANY_PARAMETERS)
    wanted = types.typed(w, node.child_by_field_name("type")) or (
        expected and w.term(f.Returned(expected))
    )
    values = []
    with w.inside(
        w.owner, w.term(f.Await(wanted)) if wanted and flags & c.ASYNC else wanted
    ) as returned:
        for position, each in enumerate(signatures.parameters(w, written)):
            flags |= c.TYPED_PARAMETERS if each.type else 0
            values.append(
                signatures.lowered(w, each) if each.type else w.passed(expected, position)
            )
            w.declare(w.name(each.name), values[-1])
        value = w.lower(body, w.result)
    if body.type != "block":
        flags |= 0 if body.type in _STATEMENTS else f.GIVES_VALUE
    elif returned:
        value, flags = w.either(returned), flags | f.GIVES_VALUE
    elif [each.type for each in parts(body)[-1:]] in (["throw_statement"], ["while_statement"]):
        value = w.untyped()
    else:
        value, flags = w.builtin(c.VOID), flags | c.GIVES_NOTHING
    return w.closure(values, value, flags)


HANDLERS: dict[str, Lower] = {
    "invocation_expression": _call,
    "element_access_expression": _element,
    "element_binding_expression": lambda w, node, expected: index(w, w.tested, node),
    "argument": lambda w, node, expected: w.lower(last_operand(node), expected),
    **dict.fromkeys(_LAMBDAS, _lambda),
}
