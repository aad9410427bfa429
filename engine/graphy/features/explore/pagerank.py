"""Personalised PageRank: what lies near the good matches is probably relevant too.

Say `send` matches with a mass of 1, and calls `sign` and `retry`. It passes on a half, in three
parts: one for each neighbour, and one that is lost, so that an only neighbour does not get all.
`sign` and `retry` receive 1/6 each, and pass on half of that in the next round.

Mass is pushed outward from the seeds for a few rounds, so the cost does not grow with the repo.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping

from graphy.store.index import Index

_ONWARD = 0.5  # the share of its mass that a node passes on
_ROUNDS = (40, 30)  # how many nodes push in each, the fullest first
_HUB_EDGES = 400  # past this, sharing a neighbour says nothing
_MAY = 0.5  # the strength of a `may` edge, where a sure one has 1
_STRENGTH = {
    "calls": 1,
    "overrides": 1,
    "inherits": 0.7,
    "decorates": 0.4,
    "references": 0.5,
    "contains": 0.3,
}


def neighbours(index: Index, id: str) -> dict[str, float]:
    """In either direction, each with the strength of its strongest edge."""
    found: dict[str, float] = {}
    for inward in (False, True):
        if index.has_more_edges(id, inward, _HUB_EDGES):
            continue
        for edge in index.edges(id, inward):
            strength = _STRENGTH.get(edge.kind.edge_type, 0) * (1 if edge.kind.is_sure else _MAY)
            if edge.other != id and strength > found.get(edge.other, 0):
                found[edge.other] = strength
    return found


def received(index: Index, seeds: Mapping[str, float]) -> dict[str, float]:
    """The mass that each node gets from others."""
    total: dict[str, float] = defaultdict(float)
    waiting = dict(seeds)
    for most in _ROUNDS:
        arrived: dict[str, float] = defaultdict(float)
        fullest = sorted(waiting, key=lambda id: (-waiting[id], id))[:most]
        for id in fullest:
            around = neighbours(index, id)
            share = _ONWARD * waiting[id] / (math.fsum(around.values()) + 1)
            for other, strength in around.items():
                arrived[other] += share * strength
                total[other] += share * strength
        waiting = arrived
    return total
