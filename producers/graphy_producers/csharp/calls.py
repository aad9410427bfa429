"""Calls and their arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import lambdas, literals, names, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import child, last_operand, listed
from graphy_producers.csharp.terms import ArgumentKind
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_AROUND_VALUES = (
    "parenthesized_expression",
    "conditional_expression",
    "switch_expression",
    "tuple_expression",
)
_KINDS = {
    **dict.fromkeys(lambdas.NODE_TYPES, ArgumentKind.CONTEXTUAL),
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
# Every object has these, even one of an unknown type.
_RESULTS_OF_OBJECT = {"ToString": c.STRING, "GetType": "System.Type"}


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


def construct(
    w: Walk, built: int, at: Node, arguments: Sequence[Node], flags: int = f.IMPLICIT
) -> None:
    constructors = w.term(f.Member(f.CONSTRUCTORS, built))
    chosen = choose(w, f.CONSTRUCTORS, constructors, f.NO_TERM, arguments)
    w.note_arguments(w.site(f.CALLS, chosen, w.text(at), w.text(at), at, flags), arguments)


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
    written = node.child_by_field_name("function")
    arguments = listed(node.child_by_field_name("arguments"))
    if not written:
        return f.NO_TERM
    if written.type == "is_expression" and w.text(written).endswith(" var"):
        return _is_var(w, written, arguments)
    if written.type == "identifier" and w.name(written) == "nameof":
        return _name_of(w, arguments)
    callee = _callee(w, written)
    name = callee.name
    if name in c.REGISTERING:
        w.declares[c.REGISTERS] = None
    chosen = choose(w, name, callee.candidates, callee.receiver, arguments, callee.type_arguments)
    w.note_arguments(w.site(f.CALLS, chosen, name, w.brief(written), callee.at), arguments)
    if name == "ToString" or (name == "GetType" and not arguments):
        return w.first([result(w, chosen), w.builtin(_RESULTS_OF_OBJECT[name])])
    return result(w, chosen)


class _Callee(NamedTuple):
    at: Node
    name: str
    candidates: int
    receiver: int = f.NO_TERM
    type_arguments: Sequence[int] = ()


def _callee(w: Walk, node: Node) -> _Callee:
    if node.type in names.SIMPLE:
        at, type_arguments = types.split(w, node)
        name = w.name(at)
        local = w.local(name)
        candidates = w.named(name, t.Sought.CALLEE) if local is None else local
        return _Callee(at, name, candidates, f.NO_TERM, type_arguments)
    if node.type in names.ACCESSES and (member := node.child_by_field_name("name")):
        at, type_arguments = types.split(w, member)
        name = w.name(at)
        receiver = names.receiver_of(w, node, name)
        return _Callee(at, name, w.term(f.Member(name, receiver)), receiver, type_arguments)
    return _Callee(node, w.brief(node), w.term(f.Held(w.lower(node))))


def _is_var(w: Walk, test: Node, variables: list[Node]) -> int:
    """The grammar reads `pair is var (a, b)` as a call."""
    subject = w.field(test, "left")
    for position, variable in enumerate(variables):
        w.declare(w.name(variable), w.term(t.Piece(subject, position, len(variables))))
    return w.builtin(c.BOOLEAN)


def _name_of(w: Walk, arguments: list[Node]) -> int:
    first = len(w.sites)
    for each in arguments:
        w.lower(last_operand(each))
    for site in w.sites[first:]:
        site.term = w.term(t.Mentioned(site.term))
    return w.builtin(c.STRING)


def index(w: Walk, receiver: int, arguments: Node) -> int:
    indexers = w.term(f.Member(c.INDEXER, receiver))
    chosen = choose(w, c.INDEXER, indexers, f.NO_TERM, parts(arguments))
    given = result(w, w.implicit(chosen, c.INDEXER, arguments))
    if w.source.startswith(b'["', arguments.start_byte):  # as in `Configuration["PORT"]`
        w.note_key(w.last_site_named(c.INDEXER), parts(arguments)[0])
    return given


def _element(w: Walk, node: Node, expected: int) -> int:
    receiver, arguments = w.field(node, "expression"), node.child_by_field_name("subscript")
    return index(w, receiver, arguments) if arguments else f.NO_TERM


HANDLERS: dict[str, Lower] = {
    "invocation_expression": _call,
    "element_access_expression": _element,
    "element_binding_expression": lambda w, node, expected: index(w, w.tested, node),
    "argument": lambda w, node, expected: w.lower(last_operand(node), expected),
}
