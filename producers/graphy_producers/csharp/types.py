"""Types as they are written. Each lowers to a value of that type, and each name in it is a use."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.walk import Walk, child
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

KEYWORDS = {
    "bool": "Boolean", "byte": "Byte", "sbyte": "SByte", "char": "Char", "short": "Int16", "ushort": "UInt16",
    "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64", "nint": "IntPtr", "nuint": "UIntPtr",
    "float": "Single", "double": "Double", "decimal": "Decimal", "string": "String", "object": "Object", "void": "Void",
}  # fmt: skip
NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")
_VARIANCE = {"in": c.CONTRAVARIANT, "out": c.COVARIANT}
_CONSTRAINTS = {"class": c.REFERENCE_TYPE, "struct": c.VALUE_TYPE, "unmanaged": c.VALUE_TYPE}


def typed(w: Walk, node: Node | None, edge: f.EdgeType = f.REFERENCES) -> int:
    """`edge` is how the type itself is used. Its qualifiers and arguments are only mentioned."""
    if not node or node.type not in NAMES:
        return w.lower(node)
    if node.type == "identifier" and w.text(node) == "dynamic":
        return f.NO_TERM
    named, arguments = type_name(w, node, edge)
    return w.term(f.Instance(named, tuple(arguments)))


def is_inferred(w: Walk, node: Node | None) -> bool:
    while node and node.type in ("ref_type", "scoped_type"):
        node = node.child_by_field_name("type")
    return not node or w.text(node) in ("var", "var?")


def split(w: Walk, node: Node) -> tuple[Node, list[int]]:
    """A name, and its type arguments."""
    if node.type != "generic_name":
        return node, []
    name, *_, listed = parts(node)
    return name, [typed(w, each) for each in parts(listed)] or [f.NO_TERM] * (
        w.text(listed).count(",") + 1
    )


def with_arity(name: str, arity: int) -> str:
    return f"{name}{c.ARITY}{arity}" if arity else name


def last_name(node: Node) -> Node:
    while node.type in NAMES[1:] and (
        inner := node.child_by_field_name("name") or node.named_child(0)
    ):
        node = inner
    return node


def type_name(
    w: Walk, node: Node, edge: f.EdgeType | None, flags: int = 0, sought: t.Sought = t.Sought.TYPE
) -> tuple[int, list[int]]:
    """The type or the namespace itself, and its type arguments.

    Without an `edge`, the last name is not recorded as a use.
    """
    qualifier = node.child_by_field_name("qualifier") or node.child_by_field_name("alias")
    name, arguments = split(w, (qualifier and node.child_by_field_name("name")) or node)
    entry = with_arity(w.name(name), len(arguments))
    if not qualifier:
        if (parameter := w.local(f.TYPE_SPACE + entry)) is not None:
            return parameter, arguments
        term = w.named(entry, sought)
    elif node.type == "alias_qualified_name" and w.text(qualifier) == "global":
        term = w.term(t.Named(entry, sought))
    else:
        is_in_using = sought is t.Sought.NAMESPACE
        holder = qualifying(w, qualifier, sought if is_in_using else t.Sought.TYPE)
        spellings = [entry]
        if sought is t.Sought.ATTRIBUTE:
            spellings.insert(0, with_arity(f"{w.name(name)}Attribute", len(arguments)))
        term = w.first([w.term(t.Accessed(f.TYPE_SPACE + each, holder)) for each in spellings])
    if edge:
        w.site(edge, term, w.name(name), w.brief(node), name, flags)
    return term, arguments


def qualifying(w: Walk, node: Node, sought: t.Sought = t.Sought.TYPE) -> int:
    """The type or the namespace that stands before a dot."""
    named, arguments = type_name(w, node, f.REFERENCES, f.QUALIFIER, sought)
    return applied(w, named, arguments)


def applied(w: Walk, named: int, arguments: list[int]) -> int:
    """A type with its arguments, as the holder of static members."""
    return (
        w.term(f.Apply(named, tuple([w.term(f.TypeOf(each)) for each in arguments])))
        if arguments
        else named
    )


def spelled(w: Walk, node: Node | None) -> str:
    """Without comments."""
    if not node or node.is_extra:
        return ""
    text = w.text(node)
    return " ".join([spelled(w, each) for each in node.children]) if "/" in text else text


def parameter_names(node: Node) -> list[tuple[Node, Node]]:
    """A declaration's type parameters, each with its name."""
    listed = child(node, "type_parameter_list")
    return [
        (each, name)
        for each in (parts(listed) if listed else ())
        if (name := each.child_by_field_name("name"))
    ]


def declare_parameters(
    w: Walk, node: Node, owner: str, inherits_bounds: bool = False
) -> tuple[int, ...]:
    keys = {}
    for each, name in parameter_names(node):
        keys[w.name(name)] = key = w.type_parameter(w.name(name), owner)
        variance = sum(_VARIANCE.get(token.type, 0) for token in each.children)
        inherited = (
            w.term(t.InheritedBound(w.term(f.Defined(owner)), len(keys) - 1))
            if inherits_bounds
            else None
        )
        w.amend(key, flags=variance, value=inherited or w.builtin(c.OBJECT))
    for clause in node.children if keys else ():
        listed = parts(clause) if clause.type == "type_parameter_constraints_clause" else []
        if listed and w.name(listed[0]) in keys:
            _constrain(w, keys[w.name(listed[0])], listed[1:])
    return tuple([w.term(f.Defined(key)) for key in keys.values()])


def _constrain(w: Walk, key: str, constraints: list[Node]) -> None:
    flags, bounds = w.definitions[key].flags, []
    for each in constraints:
        word = w.text(each).rstrip("?")
        flags |= _CONSTRAINTS.get(word, 0)
        if word not in (*_CONSTRAINTS, "notnull", "default") and (
            written := each.child_by_field_name("type")
        ):
            bounds.append(typed(w, written))
    w.amend(key, flags=flags)
    if bounds:
        w.amend(key, value=bounds[0] if len(bounds) == 1 else w.term(f.Both(tuple(bounds))))


def _inner(w: Walk, node: Node, expected: int = f.NO_TERM) -> int:
    return typed(w, node.child_by_field_name("type"))


def _array(w: Walk, node: Node, expected: int) -> int:
    w.lower(rank := node.child_by_field_name("rank"))
    is_grid = rank and any(each.type == "," for each in rank.children)
    return w.builtin(c.GRID if is_grid else c.ARRAY, _inner(w, node))


def _tuple(w: Walk, node: Node, expected: int) -> int:
    items = parts(node)
    names = [w.name(name) if (name := each.child_by_field_name("name")) else "" for each in items]
    return w.term(
        t.NamedItems(t.Grouping.TUPLE, tuple(names), tuple([_inner(w, each) for each in items]))
    )


def _function_pointer(w: Walk, node: Node, expected: int) -> int:
    for each in parts(node):
        if each.type != "calling_convention":
            typed(
                w,
                each.child_by_field_name("type")
                if each.type == "function_pointer_parameter"
                else each,
            )
    return f.NO_TERM


HANDLERS: dict[str, Lower] = {
    "predefined_type": lambda w, node, expected: w.builtin(
        f"System.{KEYWORDS.get(w.text(node), 'Object')}"
    ),
    "qualified_name": lambda w, node, expected: typed(w, node),
    "array_type": _array,
    "nullable_type": lambda w, node, expected: w.term(t.OrNull(_inner(w, node))),
    "pointer_type": lambda w, node, expected: w.builtin(c.POINTER, _inner(w, node)),
    "ref_type": _inner,
    "scoped_type": _inner,
    "tuple_type": _tuple,
    "function_pointer_type": _function_pointer,
}
