"""Orders a weighted graph in layers, from what uses to what is used.

If `cli` uses `core` 9 times, `core` uses `util` 5 times and `util` uses `cli` once, the layers are
cli 0, core 1 and util 2, and util -> cli closes a cycle. The heaviest edges are kept first, so it
is the light ones that get the blame.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

_Group = TypeVar("_Group")


class Link(NamedTuple):
    """An edge between two numbered nodes."""

    src: int
    dst: int

    def reverse(self) -> Link:
        return Link(self.dst, self.src)


class Layering(NamedTuple):
    layers: list[int]  # of each node, from 0 at the top
    closing: set[Link]  # the links that close cycles


def layered(count: int, weights: Mapping[Link, int]) -> Layering:
    def heaviest_first(link: Link) -> tuple[int, Link]:
        return weights.get(link.reverse(), 0) - weights[link], link

    reachable = [{node} for node in range(count)]  # from each node, by the links kept so far
    closing = set()
    kept = []
    for link in sorted(weights, key=heaviest_first):
        if link.src in reachable[link.dst]:
            closing.add(link)
            continue
        kept.append(link)
        for reached in reachable:
            if link.src in reached:
                reached |= reachable[link.dst]
    layers = [0] * count
    # A node reaches more than any node below it, so this order goes from the top down.
    for link in sorted(kept, key=lambda link: -len(reachable[link.src])):
        layers[link.dst] = max(layers[link.dst], layers[link.src] + 1)
    return Layering(layers, closing)


def between_groups(
    counts: Mapping[tuple[str, str], int], group_of: Mapping[str, _Group]
) -> Counter[tuple[_Group, _Group]]:
    """Adds up the counts of the pairs whose ends lie in two different groups."""
    found: Counter[tuple[_Group, _Group]] = Counter()
    for (src, dst), count in counts.items():
        if src in group_of and dst in group_of and group_of[src] != group_of[dst]:
            found[group_of[src], group_of[dst]] += count
    return found


def links_between(
    counts: Mapping[tuple[str, str], int], number_of: Mapping[str, int]
) -> dict[Link, int]:
    return {Link(*pair): count for pair, count in between_groups(counts, number_of).items()}
