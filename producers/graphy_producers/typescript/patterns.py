"""Giving values to names, through destructuring patterns of any depth."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript.hoisting import names_in
from graphy_producers.typescript.scopes import Binding
from graphy_producers.typescript.walk import Walk


def destructure(w: Walk, pattern: Node, value: int, take: Callable[[Node, int], None]) -> None:
    """Calls `take` with each name or member in the pattern, and its part of the value.

    For `{ a: [b] } = value`, that is `b` with `value.a[0]`.
    """
    kind = pattern.type
    if kind == "object_pattern":
        for item in parts(pattern):
            _property(w, item, value, take)
    elif kind == "array_pattern":
        position = 0
        for item in pattern.children:
            if item.type == ",":
                position += 1
            elif item.type == "rest_pattern":
                destructure(w, item, w.term(f.Builtin("Array", (w.term(f.Element(value)),))), take)
            elif item.is_named and not item.is_extra:
                destructure(w, item, w.term(f.Element(value, position)), take)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        default = w.expr(pattern.child_by_field_name("right"), value)
        if left := pattern.child_by_field_name("left"):
            destructure(w, left, w.join((value, default)), take)
    elif kind == "rest_pattern":
        for inner in parts(pattern):
            destructure(w, inner, value, take)
    else:
        take(pattern, value)


def _property(w: Walk, item: Node, value: int, take: Callable[[Node, int], None]) -> None:
    if item.type == "rest_pattern":
        destructure(w, item, value, take)
        return
    key = item.child_by_field_name("key") or item.child_by_field_name("left") or item
    if key.type == "computed_property_name":
        w.expr(key)
    name = w.key_name(key)
    member = w.term(f.Member(name, value))
    w.site(f.REFERENCES, member, name, name, key)
    destructure(w, item.child_by_field_name("value") or item, member, take)


def assign(w: Walk, binding: Binding, value: int) -> None:
    binding.values.append(value)
    if binding.is_import or (binding.key and w.definitions[binding.key].sort == f.VARIABLE):
        # Any function may assign to a module's variable, so it holds all its values everywhere.
        return
    if binding.declared is not None:
        value = w.assigned(binding.declared, value)
    elif value == f.NOTHING:
        value = binding.term  # a closure may give it a value later
    if binding.body is w.body:
        w.body.assign(binding.path, value)
    else:
        w.body.forget(binding.path)
        w.body.view(w.body.env, binding.path, binding.term, value)


def initialise(w: Walk, name: Node, value: int, declared: int | None = None) -> None:
    binding = w.scope.find(w.text(name))
    if not binding:
        return
    if declared is not None:
        binding.declared = declared
    elif holder := w.holder(value):
        w.holders.setdefault(binding.term, holder)
    if binding.is_mutable:
        assign(w, binding, value)
    else:
        binding.values.append(value)


def bind_parameter(w: Walk, pattern: Node, value: int, is_declared: bool) -> None:
    def take(name: Node, part: int) -> None:
        binding = w.bind(w.text(name), part)
        binding.declared = part if is_declared and part else None
        w.body.env[binding.path] = part

    if pattern.type == "identifier" or any(names_in(pattern)):
        destructure(w, pattern, value, take)
