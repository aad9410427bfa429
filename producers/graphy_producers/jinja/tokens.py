"""Splits a template into its tags, and each tag into tokens. The two languages agree on both."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_OPENING = re.compile(r"\{[{%#]")
_CLOSINGS = {"{{": "}}", "{%": "%}", "{#": "#}"}
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\w+|[=!<>]=|[^\s\w]""", re.DOTALL)
_UNREAD_BLOCKS = {
    name: re.compile(rf"\{{%[-+]?\s*end{name}\b") for name in ("comment", "raw", "verbatim")
}


class Token(NamedTuple):
    text: str
    line: int
    column: int
    start: int

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def is_string(self) -> bool:
        return len(self.text) > 1 and self.text[0] in "\"'"

    def touches(self, following: Token) -> bool:
        return self.start + len(self.text) == following.start


class Tag(NamedTuple):
    is_statement: bool  # `{% ... %}`, and not `{{ ... }}`
    tokens: list[Token]  # never empty


def tags(text: str) -> Iterator[Tag]:
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    unclosed: set[str] = set()
    position = 0
    while opening := _OPENING.search(text, position):
        mark, position = opening[0], opening.end()
        end = -1 if mark in unclosed else text.find(_CLOSINGS[mark], position)
        if end < 0:
            unclosed.add(mark)
            continue
        # A style sheet may have `{#id`, and then no comment begins there.
        if mark == "{#" and text[position : position + 1].isalpha() and "\n" in text[position:end]:
            continue
        tokens = [] if mark == "{#" else _tokens(text, position, end, line_starts)
        position = end + 2
        if tokens and mark == "{%" and tokens[0].text in _UNREAD_BLOCKS:
            closing = _UNREAD_BLOCKS[tokens[0].text].search(text, position)
            position = closing.end() if closing else len(text)
        elif tokens:
            yield Tag(mark == "{%", tokens)


def _tokens(text: str, start: int, end: int, line_starts: list[int]) -> list[Token]:
    if text[start] in "-+":  # it trims the white space
        start += 1
    found = []
    for match in _TOKEN.finditer(text, start, end):
        line = bisect_right(line_starts, match.start())
        found.append(
            Token(match[0], line, match.start() - line_starts[line - 1] + 1, match.start())
        )
    return found
