"""One Rust file's bytes to its facts."""

from __future__ import annotations

from functools import cache

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import (
    attributes,
    calls,
    cfg,
    expressions,
    items,
    literals,
    macros,
    open_locals,
    statements,
    types,
)
from graphy_producers.rust.fragments import readable
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, parts, syntax_problem


@cache
def _handlers() -> list[Lower]:
    stray: dict[str, Lower] = dict.fromkeys(items.DEFINERS, _stray)
    by_type = {
        **types.HANDLERS,
        **expressions.HANDLERS,
        **calls.HANDLERS,
        **literals.HANDLERS,
        **statements.HANDLERS,
        **macros.HANDLERS,
        **stray,
    }
    return handlers(grammar("rust"), by_type)


def _stray(w: Walk, node: Node, expected: int) -> int:
    """An item where broken code left it."""
    items.DEFINERS[node.type](w, attributes.Item(node, []))
    return f.NO_TERM


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = lower(data, path)
    return facts


def lower(data: bytes, path: str) -> tuple[Walk, Node, f.Facts]:
    text = source_text(data)
    source = text.encode()
    root = parse(grammar("rust"), readable(source))
    w = Walk(text, source, _handlers())
    w.module(r.CRATE)
    w.module(r.PARENT)
    for node in root.named_children:
        if node.type == "inner_attribute_item":  # such as `#![cfg(test)]`
            w.test_flag |= cfg.test_flag(w, parts(node))
    items.define_all(w, root.named_children)
    open_locals.close_all(w)
    w.note_bodies(grammar("rust"), root)
    return w, root, w.finish(attributes.inner_doc(w, root), syntax_problem(root))
