"""What to offer when a symbol means nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from graphy.build import languages
from graphy.errors import UnknownSymbol
from graphy.query.results import interest
from graphy.query.symbol_places import PLACE, at_place, modules_below
from graphy.store.index import Index, Node

MOST = 5
_LEAST_LIKENESS = 0.7
_SHORT_NAME = 5


def unknown(index: Index, symbol: str) -> UnknownSymbol:
    place = PLACE.fullmatch(symbol)
    if place and place["line"] and (close := at_place(index, place["file"])):
        hint = f"the file has lines 1 to {max(node.end_line for node in close):,}"
    elif close := modules_below(index, symbol)[:MOST]:
        hint = "it is a folder with no module of its own; name one of those in it"
    elif close := near(index, symbol):
        hint = "these names are near"
    else:
        hint = "`graphy hunt TEXT` searches by part of a name"
    return UnknownSymbol(
        "unknown-symbol",
        f"no definition goes by {symbol or 'an empty name'}; {hint}",
        [node.id for node in close],
        [f"{node.file}:{node.line}" for node in close],
    )


def near(index: Index, symbol: str) -> list[Node]:
    """For `Cart.totl`: the nodes with a name like `totl`, those in a `Cart` first."""
    path = symbol.strip(" ./").partition("(")[0]
    if language := languages.of_file(path):
        path = language.spelling.stem_of(path)
    *outer, name = re.split(r"[./]", path)
    wanted = name.lower()
    # A slip seldom spoils both ends of a name.
    start = wanted[:2] if len(wanted) <= _SHORT_NAME else wanted[:3]
    nodes = {node for piece in {start, wanted[-3:]} - {""} for node in index.containing(piece)}
    likeness = _likeness(wanted, {node.name.lower() for node in nodes})
    owner = f".{outer[-1]}." if outer else ""
    close = sorted(
        (node for node in nodes if node.name.lower() in likeness),
        key=lambda node: (
            node.origin != "own",
            owner not in f".{node.dotted}",
            -likeness[node.name.lower()],
            interest(node),
        ),
    )
    return close[:MOST]


def _likeness(wanted: str, names: Iterable[str]) -> dict[str, float]:
    """Of those that are alike enough."""
    matcher = SequenceMatcher(b=wanted)
    found = {}
    for name in names:
        matcher.set_seq1(name)
        # Each is an upper bound of the next, and cheaper.
        measures = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)
        if all(measure() >= _LEAST_LIKENESS for measure in measures):
            found[name] = matcher.ratio()
    return found
