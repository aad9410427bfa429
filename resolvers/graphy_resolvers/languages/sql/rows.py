"""A SQL file's rows. The locator has settled what came of each event, and this puts that where it is written."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Final

from graphy_producers import facts as f
from graphy_producers.facts.ids import node_id, split_id, unsegment
from graphy_producers.sql.events import FILLED_FROM
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.bridges import attrs_of
from graphy_resolvers.binding.rows import MAY, SURE, Rows

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Unit, World

# The fate of an event is one of these and an id; or a certainty and the ids that a use reaches; or a reason and a name.
NODE: Final = "node"  # the object's node is here
OWNER: Final = "owner"  # it is elsewhere, and what this statement uses belongs to it
ENGINE: Final = "engine"  # beside the numbers of a file's events: the engine that it is for


def fates_key(file: str) -> str:
    return f"/schema/{file}"


def rows_of(world: World, unit: Unit, sites: list[f.Site], spans: list[f.Span]) -> Rows:
    def fate(number: str) -> tuple[str, str]:
        found = world.child(fates_key(unit.key), number)
        return found if isinstance(found, tuple) else ("", "")

    place, rows = unit.place, Rows([], [], [], [])
    module = node_id(place.corpus, "module", place.dotted)
    for number, line, end_line, signature, doc in spans:
        if number == f.TOP:
            name = place.file.rpartition("/")[2]
            rows.nodes.append(
                (module, "module", name, place.dotted, line, end_line, None, doc or None)
            )
        elif (found := fate(number))[0] == NODE:
            _, kind, dotted = split_id(id := found[1])
            name = unsegment(dotted.rpartition(".")[2])
            name = name.removesuffix(f"#{world.child(fates_key(unit.key), ENGINE)}")
            rows.nodes.append((id, kind, name, dotted, line, end_line, signature, doc or None))
            rows.adj.append(
                (module, id, "contains", line, None, "definition", SURE, False, "{}", name)
            )
    for owner, edge_type, _, name, text, line, col, flags, number in sites:
        verdict, detail = fate(number)
        certainty = (
            MAY if flags & f.LAZY else verdict
        )  # a name in a string that the routine executes
        if edge_type == FILLED_FROM:
            filled_verdict, filled = fate(owner)
            if {verdict, filled_verdict} <= {SURE, MAY}:
                certainty = certainty if filled_verdict == SURE else MAY
                for src, dst in product(filled.split(" "), detail.split(" ")):
                    if src != dst:
                        rows.adj.append(
                            (
                                src,
                                dst,
                                "references",
                                line,
                                col,
                                "schema",
                                certainty,
                                False,
                                "{}",
                                text,
                            )
                        )
            continue
        src = (fate(owner)[1] if owner else "") or module
        if verdict in (SURE, MAY):
            attrs = attrs_of(bool(flags & f.WRITE))
            rows.adj.extend(
                (src, dst, edge_type, line, col, "schema", certainty, False, attrs, text)
                for dst in detail.split(" ")
            )
        elif not flags & f.OPTIONAL or verdict == reasons.DROPPED:
            rows.labels.append((src, edge_type, name, text, detail, verdict, line, col))
    return rows
