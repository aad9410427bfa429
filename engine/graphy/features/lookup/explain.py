"""What a symbol is, and its nearest neighbours with their evidence."""

from __future__ import annotations

from typing import Any

from graphy.build import sources
from graphy.build.freshness import View
from graphy.features.lookup.results import DefinitionRow, ExplainResult, NeighbourRow
from graphy.features.memory.notes import Pins
from graphy.features.walks import reach
from graphy.query import blind_spots, leads, symbols
from graphy.query.results import envelope, first, interest, node_row
from graphy.store import shards
from graphy.store.generation import Generation
from graphy.store.index import Edge, Index, Node
from graphy_producers.edges import (
    CALLS,
    CONTAINS,
    DECORATES,
    IMPORTS,
    INHERITS,
    OVERRIDES,
    REFERENCES,
    Certainty,
)
from graphy_resolvers.binding.layout import OWN

_MOST_TELLING_FIRST = (CALLS, OVERRIDES, INHERITS, DECORATES, REFERENCES, IMPORTS)


def explain(view: View, symbol: str, limit: int) -> ExplainResult:
    index = view.generation.index
    node = symbols.resolve(index, symbol)
    row = _definition(view, node)
    callers = _neighbours(index, index.edges(node.id, inward=True))
    callees = _neighbours(index, index.edges(node.id, inward=False))
    contained = index.edges(node.id, inward=False, edge_type=CONTAINS)
    members = sorted(filter(None, (index.node(edge.other) for edge in contained)), key=interest)
    said = reach.conversations(view, [node])
    possible = [lead.label for lead in leads.leads(view.generation, [node], is_used=bool(callers))]
    spots = blind_spots.around(view.generation, (each["file"] for each in (row, *callers)))
    pins = Pins(view.generation)
    return ExplainResult(
        rows=[row],
        callers=first(callers, limit),
        callers_total=len(callers),
        callees=first(callees, limit),
        callees_total=len(callees),
        members=[node_row(member) for member in first(members, limit)],
        members_total=len(members),
        leads_total=len(possible),
        notes=pins.on(node.id),
        notes_problem=pins.problem,
        conversations=first(said, limit),
        conversations_total=len(said),
        blind_spots=blind_spots.with_leads(spots, possible),
        **envelope(view, total=1, limit=0),
    )


def _definition(view: View, node: Node) -> DefinitionRow:
    described = _described(view.generation, node)
    # In a stale estate, its lines may have moved.
    lines = None if view.is_stale else _lines(view.generation, node)
    decorators = lines[sources.first_line(lines, node.line) - 1 : node.line - 1] if lines else []
    return DefinitionRow(
        **node_row(node),
        end_line=node.end_line,
        signature=described["signature"],
        doc=described["doc"],
        source="\n".join(lines[node.line - 1 : node.end_line]) if lines else None,
        decorators="\n".join(decorators),
        deprecated=described["deprecated"],
    )


def _neighbours(index: Index, edges: list[Edge]) -> list[NeighbourRow]:
    """One row for each node at the other end, from its most telling site."""
    uses = [edge for edge in edges if edge.kind.edge_type != CONTAINS]
    uses.sort(key=lambda e: (_rank(e), not e.kind.is_sure, e.kind.implicit, e.file, e.line))
    best: dict[Node, Edge] = {}
    for edge in uses:
        if node := index.node(edge.other):
            best.setdefault(node, edge)
    neighbours = sorted(best, key=lambda node: (_rank(best[node]), interest(node)))
    return [_neighbour_row(node, best[node]) for node in neighbours]


def _rank(edge: Edge) -> int:
    if edge.kind.edge_type in _MOST_TELLING_FIRST:
        return _MOST_TELLING_FIRST.index(edge.kind.edge_type)
    return len(_MOST_TELLING_FIRST)


def _neighbour_row(node: Node, edge: Edge) -> NeighbourRow:
    return NeighbourRow(
        **node_row(node),
        edge_type=edge.kind.edge_type,
        rule=edge.kind.rule,
        certainty=Certainty.of(edge.kind.is_sure).value,
        implicit=edge.kind.implicit,
        site_file=edge.file,
        site_line=edge.line,
    )


def _described(generation: Generation, node: Node) -> dict[str, Any]:
    """What the walk index does not hold."""
    blob = generation.part_of(node.origin, node.corpus, node.file)["blobs"]["nodes"]
    rows = shards.read(generation.home, blob)
    row = rows.slice(list(rows["id"].to_pylist()).index(node.id), 1)
    return {name: row[name].to_pylist()[0] for name in ("signature", "doc", "deprecated")}


def _lines(generation: Generation, node: Node) -> list[str] | None:
    """Of its file."""
    return _own_lines(generation, node) or _lines_by_layout(generation, node)


def _own_lines(generation: Generation, node: Node) -> list[str] | None:
    """The repo's own files are found without the layout, which is slow to load."""
    if node.origin != OWN:
        return None
    files = shards.read(generation.home, generation.manifest["blobs"]["files"])
    columns = (files[name].to_pylist() for name in ("origin", "file", "sha256"))
    for origin, file, sha256 in zip(*columns, strict=True):
        if file == node.file and origin == OWN:
            return sources.lines_at(generation.path_of(file), sha256)
    return None


def _lines_by_layout(generation: Generation, node: Node) -> list[str] | None:
    from graphy.build.stored_layout import layout_of

    wanted = (node.origin, node.corpus, node.file)
    for record in layout_of(generation).records.values():
        place = record.place
        if (place.origin, place.corpus, place.file) != wanted:
            continue
        if lines := sources.lines_of(generation.home.root, record):
            return lines
    return None
