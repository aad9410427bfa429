"""Impls, and the members that they and traits have."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.ids import segment
from graphy_producers.rust import (
    attributes,
    cfg,
    functions,
    macro_items,
    macros,
    paths,
    terms,
    types,
)
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.walk import TypeMember, Walk
from graphy_producers.syntax.trees import has_child, parts_of_field

_LIFETIME = re.compile(r"'\w+")
_MARKS_AS_WORDS = {"&": " ref ", "[": " slice ", "*": " ptr ", "()": " unit "}


class _MemberKind(NamedTuple):
    sort: f.Sort
    kind: str
    space: str
    fill: Callable[[Walk, Item, str], None]


_METHOD = _MemberKind(f.FUNCTION, "method", r.VALUE_SPACE, functions.function)
_TYPE = _MemberKind(f.ALIAS, "type", f.TYPE_SPACE, functions.alias)
_MEMBERS = {
    "function_item": _METHOD,
    "function_signature_item": _METHOD,
    "type_item": _TYPE,
    "associated_type": _TYPE,
    "const_item": _MemberKind(f.VARIABLE, "var", r.VALUE_SPACE, functions.constant),
}


class _Header(NamedTuple):
    """In words that an id can hold: `impl From<&str> for Cart` is `From-ref-str` and `Cart`."""

    trait: str  # empty for an inherent impl
    type: str


def tell_apart(w: Walk, impls: Sequence[Node]) -> None:
    """`Cart.fmt` in two impls becomes `Cart.fmt#Debug` and `Cart.fmt#Display`.

    The member of a type's one inherent impl keeps its plain name.
    """
    namesakes: dict[TypeMember, dict[int, _Header]] = {}  # then by where the impl starts
    for node in impls:
        written = node.child_by_field_name("type")
        if not written:
            continue
        trait = node.child_by_field_name("trait")
        header = _Header(_words(w, trait) if trait else "", _words(w, written))
        type_name = types.word(w, written)
        for member in parts_of_field(node, "body"):
            if name := member.child_by_field_name("name"):
                key = TypeMember(type_name, w.name(name))
                namesakes.setdefault(key, {})[node.start_byte] = header
    w.impl_members.update(namesakes)
    for key, by_start in namesakes.items():
        headers = set(by_start.values())
        if len(headers) > 1:
            traits = Counter(header.trait for header in headers)
            for start, header in by_start.items():
                w.suffixes[start, key.member] = _suffix(header, traits[header.trait] == 1)


def _suffix(header: _Header, is_trait_enough: bool) -> str:
    if is_trait_enough:
        return header.trait
    words = [header.trait, "for", header.type] if header.trait else [header.type]
    return "-".join(filter(None, words))


def _words(w: Walk, node: Node) -> str:
    text = _LIFETIME.sub("", w.text(node))
    for mark, word in _MARKS_AS_WORDS.items():
        text = text.replace(mark, word)
    return "-".join(re.findall(r"\w+", text))


def define(w: Walk, item: Item) -> None:
    node = item.node
    written = node.child_by_field_name("type")
    trait = node.child_by_field_name("trait")
    if not written or has_child(node, "!"):  # `impl !Send for Cart` gives it nothing
        return
    spelled = segment(types.word(w, written))
    key = w.define(f.CLASS, "", f"<{node.type}>", w.scope, f.IS_PART, spelled=spelled)
    outer_context = w.context
    w.context = key
    with w.inside(key):
        implementer = w.slot()  # the bounds of the parameters may mention `Self`
        w.declare(f.TYPE_SPACE + "Self", w.term(f.TypeOf(implementer)))
        own = types.parameters(w, node, key)
        w.fill(implementer, [w.lower(written)])
        local_type = w.term(terms.LocalType(implementer))
        w.amend(key, type_parameters=own, value=local_type)
        w.bind(r.SELF_TYPE, implementer, scope=key)
        if trait:
            _implemented(w, key, trait, local_type)
        attributes.decorate(w, item)
        entries = members(w, node, key)
        if not trait:
            for entry in entries:
                w.publish(r.INHERENT_SPACE + entry, w.defined(key))
    w.context = outer_context


def _implemented(w: Walk, key: str, trait: Node, local_type: int) -> None:
    w.context = w.scope  # the trait is not yet in scope in its own path
    applied = types.named(w, trait, None)
    w.context = key
    w.bind(r.TRAIT, applied, scope=key)
    name = paths.last_name(trait)
    written = w.name(name)
    w.publish(r.IMPL_SPACE + written, w.defined(key))
    if (original := w.renames.get(written, written)) != written:
        w.publish(r.IMPL_SPACE + original, w.defined(key))
    trait_type = w.terms[applied]
    if type(trait_type) is terms.Type:
        w.amend(key, bases=(trait_type.path,))
        # Only a type of this package inherits. One from elsewhere does not depend on the trait.
        if_local = terms.Implemented(local_type, trait_type.path, must_be_local=True)
        w.use(f.INHERITS, w.term(if_local), name, trait)
        w.use(f.REFERENCES, w.term(f.replace(if_local, must_be_local=False)), name, trait)


def members(w: Walk, node: Node, owner: str) -> list[str]:
    """Defines the members of an impl or a trait, and gives their entries.

    All are named before any is walked, since a signature may mention a later `Self::Item`.
    """
    found = macro_items.gather(w, parts_of_field(node, "body"))
    defined: dict[str, Item] = {}  # by key
    for item in sorted(found, key=lambda item: cfg.precedence(w, item)):
        name = item.node.child_by_field_name("name")
        if item.node.type == "macro_invocation":
            macros.mention(w, item.node)
            w.declares[r.TOUCHED + w.definitions[owner].path.rpartition(".")[2]] = None
        elif name and item.node.type in _MEMBERS:
            defined[_name_member(w, node, item, name, owner)] = item
    entries = []
    outer_flag = w.test_flag
    for key, item in defined.items():
        member = _MEMBERS[item.node.type]
        w.test_flag = w.definitions[key].flags & f.IS_TEST
        member.fill(w, item, key)
        entries.append(member.space + w.definitions[key].name)
    w.test_flag = outer_flag
    return entries


def _name_member(w: Walk, holder: Node, item: Item, name: Node, owner: str) -> str:
    member = _MEMBERS[item.node.type]
    text = w.name(name)
    flags = w.test_flag | cfg.test_flag(w, item.attributes)
    if item.node.type == "function_signature_item":
        flags |= f.ABSTRACT
    suffix = w.suffixes.get((holder.start_byte, text))
    spelled = segment(f"{text}#{suffix}") if suffix else ""
    key = w.define(member.sort, member.kind, text, owner, flags, spelled=spelled)
    is_impl = holder.type == "impl_item"
    is_inherent = is_impl and not holder.child_by_field_name("trait")
    reach = paths.reach(w, item.node) if is_inherent else r.PUBLIC
    w.bind(member.space + text, w.defined(key), reach, owner)
    functions.describe(w, key, name, item.node)
    if is_impl and item.node.type == "type_item":
        w.declare(f"{f.TYPE_SPACE}Self::{text}", w.defined(key))
    return key
