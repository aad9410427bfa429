"""The shortest directed chain from one symbol to another."""

from __future__ import annotations

from graphy.build.freshness import View
from graphy.features.walks.results import WalkResult
from graphy.query import blind_spots, search, symbols
from graphy.query.results import envelope
from graphy.query.search import SEED
from graphy.query.steps import Steps
from graphy.store.index import Node
from graphy.store.kept import Reached
from graphy_producers.edges import CONTAINS


def walk(view: View, seed: str, target: str, depth: int | None) -> WalkResult:
    index = view.generation.index
    start = symbols.resolve(index, seed)
    end = symbols.resolve(index, target)

    def shortest() -> Reached:
        return _shortest(Steps(index), start, end, depth)

    found = search.recalled(view, "walk", [start.id], shortest, target=end.id, depth=depth)
    rows = [search.hop_row(index, found.reached, id) for id in found.reached]
    files = [start.file, end.file, *(row["file"] for row in rows)]
    return WalkResult(
        rows=rows,
        seed=start.id,
        target=end.id,
        from_store=found.from_store,
        blind_spots=blind_spots.around(view.generation, files),
        **envelope(view, len(rows), limit=0),
    )


def _shortest(steps: Steps, start: Node, end: Node, depth: int | None) -> Reached:
    """From `Cart` to `Card`, it may be `Cart`, `Cart.checkout`, `Card.charge`. Empty if none."""
    reached = dict.fromkeys(steps.with_members(start.id), SEED)
    if end.id not in reached:
        from_modules = steps.dependencies if start.kind == "module" else search.no_steps
        for level in search.levels(reached, steps.dependencies, from_modules, depth):
            if end.id in level:
                break
    if end.id in reached:
        return _path(reached, start.id, end.id)
    # Where nothing uses the class or module itself, a use of one of its members is a use of it.
    used = [id for id in steps.with_members(end.id) if id in reached and reached[id].hop]
    if not used:
        return {}
    nearest = min(used, key=lambda id: (reached[id].hop, reached[id], id))
    return _path(reached, start.id, nearest)


def _path(reached: Reached, seed: str, end: str) -> Reached:
    """A chain that begins at a member of the seed gains a first hop, from the seed to it."""
    ids = search.chain(reached, end)
    if ids[0] == seed:
        return {id: reached[id] for id in ids}
    member, *onward = ids
    path = {seed: SEED, member: SEED._replace(via=seed, edge_type=CONTAINS.value, hop=1)}
    return path | {id: reached[id]._replace(hop=reached[id].hop + 1) for id in onward}
