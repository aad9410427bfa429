"""Tells sentences from SQL.

Many a sentence is a valid statement: in "select one from orders please", `please` is an alias.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from graphy_producers.sql.events import TABLE
from graphy_producers.sql.queries import RESERVED, Use, words
from graphy_producers.sql.statements import QUERIES
from graphy_producers.sql.tokens import END, HOLE, QUOTED, STRING, SYMBOL, WORD, Cursor, Token

_ENGLISH = words("A AN THE YOUR MY OUR THEIR THIS THESE THOSE EACH EVERY WHICH SOME ANY PLEASE")
_AFTERTHOUGHTS = words("POSSIBLE NEEDED NECESSARY APPLICABLE APPROPRIATE")  # as in "where possible"
_OPERATORS = words("* = ( < >")
_OF_DEFINITIONS = words("ADD DROP RENAME ALTER AS CASCADE IDENTITY")
_NO_ALIASES = RESERVED | words("CASCADE RESTRICT")
_LONGEST_IDLE_ALIAS = 2


def is_prose(tokens: Sequence[Token], named: Sequence[Use]) -> bool:
    """`named` has what the tokens would use, if they were SQL."""
    first, last = tokens[0], tokens[-1]
    if _is_punctuated(tokens):
        return True
    if any(_has_idle_alias(tokens, use) for use in named if use.kind == TABLE):
        return True
    has_syntax = any(token.kind in (QUOTED, STRING) or token.key in _OPERATORS for token in tokens)
    if has_syntax or first.text.isupper():
        return False
    if _is_in_sentence_case(tokens) or last.key in _AFTERTHOUGHTS:
        return True
    if first.key not in QUERIES:  # sqlglot accepts whatever follows such a verb
        goes_on = last.start > named[-1].written.at.start
        return goes_on and not any(token.key in _OF_DEFINITIONS for token in tokens[2:])
    if any(word.key in _ENGLISH and _is_plain_word(after) for word, after in pairwise(tokens)):
        return True
    return first.key == "SELECT" and _lacks_a_plain_column(tokens)


def _is_punctuated(tokens: Sequence[Token]) -> bool:
    before, last = tokens[-2:]
    keys = {token.key for token in tokens}
    is_question = last.text == "?" and before.kind != SYMBOL and before.key not in RESERVED
    has_colon_outside_slice = ":" in keys and "[" not in keys
    return is_question or last.key in (".", "!") or has_colon_outside_slice


def _is_in_sentence_case(tokens: Sequence[Token]) -> bool:
    """Whoever writes `Select` in SQL writes `From` too."""
    first, *rest = tokens
    has_titled_keyword = any(token.text.istitle() and token.key in RESERVED for token in rest)
    return first.text.istitle() and not has_titled_keyword


def _is_plain_word(token: Token) -> bool:
    return token.kind == WORD and token.key not in RESERVED


def _lacks_a_plain_column(tokens: Sequence[Token]) -> bool:
    """As in "select from orders", and in "select two items from orders"."""
    cursor = Cursor(tokens, 1)
    column, after = cursor.peek(), cursor.peek(1)
    return column.key == "FROM" or (_is_plain_word(column) and _is_plain_word(after))


def _has_idle_alias(tokens: Sequence[Token], use: Use) -> bool:
    """As in "delete from orders today": a last word, after the table, that nothing refers to."""
    table = use.written
    positions = (at for at, token in enumerate(tokens) if token.start == table.at.start)
    cursor = Cursor(tokens, next(positions, len(tokens)) + 1)
    alias, after = cursor.peek(), cursor.peek(1)
    if alias.kind != WORD or alias.key in _NO_ALIASES or len(alias.text) <= _LONGEST_IDLE_ALIAS:
        return False
    if alias.text.isupper() or table.name.name.startswith(alias.text):  # or a short form
        return False
    is_last = after is END or after.key == "," or (after.kind == HOLE and cursor.peek(2) is END)
    return is_last and sum(token.key == alias.key for token in tokens) == 1
