"""Parses a stretch of a macro's tokens as code, so that its nodes have their places in the file."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node, Parser, Range

from graphy_producers.facts import Unreadable
from graphy_producers.syntax.trees import grammar, parse_with, parts

_MAX_REREADS = 20  # of the whole file: each level of macros inside macros is parsed once more
_ARM_START, _ARM_END = b"match 0{", b"=>0}"
# Of one length, so that every node keeps its place: what the grammar fails on, and what it is given instead.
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
        self._end = source.count(b"\n") + 1
        self._allowance = _MAX_REREADS * len(source)

    def items(self, tokens: Sequence[Node]) -> list[Node] | None:
        """The items or statements that the tokens spell, if they do."""
        root = self._parse(tokens, [], [self._after(0, 1)])
        return [each for each in parts(root) if each.start_byte < self._size] if root else None

    def expression(self, tokens: Sequence[Node]) -> Node | None:
        found = self.items(tokens)
        if (
            not found
            or len(found) > 1
            or found[0].type not in ("expression_statement", "macro_invocation")
        ):
            return None
        return parts(found[0])[0] if found[0].type == "expression_statement" else found[0]

    def pattern(self, tokens: Sequence[Node]) -> Node | None:
        """With its guard, as an arm of a `match` has it."""
        size = len(_ARM_START)
        if not tokens or tokens[0].start_byte < size:
            return None
        kept, self._buffer[:size] = self._buffer[:size], _ARM_START
        node = self._parse(
            tokens, [Range((0, 0), (0, size), 0, size)], [self._after(1, len(_ARM_END))]
        )
        self._buffer[:size] = kept
        while node and node.type != "match_arm":
            node = parts(node)[-1] if node.named_child_count else None
        return node.child_by_field_name("pattern") if node else None

    def _after(self, offset: int, size: int) -> Range:
        return Range(
            (self._end, 0), (self._end, size), self._size + offset, self._size + offset + size
        )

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
