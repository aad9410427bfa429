"""All of the repo's own rows in memory, for the verbs that look at the whole graph at once."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, ref

from graphy.store import shards, stamps
from graphy.store.generation import Generation
from graphy.store.home import Home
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

_MOST_ROWS_WITHOUT_PYARROW = 150_000  # past so many, importing it pays

_loaded: WeakKeyDictionary[Generation, Own] = WeakKeyDictionary()


def own_rows(generation: Generation) -> Own:
    own = _loaded.get(generation)
    if not own or stamps.any_changed(generation.home, own.seen):
        own = _loaded[generation] = Own(generation)
    return own


class Own(Codebase):
    def __init__(self, generation: Generation) -> None:
        # These rows live as long as the generation does, and must not keep it alive.
        self._generation = ref(generation)
        self.seen: stamps.Seen = {}
        """The files and folders that were read beside the rows, as they first were."""
        self._listings: dict[str, list[str]] = {}
        self._written_in: dict[str, list[Definition]] = {}
        self._labelled: dict[str, dict[str, list[Referent]]] = {}
        self._of_dependencies: dict[tuple[str, str], list[Referent]] = {}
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

    def written_in(self, node: Definition) -> list[Definition]:
        if node.id not in self._written_in:
            self._written_in[node.id] = super().written_in(node)
        return self._written_in[node.id]

    def depend_on(self, path: str, *, is_folder: bool = False) -> None:
        """Notes that what is worked out from these rows holds only while this stays as it is."""
        file, root = self.generation.path_of(path), self.generation.home.root
        end = "/" if is_folder else ""
        # A path into the repo is kept relative, so that the estate can move with it.
        name = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix() + end
        if name not in self.seen:
            self.seen[name] = stamps.look(file.as_posix() + end)

    def text(self, path: str) -> str | None:
        self.depend_on(path)
        file = self.generation.path_of(path)
        try:
            return decode(file.read_bytes()) if file.is_file() else None
        except OSError:
            return None

    def entries(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self.depend_on(folder, is_folder=True)
            try:
                self._listings[folder] = sorted(os.listdir(self.generation.path_of(folder)))
            except OSError:
                self._listings[folder] = []
        return self._listings[folder]

    def _used_by_dependency(self, id: str, edge_type: str) -> list[Referent]:
        if (id, edge_type) not in self._of_dependencies:
            self._of_dependencies[id, edge_type] = self._look_up_uses(id, edge_type)
        return self._of_dependencies[id, edge_type]

    def _look_up_uses(self, id: str, edge_type: str) -> list[Referent]:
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
        every_part = sorted(self.generation.manifest["parts"].items())
        parts = [part for _, part in every_part if part["origin"] == OWN]
        is_large = sum(sum(part["rows"].values()) for part in parts) > _MOST_ROWS_WITHOUT_PYARROW
        read = _read_with_pyarrow if is_large else _read
        for part in parts:
            yield from zip(*read(self.generation.home, part["blobs"][table], columns), strict=True)


def _read(home: Home, blob: str, columns: Sequence[str]) -> Iterator[list[Any]]:
    """Equal values become one object, which is much smaller and quicker to look up."""
    rows = shards.read(home, blob)
    for name in columns:
        values = rows[name].to_pylist()
        distinct: dict[Any, Any] = {}
        yield list(map(distinct.setdefault, values, values))


def _read_with_pyarrow(home: Home, blob: str, columns: Sequence[str]) -> Iterator[list[Any]]:
    """The same. PyArrow is slow to import, but makes each distinct value only once."""
    from graphy.store import tables

    for column in tables.read(home, blob, columns).columns:
        coded = column.combine_chunks().dictionary_encode(null_encoding="encode")
        distinct = coded.dictionary.to_pylist()
        _validity, data = coded.indices.buffers()
        positions = memoryview(data or b"").cast("i")[: len(coded)]
        yield list(map(distinct.__getitem__, positions))
