"""A SQL file's rows. The locator has settled each event's fate, and this gives it a place."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers.ids import node_id, segment, split_id, unsegment
from graphy_producers.sql.events import COLUMN
from graphy_producers.sql.terms import EventUse
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.bridges import attrs_of
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, NodeRow, Rows, containing

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Unit, World

# Verdicts on an event that defines something.
NODE: Final = "node"  # the object's node is here
OWNER: Final = "owner"  # it is elsewhere, and what this statement uses belongs to it
ENGINE: Final = "engine"  # beside the numbers of a file's events: the engine that it is for


class _Fate(NamedTuple):
    """NODE or OWNER and an id; a certainty and the ids that are used; or a reason and a name."""

    verdict: str = ""
    detail: str = ""

    @property
    def targets(self) -> list[str]:
        return self.detail.split(" ") if self.verdict in (f.SURE, f.MAY) else []


def fates_key(file: str) -> str:
    return f"/schema/{file}"


def rows_of(world: World, unit: Unit, positions: f.Positions) -> Rows:
    builder = _Builder(world, unit)
    for span in positions.spans:
        builder.add_span(span)
    for site in positions.sites:
        builder.add_site(site)
    return builder.rows


class _Builder:
    def __init__(self, world: World, unit: Unit) -> None:
        self._world = world
        self._unit = unit
        self._fates = fates_key(unit.key)
        self._module = node_id(unit.place.corpus, "module", unit.place.dotted)
        self._ids: dict[str, str] = {}  # of the file's nodes, by dotted name
        self.rows = Rows([], [], [], [])

    def add_span(self, span: f.Span) -> None:
        line, end_line, doc = span.line, span.end_line, span.doc or None
        if span.key == f.TOP:
            place = self._unit.place
            name = place.file.rpartition("/")[2]
            node = NodeRow(self._module, "module", name, place.dotted, line, end_line, None, doc)
            self.rows.nodes.append(node)
            return
        verdict, id = self._fate(span.key)
        if verdict == NODE:
            _, kind, dotted = split_id(id)
            engine = self._world.child(self._fates, ENGINE)
            name = unsegment(dotted.rpartition(".")[2]).removesuffix(f"#{engine}")
            node = NodeRow(id, kind, name, dotted, line, end_line, span.signature, doc)
            self.rows.nodes.append(node)
            self._ids[dotted.removesuffix(segment(f"#{engine}"))] = id
            # A column that a later migration adds lies in another file than its table.
            table = self._ids.get(dotted.rpartition(".")[0]) if kind == COLUMN else None
            self.rows.adj.append(containing(table or self._module, id, name, line))

    def add_site(self, site: f.Site) -> None:
        use = self._unit.terms[site.term]
        assert isinstance(use, EventUse)
        fate = self._fate(use.event)
        # A lazy one is a name in a string that the routine executes.
        is_sure = fate.verdict == f.SURE and not site.flags & f.LAZY
        if use.fills:
            filled = self._fate(use.fills)
            for src, dst in product(filled.targets, fate.targets):
                if src != dst:
                    self.rows.adj.append(
                        _edge(src, dst, site, is_sure and filled.verdict == f.SURE)
                    )
            return
        src = self._owner(site)
        if fate.targets:
            self.rows.adj.extend(_edge(src, dst, site, is_sure) for dst in fate.targets)
        elif not site.flags & f.OPTIONAL or fate.verdict == reasons.DROPPED:
            reason, literal = Reason(fate.verdict), fate.detail
            self.rows.labels.append(
                LabelRow(
                    src,
                    site.edge_type,
                    site.name,
                    site.text,
                    literal,
                    reason,
                    site.line,
                    site.column,
                )
            )

    def _owner(self, site: f.Site) -> str:
        """What a dropped object used belongs to the file."""
        if site.owner == f.TOP:
            return self._module
        return self._fate(site.owner).detail or self._module

    def _fate(self, number: str) -> _Fate:
        found = self._world.child(self._fates, number)
        return _Fate(*found) if isinstance(found, tuple) else _Fate()


def _edge(src: str, dst: str, site: f.Site, is_sure: bool) -> EdgeRow:
    return EdgeRow(
        src,
        dst,
        site.edge_type,
        site.line,
        site.column,
        rule="schema",
        certainty=f.Certainty.of(is_sure),
        attrs=attrs_of(bool(site.flags & f.WRITE)),
        dst_repr=site.text,
    )
