"""The members of a type: how each is named, and in which scopes it can be found."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.csharp import creation, expressions, functions, signatures, types
from graphy_producers.csharp.nodes import Named, after, child, listed
from graphy_producers.csharp.walk import Walk

_FIELDS = ("field_declaration", "event_field_declaration")
_PROPERTIES = ("property_declaration", "event_declaration")
_FUNCTIONS = (
    *_PROPERTIES,
    "method_declaration",
    "constructor_declaration",
    "destructor_declaration",
    "indexer_declaration",
    "operator_declaration",
    "conversion_operator_declaration",
)
_MAX_SHOWN_VALUE = 60  # bytes; a longer initial value is left out of a field's signature


class _Naming(NamedTuple):
    at: Node | None
    name: str
    mark: str = ""  # what tells it from others with its name and parameters


def names_of(w: Walk, nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if node.type in _FIELDS:
            yield from (w.name(declarator.name) for declarator in _declarators(node))
        elif not child(node, "explicit_interface_specifier"):
            name = node.child_by_field_name("name")
            if name:
                yield w.name(name)


def declare_all(w: Walk, nodes: Sequence[Node], extension_block: Node | None = None) -> None:
    # An id says how many type parameters a method has only where a namesake makes that necessary.
    first_arities = {
        _head(w, node): 0
        for node in nodes
        if node.type == "method_declaration" and not types.type_parameters(node)
    }
    for node in nodes:
        if node.type in _FIELDS:
            _fields(w, node)
        elif node.type in _FUNCTIONS:
            _function(w, node, _arity_mark(w, node, first_arities), extension_block)
        elif node.type == "extension_declaration":
            declare_all(w, listed(child(node, "extension_body")), node)
        else:
            w.lower(node)


def _arity_mark(w: Walk, node: Node, first_arities: dict[str, int]) -> str:
    """`1` for `Make<T>(int)` if there is, or may be, a `Make(int)` too."""
    arity = len(types.type_parameters(node))
    if not arity:
        return ""
    has_namesake = first_arities.setdefault(_head(w, node), arity) != arity
    return str(arity) if has_namesake or _may_have_namesake_in_other_part(w, node) else ""


def _may_have_namesake_in_other_part(w: Walk, node: Node) -> bool:
    """`Make<T>(T)` has none, as its parameters mention all its type parameters."""
    if not w.definitions[w.types[-1].key].flags & f.IS_PART:
        return False
    parameter_types = signatures.spelled_types(w, signatures.parameters_of(w, node))
    mentioned = set(re.findall(r"\w+", " ".join(parameter_types)))
    return not all(w.name(each.name) in mentioned for each in types.type_parameters(node))


def _head(w: Walk, node: Node) -> str:
    """Such as `Make(int)`."""
    name = types.spelled(w, node.child_by_field_name("name"))
    return ids.overload(name, signatures.spelled_types(w, signatures.parameters_of(w, node)))


def _declarators(field: Node) -> list[Named]:
    return [
        Named(node, name)
        for node in listed(child(field, "variable_declaration"))
        if node.type == "variable_declarator" and (name := node.child_by_field_name("name"))
    ]


def _fields(w: Walk, node: Node) -> None:
    owner, declarators = w.types[-1].key, _declarators(node)
    declaration = child(node, "variable_declaration")
    written_type = declaration.child_by_field_name("type") if declaration else None
    for declarator, name in declarators:
        key = w.define(f.VARIABLE, "var", w.name(name), owner, signatures.member_flags(w, node))
        w.enter(owner, w.name(name), key)
        value = after(declarator, "=")
        is_long = value and value.end_byte - value.start_byte > _MAX_SHOWN_VALUE
        whole = node if len(declarators) == 1 else declarator
        signatures.span(w, key, name, whole, value if is_long else None, node)
        with w.inside(key):
            creation.decorate(w, node)
            declared = types.typed(w, written_type)
            w.amend(key, value=declared)
            functions.initial_value(w, value, declared)


def _naming(w: Walk, node: Node) -> _Naming:
    """A member without a name of its own has the one that the compiler gives it."""
    if node.type == "indexer_declaration":
        return _Naming(child(node, "this"), c.INDEXER)
    if node.type == "conversion_operator_declaration":
        name = "op_Implicit" if child(node, "implicit") else "op_Explicit"
        target = types.spelled(w, node.child_by_field_name("type"))
        return _Naming(child(node, "operator"), name, mark=target)
    if node.type == "operator_declaration":
        return _Naming(child(node, "operator"), _operator_name(w, node))
    at = node.child_by_field_name("name")
    if node.type == "destructor_declaration":
        return _Naming(at, "Finalize")
    is_static = node.type == "constructor_declaration" and signatures.flags_of(w, node) & f.STATIC
    return _Naming(at, w.name(at) if at else "", mark="static" if is_static else "")


def _operator_name(w: Walk, node: Node) -> str:
    """`op_Addition` for `+`, and `op_CheckedAdditionAssignment` for `checked +=`."""
    sign = types.spelled(w, node.child_by_field_name("operator"))
    is_unary = len(signatures.parameters_of(w, node)) == 1 and sign in expressions.UNARY
    by_sign = expressions.UNARY if is_unary else expressions.BINARY
    name = by_sign.get(sign) or by_sign.get(sign[:-1], "") + "Assignment"
    return f"op_Checked{name}" if child(node, "checked") else f"op_{name}"


def _function(w: Walk, node: Node, arity_mark: str, extension_block: Node | None) -> None:
    at, name, mark = _naming(w, node)
    if not at:
        return
    owner = w.types[-1].key
    interface = next(iter(listed(child(node, "explicit_interface_specifier"))), None)
    flags = _function_flags(w, node, extension_block) | (c.EXPLICIT if interface else 0)
    extended = signatures.spelled_types(w, signatures.parameters(w, extension_block))
    marks = [mark, types.spelled(w, interface), arity_mark, *extended]
    suffix = "".join([f"#{each}" for each in marks if each])
    key = functions.define(w, node, name, "method", owner, flags, suffix)
    is_static_constructor = node.type == "constructor_declaration" and flags & f.STATIC
    if interface:
        w.enter(owner, c.IMPLEMENTATIONS, key)
    elif not extension_block and not is_static_constructor:
        w.enter(owner, f.CONSTRUCTORS if flags & f.CONSTRUCTOR else name, key)
    if flags & c.EXTENSION:
        w.offer(w.namespace, c.EXTENSION_SPACE + name, key)
    functions.lower(w, node, key, at, extension_block)
    if interface:
        with w.inside(key):
            w.amend(key, value=types.typed(w, interface))


def _function_flags(w: Walk, node: Node, extension_block: Node | None) -> int:
    flags = signatures.member_flags(w, node) & ~f.IS_PART
    is_static = flags & f.STATIC
    if node.type == "constructor_declaration" and not is_static:
        flags |= f.CONSTRUCTOR
    if node.type in _PROPERTIES:
        flags |= f.PROPERTY
    parameters = signatures.parameters_of(w, node)
    if (extension_block and not is_static) or (parameters and "this" in parameters[0].modifiers):
        flags |= c.EXTENSION | w.fallback_flag(node)
    return flags
