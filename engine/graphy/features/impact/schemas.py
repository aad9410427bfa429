"""What a changed SQL file changes. Its statements are about objects whose nodes may lie in any file of the schema."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy.build.state import Layout
from graphy.features.impact.changes import ADDED, CHANGED, REMOVED
from graphy.store.index import Index
from graphy_producers.facts.ids import node_id, split_id, unsegment
from graphy_producers.sql.engines import UNKNOWN
from graphy_producers.sql.events import TRIGGER, Name
from graphy_producers.syntax.shapes import Shape
from graphy_resolvers.binding import bridges
from graphy_resolvers.languages.sql import catalog
from graphy_resolvers.languages.sql.rows import ENGINE, NODE, OWNER, fates_key

if TYPE_CHECKING:
    from graphy.features.impact.changes import Change


def placed(layout: Layout, found: list[tuple[Change, Shape]]) -> Iterator[tuple[Change, Shape]]:
    """Each change as one to the object that stands now, or as the removal of one that no longer does."""
    standing = {change.row["id"]: list(_standing(layout, change, shape)) for change, shape in found}
    gone = {shape.body for change, shape in found if not standing[change.row["id"]]}
    for change, shape in found:
        row = change.row
        if row["kind"] == "module":
            yield from [(change, shape)] * bool(shape.size or row["change"] != CHANGED)
            continue
        if not standing[row["id"]]:
            is_scaffold = row["change"] == ADDED and bool(
                shape.head
            )  # made and dropped again by this file
            yield change._replace(row=row | {"change": REMOVED}, is_minor=is_scaffold), shape
        for id in standing[row["id"]]:
            is_new = row["change"] == ADDED and (
                shape.body in gone or not _is_elsewhere(layout, id, row["file"])
            )
            _, kind, dotted = split_id(id)
            now = row | {
                "id": id,
                "kind": kind,
                "dotted": dotted,
                "change": ADDED if is_new else CHANGED,
            }
            yield change._replace(row=now), shape


def is_bounded(index: Index, found: list[tuple[Change, Shape]]) -> bool:
    """Programs load queries and rows by a path, and most ORMs name no table. So a change is bounded only if it is to
    objects alone, and code is seen to reach each of those that existed before."""
    for change, shape in found:
        row = change.row
        if row["kind"] == "module":
            if shape.size:
                return False
        elif row["change"] == CHANGED:
            if not any(
                edge.kind.rule == bridges.RULE for edge in index.edges(row["id"], inward=True)
            ):
                return False
        elif (
            row["change"] == REMOVED
            and not change.is_minor
            and not index.labels_under(row["dotted"])
        ):
            return False
    return True


def _standing(layout: Layout, change: Change, shape: Shape) -> Iterator[str]:
    if shape.kind == "module" or bridges.CATALOG not in layout.modules:
        return
    names, row = layout.modules[bridges.CATALOG].children, change.row
    entries = catalog.decode(names.get(catalog.key_of(shape.kind, shape.name)))
    if shape.kind == TRIGGER:
        wanted = node_id(split_id(row["id"])[0], TRIGGER, row["dotted"])
        yield from (entry.id for entry in entries if entry.id == wanted)
        return
    name = Name(unsegment(row["dotted"].rpartition(".")[0]), shape.name)
    fates = layout.modules.get(fates_key(row["file"]))
    engine = str(fates.children[ENGINE]) if fates else UNKNOWN
    yield from catalog.look_up(
        entries, catalog.decode_rivals(names[catalog.RIVALS]), row["file"], name, engine
    ).ids


def _is_elsewhere(layout: Layout, id: str, file: str) -> bool:
    """Whether another file defines or alters it."""
    others = (layout.modules.get(fates_key(key)) for key in layout.records if key != file)
    return any(
        fate in ((NODE, id), (OWNER, id))
        for module in others
        if module
        for fate in module.children.values()
    )
