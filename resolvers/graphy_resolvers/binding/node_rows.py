"""A file's nodes, and the edges between definitions that no site spells.

`class Cart(Base): def total(self): ...` gives the nodes `Cart` and `Cart.total`, a `contains` edge
to each, and an `overrides` edge if `Base` has a `total` too.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_producers.ids import unsegment
from graphy_resolvers.binding.edge_rules import IN_FILE
from graphy_resolvers.binding.rows import EdgeRow, NodeRow, containing

if TYPE_CHECKING:
    from graphy_resolvers.binding.file_rows import FileRows
    from graphy_resolvers.binding.semantics import Derived


def add_nodes(file: FileRows, spans: list[f.Span]) -> None:
    """A node that several files define belongs to one of them, and the others leave it out."""
    place, rows, module = file.unit.place, file.rows, file.owner(f.TOP)
    in_implementation = _shared_ids(file, place.implementation)
    in_earlier_files = _shared_ids(file, *place.earlier_definers)
    taken = in_implementation | in_earlier_files
    if place.implementation and file.ev.unit(place.implementation):
        taken.add(module)
    defined_here = {file.owner(span.key) for span in spans} - in_earlier_files
    for span in spans:
        id, fact = file.owner(span.key), file.unit.summary.definitions.get(span.key)
        if fact and id in in_earlier_files and file.owner(fact.parent) == module:
            rows.adj.append(containing(module, id, fact.name, span.line, IN_FILE))
        if id in taken:
            continue
        taken.add(id)
        line, end_line, doc = span.line, span.end_line, span.doc or None
        deprecated = file.ev.is_deprecated(file.unit, span.key)
        if not fact:
            name = unsegment(place.dotted.rpartition(".")[2])
            rows.nodes.append(
                NodeRow(id, "module", name, place.dotted, line, end_line, None, doc, deprecated)
            )
            continue
        dotted, parent = place.dotted_of(fact.path), file.owner(fact.parent)
        node = NodeRow(
            id, fact.kind, fact.name, dotted, line, end_line, span.signature, doc, deprecated
        )
        rows.nodes.append(node)
        rule = "constructor" if fact.flags & f.CONSTRUCTOR else "definition"
        rows.adj.append(containing(parent, id, fact.name, line, rule))
        if parent not in defined_here:  # its type is in another file
            rows.adj.append(containing(module, id, fact.name, line, IN_FILE))


def add_derived_edges(file: FileRows, spans: list[f.Span]) -> None:
    """Of several rules that give one edge, the first counts."""
    lines = {file.owner(span.key): span.line for span in spans}
    first: dict[object, EdgeRow] = {}
    for edge in _derived_edges(file, lines):
        first.setdefault((edge.src, edge.dst, edge.edge_type), edge)
    file.rows.adj.extend(first.values())


def _derived_edges(file: FileRows, lines: dict[str, int]) -> Iterator[EdgeRow]:
    ev, unit = file.ev, file.unit
    for key, fact in unit.summary.definitions.items():
        if not _may_override(fact):
            continue
        class_line = lines.get(file.owner(key), 1)
        for derived in ev.overrides_in(ev.definition(unit, key)):
            # A mixin's member overrides only because this class brings the two together.
            is_of_class = derived.rule == "mixin"
            yield _row(derived, class_line if is_of_class else lines.get(derived.src, class_line))
    for derived in ev.derived_edges(unit):
        yield _row(derived, lines.get(derived.src, 1))


def _may_override(fact: f.Definition) -> bool:
    """A class with bases may, and so may a block that extends a type, or a typed object literal."""
    if fact.sort == f.CLASS and (fact.value or fact.flags & f.IS_PART):
        return True
    return bool(fact.bases) and fact.sort != f.TYPE_PARAMETER


def _row(derived: Derived, line: int) -> EdgeRow:
    return EdgeRow(
        derived.src,
        derived.dst,
        derived.edge_type,
        line,
        col=None,
        rule=derived.rule,
        certainty=f.Certainty.of(derived.is_sure),
        dst_repr=derived.dst.rpartition(".")[2],
    )


def _shared_ids(file: FileRows, *other_keys: str) -> set[str]:
    """Of this file's definitions that those files have too."""
    others = [other for key in other_keys if key and (other := file.ev.unit(key))]
    keys = file.unit.summary.definitions
    found = (file.ev.find(other, key) for other in others for key in keys)
    return {definition.id for definition in found if definition}
