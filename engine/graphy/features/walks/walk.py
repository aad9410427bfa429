"""The verb `walk`: the shortest directed chain from one symbol to another."""

from __future__ import annotations

from graphy.build.freshness import View
from graphy.features.walks.results import WalkResult
from graphy.query import blind_spots, search, symbols
from graphy.query.results import envelope
from graphy.query.search import SEED
from graphy.query.steps import Steps
from graphy.store.index import Node
from graphy.store.kept import Reached


def walk(view: View, seed: str, target: str, depth: int | None) -> WalkResult:
    index = view.generation.index
    start, end = symbols.resolve(index, seed), symbols.resolve(index, target)
    path, from_store = search.recalled(
        view, "walk", [start.id], end.id, depth, lambda: _shortest(Steps(index), start, end, depth)
    )
    rows = [search.hop_row(index, path, id) for id in path]
    files = [start.file, end.file, *(row["file"] for row in rows)]
    return WalkResult(
        rows=rows,
        seed=start.id,
        target=end.id,
        from_store=from_store,
        blind_spots=blind_spots.around(view.generation, files),
        **envelope(view, len(rows), 0),
    )


def _shortest(steps: Steps, start: Node, end: Node, depth: int | None) -> Reached:
    reached = dict.fromkeys(steps.with_members(start.id), SEED)
    if end.id not in reached:
        for level in search.levels(
            reached, list(reached), steps.dependencies, depth, start.kind == "module"
        ):
            if end.id in level:
                break
    # Where nothing uses the class or module itself, a use of one of its members is a use of it.
    ends = (
        [end.id]
        if end.id in reached
        else [id for id in steps.with_members(end.id) if id in reached and reached[id].hop]
    )
    return (
        _path(reached, start.id, min(ends, key=lambda id: (reached[id].hop, reached[id], id)))
        if ends
        else {}
    )


def _path(reached: Reached, seed: str, end: str) -> Reached:
    ids = search.chain(reached, end)
    if ids[0] == seed:
        return {id: reached[id] for id in ids}
    path = {seed: SEED} | {id: reached[id]._replace(hop=reached[id].hop + 1) for id in ids}
    path[ids[0]] = SEED._replace(via=seed, edge_type="contains", hop=1)
    return path
