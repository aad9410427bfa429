"""The map that `explore` shows when nothing is asked: the repo's folders, one to a row.

Folders are opened where most of what matters is, until the rows run out. If `shop/cart/` holds
the most used definitions, an outline of two rows is on the left, and one of three on the right:

    shop/ (9 files)        shop/ (6 other files)
    tests/ (4 files)       shop/cart/ (3 files)
                           tests/ (4 files)
"""

from __future__ import annotations

import heapq
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graphy.build.state import SKIPPED
from graphy.features.explore.catalog import Catalog
from graphy.features.explore.ranking import Candidate
from graphy.features.explore.results import ViewRow
from graphy.features.explore.rows import Rows
from graphy.store.index import Node
from graphy_producers.ids import node_id
from graphy_resolvers.binding.edge_rules import IN_FILE
from graphy_resolvers.binding.layout import OWN, RING, Place

_MOST_NAMES = 4  # in one row
_MOST_WEIGHED = 10  # a file weighs as much as this many of its best definitions
_LEAST_WEIGHT = 0.01
_MOST_DEPENDENCIES = 8
_ROOT = ""  # any other folder's path ends in a slash


class OutlineRow(NamedTuple):
    row: ViewRow
    named: list[Node]  # the definitions that it names


class _Definition(NamedTuple):
    importance: float
    id: str


class _Waiting(NamedTuple):
    """A path that may yet get a row of its own. The least is the next."""

    is_optional: bool
    negated_weight: float
    path: str


def about(catalog: Catalog) -> str:
    """The repo in a line: its name, its files by language, and what it imports most."""
    places = [r.place for r in catalog.layout.records.values() if r.place.origin == OWN]
    languages = Counter(place.language for place in places).most_common()
    files = ", ".join(f"{count} {language}" for language, count in languages) or "no source"
    tests = sum(place.is_test for place in places)
    line = f"{catalog.generation.home.root.name}: {files} files ({tests} of tests)"
    imports = Counter(_imported_dependencies(catalog))
    if not imports:
        return line
    names = sorted(imports, key=lambda corpus: (-imports[corpus], corpus))
    if len(names) > _MOST_DEPENDENCIES:
        names = [*names[:_MOST_DEPENDENCIES], "…"]
    return f"{line}; imports {', '.join(names)}"


def _imported_dependencies(catalog: Catalog) -> Iterator[str]:
    """A package of the ring, once for each import of it in product code."""
    records, modules = catalog.layout.records, catalog.layout.modules
    ring = {key: each.place.corpus for key, each in records.items() if each.place.origin == RING}
    for record in records.values():
        if record.place.origin != OWN or record.place.is_test:
            continue
        for target in record.links.values():
            if isinstance(target, str) and target in modules:
                yield from (ring[file] for file in modules[target].files[:1] if file in ring)


class Outline:
    def __init__(self, catalog: Catalog, rows: Rows, focus: Node | None) -> None:
        self._catalog = catalog
        self._rows = rows
        self._index = catalog.generation.index
        places = _own_places(catalog, focus)
        found = (self._index.node(node_id(each.corpus, "module", each.dotted)) for each in places)
        self.modules = {module.file: module for module in found if module}
        self._definitions = self._definitions_by_file(places)
        self._weights: dict[str, float] = defaultdict(float)
        self._children: dict[str, set[str]] = defaultdict(set)
        self._openable: set[str] = set()  # a folder of tests stays one row
        self._weigh_folders()

    def rows(self, most: int) -> list[OutlineRow]:
        """The weightiest first."""
        chosen = self._chosen(most)
        files_of: dict[str, list[str]] = defaultdict(list)
        for file in sorted(self.modules):
            nearest = next((path for path in _upward(file) if path in chosen), _ROOT)
            files_of[nearest].append(file)
        paths = sorted(files_of, key=lambda path: (-self._weight_of(files_of[path]), path))
        return [self._row(path, files_of[path]) for path in paths]

    def _definitions_by_file(self, places: Sequence[Place]) -> dict[str, list[_Definition]]:
        """What each module defines at its top level, the most important first."""
        by_name = {(module.corpus, module.dotted): file for file, module in self.modules.items()}
        # Where files share a scope, a definition's id does not name its module.
        with_shared_scopes = {place.corpus for place in places if place.scope is not None}
        found: dict[str, list[_Definition]] = defaultdict(list)
        for id, importance in self._catalog.importance.items():
            corpus, _, kind_and_dotted = id.partition("://")
            owner, _, name = kind_and_dotted.partition("/")[2].rpartition(".")
            file = by_name.get((corpus, owner))
            if not file and corpus in with_shared_scopes:
                file = self._file_of_containing_module(id)
            if file in self.modules and not name.startswith("__"):
                found[file].append(_Definition(importance, id))
        return found

    def _file_of_containing_module(self, id: str) -> str | None:
        for edge in self._index.edges(id, inward=True, edge_type="contains"):
            container = self._index.node(edge.other)
            if edge.kind.rule != IN_FILE and container and container.kind == "module":
                return container.file
        return None

    def _weigh_folders(self) -> None:
        is_all_tests = all(module.is_test for module in self.modules.values())
        for file, module in sorted(self.modules.items()):
            best = self._definitions[file][:_MOST_WEIGHED]
            weight = sum(each.importance * self._catalog.entry(module).worth for each in best)
            for path in _upward(file):
                parent = _parent_of(path)
                if is_all_tests or not module.is_test:
                    self._openable.add(parent)
                self._weights[path] += weight + _LEAST_WEIGHT
                self._children[parent].add(path)

    def _weight_of(self, paths: Iterable[str]) -> float:
        return sum(self._weights[path] for path in paths)

    def _chosen(self, most: int) -> set[str]:
        """The paths that get a row: the top folders, then always the weightiest path in sight."""
        weights, tops = self._weights, self._children[_ROOT]
        folders = [path for path in tops if path.endswith("/")]
        folders.sort(key=lambda path: (-weights[path], path))
        first = set(folders[: most // 3])
        heap = sorted(_Waiting(path not in first, -weights[path], path) for path in tops)
        chosen: set[str] = set()
        children_in_row = {_ROOT: len(tops)}
        rows = 1
        while heap and rows < most:
            path = heapq.heappop(heap).path
            chosen.add(path)
            children_in_row[path] = len(self._children[path])
            parent = _parent_of(path)
            children_in_row[parent] -= 1
            if children_in_row[parent] > 0:  # or else it takes over its parent's row
                rows += 1
            if path in self._openable:
                for child in self._children[path]:
                    heapq.heappush(heap, _Waiting(True, -weights[child], child))
        return chosen

    def _row(self, path: str, files: Sequence[str]) -> OutlineRow:
        entry = self._catalog.entry
        module = self.modules[max(files, key=self._weights.__getitem__)]
        named = self._best_definitions(files)
        share = self._weight_of(files) / self._weight_of(self._children[_ROOT])
        row = self._rows.map([Candidate(node, entry(node), share, {}) for node in (module, *named)])
        if len(files) > 1:
            row["folder"] = path or "./"
            row["files"] = len(files)
            row["members"] = list(row.pop("names"))
            if sum(file.startswith(path) for file in self.modules) > len(files):
                row["rest"] = True
        elif summary := entry(module).summary:
            row["doc"] = summary
        return OutlineRow(row, named)

    def _best_definitions(self, files: Sequence[str]) -> list[Node]:
        """A few, and none that is far less important than the first."""
        held = (each for file in files for each in self._definitions[file][:_MOST_NAMES])
        best = heapq.nlargest(_MOST_NAMES, held)
        ids = [each.id for each in best if each.importance > best[0].importance / 5]
        return [node for node in map(self._index.node, ids) if node and not node.is_test]


def _own_places(catalog: Catalog, focus: Node | None) -> list[Place]:
    records = catalog.layout.records.values()
    places = [r.place for r in records if r.place.origin == OWN and r.content.status != SKIPPED]
    if not focus:
        return places
    return [
        place
        for place in places
        if place.corpus == focus.corpus and f"{place.dotted}.".startswith(f"{focus.dotted}.")
    ]


def _upward(path: str) -> Iterator[str]:
    """For `a/b/c`: itself, `a/b/` and `a/`."""
    while path != _ROOT:
        yield path
        path = _parent_of(path)


def _parent_of(path: str) -> str:
    parent = posixpath.dirname(path.rstrip("/"))
    return f"{parent}/" if parent else _ROOT
