"""The commands that an eat suggests trying next, on names that the repo really has."""

from __future__ import annotations

import shlex

from graphy.query.layout import readable
from graphy.store.index import Index, Node
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.roles import GENERATED, PRODUCT, VENDORED

_BY_FILE = (
    "SELECT file, count(*) AS definitions FROM nodes "
    "WHERE origin = 'own' AND role = 'product' "
    "GROUP BY 1 ORDER BY 2 DESC"
)
_CROSSINGS = (
    "SELECT a.corpus, n.corpus, count(*) FROM adj a JOIN nodes n ON a.dst = n.id "
    "WHERE a.corpus <> n.corpus GROUP BY ALL ORDER BY 3 DESC"
)


def suggestions(index: Index, has_ring: bool) -> list[str]:
    query = f'graphy estate "{_CROSSINGS if has_ring else _BY_FILE}"'
    used = _most_used_own(index)
    if not used:
        return ["graphy estate", "graphy check", query]
    telling = [node for node in used if _is_telling(node)] or used
    functions = [node for node in telling if node.kind in ("func", "method")] or telling
    classes = [node for node in telling if node.kind == "class"] or functions[1:] or functions
    return [
        f"graphy blast {_spelled(index, functions[0])}",
        f"graphy explain {_spelled(index, classes[0])}",
        query,
    ]


def _most_used_own(index: Index) -> list[Node]:
    """No more than it takes to find a function and a class worth naming."""
    used, kinds = [], set()
    for node in index.most_used(2000):
        if node.origin != OWN or node.role in (GENERATED, VENDORED):
            continue
        used.append(node)
        if _is_telling(node):
            kinds.add(node.kind)
        if "class" in kinds and not kinds.isdisjoint(("func", "method")):
            break
    return used


def _is_telling(node: Node) -> bool:
    return node.role == PRODUCT and not node.name.startswith("__")


def _spelled(index: Index, node: Node) -> str:
    """By its dotted name, unless that would be ambiguous."""
    _, _, name = node.dotted.rpartition(".")
    namesakes = [
        each for each in index.named(name) if f".{each.dotted}".endswith(f".{node.dotted}")
    ]
    return shlex.quote(readable(node.dotted) if len(namesakes) == 1 else node.id)
