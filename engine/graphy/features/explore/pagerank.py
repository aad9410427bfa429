"""Personalised PageRank by pushing mass outward from the seeds, so that its cost does not grow with the repo."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping

from graphy.store.index import Index

_ONWARD = 0.5  # the share of its mass that a node passes on
_ROUNDS = (40, 30)  # how many nodes push in each, the fullest first
_HUB_EDGES = 400  # past this, sharing a neighbour says nothing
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
        if not index.has_more_edges(id, inward, _HUB_EDGES):
            for other, kind, _, _ in index.edges(id, inward):
                strength = _STRENGTH.get(kind.edge_type, 0) * (1 if kind.is_sure else 0.5)
                if other != id and strength > found.get(other, 0):
                    found[other] = strength
    return found


def received(index: Index, seeds: Mapping[str, float]) -> dict[str, float]:
    """The mass that each node gets from others."""
    total: dict[str, float] = defaultdict(float)
    waiting = dict(seeds)
    for most in _ROUNDS:
        arrived: dict[str, float] = defaultdict(float)
        for id in sorted(waiting, key=lambda id: (-waiting[id], id))[:most]:
            around = neighbours(index, id)
            share = _ONWARD * waiting[id] / (math.fsum(around.values()) + 1)
            for other, strength in around.items():
                arrived[other] += share * strength
                total[other] += share * strength
        waiting = arrived
    return total
