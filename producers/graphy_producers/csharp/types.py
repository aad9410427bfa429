"""Types as they are written. Each lowers to a value of that type, and each name in it is a use."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import Named, child, listed
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

KEYWORDS = {
    "bool": "Boolean",
    "byte": "Byte",
    "sbyte": "SByte",
    "char": "Char",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "float": "Single",
    "double": "Double",
    "decimal": "Decimal",
    "string": "String",
    "object": "Object",
    "void": "Void",
}
_COMPOUND_NAMES = ("generic_name", "qualified_name", "alias_qualified_name")
NAMES = ("identifier", *_COMPOUND_NAMES)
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
    name, *_, argument_list = parts(node)
    if arguments := parts(argument_list):
        return name, [typed(w, argument) for argument in arguments]
    arity = w.text(argument_list).count(",") + 1  # as in `typeof(Dictionary<,>)`
    return name, [f.NO_TERM] * arity


def with_arity(name: str, arity: int) -> str:
    return f"{name}{c.ARITY}{arity}" if arity else name


def last_name(node: Node) -> Node:
    """The `List` of `System.Collections.Generic.List<int>`."""
    while node.type in _COMPOUND_NAMES:
        inner = node.child_by_field_name("name") or node.named_child(0)
        if not inner:
            break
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
    if not arguments:
        return named
    return w.term(f.Apply(named, tuple([w.term(f.TypeOf(argument)) for argument in arguments])))


def spelled(w: Walk, node: Node | None) -> str:
    """Without comments."""
    if not node or node.is_extra:
        return ""
    text = w.text(node)
    return " ".join([spelled(w, each) for each in node.children]) if "/" in text else text


def type_parameters(declaration: Node) -> list[Named]:
    written = listed(child(declaration, "type_parameter_list"))
    return [Named(node, name) for node in written if (name := node.child_by_field_name("name"))]


def declare_parameters(
    w: Walk, node: Node, owner: str, inherits_bounds: bool = False
) -> tuple[int, ...]:
    """The type parameters of a declaration, with the bounds that its `where` clauses give them."""
    keys = {}
    for parameter, name in type_parameters(node):
        keys[w.name(name)] = key = w.type_parameter(w.name(name), owner)
        variance = sum(_VARIANCE.get(token.type, 0) for token in parameter.children)
        if inherits_bounds:
            bound = w.term(t.InheritedBound(w.term(f.Defined(owner)), len(keys) - 1))
        else:
            bound = w.builtin(c.OBJECT)
        w.amend(key, flags=variance, value=bound)
    if not keys:
        return ()
    for clause in node.children:
        if clause.type == "type_parameter_constraints_clause" and (written := parts(clause)):
            name, *constraints = written
            if w.name(name) in keys:
                _constrain(w, keys[w.name(name)], constraints)
    return tuple([w.term(f.Defined(key)) for key in keys.values()])


def _constrain(w: Walk, key: str, constraints: list[Node]) -> None:
    flags = w.definitions[key].flags
    bounds = []
    for constraint in constraints:
        word = w.text(constraint).rstrip("?")
        written = constraint.child_by_field_name("type")
        if word in _CONSTRAINTS:
            flags |= _CONSTRAINTS[word]
        elif written and word not in ("notnull", "default"):
            bounds.append(typed(w, written))
    w.amend(key, flags=flags)
    if bounds:
        w.amend(key, value=bounds[0] if len(bounds) == 1 else w.term(f.Both(tuple(bounds))))


def _predefined(w: Walk, node: Node, expected: int) -> int:
    return w.builtin("System." + KEYWORDS.get(w.text(node), "Object"))


def _inner(w: Walk, node: Node, expected: int = f.NO_TERM) -> int:
    return typed(w, node.child_by_field_name("type"))


def _array(w: Walk, node: Node, expected: int) -> int:
    rank = node.child_by_field_name("rank")
    w.lower(rank)
    is_grid = rank and child(rank, ",")
    return w.builtin(c.GRID if is_grid else c.ARRAY, _inner(w, node))


def _tuple(w: Walk, node: Node, expected: int) -> int:
    items = parts(node)
    names = [w.name(name) if (name := item.child_by_field_name("name")) else "" for item in items]
    values = [_inner(w, item) for item in items]
    return w.term(t.NamedItems(t.Grouping.TUPLE, tuple(names), tuple(values)))


def _function_pointer(w: Walk, node: Node, expected: int) -> int:
    for part in parts(node):
        if part.type == "function_pointer_parameter":
            _inner(w, part)
        elif part.type != "calling_convention":
            typed(w, part)
    return f.NO_TERM


HANDLERS: dict[str, Lower] = {
    "predefined_type": _predefined,
    "qualified_name": lambda w, node, expected: typed(w, node),
    "array_type": _array,
    "nullable_type": lambda w, node, expected: w.term(t.OrNull(_inner(w, node))),
    "pointer_type": lambda w, node, expected: w.builtin(c.POINTER, _inner(w, node)),
    "ref_type": _inner,
    "scoped_type": _inner,
    "tuple_type": _tuple,
    "function_pointer_type": _function_pointer,
}
