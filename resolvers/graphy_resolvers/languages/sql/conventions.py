"""Which objects of a schema a changed statement is about."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from graphy_producers.ids import node_id, split_id, unsegment
from graphy_producers.sql.engines import UNKNOWN
from graphy_producers.sql.events import TRIGGER, Name
from graphy_producers.syntax.shapes import Shape
from graphy_resolvers.binding import bridges
from graphy_resolvers.binding.layout import Module
from graphy_resolvers.languages.sql import catalog
from graphy_resolvers.languages.sql.rows import ENGINE, NODE, OWNER, fates_key
from graphy_resolvers.plugins.behaviour import Callbacks
from graphy_resolvers.plugins.conventions import Conventions
from graphy_resolvers.plugins.names import Names


class SqlSchema:
    def objects_of(
        self, modules: Mapping[str, Module], file: str, id: str, statement: Shape
    ) -> list[str]:
        if bridges.CATALOG not in modules:
            return []
        names = modules[bridges.CATALOG].children
        entries = catalog.decode(names.get(catalog.key_of(statement.kind, statement.name)))
        corpus, _, dotted = split_id(id)
        if statement.kind == TRIGGER:
            return [entry.id for entry in entries if entry.id == node_id(corpus, TRIGGER, dotted)]
        name = Name(unsegment(dotted.rpartition(".")[0]), statement.name)
        fates = modules.get(fates_key(file))
        engine = str(fates.children[ENGINE]) if fates else UNKNOWN
        rivals = catalog.decode_rivals(names[catalog.RIVALS])
        return list(catalog.look_up(entries, rivals, file, name, engine).ids)

    def is_written_in(self, modules: Mapping[str, Module], id: str, files: Iterable[str]) -> bool:
        writes = ((NODE, id), (OWNER, id))
        keys = filter(modules.__contains__, map(fates_key, files))
        return any(fate in writes for key in keys for fate in modules[key].children.values())


class SqlConventions(Conventions):
    schema = SqlSchema()

    # A database may be used by programs that are not in the repo.
    standard_callbacks = Callbacks(loaded_files=Names("*"))


CONVENTIONS = SqlConventions
