"""The nodes that a path means: a file, a line of one, a folder, or a package's import path."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict

from graphy.query.results import interest
from graphy.store.index import Index, Node, innermost
from graphy_producers import ids

# As compilers and grep print a place: `FILE`, `FILE:LINE`, `FILE:LINE:COLUMN:`.
PLACE = re.compile(r"(?P<file>.+?)(?::(?P<line>\d+))?(?::\d+)?:?")
_IN_ANY_MODULE_ID = "://module/"


def own_first(nodes: list[Node]) -> list[Node]:
    """The repo's own, or else all of them."""
    return [node for node in nodes if node.origin == "own"] or nodes


def at_place(index: Index, symbol: str) -> list[Node]:
    """A file's module, or the innermost definition around a line."""
    place = PLACE.fullmatch(symbol.replace("\\", "/"))
    if not place or not (place["line"] or re.search(r"\.|/.", place["file"])):
        return []
    path = posixpath.normpath(place["file"])
    nodes = own_first(index.in_file(path))
    nodes = [node for node in nodes if node.file == path] or nodes
    if not place["line"]:
        return [node for node in nodes if node.kind == "module"]
    around: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for node in nodes:
        if node.line <= int(place["line"]) <= node.end_line:
            around[node.corpus, node.file].append(node)
    return list(map(innermost, around.values()))


def modules_below(index: Index, symbol: str) -> list[Node]:
    """The modules in a folder, which is given as a path or a dotted name. The shallowest first."""
    folder = _as_path(symbol) or symbol.replace(".", "/")
    inside = [
        node
        for node in index.containing(posixpath.basename(folder) or _IN_ANY_MODULE_ID)
        if node.kind == "module" and f"/{folder}/" in f"/{node.file}"
    ]
    return sorted(own_first(inside), key=lambda node: (node.dotted.count("."), interest(node)))


def of_folder(index: Index, symbol: str) -> list[Node]:
    """A package's folder means the module that carries its name."""
    folder = _as_path(symbol)
    if not folder:
        return []
    return [
        node
        for node in modules_below(index, symbol)
        if _lies_in(node, folder)
        and node.name == posixpath.basename(folder)
        and not posixpath.basename(node.file).startswith(f"{node.name}.")
    ]


def package_files(index: Index, symbol: str) -> list[Node]:
    """The modules of the one package of this name or path, where a package has none of its own."""
    name = symbol.strip().rstrip("/").removeprefix("./")
    last_name = re.split(r"[./]", name)[-1]
    modules = [n for n in index.containing(last_name or _IN_ANY_MODULE_ID) if n.kind == "module"]
    packages: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for node in own_first([each for each in modules if _shares_package_scope(each)]):
        package = node.dotted.rpartition(".")[0]
        if (
            _lies_in(node, name)
            or f".{package}".endswith(f".{name}")
            or _import_path(node.corpus, package) == name.replace("/", ".")
        ):
            packages[node.corpus, package].append(node)
    return next(iter(packages.values())) if len(packages) == 1 else []


def by_import_path(index: Index, symbol: str) -> list[Node]:
    """A name after the path that imports its package: `example.com/shop/cart.Total`."""
    if "/" not in symbol:
        return []
    wanted = symbol.replace("/", ".")
    named = index.named(symbol.rpartition(".")[2])
    return [node for node in named if _import_path(node.corpus, node.dotted) == wanted]


def _shares_package_scope(module: Node) -> bool:
    from graphy.query import conventions

    return not conventions.of_file(module.file).needs_imports


def _import_path(corpus: str, dotted: str) -> str:
    """With dots for slashes. A dotted name's first part stands for all of its package's name."""
    package, _qualifier = ids.split_corpus(corpus)
    _, *inner = dotted.split(".")
    return ".".join([package.partition("+")[2].replace("/", "."), *map(ids.unsegment, inner)])


def _as_path(symbol: str) -> str:
    """Empty if it has no slash."""
    path = symbol.replace("\\", "/")
    return posixpath.normpath(path) if "/" in path else ""


def _lies_in(node: Node, folder: str) -> bool:
    return f"/{posixpath.dirname(node.file)}".endswith(f"/{folder}")
