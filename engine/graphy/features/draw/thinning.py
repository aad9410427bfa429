"""Chooses which arrows a crowded diagram draws.

Each box keeps its strongest ties, and the strongest cycles show. If that is still many, an arrow
that others imply goes too: with cli -> core and core -> util drawn, cli -> util is left out.
"""

from __future__ import annotations

from collections.abc import Mapping

from graphy.features.draw.layers import Link

_ARROWS_PER_BOX = 2
_STILL_MANY_PER_BOX = 1.5


def thinned(
    weights: Mapping[Link, int], closing: set[Link], boxes: int, focus: int | None
) -> list[Link]:
    """The heaviest first. The box in focus keeps all its arrows that close no cycle."""
    links = sorted(weights, key=lambda link: (-weights[link], link))
    if len(links) <= _ARROWS_PER_BOX * boxes:
        return links
    cycles = [link for link in links if link in closing][: 1 + boxes // 4]
    kept = {*cycles, *(link.reverse() for link in cycles if link.reverse() in weights)}
    forward = [link for link in links if link not in closing]
    strongest = set()
    for box in range(boxes):
        outgoing = [link for link in forward if link.src == box]
        incoming = [link for link in forward if link.dst == box]
        strongest.update(outgoing[:1])
        if box == focus:
            kept.update(outgoing, incoming)
        else:
            kept.update(outgoing[:_ARROWS_PER_BOX], incoming[:1])
    if focus is None and len(kept) > _STILL_MANY_PER_BOX * boxes:
        dispensable = _implied(kept - closing) - strongest
        kept -= {link for link in dispensable if link.reverse() not in kept}
    return [link for link in links if link in kept]


def _implied(links: set[Link]) -> set[Link]:
    import networkx as nx

    needed = nx.transitive_reduction(nx.DiGraph(sorted(links))).edges
    return {link for link in links if link not in needed}
