"""Definitions that are probably dead: no edge leads to them, and nothing else suggests a use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphy.features.health import mentions, unused_templates
from graphy.features.health.unseen_uses import UnseenUses
from graphy.store.own import FUNCTIONS, Own

# So many unused definitions of one name are there for something that knows the name.
_NAMESAKES_OF_A_CONVENTION = 3


def findings(own: Own) -> Iterator[dict[str, Any]]:
    used = _used(own)
    unused = [
        node
        for node in own.nodes.values()
        if node.kind in (*FUNCTIONS, "class") and node.id not in used
    ]
    namesakes = Counter(node.name for node in unused)
    unseen_uses = UnseenUses(own)
    suspects = [
        node
        for node in unused
        if namesakes[node.name] < _NAMESAKES_OF_A_CONVENTION and not unseen_uses.may_have(node)
    ]
    mentioned = mentions.mentioned(own, {node.name for node in suspects})
    dead = {
        node.id: node
        for node in suspects
        if node.name not in mentioned and not mentions.is_for_outsiders(own, node)
    }
    outermost = [node for node in dead.values() if own.parents.get(node.id) not in dead]
    outermost += unused_templates.unused(own, used)
    # Private names come first, since they are the likeliest to be dead.
    for node in sorted(outermost, key=lambda n: (not n.name.startswith("_"), n.file, n.line)):
        yield {
            "id": node.id,
            "kind": node.kind,
            "dotted": node.dotted,
            "file": node.file,
            "line": node.line,
            "lines": node.end_line - node.line + 1,
        }


def _used(own: Own) -> set[str]:
    """A use of a member is one of what holds it. A use from inside a definition is none of it."""
    used: set[str] = set()
    for use in own.uses:
        if use.edge_type == "overrides":
            used.update((use.src, use.dst))
        elif use.dst in own.nodes:
            used |= _with_holders(own, use.dst) - _with_holders(own, use.src)
    return used


def _with_holders(own: Own, id: str) -> set[str]:
    found = {id}
    while id := own.parents.get(id, ""):
        found.add(id)
    return found
