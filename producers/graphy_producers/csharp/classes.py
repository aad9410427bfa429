"""Classes, structs, records, interfaces, enums and delegates, with the members that the compiler writes for them."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers import ids
from graphy_producers.csharp import calls, creation, members, names, signatures, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.signatures import Declared
from graphy_producers.csharp.walk import TypeScope, Walk, child, last_operand
from graphy_producers.syntax.trees import parts

_BESIDE_MARKUP = (".xaml.cs", ".axaml.cs", ".razor.cs")
# The node's kind, its flags, and the base that it has unwritten.
KINDS = {
    "class_declaration": ("class", 0, c.OBJECT),
    "record_declaration": ("class", 0, c.OBJECT),
    "struct_declaration": ("class", c.VALUE_TYPE | f.FINAL, "System.ValueType"),
    "union_declaration": ("class", c.VALUE_TYPE | f.FINAL, "System.ValueType"),
    "interface_declaration": ("interface", f.ABSTRACT, c.OBJECT),
    "enum_declaration": ("enum", c.VALUE_TYPE | f.FINAL, "System.Enum"),
    "delegate_declaration": ("type", c.DELEGATE | f.FINAL, "System.Delegate"),
}


def declaration(w: Walk, node: Node, parent: str) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name or name.is_missing:
        return
    kind, flags, root = KINDS["struct_declaration" if child(node, "struct") else node.type]
    key = _define(w, node, w.name(name), kind, parent, flags)
    signatures.span(w, key, name, node, body)
    outer = w.context
    with w.inside(key):
        own = types.declare_parameters(w, node, key)
        bases = (
            [] if kind == "enum" else [types.typed(w, each, f.INHERITS) for each in _bases(node)]
        )
        if not bases and w.definitions[key].flags & f.IS_PART and w.file.endswith(_BESIDE_MARKUP):
            bases.append(f.NO_TERM)  # the markup gives it a base and more members
        bases += [w.builtin(root)] if w.definitions[key].path != c.OBJECT else []
        w.amend(key, type_parameters=own, bases=tuple([w.term(f.TypeOf(each)) for each in bases]))
        w.context = w.term(t.InType(key, outer))
        w.amend(key, decorators=creation.decorate(w, node))
        nodes = [
            each
            for part in calls.listed(body)
            for each in (parts(part) if part.is_error else [part])
        ]
        w.types.append(
            TypeScope(
                key, w.term(f.Typed(w.term(f.SelfType(key)))), set(members.names_of(w, nodes))
            )
        )
        if listed := child(node, "parameter_list"):
            _primary(w, node, key, signatures.parameters(w, listed))
        elif (
            kind == "class"
            and not flags & c.VALUE_TYPE
            and len(bases) > 1
            and not _has_constructor(w, key, nodes)
        ):
            calls.construct(w, names.superclass(w), name, ())
        for each in nodes:
            if each.type in KINDS:
                declaration(w, each, key)
            elif each.type == "enum_member_declaration":
                _constant(w, each, key)
        members.declare_all(
            w, [each for each in nodes if each.type not in (*KINDS, "enum_member_declaration")]
        )
        w.types.pop()
    w.context = outer


def _has_constructor(w: Walk, key: str, nodes: list[Node]) -> bool:
    """Another part may have one."""
    return bool(w.definitions[key].flags & f.IS_PART) or any(
        each.type == "constructor_declaration" for each in nodes
    )


def _define(w: Walk, node: Node, name: str, kind: str, parent: str, flags: int) -> str:
    flags |= (signatures.member_flags if w.types else signatures.flags_of)(
        w, node
    ) | w.fallback_flag(node)
    if any(w.definitions[each.key].type_parameters for each in w.types):
        flags |= f.CAPTURES
    if flags & c.FALLBACK:  # another branch may declare it too
        flags |= f.IS_PART
    entry = types.with_arity(name, len(types.parameter_names(node)))
    spelled = ids.segment(f"{entry}#{w.file}" if flags & f.PRIVATE else entry)
    key = w.define(f.CLASS, kind, name, parent, flags, spelled=spelled)
    if w.types:
        w.enter(parent, f.TYPE_SPACE + entry, key)
    else:
        w.offer(w.namespace, f.TYPE_SPACE + entry, key)
    if flags & f.IS_PART:
        w.enter(c.PROJECT, part := c.PART_SPACE + w.definitions[key].path, key)
        w.declares[part] = None
    return key


def _bases(node: Node) -> list[Node]:
    listed = [
        each for each in calls.listed(child(node, "base_list")) if each.type != "argument_list"
    ]
    return [
        each.children[0] if each.type == "primary_constructor_base_type" else each
        for each in listed
    ]


def _constant(w: Walk, node: Node, enum: str) -> None:
    if name := node.child_by_field_name("name"):
        value = w.term(f.Instance(w.term(f.Defined(enum))))
        key = w.define(f.VARIABLE, "var", w.name(name), enum, f.STATIC | c.PUBLIC, value)
        w.enter(enum, w.name(name), key)
        signatures.span(w, key, name, node, None)
        with w.inside(key):
            creation.decorate(w, node)
            w.field(node, "value")


def _primary(w: Walk, node: Node, key: str, listed: list[Declared]) -> None:
    """The parameters that follow a type's name."""
    values = [signatures.lowered(w, each) for each in listed]
    declared = signatures.of(w, listed, values)
    if node.type == "delegate_declaration":
        _generate(w, key, c.INVOKE, declared, types.typed(w, node.child_by_field_name("type")))
        return
    _generate(w, key, f.CONSTRUCTORS, declared, f.NO_TERM)
    scope = w.types[-1]
    scope.parameters = {
        w.name(each.name): value for each, value in zip(listed, values, strict=True)
    }
    passed = _call_base(w, node)
    if node.type != "record_declaration":
        w.locals[-1].update(
            {name: value for name, value in scope.parameters.items() if name not in scope.names}
        )
        return
    outputs = tuple(
        [
            f.Parameter(f"out {name}", f.POSITIONAL, value)
            for name, value in scope.parameters.items()
        ]
    )
    _generate(w, key, "Deconstruct", outputs, w.builtin(c.VOID))
    for each, value in zip(listed, values, strict=True):
        # One that is handed to the base record is that record's property.
        if (name := w.name(each.name)) not in scope.names and name not in passed:
            member = w.define(f.FUNCTION, "method", name, key, f.PROPERTY | c.PUBLIC)
            w.amend(member, signatures=(f.Signature((), value),))
            w.enter(key, name, member)
            signatures.span(w, member, each.name, each.whole, None)


def _call_base(w: Walk, node: Node) -> set[str]:
    """Gives the arguments as they are written."""
    bases = child(node, "base_list")
    arguments = bases and child(
        child(bases, "primary_constructor_base_type") or bases, "argument_list"
    )
    if not arguments:
        return set()
    at = types.last_name(_bases(node)[0]) if _bases(node) else arguments
    with w:
        w.locals[-1].update(w.types[-1].parameters)
        w.use(f.CALLS, w.term(t.BuiltClass(names.superclass(w))), at)
        calls.construct(w, names.superclass(w), at, parts(arguments))
    return {w.text(last_operand(each) or each) for each in parts(arguments)}


def _generate(
    w: Walk, owner: str, name: str, declared: tuple[f.Parameter, ...], result: int
) -> None:
    flags = f.GENERATED | c.PUBLIC | f.CONSTRUCTOR * (name == f.CONSTRUCTORS)
    key = w.define(
        f.FUNCTION, "", w.definitions[owner].name if name == f.CONSTRUCTORS else name, owner, flags
    )
    w.amend(key, signatures=(f.Signature(declared, result),))
    w.enter(owner, name, key)
