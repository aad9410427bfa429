"""The breadth-first search behind `blast`, `descend` and `walk`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.query.results import HopRow, node_row
from graphy.query.steps import Step
from graphy.store import kept
from graphy.store.index import Index, kind_of
from graphy.store.kept import Hop, Reached

SEED = Hop(False, "", "", "", 0, "", 0)
Stepper = Callable[[str], Iterable[Step]]


def levels(
    reached: Reached,
    frontier: Iterable[str],
    steps: Stepper,
    depth: int | None,
    from_modules: bool,
    callers: Stepper | None = None,
) -> Iterator[Reached]:
    """Adds to `reached` hop by hop, and yields each hop's new nodes. `callers` gives the only steps out of a module."""
    if depth is not None and depth < 1:
        raise GraphyError("bad-option", f"depth must be 1 or more, not {depth}")
    hop = 0
    while hop != depth:
        hop += 1
        level: Reached = {}
        for via in frontier:
            # Going on from a module would reach nearly everything.
            stepper = steps if from_modules or hop == 1 or kind_of(via) != "module" else callers
            is_uncertain = reached[via].is_uncertain
            for id, edge_type, is_sure, file, line, through in stepper(via) if stepper else ():
                if id not in reached:
                    way = Hop(
                        is_uncertain or not is_sure, via, edge_type, file, line, through or "", hop
                    )
                    if id not in level or way < level[id]:
                        level[id] = way
        if not level:
            return
        reached.update(level)
        yield level
        frontier = level


def recalled(
    view: View,
    verb: str,
    seeds: list[str],
    target: str | None,
    depth: int | None,
    search: Callable[[], Reached],
) -> tuple[Reached, bool]:
    """The kept answer to this question in this generation, else a new one, which is kept. Says which it was."""
    home, question = (
        view.generation.home,
        kept.Question(verb, tuple(seeds), target, depth, view.generation.id),
    )
    if (reached := kept.recall(home, question)) is not None:
        return reached, True
    kept.keep(home, question, reached := search())
    return reached, False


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
