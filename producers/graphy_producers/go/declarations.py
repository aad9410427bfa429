"""Functions, methods, types, variables and constants."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import expressions, statements, terms, types
from graphy_producers.go.nodes import expressions_of, flattened
from graphy_producers.go.walk import Walk, says_deprecated
from graphy_producers.ids import segment
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts


def _function(w: Walk, node: Node, expected: int) -> int:
    name = node.child_by_field_name("name")
    if not name or name.is_missing:
        return f.NO_TERM
    key = w.add(f.FUNCTION, "func", w.text(name))
    if w.text(name) == "init":
        w.use(f.CALLS, w.term(f.Defined(key)), name, flags=f.IMPLICIT)
    with w.inside(key):
        _describe(w, node, name, key, {})
    return f.NO_TERM


def _method(w: Walk, node: Node, expected: int) -> int:
    name = node.child_by_field_name("name")
    listed = node.child_by_field_name("receiver")
    receiver = first_part(listed) if listed else None
    written = receiver.child_by_field_name("type") if receiver else None
    type_name = types.name_of(written)
    if not name or name.is_missing or not receiver or not type_name:
        expressions.body(w, node, types.signature(w, node).names)
        return f.NO_TERM
    block = _block_of(w, w.text(type_name))
    key = w.define(f.FUNCTION, "method", w.text(name), block)
    w.scopes.setdefault(block, {}).setdefault(w.text(name), w.term(f.Defined(key)))
    if g.is_exported(w.text(name)):
        w.enter(f.TOP, g.HAS + w.text(name), block)
    with w.inside(key):
        _declare_receiver_parameters(w, type_name)
        value = types.typed(w, written)
        receiver_names = map(w.text, receiver.children_by_field_name("name"))
        _describe(w, node, name, key, dict.fromkeys(receiver_names, value))
    return f.NO_TERM


def _declare_receiver_parameters(w: Walk, type_name: Node) -> None:
    """Each method names its type's parameters anew, as in `func (s Stack[E]) Pop() E`."""
    if arguments := type_name.next_named_sibling:
        cls = w.free(w.text(type_name))
        for position, argument in enumerate(parts(arguments)):
            w.declare(w.text(argument), w.term(terms.ReceiverParameter(cls, position)))


def _block_of(w: Walk, name: str) -> str:
    """The key of the block that holds this file's methods of a type, which may be elsewhere."""
    if name not in w.method_blocks:
        value = w.term(f.Typed(w.free(name)))
        path = w.section + segment(name)
        block = w.method_blocks[name] = g.METHODS + w.section + name
        w.definitions[block] = f.Definition(f.CLASS, "", name, path, f.TOP, f.IS_PART, value)
        w.enter(f.TOP, block, block)
    return w.method_blocks[name]


def _describe(w: Walk, node: Node, name: Node, key: str, receiver: dict[str, int]) -> None:
    """Gives a function its span and its signature, and walks its body."""
    w.span(key, name, node, w.header(node, node.child_by_field_name("body")), w.comment(node))
    type_parameters = types.type_parameters(w, node, key)
    signature = types.signature(w, node)
    w.amend(key, signatures=(signature.as_fact(type_parameters),))
    expressions.body(w, node, receiver | signature.names)


def _span(w: Walk, key: str, name: Node, spec: Node, declaration: Node) -> None:
    keyword = declaration.children[0].type
    head = w.text(spec).partition("\n")[0].rstrip(" {(")
    is_alone = spec.start_point.row == declaration.start_point.row
    w.span(key, name, spec, f"{keyword} {head}", w.comment(declaration if is_alone else spec))
    if not is_alone and says_deprecated(w.comment(declaration)):  # of the whole group
        w.amend_deprecation(key, is_stated=True)


def _types(w: Walk, node: Node, expected: int) -> int:
    for spec in parts(node):
        name = spec.child_by_field_name("name")
        written = spec.child_by_field_name("type")
        if name and written and not name.is_missing:
            key = _add_type(w, spec, w.text(name), written)
            _span(w, key, name, spec, node)
            _fill_type(w, key, spec, written)
    return f.NO_TERM


def _add_type(w: Walk, spec: Node, name: str, written: Node) -> str:
    """`type A = struct{..}` counts as a struct, and no alias, since that has no other name."""
    if written.type == "struct_type":
        return w.add(f.CLASS, "class", name, g.IS_STRUCT)
    if written.type == "interface_type":
        return w.add(f.CLASS, "interface", name, f.STRUCTURAL)
    return w.add(f.ALIAS if spec.type == "type_alias" else f.CLASS, "type", name)


def _fill_type(w: Walk, key: str, spec: Node, written: Node) -> None:
    is_alias = w.definitions[key].sort == f.ALIAS
    if written.type != "pointer_type" and (meant := types.name_of(written)):
        w.enter(f.TOP, g.EMBEDS + w.text(meant), key)  # it is an interface if that type is one
        if is_alias and not w.in_function and meant == written:
            w.enter(f.TOP, g.ALIASES + w.text(meant), key)
    with w.inside(key):
        w.amend(key, type_parameters=types.type_parameters(w, spec, key))
        if written.type == "struct_type":
            types.fill_struct(w, written, key, are_nodes=True)
        elif written.type == "interface_type":
            types.fill_interface(w, written, key)
        else:
            w.amend(key, value=w.lower(written) if is_alias else types.typed(w, written))


def _values(w: Walk, node: Node, expected: int) -> int:
    is_constant = node.type == "const_declaration"
    values: list[int] = []
    for spec in flattened(node, "var_spec_list"):
        written = spec.children_by_field_name("name")
        names = [name for name in written if name.is_named and not name.is_missing]
        keys = [_add_variable(w, w.text(name)) for name in names]
        if not is_constant or spec.child_by_field_name("value"):  # else it repeats the one above
            values = _initial(w, spec, [key or w.owner for key in keys], is_constant)
        own_values = statements.padded(values, len(names))
        for name, key, value in zip(names, keys, own_values, strict=True):
            if key:
                w.amend(key, value=value)
                _span(w, key, name, spec, node)
            else:
                w.variable(w.text(name), value)
    return f.NO_TERM


def _add_variable(w: Walk, name: str) -> str | None:
    """Its key, if it is a node."""
    return None if w.in_function or name == "_" else w.add(f.VARIABLE, "var", name)


def _initial(w: Walk, spec: Node, owners: list[str], is_constant: bool) -> list[int]:
    """The value of each name. In `var a, b T = f()`, both `a` and `b` use `T` and `f`."""
    written = spec.child_by_field_name("type")
    given = expressions_of(spec, "value")
    has_one_each = len(given) == len(owners)
    is_local_function = w.in_function and written and written.type == "function_type"
    declared: dict[str, int] = {}  # by owner, so that each has its sites once
    shared: dict[str, list[int]] = {}
    values = []
    for position, owner in enumerate(owners):
        with w.inside(owner):
            if owner not in declared:
                declared[owner] = types.typed(w, written)
                if not has_one_each:
                    shared[owner] = statements.spread(w, given, len(owners))
            if not has_one_each:
                value = shared[owner][position]
            elif is_constant:
                value = expressions.constant(w, given[position])
            else:
                value = w.lower(given[position])
        if is_local_function and given:  # its type alone would not say which function it holds
            values.append(w.term(terms.Reassigned(declared[owner], (value,))))
        else:
            values.append(declared[owner] or value)
    return values


HANDLERS: dict[str, Lower] = {
    "function_declaration": _function,
    "method_declaration": _method,
    "type_declaration": _types,
    "var_declaration": _values,
    "const_declaration": _values,
}
