"""What one statement does: what it creates, alters, renames or drops, and what it uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from graphy_producers.sql import events as e
from graphy_producers.sql import queries
from graphy_producers.sql.events import Name
from graphy_producers.sql.queries import Use, words
from graphy_producers.sql.tokens import (
    BODY,
    END,
    HOLE,
    MYSQL,
    STRING,
    WORD,
    Cursor,
    Token,
    Written,
    identifier,
    inside,
)
from graphy_producers.syntax.bridges import may_be_sql

QUERIES = words("SELECT INSERT UPDATE DELETE WITH MERGE REPLACE VALUES (")
_OTHER_VERBS = words(
    "ABORT ANALYZE ANALYSE ATTACH BEGIN CALL CHECK CHECKPOINT CLOSE CLUSTER COMMIT DEALLOCATE DECLARE DESC DESCRIBE "
    "DETACH DISCARD ELSE END EXEC EXECUTE EXPLAIN FETCH FLUSH IF IMPORT INSTALL LISTEN LOAD LOCK MOVE NOTIFY OPTIMIZE "
    "PRAGMA PREPARE PRINT REASSIGN REFRESH REINDEX RELEASE REPAIR RESET ROLLBACK SAVEPOINT SECURITY SET SHOW SOURCE "
    "START TABLE TRUNCATE UNLISTEN UNLOCK USE VACUUM"
)
_KINDS = {
    "TABLE": e.TABLE, "TABLES": e.TABLE, "VIEW": e.VIEW, "FUNCTION": e.FUNC, "PROCEDURE": e.FUNC, "ROUTINE": e.FUNC,
    "AGGREGATE": e.FUNC, "TRIGGER": e.TRIGGER,
}  # fmt: skip
_ON_A_TABLE = words("INDEX POLICY RULE")
_OTHER_OBJECTS = words(
    "ACCESS CAST COLLATION CONVERSION DATABASE DEFAULT DICTIONARY DOMAIN EVENT EXTENSION GROUP LANGUAGE LARGE OPERATOR "
    "OWNED PACKAGE PREPARE PUBLICATION ROLE SCHEMA SEQUENCE SERVER SESSION STATISTICS SUBSCRIPTION SYNONYM SYSTEM "
    "TABLESPACE TEXT TRANSFORM TYPE USER WRAPPER"
)
_OBJECTS = _KINDS.keys() | _ON_A_TABLE | _OTHER_OBJECTS
_MOST_MODIFIERS = 16
_PASSED_OVER = words("IF NOT EXISTS ONLY CONCURRENTLY")
_TYPE_SYNONYMS = {
    "INT": "INTEGER", "INT4": "INTEGER", "INT8": "BIGINT", "INT2": "SMALLINT", "BOOL": "BOOLEAN", "VARYING": "VARCHAR",
    "TIMESTAMPTZ": "ZONE", "TIMESTAMP": "ZONE", "FLOAT": "PRECISION", "FLOAT8": "PRECISION", "DECIMAL": "NUMERIC",
}  # fmt: skip


@dataclass(slots=True)
class Action:
    verb: str = ""  # empty for what only uses things
    kind: str = ""
    subject: Written | None = None
    other: Name = e.NO_NAME
    signature: str = ""
    mentions: list[Use] = field(default_factory=list)  # what the file uses
    needs: list[Use] = field(default_factory=list)  # what the subject depends on
    runs: list[Use] = field(default_factory=list)  # what its body looks up each time
    builds: list[Use] = field(default_factory=list)  # what strings in its body name
    header_end: int = 0  # where the signature stops, if before the statement does
    query: Sequence[Token] = ()  # the part that sqlglot should be able to parse
    comment: str = ""  # what COMMENT ON says of its one mention
    is_attachment: bool = False  # an index, a policy or a rule on the table that it mentions first


class Unreadable(Exception):
    """The statement is of no known form."""


class Script:
    """Reads the statements of one text, in order."""

    def __init__(self, text: str, dialect: str) -> None:
        self._text, self._dialect = text, dialect
        self._temporary: set[str] = set()
        self._has_variables = dialect == MYSQL  # then these are what a SELECT puts its result INTO

    def read(self, tokens: Sequence[Token]) -> list[Action]:
        cursor, verb = Cursor(tokens, 1), tokens[0].key
        self._has_variables |= _opens_procedural_code(tokens)
        if verb in ("CREATE", "ALTER", "DROP"):
            modifiers, what = _object_word(cursor)
            cursor.skip(_PASSED_OVER)
            if what in _ON_A_TABLE:
                return self._on_a_table(cursor, what)
            if what not in _KINDS:
                return [Action(mentions=self._uses(tokens))]
            if verb == "CREATE":
                return self._create(cursor, _KINDS[what], modifiers)
            return (
                self._alter(cursor, _KINDS[what])
                if verb == "ALTER"
                else self._drop(cursor, _KINDS[what])
            )
        if verb == "RENAME":
            return list(_renames(cursor)) if cursor.take("TABLE") else []
        if verb == "DO":
            return list(self._block(tokens))
        if verb in ("COMMENT", "GRANT", "REVOKE"):
            return _about(cursor)
        if verb == "COPY":
            mentions = _mention(e.TABLE, cursor.name(), cursor.seek("FROM"))
            return [Action(mentions=mentions or self._uses(tokens))]
        if verb not in QUERIES and verb not in _OTHER_VERBS and tokens[0].kind != HOLE:
            raise Unreadable
        if (
            verb in ("SELECT", "WITH")
            and not self._has_variables
            and (made := self._select_into(cursor))
        ):
            return [made]
        return [Action(mentions=self._uses(tokens), query=tokens if verb in QUERIES else ())]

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
        query = [*cursor.tokens[:into], *_rest(cursor)]
        needs = self._uses(query)
        if is_temporary:
            self._temporary.add(subject.name.name)
            return Action(mentions=needs, query=query)
        return Action(e.CREATE, e.TABLE, subject, needs=needs, query=query)

    def _uses(self, tokens: Sequence[Token]) -> list[Use]:
        return queries.uses(tokens, self._temporary)

    def _on_a_table(self, cursor: Cursor, what: str) -> list[Action]:
        if not cursor.seek("TO" if what == "RULE" else "ON"):
            return []
        cursor.take("ONLY")
        return [
            Action(
                mentions=_mention(e.TABLE, cursor.name()) + self._uses(_rest(cursor)),
                is_attachment=True,
            )
        ]

    def _create(self, cursor: Cursor, kind: str, modifiers: set[str]) -> list[Action]:
        verb = e.ENSURE if cursor.peek(-1).key == "EXISTS" else e.CREATE
        if cursor.peek().kind == STRING:  # SQLite allows it, and writes it in dumps
            cursor.position += 1
            subject = Written(
                Name("", identifier(cursor.peek(-1))), cursor.peek(-1), cursor.peek(-1).text
            )
        elif found := cursor.name():
            subject = found
        elif cursor.peek(-1).kind == HOLE:
            return [Action(mentions=self._uses(_rest(cursor)))]
        else:
            raise Unreadable
        if cursor.peek() is END or (
            kind == e.TABLE and subject.at.key in ("AS", "SELECT", "FROM", "WHERE")
        ):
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
        action.needs = self._uses(_rest(cursor))
        if action.kind == e.VIEW and cursor.take("TO") and (table := cursor.name()):
            # ClickHouse's materialized view writes its rows to a table.
            action.needs = queries.filling(table, action.needs) + _mention(
                e.TABLE, table, is_write=True
            )
        if cursor.take("LIKE") or cursor.take("PARTITION", "OF") or cursor.seek("INHERITS", "("):
            action.needs += _mention(e.TABLE, cursor.name())
            while cursor.take(","):
                action.needs += _mention(e.TABLE, cursor.name())
        elif cursor.seek("AS") and cursor.peek().key in QUERIES:
            action.header_end, start = cursor.peek(-1).start, cursor.position
            endings = (("WITH", word) for word in ("NO", "DATA", "CHECK", "LOCAL", "CASCADED"))
            end = cursor.position - 2 if any(cursor.seek(*ending) for ending in endings) else None
            action.query = cursor.tokens[start:end]
        elif action.kind == e.VIEW and not any(token.kind == HOLE for token in cursor.tokens):
            raise Unreadable

    def _routine(self, cursor: Cursor, action: Action) -> None:
        rest = list(_rest(cursor))
        action.signature = _signature(cursor.group() or ())
        start = next(
            (
                t
                for t in _rest(cursor)
                if t.key in ("AS", "BEGIN", "RETURN") or t.key in QUERIES - {"("}
            ),
            END,
        )
        action.header_end = start.start
        language = identifier(cursor.peek()).lower() if cursor.seek("LANGUAGE") else "sql"
        for position, token in enumerate(rest):
            if token.kind in (BODY, STRING) and rest[position - 1].key == "AS":
                is_sql = language in ("sql", "plpgsql")
                body = inside(self._text, self._dialect, token) if is_sql else []
                rest[position : position + 1] = [Token("", ";", ";", token.start), *body]
                break
        self._body(rest, action)

    def _trigger(self, cursor: Cursor, action: Action) -> None:
        if not cursor.seek("ON") or not (table := cursor.name()):
            raise Unreadable
        action.other, action.needs = table.name, _mention(e.TABLE, table)
        rest = _rest(cursor)
        if cursor.seek("EXECUTE", "FUNCTION") or cursor.seek("EXECUTE", "PROCEDURE"):
            action.needs += _mention(e.FUNC, cursor.name())
        elif cursor.seek("BEGIN"):
            action.header_end = cursor.peek(-1).start
        self._body(rest, action)

    def _body(self, tokens: Sequence[Token], action: Action) -> None:
        temporary = set(self._temporary)
        temporary.update(identifier(tokens[at + 2]) for at in _transition_tables(tokens))
        action.runs = queries.uses(tokens, temporary)
        is_dynamic = False
        for token in tokens:
            is_dynamic = token.key != ";" and (
                is_dynamic or token.key in ("EXECUTE", "PREPARE", ":=", "SET")
            )
            if is_dynamic and token.kind in (STRING, BODY):
                inner = inside(self._text, self._dialect, token)
                if inner and may_be_sql(f"{inner[0].text} "):
                    action.builds += queries.uses(inner, temporary)

    def _alter(self, cursor: Cursor, kind: str) -> list[Action]:
        subject = cursor.name()
        if not subject or kind == e.TRIGGER:
            return []
        cursor.group()
        rest, mentions = _rest(cursor), self._own(kind, subject)
        if not mentions:
            return []
        renamed = None
        if cursor.take("SET", "SCHEMA") and (schema := cursor.name()):
            renamed = schema._replace(name=subject.name._replace(schema=schema.name.name.lower()))
        elif cursor.take("OWNER"):  # a dump says this of sequences too
            return [Action(mentions=[use._replace(is_optional=True) for use in mentions])]
        elif cursor.seek("RENAME") and (
            cursor.take("TO") or cursor.take("AS") or cursor.peek(1) is END
        ):
            renamed = cursor.name()
        if renamed:
            return [_rename(kind, subject, renamed)]
        if kind == e.VIEW and Cursor(rest).take("AS"):  # MySQL's way to replace a view
            return [
                Action(e.CREATE, kind, subject, needs=self._uses(rest), header_end=rest[0].start)
            ]
        return [Action(e.ALTER, kind, subject, mentions=mentions, needs=self._uses(rest))]

    def _drop(self, cursor: Cursor, kind: str) -> list[Action]:
        verb, actions = e.CASCADE if cursor.tokens[-1].key == "CASCADE" else e.DROP, []
        while subject := cursor.name():
            parameters = cursor.group()
            signature = e.ANY_SIGNATURE if parameters is None else _signature(parameters)
            table = cursor.name() if cursor.take("ON") else None
            if kind == e.TRIGGER or self._own(kind, subject):
                actions.append(
                    Action(verb, kind, subject, table.name if table else e.NO_NAME, signature)
                )
            if not cursor.take(","):
                break
        return actions

    def _own(self, kind: str, subject: Written) -> list[Use]:
        """The use of a statement's subject, unless that is a temporary table."""
        return (
            []
            if kind != e.FUNC and subject.name.name in self._temporary
            else _mention(kind, subject)
        )

    def _block(self, tokens: Sequence[Token]) -> Iterator[Action]:
        """A DO block runs at once, so what it creates under some condition is taken to exist."""
        quoted = next((token for token in tokens if token.kind in (BODY, STRING)), None)
        body, start = inside(self._text, self._dialect, quoted) if quoted else [], 0
        for end in (*(at for at, token in enumerate(body) if token.key == ";"), len(body)):
            piece, start = body[start:end], end + 1
            opening = next(
                (at for at in range(len(piece)) if _starts_definition(piece, at)), len(piece)
            )
            action = Action()
            self._body(piece[:opening], action)
            yield Action(mentions=action.runs)
            if piece[opening:]:
                try:
                    yield from self.read(piece[opening:])
                except Unreadable:
                    continue


def _rest(cursor: Cursor) -> Sequence[Token]:
    return cursor.tokens[cursor.position :]


def _object_word(cursor: Cursor) -> tuple[set[str], str]:
    """Passes the word that says what a CREATE, an ALTER or a DROP is about. Returns the words before it, and it."""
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


def _starts_definition(piece: Sequence[Token], at: int) -> bool:
    is_first = at == 0 or piece[at - 1].key in ("BEGIN", "THEN", "ELSE", "LOOP")
    return is_first and piece[at].key in ("CREATE", "ALTER", "DROP")


def _transition_tables(tokens: Sequence[Token]) -> Iterator[int]:
    return (
        at
        for at in range(len(tokens) - 2)
        if (tokens[at].key, tokens[at + 1].key) == ("TABLE", "AS")
    )


def _mention(kind: str, found: Written | None, is_write: bool = False) -> list[Use]:
    return [Use(e.FUNC if kind == e.FUNC else e.TABLE, found, is_write)] if found else []


def _rename(kind: str, old: Written, new: Written) -> Action:
    """The subject stands where the new name does, since that is now the object's definition."""
    name = new.name._replace(schema=new.name.schema or old.name.schema)
    return Action(e.RENAME, kind, new._replace(name=old.name), name)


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
    text = (
        identifier(cursor.peek()).replace("''", "'")
        if cursor.seek("IS") and cursor.peek().kind == STRING
        else ""
    )
    return [Action(mentions=_mention(kind or e.TABLE, found), comment=text)]


def _signature(parameters: Sequence[Token]) -> str:
    """The last word of each argument's type, which tells overloads apart whether or not arguments are named."""
    types, cursor = [], Cursor(parameters)
    while cursor.peek() is not END:
        start = cursor.position
        end = cursor.position - 1 if cursor.seek(",") else len(parameters)
        cursor.position, last = end + 1, ""
        for token in parameters[start:end]:
            if token.key in ("DEFAULT", "=", "("):
                break
            last = identifier(token).upper() if token.kind == WORD or not token.key else last
        if parameters[start].key != "OUT":
            types.append(_TYPE_SYNONYMS.get(last, last))
    return ",".join(types)
