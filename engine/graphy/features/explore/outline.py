"""The map of an orientation: folders, opened up where most of what matters is, until the rows run out."""

from __future__ import annotations

import heapq
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from graphy.build.state import SKIPPED
from graphy.features.explore.catalog import Catalog
from graphy.features.explore.ranking import Candidate
from graphy.features.explore.results import ViewRow
from graphy.features.explore.rows import Rows
from graphy.store.index import Node
from graphy_producers.facts.ids import node_id
from graphy_resolvers.binding.layout import OWN, RING
from graphy_resolvers.binding.rows import IN_FILE

_MOST_NAMES = 4
_MOST_DEPENDENCIES = 8


def about(catalog: Catalog) -> str:
    records = [record for record in catalog.layout.records.values() if record.place.origin == OWN]
    languages = Counter(record.place.language for record in records).most_common()
    files = ", ".join(f"{count} {language}" for language, count in languages) or "no source"
    ring = {
        key: record.place.corpus
        for key, record in catalog.layout.records.items()
        if record.place.origin == RING
    }
    imported = Counter(
        ring[file]
        for record in records
        for target in record.links.values()
        if not record.place.is_test and isinstance(target, str) and target in catalog.layout.modules
        for file in catalog.layout.modules[target].files[:1]
        if file in ring
    )
    most = sorted(imported, key=lambda corpus: (-imported[corpus], corpus))[:_MOST_DEPENDENCIES]
    uses = f"; imports {', '.join(most)}{', …' * (len(imported) > len(most))}" if most else ""
    return f"{catalog.generation.home.root.name}: {files} files ({sum(r.place.is_test for r in records)} of tests){uses}"


class Outline:
    def __init__(self, catalog: Catalog, rows: Rows, focus: Node | None) -> None:
        self._catalog, self._rows, index = catalog, rows, catalog.generation.index
        places = [
            r.place
            for r in catalog.layout.records.values()
            if r.place.origin == OWN and r.content.status != SKIPPED
        ]
        if focus:
            places = [
                p
                for p in places
                if p.corpus == focus.corpus and f"{p.dotted}.".startswith(f"{focus.dotted}.")
            ]
        modules = (index.node(node_id(place.corpus, "module", place.dotted)) for place in places)
        self.modules = {module.file: module for module in modules if module}
        by_name = {(module.corpus, module.dotted): file for file, module in self.modules.items()}
        scoped = {place.corpus for place in places if place.scope is not None}
        self._names: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for id, score in catalog.importance.items():
            corpus, _, rest = id.partition("://")
            owner, _, name = rest.partition("/")[2].rpartition(".")
            file = by_name.get((corpus, owner))
            if not file and corpus in scoped:
                holders = (
                    index.node(edge.other)
                    for edge in index.edges(id, True, "contains")
                    if edge.kind.rule != IN_FILE
                )
                file = next((each.file for each in holders if each and each.kind == "module"), None)
            if not name.startswith("__") and file in self.modules:
                self._names[file].append((score, id))
        self._weights: dict[str, float] = defaultdict(float)
        self._children: dict[str, set[str]] = defaultdict(set)
        self._openable: set[str] = set()  # a folder of tests stays one row
        is_all_tests = all(module.is_test for module in self.modules.values())
        for file, module in sorted(self.modules.items()):
            weight = (
                sum(score * catalog.entry(module).worth for score, _ in self._names[file][:10])
                + 0.01
            )
            for path, parent in _upward(file):
                if not module.is_test or is_all_tests:
                    self._openable.add(parent)
                self._weights[path] += weight
                self._children[parent].add(path)

    def rows(self, most: int) -> list[tuple[ViewRow, list[Node]]]:
        """The weightiest first, each with the definitions that it names."""
        groups: dict[str, list[str]] = defaultdict(list)
        chosen = self._chosen(most)
        for file in sorted(self.modules):
            groups[next((path for path, _ in _upward(file) if path in chosen), "")].append(file)
        ordered = sorted(
            groups.items(),
            key=lambda item: (-sum(map(self._weights.__getitem__, item[1])), item[0]),
        )
        return [self._row(path, files) for path, files in ordered]

    def _chosen(self, most: int) -> set[str]:
        """Each top folder has a row if it can. Then the weightiest path leaves its folder's row, again and again."""
        tops = sorted(
            self._children[""],
            key=lambda path: (not path.endswith("/"), -self._weights[path], path),
        )
        first = {path for path in tops[: most // 3] if path.endswith("/")}
        heap = sorted((path not in first, -self._weights[path], path) for path in tops)
        chosen: set[str] = set()
        left, rows = {"": len(tops)}, 1
        while heap and rows < most:
            _, _, path = heapq.heappop(heap)
            _, parent = next(_upward(path))
            chosen.add(path)
            left[parent], left[path] = left[parent] - 1, len(self._children[path])
            rows += left[parent] > 0
            for child in self._children[path] if path in self._openable else ():
                heapq.heappush(heap, (True, -self._weights[child], child))
        return chosen

    def _row(self, path: str, files: Sequence[str]) -> tuple[ViewRow, list[Node]]:
        index, entry = self._catalog.generation.index, self._catalog.entry
        best = heapq.nlargest(
            _MOST_NAMES, (name for file in files for name in self._names[file][:_MOST_NAMES])
        )
        module = self.modules[max(files, key=self._weights.__getitem__)]
        nodes = [
            node
            for score, id in best
            if score > best[0][0] / 5 and (node := index.node(id)) and not node.is_test
        ]
        weight = sum(map(self._weights.__getitem__, files)) / sum(
            map(self._weights.__getitem__, self._children[""])
        )
        row = self._rows.map(
            [Candidate(node, entry(node), weight, {}) for node in (module, *nodes)]
        )
        if len(files) > 1:
            row.update(
                {"folder": path or "./", "files": len(files), "members": [*row.pop("names")]}
            )
            if sum(file.startswith(path) for file in self.modules) > len(files):
                row["rest"] = True
        elif summary := entry(module).summary:
            row["doc"] = summary
        return row, nodes


def _upward(path: str) -> Iterator[tuple[str, str]]:
    """The path and each folder above it, with its parent. A folder ends in a slash, and the root is empty."""
    while path:
        parent = posixpath.dirname(path.rstrip("/"))
        yield path, (path := f"{parent}/" if parent else "")
