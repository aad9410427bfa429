"""One Rust file's bytes to its facts."""

from __future__ import annotations

from functools import cache

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.rust import attributes, expressions, items, macros, statements, types
from graphy_producers.rust.fragments import readable
from graphy_producers.rust.walk import Walk
from graphy_producers.syntax.blocks import Lower, handlers
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, parse, parts, syntax_problem


@cache
def _handlers() -> list[Lower]:
    stray: dict[str, Lower] = dict.fromkeys(items.DEFINERS, _stray)
    by_type = types.HANDLERS | expressions.HANDLERS | statements.HANDLERS | macros.HANDLERS | stray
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
    inner = [
        each
        for node in root.named_children
        if node.type == "inner_attribute_item"
        for each in parts(node)
    ]
    w.test = f.IS_TEST * attributes.is_for_tests(w, inner)
    items.define_all(w, list(items.gather(w, root.named_children)))
    w.close_locals()
    return w, root, w.finish(attributes.inner_doc(w, root), syntax_problem(root))
