"""Macros among a module's items, and the items that they hold.

`cfg_if! { if #[cfg(unix)] { fn open() {} } }` holds a function as any module does. The tokens of
`bitflags! { struct Mode: u8 { const READ = 1; } }` are no Rust, but show a type and a constant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    attributes,
    macros,
    paths,
    terms,
)
from graphy_producers.rust.attributes import Item
from graphy_producers.rust.fragments import inside, split
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import first_part, parts

HOLD_STATICS = (b"lazy_static!", b"thread_local!", b"lazy_static::", b"std::thread_local!")
_ITEM_WORDS = re.compile(
    rb"\b(?:fn|struct|enum|mod|use|impl|trait|static|const|type|macro_rules|extern)\b"
)
# What may name a type: a capitalized word, a primitive type, or any first argument.
# `include_proto!("shop.v1")`, or `include!(concat!(env!("OUT_DIR"), "/shop.v1.rs"))`.
_INCLUSION = re.compile(
    r'[\w:]*include(?:_proto!\s*\(\s*"(?P<package>[\w.]+)"|![^;]*?["/](?P<stem>[\w.]+)\.rs")'
)
_TYPE_NAME = re.compile(r"\b(?:[A-Z]\w*|[iuf]\d+|[iu]size|bool|char|str)\b|(?<=![({])\w+(?=[,)])")
_MAX_TOUCHED = 100


class _TypeHead(NamedTuple):
    keyword: Node  # `struct` or `enum`
    name: Node
    body: Node  # or the `;` or the name, where it has none


def gather(w: Walk, nodes: Sequence[Node], macro: str = "") -> Iterator[Item]:
    """The items, with those in macros, in `extern` blocks, and in what the parser gave up on."""
    for item in attributes.attach(nodes, macro):
        node = item.node
        inner = first_part(node) if node.type == "expression_statement" else None
        if inner and inner.type == "macro_invocation":
            node = inner
            item = item._replace(node=node)
        if node.is_error:
            yield from gather(w, node.named_children, macro)
        elif node.type == "foreign_mod_item":
            yield from gather(w, (node.child_by_field_name("body") or node).named_children, macro)
        elif node.type == "macro_invocation" and (groups := _held_items(w, node)):
            yield item._replace(is_opened=True)
            for group in groups:
                for held in gather(w, group, macros.name_of(w, node)):
                    yield held._replace(attributes=item.attributes + held.attributes)
        else:
            yield item


def _held_items(w: Walk, node: Node) -> list[list[Node]]:
    """One group, or one for each branch of a `cfg_if`. Empty if it holds anything but items."""
    tree = macros.tokens_as_code(w, node)
    if not tree or not _ITEM_WORDS.search(w.source, tree.start_byte, tree.end_byte):
        return []
    if macros.name_of(w, node) == "cfg_if":
        branches = [token for token in inside(tree) if w.starts_with(token, b"{")]
        groups = [w.fragments.items(inside(branch)) for branch in branches]
        return [group for group in groups if group is not None]
    group = w.fragments.items(inside(tree))
    return [] if group is None or any(map(_is_statement, group)) else [group]


def _is_statement(node: Node) -> bool:
    if node.type not in ("expression_statement", "let_declaration"):
        return False
    return parts(node)[0].type != "macro_invocation"


def define(w: Walk, item: Item) -> None:
    """A macro that is given the head of a type, in a syntax of its own, is taken to define it."""
    node = item.node
    if included := _INCLUSION.match(w.text(node)):
        w.append(w.scope, r.INCLUDED, w.term(f.Literal(included["package"] or included["stem"])))
    if item.is_opened:
        macros.mention(w, node)
        return
    heads = _type_heads(w, node)
    if not heads:
        w.lower(node)
        _touch(w, node, _TYPE_NAME.findall(w.text(node)))
        return
    macros.mention(w, node)
    _touch(w, node, [w.name(head.name) for head in heads])
    for head in heads:
        _define_type(w, head)


def _touch(w: Walk, node: Node, names: list[str]) -> None:
    """Notes that a macro is given these names, and so may define them or add to them."""
    written = node.child_by_field_name("macro")
    macro = paths.denoted(w, written, r.MACRO_SPACE, edge=None) if written else f.NO_TERM
    for name in list(dict.fromkeys(names))[:_MAX_TOUCHED]:
        touched = terms.Touched(macro, paths.first(w, name, f.TYPE_SPACE), w.scope)
        w.publish(r.TOUCHED + name, w.term(touched))


def _type_heads(w: Walk, node: Node) -> list[_TypeHead]:
    tree = macros.tokens_as_code(w, node)
    tokens = inside(tree) if tree else []
    found = []
    for position, (keyword, name) in enumerate(pairwise(tokens)):
        if keyword.type in ("struct", "enum") and name.type == "identifier":
            ends = (token for token in tokens[position:] if w.starts_with(token, (b"{", b";")))
            found.append(_TypeHead(keyword, name, next(ends, name)))
    return found


def _define_type(w: Walk, head: _TypeHead) -> None:
    is_enum = head.keyword.type == "enum"
    name = w.name(head.name)
    key = w.define(f.CLASS, "enum" if is_enum else "class", name, w.scope, r.IS_OPEN | w.test_flag)
    itself = w.instance(w.defined(key))
    w.bind(f.TYPE_SPACE + name, w.defined(key))
    w.bind(r.SELF_TYPE, itself, scope=key)
    w.span(key, head.name, head.body, w.between(head.keyword.start_byte, head.name.end_byte))
    for constant in _constants(w, head.body, is_enum):
        member = w.define(f.VARIABLE, "var", w.name(constant), key, w.test_flag, itself)
        w.bind(w.name(constant), w.defined(member), scope=key)
        w.span(member, constant, constant, w.text(constant))


def _constants(w: Walk, body: Node, is_enum: bool) -> Iterator[Node]:
    """The names of the flags or the variants in such a body."""
    for piece in split(inside(body), (",", ";")):
        words = [token for token in piece if token.type in ("identifier", "const")]
        if len(words) > 1 and words[0].type == "const":
            yield words[1]
        elif is_enum and words and w.text(words[0])[:1].isupper():
            yield words[0]
