"""Fields, methods, constructors and the components of records."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.java import calls, signatures, types
from graphy_producers.java.signatures import Parameter
from graphy_producers.java.walk import Walk
from graphy_producers.syntax.trees import parts

FIELDS = ("field_declaration", "constant_declaration")
_METHODS = ("method_declaration", "annotation_type_element_declaration")
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_NEVER_ABSTRACT = ("default", "static", "native")
_MAX_SHOWN_VALUE = 60  # bytes; a longer initial value is left out of a field's signature


def names_of(w: Walk, nodes: list[Node]) -> Iterator[str]:
    """The entries that these members will add to their class's scope."""
    for node in nodes:
        if node.type in FIELDS:
            yield from (w.text(each.name) for each in signatures.declarators(node))
        elif node.type in signatures.PARAMETERS and (name := signatures.parameter_name(node)):
            yield w.text(name)
            yield f.METHOD_SPACE + w.text(name)
        elif node.type in _METHODS and (name := node.child_by_field_name("name")):
            yield f.METHOD_SPACE + w.text(name)
        elif node.type == "enum_constant" and (name := node.child_by_field_name("name")):
            yield w.text(name)


def declare(w: Walk, node: Node, components: list[Parameter]) -> None:
    """`components` are those of the record that it is in, if it is in one."""
    if node.type in FIELDS:
        _fields(w, node)
    elif node.type in _METHODS or node.type in _CONSTRUCTORS:
        _function(w, node, components)
    else:
        w.lower(node)


def declare_components(w: Walk, node: Node) -> list[Parameter]:
    record = w.classes[-1].key
    components = []
    for written in signatures.parameters(node):
        name = w.text(written.name)
        key = w.define(f.VARIABLE, "var", name, record, f.PRIVATE)
        w.enter(record, name, key)
        w.span(key, written.name, written.node, signatures.header(w, written.node, None))
        with w.inside(key):
            component = signatures.lower_parameter(w, written)
        w.amend(key, value=component.value(w))
        components.append(component)
    return components


def built_by(w: Walk, key: str) -> int:
    """What the constructors of a class give: a `Box<T>` for `Box`."""
    arguments = [w.term(f.Typed(parameter)) for parameter in w.definitions[key].type_parameters]
    return w.term(f.Instance(w.term(f.Defined(key)), tuple(arguments)))


def _fields(w: Walk, node: Node) -> None:
    owner, declarators = w.classes[-1].key, signatures.declarators(node)
    for declarator, name in declarators:
        key = w.define(f.VARIABLE, "var", w.text(name), owner, signatures.flags_of(node))
        w.enter(owner, w.text(name), key)
        value = declarator.child_by_field_name("value")
        is_long = value and value.end_byte - value.start_byte > _MAX_SHOWN_VALUE
        header = signatures.header(w, node, value if is_long else None).rstrip("= ")
        whole = node if len(declarators) == 1 else declarator
        doc = signatures.doc(w, node)
        w.span(key, name, whole, header, doc)
        signatures.note_deprecation(w, key, node, doc)
        with w.inside(key):
            decorators = signatures.annotate(w, node)
            declared = w.array(w.field(node, "type"), types.dimensions(w, declarator))
            w.amend(key, value=declared, decorators=decorators)
            w.lower(value, declared)


def _function(w: Walk, node: Node, components: list[Parameter]) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name:
        return
    is_constructor = node.type in _CONSTRUCTORS
    is_compact = node.type == "compact_constructor_declaration"  # it takes the components
    written = signatures.parameters(node.child_by_field_name("parameters"))
    if is_compact:
        spelled_types = [component.spelled_type for component in components]
    else:
        spelled_types = [signatures.spelled_type(w, parameter.node) for parameter in written]
    key = _define_function(w, node, w.text(name), spelled_types)
    signatures.span(w, key, name, node, body)
    with w.inside(key):
        type_parameters = types.declare_parameters(w, node, key)
        if decorators := signatures.annotate(w, node):
            w.amend(key, decorators=decorators)
        parameters = (
            components
            if is_compact
            else [signatures.lower_parameter(w, parameter) for parameter in written]
        )
        if is_constructor:
            w.result = built_by(w, w.classes[-1].key)
        else:
            w.result = w.array(w.field(node, "type"), types.dimensions(w, node))
        w.amend(key, signatures=(signatures.signature(parameters, w.result, type_parameters),))
        for parameter in parameters:
            w.declare(parameter.name, parameter.value(w))
        for part in parts(node):
            if part.type == "throws":
                w.lower(part)
        w.field(node, "value")  # the default of an annotation's element
        if is_constructor and body and not _calls_other_constructor(body):
            calls.construct(w, w.superclass(), name, None)
        w.lower(body)


def _calls_other_constructor(body: Node) -> bool:
    return any(statement.type == "explicit_constructor_invocation" for statement in parts(body))


def _define_function(w: Walk, node: Node, name: str, spelled_types: list[str]) -> str:
    owner, flags, entry = w.classes[-1].key, signatures.flags_of(node), f.METHOD_SPACE + name
    if node.type in _CONSTRUCTORS:
        flags |= f.CONSTRUCTOR
        entry = f.CONSTRUCTORS
    if _is_abstract(node):
        flags |= f.ABSTRACT
    spelled = ids.overload(name, spelled_types)
    if f"{w.definitions[owner].path}.{spelled}" in w.definitions:
        spelled = ids.overload(name, _erased(w, node, spelled_types))
    key = w.define(f.FUNCTION, "method", name, owner, flags, spelled=spelled)
    w.enter(owner, entry, key)
    return key


def _is_abstract(function: Node) -> bool:
    if function.child_by_field_name("body"):
        return False
    return not any(modifier.type in _NEVER_ABSTRACT for modifier in signatures.modifiers(function))


def _erased(w: Walk, function: Node, spelled_types: list[str]) -> list[str]:
    """`Item[]` for `T[]`, given `<T extends Item>`. Overloads may differ in those bounds alone."""
    bounds = types.first_bounds(w, function)
    erased = []
    for spelled in spelled_types:
        name = spelled.partition("[")[0]
        erased.append(bounds.get(name, name) + spelled.removeprefix(name))
    return erased
