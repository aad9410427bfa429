"""The breadth-first search behind `blast`, `descend` and `walk`.

From `rate`, with `total -> rate` and `pay -> total`, a search for dependents reaches

    {rate: SEED, total: Hop(hop=1, via=rate), pay: Hop(hop=2, via=total)}

and following each `via` back gives the chain `rate, total, pay`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.query.results import HopRow, node_row
from graphy.query.steps import Step
from graphy.store import kept
from graphy.store.index import Index, kind_of
from graphy.store.kept import Hop, Reached
from graphy_producers.edges import CALLS, Certainty

SEED = Hop(is_uncertain=False, via="", edge_type="", file="", line=0, through="", hop=0)
ENDS = ("module", "route")
Stepper = Callable[[str], Iterable[Step]]


class Found(NamedTuple):
    reached: Reached
    from_store: bool


def no_steps(id: str) -> Iterable[Step]:
    return ()


def where_called(reached: Reached, onward: Stepper, from_any_module: bool) -> Stepper:
    """The steps out of a module or a route, towards what is used.

    A template that is rendered runs, as does a route that is requested. One that is only named
    does not.
    """

    def steps(id: str) -> Iterable[Step]:
        goes_on = reached[id].edge_type == CALLS or (from_any_module and kind_of(id) == "module")
        return onward(id) if goes_on else ()

    return steps


def levels(
    reached: Reached, steps: Stepper, steps_from_modules: Stepper, depth: int | None
) -> Iterator[Reached]:
    """Adds to `reached`, which holds the seeds, and yields the new nodes of each hop.

    Going on from a module that was reached would reach nearly everything, so the caller says apart
    which steps lead out of one. The same goes for a route, to which any page may link.
    """
    if depth is not None and depth < 1:
        raise GraphyError("bad-option", f"depth must be 1 or more, not {depth}")
    frontier = dict(reached)
    hop = 0
    while hop != depth:
        hop += 1
        level: Reached = {}
        for via, way_there in frontier.items():
            stepper = steps_from_modules if hop > 1 and kind_of(via) in ENDS else steps
            for step in stepper(via):
                if step.id in reached:
                    continue
                way = hop_along(step, via, way_there)
                if step.id not in level or way < level[step.id]:
                    level[step.id] = way
        if not level:
            return
        reached.update(level)
        yield level
        frontier = level


def hop_along(step: Step, via: str, way_there: Hop) -> Hop:
    return Hop(
        is_uncertain=way_there.is_uncertain or not step.is_sure,
        via=via,
        edge_type=step.edge_type,
        file=step.file,
        line=step.line,
        through=step.through or "",
        hop=way_there.hop + 1,
    )


def recalled(
    view: View,
    verb: str,
    seeds: list[str],
    search: Callable[[], Reached],
    *,
    depth: int | None,
    target: str | None = None,
) -> Found:
    """The kept answer to this question in this generation, else a new one, which is then kept."""
    home = view.generation.home
    question = kept.Question(verb, tuple(seeds), target, depth, view.generation.id)
    reached = kept.recall(home, question)
    if reached is not None:
        return Found(reached, from_store=True)
    reached = search()
    kept.keep(home, question, reached)
    return Found(reached, from_store=False)


def chain(reached: Reached, id: str) -> list[str]:
    """From a seed to this node."""
    ids = [id]
    while via := reached[ids[-1]].via:
        ids.append(via)
    return ids[::-1]


def certainty_of(way: Hop) -> str:
    return Certainty.of(not way.is_uncertain).value


def hop_row(index: Index, reached: Reached, id: str, way: Hop | None = None) -> HopRow:
    """`way` may be another than the one by which the search came."""
    node = index.node(id)
    assert node, f"an edge leads to {id}, which is no node"
    way = way or reached[id]
    return HopRow(
        **node_row(node),
        hop=way.hop,
        via=way.via or None,
        edge_type=way.edge_type or None,
        certainty=certainty_of(way),
        site_file=way.file or None,
        site_line=way.line or None,
        through=way.through or None,
        chain=[*chain(reached, way.via), id] if way.via else [id],
    )
