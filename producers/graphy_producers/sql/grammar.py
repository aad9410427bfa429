"""Asks sqlglot whether tokens are a statement in any dialect, once their holes are filled.

`SELECT * FROM a WHERE id IN {ids} {order}` is tried as `SELECT * FROM a WHERE id IN (filled)`.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import lru_cache

from graphy_producers.sql.engines import BIGQUERY, CLICKHOUSE, DUCKDB, SNOWFLAKE
from graphy_producers.sql.queries import RESERVED, words
from graphy_producers.sql.tokens import (
    BODY,
    END,
    HOLE,
    MYSQL,
    POSTGRES,
    QUOTED,
    SQLITE,
    STRING,
    SYMBOL,
    Token,
)

_WANT_A_VALUE = (RESERVED - words("ASC DESC END NULL DEFAULT")) | words(
    "UPDATE CALL TRUNCATE INTERVAL ZONE ESCAPE"
)
_QUOTE = "\1"  # stands for whichever quote a dialect puts around names
_FILLER = "filled"
_ENGINES_THAT_SQLGLOT_READS = frozenset({BIGQUERY, CLICKHOUSE, DUCKDB, SNOWFLAKE})


def parses(tokens: Sequence[Token], dialect: str = "", engine: str = "") -> bool:
    dialects = sorted((POSTGRES, MYSQL, SQLITE), key=lambda each: each != dialect)
    if engine in _ENGINES_THAT_SQLGLOT_READS:
        dialects.insert(0, engine)
    return _parses(_filled(tokens), tuple(dialects))


def _filled(tokens: Sequence[Token]) -> str:
    pieces = []
    before = END
    awaits_rows = bool(tokens) and tokens[0].key == "INSERT"
    for token, after in zip(tokens, [*tokens[1:], END], strict=False):
        if token.kind == HOLE:
            text = _filler(before, token, after, lacks_rows=awaits_rows and after is END)
        else:
            text = _portable(before, token, after)
        if token.key in ("VALUES", "SELECT", "SET"):
            awaits_rows = False
        if text:
            pieces.append(text)
            before = token
    return " ".join(pieces)


def _portable(before: Token, token: Token, after: Token) -> str:
    """The token, or one of the same grammar that sqlglot reads in every dialect."""
    if token.kind in (STRING, BODY):
        return "'1'"
    if token.kind == QUOTED:
        return f"{_QUOTE}name{_QUOTE}"
    if token.key == "REPLACE" and after.key == "INTO" and before is END:
        return "INSERT"
    if token.key == "IS" and after.key == "(":  # pgTAP's function
        return _FILLER
    if token.key == "CALL" and before is END:
        return "SELECT"
    return token.text


def _filler(before: Token, hole: Token, after: Token, lacks_rows: bool) -> str:
    """A value where the grammar wants one. Elsewhere a hole is an optional clause: nothing."""
    if before.key in ("IN", "VALUES"):
        return f"({_FILLER})"
    if before.key == "SET" and after.key not in ("=", "."):
        return f"{_FILLER} = 1"
    if before.key == "(" and after.key in ("SELECT", "WITH"):
        return ""
    if before.key == "UPDATE" and after is END:  # FOR UPDATE
        return ""
    follows_operator = before.kind == SYMBOL and before.key not in (")", "]", "*")
    if follows_operator or before.key in _WANT_A_VALUE or after.key == ".":
        return _FILLER
    if lacks_rows:
        return "VALUES (1)"
    if hole.text == "?" and after.kind in (STRING, HOLE):  # PostgreSQL's operator for JSON
        return "?"
    return _FILLER if before.key == "*" else ""


@lru_cache(maxsize=4096)
def _parses(sql: str, dialects: tuple[str, ...]) -> bool:
    # sqlglot warns of each statement that it knows only by its verb.
    logger = logging.getLogger("sqlglot")
    was_disabled = logger.disabled
    logger.disabled = True
    try:
        return any(_parses_in(sql, dialect) for dialect in dialects)
    finally:
        logger.disabled = was_disabled


def _parses_in(sql: str, dialect: str) -> bool:
    import sqlglot

    quote = "`" if dialect in (MYSQL, BIGQUERY) else '"'
    try:
        sqlglot.parse_one(sql.replace(_QUOTE, quote), read=dialect)
    except Exception:  # its parsers raise more than their own errors at nonsense
        return False
    return True
