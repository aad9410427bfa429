"""The options of a Pinia store, and of a Vue component outside its own kind of file.

    defineStore("cart", { state: () => ({ items }), actions: { pay() { this.items } } })

Their functions all have one `this`, whose members come from several of the options.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax.trees import parts
from graphy_producers.typescript import objects
from graphy_producers.typescript.jsdoc_types import function_type, object_type
from graphy_producers.typescript.members import Members
from graphy_producers.typescript.scopes import Holder, Receiver
from graphy_producers.typescript.walk import Walk

_COMBINED = "$pinia.Store"  # has the members of one object, and what the functions of another give


class Options(NamedTuple):
    package: str
    states: tuple[str, ...]  # functions that give members
    methods: str
    getters: str


_OF_COMPONENT = Options("vue", ("data", "setup"), "methods", "computed")
_BY_FUNCTION = {
    "defineStore": Options("pinia", ("state",), "actions", "getters"),
    "defineComponent": _OF_COMPONENT,
    "createApp": _OF_COMPONENT,
}


def taken_by(w: Walk, callee: int) -> Options | None:
    """If it is one of those functions: imported from its package, or left to an auto-import."""
    term = w.terms[callee]
    if not isinstance(term, f.Global | f.Member) or term.name not in _BY_FUNCTION:
        return None
    options = _BY_FUNCTION[term.name]
    if options is _OF_COMPONENT and w.tables.expressions["object"] is not objects.literal:
        return None  # a Vue file reads its options itself
    is_theirs = isinstance(term, f.Global) or w.terms[term.base] == f.Import(options.package)
    return options if is_theirs else None


def literal(w: Walk, node: Node, options: Options, expected: int) -> int:
    this, key = w.slot(), w.anonymous(f.CLASS)
    term = w.instance(key)
    w.holders[term] = Holder(key)
    others = []
    with w.owned_by(key):
        members = Members(w, Receiver(this))
        for item in parts(node):
            name_node = item.child_by_field_name("key") or item.child_by_field_name("name")
            name = w.key_name(name_node) if name_node else ""
            group = item.child_by_field_name("value")
            if group and group.type == "object" and name in (options.methods, options.getters):
                wanted = _getters_type(w, group, this) if name == options.getters else f.NO_TERM
                members.entries[name] = objects.literal(w, group, wanted, name, this)
            elif name_node:
                objects.named_item(w, members, item, name_node, expected)
            else:
                others.append(item)
    objects.fill_with(w, others, key, Receiver(this))
    entries = w.entries(key)
    given = [w.term(f.Call(entries[name])) for name in options.states if name in entries]
    given += [entries[options.methods]] if options.methods in entries else []
    own = w.anonymous(f.CLASS)
    w.amend(own, bases=(*map(w.type_of, given), f.NO_TERM))  # the framework adds more
    getters = entries.get(options.getters, f.NOTHING)
    w.fill(this, [w.term(f.Builtin(_COMBINED, (w.instance(own), getters)))])
    return term


def _getters_type(w: Walk, getters: Node, this: int) -> int:
    """Each is also passed what `this` is."""
    names = [
        item.child_by_field_name("key") or item.child_by_field_name("name")
        for item in parts(getters)
    ]
    getter = function_type(w, [this], f.NO_TERM)
    return object_type(w, {w.key_name(name): getter for name in names if name})
