"""Finds the strings that may be SQL in a Python or TypeScript file that has been walked.

    query = "SELECT * FROM " + TABLE
    query += f" WHERE id = {id}"

is one query, `SELECT * FROM orders WHERE id = ` and a hole. The finder searches the text, and
looks at the tree only where that hits, so a file without a query costs next to nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.syntax import bridges
from graphy_producers.syntax.bridges import HOLE
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.trees import parts

# A quote, and then a comment or one of SQL's verbs.
_OPENING = re.compile(
    rf"""["'`](?:[\s(]|\\[n\n])*+(?:--|/\*|(?i:{bridges.VERBS})[\s;(*\\])""".encode()
)
_DOTTED_NAME = re.compile(r"[\w.]+")
_MAX_PIECES = 400
# A string directly inside one of these is a docstring, a type or markup.
_HOLDERS_OF_NO_VALUE = ("expression_statement", "block", "module", "literal_type", "jsx_attribute")
_QUOTES = ("string_start", "string_end")
_FRAGMENTS = ("string_content", "string_fragment", "escape_sequence")
_WRAPPERS = ("parenthesized_expression", "as_expression")


class Grammar(NamedTuple):
    """The node types by which a language's tree says these things."""

    strings: frozenset[str]
    interpolation: str
    sum: str
    member: str
    list: str
    assignments: frozenset[str]
    addition: str


class _Text(NamedTuple):
    content: str
    holes: tuple[int, ...] = ()


def _joined(texts: Sequence[_Text], separator: str) -> _Text:
    holes = [hole for text in texts for hole in text.holes]
    return _Text(separator.join([text.content for text in texts]), tuple(holes))


class Finder:
    def __init__(self, builder: Builder, root: Node, grammar: Grammar) -> None:
        self._builder = builder
        self._root = root
        self._grammar = grammar
        self._reported: set[int] = set()  # the ids of whole expressions

    def report(self) -> None:
        for node in self._nodes_at(_OPENING, 0, len(self._builder.source)):
            string = node if node.type in self._grammar.strings else node.parent
            if string and string.type in self._grammar.strings:
                self._report_around(string)

    def _nodes_at(self, pattern: re.Pattern[bytes], start: int, end: int) -> Iterator[Node]:
        """The smallest node at the start of each match."""
        for match in pattern.finditer(self._builder.source, start, end):
            node = self._root.descendant_for_byte_range(match.start(), match.start() + 1)
            if node and node.type != "comment":
                yield node

    def _report_around(self, string: Node) -> None:
        whole = self._whole_sum(string)
        holder = whole.parent
        if not holder or holder.type in _HOLDERS_OF_NO_VALUE:
            return
        is_joined = holder.type == self._grammar.list and self._is_joined(holder)
        if is_joined:
            whole = holder
        if whole.id in self._reported:
            return
        if is_joined:
            text = _joined([self._text(item) for item in parts(whole)], " ")
        else:
            text = _joined([self._text(whole), *self._added_later(whole)], "")
        if not bridges.may_be_sql(text.content):  # the query is one piece of some other text
            whole, text = string, _Text(self._text(string).content)
        self._reported.add(whole.id)
        owner = self._owner(whole)
        holes = text.holes if any(text.holes) else ()
        bridges.string(self._builder, text.content, whole, holes, owner)
        for use in self._uses_in_inner_functions(whole, owner):
            bridges.string(self._builder, text.content, use, holes, self._owner(use))

    def _whole_sum(self, string: Node) -> Node:
        whole = string
        while (above := whole.parent) and (
            self._is_sum(above) or above.type == "parenthesized_expression"
        ):
            whole = above
        return whole

    def _owner(self, node: Node) -> str:
        """The innermost definition around a node.

        What a function assigns to a field is still the function's.
        """
        variable = f.TOP
        around: Node | None = node
        while around:
            if key := self._definitions.get(around.id):
                sort = self._builder.definitions[key].sort
                if sort == f.FUNCTION:
                    return key
                if sort == f.CLASS:
                    return variable or key
                variable = variable or key
            around = around.parent
        return variable

    def _text(self, expression: Node) -> _Text:
        """What an expression spells, with a hole for each piece that is not known here."""
        pieces: list[str] = []
        holes: list[int] = []
        pending = [expression]
        while pending and len(pieces) < _MAX_PIECES:
            node = pending.pop()
            if (inner := self._pieces_of(node)) is not None:
                pending += reversed(inner)
            elif (known := self._known_text(node)) is not None:
                pieces.append(known)
            else:
                pieces.append(HOLE)
                holes.append(self._term_of(node))
        return _Text("".join(pieces), tuple(holes))

    def _pieces_of(self, node: Node) -> list[Node] | None:
        """None for a node that is one piece."""
        if node.type in self._grammar.strings and self._has_interpolation(node):
            return [each for each in parts(node) if each.type not in _QUOTES]
        if node.type == self._grammar.interpolation or node.type in _WRAPPERS:
            return parts(node)[:1]
        return parts(node) if self._is_sum(node) else None

    def _known_text(self, piece: Node) -> str | None:
        if piece.type in self._grammar.strings:
            return self._content(piece)
        if piece.type in _FRAGMENTS:
            return bridges.unescaped(self._builder.text(piece))
        return self._constant(self._builder.text(piece)) if piece.type == "identifier" else None

    def _assigned_to(self, value: Node) -> Node | None:
        assignment = value.parent
        if assignment and assignment.type in self._grammar.assignments:
            return assignment.child(0)
        return None

    def _uses_in_inner_functions(self, value: Node, owner: str) -> Iterator[Node]:
        """A function's own constant is no node, so an inner function's use of it is a bridge."""
        builder, target = self._builder, self._assigned_to(value)
        if not target or not owner or builder.definitions[owner].sort != f.FUNCTION:
            return
        name, function = builder.text(target), builder.wholes[owner]
        if not name.isupper() or not name.isidentifier():
            return
        assignments = re.findall(rf"\b{name}\s*=(?!=)", builder.text(function))
        if len(assignments) != 1:
            return
        for use in self._nodes_at(re.compile(rf"\b{name}\b".encode()), *function.byte_range):
            if use.type == "identifier" and self._owner(use) != owner:
                yield use

    def _added_later(self, value: Node) -> Iterator[_Text]:
        """What the statements right after `query = "..."` add to it."""
        target, statement = self._assigned_to(value), value.parent
        if not target or not statement:
            return
        if statement.parent and statement.parent.type.endswith(("_statement", "_declaration")):
            statement = statement.parent
        while statement := statement.next_named_sibling:
            if statement.type == "comment":
                continue
            added = self._added_by(statement, self._builder.text(target))
            if not added:
                return
            yield self._text(added)

    def _added_by(self, statement: Node, variable: str) -> Node | None:
        """The `more` of `variable += more`."""
        addition = statement.child(0) if statement.type == "expression_statement" else statement
        if not addition or addition.type != self._grammar.addition:
            return None
        match parts(addition):
            case [left, right] if self._builder.text(left) == variable:
                return right
        return None

    def _is_joined(self, items: Node) -> bool:
        """As in Python's `" ".join([...])` and JavaScript's `[...].join(" ")`."""
        source = self._builder.source
        is_argument = source.endswith(b".join(", 0, items.start_byte)
        return is_argument or source.startswith(b".join(", items.end_byte)

    def _is_sum(self, node: Node) -> bool:
        if node.type == self._grammar.sum:
            operator = node.child_by_field_name("operator")
            return operator is not None and operator.type == "+"
        return node.type == "concatenated_string"

    def _has_interpolation(self, string: Node) -> bool:
        return any(child.type == self._grammar.interpolation for child in string.named_children)

    def _content(self, string: Node) -> str:
        opening, closing = string.children[0], string.children[-1]
        content = self._builder.between(opening.end_byte, closing.start_byte)
        is_raw = "r" in self._builder.text(opening).lower()
        return content if is_raw else bridges.unescaped(content)

    def _constant(self, name: str) -> str | None:
        """The name that an upper-case variable at the top of this file holds, if it is set once."""
        builder = self._builder
        whole = builder.wholes.get(name)
        if not whole or builder.definitions[name].sort != f.VARIABLE:
            return None
        if not name.isupper() or builder.is_defined_again(name):
            return None
        value = whole.child_by_field_name("right") or whole.child_by_field_name("value")
        if not value or value.type not in self._grammar.strings or self._has_interpolation(value):
            return None
        content = self._content(value)
        return content if _DOTTED_NAME.fullmatch(content) else None

    def _term_of(self, node: Node) -> int:
        """Of a name or a member, as the walk left it in a site."""
        name = parts(node)[-1] if node.type == self._grammar.member else node
        line = name.start_point.row + 1
        return self._terms_by_line_and_text.get((line, self._builder.brief(node)), f.NO_TERM)

    @cached_property
    def _terms_by_line_and_text(self) -> dict[tuple[int, str], int]:
        references = (site for site in self._builder.sites if site.edge_type is f.REFERENCES)
        return {(site.line, site.text): site.term for site in references}

    @cached_property
    def _definitions(self) -> dict[int, str]:
        """The key of each node, by the id of its syntax. Of several, the first counts."""
        definitions, wholes = self._builder.definitions, self._builder.wholes
        return {whole.id: key for key, whole in reversed(wholes.items()) if definitions[key].kind}
