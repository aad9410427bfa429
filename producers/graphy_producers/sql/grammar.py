"""Asks sqlglot whether tokens are a statement in any of the dialects, once their holes are filled with something."""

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
    pieces, before, opened = [], END, 0
    for position, token in enumerate(tokens):
        after = tokens[position + 1] if position + 1 < len(tokens) else END
        text = token.text
        if token.kind == HOLE:
            text = _filler(
                before, token, after, tokens[0].key == "INSERT" and not opened and after is END
            )
        elif token.kind in (STRING, BODY):
            text = "'1'"
        elif token.kind == QUOTED:
            text = f"{_QUOTE}name{_QUOTE}"
        elif token.key == "REPLACE" and after.key == "INTO" and before is END:
            text = "INSERT"
        elif token.key == "IS" and after.key == "(":  # pgTAP's function
            text = _FILLER
        elif token.key == "CALL" and before is END:
            text = "SELECT"
        opened += token.key in ("VALUES", "SELECT", "SET")
        if text:
            pieces.append(text)
            before = token
    return " ".join(pieces)


def _filler(before: Token, hole: Token, after: Token, lacks_rows: bool) -> str:
    """A value where the grammar wants one. Elsewhere a hole is an optional clause, and is left out."""
    if before.key in ("IN", "VALUES"):
        return f"({_FILLER})"
    if before.key == "SET" and after.key not in ("=", "."):
        return f"{_FILLER} = 1"
    if before.key == "(" and after.key in ("SELECT", "WITH"):
        return ""
    if before.key == "UPDATE" and after is END:  # FOR UPDATE
        return ""
    if (
        before.key in _WANT_A_VALUE
        or (before.kind == SYMBOL and before.key not in (")", "]", "*"))
        or after.key == "."
    ):
        return _FILLER
    if lacks_rows:
        return "VALUES (1)"
    return (
        "?"
        if hole.text == "?" and after.kind in (STRING, HOLE)
        else _FILLER
        if before.key == "*"
        else ""
    )


@lru_cache(maxsize=4096)
def _parses(sql: str, dialects: tuple[str, ...]) -> bool:
    import sqlglot

    logger = logging.getLogger("sqlglot")
    was_disabled, logger.disabled = (
        logger.disabled,
        True,
    )  # it warns of each statement that it knows only by its verb
    try:
        for dialect in dialects:
            try:
                sqlglot.parse_one(
                    sql.replace(_QUOTE, "`" if dialect in (MYSQL, BIGQUERY) else '"'), read=dialect
                )
            except Exception:  # its parsers raise more than their own errors at nonsense
                continue
            return True
        return False
    finally:
        logger.disabled = was_disabled
