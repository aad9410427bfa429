"""What builds an object: `new` in all its forms, initialisers, collection expressions and attributes."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.walk import Walk, after, child, last_operand, operands
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import parts


def _new(w: Walk, node: Node, expected: int) -> int:
    written = node.child_by_field_name("type")
    arguments = calls.listed(child(node, "argument_list"))
    if written:
        made, at = types.typed(w, written, f.CALLS), types.last_name(written)
    else:
        made, at = w.term(t.NotNull(expected)), node.children[0]
        w.use(f.CALLS, w.term(t.BuiltClass(made)), at)
    calls.construct(w, made, at, arguments)
    made = w.term(t.Built(made))
    _initialise(w, made, child(node, "initializer_expression"))
    return made


def _initialise(w: Walk, made: int, node: Node | None) -> None:
    for each in operands(node) if node else ():
        target, value = each.child_by_field_name("left"), each.child_by_field_name("right")
        if each.type == "assignment_expression" and target:
            _set(w, made, target, value)
        else:
            items = operands(each) if each.type == "initializer_expression" else [each]
            w.implicit(
                calls.choose(w, "Add", w.term(f.Member("Add", made)), made, items), "Add", each
            )


def _set(w: Walk, made: int, target: Node, value: Node | None) -> None:
    if target.type == "identifier":
        member = w.use(f.REFERENCES, w.term(f.Member(w.name(target), made)), target, flags=f.WRITE)
    else:
        member = calls.index(w, made, target)
    if value and value.type == "initializer_expression":
        _initialise(w, member, value)
    else:
        w.coerced(value, member)


def _with(w: Walk, node: Node, expected: int) -> int:
    first, *changes = operands(node)
    made = w.lower(first)
    for each in changes:
        if each.type == "with_initializer":
            _set(w, made, each.children[0], after(each, "="))
    return made


def _anonymous(w: Walk, node: Node, expected: int) -> int:
    names, values, given = [], [], ""
    for each in operands(node):
        if each.next_sibling and each.next_sibling.type == "=":
            given = w.name(each)
        else:
            names.append(given or implied_name(w, each))
            values.append(w.term(f.Held(w.lower(each))))
            given = ""
    return w.term(t.NamedItems(t.Grouping.ANONYMOUS, tuple(names), tuple(values)))


def implied_name(w: Walk, node: Node | None) -> str:
    """What an item of a tuple or an anonymous type is called when it is given no name."""
    while node and node.type in (
        "conditional_access_expression",
        "member_access_expression",
        "member_binding_expression",
    ):
        node = last_operand(node)
    return w.name(node) if node and node.type == "identifier" else ""


def _array(w: Walk, node: Node, expected: int) -> int:
    made, items = (
        types.typed(w, node.child_by_field_name("type")),
        child(node, "initializer_expression"),
    )
    if made:
        w.lower(items, made)
    else:
        values = [w.lower(each) for each in (operands(items) if items else ())]
        made = w.builtin(c.ARRAY, w.either(dict.fromkeys(values)))
    is_on_stack = "stackalloc" in node.type
    return w.builtin("System.Span%231", w.term(f.Element(made))) if is_on_stack else made


def _items(w: Walk, node: Node, expected: int) -> int:
    """Of an array. Braces within them are a further dimension."""
    item = w.term(f.Element(expected)) if expected else f.NO_TERM
    for each in operands(node):
        w.lower(each, expected if each.type == "initializer_expression" else item)
    return expected


def _collection(w: Walk, node: Node, expected: int) -> int:
    wanted = w.term(f.Element(expected)) if expected else f.NO_TERM
    values = []
    for each in operands(node):
        item: Node | None = each
        while item and item.type in ("collection_element", "expression_element"):
            item = last_operand(item)
        if item and item.type == "spread_element":
            values.append(w.term(f.Element(w.lower(last_operand(item)))))
        else:
            value = w.lower(item, wanted)
            is_typed = (
                item and not w.text(item).startswith(("new(", "[")) and "=>" not in w.text(item)
            )
            values += [value] if is_typed else []
    if (
        not node.parent or node.parent.type != "argument"
    ):  # only the choice of an overload asks about its items
        return w.untyped()
    return w.builtin(c.ARRAY, w.either(dict.fromkeys(values)))


def decorate(w: Walk, node: Node, edge: f.EdgeType = f.DECORATES) -> tuple[int, ...]:
    """The attributes of a declaration."""
    lists = [each for each in node.children if each.type == "attribute_list"]
    return tuple(
        [
            _attribute(w, each, edge)
            for listed in lists
            for each in parts(listed)
            if each.type == "attribute"
        ]
    )


def _attribute(w: Walk, node: Node, edge: f.EdgeType) -> int:
    name = node.child_by_field_name("name")
    if not name:
        return f.NO_TERM
    start = len(w.sites)
    named, arguments = types.type_name(w, name, edge, sought=t.Sought.ATTRIBUTE)
    site = w.site_since(start, edge)
    made, passed = w.term(f.Instance(named, tuple(arguments))), []
    given = calls.listed(child(node, "attribute_argument_list"))
    for each in given:
        if value := after(each, "="):
            _set(w, made, each.children[0], value)
        else:
            passed.append(each)
    calls.construct(w, made, types.last_name(name), passed)
    w.note_arguments(site, given)
    return named


HANDLERS: dict[str, Lower] = {
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _new),
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), _array),
    **dict.fromkeys(("stackalloc_expression", "implicit_stackalloc_expression"), _array),
    "anonymous_object_creation_expression": _anonymous,
    "initializer_expression": _items,
    "collection_expression": _collection,
    "with_expression": _with,
    "attribute": lambda w, node, expected: _attribute(w, node, f.REFERENCES) and f.NO_TERM,
}
