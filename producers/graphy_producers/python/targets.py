"""Gives a value to the target of an assignment: a name, an attribute, an item or a sequence."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import scopes
from graphy_producers.python.scopes import Field, Scope
from graphy_producers.python.walk import Walk
from graphy_producers.syntax.builder import MAX_ITEMS
from graphy_producers.syntax.trees import parts

SEQUENCES = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)

SPLATS = frozenset({"list_splat_pattern", "list_splat"})


def bind(
    w: Walk, target: Node, value: int, whole: Node, keys: dict[int, str] | None = None
) -> None:
    """`keys` holds the variables that the caller has defined already, by their offsets."""
    kind = target.type
    if kind == "identifier":
        key = keys.get(target.start_byte, "") if keys else ""
        w.bind_name(target, value, whole, key=key)
    elif kind == "attribute":
        bind_attribute(w, target, value, whole)
    elif kind == "subscript":
        _bind_item(w, target, value)
    elif kind in SEQUENCES:
        _unpack(w, target, value, whole, keys)
    elif kind in SPLATS or kind in ("as_pattern_target", "parenthesized_expression"):
        for inner in parts(target):
            bind(w, inner, value, whole, keys)
    else:
        w.expr(target)


def bind_attribute(
    w: Walk, target: Node, value: int, whole: Node, declared: int | None = None
) -> None:
    base_node = target.child_by_field_name("object")
    name_node = target.child_by_field_name("attribute")
    if not base_node or not name_node:
        return
    name, text = w.text(name_node), w.brief(target)
    base = w.expr(base_node)
    member = w.term(f.Member(w.mangled(name), base))
    w.site(f.REFERENCES, member, name, text, name_node, f.WRITE)
    if base_node.type == "identifier" and (home := _class_of_receiver(w, w.text(base_node), base)):
        _add_field(w, home, name_node, value, whole, declared)
    w.scope.forget(text)
    if f.is_value(value) and text.replace(".", "_").isidentifier():
        w.scope.view(w.scope.env, text, member, w.term(f.Declared(member, value)))


def _bind_item(w: Walk, target: Node, value: int) -> None:
    base, *keys = parts(target)
    container, table = w.expr(base), w.last_site_named("environ")
    for key in keys:
        w.expr(key)
        w.note_key(table, key)
    w.implicit("__setitem__", container, target)
    name = w.text(target).partition("[")[0]
    if w.scope.containers.get(name) == "builtins.dict" and container == w.scope.env.get(name):
        w.fill_container(name, f.NO_TERM, value)


def _class_of_receiver(w: Walk, name: str, term: int) -> Scope | None:
    """The class whose instance this name is, as `self` is in a method and its closures."""
    scope: Scope | None = w.scope
    while scope and scope.kind is not scopes.CLASS:
        if scope.receiver == name:
            return scope.class_scope
        if name in scope.env:  # `self = super().__new__(cls)` makes an instance as well
            is_made = name == "self" and w.form(term) is f.Call and scope.receiver == "cls"
            return scope.class_scope if is_made else None
        scope = scope.parent
    return None


def _add_field(
    w: Walk, home: Scope, name_node: Node, value: int, whole: Node, declared: int | None
) -> None:
    name = w.mangled(w.text(name_node))
    if name not in home.fields:
        home.fields[name] = Field(w.variable(name_node, whole, home, f.FIELD))
    field = home.fields[name]
    if declared is not None:
        w.amend(field.key, value=declared, flags=f.FIELD | f.ANNOTATED)
    if len(field.values) <= MAX_ITEMS:
        field.values.append(value)


def _unpack(w: Walk, target: Node, value: int, whole: Node, keys: dict[int, str] | None) -> None:
    """In `a, *b, c = value`, `a` takes position 0, `b` a list of any, and `c` position -1."""
    items = parts(target)
    if len(items) == 1 and target.type == "tuple_pattern" and "," not in w.text(target):
        bind(w, items[0], value, whole, keys)  # `(a) = value`
        return
    from_end = False
    for position, item in enumerate(items):
        if item.type in SPLATS:
            from_end = True
            element = w.term(f.Builtin("builtins.list", (w.term(f.Element(value)),)))
        else:
            element = w.term(f.Element(value, position - len(items) if from_end else position))
        bind(w, item, element, whole, keys)
