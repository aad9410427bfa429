"""The items of a module or a block: modules, types, constants and macros."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.ids import segment
from graphy_producers.rust import attributes, functions, macros, paths, terms, types
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts

_NAMES_A_TYPE = ("mod_item", "struct_item", "enum_item", "union_item", "trait_item", "type_item")
_TYPE_NAME = re.compile(
    r"\b(?:[A-Z]\w*|[iuf]\d+|[iu]size|bool|char|str)\b|(?<=![({])\w+(?=[,)])"
)  # or any first argument
_MAX_TOUCHED = 100
_DERIVES_MACRO = re.compile(r"proc_macro_derive\((\w+)")


def gather(w: Walk, nodes: Sequence[Node], macro: str = "") -> Iterator[Item]:
    """With those inside `extern` blocks, macros that hold items, and what the parser could not place."""
    for item in attributes.attach(nodes, macro):
        node = item.node
        if (
            node.type == "expression_statement"
            and (inner := parts(node))
            and inner[0].type == "macro_invocation"
        ):
            item = item._replace(node=(node := inner[0]))
        if node.is_error:
            yield from gather(w, node.named_children, macro)
        elif node.type == "foreign_mod_item":
            yield from gather(w, (node.child_by_field_name("body") or node).named_children, macro)
        elif node.type == "macro_invocation" and (held := macros.held_items(w, node)) is not None:
            yield item._replace(macro=macros.READ)
            for each in (
                each for group in held for each in gather(w, group, macros.name_of(w, node))
            ):
                yield each._replace(attributes=[*item.attributes, *each.attributes])
        else:
            yield item


def define_all(w: Walk, items: Sequence[Item]) -> None:
    names = (
        item.node.child_by_field_name("name") for item in items if item.node.type in _NAMES_A_TYPE
    )
    w.bound[w.scope] = {w.name(name) for name in names if name}
    functions.tell_apart(w, [item.node for item in items if item.node.type == "impl_item"])
    # Macros come before the imports that make them public, and those before the impls that name what they rename.
    order = {"macro_definition": 0, "extern_crate_declaration": 1, "use_declaration": 2}
    for item in sorted(
        items, key=lambda item: (order.get(item.node.type, 3), attributes.precedence(w, item))
    ):
        test = w.test
        w.test |= f.IS_TEST * attributes.is_for_tests(w, item.attributes)
        if define := DEFINERS.get(item.node.type):
            define(w, item)
        elif item.node.type == "macro_invocation":
            _invocation(w, item)
        elif item.node.type not in ("inner_attribute_item", "identifier", "type_identifier"):
            w.lower(item.node)
        w.test = test


@contextmanager
def scope(w: Walk, key: str) -> Iterator[None]:
    outer = w.scope, w.context
    w.scope = w.context = key
    yield
    w.scope, w.context = outer


def _define(
    w: Walk, item: Item, sort: f.Sort, kind: str, spaces: Sequence[str], flags: int = 0
) -> str:
    node = item.node
    name = node.child_by_field_name("name") or node
    key = w.define(sort, kind, w.name(name), w.scope, flags | w.test)
    for space in spaces:
        w.bind(space + w.name(name), w.term(f.Defined(key)), paths.reach(w, node))
    functions.describe(w, key, name, node)
    return key


def _module(w: Walk, item: Item) -> None:
    name, body = item.node.child_by_field_name("name"), item.node.child_by_field_name("body")
    if not name:
        return
    places = attributes.module_paths(w, item)
    if body:
        term = w.term(f.Defined(key := _define(w, item, f.NAMESPACE, "namespace", [f.TYPE_SPACE])))
        folder, outer = w.folder, w.locals
        w.folder, w.locals = f"{folder}{places[0] or w.name(name)}/", [{}]
        with scope(w, key), w.inside(key):
            define_all(w, list(gather(w, body.named_children)))
        w.folder, w.locals = folder, outer
    else:
        children = [
            r.Child(w.name(name), path, w.folder, w.scope, bool(w.test)).specifier()
            for path in places
        ]
        w.declares.update(dict.fromkeys(children))
        term = w.term(terms.Imported(tuple(map(w.module, children)), terms.Purpose.MODULE))
        w.bind(f.TYPE_SPACE + w.name(name), term, paths.reach(w, item.node))
        w.use(f.IMPORTS, term, name)
    if attributes.has(w, item, "macro_use"):
        w.append(w.scope, r.MACRO_USE, [term])


def _extern_crate(w: Walk, item: Item) -> None:
    if not (name := item.node.child_by_field_name("name")):
        return
    crate, alias = w.name(name), w.name(item.node.child_by_field_name("alias") or name)
    term = paths.first(w, "crate", "", False) if crate == "self" else w.module(crate)
    w.bind(f.TYPE_SPACE + alias, term, paths.reach(w, item.node))
    w.site(f.IMPORTS, term, crate, crate, name, alias=alias)
    w.declares[f"{r.RENAMED_CRATE}{alias}\t{crate}"] = None
    if attributes.has(w, item, "macro_use"):
        w.append(w.scope, r.MACRO_USE, [term])


def _type(w: Walk, item: Item) -> None:
    """A struct, a union or an enum."""
    node, body = item.node, item.node.child_by_field_name("body")
    is_enum = node.type == "enum_item"
    is_value = not body or body.type == "ordered_field_declaration_list"
    key = _define(
        w, item, f.CLASS, "enum" if is_enum else "class", [f.TYPE_SPACE, ""][: 1 + is_value]
    )
    with w.inside(key):
        w.declare(f.TYPE_SPACE + "Self", w.term(f.TypeOf(made := w.slot())))
        own = types.parameters(w, node, key)
        w.fill(
            made,
            [
                w.term(
                    terms.Type(
                        w.term(f.Defined(key)), tuple([w.term(terms.Type(each)) for each in own])
                    )
                )
            ],
        )
        w.amend(key, type_parameters=own, decorators=attributes.decorate(w, item))
        if not is_enum:
            _fields(w, key, body, made)
        for variant in attributes.attach(body.named_children) if body and is_enum else ():
            _variant(w, variant, key, made)
    if item.macro == "pin_project" or attributes.has(w, item, "(?:pin_project::)?pin_project"):
        _projections(w, key, own, made)


def _projections(w: Walk, cls: str, own: tuple[int, ...], made: int) -> None:
    """What `pin_project` writes. A projection has the type's fields, so the type may stand for it."""
    impl = w.define(f.CLASS, "", "", cls, f.IS_PART)
    w.amend(impl, type_parameters=own)
    w.bind(r.SELF_TYPE, made, scope=impl)
    for name in ("project", "project_ref"):
        key = w.define(f.FUNCTION, "", name, impl, f.GENERATED | f.RECEIVES | r.BY_POINTER)
        w.amend(key, signatures=(functions.signature([f.NO_TERM], w.shape(r.MUTABLE, made), ()),))
        w.bind(name, w.term(f.Defined(key)), scope=impl)
        w.publish(r.INHERENT_SPACE + name, impl)


def _variant(w: Walk, item: Item, enum: str, made: int) -> None:
    if name := item.node.child_by_field_name("name"):
        key = w.define(f.CLASS, "var", w.name(name), enum, w.test)
        for space in (f.TYPE_SPACE, ""):
            w.bind(space + w.name(name), w.term(f.Defined(key)), scope=enum)
        functions.describe(w, key, name, item.node)
        with w.inside(key):
            _fields(w, key, item.node.child_by_field_name("body"), made)
            w.field(item.node, "value")


def _fields(w: Walk, owner: str, body: Node | None, made: int) -> None:
    w.bind(r.SELF_TYPE, made, scope=owner)
    if body and body.type == "ordered_field_declaration_list":
        values = [w.lower(each) for each in body.children_by_field_name("type")]
        for at, value in enumerate(values):
            key = w.define(f.VARIABLE, "", str(at), owner, value=value)
            w.bind(r.FIELD_SPACE + str(at), w.term(f.Defined(key)), scope=owner)
        w.amend(owner, signatures=(functions.signature(values, made, ()),))
        return
    for field in parts(body) if body else ():
        if field.type == "field_declaration" and (name := field.child_by_field_name("name")):
            has_getter = (w.definitions[owner].name, w.name(name)) in w.methods
            spelled = segment(f"{w.name(name)}#field") if has_getter else ""
            key = w.define(
                f.VARIABLE, "var", w.name(name), owner, w.test | f.FIELD, spelled=spelled
            )
            w.bind(
                r.FIELD_SPACE + w.name(name), w.term(f.Defined(key)), paths.reach(w, field), owner
            )
            functions.describe(w, key, name, field)
            with w.inside(key):
                w.amend(key, value=w.field(field, "type"))


def _trait(w: Walk, item: Item) -> None:
    node, key = item.node, _define(w, item, f.CLASS, "interface", [f.TYPE_SPACE], r.IS_TRAIT)
    with w.inside(key):
        implementer = w.type_parameter("Self", key)
        w.bind(r.SELF_TYPE, w.term(terms.Type(w.term(f.Defined(implementer)))), scope=key)
        own = types.parameters(w, node, key)
        itself = w.term(
            terms.Type(w.term(f.Defined(key)), tuple([w.term(terms.Type(each)) for each in own]))
        )
        above = types.bounds(w, node.child_by_field_name("bounds"), f.INHERITS)
        w.amend(implementer, value=w.shape("both", itself, *above))
        w.amend(key, type_parameters=own)
        attributes.decorate(w, item)
        functions.members(w, node, key, gather)


def _function(w: Walk, item: Item) -> None:
    key = _define(w, item, f.FUNCTION, "func", [""])
    for text in (attributes.compact(w, each) for each in item.attributes):
        if text.startswith("proc_macro"):
            name = (
                derives[1] if (derives := _DERIVES_MACRO.match(text)) else w.definitions[key].name
            )
            w.bind(r.MACRO_SPACE + name, w.term(f.Defined(key)))
    functions.function(w, item, key)


def _constant(w: Walk, item: Item) -> None:
    name = item.node.child_by_field_name("name")
    if name and w.text(name) == "_":
        w.field(item.node, "value", w.field(item.node, "type"))
    else:
        functions.constant(w, item, _define(w, item, f.VARIABLE, "var", [""]))


def _macro(w: Walk, item: Item) -> None:
    key = _define(w, item, f.FUNCTION, "macro", [r.MACRO_SPACE], macros.effect(w, item.node))
    if attributes.has(w, item, "macro_export"):
        w.publish(r.EXPORTED_SPACE + r.MACRO_SPACE + w.definitions[key].name, key)
    with w.inside(key):
        macros.definition(w, item.node)


def _touch(w: Walk, node: Node, names: list[str]) -> None:
    written = node.child_by_field_name("macro")
    macro = paths.denoted(w, written, r.MACRO_SPACE, edge=None) if written else f.NO_TERM
    for name in list(dict.fromkeys(names))[:_MAX_TOUCHED]:
        w.append(
            f.TOP,
            r.TOUCHED + name,
            [w.term(terms.Touched(macro, paths.first(w, name, f.TYPE_SPACE), w.scope))],
        )
        w.declares[r.TOUCHED + name] = None


def _invocation(w: Walk, item: Item) -> None:
    """A macro that is given the head of a type, in a syntax of its own, is taken to define that type."""
    heads = [] if item.macro == macros.READ else macros.type_heads(w, item.node)
    if item.macro != macros.READ and not heads:
        w.lower(item.node)
        _touch(w, item.node, _TYPE_NAME.findall(w.text(item.node)))
        return
    macros.mention(w, item.node)
    _touch(w, item.node, [w.name(name) for _, name, _ in heads])
    for keyword, name, last in heads:
        kind = "enum" if w.text(keyword) == "enum" else "class"
        key = w.define(f.CLASS, kind, w.name(name), w.scope, r.IS_OPEN | w.test)
        w.bind(f.TYPE_SPACE + w.name(name), w.term(f.Defined(key)))
        w.bind(r.SELF_TYPE, made := w.term(terms.Type(w.term(f.Defined(key)))), scope=key)
        w.span(key, name, last, w.between(keyword.start_byte, name.end_byte))
        for constant in macros.constants(w, last, kind == "enum"):
            member = w.define(f.VARIABLE, "var", w.name(constant), key, w.test, made)
            w.bind(w.name(constant), w.term(f.Defined(member)), scope=key)
            w.span(member, constant, constant, w.text(constant))


DEFINERS: dict[str, Callable[[Walk, Item], None]] = {
    **dict.fromkeys(("struct_item", "union_item", "enum_item"), _type),
    **dict.fromkeys(("function_item", "function_signature_item"), _function),
    **dict.fromkeys(("const_item", "static_item"), _constant),
    "mod_item": _module,
    "extern_crate_declaration": _extern_crate,
    "use_declaration": lambda w, item: paths.use(w, item.node),
    "trait_item": _trait,
    "impl_item": lambda w, item: functions.impl(w, item, gather),
    "type_item": lambda w, item: functions.alias(
        w, item, _define(w, item, f.ALIAS, "type", [f.TYPE_SPACE])
    ),
    "macro_definition": _macro,
}
