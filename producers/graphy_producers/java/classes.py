"""Classes, interfaces, enums, records and annotation types, named or not."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_producers.java import calls, generated, lombok, members, signatures, types
from graphy_producers.java.walk import Walk, listed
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
    "record_declaration": "java.lang.Record",
    "annotation_type_declaration": "java.lang.annotation.Annotation",
}
_BASE_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")


def hoist(w: Walk, nodes: list[Node], parent: str, scope: str | None) -> dict[int, str]:
    """Defines the types among these nodes, which may be used before they are written.

    Gives their keys, by the id of the node. A local class is in no `scope`.
    """
    keys = {}
    for node in nodes:
        if node.type in KINDS and (name := node.child_by_field_name("name")):
            flags = signatures.flags_of(node)
            keys[node.id] = key = w.define(f.CLASS, KINDS[node.type], w.text(name), parent, flags)
            entry, defined = f.TYPE_SPACE + w.text(name), w.term(f.Defined(key))
            w.declare(entry, defined)
            if scope is not None:
                w.scopes.setdefault(scope, {}).setdefault(entry, defined)
    return keys


def declaration(w: Walk, node: Node, key: str) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    assert name
    signatures.span(w, key, name, node, body)
    with w.inside(key):
        type_parameters = types.declare_parameters(w, node, key)
        decorators = signatures.annotate(w, node)
        bases = _written_bases(w, node)
        inherits = bool(bases)
        if not node.child_by_field_name("superclass"):
            bases.insert(0, w.term(f.TypeOf(_implied_base(w, node, key))))
        flags = w.definitions[key].flags
        if KINDS[node.type] == "interface":
            flags |= f.ABSTRACT
        w.amend(
            key,
            bases=tuple(bases),
            type_parameters=type_parameters,
            decorators=decorators,
            flags=flags,
        )
        _body(w, key, node, body, inherits)


def _written_bases(w: Walk, node: Node) -> list[int]:
    bases = []
    for clause in parts(node):
        if clause.type in _BASE_CLAUSES:
            for written in _flattened(parts(clause), "type_list"):
                bases.append(w.term(f.TypeOf(types.typed(w, written, f.INHERITS))))
        elif clause.type == "permits":
            w.lower(clause)
    return bases


def _implied_base(w: Walk, node: Node, key: str) -> int:
    if node.type == "enum_declaration":
        return w.term(f.Builtin("java.lang.Enum", (w.instance(key),)))
    return w.term(f.Builtin(_IMPLIED_BASES.get(node.type, j.OBJECT)))


def _flattened(nodes: list[Node], group_type: str) -> list[Node]:
    """With each node of this type replaced by its parts."""
    flat = []
    for node in nodes:
        flat += parts(node) if node.type == group_type else [node]
    return flat


def anonymous(w: Walk, base: int, name: Node, body: Node) -> int:
    """`new Base() { ... }`. It is named `Base$1`, and numbered within its owner."""
    prefix = f"{w.definitions[w.owner].path}." if w.owner else ""
    number = 1
    while f"{prefix}{w.text(name)}${number}" in w.definitions:
        number += 1
    key = w.define(f.CLASS, "class", f"{w.text(name)}${number}", w.owner)
    w.span(key, name, body, f"new {w.text(name)}()")
    w.use(f.REFERENCES, w.term(f.Defined(key)), name)
    _derive(w, key, base, name, body)
    return w.instance(key)


def _derive(w: Walk, key: str, base: int, at: Node, body: Node) -> None:
    """Gives a class that has no declaration its base and its members."""
    w.amend(key, bases=(w.term(f.TypeOf(base)),))
    with w.inside(key):
        instance = w.terms[base]
        if type(instance) is f.Instance:
            w.use(f.INHERITS, instance.type, at)
        _body(w, key, body, body, inherits=True)


def _body(w: Walk, key: str, whole: Node, body: Node | None, inherits: bool) -> None:
    nodes = _flattened(listed(body), "enum_body_declarations")
    record_header = whole.child_by_field_name("parameters")
    is_enum = whole.type == "enum_declaration"
    entries = set(members.names_of(w, [*nodes, *listed(record_header)]))
    if is_enum:
        entries.update(f.METHOD_SPACE + name for name in generated.METHODS_OF_ENUMS)
    with w:
        w.open_class(key, entries, inherits)
        keys = hoist(w, nodes, parent=key, scope=key)
        components = members.declare_components(w, record_header) if record_header else []
        for node in nodes:
            if node.id in keys:
                declaration(w, node, keys[node.id])
            elif node.type == "enum_constant":
                _enum_constant(w, node)
            else:
                members.declare(w, node, components)
        if is_enum:
            generated.complete_enum(w, key)
        if record_header:
            generated.complete_record(w, key, components)
        if lombok.is_imported(w):
            lombok.complete(w, key, whole, [node for node in nodes if node.type in members.FIELDS])
        w.classes.pop()


def _enum_constant(w: Walk, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name:
        return
    enum = w.classes[-1].key
    value = w.instance(enum)
    key = w.define(f.VARIABLE, "var", w.text(name), enum, f.STATIC, value)
    w.enter(enum, w.text(name), key)
    signatures.span(w, key, name, node, body)
    with w.inside(key):
        signatures.annotate(w, node)
        calls.construct(w, value, name, node.child_by_field_name("arguments"))
    if body:  # the constant and its class are one node
        _derive(w, w.define(f.CLASS, "var", w.text(name), enum), value, name, body)


def _local_class(w: Walk, node: Node, expected: int) -> int:
    for key in hoist(w, [node], w.owner or w.package, scope=None).values():
        declaration(w, node, key)
    return f.NO_TERM


HANDLERS: dict[str, Lower] = dict.fromkeys(KINDS, _local_class)
