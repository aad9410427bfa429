"""All routes, or those that reach a symbol."""

from __future__ import annotations

from dataclasses import dataclass, field

from graphy.build.freshness import View
from graphy.features.impact.start import seeds_of
from graphy.features.walks import reach
from graphy.query import blind_spots, routes
from graphy.query.narrowing import Narrowing
from graphy.query.results import BlindSpot, Result, envelope, first
from graphy.query.routes import RouteRow
from graphy.query.steps import Steps
from graphy.store.index import kind_of
from graphy_producers.edges import SURE


@dataclass(frozen=True, kw_only=True)
class RoutesResult(Result[RouteRow]):
    seeds: list[str]  # none, where all routes were asked for
    blind_spots: list[BlindSpot] = field(default_factory=list)


def served(view: View, symbol: str | None, narrowing: Narrowing, limit: int) -> RoutesResult:
    generation, index = view.generation, view.generation.index
    seeds, nodes = [], dict.fromkeys(routes.every(index), True)
    if symbol:
        start = seeds_of(view, [symbol], None)
        reached = reach.of_seeds(Steps(index), start, None, narrowing)
        seeds = start.ids
        nodes = {
            node: not way.is_uncertain
            for id, way in reached.items()
            if kind_of(id) == routes.KIND and (node := index.node(id))
        }
    rows = [
        routes.row_of(index, node, sure) for node, sure in nodes.items() if narrowing.keeps(node)
    ]
    rows = routes.in_order(row for row in rows if row["certainty"] == SURE or not narrowing.sure)
    files = [*blind_spots.files_of(generation, seeds), *(row["file"] for row in rows)]
    return RoutesResult(
        rows=first(rows, limit),
        seeds=seeds,
        blind_spots=blind_spots.around(generation, files, of_users=bool(symbol)),
        **envelope(view, len(rows), limit),
    )
