"""The verb `traversals`: the kept walks, and which of their hops no longer hold."""

from __future__ import annotations

from collections.abc import Iterator

from graphy.build.freshness import View
from graphy.features.walks.results import BrokenHop, KeptWalk, TraversalsResult
from graphy.query.results import envelope, first
from graphy.query.steps import Steps
from graphy.query.symbols import literals_for
from graphy.store import kept
from graphy.store.index import Index


def traversals(view: View, replay: bool, limit: int) -> TraversalsResult:
    generation = view.generation
    rows: list[KeptWalk] = []
    broken: list[BrokenHop] = []
    for question, reached in kept.every(generation.home):
        is_current = question.generation == generation.id
        found = (
            list(_broken(generation.index, question, reached)) if replay and not is_current else []
        )
        broken += found
        rows.append(
            KeptWalk(
                verb=question.verb,
                seed=" ".join(question.seeds),
                target=question.target,
                depth=question.depth,
                generation=question.generation,
                current=is_current,
                hops=sum(way.hop > 0 for way in reached.values()),
                broken=len(found) if replay else None,
            )
        )
    return TraversalsResult(
        rows=first(rows, limit),
        replayed=replay,
        broken=first(broken, limit),
        broken_total=len(broken),
        **envelope(view, len(rows), limit),
    )


def _broken(index: Index, question: kept.Question, reached: kept.Reached) -> Iterator[BrokenHop]:
    steps = Steps(index)
    onward: dict[str, set[tuple[str, str]]] = {}
    for id, way in reached.items():
        if not way.hop:
            continue
        if way.via not in onward:
            onward[way.via] = _hops_from(index, steps, way.via, inward=question.verb == "blast")
        is_member = way.edge_type == "contains" and id in steps.with_members(way.via)
        if is_member or (id, way.edge_type) in onward[way.via]:
            continue
        gone = [each for each in (id, way.via) if "://" in each and not index.node(each)]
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


def _hops_from(index: Index, steps: Steps, via: str, inward: bool) -> set[tuple[str, str]]:
    if "://" in via:
        return {
            (step.id, step.edge_type)
            for step in (steps.dependents if inward else steps.dependencies)(via)
        }
    return {
        (label.src, label.edge_type)
        for name in literals_for(via)
        for label in index.labels_under(name)
    }
