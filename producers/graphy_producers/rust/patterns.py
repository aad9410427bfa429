"""Patterns: each name that one binds gets its part of the subject."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import paths, terms
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.trees import parts


def bind(w: Walk, node: Node | None, subject: int) -> None:
    if not node:
        return
    kind = node.type
    if kind == "identifier" and not w.name(node)[:1].isupper():
        w.declare(w.name(node), subject)
    elif kind in ("identifier", "scoped_identifier"):
        paths.denoted(w, node, "")
    elif kind in ("tuple_struct_pattern", "struct_pattern"):
        _constructed(w, node, subject)
    elif kind == "tuple_pattern":
        items = list(_positions(node.children))
        is_grouping = len(items) == 1 and all(
            each.type not in (",", "remaining_field_pattern") for each in node.children
        )
        for at, each in items:
            bind(w, each, subject if is_grouping else w.term(terms.Part(subject, at)))
    elif kind == "slice_pattern":
        for each in parts(node):
            is_rest = each.type == "captured_pattern" and w.text(each).endswith("..")
            bind(w, each, subject if is_rest else w.term(terms.Part(subject, None)))
    elif kind == "match_pattern":
        bind(w, node.child(0), subject)
        w.field(node, "condition")
    elif kind == "macro_invocation":
        w.lower(node)
    elif node.named_child_count:
        if kind == "reference_pattern":
            subject = w.term(terms.Deref(subject))
        elif kind == "ref_pattern":
            subject = w.shape(r.REFERENCE, subject)
        for each in parts(node):
            bind(w, each, subject)


def _positions(children: list[Node]) -> Iterator[tuple[int, Node]]:
    """Those after a `..` count from the end."""
    items = [each for each in children if (each.is_named or each.type == "_") and not each.is_extra]
    offset = 0
    for at, each in enumerate(items):
        if each.type == "remaining_field_pattern":
            offset = len(items)
        else:
            yield at - offset, each


def _constructed(w: Walk, node: Node, subject: int) -> None:
    written = node.child_by_field_name("type")
    if not written:
        return
    path = paths.denoted(w, written, f.TYPE_SPACE if node.type == "struct_pattern" else "")
    if node.type == "tuple_struct_pattern":
        for at, each in _positions(node.children[1:]):
            if each.is_named:
                bind(
                    w,
                    each,
                    w.term(terms.Matched(subject, w.term(terms.NamedField(path, subject, at)))),
                )
        return
    for field in parts(node):
        if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
            member = w.use(
                f.REFERENCES, w.term(terms.NamedField(path, subject, w.name(name))), name
            )
            value = w.term(terms.Matched(subject, member))
            if pattern := field.child_by_field_name("pattern"):
                bind(w, pattern, value)
            else:
                w.declare(
                    w.name(name),
                    w.shape(r.REFERENCE, member) if field.children[0].type == "ref" else value,
                )
