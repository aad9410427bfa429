"""Which definitions go by a name.

For `send`: first each `send`, then each `Send`, `send_all` and `resend`. Among those that are not
exact, the repo's own come before its dependencies'.
"""

from __future__ import annotations

import re
from enum import IntEnum
from fnmatch import fnmatchcase

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.lookup.results import HitRow, HuntResult
from graphy.query import symbols
from graphy.query.results import envelope, first, interest, node_row
from graphy.store.index import Index, Node


class Match(IntEnum):
    """The best first."""

    EXACT = 0
    CASE = 1
    PREFIX = 2
    PART = 3


def hunt(view: View, text: str, limit: int) -> HuntResult:
    text = text.strip()
    if not text:
        raise GraphyError("bad-option", "give a name, or part of one, to hunt for")
    index = view.generation.index
    matches = _matches(index, text)
    hits = sorted(matches, key=interest)
    hits.sort(key=lambda hit: (matches[hit] is not Match.EXACT, hit.origin != "own", matches[hit]))
    rows = [HitRow(**node_row(hit), match=matches[hit].name.lower()) for hit in first(hits, limit)]
    near = []
    if not hits:
        from graphy.query import suggestions

        near = [node.id for node in suggestions.near(index, text)]
    return HuntResult(rows=rows, text=text, near=near, **envelope(view, len(hits), limit))


def _matches(index: Index, text: str) -> dict[Node, Match]:
    # The index folds the case of ASCII letters only, so it is asked for the longest run of those.
    in_every_id = "://"
    needle = max(re.findall(r"[A-Za-z0-9_]+", text), key=len, default=in_every_id)
    matches = {}
    for node in index.containing(needle):
        match = _match(node, text)
        if match is not None:
            matches[node] = match
    if re.search(r"[./(#]|::", text):  # it may be a whole symbol, such as a path
        matches |= dict.fromkeys(symbols.matches(index, text), Match.EXACT)
    return matches


def _match(node: Node, text: str) -> Match | None:
    if "." in text:
        segments = text.count(".") + 1
        name = ".".join(node.dotted.split(".")[-segments:])
    else:
        name = node.name
    folded, wanted = name.casefold(), text.casefold()
    if "*" in text or "?" in text:
        return Match.PART if fnmatchcase(folded, wanted) else None
    if name == text:
        return Match.EXACT
    if folded == wanted:
        return Match.CASE
    if folded.startswith(wanted):
        return Match.PREFIX
    return Match.PART if wanted in folded else None
