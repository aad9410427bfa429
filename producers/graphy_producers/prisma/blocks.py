"""A schema's text as blocks of statements. Each statement is one line, or goes on inside brackets.

The tree-sitter grammar rejects views, mapped enum values and `@@index([a(sort: Desc)])`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|@{0,2}[\w.-]+|\S', re.DOTALL)
_OPENINGS = ("model", "view", "type", "enum", "generator", "datasource")


class Token(NamedTuple):
    text: str
    line: int
    column: int

    @property
    def is_string(self) -> bool:
        return self.text.startswith('"')

    @property
    def content(self) -> str:
        return self.text.strip('"')


class Statement(NamedTuple):
    tokens: list[Token]
    doc: str

    def attribute(self, name: str) -> list[Token]:
        """What stands between the parentheses of an attribute such as `@map`."""
        texts = [token.text for token in self.tokens]
        start = texts.index(name) + 1 if name in texts else len(texts)
        if texts[start : start + 1] != ["("]:
            return []
        depth = 0
        for position in range(start, len(texts)):
            depth += {"(": 1, ")": -1}.get(texts[position], 0)
            if not depth:
                return self.tokens[start + 1 : position]
        return self.tokens[start + 1 :]


class Block(NamedTuple):
    keyword: str
    name: Token
    doc: str
    statements: list[Statement]
    end_line: int


class Schema(NamedTuple):
    blocks: list[Block]
    problem: str


def read(text: str) -> Schema:
    blocks: list[Block] = []
    is_open, broken_lines = False, []
    for statement in _statements(text):
        first, *rest = statement.tokens
        if first.text in _OPENINGS and len(rest) == 2 and rest[1].text == "{":
            if is_open:
                broken_lines.append(first.line)
            blocks.append(Block(first.text, rest[0], statement.doc, [], first.line))
            is_open = True
        elif not is_open:
            broken_lines.append(first.line)
        else:
            blocks[-1] = blocks[-1]._replace(end_line=statement.tokens[-1].line)
            is_open = first.text != "}"
            if is_open:
                blocks[-1].statements.append(statement)
    if is_open:
        broken_lines.append(blocks[-1].end_line)
    return Schema(blocks, f"syntax error at line {broken_lines[0]}" if broken_lines else "")


def _statements(text: str) -> Iterator[Statement]:
    tokens: list[Token] = []
    doc: list[str] = []
    depth = 0
    for token in _tokens(text):
        last = tokens[-1] if tokens else token
        is_on_new_line = token.line > last.line and depth <= 0
        if tokens and (is_on_new_line or token.text == "}" or last.text in ("{", "}")):
            yield Statement(tokens, "\n".join(doc))
            tokens, doc, depth = [], [], 0
        if token.text.startswith("///"):
            doc.append(token.text.removeprefix("///").strip())
        elif not token.text.startswith(("//", "/*")):
            tokens.append(token)
            depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(token.text, 0)
    if tokens:
        yield Statement(tokens, "\n".join(doc))


def _tokens(text: str) -> Iterator[Token]:
    line, counted = 1, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield Token(match[0], line, counted - text.rfind("\n", 0, counted))
