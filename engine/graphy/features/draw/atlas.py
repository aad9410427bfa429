"""All that the page knows, as columns: one tree from the repo and its dependencies down to each definition."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from graphy.build.freshness import View
from graphy.features.draw import pillars, treemap
from graphy.features.health.health import health
from graphy.features.history import minting, shard
from graphy.query.steps import Step, Steps
from graphy.store import tables
from graphy.store.index import Index
from graphy.store.own import own_rows
from graphy.store.views import FINDINGS

_MOST_RING_DEFINITIONS = 40_000  # past this, only those that the repo uses are on the page
_RING_SHARE, _TEST_SHARE = 0.4, 0.35  # at most, beside the repo and beside its product code
_MOST_DOC, _MOST_EVENTS = 600, 6


class _Node(NamedTuple):
    id: str
    kind: str
    name: str
    dotted: str
    corpus: str
    origin: str
    file: str
    line: int
    end_line: int
    signature: str | None
    doc: str | None
    is_test: bool


class _Tree:
    def __init__(self, repo: str) -> None:
        self.nodes: list[_Node] = []
        self.parents: list[int] = []
        self.places: dict[str, int] = {}
        self._repo = repo
        self.folder("")

    def add(self, node: _Node, parent: int, key: str = "") -> int:
        self.places[key or node.id] = len(self.nodes)
        self.nodes.append(node)
        self.parents.append(parent)
        return len(self.nodes) - 1

    def folder(self, path: str) -> int:
        if path not in self.places:
            above, _, name = path.rpartition("/")
            name = {"/own": self._repo, "/ring": "dependencies"}.get(path, name.replace("\0", "/"))
            node = _Node(
                "", "folder", name, "", "", path[1:].partition("/")[0], "", 0, 0, None, None, False
            )
            self.places[path] = self.add(node, self.folder(above) if path else -1, path or "/")
        return self.places[path]


def atlas(view: View) -> dict[str, Any]:
    generation, own = view.generation, own_rows(view.generation)
    nodes = {
        row[0]: _Node._make(row)
        for _, part in sorted(generation.manifest["parts"].items())
        for row in zip(
            *tables.read(generation.home, part["blobs"]["nodes"], _Node._fields)
            .to_pydict()
            .values(),
            strict=True,
        )
    }
    used = {use.dst for use in own.uses if use.dst not in own.nodes}
    is_whole = len(nodes) - len(own.nodes) <= _MOST_RING_DEFINITIONS
    wanted = [
        id
        for id, node in nodes.items()
        if is_whole or node.origin == "own" or node.kind == "module" or id in used
    ]
    tree = _tree(generation.index, generation.home.root.name, nodes, wanted)
    found = pillars.pillars_of(own, pillars.ties_of(own))
    pillar_of = {
        module.file: number for number, pillar in enumerate(found) for module in pillar.modules
    }
    files = {
        file: number for number, file in enumerate(dict.fromkeys(node.file for node in tree.nodes))
    }
    boxes = treemap.laid_out(tree.parents, _weights(tree))
    shown, steps = tree.nodes, Steps(generation.index)
    return {
        "repo": generation.home.root.name,
        "isWhole": is_whole,
        "world": [treemap.WIDTH, treemap.HEIGHT],
        "parent": tree.parents,
        "boxes": [round(number * 10_000) for box in boxes for number in box],
        **{
            name: [getattr(node, name) or "" for node in shown]
            for name in ("id", "kind", "name", "signature")
        },
        "doc": [
            (node.doc or "")[:_MOST_DOC] + "…" * (len(node.doc or "") > _MOST_DOC) for node in shown
        ],
        "files": list(files),
        "file": [files[node.file] for node in shown],
        "line": [node.line for node in shown],
        "part": [
            -2 if n.origin == "ring" else -1 if n.is_test else pillar_of.get(n.file, -3)
            for n in shown
        ],
        "users": [_hops(steps.dependents(node.id), tree) if node.id else [] for node in shown],
        "callers": {
            at: _hops(steps.callers(n.id), tree) for at, n in enumerate(shown) if n.kind == "module"
        },
        "pillars": [
            {"name": p.name, "layer": p.layer, "modules": [tree.places[m.id] for m in p.modules]}
            for p in found
        ],
        "ring": _ring(nodes, used, tree),
        "health": _health(view, tree),
        **_history(view, tree),
    }


def _tree(index: Index, repo: str, nodes: dict[str, _Node], wanted: list[str]) -> _Tree:
    tree, paths = (
        _Tree(repo),
        {id: _folders(node) for id, node in nodes.items() if node.kind == "module"},
    )
    entries = defaultdict(set)
    for id, path in paths.items():
        for depth in range(2, len(path) + 1):
            entries[path[:depth]].add((*path, id)[depth])

    def folder(path: tuple[str, ...]) -> str:
        """One that holds only another shares its box."""
        is_passed = [
            depth > 2 + (path[1] != "own") and len(entries[path[:depth]]) == 1
            for depth in range(len(path))
        ]
        return "".join(
            ("\0" if passed else "/") + name
            for name, passed in zip(path[1:], is_passed[1:], strict=True)
        )

    def place(id: str) -> int:
        if id not in tree.places:
            node = nodes[id]
            holders = (
                [edge.other for edge in index.edges(id, True, "contains")]
                if node.kind != "module"
                else []
            )
            holders.sort(
                key=lambda holder: nodes[holder].file != node.file
            )  # the map is one of files
            tree.add(node, place(holders[0]) if holders else tree.folder(folder(_folders(node))))
        return tree.places[id]

    for id in wanted:
        place(id)
    return tree


def _folders(node: _Node) -> tuple[str, ...]:
    folders = node.file.split("/")[:-1]
    if node.origin != "own":  # a package's own folder says nothing more than its name
        name = _package_of(node.corpus).replace("/", " ")
        folders = [name, *folders[folders[:1] == [name] :]]
    return "", node.origin, *folders


def _package_of(corpus: str) -> str:
    return corpus.partition("+")[2] or corpus


def _weights(tree: _Tree) -> list[float]:
    """By lines, flattened. Tests and dependencies are scaled down, so that the product stands out."""
    holders = set(tree.parents)
    weights = [
        0
        if at in holders
        else (2 + node.end_line - node.line) ** 0.6 / (3 if node.kind == "var" else 1)
        for at, node in enumerate(tree.nodes)
    ]
    groups = [
        "ring"
        if node.origin == "ring"
        else "test"
        if node.is_test or pillars.BESIDE_PRODUCT.search(node.file)
        else "product"
        for node in tree.nodes
    ]
    totals: dict[str, float] = defaultdict(float)
    for group, weight in zip(groups, weights, strict=True):
        totals[group] += weight
    product = totals["product"] or totals["test"] or 1
    scales = {"product": 1.0, "test": min(1, _TEST_SHARE * product / (totals["test"] or 1))}
    scales["ring"] = min(1, _RING_SHARE * product / (totals["ring"] or 1))
    weights = [weight * scales[group] for weight, group in zip(weights, groups, strict=True)]
    for at in range(len(weights) - 1, 0, -1):
        weights[tree.parents[at]] += weights[at]
    return weights


def _hops(steps: Iterable[Step], tree: _Tree) -> list[int]:
    """Of a blast from one node: four times the user's place, plus 1 if it is `may` and 2 for an import."""
    best: dict[int, int] = {}
    for step in steps:
        if (at := tree.places.get(step.id)) is not None:
            flags = (not step.is_sure) + 2 * (step.edge_type == "imports")
            best[at] = min(flags, best.get(at, flags))
    return sorted(4 * at + flags for at, flags in best.items())


def _ring(nodes: dict[str, _Node], used: set[str], tree: _Tree) -> list[dict[str, Any]]:
    definitions = [
        node for node in nodes.values() if node.origin == "ring" and node.kind != "module"
    ]
    totals, ours = (
        Counter(node.corpus for node in definitions),
        Counter(n.corpus for n in definitions if n.id in used),
    )
    names = {
        corpus: _package_of(corpus)
        for corpus in sorted(totals, key=lambda each: (-ours[each], each))
    }
    return [
        {
            "name": name,
            "used": ours[corpus],
            "total": totals[corpus],
            "at": tree.places[f"/ring/{name.replace('/', ' ')}"],
        }
        for corpus, name in names.items()
    ]


def _health(view: View, tree: _Tree) -> list[dict[str, Any]]:
    result = health(view, (), 5)
    return [
        {
            "about": FINDINGS[kind].about,
            "count": count,
            "rows": [
                [tree.places.get(r["id"] or " "), r["subject"], r["detail"]]
                for r in result.rows
                if r["finding"] == kind
            ],
        }
        for kind, count in result.counts.items()
    ]


def _history(view: View, tree: _Tree) -> dict[str, Any]:
    """A page may be passed on, so it says when a symbol was discussed, and not what was said."""
    files = shard.as_far_as_readable(view.generation, with_links=True).tables
    events = [
        (time, id, f"{author}: {subject}")
        for id, time, author, subject in minting.read(
            files.get("commits", ()), ["id", "time", "author", "subject"]
        )
    ]
    events += [
        (time, id, f"Discussed with {agent}")
        for id, time, agent in minting.read(files.get("exchanges", ()), ["id", "time", "agent"])
    ]
    events.sort(reverse=True)
    numbers, linked = {id: number for number, (_, id, _) in enumerate(events)}, defaultdict(list)
    for src, dst in minting.read(files.get("links", ()), ["src", "dst"]):
        if src in numbers and dst in tree.places:
            linked[tree.places[dst]].append(numbers[src])
    return {
        "events": [[time[:10], text] for time, _, text in events],
        "history": {at: sorted(held)[:_MOST_EVENTS] for at, held in sorted(linked.items())},
    }
