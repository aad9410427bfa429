"""The facts of the code as it is, and as it was before a diff, for binding some of it again."""

from __future__ import annotations

from collections.abc import Mapping

from graphy.build import languages, route_lists
from graphy.build.state import Layout, Library, Pack
from graphy.build.stored_layout import layout_of
from graphy.store.generation import Generation
from graphy_producers import facts as f
from graphy_resolvers.binding.layout import PRELUDE, Module, Place, Target
from graphy_resolvers.binding.served import RouteLists


def current_library(generation: Generation) -> Library:
    manifest, layout = generation.manifest, layout_of(generation)
    packs = {name: part["blobs"]["facts"] for name, part in manifest["parts"].items()}
    for record in layout.records.values():
        if record.place.origin == PRELUDE:
            packs[record.part] = manifest["blobs"]["prelude"]
    library = Library.on_disk(generation.home.path, layout, packs)
    library.use_routes(route_lists.Kept.of(generation.home, manifest).routes)
    return library


class FormerLibrary:
    """The changed files have their old content."""

    def __init__(
        self,
        current: Library,
        former_data: Mapping[str, bytes | None],
        layout: Layout | None = None,
    ) -> None:
        """By key, the old bytes of each changed file, or None for one that is new.

        Without the layout of that time, imports lead where they do now.
        """
        self._current = current
        self._located = Library(layout, lambda part: Pack(b"")) if layout else current
        self._former_data = former_data
        self._facts: dict[str, f.Facts | None] = {}
        self.routes = current.route_lists()  # until they are listed as they were

    def route_lists(self) -> RouteLists:
        return self.routes

    def place(self, key: str) -> Place:
        return self._located.place(key)

    def links(self, key: str) -> dict[str, Target]:
        return self._located.links(key)

    def module(self, key: str) -> Module:
        return self._located.module(key)

    def summary(self, key: str) -> f.Summary | None:
        if key not in self._former_data:
            return self._current.summary(key)
        facts = self.facts_of(key, self.place(key))
        return facts.summary if facts else None

    def positions(self, key: str) -> f.Positions:
        if key not in self._former_data:
            return self._current.positions(key)
        facts = self.facts_of(key, self.place(key))
        return facts.positions if facts else f.Positions([], [])

    def facts_of(self, key: str, place: Place) -> f.Facts | None:
        """Of a changed file."""
        if key not in self._facts:
            data, produce = self._former_data[key], languages.producer(place.language)
            self._facts[key] = None if data is None else produce(data, place.file)
        return self._facts[key]
