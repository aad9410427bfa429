"""Cuts a script into statements as a database's own client does, and passes quickly over rows of data."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from graphy_producers.sql.tokens import BROKEN, Token, scan, string_pattern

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


@cache
def _data_patterns(dialect: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """An INSERT of plain values, and any statement that writes rows. The group of each ends with the table's name."""
    quoted, table = rf"""{string_pattern(dialect)}|"[^"\n]*+\"""", r"""[\w."`\[\]]++"""
    insert = r"(?:insert|replace)\s+(?:\w+\s+){0,2}into"
    value = rf"[\d\s,().+\-:\[\]]++|{quoted}|(?!select\b|insert\b|create\b)\w++(?!\()|now\(\)"
    plain = rf"({insert}\s+{table})\s*+(?:\([^()]*+\)\s*+)?values(?:{value})*+;"
    any_write = (
        rf"""((?:{insert}|update|delete\s+from)\s+{table})(?:[^;'"-]++|{quoted}|--[^\n]*|-)*+;"""
    )
    return re.compile(plain, re.IGNORECASE | re.DOTALL), re.compile(
        any_write, re.IGNORECASE | re.DOTALL
    )


class _Data:
    """Tells rows of data from code. Any write is data once a file has had more of them than people write."""

    def __init__(self, text: str, dialect: str) -> None:
        self._text, self._dialect = text, dialect
        self._written = 0

    def at(self, start: int) -> re.Match[str] | None:
        plain, any_write = _data_patterns(self._dialect)
        if match := plain.match(self._text, start):
            return match
        match = any_write.match(self._text, start)
        self._written += match.end() - start if match else 0
        return match if self._written > _MOST_WRITTEN else None


def statements(text: str, dialect: str) -> Iterator[Statement]:
    position, delimiter, filled = 0, ";", set()
    data, has_end_of_copy = _Data(text, dialect), True
    while first := next(scan(text, dialect, position), None):
        if (
            first.key in ("DELIMITER", "\\")
            or _is_alone(text, first, ("GO", "/"))
            or _is_dot_command(text, first)
        ):
            position = _line_end(text, first.start)
            if first.key == "DELIMITER":
                delimiter = "".join(text[first.end : position].split()[:1]) or ";"
        elif first.key in _WRITES and delimiter == ";" and (rows := data.at(first.start)):
            position = rows.end()
            if rows[1] not in filled:  # one use says as much as thousands
                filled.add(rows[1])
                yield Statement(list(scan(text, dialect, *rows.span(1))), position, is_data=True)
        else:
            statement = _statement(text, dialect, first.start, delimiter)
            position = max(statement.end, first.start + 1)
            if first.key == "COPY" and any(token.key == "STDIN" for token in statement.tokens):
                closing = _END_OF_COPY.search(text, position) if has_end_of_copy else None
                has_end_of_copy = closing is not None
                position = closing.end() if closing else position
            if statement.tokens:
                yield statement


def _statement(text: str, dialect: str, start: int, delimiter: str) -> Statement:
    tokens: list[Token] = []
    brackets = blocks = 0
    has_blocks, is_whole, first_stop = False, True, None
    for token in scan(text, dialect, start):
        key = token.key
        if delimiter != ";" and text.startswith(delimiter, token.start):
            return Statement(tokens, token.start + len(delimiter), is_whole and not brackets)
        if key == ";" and delimiter == ";":
            is_rule = brackets > 0 and any(each.key == "RULE" for each in tokens[1:4])
            if blocks <= 0 and not is_rule:
                return Statement(tokens, token.end, is_whole and not brackets)
            first_stop = first_stop or Statement(tokens[:], token.end, False)
        elif key == "CREATE" and tokens and delimiter == ";":
            if blocks > 0 and _NEXT_CREATE.match(text, token.start):
                break
            begins_line = text[token.start - 1] == "\n"
            if (
                begins_line and blocks <= 0 and tokens[0].key not in _MAY_HOLD_CREATE
            ):  # the semicolon is missing
                return Statement(tokens, tokens[-1].end, is_whole and not brackets)
        elif key == "GO" and tokens and _is_alone(text, token, ("GO",)):
            return Statement(tokens, tokens[-1].end, is_whole and not brackets)
        elif key in ("(", ")"):
            brackets += 1 if key == "(" else -1
        elif token.kind == BROKEN:
            is_whole = False
        elif not has_blocks:
            has_blocks = (
                key in _ROUTINES
                and 0 < len(tokens) < _HEAD
                and tokens[0].key == "CREATE"
                and not brackets
            )
        elif not brackets and (before := tokens[-1].key) != ".":
            if before == "END":
                blocks += key in _CLOSE_THEMSELVES
            blocks += (key == "BEGIN" or (key == "CASE" and before != "END")) - (key == "END")
        tokens.append(token)
    if blocks > 0 and first_stop:
        return first_stop
    return Statement(tokens, tokens[-1].end, is_whole and not brackets and blocks <= 0)


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _is_alone(text: str, token: Token, keys: tuple[str, ...]) -> bool:
    """`GO` and `/` end a batch in other vendors' scripts."""
    if token.key not in keys or text[token.start - 1 : token.start] not in ("", "\n"):
        return False
    return not text[token.end : _line_end(text, token.end)].strip()


def _is_dot_command(text: str, token: Token) -> bool:
    return token.key == "." and text[token.end : token.end + 1].isalpha()
