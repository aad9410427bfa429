"""All that the page knows, as columns with one entry for each item of its tree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from graphy.build.freshness import View
from graphy.features.draw import pillars, treemap
from graphy.features.draw.tree import Item, Tree, package_of
from graphy.features.health.health import health
from graphy.features.history import minting, shard
from graphy.query.steps import Step, Steps
from graphy.store import tables
from graphy.store.generation import Generation
from graphy.store.own import own_rows
from graphy.store.views import FINDINGS
from graphy_resolvers.binding.layout import OWN, RING

_MOST_RING_DEFINITIONS = 40_000  # past this, only those that the repo uses are on the page
_MOST_DOC = 600  # characters
_MOST_EVENTS = 6  # of one definition
_MOST_FINDINGS = 5  # of one kind
_BOX_UNITS = 10_000  # a box's fractions are sent as whole numbers
# The page's scripts know these too.
_IN_TESTS, _IN_RING, _IN_NO_PILLAR = -1, -2, -3  # in place of a pillar's number
_MAY_FLAG, _IMPORT_FLAG, _FLAG_VALUES = 1, 2, 4


class _Event(NamedTuple):
    time: str
    id: str
    text: str

    @property
    def date(self) -> str:
        return self.time[: len("YYYY-MM-DD")]


def atlas(view: View) -> dict[str, Any]:
    generation = view.generation
    repo = generation.home.root.name
    own = own_rows(generation)
    nodes = _all_nodes(generation)
    used = {use.dst for use in own.uses if use.dst not in own.nodes}
    is_whole = len(nodes) - len(own.nodes) <= _MOST_RING_DEFINITIONS
    wanted = [
        id
        for id, node in nodes.items()
        if is_whole or node.origin == OWN or node.kind == "module" or id in used
    ]
    tree = Tree(generation.index, repo, nodes, wanted)
    items = tree.items
    found = pillars.pillars_of(own, pillars.ties_of(own))
    pillar_of = {file: number for number, pillar in enumerate(found) for file in pillar.units}
    files = list(dict.fromkeys(item.file for item in items))
    file_numbers = {file: number for number, file in enumerate(files)}
    boxes = treemap.laid_out(tree.parents, tree.weights())
    steps = Steps(generation.index)
    modules = {at: item for at, item in enumerate(items) if item.kind == "module"}
    return {
        "repo": repo,
        "isWhole": is_whole,
        "world": [treemap.WIDTH, treemap.HEIGHT],
        "parent": tree.parents,
        "boxes": [round(fraction * _BOX_UNITS) for box in boxes for fraction in box],
        "id": [item.id for item in items],
        "kind": [item.kind for item in items],
        "name": [item.name or "" for item in items],
        "signature": [item.signature or "" for item in items],
        "doc": [_shortened(item.doc or "") for item in items],
        "files": files,
        "file": [file_numbers[item.file] for item in items],
        "line": [item.line for item in items],
        "part": [_part_of(item, pillar_of) for item in items],
        "users": [_hops(steps.dependents(item.id), tree) if item.id else [] for item in items],
        "callers": {at: _hops(steps.callers(module.id), tree) for at, module in modules.items()},
        "pillars": [_pillar(each, tree) for each in found],
        "ring": _ring(nodes.values(), used, tree),
        "health": _health(view, tree),
        **_history(view, tree),
    }


def _all_nodes(generation: Generation) -> dict[str, Item]:
    return {
        node.id: node
        for _, part in sorted(generation.manifest["parts"].items())
        for node in tables.records(generation.home, part["blobs"]["nodes"], Item)
    }


def _shortened(doc: str) -> str:
    return doc if len(doc) <= _MOST_DOC else f"{doc[:_MOST_DOC]}…"


def _part_of(item: Item, pillar_of: Mapping[str, int]) -> int:
    if item.origin == RING:
        return _IN_RING
    if item.is_test:
        return _IN_TESTS
    return pillar_of.get(item.file, _IN_NO_PILLAR)


def _pillar(pillar: pillars.Pillar, tree: Tree) -> dict[str, Any]:
    modules = [tree.positions[module.id] for module in pillar.modules]
    return {"name": pillar.name, "layer": pillar.layer, "modules": modules}


def _hops(steps: Iterable[Step], tree: Tree) -> list[int]:
    """One number for each user. A `may` call by the item at position 10 is 4 * 10 + 1."""
    best_flags: dict[int, int] = {}
    for step in steps:
        at = tree.positions.get(step.id)
        if at is None:
            continue
        flags = 0 if step.is_sure else _MAY_FLAG
        if step.edge_type == "imports":
            flags += _IMPORT_FLAG
        best_flags[at] = min(flags, best_flags.get(at, flags))
    return sorted(_FLAG_VALUES * at + flags for at, flags in best_flags.items())


def _ring(nodes: Iterable[Item], used: set[str], tree: Tree) -> list[dict[str, Any]]:
    """How much of each dependency the repo uses."""
    definitions = [node for node in nodes if node.origin == RING and node.kind != "module"]
    totals = Counter(node.corpus for node in definitions)
    used_counts = Counter(node.corpus for node in definitions if node.id in used)
    return [
        {
            "name": package_of(corpus),
            "used": used_counts[corpus],
            "total": totals[corpus],
            "at": tree.position_of_package(corpus),
        }
        for corpus in sorted(totals, key=lambda corpus: (-used_counts[corpus], corpus))
    ]


def _health(view: View, tree: Tree) -> list[dict[str, Any]]:
    result = health(view, (), _MOST_FINDINGS)
    rows = defaultdict(list)
    for row in result.rows:
        at = tree.positions.get(row["id"] or "")
        rows[row["finding"]].append([at, row["subject"], row["detail"]])
    return [
        {"about": FINDINGS[kind].about, "count": count, "rows": rows[kind]}
        for kind, count in result.counts.items()
    ]


def _history(view: View, tree: Tree) -> dict[str, Any]:
    """A page may be passed on, so it says when a symbol was discussed, and not what was said."""
    files = shard.as_far_as_readable(view.generation, with_links=True).tables
    commits = minting.read(files.get("commits", ()), ["id", "time", "author", "subject"])
    exchanges = minting.read(files.get("exchanges", ()), ["id", "time", "agent"])
    events = [_Event(time, id, f"{author}: {subject}") for id, time, author, subject in commits]
    events += [_Event(time, id, f"Discussed with {agent}") for id, time, agent in exchanges]
    events.sort(reverse=True)
    numbers = {event.id: number for number, event in enumerate(events)}
    linked = defaultdict(list)
    for src, dst in minting.read(files.get("links", ()), ["src", "dst"]):
        if src in numbers and dst in tree.positions:
            linked[tree.positions[dst]].append(numbers[src])
    return {
        "events": [[event.date, event.text] for event in events],
        "history": {at: sorted(held)[:_MOST_EVENTS] for at, held in sorted(linked.items())},
    }
