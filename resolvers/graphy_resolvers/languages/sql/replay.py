"""Runs one schema's files in order, and follows each object through renames and drops.

After `CREATE TABLE a`, `CREATE VIEW v AS SELECT * FROM a` and `ALTER TABLE a RENAME TO b`, there
are two objects, `b` and `v`. The view's use of `a` means `b`, and `a` is a former name.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphy_producers.sql import events as e
from graphy_producers.sql.events import Event, Name, Verb
from graphy_producers.sql.signatures import arity
from graphy_resolvers.languages.sql.catalog import is_spelled, key_of
from graphy_resolvers.languages.sql.folders import Role, Stage


class Spot(NamedTuple):
    file: str
    event: int  # its number in the file


class _Variant(NamedTuple):
    """Definitions that differ in these stand side by side."""

    vendor: str
    signature: str


class _Dependent(NamedTuple):
    user: SchemaObject
    definition: Spot  # that makes it one


@dataclass(eq=False, slots=True)
class SchemaObject:
    """A table, a view, a routine, a trigger or a column."""

    kind: str
    name: Name
    ignores_case: bool
    stage: Stage
    spot: Spot  # where its node is
    table: SchemaObject | None = None  # a trigger's or a column's
    table_name: Name = e.NO_NAME
    definitions: dict[_Variant, Spot] = field(default_factory=dict)  # those in force
    dependents: list[_Dependent] = field(default_factory=list)
    columns: dict[str, SchemaObject | None] = field(default_factory=dict)
    """By name, in lower case. None for a name that is gone."""
    is_dropped: bool = False

    @property
    def dotted(self) -> str:
        return e.dotted(self.name, self.table.name if self.table else self.table_name)

    def drop_columns(self) -> None:
        for column in filter(None, self.columns.values()):
            column.is_dropped = True
        self.columns.clear()

    def is_defined_at(self, spot: Spot) -> bool:
        """A table's definitions add up. For any other object, a new one replaces the last."""
        return not self.is_dropped and (self.kind == e.TABLE or spot in self.definitions.values())


class Schema:
    def __init__(self) -> None:
        self.subjects: dict[Spot, SchemaObject] = {}  # what each event was about when it ran
        # The kinds and names that are gone, and whether each ignores case.
        self.former: dict[tuple[str, Name], bool] = {}
        self._objects: dict[str, list[SchemaObject]] = {}  # by `key_of`
        self._triggers: dict[SchemaObject, list[SchemaObject]] = {}  # by table

    def standing(self) -> Iterator[SchemaObject]:
        return (each for namesakes in self._objects.values() for each in namesakes)

    def run(self, file: str, role: Role, events: Sequence[Event]) -> None:
        for number, event in enumerate(events):
            spot = Spot(file, number)
            if event.kind == e.COLUMN:
                self._run_on_column(event, spot, role)
            elif event.verb.creates:
                self.subjects[spot] = self._create(event, spot, role)
            elif event.verb not in (Verb.LATE_USE, Verb.UNDO) and (subject := self._find(event)):
                self.subjects[spot] = subject
                self._apply(event, subject, spot, role)

    def _run_on_column(self, event: Event, spot: Spot, role: Role) -> None:
        table, name = self._table(event.other), event.name.name.lower()
        if not table:
            return
        column = table.columns.get(name)
        if event.verb.creates:
            column = column or SchemaObject(e.COLUMN, event.name, True, role.stage, spot, table)
            self.subjects[spot] = table.columns[name] = column
        elif column and event.verb is Verb.DROP:
            table.columns[name], column.is_dropped = None, True
        elif column:
            table.columns[name] = None
            column.name, column.spot = Name("", event.signature), spot
            if replaced := table.columns.get(event.signature.lower()):
                replaced.is_dropped = True
            self.subjects[spot] = table.columns[event.signature.lower()] = column

    def _apply(self, event: Event, subject: SchemaObject, spot: Spot, role: Role) -> None:
        if event.verb is Verb.USE:
            definition = Spot(spot.file, event.owner)
            if user := self.subjects.get(definition):
                subject.dependents.append(_Dependent(user, definition))
        # A script that resets or tears down a database says nothing about other files' objects.
        elif role.stage >= Stage.MIGRATION or subject.spot.file == spot.file:
            if event.verb is Verb.RENAME:
                self._rename(subject, event.other, spot, role)
            elif event.verb in (Verb.DROP, Verb.CASCADE):
                self._drop_overload(subject, event)

    def _named(
        self, kind: str, name: Name, search_path: str = "", *, is_lenient: bool = True
    ) -> list[SchemaObject]:
        """If lenient, a name with no schema also means the only such object in any schema."""
        namesakes = self._objects.get(key_of(kind, name.name), ())
        spelled = [
            each for each in namesakes if is_spelled(name, each.name.name, each.ignores_case)
        ]
        spelled.sort(key=lambda each: each.name.name != name.name)
        schemas = [name.home] if name.schema else [search_path, ""]
        for schema in schemas:
            if found := [each for each in spelled if each.name.home == schema]:
                return found
        return spelled if is_lenient and not name.schema and len(spelled) == 1 else []

    def _find(self, event: Event, *, is_lenient: bool = True) -> SchemaObject | None:
        if event.kind == e.TRIGGER:
            return self._trigger(event.name, table_name=event.other)
        search_path = event.other.home if event.verb is Verb.USE else ""
        found = self._named(event.kind, event.name, search_path, is_lenient=is_lenient)
        return found[0] if found else None

    def _trigger(self, name: Name, table_name: Name) -> SchemaObject | None:
        triggers = self._objects.get(key_of(e.TRIGGER, name.name), [])
        if table_name.name:
            table = self._table(table_name)
            triggers = [each for each in triggers if each.table is table]
            if table is None:  # one that no file of the repo creates
                triggers = [each for each in triggers if str(each.table_name) == str(table_name)]
        return triggers[0] if triggers else None

    def _table(self, name: Name) -> SchemaObject | None:
        return next(iter(self._named(e.TABLE, name)), None)

    def _create(self, event: Event, spot: Spot, role: Role) -> SchemaObject:
        variant = _Variant(role.vendor, event.signature)
        subject = self._find(event, is_lenient=False)
        if subject and event.verb is Verb.ENSURE and subject.stage == role.stage:
            subject.definitions.setdefault(variant, spot)
            return subject
        subject = subject or self._add(event, spot, role)
        subject.kind, subject.stage, subject.spot = event.kind, role.stage, spot
        subject.drop_columns()  # the events that follow list them anew
        subject.ignores_case |= event.ignores_case
        subject.definitions[variant] = spot
        return subject

    def _add(self, event: Event, spot: Spot, role: Role) -> SchemaObject:
        added = SchemaObject(event.kind, event.name, event.ignores_case, role.stage, spot)
        self._objects.setdefault(key_of(event.kind, event.name.name), []).append(added)
        if event.kind == e.TRIGGER:
            added.table, added.table_name = self._table(event.other), event.other
            if added.table:
                self._triggers.setdefault(added.table, []).append(added)
        return added

    def _rename(self, subject: SchemaObject, name: Name, spot: Spot, role: Role) -> None:
        for other in self._named(subject.kind, name, is_lenient=False):
            if other is not subject:  # a dump's, or another vendor's, that has the new name already
                self._drop(other)
        self._retire_name(subject)
        self._objects.setdefault(key_of(subject.kind, name.name), []).append(subject)
        subject.name, subject.stage = name, role.stage
        # Where one file builds a table under a working name, the node stays with its columns.
        if subject.spot.file != spot.file:
            subject.spot = spot

    def _drop_overload(self, subject: SchemaObject, event: Event) -> None:
        """A routine goes with its last overload."""
        if subject.kind == e.FUNC and event.signature != e.ANY_SIGNATURE:
            meant = _overloads_meant(list(subject.definitions), event.signature)
            for variant in meant:
                del subject.definitions[variant]
            if subject.definitions:
                if meant:
                    subject.spot = next(reversed(subject.definitions.values()))
                return
        self._drop(subject, cascades=event.verb is Verb.CASCADE)

    def _drop(self, first: SchemaObject, cascades: bool = False) -> None:
        pending = [first]
        while pending:
            subject = pending.pop()
            if subject.is_dropped:
                continue
            self._retire_name(subject)
            subject.is_dropped = True
            subject.drop_columns()
            pending += self._triggers.get(subject, ())
            if cascades:
                for user, definition in subject.dependents:
                    if user.kind != e.TABLE and user.is_defined_at(definition):
                        pending.append(user)

    def _retire_name(self, subject: SchemaObject) -> None:
        self._objects[key_of(subject.kind, subject.name.name)].remove(subject)
        self.former[subject.kind, subject.name] = subject.ignores_case


def _overloads_meant(variants: list[_Variant], signature: str) -> list[_Variant]:
    if len(variants) == 1 and arity(variants[0].signature) == arity(signature):
        return variants  # the same types, perhaps under other names
    return [variant for variant in variants if variant.signature == signature]
