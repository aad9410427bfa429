"""Impls, and what they have in common with traits and modules: functions, constants and aliases."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.ids import segment
from graphy_producers.rust import attributes, macros, paths, patterns, terms, types
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts

Gather = Callable[[Walk, Sequence[Node]], Iterable[Item]]
_MEMBERS = {
    **dict.fromkeys(("function_item", "function_signature_item"), (f.FUNCTION, "method", "")),
    **dict.fromkeys(("type_item", "associated_type"), (f.ALIAS, "type", f.TYPE_SPACE)),
    "const_item": (f.VARIABLE, "var", ""),
}
_LIFETIME = re.compile(r"'\w+")
_MAX_SHOWN_VALUE = 60


def describe(w: Walk, key: str, name: Node, node: Node) -> None:
    body, value = node.child_by_field_name("body"), node.child_by_field_name("value")
    if body and body.type == "ordered_field_declaration_list":
        body = None
    elif value and value.end_byte - value.start_byte > _MAX_SHOWN_VALUE:
        body = value
    elif node.type == "macro_definition":
        body = name.next_sibling
    doc = attributes.doc(w, node) or (
        attributes.inner_doc(w, body) if body and node.type == "mod_item" else ""
    )
    w.span(key, name, node, w.header(node, body).rstrip("=, \n"), doc)


def signature(values: Sequence[int], result: int, own: tuple[int, ...]) -> f.Signature:
    return f.Signature(
        tuple([f.Parameter("", f.POSITIONAL, value) for value in values]), result, own
    )


def tell_apart(w: Walk, impls: Sequence[Node]) -> None:
    """Gives a suffix to each member that has a namesake in another impl of its type, save in the one inherent impl."""
    namesakes: dict[tuple[str, str], list[tuple[Node, str, str]]] = {}
    for node in impls:
        written, trait, body = (
            node.child_by_field_name(each) for each in ("type", "trait", "body")
        )
        if written and body:
            entry = (node, _words(w, trait) if trait else "", _words(w, written))
            for name in filter(
                None, (each.child_by_field_name("name") for each in body.named_children)
            ):
                namesakes.setdefault((types.word(w, written), w.name(name)), []).append(entry)
    w.methods.update(namesakes)
    for (_, member), entries in namesakes.items():
        headers = {(trait_words, type_words) for _, trait_words, type_words in entries}
        for node, trait_words, type_words in entries if len(headers) > 1 else ():
            is_shared = sum(other == trait_words for other, _ in headers) > 1
            suffix = (
                [trait_words, "for" * bool(trait_words), type_words] if is_shared else [trait_words]
            )
            w.suffixes[node.start_byte, member] = "-".join(filter(None, suffix))


def _words(w: Walk, node: Node) -> str:
    text = (
        _LIFETIME.sub("", w.text(node))
        .replace("&", " ref ")
        .replace("[", " slice ")
        .replace("*", " ptr ")
    )
    return "-".join(re.findall(r"\w+", text.replace("()", " unit ")))


def impl(w: Walk, item: Item, gather: Gather) -> None:
    node = item.node
    written, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
    if not written or any(each.type == "!" for each in node.children):
        return
    key = w.define(
        f.CLASS, "", f"<{node.type}>", w.scope, f.IS_PART, spelled=segment(types.word(w, written))
    )
    context, w.context = w.context, key
    with w.inside(key):
        w.declare(f.TYPE_SPACE + "Self", w.term(f.TypeOf(implementer := w.slot())))
        own = types.parameters(w, node, key)
        w.fill(implementer, [w.lower(written)])
        local = w.term(terms.LocalType(implementer))
        w.amend(key, type_parameters=own, value=local)
        w.bind(r.SELF_TYPE, implementer, scope=key)
        if trait:
            _implemented(w, key, trait, local)
        attributes.decorate(w, item)
        for name in members(w, node, key, gather):
            if not trait:
                w.publish(r.INHERENT_SPACE + name, key)
    w.context = context


def _implemented(w: Walk, key: str, trait: Node, local: int) -> None:
    w.context = w.scope
    w.bind(r.TRAIT, applied := types.named(w, trait, None), scope=key)
    w.context = key
    name = paths.last_name(trait)
    for each in dict.fromkeys((w.name(name), w.renames.get(w.name(name), w.name(name)))):
        w.publish(r.IMPL_SPACE + each, key)
    trait_type = w.terms[applied]
    if type(trait_type) is terms.Type:
        w.amend(key, bases=(trait_type.path,))
        for edge in (
            f.INHERITS,
            f.REFERENCES,
        ):  # a type from elsewhere does not come to depend on the trait
            w.use(
                edge,
                w.term(terms.Implemented(local, trait_type.path, edge == f.INHERITS)),
                name,
                trait,
            )


def members(w: Walk, node: Node, owner: str, gather: Gather) -> list[str]:
    """Defines the members of an impl or a trait, and gives their entries."""
    body = node.child_by_field_name("body")
    defined: list[tuple[Item, str, str]] = []
    found = gather(w, body.named_children) if body else ()
    for item in sorted(found, key=lambda item: attributes.precedence(w, item)):
        name = item.node.child_by_field_name("name")
        if item.node.type == "macro_invocation":
            macros.mention(w, item.node)
            w.declares[r.TOUCHED + w.definitions[owner].path.rpartition(".")[2]] = None
        elif name and item.node.type in _MEMBERS:
            sort, kind, space = _MEMBERS[item.node.type]
            suffix = w.suffixes.get((node.start_byte, w.name(name)))
            flags = w.test | f.IS_TEST * attributes.is_for_tests(w, item.attributes)
            flags |= f.ABSTRACT * (item.node.type == "function_signature_item")
            spelled = segment(f"{w.name(name)}#{suffix}") if suffix else ""
            key = w.define(sort, kind, w.name(name), owner, flags, spelled=spelled)
            is_inherent = node.type == "impl_item" and not node.child_by_field_name("trait")
            w.bind(
                space + w.name(name),
                w.term(f.Defined(key)),
                paths.reach(w, item.node) * is_inherent,
                owner,
            )
            describe(w, key, name, item.node)
            defined.append((item, key, space + w.name(name)))
            if item.node.type == "type_item" and node.type == "impl_item":
                w.declare(f"{space}Self::{w.name(name)}", w.term(f.Defined(key)))
    test = w.test
    for item, key, _ in defined:
        fact = w.definitions[key]
        w.test = fact.flags & f.IS_TEST
        {f.FUNCTION: function, f.ALIAS: alias, f.VARIABLE: constant}[fact.sort](w, item, key)
    w.test = test
    return [entry for _, _, entry in defined]


def alias(w: Walk, item: Item, key: str) -> None:
    """The value of a trait's associated type is its bounds."""
    with w.inside(key):
        own = types.parameters(w, item.node, key)
        if item.node.type == "associated_type":
            value = w.shape("both", *types.bounds(w, item.node.child_by_field_name("bounds")))
        else:
            value = w.field(item.node, "type")
        w.amend(key, type_parameters=own, value=value)


def constant(w: Walk, item: Item, key: str) -> None:
    with w.inside(key):
        attributes.decorate(w, item)
        declared = w.field(item.node, "type")
        value = w.field(item.node, "value", declared)
        if w.form(value) is f.Literal:  # so that a table's name is seen through it
            declared = value
        w.amend(
            key,
            value=w.standard("std.thread.LocalKey", declared)
            if item.macro.endswith("thread_local")
            else declared,
        )


def function(w: Walk, item: Item, key: str) -> None:
    node, listed = item.node, item.node.child_by_field_name("parameters")
    outer = w.locals
    if w.definitions[key].kind == "func":  # it sees nothing of a function around it
        w.locals = [{}]
    with w.inside(key):
        attributes.decorate(w, item)
        own = types.parameters(w, node, key)
        values, flags = [], w.definitions[key].flags
        for each in parts(listed) if listed else ():
            pattern = each.child_by_field_name("pattern")
            if each.type == "self_parameter" or (pattern and pattern.type == "self"):
                value, taken = _receiver(w, each)
                flags |= f.RECEIVES | taken
                w.declare("self", value)
                values.append(value)
            elif each.type == "parameter":
                values.append(w.field(each, "type"))
                patterns.bind(w, pattern, values[-1])
        written = node.child_by_field_name("return_type")
        w.result = w.lower(written) if written else w.shape("tuple")
        is_async = any(
            each.type == "function_modifiers" and "async" in w.text(each) for each in node.children
        )
        w.amend(
            key,
            flags=flags,
            signatures=(signature(values, w.future(w.result) if is_async else w.result, own),),
        )
        w.field(node, "body", w.result)
    w.locals = outer


def _receiver(w: Walk, node: Node) -> tuple[int, int]:
    """The type of `self`, and the flag of how it is taken."""
    written = node.child_by_field_name("type")
    kinds = {each.type for each in (written or node).children}
    taken = (
        (r.BY_MUTABLE if "mutable_specifier" in kinds else r.BY_REFERENCE) if "&" in kinds else 0
    )
    if written:
        return w.lower(written), r.BY_POINTER if types.core(
            written
        ).type == "generic_type" else taken
    value = w.term(terms.Type(w.local(f.TYPE_SPACE + "Self") or f.NO_TERM))
    return w.shape(
        r.MUTABLE if taken == r.BY_MUTABLE else r.REFERENCE, value
    ) if taken else value, taken
