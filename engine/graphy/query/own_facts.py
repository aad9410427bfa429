"""The stored facts of the repo's own files, for what the rows do not say."""

from __future__ import annotations

from graphy.build.state import Library
from graphy.build.stored_layout import layout_of
from graphy.store.generation import Generation
from graphy_producers.facts import Site, Summary


class OwnFacts:
    def __init__(self, generation: Generation) -> None:
        parts = generation.manifest["parts"]
        packs = {name: part["blobs"]["facts"] for name, part in parts.items()}
        self._library = Library.on_disk(generation.home.path, layout_of(generation), packs)

    def summary(self, file: str) -> Summary | None:
        """None for a file that was skipped."""
        return self._library.summary(file)

    def sites(self, file: str) -> list[Site]:
        return self._library.positions(file).sites if self._library.blobs(file) else []
