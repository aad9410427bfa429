"""The verb `hunt`: which definitions go by this name."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.lookup.results import HitRow, HuntResult
from graphy.query import symbols
from graphy.query.results import envelope, first, interest, node_row
from graphy.store.index import Node

_MATCHES = ("exact", "case", "prefix", "part")


def hunt(view: View, text: str, limit: int) -> HuntResult:
    text = text.strip()
    if not text:
        raise GraphyError("bad-option", "give a name, or part of one, to hunt for")
    index = view.generation.index
    # The index folds the case of ASCII letters only, so search it for a run of those and compare in full here.
    needle = max(re.findall(r"[A-Za-z0-9_]+", text), key=len, default="://")
    ranks = {
        node: rank for node in index.containing(needle) if (rank := _rank(node, text)) is not None
    }
    if re.search(r"[./(#]|::", text):
        ranks |= dict.fromkeys(symbols.matches(index, text), 0)
    hits = sorted(
        ranks, key=lambda node: (ranks[node] > 0, node.origin != "own", ranks[node], interest(node))
    )
    rows = [HitRow(**node_row(node), match=_MATCHES[ranks[node]]) for node in first(hits, limit)]
    near = []
    if not hits:
        from graphy.query import suggestions

        near = [node.id for node in suggestions.near(index, text)]
    return HuntResult(rows=rows, text=text, near=near, **envelope(view, len(hits), limit))


def _rank(node: Node, text: str) -> int | None:
    name = ".".join(node.dotted.split(".")[-1 - text.count(".") :]) if "." in text else node.name
    folded, wanted = name.casefold(), text.casefold()
    if "*" in text or "?" in text:
        return _MATCHES.index("part") if fnmatchcase(folded, wanted) else None
    tests = (name == text, folded == wanted, folded.startswith(wanted), wanted in folded)
    return tests.index(True) if any(tests) else None
