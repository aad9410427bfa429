"""Classes, structs, records, interfaces, enums and delegates, and what the compiler adds."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.csharp import calls, creation, members, names, signatures, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import child, last_operand, listed, recovered
from graphy_producers.csharp.signatures import Parameter
from graphy_producers.csharp.walk import TypeScope, Walk
from graphy_producers.syntax.trees import parts


class _Kind(NamedTuple):
    name: str  # the node's kind
    flags: int
    implied_base: str


_CLASS = _Kind("class", 0, c.OBJECT)
_STRUCT = _Kind("class", c.VALUE_TYPE | f.FINAL, "System.ValueType")
_ENUM = _Kind("enum", c.VALUE_TYPE | f.FINAL, "System.Enum")
KINDS = {
    "class_declaration": _CLASS,
    "record_declaration": _CLASS,
    "struct_declaration": _STRUCT,
    "union_declaration": _STRUCT,
    "enum_declaration": _ENUM,
    "interface_declaration": _Kind("interface", f.ABSTRACT, c.OBJECT),
    "delegate_declaration": _Kind("type", c.DELEGATE | f.FINAL, "System.Delegate"),
}
_BESIDE_MARKUP = (".xaml.cs", ".axaml.cs")


def declaration(w: Walk, node: Node, parent: str) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name or name.is_missing:
        return
    kind = _STRUCT if child(node, "struct") else KINDS[node.type]  # as in `record struct`
    key = _define(w, node, w.name(name), kind, parent)
    signatures.span(w, key, name, node, body)
    outer = w.context
    with w.inside(key):
        type_parameters = types.declare_parameters(w, node, key)
        bases = _bases(w, node, key, kind)
        w.amend(key, type_parameters=type_parameters, bases=bases)
        w.context = w.term(t.InType(key, outer))
        w.amend(key, decorators=creation.decorate(w, node))
        nodes = recovered(listed(body))
        this = w.term(f.Typed(w.term(f.SelfType(key))))
        w.types.append(TypeScope(key, this, set(members.names_of(w, nodes))))
        if parameter_list := child(node, "parameter_list"):
            _primary(w, node, key, signatures.parameters(w, parameter_list))
        elif kind is _CLASS and len(bases) > 1 and not _may_have_constructor(w, key, nodes):
            calls.construct(w, names.superclass(w), name, ())
        _members(w, key, nodes)
        w.types.pop()
    w.context = outer


def _define(w: Walk, node: Node, name: str, kind: _Kind, parent: str) -> str:
    flags = signatures.member_flags(w, node) if w.types else signatures.flags_of(w, node)
    flags |= kind.flags | w.fallback_flag(node)
    if any(w.definitions[outer.key].type_parameters for outer in w.types):
        flags |= f.CAPTURES
    if flags & c.FALLBACK:  # another branch may declare it too
        flags |= f.IS_PART
    entry = types.with_arity(name, len(types.type_parameters(node)))
    spelled = ids.segment(f"{entry}#{w.file}" if flags & f.PRIVATE else entry)
    key = w.define(f.CLASS, kind.name, name, parent, flags, spelled=spelled)
    if w.types:
        w.enter(parent, f.TYPE_SPACE + entry, key)
    else:
        w.offer(w.namespace, f.TYPE_SPACE + entry, key)
    if flags & f.IS_PART:
        part = c.PART_SPACE + w.definitions[key].path
        w.enter(c.PROJECT, part, key)
        w.declares[part] = None
    return key


def _bases(w: Walk, node: Node, key: str, kind: _Kind) -> tuple[int, ...]:
    """Those that are written, and then the implied one."""
    values = []
    if kind is not _ENUM:  # whose `: byte` is no base
        values = [types.typed(w, written, f.INHERITS) for written in _written_bases(node)]
    definition = w.definitions[key]
    if not values and definition.flags & f.IS_PART and w.file.endswith(_BESIDE_MARKUP):
        values.append(f.NO_TERM)  # the markup gives it a base and more members
    if definition.path != c.OBJECT:
        values.append(w.builtin(kind.implied_base))
    return tuple([w.term(f.TypeOf(value)) for value in values])


def _written_bases(node: Node) -> list[Node]:
    return [
        base.children[0] if base.type == "primary_constructor_base_type" else base
        for base in listed(child(node, "base_list"))
        if base.type != "argument_list"
    ]


def _may_have_constructor(w: Walk, key: str, nodes: list[Node]) -> bool:
    has_other_parts = bool(w.definitions[key].flags & f.IS_PART)
    return has_other_parts or any(node.type == "constructor_declaration" for node in nodes)


def _members(w: Walk, owner: str, nodes: list[Node]) -> None:
    others = []
    for node in nodes:
        if node.type in KINDS:
            declaration(w, node, owner)
        elif node.type == "enum_member_declaration":
            _enum_constant(w, node, owner)
        else:
            others.append(node)
    members.declare_all(w, others)


def _enum_constant(w: Walk, node: Node, enum: str) -> None:
    if name := node.child_by_field_name("name"):
        value = w.term(f.Instance(w.term(f.Defined(enum))))
        key = w.define(f.VARIABLE, "var", w.name(name), enum, f.STATIC | c.PUBLIC, value)
        w.enter(enum, w.name(name), key)
        signatures.span(w, key, name, node, None)
        with w.inside(key):
            creation.decorate(w, node)
            w.field(node, "value")


def _primary(w: Walk, node: Node, key: str, parameters: list[Parameter]) -> None:
    """The parameters that follow a type's name, as in `record Point(int X, int Y)`."""
    values = [signatures.lower_parameter(w, parameter) for parameter in parameters]
    declared = signatures.declared(w, parameters, values)
    if node.type == "delegate_declaration":
        _generate(w, key, c.INVOKE, declared, types.typed(w, node.child_by_field_name("type")))
        return
    _generate(w, key, f.CONSTRUCTORS, declared, f.NO_TERM)
    scope = w.types[-1]
    scope.parameters = signatures.by_name(w, parameters, values)
    passed_to_base = _call_base(w, node)
    if node.type != "record_declaration":
        for name, value in scope.parameters.items():
            if name not in scope.names:
                w.declare(name, value)
            if w.definitions[key].flags & f.IS_PART:
                w.scopes.setdefault(key, {})[c.PARAMETER_SPACE + name] = value
        return
    outputs = [
        f.Parameter(c.with_mode("out", name), f.POSITIONAL, value)
        for name, value in scope.parameters.items()
    ]
    _generate(w, key, "Deconstruct", tuple(outputs), w.builtin(c.VOID))
    # One that is handed to the base record is that record's property.
    taken = scope.names | passed_to_base
    for parameter, value in zip(parameters, values, strict=True):
        if w.name(parameter.name) not in taken:
            _record_property(w, key, parameter, value)


def _record_property(w: Walk, record: str, parameter: Parameter, value: int) -> None:
    name = w.name(parameter.name)
    key = w.define(f.FUNCTION, "method", name, record, f.PROPERTY | c.PUBLIC)
    w.amend(key, signatures=(f.Signature((), value),))
    w.enter(record, name, key)
    signatures.span(w, key, parameter.name, parameter.whole, None)


def _call_base(w: Walk, node: Node) -> set[str]:
    """The `Shape(X, Y)` after a primary constructor. Gives the arguments as they are written."""
    base_list = child(node, "base_list")
    if not base_list:
        return set()
    holder = child(base_list, "primary_constructor_base_type") or base_list
    arguments = child(holder, "argument_list")
    if not arguments:
        return set()
    bases = _written_bases(node)
    at = types.last_name(bases[0]) if bases else arguments
    with w:
        w.locals[-1].update(w.types[-1].parameters)
        w.use(f.CALLS, w.term(t.BuiltClass(names.superclass(w))), at)
        calls.construct(w, names.superclass(w), at, parts(arguments))
    return {w.text(last_operand(argument) or argument) for argument in parts(arguments)}


def _generate(
    w: Walk, owner: str, entry: str, parameters: tuple[f.Parameter, ...], result: int
) -> None:
    name, flags = entry, f.GENERATED | c.PUBLIC
    if entry == f.CONSTRUCTORS:
        name = w.definitions[owner].name
        flags |= f.CONSTRUCTOR
    key = w.define(f.FUNCTION, "", name, owner, flags)
    w.amend(key, signatures=(f.Signature(parameters, result),))
    w.enter(owner, entry, key)
