"""The columns that `CREATE TABLE` lists, and what `ALTER TABLE` does to them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphy_producers.sql.events import Name, Verb
from graphy_producers.sql.queries import words
from graphy_producers.sql.tokens import END, Cursor, Token, Written

_NO_COLUMN = words(
    "CHECK CONSTRAINT EXCLUDE FOREIGN FULLTEXT LIKE PARTITION PERIOD PRIMARY PROJECTION SPATIAL "
    "UNIQUE"
)
# Each begins an index in MySQL, and is a column's name elsewhere.
_MAY_BE_INDEX = words("INDEX KEY")
_CONDITIONS = words("IF NOT EXISTS")


class ColumnAction(NamedTuple):
    verb: Verb
    name: Name
    written: Written  # the name that it has from now on
    tokens: Sequence[Token]


def listed_in(definitions: Sequence[Token]) -> list[ColumnAction]:
    """`definitions` is what stands in the brackets."""
    return [action for piece in _between_commas(definitions) for action in _defined(Cursor(piece))]


def altered_by(clauses: Sequence[Token]) -> list[ColumnAction]:
    """`clauses` is all that follows the table's name."""
    return [action for piece in _between_commas(clauses) for action in _altered(Cursor(piece))]


def _altered(cursor: Cursor) -> list[ColumnAction]:
    verb = cursor.peek().key
    cursor.position += 1
    is_column = cursor.take("COLUMN")
    cursor.skip(_CONDITIONS)
    if verb == "ADD":
        several = cursor.group()
        return listed_in(several) if several else _defined(cursor, is_column)
    is_other = not is_column and cursor.peek().key in _NO_COLUMN | _MAY_BE_INDEX
    if verb not in ("DROP", "RENAME", "CHANGE") or is_other or not (old := cursor.name()):
        return []
    if verb == "DROP":
        return [ColumnAction(Verb.DROP, old.name, old, cursor.tokens)]
    new = cursor.name() if verb == "CHANGE" or cursor.take("TO") else None
    return [ColumnAction(Verb.RENAME, old.name, new, cursor.tokens)] if new else []


def _defined(cursor: Cursor, is_column: bool = False) -> list[ColumnAction]:
    tokens = cursor.rest()
    if not is_column and (cursor.peek().key in _NO_COLUMN or _is_index(Cursor(tokens))):
        return []
    name = cursor.name()
    return [ColumnAction(Verb.ENSURE, name.name, name, tokens)] if name else []


def _is_index(cursor: Cursor) -> bool:
    """`KEY by_name (name)` is one. `key varchar(20)` is not, as its brackets hold a number."""
    if cursor.peek().key not in _MAY_BE_INDEX:
        return False
    cursor.position += 1 if cursor.peek(1).key == "(" else 2
    held = cursor.group()
    return bool(held and not held[0].text.isdigit()) or cursor.take("USING")


def _between_commas(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    cursor = Cursor(tokens)
    while cursor.peek() is not END:
        start = cursor.position
        if not cursor.seek(","):
            yield cursor.rest()
            return
        yield tokens[start : cursor.position - 1]
