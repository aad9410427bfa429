"""Functions, constants and aliases: the items that modules, impls and traits all have."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import attributes, patterns, types
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import has_child, parts_of_field

_MAX_SHOWN_VALUE = 60


def describe(w: Walk, key: str, name: Node, node: Node) -> None:
    """Gives any item its span, with its signature and its doc."""
    hidden = _after_signature(node, name)
    doc = attributes.doc(w, node)
    if not doc and hidden and node.type == "mod_item":
        doc = attributes.inner_doc(w, hidden)
    w.span(key, name, node, w.header(node, hidden).rstrip("=, \n"), doc)
    w.note_deprecation(key, attributes.is_deprecated(w, node))


def _after_signature(node: Node, name: Node) -> Node | None:
    """None where all is shown, as of `struct Id(u32)` or a short constant."""
    body = node.child_by_field_name("body")
    value = node.child_by_field_name("value")
    if body and body.type == "ordered_field_declaration_list":
        return None
    if value and value.end_byte - value.start_byte > _MAX_SHOWN_VALUE:
        return value
    return name.next_sibling if node.type == "macro_definition" else body


def signature(values: Sequence[int], result: int, own: tuple[int, ...] = ()) -> f.Signature:
    parameters = [f.Parameter("", f.POSITIONAL, value) for value in values]
    return f.Signature(tuple(parameters), result, own)


def alias(w: Walk, item: Item, key: str) -> None:
    """The value of a trait's associated type is its bounds."""
    with w.inside(key):
        own = types.parameters(w, item.node, key)
        if item.node.type == "associated_type":
            value = w.shaped(r.BOTH, *types.bounds(w, item.node.child_by_field_name("bounds")))
        else:
            value = w.field(item.node, "type")
        w.amend(key, type_parameters=own, value=value)


def constant(w: Walk, item: Item, key: str) -> None:
    with w.inside(key):
        attributes.decorate(w, item)
        declared = w.field(item.node, "type")
        initial = w.field(item.node, "value", declared)
        # A string keeps its content, so that a table's name is seen through the constant.
        value = initial if w.form(initial) is f.Literal else declared
        if item.macro.endswith("thread_local"):
            value = w.standard("std.thread.LocalKey", value)
        w.amend(key, value=value)


def function(w: Walk, item: Item, key: str) -> None:
    node = item.node
    outer_locals = w.locals
    if w.definitions[key].kind == "func":  # it sees nothing of a function around it
        w.locals = [{}]
    with w.inside(key):
        attributes.decorate(w, item)
        own = types.parameters(w, node, key)
        values = _parameters(w, node, key)
        written = node.child_by_field_name("return_type")
        w.result = w.lower(written) if written else w.unit()
        result = w.future(w.result) if _is_async(w, node) else w.result
        w.amend(key, signatures=(signature(values, result, own),))
        w.field(node, "body", w.result)
    w.locals = outer_locals


def _is_async(w: Walk, node: Node) -> bool:
    modifiers = [child for child in node.children if child.type == "function_modifiers"]
    return any("async" in w.text(modifier) for modifier in modifiers)


def _parameters(w: Walk, node: Node, key: str) -> list[int]:
    """Declares them, and gives their types."""
    values = []
    for parameter in parts_of_field(node, "parameters"):
        pattern = parameter.child_by_field_name("pattern")
        if parameter.type == "self_parameter" or (pattern and pattern.type == "self"):
            taken = _how_self_is_taken(parameter)
            w.amend(key, flags=w.definitions[key].flags | f.RECEIVES | taken)
            value = _type_of_self(w, parameter, taken)
            w.declare("self", value)
            values.append(value)
        elif parameter.type == "parameter":
            value = w.field(parameter, "type")
            patterns.bind(w, pattern, value)
            values.append(value)
    return values


def _how_self_is_taken(parameter: Node) -> int:
    """As a flag. There is none for a `self` that is taken by value."""
    written = parameter.child_by_field_name("type")
    if written and types.core(written).type == "generic_type":  # `self: Pin<&mut Self>`
        return r.BY_POINTER
    marked = written or parameter
    if not has_child(marked, "&"):
        return 0
    return r.BY_MUTABLE if has_child(marked, "mutable_specifier") else r.BY_REFERENCE


def _type_of_self(w: Walk, parameter: Node, taken: int) -> int:
    if written := parameter.child_by_field_name("type"):
        return w.lower(written)
    value = w.instance(w.local(f.TYPE_SPACE + "Self") or f.NO_TERM)
    if not taken:
        return value
    return w.shaped(r.MUTABLE if taken == r.BY_MUTABLE else r.REFERENCE, value)
