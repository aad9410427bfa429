"""What builds an object: every form of `new`, initialisers, collections and attributes."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import after, child, last_operand, listed, operands
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts

_ACCESSES = (
    "conditional_access_expression",
    "member_access_expression",
    "member_binding_expression",
)


def _new(w: Walk, node: Node, expected: int) -> int:
    if written := node.child_by_field_name("type"):
        value, at = types.typed(w, written, f.CALLS), types.last_name(written)
    else:  # `new()`
        value, at = w.term(t.NotNull(expected)), node.children[0]
        w.use(f.CALLS, w.term(t.BuiltClass(value)), at)
    calls.construct(w, value, at, listed(child(node, "argument_list")))
    built = w.term(t.Built(value))
    _initialise(w, built, child(node, "initializer_expression"))
    return built


def _initialise(w: Walk, built: int, initialiser: Node | None) -> None:
    """In the braces, `Name = a` sets a member, and `a` or `{ a, b }` calls `Add`."""
    for entry in operands(initialiser):
        if entry.type == "assignment_expression" and (target := entry.child_by_field_name("left")):
            _set(w, built, target, entry.child_by_field_name("right"))
        else:
            arguments = operands(entry) if entry.type == "initializer_expression" else [entry]
            chosen = calls.choose(w, "Add", w.term(f.Member("Add", built)), built, arguments)
            w.implicit(chosen, "Add", entry)


def _set(w: Walk, built: int, target: Node, value: Node | None) -> None:
    if target.type == "identifier":
        member = w.use(f.REFERENCES, w.term(f.Member(w.name(target), built)), target, flags=f.WRITE)
    else:
        member = calls.index(w, built, target)
    if value and value.type == "initializer_expression":
        _initialise(w, member, value)
    else:
        w.coerced(value, member)


def _with(w: Walk, node: Node, expected: int) -> int:
    original, *changes = operands(node)
    copy = w.lower(original)
    for change in changes:
        if change.type == "with_initializer":
            _set(w, copy, change.children[0], after(change, "="))
    return copy


def _anonymous(w: Walk, node: Node, expected: int) -> int:
    """`new { Count = 1, cart.Total }`. The grammar lists names and values side by side."""
    names, values = [], []
    written_name = ""
    for operand in operands(node):
        if operand.next_sibling and operand.next_sibling.type == "=":
            written_name = w.name(operand)
        else:
            names.append(written_name or implied_name(w, operand))
            values.append(w.term(f.Held(w.lower(operand))))
            written_name = ""
    return w.term(t.NamedItems(t.Grouping.ANONYMOUS, tuple(names), tuple(values)))


def implied_name(w: Walk, node: Node | None) -> str:
    """An item `cart.Total` of a tuple or an anonymous type is called `Total`."""
    while node and node.type in _ACCESSES:
        node = last_operand(node)
    return w.name(node) if node and node.type == "identifier" else ""


def _array(w: Walk, node: Node, expected: int) -> int:
    array = types.typed(w, node.child_by_field_name("type"))
    initialiser = child(node, "initializer_expression")
    if array:
        w.lower(initialiser, array)
    else:
        array = _array_of(w, [w.lower(item) for item in operands(initialiser)])
    return w.builtin(c.SPAN, w.term(f.Element(array))) if "stackalloc" in node.type else array


def _array_of(w: Walk, items: list[int]) -> int:
    return w.builtin(c.ARRAY, w.either(dict.fromkeys(items)))


def _items(w: Walk, node: Node, expected: int) -> int:
    """Of an array. Braces within them are a further dimension."""
    item = w.term(f.Element(expected)) if expected else f.NO_TERM
    for each in operands(node):
        w.lower(each, expected if each.type == "initializer_expression" else item)
    return expected


def _collection(w: Walk, node: Node, expected: int) -> int:
    """`[a, b, ..rest]`."""
    wanted = w.term(f.Element(expected)) if expected else f.NO_TERM
    values = []
    for element in operands(node):
        item: Node | None = element
        while item and item.type in ("collection_element", "expression_element"):
            item = last_operand(item)
        if not item:
            continue
        if item.type == "spread_element":
            values.append(w.term(f.Element(w.lower(last_operand(item)))))
            continue
        value = w.lower(item, wanted)
        if _has_own_type(w.text(item)):
            values.append(value)
    # Only the choice of an overload asks about its items.
    is_argument = node.parent and node.parent.type == "argument"
    return _array_of(w, values) if is_argument else w.untyped()


def _has_own_type(item: str) -> bool:
    return not item.startswith(("new(", "[")) and "=>" not in item


def decorate(w: Walk, node: Node) -> tuple[int, ...]:
    """The attributes of a declaration."""
    lists = [part for part in node.children if part.type == "attribute_list"]
    attributes = [part for each in lists for part in parts(each) if part.type == "attribute"]
    return tuple([_attribute(w, attribute, f.DECORATES) for attribute in attributes])


def _other_attribute(w: Walk, node: Node, expected: int) -> int:
    """One on something that is no node, such as a parameter."""
    _attribute(w, node, f.REFERENCES)
    return f.NO_TERM


def _attribute(w: Walk, node: Node, edge: f.EdgeType) -> int:
    name = node.child_by_field_name("name")
    if not name:
        return f.NO_TERM
    start = len(w.sites)
    named, type_arguments = types.type_name(w, name, edge, sought=t.Sought.ATTRIBUTE)
    site = w.site_since(start, edge)
    built = w.term(f.Instance(named, tuple(type_arguments)))
    arguments = listed(child(node, "attribute_argument_list"))
    for_constructor = []
    for argument in arguments:
        if value := after(argument, "="):
            _set(w, built, argument.children[0], value)
        else:
            for_constructor.append(argument)
    calls.construct(w, built, types.last_name(name), for_constructor)
    w.note_arguments(site, arguments)
    return named


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _new),
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), _array),
    **dict.fromkeys(("stackalloc_expression", "implicit_stackalloc_expression"), _array),
    "anonymous_object_creation_expression": _anonymous,
    "initializer_expression": _items,
    "collection_expression": _collection,
    "with_expression": _with,
    "attribute": _other_attribute,
}
