"""The kept walks, and which of their hops no longer hold."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from graphy.build.freshness import View
from graphy.features.walks.results import BrokenHop, KeptWalk, TraversalsResult
from graphy.query.results import envelope, first
from graphy.query.steps import Steps
from graphy.query.symbols import literals_for
from graphy.store import kept
from graphy.store.index import Index
from graphy_producers.edges import CONTAINS


def traversals(view: View, replay: bool, limit: int) -> TraversalsResult:
    generation = view.generation
    rows: list[KeptWalk] = []
    broken: list[BrokenHop] = []
    for walk in kept.every(generation.home):
        question = walk.question
        is_current = question.generation == generation.id
        its_broken = list(_broken(generation.index, walk)) if replay and not is_current else []
        broken += its_broken
        rows.append(
            KeptWalk(
                verb=question.verb,
                seed=" ".join(question.seeds),
                target=question.target,
                depth=question.depth,
                generation=question.generation,
                current=is_current,
                hops=sum(way.hop > 0 for way in walk.reached.values()),
                broken=len(its_broken) if replay else None,
            )
        )
    return TraversalsResult(
        rows=first(rows, limit),
        replayed=replay,
        broken=first(broken, limit),
        broken_total=len(broken),
        **envelope(view, len(rows), limit),
    )


def _broken(index: Index, walk: kept.Walk) -> Iterator[BrokenHop]:
    """The hops of an old walk that today's graph would not take."""
    question = walk.question
    steps = Steps(index)

    @cache
    def hops_from(via: str) -> set[tuple[str, str]]:
        """Each node that is one hop on, with the type of the edge."""
        if "://" not in via:  # a name from outside the estate, whose uses are labels
            labels = (label for name in literals_for(via) for label in index.labels_under(name))
            return {(label.src, label.edge_type) for label in labels}
        onward = steps.dependents if question.verb == "blast" else steps.dependencies
        return {(step.id, step.edge_type) for step in onward(via)}

    for id, way in walk.reached.items():
        if not way.hop or (id, way.edge_type) in hops_from(way.via):
            continue
        if way.edge_type == CONTAINS and id in steps.with_members(way.via):
            continue
        gone = [end for end in (id, way.via) if "://" in end and not index.node(end)]
        yield BrokenHop(
            verb=question.verb,
            seed=" ".join(question.seeds),
            generation=question.generation,
            hop=way.hop,
            node=id,
            via=way.via,
            edge_type=way.edge_type,
            file=way.file or None,
            line=way.line or None,
            reason=f"{gone[0]} is gone" if gone else "the edge is gone",
        )
