"""Groups SQL files into schemas, replays each, and publishes the catalog and each event's fate."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from graphy_producers.edges import Certainty
from graphy_producers.ids import corpus, node_id, segment
from graphy_producers.sql import events as e
from graphy_producers.sql.engines import RELATIONAL
from graphy_producers.sql.events import Event, Name, Verb
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.bridges import CATALOG
from graphy_resolvers.binding.layout import (
    OWN,
    Module,
    Place,
    PlainPair,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.languages.sql import catalog
from graphy_resolvers.languages.sql.catalog import Entry, Found, Rivals
from graphy_resolvers.languages.sql.engines import engines_of
from graphy_resolvers.languages.sql.folders import Stage, role_of
from graphy_resolvers.languages.sql.replay import Schema, SchemaObject, Spot
from graphy_resolvers.languages.sql.rows import ENGINE, NODE, OWNER, fates_key

_ECOSYSTEM = "sql"
_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml"}
    | {"pom.xml", "build.gradle", "build.gradle.kts"}
)


class Locator:
    def __init__(self, request: Request) -> None:
        @cache
        def is_project(folder: str) -> bool:
            names = request.disk.entries(folder)
            return folder in request.members or any(
                name in _MANIFESTS or name.lower().endswith(".csproj") for name in names
            )

        self.modules: dict[str, Module] = {}
        self._roles = {file: role_of(file, is_project) for file in request.files}
        self._sources = [Source(file, file, self._place(file)) for file in self._roles]
        declared = request.declared(self._sources)
        self._publish({file: e.decode(declared[file]) for file in self._roles})

    def take(self) -> list[Source]:
        taken, self._sources = self._sources, []
        return taken

    def link(self, key: str, specifier: str) -> Target:
        return no_module(reasons.NO_SUCH_MODULE, specifier)  # a SQL file imports nothing

    def shards(self) -> Iterable[Shard]:
        roots = sorted({role.root for role in self._roles.values()})
        return [Shard(_corpus(root), _ECOSYSTEM, None, OWN, root or ".") for root in roots]

    def _place(self, file: str) -> Place:
        role = self._roles[file]
        # The suffix stays in the name, or `orders.sql` would go by the name of its table.
        dotted = ".".join(map(segment, file.removeprefix(f"{role.root}/").split("/")))
        is_test = role.stage is Stage.FIXTURE
        return Place(OWN, "sql", file, _corpus(role.root), dotted, is_test, scope="")

    def _publish(self, declared: dict[str, e.Declared]) -> None:
        databases = self._replayed(declared)
        entries: dict[str, set[Entry]] = {}  # by `key_of`
        tables: dict[str, set[str]] = {}  # by project
        for database in dict.fromkeys(databases.values()):
            for entry in database.entries():
                entries.setdefault(catalog.key_of(entry.kind, entry.name), set()).add(entry)
            names = {str(each.name) for each in database.schema.standing() if each.kind == e.TABLE}
            tables.setdefault(database.root, set()).update(names)
        rivals = catalog.rivals(tables)
        if entries:
            children: dict[str, Target] = {
                key: catalog.encode(each) for key, each in entries.items()
            }
            children[catalog.RIVALS] = json.dumps(rivals)
            for database in dict.fromkeys(databases.values()):
                children.update(database.columns())
            self.modules[CATALOG] = Module(_ECOSYSTEM, (), children)
        listed = {key: sorted(each) for key, each in entries.items()}
        for file, role in self._roles.items():
            is_history = role.stage >= Stage.MIGRATION
            fates = _Fates(file, declared[file].events, is_history, databases[file], listed, rivals)
            self.modules[fates_key(file)] = Module(file, (), fates.by_number())

    def _replayed(self, declared: dict[str, e.Declared]) -> dict[str, _Database]:
        """The database of each file, once all have run."""
        roles = self._roles
        projects: dict[str, dict[str, e.Declared]] = {}
        for file in sorted(roles, key=lambda file: (roles[file].stage, roles[file].order, file)):
            projects.setdefault(roles[file].root, {})[file] = declared[file]
        databases = {}
        for root, files in projects.items():
            engines = engines_of(files)
            by_engine = {engine: _Database(root, engine) for engine in engines.values()}
            for file, engine in engines.items():
                databases[file] = by_engine[engine]
                databases[file].schema.run(file, roles[file], files[file].events)
            taken: set[str] = set()
            for engine in sorted(by_engine, key=lambda engine: (engine != RELATIONAL, engine)):
                by_engine[engine].taken = frozenset(taken)
                taken.update(each.dotted for each in by_engine[engine].schema.standing())
        return databases


def _corpus(root: str) -> str:
    return corpus("", root, _ECOSYSTEM)


@dataclass(eq=False)
class _Database:
    """What one project keeps in one engine."""

    root: str
    engine: str
    schema: Schema = field(default_factory=Schema)
    taken: frozenset[str] = frozenset()  # the dotted names that the project's other engines keep

    def id_of(self, subject: SchemaObject) -> str:
        """If the relational database has `events` too, ClickHouse's is `events#clickhouse`."""
        dotted = subject.dotted
        table = subject.table if subject.kind == e.COLUMN else None
        if (table.dotted if table else dotted) in self.taken:
            dotted += segment(f"#{self.engine}")
        return node_id(_corpus(self.root), subject.kind, dotted)

    def entries(self) -> Iterator[Entry]:
        for each in self.schema.standing():
            yield self._entry(each.kind, each.name, each.ignores_case, id=self.id_of(each))
        for (kind, name), ignores_case in self.schema.former.items():
            yield self._entry(kind, name, ignores_case, id="")

    def columns(self) -> Iterator[tuple[str, str]]:
        for table in self.schema.standing():
            ids = {name: self.id_of(each) if each else "" for name, each in table.columns.items()}
            if ids:
                yield catalog.key_of_columns(self.id_of(table)), json.dumps(ids, sort_keys=True)

    def _entry(self, kind: str, name: Name, ignores_case: bool, id: str) -> Entry:
        return Entry(self.root, kind, name.home, name.name, ignores_case, id, self.engine)


@dataclass
class _Fates:
    """What came of each event of one file, once every file has run."""

    file: str
    events: list[Event]
    is_history: bool  # it ran once, against the schema of its day
    database: _Database
    entries: dict[str, list[Entry]]
    rivals: Rivals

    def by_number(self) -> dict[str, Target]:
        fates: dict[str, Target] = {ENGINE: self.database.engine}
        for number, event in enumerate(self.events):
            subject = self._subject(number)
            if event.verb.is_use:
                fates[str(number)] = self._of_use(event, subject)
            elif subject and not subject.is_dropped:
                has_node_here = subject.spot == Spot(self.file, number)
                verdict = NODE if has_node_here else OWNER
                fates[str(number)] = PlainPair((verdict, self.database.id_of(subject)))
        return fates

    def _subject(self, number: int) -> SchemaObject | None:
        return self.database.schema.subjects.get(Spot(self.file, number))

    def _of_use(self, event: Event, used: SchemaObject | None) -> Target:
        """`used` is what the name meant when the statement ran."""
        user = self._subject(event.owner)
        if event.verb is Verb.UNDO or (user and not self._is_in_force(user, event.owner)):
            return no_module(reasons.SUPERSEDED, str(event.name))
        follows_renames = event.verb is Verb.USE and (self.is_history or user is not None)
        followed = used if follows_renames else None
        if followed and not followed.is_dropped:
            return PlainPair((Certainty.SURE.value, self.database.id_of(followed)))
        # SQLite alters a table by building another and dropping the first, so its name may live on.
        found = self._look_up(event, followed.name if followed else event.name)
        if followed and not found.ids:
            found = self._look_up(event, event.name)
        if found.ids:
            return PlainPair((Certainty.of(found.is_sure).value, " ".join(found.ids)))
        is_scaffold = used and used.spot.file == self.file  # made, used and dropped by this file
        is_in_view = user and user.kind == e.VIEW
        is_in_the_past = is_scaffold or (follows_renames and not is_in_view)
        if is_in_the_past and found.reason == reasons.DROPPED:
            return no_module(reasons.SUPERSEDED, str(event.name))
        return no_module(found.reason or reasons.UNDEFINED, str(event.name))

    def _is_in_force(self, user: SchemaObject, number: int) -> bool:
        """Whether what this event said of an object still holds."""
        if self.events[number].verb is Verb.ALTER:
            return not user.is_dropped
        return user.is_defined_at(Spot(self.file, number))

    def _look_up(self, event: Event, name: Name) -> Found:
        entries = self.entries.get(catalog.key_of(event.kind, name.name), ())
        engine, search_path = self.database.engine, event.other.home
        return catalog.look_up(entries, self.rivals, self.file, name, engine, search_path)
