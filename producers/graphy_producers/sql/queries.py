"""The tables and routines that tokens use, in queries and in the procedural code around them.

In `WITH a AS (SELECT * FROM b) INSERT INTO c SELECT f(x) FROM a`, the uses are `b`, `c` and `f`.
There is no grammar here: a name counts by the word before it, so broken text still gives some.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphy_producers.sql.events import FUNC, TABLE
from graphy_producers.sql.tokens import (
    HOLE,
    QUOTED,
    WORD,
    Cursor,
    Token,
    Written,
    identifier,
    written,
)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENDS_TABLES = words(
    "WHERE GROUP ORDER HAVING LIMIT OFFSET FETCH UNION INTERSECT EXCEPT WINDOW RETURNING SET FOR "
    "INTO SELECT VALUES LOOP THEN WHEN DO QUALIFY PREWHERE"
)
RESERVED = _ENDS_TABLES | words(
    "ALL AND ANY ARRAY AS ASC BETWEEN BY CASE CAST CHECK CONFLICT CROSS DEFAULT DESC DISTINCT ELSE "
    "ELSIF END EXISTS FILTER FROM FULL IF ILIKE IN INNER IS JOIN LATERAL LEFT LIKE NATURAL NOT "
    "NULL ON OR OUTER OVER PRIMARY RETURN RIGHT SOME TABLE TO UNIQUE USING WITH"
)
# These stand before a bracket, and are no routine of a schema.
_NOT_ROUTINES = RESERVED | words(
    "KEY INDEX ROW CHAR VARCHAR NUMERIC DECIMAL INT BIGINT TINYINT TIMESTAMP DATETIME ENUM VARYING "
    "COUNT COALESCE NOW"
)
_BEFORE_NO_CALL = words("AS KEY INDEX UNIQUE CONSTRAINT :: FUNCTION PROCEDURE VIEW USING")
_BEFORE_NO_STATEMENT = words("FOR ON DO KEY OR BEFORE AFTER OF GRANT REVOKE , .")
_BEFORE_A_QUERY = words("AS UNION INTERSECT EXCEPT ALL (")
_MODIFIERS = words("ONLY LATERAL LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK IGNORE")
_CONFLICTS = _MODIFIERS | words("OR REPLACE ROLLBACK ABORT FAIL")
_NO_TABLES = words("DUAL STDIN STDOUT")
_EXISTENCE = words("IF NOT EXISTS")
_TEMPORARY = words("TEMP TEMPORARY")


class Use(NamedTuple):
    kind: str  # TABLE, which may prove to be a view, or FUNC
    written: Written
    is_write: bool = False
    is_optional: bool = False  # it may as well be a built-in function or type
    fills: Written | None = None  # in `INSERT INTO a SELECT * FROM b`, the use of `b` fills `a`


@dataclass(slots=True)
class _Level:
    """What is known inside one pair of brackets."""

    verb: str = ""
    in_tables: bool = False  # a comma is followed by another table
    ctes: set[str] = field(default_factory=set)
    is_recursive: bool = False  # its WITH is
    defines: str = ""  # the CTE whose query this is
    first_use: int = 0  # how many uses were found before its statement began
    filled: Written | None = None  # the table that its INSERT, UPDATE or MERGE writes


def uses(tokens: Sequence[Token], temporary: set[str]) -> list[Use]:
    """`temporary` holds the names of temporary tables, and gains those that these tokens make."""
    return _Reader(tokens, temporary).read()


def filling(table: Written, found: Sequence[Use]) -> list[Use]:
    """The same uses, with each other table among them marked as a source of this one's rows."""

    def is_source(use: Use) -> bool:
        return use.kind == TABLE and not use.fills and use.written.name != table.name

    return [use._replace(fills=table) if is_source(use) else use for use in found]


class _Reader(Cursor):
    def __init__(self, tokens: Sequence[Token], temporary: set[str]) -> None:
        super().__init__(tokens)
        self._temporary = temporary
        self._levels = [_Level()]
        self._found: list[Use] = []

    def read(self) -> list[Use]:
        while self.position < len(self.tokens):
            start, token, before = self.position, self.peek(), self.peek(-1).key
            self.position += 1
            is_name = token.kind in (WORD, QUOTED) and before != "."
            if token.key == "(":
                self._open(_Level())
            elif token.key == ")" and len(self._levels) > 1:
                self._close_bracket()
            elif token.key == ";":
                self._end_statement()
            elif token.key == "," and self._levels[-1].in_tables:
                self._source()
            elif is_name and not self._keyword(token.key, before):
                self.position = start
                self._name(before)
        self._end_statement()
        return self._found

    def _close_bracket(self) -> None:
        if cte := self._close().defines:
            self._levels[-1].ctes.add(cte)
            if self.take(","):
                self._cte()

    def _open(self, level: _Level) -> None:
        level.first_use = len(self._found)
        self._levels.append(level)

    def _close(self) -> _Level:
        level = self._levels.pop()
        if level.filled:
            self._found[level.first_use :] = filling(level.filled, self._found[level.first_use :])
        return level

    def _end_statement(self) -> None:
        while self._levels:
            self._close()
        self._open(_Level())

    def _note_filled(self, level: _Level, count: int, before: str) -> None:
        """`count` uses had been found before the written table was read."""
        if len(self._found) > count:
            level.filled = self._found[count].written
            follows_ctes = level.ctes and before == ")"
            if not follows_ctes:  # what came before is a condition, or a loop's query
                level.first_use = count

    def _keyword(self, key: str, before: str) -> bool:
        """Reads what the word introduces. False if it is no keyword here, and so may be a name."""
        level = self._levels[-1]
        may_begin_statement = before not in _BEFORE_NO_STATEMENT
        if key in _ENDS_TABLES:
            level.in_tables = False
        if key in ("SELECT", "PERFORM") or (key == "DELETE" and may_begin_statement):
            level.verb = key
        elif key == "WITH":
            if not level.filled:
                level.first_use = len(self._found)
            self._cte()
        elif key == "FROM":
            self._from(level, before)
        elif key in ("JOIN", "STRAIGHT_JOIN") and before not in ("SELECT", "ARRAY"):
            self._source()
        elif key == "USING" and level.verb in ("DELETE", "MERGE") and self.peek().key != "(":
            level.in_tables = True
            self._source()
        elif key in ("INSERT", "REPLACE", "MERGE") and may_begin_statement:
            self._insert(level, key, before)
        elif key == "UPDATE" and may_begin_statement:
            self._update(level, before)
        elif key == "TRUNCATE" and may_begin_statement:
            self.take("TABLE")
            self._tables(is_write=True)
        elif key in ("TABLE", "TABLES", "VIEW"):
            self._after_table_word(before)
        elif key == "REFERENCES" or (key == "LIKE" and before == "("):
            self._table()
        elif key in ("SETOF", "RETURNS") and self.peek().key != "SETOF":
            self._table(is_optional=True)
        elif key == "CALL" and self._is_at_procedure():
            self._add(FUNC, self.name())
        else:
            return key in RESERVED
        return True

    def _from(self, level: _Level, before: str) -> None:
        """Not that of EXTRACT, FETCH or IS DISTINCT FROM."""
        is_comparison = before == "DISTINCT" and self.peek(-3).key in ("IS", "NOT")
        if level.verb and not is_comparison:
            level.in_tables = True
            self._source(is_write=level.verb == "DELETE")

    def _insert(self, level: _Level, verb: str, before: str) -> None:
        count = len(self._found)
        self.skip(_CONFLICTS)
        may_omit_into = verb == "INSERT" and self.peek(1).key in ("(", "SET", "VALUES", "SELECT")
        if self.take("INTO") or may_omit_into:
            level.verb, level.in_tables = verb, False
            self._table(is_write=True)
            self._note_filled(level, count, before)

    def _update(self, level: _Level, before: str) -> None:
        count = len(self._found)
        self.skip(_CONFLICTS)
        if self.peek().key != "SET":  # else it is part of a MERGE
            level.verb, level.in_tables = "UPDATE", True
            self._source(is_write=True)
            self._note_filled(level, count, before)

    def _is_at_procedure(self) -> bool:
        return self.peek().kind in (WORD, QUOTED) and self.peek(1).key in ("(", ".", ";", "")

    def _after_table_word(self, before: str) -> None:
        if before in ("CREATE", "UNLOGGED") or before in _TEMPORARY:
            self.skip(_EXISTENCE)
            if made := self.name():
                self._temporary.add(made.name.name)
        elif before in ("ALTER", "DROP", "LOCK", "MATERIALIZED", "ANALYZE", "OPTIMIZE", "INTO"):
            self.skip(_EXISTENCE)
            self.take("CONCURRENTLY")
            self._tables(is_write=before != "LOCK")
        elif before in _BEFORE_A_QUERY:  # `TABLE t` is short for `SELECT * FROM t`
            self._table()

    def _cte(self) -> None:
        start = self.position
        is_recursive = self.take("RECURSIVE")
        name = self.parts()
        self.group()
        if len(name) == 1 and self.take("AS"):
            self.take("NOT")
            self.take("MATERIALIZED")
            if self.take("("):
                cte, level = identifier(name[0]).lower(), self._levels[-1]
                # Only a recursive one sees itself: `WITH a AS (SELECT * FROM a)` reads the table.
                level.is_recursive |= is_recursive
                if level.is_recursive:
                    level.ctes.add(cte)
                self._open(_Level(defines=cte))
                return
        self.position = start

    def _source(self, is_write: bool = False) -> None:
        """After FROM or JOIN: a table, a function, or brackets around a query or a join."""
        self.skip(_MODIFIERS)
        while self.peek().key == "(" and self.peek(1).key not in ("SELECT", "WITH", "VALUES"):
            self.position += 1
            self._open(_Level("SELECT", in_tables=True))
        start = self.position
        is_call = bool(self.parts()) and self.peek().key == "("
        self.position = start
        if not is_call:
            self._table(is_write)

    def _tables(self, is_write: bool) -> None:
        self._table(is_write)
        while self.take(","):
            self._table(is_write)

    def _table(self, is_write: bool = False, is_optional: bool = False) -> None:
        self.take("ONLY")
        first = self.peek().key
        if (first in RESERVED or first in _NO_TABLES) and self.peek(1).key != ".":
            return
        found = self.name()
        if found and not found.name.schema:
            name = found.name.name
            if name in self._temporary or any(name.lower() in level.ctes for level in self._levels):
                return
        self._add(TABLE, found, is_write, is_optional)

    def _name(self, before: str) -> None:
        """A call, or a table that lends its type, as in `orders%ROWTYPE` and `orders.id%TYPE`."""
        parts = self.parts()
        following = self.peek()
        is_qualified = len(parts) > 1
        if following.key == "(":
            is_builtin = not is_qualified and parts[0].key in _NOT_ROUTINES
            is_alias = before in _BEFORE_NO_CALL and not (before == "AS" and is_qualified)
            if not is_builtin and not is_alias and parts[0].kind != HOLE:
                self._add(
                    FUNC, written(parts), is_optional=not is_qualified and before != "PERFORM"
                )
        elif following.key == "%" and self.peek(1).key in ("ROWTYPE", "TYPE"):
            table = parts if self.peek(1).key == "ROWTYPE" else parts[:-1]
            self._add(TABLE, written(table), is_optional=True)

    def _add(
        self, kind: str, found: Written | None, is_write: bool = False, is_optional: bool = False
    ) -> None:
        if found:
            self._found.append(Use(kind, found, is_write, is_optional))
