"""Classes: their bases, and the members that their bodies and methods set."""

from __future__ import annotations

import re

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.python import FIELDS, METACLASS, deprecations, scopes
from graphy_producers.python.annotations import type_of
from graphy_producers.python.functions import decorate, docstring, function, header, type_parameters
from graphy_producers.python.scopes import Scope
from graphy_producers.python.walk import Walk, listed_in
from graphy_producers.syntax.trees import parts

_PROTOCOL = re.compile(r"\bProtocol\b")
_GENERATE_INIT = frozenset({"dataclass", "define", "frozen", "mutable"})


def decorated(w: Walk, node: Node) -> None:
    decorators = [
        inner[0]
        for child in node.named_children
        if child.type == "decorator" and (inner := parts(child))
    ]
    definition = node.child_by_field_name("definition")
    if definition and definition.type == "class_definition":
        class_definition(w, definition, decorators)
    elif definition:
        function(w, definition, decorators)


def class_definition(w: Walk, node: Node, decorators: list[Node] | None = None) -> None:
    name_node = node.child_by_field_name("name")
    if not name_node:
        return
    name, decorators = w.text(name_node), decorators or []
    key = w.define(f.CLASS, "class", name, w.scope.key)
    doc = docstring(w, node.child_by_field_name("body"))
    w.span(key, name_node, node, header(w, node), doc)
    deprecations.note_docstring(w, key, doc)
    with w.owned_by(key):
        w.amend(key, decorators=decorate(w, decorators))
        if generics := node.child_by_field_name("type_parameters"):
            with w.inside(scopes.INLINE, sees_class=True):
                w.amend(key, type_parameters=type_parameters(w, generics, key))
                _lower(w, node, key, decorators)
        else:
            _lower(w, node, key, decorators)
    w.bind_definition(name, w.term(f.Defined(key)))


def _keywords(superclasses: Node) -> list[Node]:
    return [each for each in superclasses.named_children if each.type == "keyword_argument"]


def _lower(w: Walk, node: Node, key: str, decorators: list[Node]) -> None:
    entries = w.scopes.setdefault(key, {})
    bases = []
    superclasses = node.child_by_field_name("superclasses")
    listed = listed_in(node, "superclasses")
    for base in listed:
        if base.type == "keyword_argument":
            value = w.expr(base)
            if w.last_name(base.child(0)) == "metaclass":
                entries[METACLASS] = value
        elif base.type != "dictionary_splat":
            bases.append(type_of(w, base, f.INHERITS))
    if superclasses and (keywords := _keywords(superclasses)):
        w.note_header(key, node.child_by_field_name("name") or node, arguments=keywords)
    is_protocol = bool(superclasses and _PROTOCOL.search(w.text(superclasses)))
    w.amend(key, bases=tuple(bases), flags=f.STRUCTURAL if is_protocol else 0)
    with w.inside(scopes.CLASS, key) as scope:
        w.block(node.child_by_field_name("body"))
        for name, term in scope.env.items():
            if not name.endswith("."):
                entries[w.mangled(name)] = scope.unnarrowed(term)
    _add_fields(w, scope, entries)
    if any(w.last_name(base) == "NamedTuple" for base in listed):
        entries[FIELDS] = w.term(f.Tuple(tuple(scope.declared.values())))
    if any(w.last_name(d) in _GENERATE_INIT and "init=False" not in w.text(d) for d in decorators):
        entries.setdefault("__init__", w.term(f.Unknown("generated")))


def _add_fields(w: Walk, scope: Scope, entries: dict[str, int]) -> None:
    for name, field in scope.fields.items():
        if not w.definitions[field.key].flags & f.ANNOTATED:
            w.amend(field.key, value=w.join_items(field.values))
        if name not in entries:
            entries[name] = w.term(f.Defined(field.key))
            continue
        del w.spans[field.key]  # the class body has the node already
        if body_key := w.key_of(entries[name]):
            _merge_field(w, w.definitions[field.key], body_key)


def _merge_field(w: Walk, field: f.Definition, body_key: str) -> None:
    """With `conn = None` in the class body, `self.conn = Conn()` says what else `conn` holds."""
    in_body = w.definitions[body_key]
    if in_body.sort != f.VARIABLE or in_body.flags & f.ANNOTATED:
        return
    if field.flags & f.ANNOTATED:
        w.amend(body_key, value=field.value, flags=f.ANNOTATED)
    else:
        w.amend(body_key, value=w.join((in_body.value, field.value)), flags=0)
