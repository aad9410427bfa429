"""The breadth-first search behind `blast`, `descend` and `walk`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.store.index import Index, kind_of
from graphy.verbs.results import HopRow, node_row
from graphy.verbs.steps import Step


class Hop(NamedTuple):
    """How a node was reached. Of several ways of one length the least is taken, so a sure one wins."""

    is_uncertain: bool
    via: str
    edge_type: str
    file: str
    line: int
    through: str
    hop: int


SEED = Hop(False, "", "", "", 0, "", 0)
Reached = dict[str, Hop]
Stepper = Callable[[str], Iterable[Step]]


def levels(
    reached: Reached, frontier: Iterable[str], steps: Stepper, depth: int | None, from_modules: bool
) -> Iterator[Reached]:
    """Adds to `reached` hop by hop, and yields each hop's new nodes."""
    if depth is not None and depth < 1:
        raise GraphyError("bad-option", f"depth must be 1 or more, not {depth}")
    hop = 0
    while hop != depth:
        hop += 1
        level: Reached = {}
        for via in frontier:
            if not from_modules and hop > 1 and kind_of(via) == "module":
                continue  # going on from a module would reach nearly everything
            is_uncertain = reached[via].is_uncertain
            for id, edge_type, is_sure, file, line, through in steps(via):
                if id not in reached:
                    way = Hop(is_uncertain or not is_sure, via, edge_type, file, line, through or "", hop)
                    if id not in level or way < level[id]:
                        level[id] = way
        if not level:
            return
        reached.update(level)
        yield level
        frontier = level


def chain(reached: Reached, id: str) -> list[str]:
    ids = [id]
    while via := reached[ids[-1]].via:
        ids.append(via)
    return ids[::-1]


def hop_row(index: Index, reached: Reached, id: str) -> HopRow:
    node, way = index.node(id), reached[id]
    assert node, f"an edge leads to {id}, which is no node"
    return HopRow(
        **node_row(node),
        hop=way.hop,
        via=way.via or None,
        edge_type=way.edge_type or None,
        certainty="may" if way.is_uncertain else "sure",
        site_file=way.file or None,
        site_line=way.line or None,
        through=way.through or None,
        chain=chain(reached, id),
    )
