"""What `blast` starts from: the symbols that were named, and what a diff changed."""

from __future__ import annotations

from collections.abc import Sequence

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.walks.seeds import Seeds, of_symbols
from graphy.query import symbols
from graphy.query.symbol_places import package_files
from graphy.store.index import Index, Label, Node
from graphy_resolvers.binding import reasons

_NAMED_OUTSIDE = reasons.SETTLED | {reasons.EXTERNAL_BASE, reasons.DROPPED}


def seeds_of(view: View, named: Sequence[str], revision: str | None) -> Seeds:
    if not named and revision is None:
        raise GraphyError("bad-option", "give at least one symbol to blast, or --diff")
    index = view.generation.index
    nodes: list[Node] = []
    uses: dict[str, list[Label]] = {}
    for symbol in named:
        found = symbols.matches(index, symbol)
        is_named_whole = any(node.origin == "own" or node.dotted == symbol for node in found)
        if not found and (files := package_files(index, symbol)):
            nodes += files
        elif not is_named_whole and (
            labels := _uses_of_literal(index, symbol, or_builtin=not found)
        ):
            uses[symbol] = labels
        else:
            nodes.append(found[0] if len(found) == 1 else symbols.resolve(index, symbol))
    seeds = of_symbols(list(dict.fromkeys(node.id for node in nodes)), uses)
    if revision is None:
        return seeds
    if view.is_stale:
        raise GraphyError(
            "stale", "the estate is stale, so a diff cannot be placed in it; run `graphy eat` first"
        )

    from graphy.features.impact import changes, placing

    return placing.with_diff(index, seeds, changes.diff(view.generation, revision))


def _uses_of_literal(index: Index, symbol: str, or_builtin: bool) -> list[Label]:
    literals = symbols.literals_for(symbol) if or_builtin else [symbol]
    for literal in literals:
        if symbol and (
            labels := [
                label for label in index.labels_under(literal) if label.reason in _NAMED_OUTSIDE
            ]
        ):
            return labels
    return []
