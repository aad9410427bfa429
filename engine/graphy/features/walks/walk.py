"""The shortest directed chain from one symbol to another."""

from __future__ import annotations

from functools import cache
from itertools import islice

from graphy.build.freshness import View
from graphy.features.walks import reach
from graphy.features.walks.results import WalkResult
from graphy.query import blind_spots, leads, search, symbols
from graphy.query.narrowing import EVERYTHING, Narrowing
from graphy.query.results import envelope
from graphy.query.search import SEED, Stepper
from graphy.query.steps import Step, Steps
from graphy.store.generation import Generation
from graphy.store.index import Index, Label, Node
from graphy.store.kept import Reached
from graphy_producers.edges import CONTAINS

_MOST_SOUGHT = 500  # of the nodes that lead to the target, the nearest
_MOST_LEADS = 30


def walk(
    view: View, seed: str, target: str, depth: int | None, narrowing: Narrowing = EVERYTHING
) -> WalkResult:
    generation, index = view.generation, view.generation.index
    start = symbols.resolve(index, seed)
    end = symbols.resolve(index, target)
    steps = Steps(index)

    @cache
    def searched() -> Reached:
        return _search(steps, _onward(index, steps, end, narrowing), start, end, depth)

    def shortest() -> Reached:
        return _shortest(steps, searched(), start, end)

    if narrowing == EVERYTHING:
        found = search.recalled(view, "walk", [start.id], shortest, target=end.id, depth=depth)
    else:
        found = search.Found(shortest(), from_store=False)
    rows = [search.hop_row(index, found.reached, id) for id in found.reached]
    files = [start.file, end.file, *(row["file"] for row in rows)]
    lost = [] if rows else _where_lost(generation, steps, searched(), end)
    return WalkResult(
        rows=rows,
        seed=start.id,
        target=end.id,
        from_store=found.from_store,
        blind_spots=blind_spots.around(generation, files, of_users=not rows),
        leads=[reach.label_row(label) for label in lost[:_MOST_LEADS]],
        leads_total=len(lost),
        **envelope(view, len(rows), limit=0),
    )


def _onward(index: Index, steps: Steps, end: Node, narrowing: Narrowing) -> Stepper:
    """The ends were asked for, so only what lies between them is narrowed."""
    if narrowing == EVERYTHING:
        return steps.dependencies
    ends, stepper = set(steps.with_members(end.id)), narrowing.applied_to(steps.dependencies)

    def is_allowed(step: Step) -> bool:
        node = index.node(step.id)
        return step.id in ends or (node is not None and narrowing.keeps(node))

    return lambda id: filter(is_allowed, stepper(id))


def _where_lost(generation: Generation, steps: Steps, reached: Reached, end: Node) -> list[Label]:
    """Leads in the code that the seed reaches, to the target or to what reaches the target."""
    index = generation.index
    leading = dict.fromkeys(steps.with_members(end.id), SEED)
    for _ in search.levels(leading, steps.dependents, steps.callers, None):
        if len(leading) > _MOST_SOUGHT:
            break
    nearest = (node for id in islice(leading, _MOST_SOUGHT) if (node := index.node(id)))
    nodes = [node for node in nearest if node.kind != "module"]
    files = set(blind_spots.files_of(generation, reached))
    found = leads.leads(generation, nodes, is_used=False)
    near = [lead for lead in found if lead.label.file in files]
    # A common word in a string would continue any trail, so it counts only if it is the target.
    likely = [x for x in near if x.strength < leads.Strength.WORD or x.label.name == end.name]
    labels = (leads.with_holder(index, lead.label) for lead in likely)
    return sorted((x for x in labels if x.src in reached), key=lambda x: reached[x.src].hop)


def _search(steps: Steps, onward: Stepper, start: Node, end: Node, depth: int | None) -> Reached:
    """As far as the end, or all that the start reaches."""
    reached = dict.fromkeys(steps.with_members(start.id), SEED)
    if end.id not in reached:
        from_modules = search.where_called(reached, onward, steps.is_imported(start.id))
        for level in search.levels(reached, onward, from_modules, depth):
            if end.id in level:
                break
    return reached


def _shortest(steps: Steps, reached: Reached, start: Node, end: Node) -> Reached:
    """From `Cart` to `Card`, it may be `Cart`, `Cart.checkout`, `Card.charge`. Empty if none."""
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
