"""What a string in another language's code reaches in the repo's schemas."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_producers.sql.engines import RELATIONAL, UNKNOWN
from graphy_producers.sql.events import FUNC, TABLE, Name
from graphy_producers.sql.strings import engine_in, uses_in
from graphy_producers.syntax import bridges
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.bridges import CATALOG, Reach
from graphy_resolvers.languages.sql import catalog

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import World

# In PostgREST's `id, author:users!fk(name)`, the table `users`.
_RELATED = re.compile(r"(?:^|[,(:]|\.\.\.)\s*(\w+)(?:!\w+)*\s*\(")


def reached(world: World, file: str, bridge: f.Bridge) -> Iterator[Reach]:
    kind, content = bridge.kind, bridge.content
    if kind == f.BridgeKind.QUERY:
        return _of_query(world, file, content)
    if kind == f.BridgeKind.COLUMNS:
        return _of_columns(world, file, content)
    if kind == f.BridgeKind.COLUMN:
        return _of_column(world, file, content, bridge.schema)
    return _of_name(
        world, file, FUNC if kind == f.BridgeKind.ROUTINE else TABLE, content, bridge.schema
    )


def _of_columns(world: World, file: str, content: str) -> Iterator[Reach]:
    for match in _RELATED.finditer(content):
        reach = _reach(world, file, TABLE, Name("", match[1]), match[1])
        if reach.ids:  # else it is a foreign key's column, or an aggregate
            yield reach._replace(repeats=content.count(match[1], 0, match.start(1)))


def _of_column(world: World, file: str, content: str, schema: str) -> Iterator[Reach]:
    """A name that the table never had gives nothing: its columns may not all be listed."""
    table, _, column = content.rpartition(".")
    for reach in _of_name(world, file, TABLE, table, schema):
        listed = [world.child(CATALOG, catalog.key_of_columns(id)) for id in reach.ids]
        found = [json.loads(each).get(column.lower()) for each in listed if isinstance(each, str)]
        ids = tuple(filter(None, found))
        if ids or "" in found:
            reason, literal = None if ids else reasons.DROPPED, f"{reach.literal}.{column}"
            yield Reach(ids, reason, f.REFERENCES, column, column, literal)


def _of_name(world: World, file: str, kind: str, text: str, given_schema: str) -> Iterator[Reach]:
    """A schema that is written with the name beats one that is given beside it."""
    *qualifiers, last = re.sub(r'["`\[\]]', "", text).split(".")
    if last and bridges.HOLE not in text:
        schema = qualifiers[-1] if qualifiers else given_schema
        yield _reach(world, file, kind, Name(schema.lower(), last), text)


def _of_query(world: World, file: str, content: str) -> Iterator[Reach]:
    uses = uses_in(content)
    engine = engine_in(content) if uses else UNKNOWN
    for use in uses:
        name, at, text = use.written
        reach = _reach(world, file, use.kind, name, text, engine)
        if use.fills:
            filled = _reach(world, file, TABLE, use.fills.name, use.fills.text, engine)
            reach = reach._replace(fills=filled.ids)
        if reach.ids or not use.is_optional or reach.reason == reasons.DROPPED:
            yield reach._replace(repeats=content.count(at.text, 0, at.start), is_write=use.is_write)


def _reach(
    world: World, file: str, kind: str, name: Name, text: str, engine: str = RELATIONAL
) -> Reach:
    """Models and clients' calls, which show no SQL, are taken for relational."""
    entries = catalog.decode(world.child(CATALOG, catalog.key_of(kind, name.name)))
    rivals = catalog.decode_rivals(world.child(CATALOG, catalog.RIVALS))
    found = catalog.look_up(entries, rivals, file, name, engine)
    return Reach(
        ids=found.ids,
        reason=found.reason,
        edge_type=f.CALLS if kind == FUNC else f.REFERENCES,
        name=name.name,
        text=text,
        literal=str(name),
    )
