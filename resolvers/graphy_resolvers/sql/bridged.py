"""What a string in another language's code reaches in the repo's schemas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy_producers import bridges
from graphy_producers.sql.events import FUNC, TABLE, Name
from graphy_producers.sql.strings import uses_in
from graphy_resolvers import reasons
from graphy_resolvers.bridges import CATALOG, Reach
from graphy_resolvers.sql import catalog

if TYPE_CHECKING:
    from graphy_resolvers.world import World

_RELATED = re.compile(r"(?:^|[,(:]|\.\.\.)\s*(\w+)(?:!\w+)*\s*\(")


def reached(world: World, file: str, kind: str, content: str) -> Iterator[Reach]:
    if kind == bridges.QUERY:
        for sort, (name, at, text), is_write, is_optional in uses_in(content):
            reach = _reach(world, file, sort, name, text)
            if reach.ids or not is_optional or reach.reason == reasons.DROPPED:
                yield reach._replace(repeats=content.count(at.text, 0, at.start), is_write=is_write)
        return
    if kind == bridges.COLUMNS:
        for match in _RELATED.finditer(content):
            reach = _reach(world, file, TABLE, Name("", match[1]), match[1])
            if reach.ids:  # else it is a foreign key's column, or an aggregate
                yield reach._replace(repeats=content.count(match[1], 0, match.start(1)))
        return
    schema, _, text = content.partition(bridges.SCHEMA_MARK)
    *outer, last = re.sub(r'["`\[\]]', "", text).split(".")
    if last and bridges.HOLE not in text:
        name = Name((outer[-1] if outer else schema).lower(), last)
        yield _reach(world, file, FUNC if kind == bridges.ROUTINE else TABLE, name, text)


def _reach(world: World, file: str, kind: str, name: Name, text: str) -> Reach:
    entries = catalog.decode(world.child(CATALOG, catalog.key_of(kind, name.name)))
    ids, _, reason = catalog.look_up(entries, catalog.decode_rivals(world.child(CATALOG, catalog.RIVALS)), file, name)
    return Reach(ids, reason, "calls" if kind == FUNC else "references", name.name, text, str(name))
