"""Parses a stretch of a macro's tokens as code, so that its nodes have their places in the file.

For `assert!(cart.is_empty())`, the parser is given the whole file, but told to read only the range
of `cart.is_empty()` and that of a `;` which is kept after the file's end.
"""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node, Parser, Range

from graphy_producers.facts import Unreadable
from graphy_producers.syntax.trees import grammar, parse_with, parts

_MAX_REREADS = 20  # of the whole file: each level of macros inside macros is parsed once more
# Around a pattern, these make a whole expression.
_ARM_START = b"match 0{"
_ARM_END = b"=>0}"
# What the grammar fails on, and what it gets instead. The same length keeps each node in place.
_REWRITES = ((b"try!", b"trY!"), (b'unsafe extern "C" {', b'       extern "C" {'))


def readable(source: bytes) -> bytes:
    for written, given in _REWRITES:
        source = source.replace(written, given)
    return source


class Fragments:
    def __init__(self, source: bytes) -> None:
        self._size = len(source)
        self._buffer = bytearray(readable(source) + b";" + _ARM_END)
        self._parser = Parser(grammar("rust"))
        self._row_after = source.count(b"\n") + 1
        self._semicolon = self._after(0, 1)
        self._arm_end = self._after(1, len(_ARM_END))
        self._allowance = _MAX_REREADS * len(source)

    def items(self, tokens: Sequence[Node]) -> list[Node] | None:
        """The items or statements that the tokens spell, if they do."""
        root = self._parse(tokens, [], [self._semicolon])
        return [each for each in parts(root) if each.start_byte < self._size] if root else None

    def expression(self, tokens: Sequence[Node]) -> Node | None:
        found = self.items(tokens)
        if not found or len(found) > 1:
            return None
        (node,) = found
        if node.type == "expression_statement":
            return parts(node)[0]
        return node if node.type == "macro_invocation" else None

    def pattern(self, tokens: Sequence[Node]) -> Node | None:
        """With its guard, as an arm of a `match` has it."""
        size = len(_ARM_START)
        if not tokens or tokens[0].start_byte < size:
            return None
        # Ranges must be in order, so the arm's start is written over the file's for a moment.
        kept = self._buffer[:size]
        self._buffer[:size] = _ARM_START
        node = self._parse(tokens, [Range((0, 0), (0, size), 0, size)], [self._arm_end])
        self._buffer[:size] = kept
        while node and node.type != "match_arm":
            node = parts(node)[-1] if node.named_child_count else None
        return node.child_by_field_name("pattern") if node else None

    def _after(self, offset: int, size: int) -> Range:
        """A range of the text that follows the file in the buffer."""
        start = self._size + offset
        return Range((self._row_after, 0), (self._row_after, size), start, start + size)

    def _parse(
        self, tokens: Sequence[Node], before: list[Range], after: list[Range]
    ) -> Node | None:
        if not tokens or self._allowance < 0:
            return None
        first, last = tokens[0], tokens[-1]
        self._allowance -= last.end_byte - first.start_byte
        middle = Range(first.start_point, last.end_point, first.start_byte, last.end_byte)
        try:
            self._parser.included_ranges = [*before, middle, *after]
            root = parse_with(self._parser, self._buffer)
        except (Unreadable, ValueError):
            return None
        return None if root.has_error else root


def inside(tree: Node) -> list[Node]:
    """The tokens between a tree's brackets."""
    return [each for each in tree.children[1:-1] if not each.is_extra]


def split(tokens: Sequence[Node], separators: tuple[str, ...] = (",",)) -> list[list[Node]]:
    pieces: list[list[Node]] = [[]]
    for token in tokens:
        if token.type in separators:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]
