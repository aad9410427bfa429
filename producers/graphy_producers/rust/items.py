"""The items of a module or a block: modules, types, constants and macros."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    attributes,
    cfg,
    functions,
    impls,
    macro_items,
    macro_rules,
    paths,
    structs,
    terms,
    types,
    uses,
)
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts_of_field

_NAMES_A_TYPE = ("mod_item", "struct_item", "enum_item", "union_item", "trait_item", "type_item")
_DERIVES_MACRO = re.compile(r"proc_macro_derive\((\w+)")
# Macros precede the imports that make them public, and those the impls that use their new names.
_ORDER = {"macro_definition": 0, "extern_crate_declaration": 1, "use_declaration": 2}
_NO_CODE = ("inner_attribute_item", "identifier", "type_identifier")


def define_all(w: Walk, nodes: Sequence[Node]) -> None:
    """Defines the items among these nodes, which are all that the current scope has."""
    items = list(macro_items.gather(w, nodes))
    type_items = [item.node for item in items if item.node.type in _NAMES_A_TYPE]
    names = [node.child_by_field_name("name") for node in type_items]
    w.bound[w.scope] = {w.name(name) for name in names if name}
    impls.tell_apart(w, [item.node for item in items if item.node.type == "impl_item"])
    items.sort(key=lambda item: (_ORDER.get(item.node.type, len(_ORDER)), cfg.precedence(w, item)))
    outer_flag = w.test_flag
    for item in items:
        w.test_flag = outer_flag | cfg.test_flag(w, item.attributes)
        if define := DEFINERS.get(item.node.type):
            define(w, item)
        elif item.node.type == "macro_invocation":
            macro_items.define(w, item)
        elif item.node.type not in _NO_CODE:
            w.lower(item.node)
    w.test_flag = outer_flag


def _define(
    w: Walk, item: Item, sort: f.Sort, kind: str, spaces: Sequence[str], flags: int = 0
) -> str:
    """Enters an item's name in these namespaces of the scope, and gives its key."""
    node = item.node
    name = node.child_by_field_name("name") or node
    key = w.define(sort, kind, w.name(name), w.scope, flags | w.test_flag)
    for space in spaces:
        w.bind(space + w.name(name), w.defined(key), paths.reach(w, node))
    functions.describe(w, key, name, node)
    return key


def _module(w: Walk, item: Item) -> None:
    name = item.node.child_by_field_name("name")
    if not name:
        return
    if item.node.child_by_field_name("body"):
        term = _inline_module(w, item, name)
    else:
        term = _module_in_file(w, item, name)
    if attributes.has(w, item, "macro_use"):
        w.append(w.scope, r.MACRO_USE, term)


def _inline_module(w: Walk, item: Item, name: Node) -> int:
    key = _define(w, item, f.NAMESPACE, "namespace", [f.TYPE_SPACE])
    folder = attributes.module_paths(w, item)[0] or w.name(name)
    outer_folder, outer_locals = w.folder, w.locals
    w.folder = f"{outer_folder}{folder}/"
    w.locals = [{}]
    with w.in_scope(key), w.inside(key):
        define_all(w, parts_of_field(item.node, "body"))
    w.folder, w.locals = outer_folder, outer_locals
    return w.defined(key)


def _module_in_file(w: Walk, item: Item, name: Node) -> int:
    children = [
        r.Child(w.name(name), path, w.folder, w.scope, is_test=bool(w.test_flag)).specifier()
        for path in attributes.module_paths(w, item)
    ]
    w.declares.update(dict.fromkeys(children))
    term = w.term(terms.Imported(tuple(map(w.module, children)), terms.Purpose.MODULE))
    w.bind(f.TYPE_SPACE + w.name(name), term, paths.reach(w, item.node))
    return w.use(f.IMPORTS, term, name)


def _extern_crate(w: Walk, item: Item) -> None:
    if not (name := item.node.child_by_field_name("name")):
        return
    crate = w.name(name)
    alias = w.name(item.node.child_by_field_name("alias") or name)
    term = paths.first(w, "crate", f.TYPE_SPACE) if crate == "self" else w.module(crate)
    w.bind(f.TYPE_SPACE + alias, term, paths.reach(w, item.node))
    w.site(f.IMPORTS, term, crate, crate, name, alias=alias)
    w.declares[f"{r.RENAMED_CRATE}{alias}\t{crate}"] = None
    if attributes.has(w, item, "macro_use"):
        w.append(w.scope, r.MACRO_USE, term)


def _type(w: Walk, item: Item) -> None:
    """A struct, a union or an enum."""
    kind = "enum" if item.node.type == "enum_item" else "class"
    spaces = [f.TYPE_SPACE, r.VALUE_SPACE] if structs.is_value(item.node) else [f.TYPE_SPACE]
    structs.fill(w, item, _define(w, item, f.CLASS, kind, spaces))


def _trait(w: Walk, item: Item) -> None:
    """Its `Self` is a type parameter, bounded first by the trait and then by its supertraits."""
    node = item.node
    key = _define(w, item, f.CLASS, "interface", [f.TYPE_SPACE], r.IS_TRAIT)
    with w.inside(key):
        implementer = w.type_parameter("Self", key)
        w.bind(r.SELF_TYPE, w.instance(w.defined(implementer)), scope=key)
        own = types.parameters(w, node, key)
        itself = types.applied_to_own(w, key, own)
        supertraits = types.bounds(w, node.child_by_field_name("bounds"), f.INHERITS)
        w.amend(implementer, value=w.shaped(r.BOTH, itself, *supertraits))
        w.amend(key, type_parameters=own)
        attributes.decorate(w, item)
        impls.members(w, node, key)


def _alias(w: Walk, item: Item) -> None:
    functions.alias(w, item, _define(w, item, f.ALIAS, "type", [f.TYPE_SPACE]))


def _function(w: Walk, item: Item) -> None:
    key = _define(w, item, f.FUNCTION, "func", [r.VALUE_SPACE])
    for attribute in item.attributes:
        text = attributes.compact(w, attribute)
        if text.startswith("proc_macro"):  # to other crates it is a macro
            derive = _DERIVES_MACRO.match(text)
            name = derive[1] if derive else w.definitions[key].name
            w.bind(r.MACRO_SPACE + name, w.defined(key))
    functions.function(w, item, key)


def _constant(w: Walk, item: Item) -> None:
    name = item.node.child_by_field_name("name")
    if name and w.text(name) == "_":
        w.field(item.node, "value", w.field(item.node, "type"))
    else:
        functions.constant(w, item, _define(w, item, f.VARIABLE, "var", [r.VALUE_SPACE]))


def _macro(w: Walk, item: Item) -> None:
    key = _define(w, item, f.FUNCTION, "macro", [r.MACRO_SPACE], macro_rules.effect(w, item.node))
    if attributes.has(w, item, "macro_export"):
        w.publish(r.EXPORTED_SPACE + r.MACRO_SPACE + w.definitions[key].name, w.defined(key))
    with w.inside(key):
        macro_rules.scan(w, item.node)


DEFINERS: dict[str, Callable[[Walk, Item], None]] = {
    **dict.fromkeys(("struct_item", "union_item", "enum_item"), _type),
    **dict.fromkeys(("function_item", "function_signature_item"), _function),
    **dict.fromkeys(("const_item", "static_item"), _constant),
    "mod_item": _module,
    "extern_crate_declaration": _extern_crate,
    "use_declaration": uses.declare,
    "trait_item": _trait,
    "impl_item": impls.define,
    "type_item": _alias,
    "macro_definition": _macro,
}
