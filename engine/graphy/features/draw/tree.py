"""The tree that the page shows, from the repo and its dependencies down to each definition.

(root)
  shop               the repo
    src/shop         a folder that holds only another shares its box
      cart           a module
        Cart
  dependencies
    postal           a package
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from graphy.features.draw.pillars import is_beside_product
from graphy.store.index import Index
from graphy_resolvers.binding.layout import OWN, RING
from graphy_resolvers.binding.roles import PRODUCT

_RING_SHARE, _TEST_SHARE = 0.4, 0.35  # the most room that they get, beside the product's code
_NO_PARENT = -1

_Path = tuple[str, ...]  # an origin, and then folders


class Item(NamedTuple):
    """A row of `nodes`, or a folder, which has no id."""

    kind: str
    name: str
    origin: str
    id: str = ""
    corpus: str = ""
    file: str = ""
    line: int = 0
    end_line: int = 0
    signature: str | None = None
    doc: str | None = None
    is_test: bool = False
    role: str = PRODUCT


class _Role(Enum):
    PRODUCT = auto()
    TEST = auto()  # also examples and the like
    DEPENDENCY = auto()


class Tree:
    """An item is known by its position. A parent comes before its children."""

    def __init__(
        self, index: Index, repo: str, nodes: Mapping[str, Item], wanted: Iterable[str]
    ) -> None:
        self.items = [Item(kind="folder", name="", origin="")]
        self.parents = [_NO_PARENT]
        self.positions: dict[str, int] = {}  # of nodes, by id
        self._index = index
        self._nodes = nodes
        self._top_names = {OWN: repo, RING: "dependencies"}
        self._folders: dict[_Path, int] = {(): 0}
        self._entries = _entries_of_folders(nodes.values())
        for id in wanted:
            self._add_node(id)

    def position_of_package(self, corpus: str) -> int:
        return self._folders[RING, _folder_of_package(corpus)]

    def weights(self) -> list[float]:
        """Each item's room. Tests and dependencies get less, so that the product stands out."""
        parents = set(self.parents)
        weights = [0 if at in parents else _size(item) for at, item in enumerate(self.items)]
        roles = [_role_of(item) for item in self.items]
        totals: dict[_Role, float] = defaultdict(float)
        for role, weight in zip(roles, weights, strict=True):
            totals[role] += weight
        product = totals[_Role.PRODUCT] or totals[_Role.TEST] or 1
        scales = {
            _Role.PRODUCT: 1.0,
            _Role.TEST: min(1, _TEST_SHARE * product / (totals[_Role.TEST] or 1)),
            _Role.DEPENDENCY: min(1, _RING_SHARE * product / (totals[_Role.DEPENDENCY] or 1)),
        }
        weights = [weight * scales[role] for weight, role in zip(weights, roles, strict=True)]
        for at in reversed(range(1, len(weights))):
            weights[self.parents[at]] += weights[at]
        return weights

    def _add_node(self, id: str) -> int:
        if id not in self.positions:
            node = self._nodes[id]
            container = self._container_of(node)
            parent = self._add_node(container) if container else self._add_folder(_path_of(node))
            self.positions[id] = self._append(node, parent)
        return self.positions[id]

    def _container_of(self, node: Item) -> str | None:
        """One in the same file if there is one, since the map is one of files."""
        if node.kind == "module":
            return None
        ids = [edge.other for edge in self._index.edges(node.id, inward=True, edge_type="contains")]
        return min(ids, key=lambda id: self._nodes[id].file != node.file, default=None)

    def _add_folder(self, path: _Path) -> int:
        if path not in self._folders:
            above = path[:-1]
            while self._shares_box_with_child(above):
                above = above[:-1]
            name = "/".join(path[len(above) :]) if above else self._top_names[path[0]]
            folder = Item(kind="folder", name=name, origin=path[0])
            self._folders[path] = self._append(folder, self._add_folder(above))
        return self._folders[path]

    def _shares_box_with_child(self, path: _Path) -> bool:
        """The repo, the dependencies and each package always have a box to themselves."""
        depth_of_top = 2 if path[:1] == (RING,) else 1
        return len(path) > depth_of_top and len(self._entries[path]) == 1

    def _append(self, item: Item, parent: int) -> int:
        self.items.append(item)
        self.parents.append(parent)
        return len(self.items) - 1


def package_of(corpus: str) -> str:
    return corpus.partition("+")[2] or corpus


def _folder_of_package(corpus: str) -> str:
    return package_of(corpus).replace("/", " ")


def _path_of(node: Item) -> _Path:
    folders = node.file.split("/")[:-1]
    if node.origin == OWN:
        return (OWN, *folders)
    package = _folder_of_package(node.corpus)
    if folders[:1] == [package]:  # a package's own folder says nothing more than its name
        folders = folders[1:]
    return (RING, package, *folders)


def _entries_of_folders(nodes: Iterable[Item]) -> dict[_Path, set[str]]:
    """What lies directly in each: the names of folders, and the ids of modules."""
    entries = defaultdict(set)
    for node in nodes:
        if node.kind == "module":
            path = _path_of(node)
            entries[path].add(node.id)
            for depth, name in enumerate(path):
                entries[path[:depth]].add(name)
    return entries


def _size(item: Item) -> float:
    """By its lines, flattened, so that a short function can still be seen beside a long one."""
    size: float = (2 + item.end_line - item.line) ** 0.6
    return size / 3 if item.kind == "var" else size


def _role_of(item: Item) -> _Role:
    if item.origin == RING:
        return _Role.DEPENDENCY
    return _Role.TEST if is_beside_product(item.file, item.role) else _Role.PRODUCT
