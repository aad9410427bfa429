"""Orders a weighted graph from what uses to what is used."""

from __future__ import annotations

from collections.abc import Mapping

Weights = Mapping[tuple[int, int], float]


def layered(count: int, weights: Weights) -> tuple[list[int], set[tuple[int, int]]]:
    """Each node's layer, and the edges that close cycles: the heaviest are kept first, so these are the light ones."""
    below: list[set[int]] = [{node} for node in range(count)]
    closing, kept = set(), []
    for src, dst in sorted(
        weights, key=lambda edge: (weights.get(edge[::-1], 0) - weights[edge], edge)
    ):
        if src in below[dst]:
            closing.add((src, dst))
            continue
        kept.append((src, dst))
        for reached in below:
            if src in reached:
                reached |= below[dst]
    layers = [0] * count
    for src, dst in sorted(kept, key=lambda edge: -len(below[edge[0]])):
        layers[dst] = max(layers[dst], layers[src] + 1)
    return layers, closing
