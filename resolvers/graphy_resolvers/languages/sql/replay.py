"""Runs one schema's files in order, keeping track of each object through renames, drops and replacements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from graphy_producers.sql import events as e
from graphy_producers.sql.events import Event, Name
from graphy_resolvers.languages.sql.catalog import is_spelled, key_of
from graphy_resolvers.languages.sql.folders import MIGRATION, Seat

Spot: TypeAlias = tuple[str, int]  # a file, and the number of an event in it


@dataclass(eq=False, slots=True)
class Thing:
    """A table, a view, a routine or a trigger."""

    kind: str
    name: Name
    ignores_case: bool
    stage: int
    spot: Spot  # where its node is
    table: Thing | None = None  # a trigger's
    table_name: Name = e.NO_NAME
    definitions: dict[tuple[str, str], Spot] = field(
        default_factory=dict
    )  # in force, by vendor and signature
    dependents: list[tuple[Thing, Spot]] = field(
        default_factory=list
    )  # each with the definition that makes it one
    is_dropped: bool = False

    def is_defined_at(self, spot: Spot) -> bool:
        """What a dump and a migration each say of a table adds up. Any other definition replaces the last."""
        return not self.is_dropped and (self.kind == e.TABLE or spot in self.definitions.values())


class Schema:
    def __init__(self) -> None:
        self.subjects: dict[Spot, Thing] = {}  # what each event was about when it ran
        self.former: dict[
            tuple[str, Name], bool
        ] = {}  # the kinds and names that are gone; whether they ignore case
        self._things: dict[str, list[Thing]] = {}
        self._triggers: dict[Thing, list[Thing]] = {}

    def standing(self) -> Iterator[Thing]:
        return (thing for things in self._things.values() for thing in things)

    def run(self, file: str, seat: Seat, events: Sequence[Event]) -> None:
        for number, event in enumerate(events):
            spot = file, number
            if event.verb in (e.CREATE, e.ENSURE):
                self.subjects[spot] = self._create(event, spot, seat)
            elif event.verb not in (e.LATE_USE, e.UNDO) and (thing := self._find(event)):
                self.subjects[spot] = thing
                # A script that resets or tears down a database says nothing about the schema of other files.
                may_change = seat.stage >= MIGRATION or thing.spot[0] == file
                if event.verb == e.RENAME and may_change:
                    self._rename(thing, event.other, spot, seat)
                elif event.verb in (e.DROP, e.CASCADE) and may_change:
                    self._drop_overload(thing, event)
                elif event.verb == e.USE and (user := self.subjects.get((file, event.owner))):
                    thing.dependents.append((user, (file, event.owner)))

    def _named(
        self, kind: str, name: Name, search_path: str = "", is_lenient: bool = True
    ) -> list[Thing]:
        things = self._things.get(key_of(kind, name.name), ())
        spelled = [
            thing for thing in things if is_spelled(name, thing.name.name, thing.ignores_case)
        ]
        spelled.sort(key=lambda thing: thing.name.name != name.name)
        for home in (name.home,) if name.schema else (search_path, ""):
            if found := [thing for thing in spelled if thing.name.home == home]:
                return found
        return spelled if is_lenient and not name.schema and len(spelled) == 1 else []

    def _find(self, event: Event, is_lenient: bool = True) -> Thing | None:
        if event.kind != e.TRIGGER:
            search_path = event.other.home if event.verb == e.USE else ""
            return next(iter(self._named(event.kind, event.name, search_path, is_lenient)), None)
        triggers = self._things.get(key_of(e.TRIGGER, event.name.name), [])
        if event.other.name:
            table = self._table(event.other)
            triggers = [
                t
                for t in triggers
                if t.table is table and (table or str(t.table_name) == str(event.other))
            ]
        return next(iter(triggers), None)

    def _table(self, name: Name) -> Thing | None:
        return next(iter(self._named(e.TABLE, name)), None)

    def _create(self, event: Event, spot: Spot, seat: Seat) -> Thing:
        thing = self._find(event, is_lenient=False)
        if not thing:
            thing = Thing(event.kind, event.name, event.ignores_case, seat.stage, spot)
            self._things.setdefault(key_of(event.kind, event.name.name), []).append(thing)
            if event.kind == e.TRIGGER:
                thing.table, thing.table_name = self._table(event.other), event.other
                if thing.table:
                    self._triggers.setdefault(thing.table, []).append(thing)
        elif event.verb == e.ENSURE and thing.stage == seat.stage:
            thing.definitions.setdefault((seat.vendor, event.signature), spot)
            return thing
        thing.kind, thing.stage, thing.spot = event.kind, seat.stage, spot
        thing.ignores_case |= event.ignores_case
        thing.definitions[seat.vendor, event.signature] = spot
        return thing

    def _rename(self, thing: Thing, name: Name, spot: Spot, seat: Seat) -> None:
        for other in self._named(thing.kind, name, is_lenient=False):
            if other is not thing:  # a dump's, or another vendor's, which had the new name already
                self._drop(other)
        self._forget(thing)
        self._things.setdefault(key_of(thing.kind, name.name), []).append(thing)
        thing.name, thing.stage = name, seat.stage
        if (
            thing.spot[0] != spot[0]
        ):  # where one file builds a table under a working name, its columns stay in view
            thing.spot = spot

    def _drop_overload(self, thing: Thing, event: Event) -> None:
        if thing.kind == e.FUNC and event.signature != e.ANY_SIGNATURE:
            keys = list(thing.definitions)
            alike = [key for key in keys if key[1] == event.signature]
            if not alike and len(keys) == 1 and _arity(keys[0][1]) == _arity(event.signature):
                alike = keys  # the same types under other names
            for key in alike:
                del thing.definitions[key]
            if thing.definitions:
                thing.spot = [*thing.definitions.values()][-1] if alike else thing.spot
                return
        self._drop(thing, event.verb == e.CASCADE)

    def _drop(self, thing: Thing, cascades: bool = False) -> None:
        pending = [thing]
        while pending:
            if not (thing := pending.pop()).is_dropped:
                self._forget(thing)
                thing.is_dropped = True
                pending += self._triggers.get(thing, ())
                dependents = thing.dependents if cascades else ()
                pending += [
                    t for t, spot in dependents if t.kind != e.TABLE and t.is_defined_at(spot)
                ]

    def _forget(self, thing: Thing) -> None:
        self._things[key_of(thing.kind, thing.name.name)].remove(thing)
        self.former[thing.kind, thing.name] = thing.ignores_case


def _arity(signature: str) -> int:
    return signature.count(",") + bool(signature)
