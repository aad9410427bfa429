"""Functions, methods, types, variables and constants."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.go import expressions, statements, tables, terms, types
from graphy_producers.go.walk import Walk
from graphy_producers.ids import segment
from graphy_producers.syntax.blocks import Lower
from graphy_producers.syntax.trees import first_part, parts

_KINDS = {"struct_type": ("class", g.IS_STRUCT), "interface_type": ("interface", f.STRUCTURAL)}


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
    name, listed = node.child_by_field_name("name"), node.child_by_field_name("receiver")
    receiver = first_part(listed) if listed else None
    written = receiver.child_by_field_name("type") if receiver else None
    type_name = types.name_of(written)
    if not name or name.is_missing or not receiver or not type_name:
        expressions.body(w, node, types.signature(w, node)[2])
        return f.NO_TERM
    block = _block_of(w, w.text(type_name))
    key = w.define(f.FUNCTION, "method", w.text(name), block)
    w.scopes.setdefault(block, {}).setdefault(w.text(name), w.term(f.Defined(key)))
    with w.inside(key):
        # Each method names the type's parameters anew.
        arguments = type_name.next_named_sibling
        for position, argument in enumerate(parts(arguments) if arguments else ()):
            w.declare(
                w.text(argument),
                w.term(terms.ReceiverParameter(w.free(w.text(type_name)), position)),
            )
        value = types.typed(w, written)
        _describe(
            w,
            node,
            name,
            key,
            {w.text(each): value for each in receiver.children_by_field_name("name")},
        )
    if w.text(name) == "TableName" and (body := node.child_by_field_name("body")):
        tables.from_method(w, body, block)
    return f.NO_TERM


def _block_of(w: Walk, name: str) -> str:
    if name not in w.method_blocks:
        value = w.term(f.Typed(w.free(name)))
        block = w.method_blocks[name] = g.METHODS + w.section + name
        w.definitions[block] = f.Definition(
            f.CLASS, "", name, w.section + segment(name), f.TOP, f.IS_PART, value
        )
        w.enter(f.TOP, block, block)
    return w.method_blocks[name]


def _describe(w: Walk, node: Node, name: Node, key: str, receiver: dict[str, int]) -> None:
    w.span(key, name, node, w.header(node, node.child_by_field_name("body")), w.comment(node))
    own = types.type_parameters(w, node, key)
    parameters, result, names = types.signature(w, node)
    types.sign(w, key, parameters, result, own)
    expressions.body(w, node, receiver | names)


def _span(w: Walk, key: str, name: Node, spec: Node, declaration: Node) -> None:
    keyword = declaration.children[0].type
    head = w.text(spec).partition("\n")[0].rstrip(" {(")
    is_alone = spec.start_point.row == declaration.start_point.row
    w.span(key, name, spec, f"{keyword} {head}", w.comment(declaration if is_alone else spec))


def _types(w: Walk, node: Node, expected: int) -> int:
    for spec in parts(node):
        name, written = spec.child_by_field_name("name"), spec.child_by_field_name("type")
        if not name or not written or name.is_missing:
            continue
        kind, flags = _KINDS.get(written.type, ("type", 0))
        is_alias = (
            spec.type == "type_alias" and not flags
        )  # a struct or an interface has no other name
        key = w.add(f.ALIAS if is_alias else f.CLASS, kind, w.text(name), flags)
        _span(w, key, name, spec, node)
        if written.type != "pointer_type" and (meant := types.name_of(written)):
            w.enter(f.TOP, g.EMBEDS + w.text(meant), key)  # it is an interface if that type is one
            if is_alias and not w.in_function and meant == written:
                w.enter(f.TOP, g.ALIASES + w.text(meant), key)
        with w.inside(key):
            w.amend(key, type_parameters=types.type_parameters(w, spec, key))
            if kind == "class":
                types.fill_struct(w, written, key, are_nodes=True)
            elif kind == "interface":
                types.fill_interface(w, written, key)
            else:
                w.amend(key, value=w.lower(written) if is_alias else types.typed(w, written))
    return f.NO_TERM


def _values(w: Walk, node: Node, expected: int) -> int:
    is_constant = node.type == "const_declaration"
    specs = [
        each
        for part in parts(node)
        for each in (parts(part) if part.type == "var_spec_list" else [part])
    ]
    values: list[int] = []
    for spec in specs:
        names = [
            name
            for name in spec.children_by_field_name("name")
            if name.is_named and not name.is_missing
        ]
        keys = [
            "" if w.in_function or name == "_" else w.add(f.VARIABLE, "var", name)
            for name in map(w.text, names)
        ]
        if not is_constant or spec.child_by_field_name("value"):  # else it repeats the one above
            values = _initial(w, spec, [key or w.owner for key in keys], is_constant)
        for name, key, value in zip(
            names, keys, [*values, *[f.NO_TERM] * len(names)], strict=False
        ):
            if key:
                w.amend(key, value=value)
                _span(w, key, name, spec, node)
            else:
                w.variable(w.text(name), value)
    return f.NO_TERM


def _initial(w: Walk, spec: Node, owners: list[str], is_constant: bool) -> list[int]:
    """The value of each name. What is written for several of them is used by each."""
    written, given = spec.child_by_field_name("type"), statements.listed(spec, "value")
    declared: dict[str, int] = {}
    shared: dict[str, list[int]] = {}
    values = []
    for position, owner in enumerate(owners):
        with w.inside(owner):
            if owner not in declared:
                declared[owner] = types.typed(w, written)
                shared[owner] = (
                    [] if len(given) == len(owners) else statements.spread(w, given, len(owners))
                )
            lower = expressions.constant if is_constant else Walk.lower
            value = shared[owner][position] if shared[owner] else lower(w, given[position])
        if written and written.type == "function_type" and given and w.in_function:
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
