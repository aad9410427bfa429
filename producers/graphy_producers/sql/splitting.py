"""Cuts a script into statements as a database's client does, and passes quickly over rows of data.

A `;` ends a statement, but not in the `BEGIN ... END` of a routine, nor after `DELIMITER //`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from graphy_producers.sql.tokens import BROKEN, Token, nesting, scan, string_pattern

_ROUTINES = frozenset({"FUNCTION", "PROCEDURE", "TRIGGER", "EVENT"})
_HEAD = 14  # tokens within which a CREATE says what it makes
_CLOSE_THEMSELVES = frozenset({"IF", "LOOP", "WHILE", "REPEAT"})
_MAY_HOLD_CREATE = frozenset({"GRANT", "REVOKE", "EXPLAIN"})
_WRITES = frozenset({"INSERT", "REPLACE", "UPDATE", "DELETE"})
_MOST_WRITTEN = 100_000  # characters
_END_OF_COPY = re.compile(r"^\\\.$", re.MULTILINE)
_NEXT_CREATE = re.compile(
    r"create\s+(?:or\s+replace\s+)?(?:definer|function|procedure|trigger)\b", re.IGNORECASE
)


class Statement(NamedTuple):
    tokens: list[Token]
    end: int  # of its text, which for rows of data lies beyond its tokens
    is_whole: bool = True
    is_data: bool = False


class _Writes(NamedTuple):
    """The group `head` of each ends with the table's name."""

    of_plain_values: re.Pattern[str]
    of_any_kind: re.Pattern[str]


@cache
def _write_patterns(dialect: str) -> _Writes:
    quoted = rf"""{string_pattern(dialect)}|"[^"\n]*+\""""
    table = r"""[\w."`\[\]]++"""
    insert = r"(?:insert|replace)\s+(?:\w+\s+){0,2}into"
    columns = r"\s*+(?:\([^()]*+\)\s*+)?"
    value = rf"[\d\s,().+\-:\[\]]++|{quoted}|(?!select\b|insert\b|create\b)\w++(?!\()|now\(\)"
    anything = rf"""[^;'"-]++|{quoted}|--[^\n]*|-"""
    plain = rf"(?P<head>{insert}\s+{table}){columns}values(?:{value})*+;"
    any_kind = rf"(?P<head>(?:{insert}|update|delete\s+from)\s+{table})(?:{anything})*+;"
    flags = re.IGNORECASE | re.DOTALL
    return _Writes(re.compile(plain, flags), re.compile(any_kind, flags))


class _Data:
    """Tells rows of data from code. Any write is data once a file has more than people write."""

    def __init__(self, text: str, dialect: str) -> None:
        self._text = text
        self._dialect = dialect
        self._written = 0
        self._has_end_of_copy = True  # once a search has failed, later ones would too

    def write_at(self, start: int) -> re.Match[str] | None:
        patterns = _write_patterns(self._dialect)
        if match := patterns.of_plain_values.match(self._text, start):
            return match
        if match := patterns.of_any_kind.match(self._text, start):
            self._written += match.end() - start
        return match if self._written > _MOST_WRITTEN else None

    def end_of_copy(self, start: int) -> int:
        """Where the rows that follow a `COPY ... FROM STDIN` stop."""
        if self._has_end_of_copy and (closing := _END_OF_COPY.search(self._text, start)):
            return closing.end()
        self._has_end_of_copy = False
        return start


def statements(text: str, dialect: str) -> Iterator[Statement]:
    position = 0
    delimiter = ";"
    data = _Data(text, dialect)
    heads_seen = set()
    while first := next(scan(text, dialect, position), None):
        if _is_for_the_client(text, first):
            position = _line_end(text, first.start)
            if first.key == "DELIMITER":
                delimiter = next(iter(text[first.end : position].split()), ";")
        elif first.key in _WRITES and delimiter == ";" and (rows := data.write_at(first.start)):
            position = rows.end()
            if rows["head"] not in heads_seen:  # one use says as much as thousands
                heads_seen.add(rows["head"])
                head = list(scan(text, dialect, *rows.span("head")))
                yield Statement(head, position, is_data=True)
        else:
            statement = _statement(text, dialect, first.start, delimiter)
            position = max(statement.end, first.start + 1)
            if first.key == "COPY" and any(token.key == "STDIN" for token in statement.tokens):
                position = data.end_of_copy(position)
            if statement.tokens:
                yield statement


def _statement(text: str, dialect: str, start: int, delimiter: str) -> Statement:
    tokens: list[Token] = []
    brackets = blocks = 0  # how many are open
    is_routine = is_broken = False
    up_to_first_semicolon = None  # what to settle for if a block is never closed

    def ending_at(end: int) -> Statement:
        return Statement(tokens, end, is_whole=not is_broken and not brackets)

    for token in scan(text, dialect, start):
        key = token.key
        if delimiter != ";" and text.startswith(delimiter, token.start):
            return ending_at(token.start + len(delimiter))
        if key == ";" and delimiter == ";":
            is_in_rule = brackets > 0 and any(each.key == "RULE" for each in tokens[1:4])
            if blocks <= 0 and not is_in_rule:
                return ending_at(token.end)
            if not up_to_first_semicolon:
                up_to_first_semicolon = Statement(tokens.copy(), token.end, is_whole=False)
        elif key == "CREATE" and tokens and delimiter == ";":
            if blocks > 0 and _NEXT_CREATE.match(text, token.start):
                break
            begins_line = text[token.start - 1] == "\n"
            if begins_line and blocks <= 0 and tokens[0].key not in _MAY_HOLD_CREATE:
                return ending_at(tokens[-1].end)  # the semicolon is missing
        elif key == "GO" and tokens and _is_alone(text, token):
            return ending_at(tokens[-1].end)
        elif key in ("(", ")"):
            brackets += nesting(token)
        elif token.kind == BROKEN:
            is_broken = True
        elif brackets:
            pass
        elif is_routine:
            blocks += _block_change(tokens[-1].key, key)
        elif key in _ROUTINES:
            is_routine = 0 < len(tokens) < _HEAD and tokens[0].key == "CREATE"
        tokens.append(token)
    if blocks > 0:
        return up_to_first_semicolon or Statement(tokens, tokens[-1].end, is_whole=False)
    return ending_at(tokens[-1].end)


def _block_change(before: str, key: str) -> int:
    """BEGIN and CASE open a block, and END closes one. IF opens none, so `END IF` closes none."""
    if before == ".":  # a column's name
        return 0
    if key == "END":
        return -1
    if before == "END":
        return 1 if key == "BEGIN" or key in _CLOSE_THEMSELVES else 0
    return 1 if key in ("BEGIN", "CASE") else 0


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _is_alone(text: str, token: Token) -> bool:
    """On its line."""
    begins_line = token.start == 0 or text[token.start - 1] == "\n"
    return begins_line and not text[token.end : _line_end(text, token.end)].strip()


def _is_for_the_client(text: str, first: Token) -> bool:
    """MySQL's `DELIMITER`, a command of psql or sqlite3, or the `GO` or `/` that ends a batch."""
    if first.key in ("GO", "/"):
        return _is_alone(text, first)
    if first.key == ".":
        return text[first.end : first.end + 1].isalpha()
    return first.key in ("DELIMITER", "\\")
