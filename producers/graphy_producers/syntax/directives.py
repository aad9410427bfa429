"""Comments that a compiler, a bundler or a test runner obeys, such as `//go:embed`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphy_producers.syntax.builder import Builder


class Directive(NamedTuple):
    text: str
    is_for_file: bool = False  # else it is for the definition below it, or the one around it


class Comment(NamedTuple):
    """One comment, or several on lines that follow each other."""

    text: str
    below: Node | None  # the code that comes next


def matching(pattern: re.Pattern[str], comment: Comment, is_for_file: bool) -> Iterator[Directive]:
    """The prose around a match, and the width of the spaces in it, count for nothing."""
    for match in pattern.finditer(comment.text):
        yield Directive(" ".join(match[0].split()), is_for_file)


def runs_of(builder: Builder, comments: Iterable[Node]) -> Iterator[list[Node]]:
    """Groups a file's comments, which must be in order, by the blocks that they form."""
    run: list[Node] = []
    for node in comments:
        if run and not _follows(builder, run[-1], node):
            yield run
            run = []
        run.append(node)
    if run:
        yield run


def _follows(builder: Builder, above: Node, below: Node) -> bool:
    gap = builder.source[above.end_byte : below.start_byte]
    return not gap.strip() and gap.count(b"\n") <= 1


def comment_of(builder: Builder, run: Sequence[Node], decorators: frozenset[str]) -> Comment:
    below = run[-1].next_named_sibling
    while below and (below.is_extra or below.type in decorators):
        below = below.next_named_sibling
    return Comment(builder.between(run[0].start_byte, run[-1].end_byte), below)
