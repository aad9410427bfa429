"""Calls of functions and methods."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    open_locals,
    paths,
    terms,
)
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

# Their types never depend on what is expected of them.
_SELF_TYPED = frozenset(
    {"field_expression", "self", "string_literal", "integer_literal", "boolean_literal"}
)
_CONVERTERS = {
    converter.value: converter
    for converter in (terms.Converter.INTO, terms.Converter.TRY_INTO, terms.Converter.PARSE)
}


class _Callee(NamedTuple):
    name: Node  # where its site is
    candidates: int
    receiver: int = f.NO_TERM


def _call(w: Walk, node: Node, expected: int) -> int:
    function = node.child_by_field_name("function")
    listed = node.child_by_field_name("arguments")
    type_arguments: list[int] = []
    if function and function.type == "generic_function":
        type_arguments = paths.type_arguments(w, function).positional
        function = function.child_by_field_name("function")
    if not function or not listed:
        return f.NO_TERM
    callee = _callee(w, function, expected)
    nodes = [each for each in parts(listed) if each.type != "attribute_item"]
    arguments, slot = _arguments(w, nodes)
    term = terms.Call(callee.candidates, expected, arguments, tuple(type_arguments))
    if slot:
        w.terms[slot] = term
    call = slot or w.term(term)
    name = w.brief(callee.name) if callee.name.named_child_count else w.name(callee.name)
    if function.type != "macro_invocation":
        site = w.site(f.CALLS, w.term(terms.Target(call)), name, w.brief(function), callee.name)
        w.note_arguments(site, nodes)
    if callee.candidates in w.hints:  # a closure in a local learns its parameters from its calls
        w.hint(callee.candidates, w.shaped(r.CALLABLE, f.NO_TERM, *arguments))
    elif callee.receiver:
        is_hint = open_locals.note_call(w, call, callee.receiver, name, arguments)
        if not is_hint and not arguments:
            _forwarded(w, name, callee, expected)
    return call


def _callee(w: Walk, function: Node, expected: int) -> _Callee:
    method = function.child_by_field_name("field")
    if method and method.type == "field_identifier":
        name = w.name(method)
        wrapper = f.NO_TERM
        if expected and name in ("unwrap", "expect"):
            wrapper = w.shaped(r.TRIED, expected)
        receiver = w.field(function, "value", wrapper)
        return _Callee(method, w.term(terms.Method(receiver, w.context, name)), receiver)
    if function.type in ("identifier", "scoped_identifier"):
        path = paths.denoted(w, function, r.VALUE_SPACE, edge=None)
        return _Callee(paths.last_name(function), path)
    return _Callee(function, w.lower(function))


def _arguments(w: Walk, nodes: Sequence[Node]) -> tuple[tuple[int, ...], int]:
    """Their terms, and a slot for the call if any of them asked what the callee expects."""
    slot = f.NO_TERM
    values = []
    for position, node in enumerate(nodes):
        expected = f.NO_TERM
        if _needs_context(w, node):
            slot = slot or w.slot()
            expected = w.term(terms.Expected(slot, position))
        values.append(w.lower(node, expected))
    return tuple(values), slot


def _needs_context(w: Walk, node: Node) -> bool:
    if node.type == "reference_expression":
        node = node.child_by_field_name("value") or node
    if node.type == "identifier":
        return w.local(w.name(node)) in w.hints
    return node.type not in _SELF_TYPED


def _forwarded(w: Walk, method: str, callee: _Callee, expected: int) -> None:
    """The library passes these on to an impl of another trait: `into()` runs a `From::from`."""
    if expected and method in _CONVERTERS:
        term = w.term(terms.Conversion(callee.receiver, expected, _CONVERTERS[method]))
        w.site(f.CALLS, term, method, method, callee.name, f.IMPLICIT)
    elif method == "to_string":
        w.implicit("std.fmt.Display", "fmt", callee.name, callee.receiver)


def _generic_function(w: Walk, node: Node, expected: int) -> int:
    """`parse::<u8>` where it is not called."""
    paths.type_arguments(w, node)
    return w.field(node, "function", expected)


HANDLERS: dict[str, Lower] = {"call_expression": _call, "generic_function": _generic_function}
