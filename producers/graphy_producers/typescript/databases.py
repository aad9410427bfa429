"""Where TypeScript code holds a string that may be SQL."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.embedded import Finder, Grammar

_GRAMMAR = Grammar(
    strings=frozenset({"string", "template_string"}),
    interpolation="template_substitution",
    sum="binary_expression",
    member="member_expression",
    list="array",
    assignments=frozenset({"variable_declarator", "assignment_expression"}),
    addition="augmented_assignment_expression",
)


def report(builder: Builder, root: Node) -> None:
    Finder(builder, root, _GRAMMAR).report()
