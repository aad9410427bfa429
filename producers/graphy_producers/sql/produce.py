"""One SQL file's bytes to its facts: the events that it declares, and where each is written.

A span's key and a site's owner are the number of an event. The locator says what came of each.
"""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers.sql import comments, engines, grammar
from graphy_producers.sql import events as e
from graphy_producers.sql.columns import ColumnAction
from graphy_producers.sql.events import Event, Name, Verb
from graphy_producers.sql.queries import Use
from graphy_producers.sql.splitting import Statement, statements
from graphy_producers.sql.statements import Action, Script, Unreadable
from graphy_producers.sql.terms import EventUse
from graphy_producers.sql.tokens import (
    BODY,
    HOLE,
    MYSQL,
    SQLITE,
    Cursor,
    Token,
    dialect_of,
    identifier,
    inside,
)
from graphy_producers.syntax.shapes import FileShape, Lines, Shape
from graphy_producers.syntax.text import decode

_MAX_SIGNATURE = 500
_MOST_TOKENS_CHECKED = 50_000  # in one file; sqlglot is a hundred times slower than reading
_ABOUT = frozenset({"COMMENT", "GRANT", "REVOKE"})  # they name a routine without calling it
_INERT = frozenset({"BEGIN", "START", "COMMIT", "END", "SET", "PRAGMA", "USE", "COMMENT"})


class _Step(NamedTuple):
    statement: Statement
    changes: list[Event]


@dataclass(slots=True)
class _Subject:
    """An object, or the file itself, with the statements that change it."""

    kind: str = "module"
    name: str = ""
    is_created: bool = False
    statements: list[Statement] = field(default_factory=list)


def produce(data: bytes, path: str) -> f.Facts:
    return _File(data, path).facts()


def shapes(data: bytes, path: str) -> FileShape:
    """By the name of each object, a digest of all that the file's statements do to it."""
    return _File(data, path).shapes()


class _File:
    def __init__(self, data: bytes, path: str) -> None:
        self._text = text = decode(data)
        if "\0" in text[:4096]:
            raise f.Unreadable("binary, not source text")
        self._dialect = dialect_of(text)
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._events: list[Event] = []
        self._numbers: dict[Event, int] = {}  # of the uses since the schema last changed
        self._terms = f.first_terms()
        self._sites: list[f.Site] = []
        self._spans: list[f.Span] = []
        self._created: dict[str, f.Span] = {}  # by the object's name
        self._steps: list[_Step] = []
        self._broken_lines: list[int] = []
        self._default_schema = ""  # from `SET search_path`
        self._database = ""  # from `USE`
        self._tokens_checked = 0
        self._engine = engines.UNKNOWN
        self._read(comments.Sections(text, path))

    def _read(self, sections: comments.Sections) -> None:
        script = Script(self._text, self._dialect)
        for statement in statements(self._text, self._dialect):
            if self._engine not in engines.OTHERS:
                self._engine = engines.engine_of(statement.tokens) or self._engine
            actions = self._actions(script, statement)
            self._note_setting(Cursor(statement.tokens))
            changes = []
            if sections.is_down(statement.tokens[0].start):
                for action in actions:
                    self._use(Verb.UNDO, [*action.mentions, *action.needs, *action.runs])
            else:
                changes = self._run(statement, actions)
            self._steps.append(_Step(statement, changes))

    def _actions(self, script: Script, statement: Statement) -> list[Action]:
        """A statement that is broken is noted, and gives as much as could be read."""
        try:
            actions = script.read(statement.tokens) if statement.is_whole else []
            is_broken = not statement.is_whole
        except Unreadable:
            actions, is_broken = [], True
        if is_broken or not (statement.is_data or all(map(self._is_well_formed, actions))):
            self._broken_lines.append(self._line(statement.tokens[0].start))
        return actions

    def _run(self, statement: Statement, actions: list[Action]) -> list[Event]:
        """Records the actions, and gives the events that change something."""
        count = len(self._events)
        for action in actions:
            self._act(action, statement)
        # A change to a column counts as one to its table.
        changes = [x for x in self._events[count:] if not x.verb.is_use and x.kind != e.COLUMN]
        for action in actions:
            if action.is_attachment and action.mentions:  # an index or a policy changes its table
                table = self._placed(action.mentions[0].written.name)
                changes.append(Event(Verb.ALTER, e.TABLE, table))
        return changes

    def _is_well_formed(self, action: Action) -> bool:
        self._tokens_checked += len(action.query)
        is_template = any(
            token.kind == HOLE and token.text.startswith("{{") for token in action.query
        )
        if not action.query or is_template or self._tokens_checked > _MOST_TOKENS_CHECKED:
            return True
        return grammar.parses(action.query, self._dialect, self._engine)

    def _note_setting(self, cursor: Cursor) -> None:
        if cursor.take("USE"):
            self._database = identifier(cursor.peek()).lower()
        elif cursor.take("SET", "SEARCH_PATH") and (cursor.take("TO") or cursor.take("=")):
            first = identifier(cursor.peek()).partition(",")[0].strip().lower()
            self._default_schema = first if first.isidentifier() and first != "default" else ""

    def _placed(self, name: Name, is_made: bool = False) -> Name:
        """After `USE shop`, `shop.a` is plain `a`. What is made goes into the default schema."""
        if name.schema:
            return name._replace(schema="") if name.schema == self._database else name
        return name._replace(schema=self._default_schema) if is_made and name.name else name

    def _act(self, action: Action, statement: Statement) -> None:
        is_mention = action.verb is Verb.ALTER or statement.tokens[0].key in _ABOUT
        self._use(Verb.USE, action.mentions, is_mention=is_mention)
        if action.comment and action.mentions:
            commented = self._placed(action.mentions[0].written.name, is_made=True)
            if span := self._created.get(str(commented)):
                span.doc = action.comment[: comments.MAX_DOC]
        if not action.subject or not action.verb:
            return
        number = len(self._events)
        is_bracketed = action.subject.at.text.startswith("[")  # as in SQL Server and SQLite
        event = Event(
            verb=action.verb,
            kind=action.kind,
            name=self._placed(action.subject.name, is_made=action.verb.creates),
            other=self._placed(action.other),
            signature=action.signature,
            ignores_case=self._dialect in (MYSQL, SQLITE) or is_bracketed,
        )
        self._events.append(event)
        self._numbers.clear()
        if action.verb.creates or action.verb is Verb.RENAME:
            span = self._span(number, statement, action.subject.at, action.header_end)
            self._spans.append(span)
            self._created[str(event.name if action.verb.creates else event.other)] = span
        for column in action.columns:
            self._act_on_column(column, table=event.name)
        self._use(Verb.USE, action.needs, number)
        self._use(Verb.LATE_USE, action.runs, number)
        self._use(Verb.LATE_USE, action.builds, number, flags=f.LAZY | f.OPTIONAL)

    def _act_on_column(self, column: ColumnAction, table: Name) -> None:
        verb, name, written, tokens = column
        if verb is not Verb.DROP:
            line, end_line = self._line(written.at.start), self._line(tokens[-1].end - 1)
            key = str(len(self._events))
            self._spans.append(f.Span(key, line, end_line, _one_line(list(tokens)), doc=""))
        new_name = written.name.name if verb is Verb.RENAME else ""
        self._events.append(Event(verb, e.COLUMN, name, table, new_name))

    def _span(self, number: int, statement: Statement, name: Token, header_end: int) -> f.Span:
        header = statement.tokens
        if header_end:
            header = [token for token in header if token.start < header_end]
        previous_end = self._steps[-1].statement.end if self._steps else 0
        return f.Span(
            key=str(number),
            line=self._line(name.start),
            end_line=self._line(statement.end - 1),
            signature=_one_line(header),
            doc=comments.doc_above(self._text, previous_end, statement.tokens[0].start),
        )

    def _use(
        self,
        verb: Verb,
        uses: Iterable[Use],
        owner: int = e.NO_OWNER,
        flags: int = 0,
        is_mention: bool = False,
    ) -> None:
        for use in uses:
            name, at, text = use.written
            number = self._number_of(verb, use.kind, name, owner)
            line = self._line(at.start)
            column = at.start - self._line_starts[line - 1] + 1
            edge = f.CALLS if use.kind == e.FUNC and not is_mention else f.REFERENCES
            marks = flags
            if use.is_write:
                marks |= f.WRITE
            if use.is_optional:
                marks |= f.OPTIONAL
            src = f.TOP if owner == e.NO_OWNER else str(owner)
            term = self._term(EventUse(number))
            self._sites.append(f.Site(src, edge, term, name.name, text, line, column, marks))
            if use.fills:
                filled = self._number_of(verb, e.TABLE, use.fills.name, owner)
                term = self._term(EventUse(number, fills=filled))
                site = f.Site(src, f.REFERENCES, term, name.name, text, line, column, flags)
                self._sites.append(site)

    def _term(self, term: EventUse) -> int:
        self._terms.append(term)
        return len(self._terms) - 1

    def _number_of(self, verb: Verb, kind: str, name: Name, owner: int) -> str:
        """Of the event for this use. Uses that must mean the same share one."""
        event = Event(verb, kind, self._placed(name), Name(self._default_schema, ""), owner=owner)
        number = self._numbers.setdefault(event, len(self._events))
        if number == len(self._events):
            self._events.append(event)
        return str(number)

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _problem(self) -> str:
        if not self._broken_lines:
            return ""
        first, *others = self._broken_lines
        more = f" and {len(others)} more" if others else ""
        return f"cannot parse the statement at line {first}{more}"

    def facts(self) -> f.Facts:
        text = self._text
        last_line = self._line(max(len(text) - 1, 0))
        preamble = text[: self._steps[0].statement.tokens[0].start] if self._steps else text
        module = f.Span(f.TOP, 1, last_line, signature="", doc=comments.file_doc(preamble))
        summary = f.Summary(self._terms, {}, {f.TOP: {}}, ())
        positions = f.Positions(self._sites, [module, *self._spans], [])
        declares = e.encode(e.Declared(self._engine, self._events))
        return f.Facts(summary, positions, (), self._problem(), declares)

    def shapes(self) -> FileShape:
        subjects = {"": _Subject()}  # by dotted name
        for statement, changes in self._steps:
            for event in changes:
                table = event.other if event.kind == e.TRIGGER else e.NO_NAME
                names = [event.name, event.other] if event.verb is Verb.RENAME else [event.name]
                for name in names:
                    subject = subjects.setdefault(e.dotted(name, table), _Subject())
                    subject.kind, subject.name = event.kind, name.name
                    subject.is_created |= event.verb.creates
                    subject.statements.append(statement)
            if not changes and statement.tokens[0].key not in _INERT:
                subjects[""].statements.append(statement)
        shapes = {dotted: self._shape(subject) for dotted, subject in subjects.items()}
        shapes[""] = shapes[""]._replace(setting=comments.settings(self._text))
        return FileShape(shapes, {}, self._problem())

    def _shape(self, subject: _Subject) -> Shape:
        texts = [text for statement in subject.statements for text in self._texts(statement)]
        digest = hashlib.blake2b("\0".join(texts).encode(), digest_size=8).hexdigest()
        starts = [self._line(statement.tokens[0].start) for statement in subject.statements]
        ends = [self._line(statement.end - 1) for statement in subject.statements]
        ranges = tuple(map(Lines, starts, starts, ends))
        return Shape(
            kind=subject.kind,
            name=subject.name,
            line=starts[0] if subject.name else 1,
            ranges=ranges,
            head=Verb.CREATE.value if subject.is_created else "",
            decorators="",
            body=digest,
            structure=digest,
            size=len(texts),
        )

    def _texts(self, statement: Statement) -> list[str]:
        """Without comments, spacing and the case of words, in a quoted body too."""
        texts = []
        for token in statement.tokens:
            inner = inside(self._text, self._dialect, token) if token.kind == BODY else [token]
            texts += [each.key or each.text for each in inner]
        rows = self._text[statement.tokens[-1].end : statement.end]
        return [*texts, rows if statement.is_data else ";"]


def _one_line(tokens: list[Token]) -> str:
    """Without comments."""
    pieces, before = [], tokens[0]
    for token in tokens[:_MAX_SIGNATURE]:
        is_apart = before.end < token.start and before.key != "(" and token.key not in (")", ",")
        pieces.append(" " + token.text if is_apart else token.text)
        before = token
    return " ".join("".join(pieces).split())[:_MAX_SIGNATURE]
