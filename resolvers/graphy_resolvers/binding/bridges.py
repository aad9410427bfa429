"""Edges from code to a database's objects.

`db.execute("DELETE FROM orders")` gives an edge to the table `orders`, at the column of that word.
A program decides at run time which database it talks to, so every such edge is `may`. Without a
schema in the repo, a string is never parsed and gives no row.
"""

from __future__ import annotations

import re
from itertools import product
from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers.syntax.bridges import HOLE
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, Rows
from graphy_resolvers.binding.values import Literal

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Unit

# The key of a module that no file feeds. It is named after the language that fills it.
CATALOG: Final = "/catalog"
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


def has_schema(ev: Semantics) -> bool:
    return bool(ev.module(CATALOG).name)


def add(ev: Semantics, unit: Unit, src: str, bridge: f.Bridge, rows: Rows) -> None:
    if unit.place.origin != OWN or not has_schema(ev):
        return
    bridge = f.replace(bridge, content=_with_constants(ev, unit, bridge))
    schema_language = ev.of_language(ev.module(CATALOG).name)
    for reach in schema_language.bridged(ev, unit.key, bridge):
        line, col = _position(bridge, reach)
        use = EdgeRow(src, "", reach.edge_type, line, col, RULE, f.MAY, dst_repr=reach.text)
        for dst in reach.ids:
            rows.adj.append(f.replace(use, dst=dst, attrs=attrs_of(reach.is_write)))
        for filled, dst in product(reach.fills, reach.ids):
            if filled != dst:
                rows.adj.append(f.replace(use, src=filled, dst=dst, edge_type=f.REFERENCES))
        if reason := reach.reason:
            name, text, literal = reach.name, reach.text, reach.literal
            label = LabelRow(src, reach.edge_type, name, text, literal, reason, line, col)
            rows.labels.append(label)


def _with_constants(ev: Semantics, unit: Unit, bridge: f.Bridge) -> str:
    """Its content, with each hole filled whose value is known to be one name."""
    content, *later_pieces = bridge.content.split(HOLE)
    if len(bridge.holes) != len(later_pieces):
        return bridge.content
    for hole, piece in zip(bridge.holes, later_pieces, strict=True):
        match ev.value(unit, hole):
            case (Literal(str(name)),) if _PLAIN_NAME.fullmatch(name):
                content += name + piece
            case _:
                content += HOLE + piece
    return content


def _position(bridge: f.Bridge, reach: Reach) -> tuple[int, int]:
    """The line and column of a name in the string, or of the string if the name is not there."""
    source, name = bridge.source, reach.text.rpartition(".")[2]
    offset = -1
    for _ in range(reach.repeats + 1):
        found = source.find(name, offset + 1)
        if found < 0:
            break
        offset = found
    offset = max(offset, 0)
    breaks = source.count("\n", 0, offset)
    if not breaks:
        return bridge.line, bridge.column + offset
    return bridge.line + breaks, offset - source.rfind("\n", 0, offset)
