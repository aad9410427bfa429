"""Groups SQL files into schemas, replays each, and publishes the catalog and the fate of every event."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from graphy_producers.edges import Certainty
from graphy_producers.facts.ids import corpus, node_id, segment
from graphy_producers.sql import events as e
from graphy_producers.sql.engines import RELATIONAL
from graphy_producers.sql.events import Event, Name
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.bridges import CATALOG
from graphy_resolvers.binding.layout import OWN, Module, Place, Request, Shard, Source, Target
from graphy_resolvers.languages.sql import catalog
from graphy_resolvers.languages.sql.catalog import Entry, Found, Rivals
from graphy_resolvers.languages.sql.engines import engines_of
from graphy_resolvers.languages.sql.folders import FIXTURE, MIGRATION, seat_of
from graphy_resolvers.languages.sql.replay import Schema, Thing
from graphy_resolvers.languages.sql.rows import ENGINE, NODE, OWNER, fates_key

_ECOSYSTEM = "sql"
_MANIFESTS = frozenset({"package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle",
                        "build.gradle.kts"})  # fmt: skip


class Locator:
    def __init__(self, request: Request) -> None:
        @cache
        def is_project(folder: str) -> bool:
            names = request.disk.entries(folder)
            return folder in request.members or any(
                name in _MANIFESTS or name.lower().endswith(".csproj") for name in names
            )

        self.modules: dict[str, Module] = {}
        self._seats = {file: seat_of(file, is_project) for file in request.files}
        self._sources = [Source(file, file, self._place(file)) for file in self._seats]
        declared = request.declared(self._sources)
        self._publish({file: e.decode(declared[file]) for file in self._seats})

    def take(self) -> list[Source]:
        taken, self._sources = self._sources, []
        return taken

    def link(self, key: str, specifier: str) -> Target:
        return reasons.NO_SUCH_MODULE, specifier  # a SQL file imports nothing

    def shards(self) -> Iterable[Shard]:
        roots = sorted({seat.root for seat in self._seats.values()})
        return [Shard(_corpus(root), _ECOSYSTEM, None, OWN, root or ".") for root in roots]

    def _place(self, file: str) -> Place:
        root, stage, _, _ = self._seats[file]
        # The suffix stays in the name, or `orders.sql` would go by the name of its table.
        dotted = ".".join(map(segment, file.removeprefix(f"{root}/").split("/")))
        return Place(OWN, "sql", file, _corpus(root), dotted, is_test=stage == FIXTURE, scope="")

    def _publish(self, declared: dict[str, e.Declared]) -> None:
        databases = self._replayed(declared)
        entries: dict[str, set[Entry]] = {}
        tables: dict[str, set[str]] = {}
        for database in dict.fromkeys(databases.values()):
            for entry in database.entries():
                entries.setdefault(catalog.key_of(entry.kind, entry.name), set()).add(entry)
            names = {
                str(thing.name) for thing in database.schema.standing() if thing.kind == e.TABLE
            }
            tables.setdefault(database.root, set()).update(names)
        rivals = catalog.rivals(tables)
        if entries:
            children: dict[str, Target] = {
                key: catalog.encode(each) for key, each in entries.items()
            }
            self.modules[CATALOG] = Module(
                _ECOSYSTEM, (), children | {catalog.RIVALS: json.dumps(rivals)}
            )
        listed = {key: sorted(each) for key, each in entries.items()}
        for file, seat in self._seats.items():
            fates = _Fates(file, seat.stage >= MIGRATION, databases[file], listed, rivals)
            self.modules[fates_key(file)] = Module(file, (), fates.of(declared[file].events))

    def _replayed(self, declared: dict[str, e.Declared]) -> dict[str, _Database]:
        """The database of each file, once all have run."""
        seats = self._seats
        projects: dict[str, dict[str, e.Declared]] = {}
        for file in sorted(seats, key=lambda file: (seats[file].stage, seats[file].order, file)):
            projects.setdefault(seats[file].root, {})[file] = declared[file]
        databases = {}
        for root, files in projects.items():
            engines = engines_of(files)
            by_engine = {engine: _Database(root, engine) for engine in engines.values()}
            for file, engine in engines.items():
                databases[file] = by_engine[engine]
                databases[file].schema.run(file, seats[file], files[file].events)
            taken: set[str] = set()
            for engine in sorted(by_engine, key=lambda engine: (engine != RELATIONAL, engine)):
                by_engine[engine].taken = frozenset(taken)
                taken.update(map(_dotted, by_engine[engine].schema.standing()))
        return databases


def _corpus(root: str) -> str:
    return corpus("", root, _ECOSYSTEM)


def _dotted(thing: Thing) -> str:
    return e.dotted(thing.name, thing.table.name if thing.table else thing.table_name)


@dataclass(eq=False)
class _Database:
    """What one project keeps in one engine."""

    root: str
    engine: str
    schema: Schema = field(default_factory=Schema)
    taken: frozenset[str] = frozenset()  # the dotted names that the project's other engines keep

    def id_of(self, thing: Thing) -> str:
        dotted = _dotted(thing)
        if dotted in self.taken:
            dotted += segment(f"#{self.engine}")
        return node_id(_corpus(self.root), thing.kind, dotted)

    def entries(self) -> Iterator[Entry]:
        for thing in self.schema.standing():
            name, id = thing.name, self.id_of(thing)
            yield Entry(
                self.root, thing.kind, name.home, name.name, thing.ignores_case, id, self.engine
            )
        for (kind, name), ignores_case in self.schema.former.items():
            yield Entry(self.root, kind, name.home, name.name, ignores_case, "", self.engine)


class _Fates:
    """What came of each event of one file, once every file has run."""

    def __init__(
        self,
        file: str,
        is_history: bool,
        database: _Database,
        entries: dict[str, list[Entry]],
        rivals: Rivals,
    ) -> None:
        self._file, self._is_history, self._database = file, is_history, database
        self._schema, self._entries, self._rivals = database.schema, entries, rivals

    def of(self, events: list[Event]) -> dict[str, Target]:
        fates: dict[str, Target] = {ENGINE: self._database.engine}
        for number, event in enumerate(events):
            thing = self._schema.subjects.get((self._file, number))
            if event.verb in (e.USE, e.LATE_USE, e.UNDO):
                fates[str(number)] = self._of_use(event, thing, events)
            elif thing and not thing.is_dropped:
                fates[str(number)] = (
                    NODE if thing.spot == (self._file, number) else OWNER,
                    self._database.id_of(thing),
                )
        return fates

    def _of_use(self, event: Event, thing: Thing | None, events: list[Event]) -> Target:
        user = self._schema.subjects.get(spot := (self._file, event.owner))
        is_altered = bool(user and events[event.owner].verb == e.ALTER and not user.is_dropped)
        if event.verb == e.UNDO or (user and not user.is_defined_at(spot) and not is_altered):
            return reasons.SUPERSEDED, str(event.name)
        follows_renames = event.verb == e.USE and (self._is_history or user is not None)
        if thing and follows_renames and not thing.is_dropped:
            return Certainty.SURE.value, self._database.id_of(thing)
        # SQLite alters a table by building another and dropping the first, so the name may stand for a new one.
        found = self._look_up(event, thing.name if thing and follows_renames else event.name)
        found = found if found.ids else self._look_up(event, event.name)
        if found.ids:
            return Certainty.SURE.value if found.is_sure else Certainty.MAY.value, " ".join(
                found.ids
            )
        is_scaffold = bool(
            thing and thing.spot[0] == self._file
        )  # made, used and dropped by this file
        has_run = is_scaffold or (follows_renames and not (user and user.kind == e.VIEW))
        return (
            reasons.SUPERSEDED if has_run and found.reason == reasons.DROPPED else found.reason,
            str(event.name),
        )

    def _look_up(self, event: Event, name: Name) -> Found:
        entries = self._entries.get(catalog.key_of(event.kind, name.name), ())
        return catalog.look_up(
            entries, self._rivals, self._file, name, self._database.engine, event.other.home
        )
