"""Finds SQL strings in a Python or TypeScript file that has been walked.

It searches the text, and looks at the tree only where that hits, so a file without one costs next to nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax import bridges
from graphy_producers.syntax.bridges import HOLE
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.trees import parts

_OPENING = re.compile(
    rf"""["'`](?:[\s(]|\\[n\n])*+(?:--|/\*|(?i:{bridges.VERBS})[\s;(*\\])""".encode()
)
_MOST_PIECES = 400


class Grammar(NamedTuple):
    """The node types by which a language's tree says these things."""

    strings: frozenset[str]
    interpolation: str
    sum: str
    member: str
    list: str
    assignments: frozenset[str]
    addition: str


class Text(NamedTuple):
    content: str
    holes: tuple[int, ...] = ()


class Finder:
    def __init__(self, builder: Builder, root: Node, grammar: Grammar) -> None:
        self.builder = builder
        self._root = root
        self._grammar = grammar

    def report(self) -> None:
        seen: set[int] = set()
        for node in self.nodes_at(_OPENING):
            string = node if node.type in self._grammar.strings else node.parent
            if string and string.type in self._grammar.strings:
                self._string(string, seen)

    def nodes_at(
        self, pattern: re.Pattern[bytes], group: int = 0, within: Node | None = None
    ) -> Iterator[Node]:
        """The smallest node at the start of each match."""
        start, end = within.byte_range if within else (0, len(self.builder.source))
        for match in pattern.finditer(self.builder.source, start, end):
            start = match.start(group)
            node = self._root.descendant_for_byte_range(start, start + 1)
            if node and node.type != "comment":
                yield node

    def owner(self, node: Node) -> str:
        """The innermost definition around a node.

        What a function assigns to a field is still the function's.
        """
        variable = f.TOP
        around: Node | None = node
        while around:
            if key := self._definitions.get(around.id):
                sort = self.builder.definitions[key].sort
                if sort == f.FUNCTION:
                    return key
                if sort == f.CLASS:
                    return variable or key
                variable = variable or key
            around = around.parent
        return variable

    def text(self, node: Node) -> Text:
        """What an expression spells, with a hole for each piece that is not known here."""
        grammar, holes, pending = self._grammar, [], [node]
        pieces: list[str] = []
        while pending and len(pieces) < _MOST_PIECES:
            node = pending.pop()
            if node.type in grammar.strings and not self._has_interpolation(node):
                pieces.append(self._plain(node))
            elif node.type in grammar.strings:
                pending += reversed(
                    [
                        each
                        for each in parts(node)
                        if each.type not in ("string_start", "string_end")
                    ]
                )
            elif node.type in ("string_content", "string_fragment", "escape_sequence"):
                pieces.append(bridges.unescaped(self.builder.text(node)))
            elif node.type in (grammar.interpolation, "parenthesized_expression", "as_expression"):
                pending += parts(node)[:1]
            elif self._is_sum(node):
                pending += reversed(parts(node))
            elif node.type == "identifier" and (
                constant := self._constant(self.builder.text(node))
            ):
                pieces.append(constant)
            else:
                pieces.append(HOLE)
                holes.append(self._term(node))
        return Text("".join(pieces), tuple(holes))

    def _string(self, string: Node, seen: set[int]) -> None:
        whole = string
        while (above := whole.parent) and (
            self._is_sum(above) or above.type == "parenthesized_expression"
        ):
            whole = above
        if not above or above.type in (
            "expression_statement",
            "block",
            "module",
            "literal_type",
            "jsx_attribute",
        ):
            return
        is_joined = above.type == self._grammar.list and self._is_joined(above)
        whole = above if is_joined else whole
        if whole.id in seen:
            return
        texts = (
            [self.text(each) for each in parts(whole)]
            if is_joined
            else [self.text(whole), *self._added(whole)]
        )
        content, holes = (
            (" " * is_joined).join(t.content for t in texts),
            [h for t in texts for h in t.holes],
        )
        if not bridges.may_be_sql(content):  # the query is one piece of some other text
            whole = string
            content, holes = self.text(string).content, []
        seen.add(whole.id)
        owner, known = self.owner(whole), holes if any(holes) else ()
        bridges.string(self.builder, content, whole, known, owner)
        for use in self._captures(whole, owner):
            bridges.string(self.builder, content, use, known, self.owner(use))

    def _captures(self, value: Node, owner: str) -> Iterator[Node]:
        """A function's own constant is no node, so the inner functions that use it need bridges of their own."""
        builder, assignment = self.builder, value.parent
        target = (
            assignment.child(0)
            if assignment and assignment.type in self._grammar.assignments
            else None
        )
        if not target or not owner or builder.definitions[owner].sort != f.FUNCTION:
            return
        name, around = builder.text(target), builder.wholes[owner]
        if (
            name.isupper()
            and name.isidentifier()
            and len(re.findall(rf"\b{name}\s*=(?!=)", builder.text(around))) == 1
        ):
            for use in self.nodes_at(re.compile(rf"\b{name}\b".encode()), within=around):
                if use.type == "identifier" and self.owner(use) != owner:
                    yield use

    def _added(self, value: Node) -> Iterator[Text]:
        """What the statements right after `query = "..."` add to it."""
        assignment = value.parent
        if (
            not assignment
            or assignment.type not in self._grammar.assignments
            or not (target := assignment.child(0))
        ):
            return
        outer = assignment.parent
        statement = (
            outer if outer and outer.type.endswith(("_statement", "_declaration")) else assignment
        )
        while following := statement.next_named_sibling:
            statement = following
            if statement.type == "comment":
                continue
            addition = statement.child(0) if statement.type == "expression_statement" else statement
            sides = parts(addition) if addition and addition.type == self._grammar.addition else []
            if len(sides) != 2 or self.builder.text(sides[0]) != self.builder.text(target):
                return
            yield self.text(sides[1])

    def _is_joined(self, items: Node) -> bool:
        source = self.builder.source
        return source.endswith(b".join(", 0, items.start_byte) or source.startswith(
            b".join(", items.end_byte
        )

    def _is_sum(self, node: Node) -> bool:
        operator = node.child_by_field_name("operator") if node.type == self._grammar.sum else None
        return node.type == "concatenated_string" or bool(operator and operator.type == "+")

    def _has_interpolation(self, string: Node) -> bool:
        return any(child.type == self._grammar.interpolation for child in string.named_children)

    def _plain(self, string: Node) -> str:
        opening, closing = string.children[0], string.children[-1]
        content = self.builder.between(opening.end_byte, closing.start_byte)
        return content if "r" in self.builder.text(opening).lower() else bridges.unescaped(content)

    def _constant(self, name: str) -> str:
        """The string that a variable at the top of this file holds, if no other code there binds its name."""
        key = (
            name
            if name in self.builder.wholes and self.builder.definitions[name].sort == f.VARIABLE
            else ""
        )
        whole = self.builder.wholes.get(key)
        value = whole and (whole.child_by_field_name("right") or whole.child_by_field_name("value"))
        if not value or value.type not in self._grammar.strings or self._has_interpolation(value):
            return ""
        is_fixed = name.isupper() and f"{name} 2" not in self.builder.definitions
        return (
            content if is_fixed and re.fullmatch(r"[\w.]+", content := self._plain(value)) else ""
        )

    def _term(self, node: Node) -> int:
        """Of a name or a member, as the walk left it in a site."""
        at = parts(node)[-1] if node.type == self._grammar.member else node
        return self._terms.get((at.start_point.row + 1, self.builder.brief(node)), f.NO_TERM)

    @cached_property
    def _terms(self) -> dict[tuple[int, str], int]:
        return {
            (site.line, site.text): site.term
            for site in self.builder.sites
            if site.edge_type is f.REFERENCES
        }

    @cached_property
    def _definitions(self) -> dict[int, str]:
        definitions = self.builder.definitions
        return {
            whole.id: key
            for key, whole in reversed(self.builder.wholes.items())
            if definitions[key].kind
        }
