"""Where Python code holds a string that may be SQL."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.embedded import Finder, Grammar

_GRAMMAR = Grammar(
    strings=frozenset({"string"}),
    interpolation="interpolation",
    sum="binary_operator",
    member="attribute",
    list="list",
    assignments=frozenset({"assignment"}),
    addition="augmented_assignment",
)


def report(builder: Builder, root: Node) -> None:
    Finder(builder, root, _GRAMMAR).report()
