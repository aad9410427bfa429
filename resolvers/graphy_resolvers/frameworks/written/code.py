"""An expression or a call, with the file and the scope in which it stands."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers import typescript
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.outlines import Scopes
from graphy_resolvers.binding.qualified_names import Identity
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import Placed, SourceFile
from graphy_resolvers.binding.rules import NameSet
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def

AFTER_ALL: Final = 1 << 30  # as a line: once the whole scope has run
_ADDING = frozenset({"add", "append", "extend", "insert", "update"})


class Written(NamedTuple):
    file: SourceFile
    scope: str  # the key of a function or a class, or the file's own
    expression: f.Expression
    caller: WrittenCall | None = None  # by which its function was entered, if that is known

    @staticmethod
    def of_variable(file: SourceFile, variable: Def) -> Written:
        """As if it were named at the end of its class or module."""
        fact, unit = variable.fact, variable.unit
        term = file.ev.entry(unit, fact.parent, fact.name) or f.NO_TERM
        name = f.Expression(term, AFTER_ALL, 1, form=f.NAME, name=fact.name)
        return Written(SourceFile(file.ev, unit), fact.parent, name)

    @staticmethod
    def exported_by(file: SourceFile, name: str) -> Written | None:
        """Of a JavaScript module, whose default may be what `module.exports` is."""
        term = file.ev.entry(file.unit, f.TOP, name)
        if term is None and name == "default":
            term = file.ev.entry(file.unit, f.TOP, typescript.EXPORTS)
        expression = f.Expression(term or f.NO_TERM, AFTER_ALL, 1, form=f.NAME, name=f"<{name}>")
        return None if term is None else Written(file, f.TOP, expression)

    @property
    def keyword(self) -> str:
        return self.expression.keyword

    @property
    def denoted(self) -> Value:
        return self.file.ev.denoted(self.file.unit, self.expression.term)

    @property
    def value(self) -> Value:
        return self.file.value(self.expression)

    @property
    def base(self) -> Written | None:
        """The `a.b` of `a.b.c`."""
        member = self.file.unit.terms[self.expression.term]
        if self.expression.form is f.NAME and self.expression.operands:
            (base,) = self.expression.operands
            if not base.term and isinstance(member, f.Member):
                base = f.replace(base, term=member.base)
            return self.inner(base)
        if self.expression.form is not f.NAME or not isinstance(member, f.Member):
            return None
        name = self.expression.name.rpartition(".")[0]
        return self.inner(f.replace(self.expression, term=member.base, name=name)) if name else None

    def inner(self, expression: f.Expression) -> Written:
        return self._replace(expression=expression)

    def as_call(self) -> WrittenCall | None:
        written, term = self.expression, self.file.unit.terms[self.expression.term]
        if written.form is not f.CALL:
            return None
        index = index_of(self.file, self.scope)
        callee = term.callee if isinstance(term, f.Call) and not index.has_bodies else f.NO_TERM
        site = index.calls.get((written.line, written.column, callee))
        return WrittenCall(self.file, self.scope, site, self.caller) if site else None

    def place_in(self, file: SourceFile, otherwise: Placed) -> Placed:
        """A row can have only a position in the file that is being bound."""
        is_here = self.file.unit is file.unit and self.expression.line != AFTER_ALL
        return self.expression if is_here else otherwise


class Entry(NamedTuple):
    """How a call has entered a body."""

    file: str
    scope: str
    arguments: tuple[Written, ...]
    outer: WrittenCall | None  # the call that entered the function in which that body is written


class WrittenCall(NamedTuple):
    """A decorator counts too."""

    file: SourceFile
    scope: str
    site: f.Site
    caller: WrittenCall | None = None
    entry: Entry | None = None

    @staticmethod
    def of(call: Call) -> WrittenCall:
        return WrittenCall.at(call.file, call.site)

    @staticmethod
    def at(file: SourceFile, site: f.Site) -> WrittenCall:
        return WrittenCall(file, index_of(file, f.TOP).scopes.of(site), site)

    @property
    def name(self) -> str:
        return self.site.name

    @property
    def key(self) -> tuple[str, int, int]:
        """What tells the object that it makes from others."""
        return self.file.unit.key, self.site.line, self.site.column

    @property
    def position(self) -> Position:
        return Position(self.site.line, self.site.column)

    @property
    def callee(self) -> Written:
        site = self.site
        if site.callee:
            return self._written(site.callee)
        name = f.Expression(site.term, site.line, site.column, form=f.NAME, name=site.text)
        return self._written(name)

    @property
    def result(self) -> Written:
        """As an expression, in a file that has bodies."""
        return self._written(f.Expression(f.NO_TERM, *self.position, form=f.CALL))

    @property
    def receiver(self) -> Written | None:
        return self.callee.base

    @property
    def receiver_value(self) -> Value:
        if self.site.callee and (receiver := self.receiver):
            return receiver.value
        member = self.file.unit.terms[self.site.term]
        if not isinstance(member, f.Member) or "." not in self.site.text:
            return v.NOTHING
        return self.file.ev.value(self.file.unit, member.base)

    @property
    def earlier_step(self) -> WrittenCall | None:
        """The `a()` of `a().b()`."""
        if self.site.callee and (written := self.receiver):
            return written.as_call()
        terms = self.file.unit.terms
        member = terms[self.site.term]
        receiver = terms[member.base] if isinstance(member, f.Member) else None
        if not isinstance(receiver, f.Call):
            return None
        before = [
            site
            for site in index_of(self.file, self.scope).by_scope.get(self.scope, ())
            if site.term == receiver.callee and (site.line, site.column) < self.position
        ]
        return self._replace(site=before[-1]) if before else None

    def earlier_steps(self) -> Iterator[WrittenCall]:
        """For the `c` of `a().b().c()`: `b`, then `a`."""
        step = self.earlier_step
        while step:
            yield step
            step = step.earlier_step

    def later_steps(self) -> Iterator[WrittenCall]:
        """For the `a` of `a().b().c()`: `b`, then `c`. Not for Python."""
        takers = index_of(self.file, self.scope).takers
        step = self
        while (site := takers.get(step.position)) and (site.line, site.column) > step.position:
            step = step._replace(site=site)
            yield step

    @property
    def identity(self) -> Identity:
        return self.file.identity(self.site.term)

    def is_of(self, names: NameSet) -> bool:
        return self.identity.is_among(names)

    @property
    def decorated(self) -> Value:
        """The function or class below it, if it is a decorator."""
        if self.site.edge_type is not f.DECORATES:
            return v.NOTHING
        return self.file.ev.named(self.file.definition(self.site.owner))

    @property
    def is_conditional(self) -> bool:
        return index_of(self.file, self.scope).is_conditional(self.site.line)

    @property
    def positional(self) -> list[Written]:
        return [self._written(each) for each in self.site.arguments if not each.keyword]

    @property
    def keywords(self) -> list[Written]:
        """With what `*` and `**` spread."""
        return [self._written(each) for each in self.site.arguments if each.keyword]

    def argument(self, position: int | None, *keywords: str) -> Written | None:
        """The one with one of these keywords, or else the one at this position."""
        for each in self.site.arguments:
            if each.keyword in keywords:
                return self._written(each)
        positional = self.positional
        return positional[position] if position is not None and position < len(positional) else None

    def is_given(self, keyword: str, constant: str) -> bool:
        return any(e.keyword == keyword and e.constant == constant for e in self.site.arguments)

    def _written(self, expression: f.Expression) -> Written:
        return Written(self.file, self.scope, expression, self.caller)


class Index:
    """Of one file's positions."""

    def __init__(self, summary: f.Summary, positions: f.Positions) -> None:
        self.scopes = Scopes(summary, positions)
        self._branches = positions.branches
        self.has_bodies = positions.bodies is not None
        self._bodies = sorted(positions.bodies or (), key=_start_of)
        self.bodies = {body.scope: body for body in self._bodies}
        self.bodies_by_key = {body.key: body for body in self._bodies if body.key}
        self._calls_in_order: list[f.Site] = []
        # By line, column and callee. Only Python, which has no bodies, needs the last.
        self.calls: dict[tuple[int, int, int], f.Site] = {}
        self.by_scope: dict[str, list[f.Site]] = {}
        self.additions: dict[tuple[str, str], list[f.Site]] = {}  # by scope and container
        decorators = {(s.line, s.column) for s in positions.sites if s.edge_type is f.DECORATES}
        for site in positions.sites:
            if site.flags & f.IMPLICIT or site.edge_type not in (f.CALLS, f.DECORATES):
                continue
            if site.edge_type is f.CALLS and self.has_bodies:
                self.calls.setdefault((site.line, site.column, f.NO_TERM), site)
            elif site.edge_type is f.CALLS:
                self.calls[site.line, site.column, site.term] = site
            # A decorator with arguments has two sites, of which one is enough.
            if site.edge_type is f.DECORATES or (site.line, site.column) not in decorators:
                scope = self.scopes.of(site)
                self.by_scope.setdefault(scope, []).append(site)
                if site.name in _ADDING and "." in site.text:
                    container = site.text.rpartition(".")[0]
                    self.additions.setdefault((scope, container), []).append(site)
        self.assignments: dict[tuple[str, str], list[f.Assignment]] = {}  # by scope and target
        # Likewise the loops that unpack each item, with the name's position among its parts.
        self.unpacked: dict[tuple[str, str], list[tuple[f.Assignment, int]]] = {}
        initial = () if self.has_bodies else _initial_values(summary, positions)
        for each in (*initial, *positions.assignments):
            self.assignments.setdefault((each.scope, each.target), []).append(each)
            if each.effect is f.Effect.ITERATE and "," in each.target:
                for position, name in enumerate(each.target.strip("()").split(",")):
                    unpacked = self.unpacked.setdefault((each.scope, name.strip()), [])
                    unpacked.append((each, position))

    @cached_property
    def takers(self) -> dict[tuple[int, int], f.Site]:
        """By position: the call on each call's result, and the one that takes each lambda."""
        found = {}
        for site in self.calls.values():
            lambdas = [each for each in site.arguments if each.form is f.Form.FUNCTION]
            receivers = site.callee.operands if site.callee else ()
            for each in (*lambdas, *(each for each in receivers if each.form is f.CALL)):
                found[each.line, each.column] = site
        return found

    def body_at(self, line: int, column: int) -> f.Body | None:
        """The innermost."""
        begun = bisect_right(self._bodies, (line, column), key=_start_of)
        body = self._bodies[begun - 1] if begun else None
        while body and not body.holds(line, column):
            body = self.bodies.get(body.outer)
        return body

    def calls_within(self, body: f.Body) -> list[f.Site]:
        if not self._calls_in_order:
            self._calls_in_order = sorted(self.calls.values(), key=_start_of)
        calls, end = self._calls_in_order, (body.end_line, body.end_column)
        first = bisect_left(calls, _start_of(body), key=_start_of)
        return calls[first : bisect_left(calls, end, key=_start_of)]

    def is_conditional(self, line: int, given: int = AFTER_ALL) -> bool:
        """Whether a line may not have run, though the other does."""
        return any(
            each.line <= line <= each.end_line and not each.line <= given <= each.end_line
            for each in self._branches
        )


def _start_of(placed: Placed) -> tuple[int, int]:
    return placed.line, placed.column


def _initial_values(summary: f.Summary, positions: f.Positions) -> Iterator[f.Assignment]:
    for span in positions.spans:
        fact = summary.definitions.get(span.key)
        if fact and span.value and fact.sort == f.VARIABLE and not fact.flags & f.FIELD:
            yield f.Assignment(fact.parent, fact.name, f.Effect.SET, span.value, span.end_line)


def index_of(file: SourceFile, scope: str) -> Index:
    """For a look at one scope. It depends on that function, or else on what is outside all."""
    index = file.remembered(Index, None, _index, file)
    assert index
    if function := index.scopes.outermost_function(scope):
        file.ev.code(file.unit, function)
    else:
        file.ev.outline(file.unit)
    return index


def _index(file: SourceFile) -> Index:
    return Index(file.unit.summary, file.ev.unwatched_positions(file.unit))


def calls_in(file: SourceFile, scope: str) -> list[WrittenCall]:
    return [
        WrittenCall(file, scope, site) for site in index_of(file, scope).by_scope.get(scope, ())
    ]


def calls_named(file: SourceFile, names: Collection[str]) -> list[WrittenCall]:
    """Those that may register something, in the order of the file. Write a decorator as `@name`.

    A name only finds them cheaply. Ask each what it is a call of.
    """
    ev = file.ev
    if not ev.uses(file.unit, names):
        return []
    index = index_of(file, f.TOP)
    with_bodies = ev.uses(file.unit, names, in_body=True)
    if with_bodies:
        ev.positions(file.unit)
    found = [
        WrittenCall(file, scope, site)
        for scope, sites in index.by_scope.items()
        if with_bodies or not index.scopes.is_in_body(scope)
        for site in sites
        if (f"@{site.name}" if site.edge_type is f.DECORATES else site.name) in names
    ]
    return sorted(found, key=lambda call: call.position)


def all_calls(file: SourceFile) -> list[WrittenCall]:
    """Of the file that is being bound, or of one whose every edit matters."""
    file.ev.positions(file.unit)
    by_scope = index_of(file, f.TOP).by_scope
    return [WrittenCall(file, scope, site) for scope, sites in by_scope.items() for site in sites]


def decorators_of(file: SourceFile, definition: Def) -> list[WrittenCall]:
    if not definition.fact.decorators:
        return []
    home = SourceFile(file.ev, definition.unit)
    return [
        call
        for call in calls_in(home, definition.fact.parent)
        if call.site.edge_type is f.DECORATES and call.site.owner == definition.key
    ]
