"""One SQL file's bytes to its facts: the events that it declares, and where each is written.

A span's key, and a site's owner and alias, are the number of an event. The locator says what came of each.
"""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable

from graphy_producers import facts as f
from graphy_producers.sql import engines, grammar
from graphy_producers.sql import events as e
from graphy_producers.sql.events import Event, Name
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
from graphy_producers.syntax.shapes import FileShape, Shape
from graphy_producers.syntax.text import decode

_MAX_SIGNATURE = 500
_MAX_DOC = 4000
_MOST_TOKENS_CHECKED = 50_000  # in one file; sqlglot is a hundred times slower than reading
_DOWN_FILE = re.compile(
    r"(?:^|[/._-])(?:down|undo|rollback)\.sql$|\d\.undo\.|(?:^|/)(?:(?-i:U)[\d._]+__[^/]*$|(?:revert|rollbacks?|down)/)",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"^(?:--|#)[ \t-]*(?:(?:\+goose |\+migrate |migrate:|!)?(?P<way>up|down)s?(?: migration| notransaction| \w+:\w+)?"
    r"|//@UNDO|create above / drop below)[ \t-]*$",
    re.IGNORECASE | re.MULTILINE,
)
_DIRECTIVE = re.compile(
    r"\+goose|\+migrate|migrate:|> statement-breakpoint|(?:Create|Alter|Redefine)(?:Table|Enum)s?$|changeset |Name: "
    r"|liquibase |(?:Table|Temporary \w+|Final view) structure for|[-=*#\s]*$"
)
_BLOCK_ABOVE = re.compile(
    r"^[ \t]*/\*(?!!)((?:(?!\*/).)*)\*/[ \t]*\n?[ \t]*\Z", re.DOTALL | re.MULTILINE
)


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
        self._spans: dict[int, f.Span] = {}
        self._created: dict[str, int] = {}
        self._done: list[tuple[Statement, list[Event]]] = []
        self._broken: list[int] = []
        self._default_schema = self._database = ""
        self._checked = 0
        self._engine = engines.UNKNOWN
        self._read(is_down=bool(_DOWN_FILE.search(path)))

    def _read(self, is_down: bool) -> None:
        sections = [
            (m.start(), (m["way"] or "down").lower() == "down")
            for m in _SECTION.finditer(self._text)
        ][::-1]
        script, last_end = Script(self._text, self._dialect), 0
        for statement in statements(self._text, self._dialect):
            start = statement.tokens[0].start
            while sections and sections[-1][0] < start:
                _, is_down = sections.pop()
            if self._engine not in engines.OTHERS:
                self._engine = engines.engine_of(statement.tokens) or self._engine
            try:
                if not statement.is_whole:
                    raise Unreadable
                actions = script.read(statement.tokens)
            except Unreadable:
                actions = None
            if actions is None or not (
                statement.is_data or all(map(self._is_well_formed, actions))
            ):
                self._broken.append(self._line(start))
            self._note_setting(Cursor(statement.tokens))
            count = len(self._events)
            for action in actions or ():
                if is_down:
                    self._use(e.UNDO, [*action.mentions, *action.needs, *action.runs])
                else:
                    self._act(action, statement, last_end)
            subjects = [each for each in self._events[count:] if each.verb not in _USES]
            for action in actions if actions and not is_down else ():
                if action.is_attachment:  # to add an index or a policy is to change its table
                    subjects += [
                        Event(e.ALTER, e.TABLE, self._placed(use.written.name))
                        for use in action.mentions[:1]
                    ]
            self._done.append((statement, subjects))
            last_end = statement.end

    def _is_well_formed(self, action: Action) -> bool:
        self._checked += len(action.query)
        is_template = any(
            token.kind == HOLE and token.text.startswith("{{") for token in action.query
        )
        if not action.query or is_template or self._checked > _MOST_TOKENS_CHECKED:
            return True
        return grammar.parses(action.query, self._dialect, self._engine)

    def _note_setting(self, cursor: Cursor) -> None:
        if cursor.take("USE"):
            self._database = identifier(cursor.peek()).lower()
        elif cursor.take("SET", "SEARCH_PATH") and (cursor.take("TO") or cursor.take("=")):
            first = identifier(cursor.peek()).partition(",")[0].strip().lower()
            self._default_schema = first if first.isidentifier() and first != "default" else ""

    def _placed(self, name: Name, is_made: bool = False) -> Name:
        if name.schema:
            return name._replace(schema="") if name.schema == self._database else name
        return name._replace(schema=self._default_schema) if is_made and name.name else name

    def _act(self, action: Action, statement: Statement, last_end: int) -> None:
        self._use(
            e.USE,
            action.mentions,
            is_mention=action.verb == e.ALTER or statement.tokens[0].key in _ABOUT,
        )
        if action.comment and action.mentions:
            number = self._created.get(str(self._placed(action.mentions[0].written.name, True)), -1)
            if span := self._spans.get(number):
                span.doc = action.comment[:_MAX_DOC]
        if not action.subject:
            return
        is_made = action.verb in (e.CREATE, e.ENSURE)
        name, number = self._placed(action.subject.name, is_made), len(self._events)
        ignores_case = self._dialect in (MYSQL, SQLITE)
        other = self._placed(action.other)
        self._events.append(
            Event(action.verb, action.kind, name, other, action.signature, e.NO_OWNER, ignores_case)
        )
        self._numbers.clear()
        if is_made or action.verb == e.RENAME:
            self._created[str(name if is_made else other)] = number
            start = statement.tokens[0].start
            header = [
                t for t in statement.tokens if not action.header_end or t.start < action.header_end
            ]
            lines = self._line(action.subject.at.start), self._line(statement.end - 1)
            self._spans[number] = f.Span(
                str(number),
                *lines,
                _one_line(header),
                _doc(self._text, last_end, start),
            )
        self._use(e.USE, action.needs, number)
        self._use(e.LATE_USE, action.runs, number)
        self._use(e.LATE_USE, action.builds, number, flags=f.LAZY | f.OPTIONAL)

    def _use(
        self,
        verb: str,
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
            marks = (
                flags | (f.WRITE if use.is_write else 0) | (f.OPTIONAL if use.is_optional else 0)
            )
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

    def _number_of(self, verb: str, kind: str, name: Name, owner: int) -> str:
        """Of the event for this use. Uses that must mean the same share one."""
        event = Event(verb, kind, self._placed(name), Name(self._default_schema, ""), owner=owner)
        number = self._numbers.setdefault(event, len(self._events))
        if number == len(self._events):
            self._events.append(event)
        return str(number)

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _problem(self) -> str:
        more = f" and {len(self._broken) - 1} more" if len(self._broken) > 1 else ""
        return f"cannot parse the statement at line {self._broken[0]}{more}" if self._broken else ""

    def facts(self) -> f.Facts:
        lines = len(self._line_starts) - self._text.endswith("\n")
        first = self._done[0][0].tokens[0].start if self._done else len(self._text)
        heading, gap, _ = self._text[:first].partition("\n\n")
        module = f.Span(
            f.TOP,
            1,
            max(lines, 1),
            "",
            _doc(heading + "\n", 0, len(heading) + 1) if gap else "",
        )
        summary = f.Summary(self._terms, {}, {f.TOP: {}}, ())
        declares = e.encode(e.Declared(self._engine, self._events))
        return f.Facts(
            summary,
            f.Positions(self._sites, [module, *self._spans.values()], []),
            (),
            self._problem(),
            declares,
        )

    def shapes(self) -> FileShape:
        groups: dict[str, list[Statement]] = {"": []}
        subjects: dict[str, tuple[str, str]] = {"": ("module", "")}
        made = set()
        for statement, events in self._done:
            for verb, kind, name, other, *_ in events:
                for each in (name, other) if verb == e.RENAME else (name,):
                    path = e.dotted(each, other if kind == e.TRIGGER else e.NO_NAME)
                    groups.setdefault(path, []).append(statement)
                    subjects[path] = kind, each.name
                    made |= {path} if verb in (e.CREATE, e.ENSURE) else set()
            if not events and statement.tokens[0].key not in _INERT:
                groups[""].append(statement)
        shapes = {
            path: self._shape(*subjects[path], path in made, group)
            for path, group in groups.items()
        }
        return FileShape(shapes, {}, self._problem())

    def _shape(self, kind: str, name: str, is_made: bool, group: list[Statement]) -> Shape:
        texts: list[str] = []
        for tokens, end, _, is_data in group:
            for token in tokens:
                inner = inside(self._text, self._dialect, token) if token.kind == BODY else [token]
                texts += [each.key or each.text for each in inner]
            texts.append(self._text[tokens[-1].end : end] if is_data else ";")
        digest = hashlib.blake2b("\0".join(texts).encode(), digest_size=8).hexdigest()
        ranges = tuple(
            (line := self._line(each.tokens[0].start), line, self._line(each.end - 1))
            for each in group
        )
        return Shape(
            kind,
            name,
            ranges[0][0] if name else 1,
            ranges,
            e.CREATE * is_made,
            "",
            digest,
            digest,
            len(texts),
        )


_USES = frozenset({e.USE, e.LATE_USE, e.UNDO})
_ABOUT = frozenset({"COMMENT", "GRANT", "REVOKE"})
_INERT = frozenset({"BEGIN", "START", "COMMIT", "END", "SET", "PRAGMA", "USE", "COMMENT"})


def _one_line(tokens: list[Token]) -> str:
    """Without comments."""
    pieces, before = [], tokens[0]
    for token in tokens[:_MAX_SIGNATURE]:
        is_apart = before.end < token.start and before.key != "(" and token.key not in (")", ",")
        pieces.append(" " + token.text if is_apart else token.text)
        before = token
    return " ".join("".join(pieces).split())[:_MAX_SIGNATURE]


def _doc(text: str, start: int, end: int) -> str:
    """The comment right above `end`, less what tools write there. One that trails the last statement is not it."""
    between = text[max(start, end - 2 * _MAX_DOC) : end]
    between = between.partition("\n")[2] if start else between
    if block := _BLOCK_ABOVE.search(between):
        lines = [line.strip().lstrip("*").strip() for line in block[1].split("\n")]
    else:
        lines = []
        for line in map(str.strip, reversed(between.split("\n")[:-1])):
            if not line.startswith(("--", "#")):
                break
            lines.insert(0, line.lstrip("-#").strip())
    return "\n".join(line for line in lines if not _DIRECTIVE.match(line))[:_MAX_DOC]
