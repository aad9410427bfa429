"""The tables and routines that a string in a program names, if it is SQL and not a sentence."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers.sql import events as e
from graphy_producers.sql import grammar
from graphy_producers.sql.engines import engine_of
from graphy_producers.sql.events import Verb
from graphy_producers.sql.prose import is_prose
from graphy_producers.sql.queries import Use, filling, words
from graphy_producers.sql.splitting import statements
from graphy_producers.sql.statements import QUERY_VERBS, Action, Script, Unreadable
from graphy_producers.sql.tokens import (
    HOLE,
    MYSQL,
    SYMBOL,
    Token,
    dialect_of,
    nesting,
    scan,
)

# A statement with one of these verbs says nothing without one of these words.
_NEEDS = {
    "UPDATE": words("SET"),
    "INSERT": words("VALUES VALUE SELECT SET"),
    "DELETE": words("FROM"),
    "REPLACE": words("VALUES SELECT SET"),
    "CALL": words("("),
    "COPY": words("STDIN STDOUT ("),
    "WITH": words("("),
    "MERGE": words("USING"),
}
_CLAUSES = words("SELECT FROM WHERE JOIN GROUP ORDER UNION INSERT UPDATE SET VALUES =")
_PLAINLY_SQL = 4  # different clauses
_SPLICE = "\0"  # stands for text that the program puts in


def engine_in(content: str) -> str:
    return engine_of(list(scan(content, _dialect(content))))


def _dialect(content: str) -> str:
    return MYSQL if "\\" in content else dialect_of(content)


def uses_in(content: str) -> list[Use]:
    dialect = _dialect(content)
    if content[-1] in " \n(=,":  # the program goes on to add the rest
        content += _SPLICE
    script = Script(content, dialect)
    found: list[Use] = []
    for statement in statements(content, dialect):
        tokens = _from_the_verb(statement.tokens)
        if not tokens:
            continue
        if tokens[-1].text == _SPLICE and tokens[-1].end == len(content):
            tokens = _with_brackets_closed(tokens)
        try:
            actions = script.read(tokens)
        except Unreadable:
            return found
        named = [use for action in actions for use in _named(action)]
        if named and (statement.is_data or _is_sql(tokens, named, dialect)):
            found += named
    return found


def _named(action: Action) -> list[Use]:
    """A program's CREATE, RENAME or DROP changes no schema here. It only uses its subject."""
    subject = action.subject
    if not subject or action.kind == e.TRIGGER or action.verb is Verb.ALTER:
        return [*action.mentions, *action.needs, *action.runs]
    if action.verb is Verb.RENAME:
        subject = subject._replace(name=action.other)
    needs = action.needs
    if action.kind == e.TABLE and action.query:  # CREATE TABLE AS
        needs = filling(subject, needs)
    kind = e.FUNC if action.kind == e.FUNC else e.TABLE
    use = Use(kind, subject, is_write=True, is_optional=True)
    return [use, *action.mentions, *needs, *action.runs]


def _from_the_verb(tokens: list[Token]) -> list[Token]:
    """Without the EXPLAIN or the holes that come before it."""
    if tokens[0].key != "EXPLAIN" and tokens[0].kind != HOLE:
        return tokens
    return next((tokens[at:] for at, token in enumerate(tokens) if token.key in QUERY_VERBS), [])


def _with_brackets_closed(tokens: Sequence[Token]) -> list[Token]:
    closing = Token(SYMBOL, ")", ")", tokens[-1].end)
    return [*tokens, *[closing] * sum(map(nesting, tokens))]


def _is_sql(tokens: Sequence[Token], named: Sequence[Use], dialect: str) -> bool:
    keys = {token.key for token in tokens}
    if _lacks_a_clause(tokens, keys) or is_prose(tokens, named):
        return False
    engine = engine_of(tokens)
    if grammar.parses(tokens, dialect, engine):
        return True
    # A hole may be any syntax. So it is enough that the rest is plainly SQL, or parses up to it.
    is_plainly_sql = len(keys & _CLAUSES) >= _PLAINLY_SQL and keys >= {"(", ")", ","}
    if is_plainly_sql and any(map(_is_spliced, tokens)):
        return True
    looks_like_code = tokens[0].text.isupper() or keys & {"=", "*", "WHERE", "JOIN"}
    head = _up_to_a_splice(tokens, named)
    if not head or not looks_like_code:
        return False
    return grammar.parses(_with_brackets_closed(head), dialect, engine)


def _lacks_a_clause(tokens: Sequence[Token], keys: set[str]) -> bool:
    verb = tokens[0].key
    if verb == "INSERT" and "INTO" in keys and any(token.kind == HOLE for token in tokens[3:5]):
        return False  # the program adds the rows after the table's name
    return verb in _NEEDS and keys.isdisjoint(_NEEDS[verb])


def _up_to_a_splice(tokens: Sequence[Token], named: Sequence[Use]) -> Sequence[Token]:
    """With the first one that follows a use. Empty if there is none."""
    starts = [use.written.at.start for use in named if not use.is_optional]
    first_use = min(starts, default=tokens[-1].start)
    for position, token in enumerate(tokens):
        if token.start > first_use and _is_spliced(token):
            return tokens[: position + 1]
    return ()


def _is_spliced(token: Token) -> bool:
    """Text such as `{where}` or `%s`, and not a parameter such as `?`, which is always a value."""
    return token.kind == HOLE and token.text.endswith((_SPLICE, "}", "s"))
