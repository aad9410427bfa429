"""All of the repo's own rows in memory, for the verbs that look at the whole graph at once."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, ref

from graphy.store import tables
from graphy.store.generation import Generation
from graphy_producers.syntax.text import decode
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.plugins.codebase import (
    FUNCTIONS,
    Codebase,
    Definition,
    Label,
    Use,
    referent_of_label,
    referent_of_node,
)
from graphy_resolvers.plugins.names import Referent

__all__ = ["FUNCTIONS", "Definition", "Label", "Own", "Use", "own_rows"]

_loaded: WeakKeyDictionary[Generation, Own] = WeakKeyDictionary()


def own_rows(generation: Generation) -> Own:
    if generation not in _loaded:
        _loaded[generation] = Own(generation)
    return _loaded[generation]


class Own(Codebase):
    def __init__(self, generation: Generation) -> None:
        # These rows live as long as the generation does, and must not keep it alive.
        self._generation = ref(generation)
        self._listings: dict[str, list[str]] = {}
        self._labelled: dict[str, dict[str, list[Referent]]] = {}
        super().__init__(
            nodes=map(Definition._make, self._rows("nodes", Definition._fields)),
            edges=map(Use._make, self._rows("adj", Use._fields)),
        )

    @property
    def generation(self) -> Generation:
        generation = self._generation()
        assert generation
        return generation

    @cached_property
    def labels(self) -> list[Label]:
        return list(map(Label._make, self._rows("labels", Label._fields)))

    @cached_property
    def signatures(self) -> dict[str, str]:
        return {id: signature or "" for id, signature in self._rows("nodes", ("id", "signature"))}

    @property
    def prefixes(self) -> list[str]:
        return list(self.generation.repos)

    def text(self, path: str) -> str | None:
        file = self.generation.path_of(path)
        try:
            return decode(file.read_bytes()) if file.is_file() else None
        except OSError:
            return None

    def entries(self, folder: str) -> list[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = sorted(os.listdir(self.generation.path_of(folder)))
            except OSError:
                self._listings[folder] = []
        return self._listings[folder]

    def _used_by_dependency(self, id: str, edge_type: str) -> list[Referent]:
        index = self.generation.index
        if edge_type not in self._labelled:
            by_user = self._labelled[edge_type] = defaultdict(list)
            for label in index.labels_of_type(edge_type):
                name = label.literal or label.name
                by_user[label.src].append(referent_of_label(name, label.reason))
        edges = index.edges(id, inward=False, edge_type=edge_type)
        labelled = self._labelled[edge_type].get(id, ())
        return [*(referent_of_node(edge.other) for edge in edges), *labelled]

    def _rows(self, table: str, columns: Sequence[str]) -> Iterator[Iterable[Any]]:
        for _, part in sorted(self.generation.manifest["parts"].items()):
            if part["origin"] == OWN:
                rows = tables.read(self.generation.home, part["blobs"][table], columns)
                yield from zip(*map(_values, rows.columns), strict=True)


def _values(column: Any) -> list[Any]:
    """Equal strings become one object, which is both quicker and much smaller."""
    coded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    distinct = coded.dictionary.to_pylist()
    _validity, data = coded.indices.buffers()
    positions = memoryview(data or b"").cast("i")[: len(coded)]
    return list(map(distinct.__getitem__, positions))
