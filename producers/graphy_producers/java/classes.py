"""Classes, interfaces, enums, records and annotation types, named or not."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import generated, members, types
from graphy_producers.java.walk import ClassScope, Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
}
_IMPLIED_BASES = {
    "enum_declaration": "java.lang.Enum",
    "record_declaration": "java.lang.Record",
    "annotation_type_declaration": "java.lang.annotation.Annotation",
}


def announce(w: Walk, nodes: list[Node], parent: str, scope: str | None) -> dict[int, str]:
    """Defines the types among these nodes, since their neighbours may use them first. Gives their keys."""
    keys = {}
    for node in nodes:
        if node.type in KINDS and (name := node.child_by_field_name("name")):
            keys[node.id] = key = w.define(
                f.CLASS, KINDS[node.type], w.text(name), parent, members.flags_of(node)
            )
            w.declare(entry := f.TYPE_SPACE + w.text(name), w.term(f.Defined(key)))
            if scope is not None:
                w.scopes.setdefault(scope, {}).setdefault(entry, w.term(f.Defined(key)))
    return keys


def declaration(w: Walk, node: Node, key: str) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    assert name
    w.span(key, name, node, members.header(w, node, body), members.doc(w, node))
    with w.inside(key):
        parameters = types.declare_parameters(w, node.child_by_field_name("type_parameters"), key)
        decorators = members.annotate(w, node)
        bases = []
        for clause in parts(node):
            if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
                listed = [
                    each
                    for part in parts(clause)
                    for each in (parts(part) if part.type == "type_list" else [part])
                ]
                bases += [w.term(f.TypeOf(types.typed(w, each, f.INHERITS))) for each in listed]
            elif clause.type == "permits":
                w.lower(clause)
        inherits = bool(bases)
        if not node.child_by_field_name("superclass"):
            this = (
                [w.term(f.Instance(w.term(f.Defined(key))))]
                if node.type == "enum_declaration"
                else []
            )
            bases.insert(
                0,
                w.term(
                    f.TypeOf(
                        w.term(f.Builtin(_IMPLIED_BASES.get(node.type, j.OBJECT), tuple(this)))
                    )
                ),
            )
        is_interface = KINDS[node.type] == "interface"
        flags = w.definitions[key].flags | (f.ABSTRACT if is_interface else 0)
        w.amend(
            key, bases=tuple(bases), type_parameters=parameters, decorators=decorators, flags=flags
        )
        _body(w, key, node, body, inherits)


def anonymous(w: Walk, base: int, name: Node, body: Node) -> int:
    """`new Base() { ... }`. It is named after its base, and numbered within its owner."""
    above, count = w.definitions[w.owner].path if w.owner else "", 1
    while f"{above}.{w.text(name)}${count}".removeprefix(".") in w.definitions:
        count += 1
    key = w.define(f.CLASS, "class", f"{w.text(name)}${count}", w.owner)
    w.span(key, name, body, f"new {w.text(name)}()")
    w.use(f.REFERENCES, w.term(f.Defined(key)), name)
    _derive(w, key, base, name, body)
    return w.term(f.Instance(w.term(f.Defined(key))))


def _derive(w: Walk, key: str, base: int, at: Node, body: Node) -> None:
    w.amend(key, bases=(w.term(f.TypeOf(base)),))
    with w.inside(key):
        instance = w.terms[base]
        if type(instance) is f.Instance:
            w.use(f.INHERITS, instance.type, at)
        _body(w, key, body, body, True)


def _body(w: Walk, key: str, whole: Node, body: Node | None, inherits: bool) -> None:
    nodes = parts(body) if body else []
    nodes = [
        each
        for node in nodes
        for each in (parts(node) if node.type == "enum_body_declarations" else [node])
    ]
    components = whole.child_by_field_name("parameters")
    scope = ClassScope(key, w.term(f.Typed(w.term(f.SelfType(key)))), inherits)
    scope.names.update(members.names_of(w, [*nodes, *(parts(components) if components else ())]))
    if whole.type == "enum_declaration":
        scope.names.update(f.METHOD_SPACE + name for name in generated.OF_ENUMS)
    with w:
        w.open_class(scope)
        keys = announce(w, nodes, key, key)
        declared = members.components(w, components) if components else None
        for node in nodes:
            if node.id in keys:
                declaration(w, node, keys[node.id])
            elif node.type == "enum_constant":
                _constant(w, node)
            else:
                members.member(w, node, declared or [])
        generated.complete(w, whole, nodes, declared)
        w.classes.pop()


def _constant(w: Walk, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name:
        return
    enum = w.classes[-1].key
    value = w.term(f.Instance(w.term(f.Defined(enum))))
    key = w.define(f.VARIABLE, "var", w.text(name), enum, f.STATIC, value)
    w.enter(enum, w.text(name), key)
    w.span(key, name, node, members.header(w, node, body), members.doc(w, node))
    with w.inside(key):
        members.annotate(w, node)
        members.construct(w, value, name, node.child_by_field_name("arguments"), f.IMPLICIT)
    if body:  # the constant and its class are one node
        _derive(w, w.define(f.CLASS, "var", w.text(name), enum), value, name, body)


def _local(w: Walk, node: Node, expected: int) -> int:
    for key in announce(w, [node], w.owner or w.package, None).values():
        declaration(w, node, key)
    return f.NO_TERM


HANDLERS: dict[str, Lower] = dict.fromkeys(KINDS, _local)
