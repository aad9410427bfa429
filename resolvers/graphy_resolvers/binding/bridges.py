"""Edges from code to a database's objects and edge functions. A program decides at run time which database it talks
to, so every one of them is `may`.

Without a schema in the repo, a string is never parsed and gives no row.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers.ids import node_id
from graphy_producers.syntax import bridges
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, Rows
from graphy_resolvers.binding.values import Literal

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Unit

# The keys of two modules that no file feeds, and whose children are names.
CATALOG: Final = "/catalog"  # it is named after the language that declares it
ENDPOINTS: Final = "/endpoints"
RULE: Final = "bridge"
_PLAIN_NAME = re.compile(r"[\w.-]+")


class Reach(NamedTuple):
    """One name in a string, and what it means."""

    ids: tuple[str, ...]
    reason: Reason | None  # why there is no id
    edge_type: f.EdgeType
    name: str
    text: str
    literal: str
    repeats: int = 0  # how often the string has its text before it
    is_write: bool = False
    fills: tuple[str, ...] = ()  # the ids of the table that the query fills from this one


def attrs_of(is_write: bool) -> str:
    return '{"write":true}' if is_write else "{}"


def has_targets(ev: Semantics, kind: f.BridgeKind) -> bool:
    """Whether bridges of this kind can lead anywhere."""
    name, _ = ev.module(ENDPOINTS if kind is f.BridgeKind.ENDPOINT else CATALOG)
    return bool(name)


def add(ev: Semantics, unit: Unit, src: str, bridge: f.Bridge, rows: Rows) -> None:
    if unit.place.origin != OWN or not has_targets(ev, bridge.kind):
        return
    bridge = f.replace(bridge, content=_with_constants(ev, unit, bridge.content, bridge.holes))
    line, col = bridge.line, bridge.column
    if bridge.kind is f.BridgeKind.ENDPOINT:
        name = re.split(r"[/?]", bridge.content)[0]
        for dst in _entry_points(ev, unit.key, name):
            rows.adj.append(EdgeRow(src, dst, f.CALLS, line, col, RULE, f.MAY, dst_repr=name))
        return
    language, _ = ev.module(CATALOG)
    for reach in ev.of_language(language).bridged(ev, unit.key, bridge):
        at = _position(bridge.source, reach.text.rpartition(".")[2], reach.repeats, line, col)
        use = EdgeRow(src, "", reach.edge_type, *at, RULE, f.MAY, dst_repr=reach.text)
        for dst in reach.ids:
            rows.adj.append(f.replace(use, dst=dst, attrs=attrs_of(reach.is_write)))
        for filled, dst in product(reach.fills, reach.ids):
            if filled != dst:
                rows.adj.append(f.replace(use, src=filled, dst=dst, edge_type=f.REFERENCES))
        if reach.reason:
            rows.labels.append(
                LabelRow(
                    src, reach.edge_type, reach.name, reach.text, reach.literal, reach.reason, *at
                )
            )


def _with_constants(ev: Semantics, unit: Unit, content: str, holes: Sequence[int]) -> str:
    """Fills each hole whose value is known to be one name."""
    first, *pieces = content.split(bridges.HOLE)
    if len(holes) != len(pieces):
        return content
    for hole, piece in zip(holes, pieces, strict=True):
        value = ev.value(unit, hole)
        known = value[0].value if len(value) == 1 and isinstance(value[0], Literal) else None
        first += (
            known if isinstance(known, str) and _PLAIN_NAME.fullmatch(known) else bridges.HOLE
        ) + piece
    return first


def _position(source: str, text: str, repeats: int, line: int, col: int) -> tuple[int, int]:
    """Of a name in the source of a string that begins at this line and column."""
    offset = -1
    for _ in range(repeats + 1):
        if (found := source.find(text, offset + 1)) < 0:
            break
        offset = found
    offset = max(offset, 0)
    breaks = source.count("\n", 0, offset)
    return line + breaks, offset - source.rfind("\n", 0, offset) if breaks else col + offset


def _entry_points(ev: Semantics, file: str, name: str) -> Sequence[str]:
    """The nearest, where several projects have a function of this name."""
    keys = ev.child(ENDPOINTS, name)
    readable = [key for key in keys.split("\n") if ev.unit(key)] if isinstance(keys, str) else []
    enclosing = [
        key for key in readable if file.startswith(key.rpartition("supabase/functions/")[0])
    ]
    places = map(ev.place, [max(enclosing, key=len)] if enclosing else readable)
    return [node_id(place.corpus, "module", place.dotted) for place in places]
