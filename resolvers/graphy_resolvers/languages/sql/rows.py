"""A SQL file's rows. The locator has settled what came of each event, and this puts that where it is written."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Final

from graphy_producers import facts as f
from graphy_producers.ids import node_id, split_id, unsegment
from graphy_producers.sql.terms import EventUse
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.bridges import attrs_of
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, NodeRow, Rows, containing

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Unit, World

# The fate of an event is one of these and an id; or a certainty and the ids that a use reaches; or a reason and a name.
NODE: Final = "node"  # the object's node is here
OWNER: Final = "owner"  # it is elsewhere, and what this statement uses belongs to it
ENGINE: Final = "engine"  # beside the numbers of a file's events: the engine that it is for


def fates_key(file: str) -> str:
    return f"/schema/{file}"


def rows_of(world: World, unit: Unit, positions: f.Positions) -> Rows:
    def fate(number: str) -> tuple[str, str]:
        found = world.child(fates_key(unit.key), number)
        return found if isinstance(found, tuple) else ("", "")

    place, rows = unit.place, Rows([], [], [], [])
    module = node_id(place.corpus, "module", place.dotted)
    for span in positions.spans:
        line, end_line, doc = span.line, span.end_line, span.doc or None
        if span.key == f.TOP:
            name = place.file.rpartition("/")[2]
            node = NodeRow(module, "module", name, place.dotted, line, end_line, None, doc)
            rows.nodes.append(node)
        elif (found := fate(span.key))[0] == NODE:
            _, kind, dotted = split_id(id := found[1])
            name = unsegment(dotted.rpartition(".")[2])
            name = name.removesuffix(f"#{world.child(fates_key(unit.key), ENGINE)}")
            rows.nodes.append(NodeRow(id, kind, name, dotted, line, end_line, span.signature, doc))
            rows.adj.append(containing(module, id, name, line))
    for site in positions.sites:
        use = unit.terms[site.term]
        assert isinstance(use, EventUse)
        verdict, detail = fate(use.event)
        # A lazy one is a name in a string that the routine executes.
        is_sure = verdict == f.SURE and not site.flags & f.LAZY
        if use.fills:
            filled_verdict, filled = fate(use.fills)
            if {verdict, filled_verdict} <= {f.SURE, f.MAY}:
                is_sure = is_sure and filled_verdict == f.SURE
                for src, dst in product(filled.split(" "), detail.split(" ")):
                    if src != dst:
                        rows.adj.append(_edge(src, dst, site, is_sure))
            continue
        src = (fate(site.owner)[1] if site.owner else "") or module
        if verdict in (f.SURE, f.MAY):
            rows.adj.extend(_edge(src, dst, site, is_sure) for dst in detail.split(" "))
        elif not site.flags & f.OPTIONAL or verdict == reasons.DROPPED:
            rows.labels.append(
                LabelRow(
                    src,
                    site.edge_type,
                    site.name,
                    site.text,
                    detail,
                    verdict,
                    site.line,
                    site.column,
                )
            )
    return rows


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
