"""What one statement does: what it creates, alters, renames or drops, and what it uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from graphy_producers.sql import columns, queries
from graphy_producers.sql import events as e
from graphy_producers.sql.columns import ColumnAction
from graphy_producers.sql.events import Name, Verb
from graphy_producers.sql.queries import Use, words
from graphy_producers.sql.signatures import signature_of
from graphy_producers.sql.tokens import (
    BODY,
    END,
    HOLE,
    MYSQL,
    STRING,
    SYMBOL,
    Cursor,
    Token,
    Written,
    identifier,
    inside,
)
from graphy_producers.syntax.bridges import may_be_sql

QUERIES = words("SELECT INSERT UPDATE DELETE WITH MERGE REPLACE VALUES (")
QUERY_VERBS = QUERIES - {"("}
_OTHER_VERBS = words(
    "ABORT ANALYZE ANALYSE ATTACH BEGIN CALL CHECK CHECKPOINT CLOSE CLUSTER COMMIT DEALLOCATE "
    "DECLARE DESC DESCRIBE DETACH DISCARD ELSE END EXEC EXECUTE EXPLAIN FETCH FLUSH IF IMPORT "
    "INSTALL LISTEN LOAD LOCK MOVE NOTIFY OPTIMIZE PRAGMA PREPARE PRINT REASSIGN REFRESH REINDEX "
    "RELEASE REPAIR RESET ROLLBACK SAVEPOINT SECURITY SET SHOW SOURCE START TABLE TRUNCATE "
    "UNLISTEN UNLOCK USE VACUUM"
)
_KINDS = {
    "TABLE": e.TABLE,
    "TABLES": e.TABLE,
    "VIEW": e.VIEW,
    "FUNCTION": e.FUNC,
    "PROCEDURE": e.FUNC,
    "ROUTINE": e.FUNC,
    "AGGREGATE": e.FUNC,
    "TRIGGER": e.TRIGGER,
}
_ON_A_TABLE = words("INDEX POLICY RULE")
_OTHER_OBJECTS = words(
    "ACCESS CAST COLLATION CONVERSION DATABASE DEFAULT DICTIONARY DOMAIN EVENT EXTENSION GROUP "
    "LANGUAGE LARGE OPERATOR OWNED PACKAGE PREPARE PUBLICATION ROLE SCHEMA SEQUENCE SERVER SESSION "
    "STATISTICS SUBSCRIPTION SYNONYM SYSTEM TABLESPACE TEXT TRANSFORM TYPE USER WRAPPER"
)
_OBJECTS = _KINDS.keys() | _ON_A_TABLE | _OTHER_OBJECTS
_MOST_MODIFIERS = 16
_PASSED_OVER = words("IF NOT EXISTS ONLY CONCURRENTLY")
_BEGINS_A_BODY = QUERY_VERBS | words("AS BEGIN RETURN")
_AFTER_A_VIEWS_QUERY = ("NO", "DATA", "CHECK", "LOCAL", "CASCADED")  # each follows a WITH
_RUNS_A_STRING = words("EXECUTE PREPARE := SET")


@dataclass(slots=True)
class Action:
    verb: Verb | None = None  # None for what only uses things
    kind: str = ""
    subject: Written | None = None
    other: Name = e.NO_NAME
    signature: str = ""
    mentions: list[Use] = field(default_factory=list)  # what the file uses
    needs: list[Use] = field(default_factory=list)  # what the subject depends on
    runs: list[Use] = field(default_factory=list)  # what its body looks up each time
    builds: list[Use] = field(default_factory=list)  # what strings in its body name
    columns: list[ColumnAction] = field(default_factory=list)
    header_end: int = 0  # where the signature stops, if before the statement does
    query: Sequence[Token] = ()  # the part that sqlglot should be able to parse
    comment: str = ""  # what COMMENT ON says of its one mention
    is_attachment: bool = False  # an index, a policy or a rule on the table that it mentions first


class Unreadable(Exception):
    """The statement is of no known form."""


class Script:
    """Reads the statements of one text, in order."""

    def __init__(self, text: str, dialect: str) -> None:
        self._text = text
        self._dialect = dialect
        self._temporary: set[str] = set()
        self._has_variables = dialect == MYSQL  # then these are what a SELECT puts its result INTO

    def read(self, tokens: Sequence[Token]) -> list[Action]:
        cursor, verb = Cursor(tokens, 1), tokens[0].key
        self._has_variables |= _opens_procedural_code(tokens)
        if verb in ("CREATE", "ALTER", "DROP"):
            return self._definition(cursor, verb)
        if verb == "RENAME":
            return list(_renames(cursor)) if cursor.take("TABLE") else []
        if verb == "DO":
            return list(self._block(tokens))
        if verb in ("COMMENT", "GRANT", "REVOKE"):
            return _about(cursor)
        if verb == "COPY":
            mentions = _mention(e.TABLE, cursor.name(), is_write=cursor.seek("FROM"))
            return [Action(mentions=mentions or self._uses(tokens))]
        if verb not in QUERIES and verb not in _OTHER_VERBS and tokens[0].kind != HOLE:
            raise Unreadable
        may_make_table = verb in ("SELECT", "WITH") and not self._has_variables
        if may_make_table and (made := self._select_into(cursor)):
            return [made]
        return [Action(mentions=self._uses(tokens), query=tokens if verb in QUERIES else ())]

    def _definition(self, cursor: Cursor, verb: str) -> list[Action]:
        modifiers, what = _object_word(cursor)
        cursor.skip(_PASSED_OVER)
        if what in _ON_A_TABLE:
            return self._on_a_table(cursor, what)
        if what not in _KINDS:
            return [Action(mentions=self._uses(cursor.tokens))]
        if verb == "CREATE":
            return self._create(cursor, _KINDS[what], modifiers)
        if verb == "ALTER":
            return self._alter(cursor, _KINDS[what])
        return self._drop(cursor, _KINDS[what])

    def _select_into(self, cursor: Cursor) -> Action | None:
        """`SELECT * INTO a FROM b` is `CREATE TABLE a AS SELECT * FROM b`."""
        if not cursor.seek("INTO"):
            return None
        into = cursor.position - 1
        is_temporary = cursor.take("TEMP") or cursor.take("TEMPORARY")
        cursor.take("UNLOGGED")
        cursor.take("TABLE")
        subject = cursor.name()
        if not subject or cursor.peek().key != "FROM":
            return None
        query = [*cursor.tokens[:into], *cursor.rest()]
        needs = self._uses(query)
        if is_temporary:
            self._temporary.add(subject.name.name)
            return Action(mentions=needs, query=query)
        return Action(Verb.CREATE, e.TABLE, subject, needs=needs, query=query)

    def _uses(self, tokens: Sequence[Token]) -> list[Use]:
        return queries.uses(tokens, self._temporary)

    def _on_a_table(self, cursor: Cursor, what: str) -> list[Action]:
        if not cursor.seek("TO" if what == "RULE" else "ON"):
            return []
        cursor.take("ONLY")
        table = _mention(e.TABLE, cursor.name())
        return [Action(mentions=table + self._uses(cursor.rest()), is_attachment=True)]

    def _create(self, cursor: Cursor, kind: str, modifiers: set[str]) -> list[Action]:
        verb = Verb.ENSURE if cursor.peek(-1).key == "EXISTS" else Verb.CREATE
        if cursor.peek().kind == STRING:  # SQLite allows it, and writes it in dumps
            string = cursor.peek()
            cursor.position += 1
            subject = Written(Name("", identifier(string)), string, string.text)
        elif found := cursor.name():
            subject = found
        elif cursor.peek(-1).kind == HOLE:
            return [Action(mentions=self._uses(cursor.rest()))]
        else:
            raise Unreadable
        lacks_name = kind == e.TABLE and subject.at.key in ("AS", "SELECT", "FROM", "WHERE")
        if lacks_name or cursor.peek() is END:
            raise Unreadable
        action = Action(verb, kind, subject)
        if kind == e.FUNC:
            self._routine(cursor, action)
        elif kind == e.TRIGGER:
            self._trigger(cursor, action)
        else:
            self._relation(cursor, action)
        if kind in (e.TABLE, e.VIEW) and modifiers & {"TEMP", "TEMPORARY"}:
            self._temporary.add(subject.name.name)
            return [Action(mentions=action.needs)]
        return [action]

    def _relation(self, cursor: Cursor, action: Action) -> None:
        action.needs = self._uses(cursor.rest())
        if action.kind == e.TABLE:
            action.columns = columns.listed_in(Cursor(cursor.rest()).group() or ())
        if action.kind == e.VIEW and cursor.take("TO") and (table := cursor.name()):
            # ClickHouse's materialized view writes its rows to a table.
            action.needs = queries.filling(table, action.needs)
            action.needs += _mention(e.TABLE, table, is_write=True)
        if cursor.take("LIKE") or cursor.take("PARTITION", "OF") or cursor.seek("INHERITS", "("):
            action.needs += _mention(e.TABLE, cursor.name())
            while cursor.take(","):
                action.needs += _mention(e.TABLE, cursor.name())
        elif cursor.seek("AS") and cursor.peek().key in QUERIES:
            action.header_end = cursor.peek(-1).start
            start = cursor.position
            has_ending = any(cursor.seek("WITH", word) for word in _AFTER_A_VIEWS_QUERY)
            end = cursor.position - 2 if has_ending else None
            action.query = cursor.tokens[start:end]
        elif action.kind == e.VIEW and not any(token.kind == HOLE for token in cursor.tokens):
            raise Unreadable

    def _routine(self, cursor: Cursor, action: Action) -> None:
        rest = list(cursor.rest())
        action.signature = signature_of(cursor.group() or ())
        opening = next((token for token in cursor.rest() if token.key in _BEGINS_A_BODY), END)
        action.header_end = opening.start
        language = identifier(cursor.peek()).lower() if cursor.seek("LANGUAGE") else "sql"
        is_sql = language in ("sql", "plpgsql")
        # A quoted body is replaced by its code.
        for position, token in enumerate(rest):
            if token.kind in (BODY, STRING) and rest[position - 1].key == "AS":
                body = inside(self._text, self._dialect, token) if is_sql else []
                rest[position : position + 1] = [Token(SYMBOL, ";", ";", token.start), *body]
                break
        self._body(rest, action)

    def _trigger(self, cursor: Cursor, action: Action) -> None:
        if not cursor.seek("ON") or not (table := cursor.name()):
            raise Unreadable
        action.other, action.needs = table.name, _mention(e.TABLE, table)
        rest = cursor.rest()
        if cursor.seek("EXECUTE", "FUNCTION") or cursor.seek("EXECUTE", "PROCEDURE"):
            action.needs += _mention(e.FUNC, cursor.name())
        elif cursor.seek("BEGIN"):
            action.header_end = cursor.peek(-1).start
        self._body(rest, action)

    def _body(self, tokens: Sequence[Token], action: Action) -> None:
        temporary = self._temporary | set(_transition_tables(tokens))
        action.runs = queries.uses(tokens, temporary)
        for string in _executed_strings(tokens):
            inner = inside(self._text, self._dialect, string)
            if inner and may_be_sql(f"{inner[0].text} "):
                action.builds += queries.uses(inner, temporary)

    def _alter(self, cursor: Cursor, kind: str) -> list[Action]:
        subject = cursor.name()
        if not subject or kind == e.TRIGGER or self._is_temporary(kind, subject):
            return []
        cursor.group()
        rest, mentions = cursor.rest(), _mention(kind, subject)
        renamed = None
        if cursor.take("SET", "SCHEMA") and (schema := cursor.name()):
            renamed = schema._replace(name=subject.name._replace(schema=schema.name.name.lower()))
        elif cursor.take("OWNER"):  # a dump says this of sequences too
            return [Action(mentions=[use._replace(is_optional=True) for use in mentions])]
        elif cursor.seek("RENAME"):
            renames_subject = cursor.take("TO") or cursor.take("AS") or cursor.peek(1) is END
            renamed = cursor.name() if renames_subject else None  # else a column
        if renamed:
            return [_rename(kind, subject, renamed)]
        needs = self._uses(rest)
        if kind == e.VIEW and Cursor(rest).take("AS"):  # MySQL's way to replace a view
            return [Action(Verb.CREATE, kind, subject, needs=needs, header_end=rest[0].start)]
        altered = columns.altered_by(rest) if kind == e.TABLE else []
        return [Action(Verb.ALTER, kind, subject, mentions=mentions, needs=needs, columns=altered)]

    def _drop(self, cursor: Cursor, kind: str) -> list[Action]:
        verb = Verb.CASCADE if cursor.tokens[-1].key == "CASCADE" else Verb.DROP
        actions = []
        while subject := cursor.name():
            parameters = cursor.group()
            signature = e.ANY_SIGNATURE if parameters is None else signature_of(parameters)
            table = cursor.name() if cursor.take("ON") else None
            if not self._is_temporary(kind, subject):
                other = table.name if table else e.NO_NAME
                actions.append(Action(verb, kind, subject, other, signature))
            if not cursor.take(","):
                break
        return actions

    def _is_temporary(self, kind: str, subject: Written) -> bool:
        return kind in (e.TABLE, e.VIEW) and subject.name.name in self._temporary

    def _block(self, tokens: Sequence[Token]) -> Iterator[Action]:
        """A DO block runs at once, so what it creates under some condition is taken to exist."""
        quoted = next((token for token in tokens if token.kind in (BODY, STRING)), None)
        body = inside(self._text, self._dialect, quoted) if quoted else []
        for piece in _between_semicolons(body):
            opening = _start_of_definition(piece)
            yield Action(mentions=self._uses_in_body(piece[:opening]))
            if piece[opening:]:
                try:
                    yield from self.read(piece[opening:])
                except Unreadable:
                    continue

    def _uses_in_body(self, tokens: Sequence[Token]) -> list[Use]:
        action = Action()
        self._body(tokens, action)
        return action.runs


def _object_word(cursor: Cursor) -> tuple[set[str], str]:
    """After `CREATE`, passes `OR REPLACE VIEW`, and gives the modifiers and `VIEW`."""
    modifiers: set[str] = set()
    for ahead in range(_MOST_MODIFIERS):
        key = cursor.peek(ahead).key
        if key in _OBJECTS and cursor.peek(ahead - 1).key != "=":
            cursor.position += ahead + 1
            return modifiers, key
        if key == "(" and "CURRENT_USER" not in modifiers:
            break
        modifiers.add(key)
    raise Unreadable


def _opens_procedural_code(tokens: Sequence[Token]) -> bool:
    """PL/SQL has no quotes around its code, so each statement in it seems to stand alone."""
    keys = [token.key for token in tokens[:4]]
    is_block = keys[0] == "BEGIN" and any(
        token.key in QUERIES or token.key == ":=" for token in tokens
    )
    return is_block or keys[0] == "DECLARE" or (keys[0] == "CREATE" and "PACKAGE" in keys)


def _between_semicolons(tokens: Sequence[Token]) -> list[list[Token]]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == ";":
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def _start_of_definition(piece: Sequence[Token]) -> int:
    """In `IF x THEN CREATE TABLE a`, the position of `CREATE`. The end, if there is none."""
    for position, token in enumerate(piece):
        is_first = position == 0 or piece[position - 1].key in ("BEGIN", "THEN", "ELSE", "LOOP")
        if is_first and token.key in ("CREATE", "ALTER", "DROP"):
            return position
    return len(piece)


def _transition_tables(tokens: Sequence[Token]) -> Iterator[str]:
    """The `fresh` of a trigger's `REFERENCING NEW TABLE AS fresh`."""
    for first, second, name in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if first.key == "TABLE" and second.key == "AS":
            yield identifier(name)


def _executed_strings(tokens: Sequence[Token]) -> Iterator[Token]:
    """Those that follow an EXECUTE in their statement, or are assigned and may be run later."""
    is_dynamic = False
    for token in tokens:
        if token.key == ";":
            is_dynamic = False
        elif token.key in _RUNS_A_STRING:
            is_dynamic = True
        elif is_dynamic and token.kind in (STRING, BODY):
            yield token


def _mention(kind: str, found: Written | None, is_write: bool = False) -> list[Use]:
    if not found:
        return []
    return [Use(e.FUNC if kind == e.FUNC else e.TABLE, found, is_write)]


def _rename(kind: str, old: Written, new: Written) -> Action:
    """The subject stands where the new name does, since that is now the object's definition."""
    name = new.name._replace(schema=new.name.schema or old.name.schema)
    return Action(Verb.RENAME, kind, new._replace(name=old.name), name)


def _renames(cursor: Cursor) -> Iterator[Action]:
    while (old := cursor.name()) and cursor.take("TO") and (new := cursor.name()):
        yield _rename(e.TABLE, old, new)
        cursor.take(",")


def _about(cursor: Cursor) -> list[Action]:
    """COMMENT ON, GRANT and REVOKE."""
    if not cursor.seek("ON"):
        return []
    cursor.take("MATERIALIZED")
    kind = _KINDS.get(cursor.peek().key)
    if kind in (e.TABLE, e.VIEW, e.FUNC):
        cursor.position += 1
    elif kind or cursor.peek(1).key not in ("TO", "FROM", "."):
        return []
    found = cursor.name()
    if cursor.peek(-1).key == ".":  # `shop.*`
        return []
    text = ""
    if cursor.seek("IS") and cursor.peek().kind == STRING:
        text = identifier(cursor.peek()).replace("''", "'")
    return [Action(mentions=_mention(kind or e.TABLE, found), comment=text)]
