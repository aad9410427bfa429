"""Patterns: each name that one binds gets its part of the subject."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import has_child, parts


def bind(w: Walk, node: Node | None, subject: int) -> None:
    """For `Some((key, _))`, declares `key` as item 0 of field 0 of the subject."""
    if not node:
        return
    kind = node.type
    if kind == "identifier" and not w.name(node)[:1].isupper():
        w.declare(w.name(node), subject)
    elif kind in ("identifier", "scoped_identifier"):  # a constant or a variant
        paths.denoted(w, node, r.VALUE_SPACE)
    elif kind == "tuple_struct_pattern":
        _tuple_struct(w, node, subject)
    elif kind == "struct_pattern":
        _struct(w, node, subject)
    elif kind == "tuple_pattern":
        _tuple(w, node, subject)
    elif kind == "slice_pattern":
        for item in parts(node):
            is_rest = item.type == "captured_pattern" and w.text(item).endswith("..")
            bind(w, item, subject if is_rest else w.term(terms.Part(subject, None)))
    elif kind == "match_pattern":
        bind(w, node.child(0), subject)
        w.field(node, "condition")
    elif kind == "macro_invocation":
        w.lower(node)
    elif node.named_child_count:
        if kind == "reference_pattern":
            subject = w.term(terms.Deref(subject))
        elif kind == "ref_pattern":
            subject = w.shaped(r.REFERENCE, subject)
        for part in parts(node):
            bind(w, part, subject)


def items_among(children: list[Node]) -> list[Node]:
    """The patterns of a list. The grammar takes `_` for a mark, but it has a position too."""
    return [each for each in children if (each.is_named or each.type == "_") and not each.is_extra]


def _positions(children: list[Node]) -> Iterator[tuple[int, Node]]:
    """In `(first, .., last)`, `first` is at 0 and `last` at -1."""
    items = items_among(children)
    offset = 0
    for position, item in enumerate(items):
        if item.type == "remaining_field_pattern":
            offset = len(items)
        else:
            yield position - offset, item


def _tuple(w: Walk, node: Node, subject: int) -> None:
    items = list(_positions(node.children))
    has_more = has_child(node, ",") or has_child(node, "remaining_field_pattern")
    is_grouping = len(items) == 1 and not has_more
    for position, item in items:
        bind(w, item, subject if is_grouping else w.term(terms.Part(subject, position)))


def _tuple_struct(w: Walk, node: Node, subject: int) -> None:
    written = node.child_by_field_name("type")
    if not written:
        return
    path = paths.denoted(w, written, r.VALUE_SPACE)
    for position, item in _positions(node.children[1:]):
        if item.is_named:
            field = w.term(terms.NamedField(path, subject, position))
            bind(w, item, w.term(terms.Matched(subject, field)))


def _struct(w: Walk, node: Node, subject: int) -> None:
    written = node.child_by_field_name("type")
    if not written:
        return
    path = paths.denoted(w, written, f.TYPE_SPACE)
    for item in parts(node):
        if item.type != "field_pattern" or not (name := item.child_by_field_name("name")):
            continue
        field = w.use(f.REFERENCES, w.term(terms.NamedField(path, subject, w.name(name))), name)
        value = w.term(terms.Matched(subject, field))
        if pattern := item.child_by_field_name("pattern"):
            bind(w, pattern, value)
        elif item.children[0].type == "ref":
            w.declare(w.name(name), w.shaped(r.REFERENCE, field))
        else:
            w.declare(w.name(name), value)
