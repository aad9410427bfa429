"""The insides of structs, unions and enums: their fields and variants."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.ids import segment
from graphy_producers.rust import (
    attributes,
    functions,
    paths,
    types,
)
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import TypeMember, Walk
from graphy_producers.syntax.trees import parts_of_field

_TUPLE_BODY = "ordered_field_declaration_list"


def is_value(node: Node) -> bool:
    """Whether its name is an expression too, as that of `struct Id(u32)` or `struct Empty` is."""
    body = node.child_by_field_name("body")
    return not body or body.type == _TUPLE_BODY


def fill(w: Walk, item: Item, key: str) -> None:
    node = item.node
    with w.inside(key):
        itself = w.slot()  # the bounds of the parameters may mention `Self`
        w.declare(f.TYPE_SPACE + "Self", w.term(f.TypeOf(itself)))
        own = types.parameters(w, node, key)
        w.fill(itself, [types.applied_to_own(w, key, own)])
        w.amend(key, type_parameters=own, decorators=attributes.decorate(w, item))
        if node.type == "enum_item":
            for variant in attributes.attach(parts_of_field(node, "body")):
                _variant(w, variant, key, itself)
        else:
            _fields(w, node, key, itself)
    if item.macro == "pin_project" or attributes.has(w, item, "(?:pin_project::)?pin_project"):
        _pin_projections(w, key, own, itself)


def _pin_projections(w: Walk, cls: str, own: tuple[int, ...], itself: int) -> None:
    """What `pin_project` writes. A projection has the type's fields, so the type stands for it."""
    impl = w.define(f.CLASS, "", "", cls, f.IS_PART)
    w.amend(impl, type_parameters=own)
    w.bind(r.SELF_TYPE, itself, scope=impl)
    for name in ("project", "project_ref"):
        key = w.define(f.FUNCTION, "", name, impl, f.GENERATED | f.RECEIVES | r.BY_POINTER)
        w.amend(key, signatures=(functions.signature([f.NO_TERM], w.shaped(r.MUTABLE, itself)),))
        w.bind(name, w.defined(key), scope=impl)
        w.publish(r.INHERENT_SPACE + name, w.defined(impl))


def _variant(w: Walk, item: Item, enum: str, itself: int) -> None:
    node = item.node
    if name := node.child_by_field_name("name"):
        key = w.define(f.CLASS, "var", w.name(name), enum, w.test_flag)
        for space in (f.TYPE_SPACE, r.VALUE_SPACE):
            w.bind(space + w.name(name), w.defined(key), scope=enum)
        functions.describe(w, key, name, node)
        with w.inside(key):
            attributes.note_helpers(w, item.attributes)
            _fields(w, node, key, itself)
            w.field(node, "value")


def _fields(w: Walk, node: Node, owner: str, itself: int) -> None:
    """Of a struct or a variant. `itself` is the type that building it gives."""
    w.bind(r.SELF_TYPE, itself, scope=owner)
    body = node.child_by_field_name("body")
    if body and body.type == _TUPLE_BODY:
        _tuple_fields(w, body, owner, itself)
        return
    for field in attributes.attach(parts_of_field(node, "body")):
        name = field.node.child_by_field_name("name")
        if name and field.node.type == "field_declaration":
            is_conditional = node.type == "union_item" or attributes.has(w, field, "cfg")
            _named_field(w, field, name, owner, r.IS_CONDITIONAL if is_conditional else 0)


def _tuple_fields(w: Walk, body: Node, owner: str, itself: int) -> None:
    """They are no nodes. Their owner is called with them, as a function is."""
    for field in attributes.attach(body.named_children):
        attributes.note_helpers(w, field.attributes)
    values = [w.lower(written) for written in body.children_by_field_name("type")]
    for position, value in enumerate(values):
        key = w.define(f.VARIABLE, "", str(position), owner, value=value)
        w.bind(r.FIELD_SPACE + str(position), w.defined(key), scope=owner)
    w.amend(owner, signatures=(functions.signature(values, itself),))


def _named_field(w: Walk, item: Item, name: Node, owner: str, flags: int) -> None:
    field, text = item.node, w.name(name)
    has_getter = TypeMember(w.definitions[owner].name, text) in w.impl_members
    spelled = segment(f"{text}#field") if has_getter else ""
    key = w.define(f.VARIABLE, "var", text, owner, w.test_flag | f.FIELD | flags, spelled=spelled)
    w.bind(r.FIELD_SPACE + text, w.defined(key), paths.reach(w, field), owner)
    functions.describe(w, key, name, field)
    with w.inside(key):
        attributes.note_helpers(w, item.attributes)
        w.amend(key, value=w.field(field, "type"))
