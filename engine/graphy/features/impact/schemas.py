"""What a changed file of a schema changes. Its statements are about objects of any file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy.build.state import Layout
from graphy.features.impact.change import Change, How
from graphy.store.index import Index
from graphy_producers.ids import split_id
from graphy_resolvers.binding import bridges
from graphy_resolvers.plugins.conventions import Schema


def placed(schema: Schema, layout: Layout, changes: Sequence[Change]) -> Iterator[Change]:
    """Each as a change to the object that stands now, or as the removal of one that does not.

    A new migration that alters `users` adds a statement, but it changes the table.
    """
    statements = [change for change in changes if change.kind != "module"]
    objects = {c.id: schema.objects_of(layout.modules, c.file, c.id, c.shape) for c in statements}
    bodies_of_gone = {change.shape.body for change in statements if not objects[change.id]}
    for change in changes:
        if change.kind == "module":
            if change.shape.size or change.shape.setting or change.how is not How.CHANGED:
                yield change
            continue
        if not objects[change.id]:
            is_made_and_dropped = change.how is How.ADDED and bool(change.shape.head)
            yield change._replace(how=How.REMOVED, is_minor=is_made_and_dropped)
        for id in objects[change.id]:
            other_files = (key for key in layout.records if key != change.file)
            is_new = change.how is How.ADDED and (
                change.shape.body in bodies_of_gone  # it is renamed
                or not schema.is_written_in(layout.modules, id, other_files)
            )
            _, kind, dotted = split_id(id)
            how = How.ADDED if is_new else How.CHANGED
            yield change._replace(how=how, id=id, kind=kind, dotted=dotted)


def is_bounded(index: Index, change: Change) -> bool:
    """Programs load queries and rows by a path, and most ORMs name no table.

    So a change is bounded only if it is to an object, and that is new or code is seen to reach it.
    """
    if change.kind == "module":
        return not change.shape.size
    if change.how is How.CHANGED:
        return any(edge.kind.rule == bridges.RULE for edge in index.edges(change.id, inward=True))
    if change.how is How.REMOVED and not change.is_minor:
        return any(index.labels_under(change.dotted))
    return True
