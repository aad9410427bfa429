"""The shapes of the repo's files, kept by content so that only changed files are parsed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from graphy.build import tasks
from graphy.build.sources import bytes_of
from graphy.build.state import Record
from graphy.build.stored_layout import layout_of
from graphy.store.generation import Generation
from graphy.store.own import Definition, Own
from graphy_producers.syntax.shapes import Lines, Shape
from graphy_resolvers.binding.layout import OWN

# By a file's path and hash, and then by path below its module: a shape's fields, as stored.
_Kept: TypeAlias = dict[tuple[str, str], dict[str, Sequence[Any]]]


def shapes_of(generation: Generation, files: Iterable[str]) -> dict[str, dict[str, Shape]]:
    """By file, and then by path below its module. A file that has changed since has none."""
    every_record = layout_of(generation).records.values()
    records = {record.place.file: record for record in every_record if record.place.origin == OWN}
    kept = _recall(generation)
    known = len(kept)
    found = {}
    for file in records.keys() & files:
        record = records[file]
        key = (file, record.content.sha256)
        if key not in kept and (data := bytes_of(generation.home.root, record)) is not None:
            made = tasks.shapes(record.place.language, data, file)
            kept[key] = {path: _plain(shape) for path, shape in made.shapes.items()} if made else {}
        found[file] = {path: _from_plain(fields) for path, fields in kept.get(key, {}).items()}
    if len(kept) > known:
        _keep(generation, kept, records)
    return found


def _plain(shape: Shape) -> Sequence[Any]:
    """For `marshal`, which refuses records."""
    fields = shape._asdict()
    fields["ranges"] = [tuple(lines) for lines in shape.ranges]
    return list(fields.values())


def _from_plain(fields: Sequence[Any]) -> Shape:
    shape = Shape._make(fields)
    return shape._replace(ranges=tuple(map(Lines._make, shape.ranges)))


def _recall(generation: Generation) -> _Kept:
    kept: _Kept
    made_by, kept = generation.home.recall("shapes") or ("", {})
    return kept if made_by == generation.manifest["fingerprint"] else {}


def _keep(generation: Generation, kept: _Kept, records: Mapping[str, Record]) -> None:
    standing = {(file, record.content.sha256) for file, record in records.items()}
    current = {key: shapes for key, shapes in kept.items() if key in standing}
    with suppress(OSError):
        generation.home.note("shapes", (generation.manifest["fingerprint"], current))


def path_of(own: Own, node: Definition) -> str:
    """Below its module."""
    return layout_of(own.generation).records[node.file].place.path_of(node.dotted)


def digests_of(own: Own, ids: Iterable[str]) -> dict[str, str]:
    """Of each of these definitions that still exists."""
    nodes = [own.nodes[id] for id in ids if id in own.nodes]
    shapes = shapes_of(own.generation, {node.file for node in nodes})
    return {
        node.id: shape.head + shape.decorators + shape.body
        for node in nodes
        if (shape := shapes.get(node.file, {}).get(path_of(own, node)))
    }
