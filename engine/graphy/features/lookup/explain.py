"""The verb `explain`: what a symbol is, and its nearest neighbours with their evidence."""

from __future__ import annotations

from typing import Any

from graphy.build.freshness import View
from graphy.features.lookup.results import DefinitionRow, ExplainResult, NeighbourRow
from graphy.features.memory.notes import Pins
from graphy.features.walks import reach
from graphy.query import blind_spots, symbols
from graphy.query.results import envelope, first, interest, node_row
from graphy.store.generation import Generation
from graphy.store.index import Edge, Index, Node

_ORDER = ("calls", "overrides", "inherits", "decorates", "references", "imports")


def explain(view: View, symbol: str, limit: int) -> ExplainResult:
    index = view.generation.index
    node = symbols.resolve(index, symbol)
    described = _described(view.generation, node)
    row = DefinitionRow(
        **node_row(node),
        end_line=node.end_line,
        signature=described["signature"],
        doc=described["doc"],
        source=None
        if view.is_stale
        else _source(view.generation, node),  # its lines may have moved
    )
    callers, callees = (
        _neighbours(index, index.edges(node.id, inward)) for inward in (True, False)
    )
    members = sorted(
        filter(None, (index.node(e.other) for e in index.edges(node.id, False, "contains"))),
        key=interest,
    )
    said = reach.conversations(view, [node])
    pins = Pins(view.generation)
    return ExplainResult(
        notes=pins.on(node.id),
        notes_problem=pins.problem,
        conversations=first(said, limit),
        conversations_total=len(said),
        rows=[row],
        callers=first(callers, limit),
        callers_total=len(callers),
        callees=first(callees, limit),
        callees_total=len(callees),
        members=[node_row(member) for member in first(members, limit)],
        members_total=len(members),
        leads_total=len(reach.leads(index, [node], bool(callers))),
        blind_spots=blind_spots.around(view.generation, (each["file"] for each in (row, *callers))),
        **envelope(view, 1, 0),
    )


def _neighbours(index: Index, edges: list[Edge]) -> list[NeighbourRow]:
    """One row for each node at the other end, from its most telling site."""

    def weight(edge: Edge) -> tuple[int, bool, bool, str, int]:
        kind = edge.kind
        order = _ORDER.index(kind.edge_type) if kind.edge_type in _ORDER else len(_ORDER)
        return order, not kind.is_sure, kind.implicit, edge.file, edge.line

    best: dict[Node, Edge] = {}
    for edge in sorted((edge for edge in edges if edge.kind.edge_type != "contains"), key=weight):
        if node := index.node(edge.other):
            best.setdefault(node, edge)
    return [
        NeighbourRow(
            **node_row(node),
            edge_type=edge.kind.edge_type,
            rule=edge.kind.rule,
            certainty="sure" if edge.kind.is_sure else "may",
            implicit=edge.kind.implicit,
            site_file=edge.file,
            site_line=edge.line,
        )
        for node, edge in sorted(
            best.items(), key=lambda item: (weight(item[1])[0], interest(item[0]))
        )
    ]


def _described(generation: Generation, node: Node) -> dict[str, Any]:
    from graphy.store import tables

    blob = generation.part_of(node.origin, node.corpus, node.file)["blobs"]["nodes"]
    rows = tables.read(generation.home, blob, ["id", "signature", "doc"])
    found: dict[str, Any] = rows.slice(rows["id"].to_pylist().index(node.id), 1).to_pylist()[0]
    return found


def _source(generation: Generation, node: Node) -> str | None:
    from graphy.build import sources
    from graphy.build.update import layout_of

    wanted = (node.origin, node.corpus, node.file)
    for record in layout_of(generation).records.values():
        place = record.place
        if (place.origin, place.corpus, place.file) == wanted and (
            lines := sources.lines_of(generation.home.root, record)
        ):
            return "\n".join(lines[node.line - 1 : node.end_line])
    return None
