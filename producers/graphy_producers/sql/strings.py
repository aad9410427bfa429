"""The tables and routines that a string in a program names, if it is SQL and not a sentence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from graphy_producers.sql import events as e
from graphy_producers.sql import grammar
from graphy_producers.sql.engines import engine_of
from graphy_producers.sql.queries import RESERVED, Use, filling, words
from graphy_producers.sql.splitting import statements
from graphy_producers.sql.statements import QUERIES, Action, Script, Unreadable
from graphy_producers.sql.tokens import (
    HOLE,
    MYSQL,
    QUOTED,
    STRING,
    SYMBOL,
    WORD,
    Cursor,
    Token,
    dialect_of,
    scan,
)

# A statement with one of these verbs says nothing without one of these words.
_NEEDS = {"UPDATE": words("SET"), "INSERT": words("VALUES VALUE SELECT SET"), "DELETE": words("FROM"),
          "REPLACE": words("VALUES SELECT SET"), "CALL": words("("), "COPY": words("STDIN STDOUT ("),
          "WITH": words("("), "MERGE": words("USING")}  # fmt: skip
_ENGLISH = words("A AN THE YOUR MY OUR THEIR THIS THESE THOSE EACH EVERY WHICH SOME ANY PLEASE")
_AFTERTHOUGHTS = words("POSSIBLE NEEDED NECESSARY APPLICABLE APPROPRIATE")  # as in "where possible"
_CLAUSES = words("SELECT FROM WHERE JOIN GROUP ORDER UNION INSERT UPDATE SET VALUES =")
_PLAINLY_SQL = 4  # different clauses
_LONGEST_IDLE_ALIAS = 2
_ENDINGS = words("CASCADE RESTRICT")


def engine_in(content: str) -> str:
    return engine_of(list(scan(content, _dialect(content))))


def _dialect(content: str) -> str:
    return MYSQL if "\\" in content else dialect_of(content)


def uses_in(content: str) -> list[Use]:
    dialect = _dialect(content)
    if content[-1] in " \n(=,":  # the program goes on to add the rest
        content += "\0"
    script = Script(content, dialect)
    found: list[Use] = []
    for statement in statements(content, dialect):
        tokens = _without_explain(statement.tokens)
        if (
            tokens
            and tokens[-1].kind == HOLE
            and tokens[-1].end == len(content)
            and tokens[-1].text == "\0"
        ):
            tokens = _finished(tokens)
        try:
            actions = script.read(tokens) if tokens else []
        except Unreadable:
            return found
        named = [use for action in actions for use in _named(action)]
        if named and (statement.is_data or _is_sql(tokens, named, dialect)):
            found += named
    return found


def _named(action: Action) -> list[Use]:
    subject = []
    if action.subject and action.kind != e.TRIGGER and action.verb != e.ALTER:
        written = (
            action.subject._replace(name=action.other)
            if action.verb == e.RENAME
            else action.subject
        )
        subject = [
            Use(
                e.FUNC if action.kind == e.FUNC else e.TABLE,
                written,
                is_write=True,
                is_optional=True,
            )
        ]
    needs = action.needs
    if subject and action.kind == e.TABLE and action.query:  # CREATE TABLE AS
        needs = filling(subject[0].written, needs)
    return [*subject, *action.mentions, *needs, *action.runs]


def _without_explain(tokens: list[Token]) -> list[Token]:
    """Nor the holes before the verb."""
    if tokens[0].key != "EXPLAIN" and tokens[0].kind != HOLE:
        return tokens
    return next(
        (tokens[at:] for at, token in enumerate(tokens) if token.key in QUERIES - {"("}), []
    )


def _finished(tokens: list[Token]) -> list[Token]:
    unclosed = sum((token.key == "(") - (token.key == ")") for token in tokens)
    return tokens + [Token(SYMBOL, ")", ")", tokens[-1].end)] * unclosed


def _is_sql(tokens: Sequence[Token], named: Sequence[Use], dialect: str) -> bool:
    keys = {token.key for token in tokens}
    needed = _NEEDS.get(tokens[0].key)
    has_rows_to_come = (
        tokens[0].key == "INSERT" and "INTO" in keys and any(t.kind == HOLE for t in tokens[3:5])
    )
    if (needed and not needed & keys and not has_rows_to_come) or _is_prose(tokens, named):
        return False
    engine = engine_of(tokens)
    if grammar.parses(tokens, dialect, engine):
        return True
    # A hole may stand for any piece of syntax. So it is enough that the rest is plainly SQL, or parses up to it.
    if (
        any(map(_is_spliced, tokens))
        and len(keys & _CLAUSES) >= _PLAINLY_SQL
        and keys >= {"(", ")", ","}
    ):
        return True
    first = min(
        (use.written.at.start for use in named if not use.is_optional), default=tokens[-1].start
    )
    cut = next(
        (at for at, token in enumerate(tokens) if _is_spliced(token) and token.start > first), None
    )
    is_plain = tokens[0].text.isupper() or bool(keys & {"=", "*", "WHERE", "JOIN"})
    if cut is None or not is_plain:
        return False
    return grammar.parses(_finished(list(tokens[: cut + 1])), dialect, engine)


def _is_spliced(token: Token) -> bool:
    return token.kind == HOLE and token.text[-1] in "\0}s"


def _is_prose(tokens: Sequence[Token], named: Sequence[Use]) -> bool:
    """Many a sentence is a valid statement: in "select one from orders please", `please` is an alias."""
    keys, (before, last) = {token.key for token in tokens}, tokens[-2:]
    is_question = last.text == "?" and before.kind != SYMBOL and before.key not in RESERVED
    if is_question or last.key in (".", "!") or (":" in keys and "[" not in keys):
        return True
    if any(_has_idle_alias(tokens, use) for use in named if use.kind == e.TABLE):
        return True
    has_syntax = any(
        token.kind in (QUOTED, STRING) or token.key in ("*", "=", "(", "<", ">") for token in tokens
    )
    if has_syntax or tokens[0].text.isupper():
        return False
    if tokens[0].text.istitle() and not any(
        token.text.istitle() and token.key in RESERVED for token in tokens[1:]
    ):
        return True
    if last.key in _AFTERTHOUGHTS:
        return True
    if tokens[0].key not in QUERIES:  # sqlglot accepts whatever follows such a verb
        return tokens[-1].start > named[-1].written.at.start and not _is_definition(tokens)
    is_english = any(
        a.key in _ENGLISH and b.kind == WORD and b.key not in RESERVED for a, b in pairwise(tokens)
    )
    return (
        is_english
        or (tokens[0].key, tokens[1].key) == ("SELECT", "FROM")
        or _has_bare_column_alias(tokens)
    )


def _is_definition(tokens: Sequence[Token]) -> bool:
    return any(
        token.key in ("ADD", "DROP", "RENAME", "ALTER", "AS", "CASCADE", "IDENTITY")
        for token in tokens[2:]
    )


def _has_bare_column_alias(tokens: Sequence[Token]) -> bool:
    """As in "select two items from orders"."""
    first = tokens[1:3]
    return (
        tokens[0].key == "SELECT"
        and sum(token.kind == WORD and token.key not in RESERVED for token in first) == 2
    )


def _has_idle_alias(tokens: Sequence[Token], use: Use) -> bool:
    """A word after the table's name that nothing refers to, and with which the statement ends or turns to prose."""
    position = next(
        (at for at, token in enumerate(tokens) if token.start == use.written.at.start), len(tokens)
    )
    cursor = Cursor(tokens, position + 1)
    alias, after = cursor.peek(), cursor.peek(1)
    if (
        alias.kind != WORD
        or alias.key in RESERVED | _ENDINGS
        or len(alias.text) <= _LONGEST_IDLE_ALIAS
    ):
        return False
    is_last = not after.kind or (after.kind == HOLE and not cursor.peek(2).kind) or after.key == ","
    is_short_form = use.written.name.name.startswith(alias.text)
    return (
        is_last
        and not is_short_form
        and not alias.text.isupper()
        and sum(token.key == alias.key for token in tokens) == 1
    )
