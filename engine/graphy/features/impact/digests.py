"""The shapes of the repo's files as the estate has them, kept by content so that only changed files are parsed."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from graphy.build import tasks
from graphy.build.sources import bytes_of
from graphy.build.update import layout_of
from graphy.store.generation import Generation
from graphy.store.own import Definition, Own
from graphy_producers.syntax.shapes import Shape
from graphy_resolvers.binding.layout import OWN


def shapes_of(generation: Generation, files: Iterable[str]) -> dict[str, dict[str, Shape]]:
    """By file, and then by path below its module. A file that has changed since the estate was built has none."""
    home, found = generation.home, {}
    records = {
        r.place.file: r for r in layout_of(generation).records.values() if r.place.origin == OWN
    }
    kept: dict[tuple[str, str], dict[str, tuple[Any, ...]]]
    made_by, kept = home.recall("shapes") or ("", {})
    kept = kept if made_by == generation.manifest["fingerprint"] else {}
    known = len(kept)
    for file in records.keys() & files:
        record = records[file]
        key = (file, record.content.sha256)
        if key not in kept and (data := bytes_of(home.root, record)) is not None:
            made = tasks.shapes(record.place.language, data, file)
            kept[key] = {path: tuple(shape) for path, shape in made.shapes.items()} if made else {}
        found[file] = {path: Shape._make(fields) for path, fields in kept.get(key, {}).items()}
    if len(kept) > known:
        current = {
            key: each
            for key, each in kept.items()
            if key[0] in records and records[key[0]].content.sha256 == key[1]
        }
        with suppress(OSError):
            home.note("shapes", (generation.manifest["fingerprint"], current))
    return found


def path_of(own: Own, node: Definition) -> str:
    return layout_of(own.generation).records[node.file].place.path_of(node.dotted)


def digests_of(own: Own, ids: Iterable[str]) -> dict[str, str]:
    """Of each of these definitions that still exists."""
    nodes = [own.nodes[id] for id in ids if id in own.nodes]
    shapes = shapes_of(own.generation, {node.file for node in nodes})
    found = ((node.id, shapes.get(node.file, {}).get(path_of(own, node))) for node in nodes)
    return {id: shape.head + shape.decorators + shape.body for id, shape in found if shape}
