"""One file's facts to its rows: nodes, edges and labels, with a record of all that was read for them."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_producers.ids import node_id, unsegment
from graphy_resolvers.binding import bridges, modules, rulebook
from graphy_resolvers.binding.edge_rules import IN_FILE
from graphy_resolvers.binding.outcomes import outcome, targets
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, NodeRow, Rows, containing
from graphy_resolvers.binding.values import ModuleValue
from graphy_resolvers.binding.world import Def, Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

_DECIDING_FLAGS = f.IMPLICIT | f.QUALIFIER | f.OPTIONAL
_FLAG_NAMES = {"type_only": f.TYPE_ONLY, "lazy": f.LAZY, "reexport": f.REEXPORT, "write": f.WRITE}
_SHOWN_FLAGS = sum(_FLAG_NAMES.values())


class _Target(f.Record, frozen=True):
    """What the edges of like sites share."""

    dst: str
    edge_type: f.EdgeType
    rule: str
    certainty: f.Certainty
    implicit: bool
    attrs: str


class _Answer(f.Record, frozen=True):
    targets: tuple[_Target, ...]
    literal: str | None
    reason: Reason | None


class FileRows:
    def __init__(self, ev: Semantics, unit: Unit) -> None:
        self.ev = ev
        self.unit = unit
        self.rows = Rows([], [], [], [])
        self._ids = {f.TOP: node_id(unit.place.corpus, "module", unit.place.dotted)}

    def bind(self, positions: f.Positions) -> Rows:
        self.add_nodes(positions.spans)
        self.add_sites(positions.sites)
        for bridge in positions.bridges:
            bridges.add(self.ev, self.unit, self.owner(bridge.owner), bridge, self.rows)
        rulebook.of_file(self.ev, self.unit).add_rows(self)
        definitions = self.unit.summary.definitions
        tests = {
            self.owner(span.key)
            for span in positions.spans
            if span.key and definitions[span.key].flags & f.IS_TEST
        }
        return self.rows._replace(tests=frozenset(tests))

    def owner(self, key: str) -> str:
        """The id of the nearest node at or around a definition."""
        found = self._ids.get(key)
        if found is None:
            definition = self.ev.definition(self.unit, key)
            found = self._ids[key] = (
                definition.id or self._extended(definition) or self.owner(definition.fact.parent)
            )
        return found

    def _extended(self, definition: Def) -> str:
        """What a block adds to a type belongs to that type."""
        types = self.ev.extended_by(definition) if definition.fact.flags & f.IS_PART else ()
        return next((each.id for each in types if not each.unit.is_prelude), "")

    def add_nodes(self, spans: list[f.Span]) -> None:
        unit, rows, module = self.unit, self.rows, self._ids[f.TOP]
        place = unit.place
        taken, elsewhere = (
            self._ids_in(place.implementation, *place.earlier_definers),
            self._ids_in(*place.earlier_definers),
        )
        if place.implementation and self.ev.unit(place.implementation):
            taken.add(module)
        here = {self.owner(span.key) for span in spans} - elsewhere
        lines = {}
        for span in spans:
            id, line, doc = self.owner(span.key), span.line, span.doc or None
            lines[id] = line
            fact = unit.summary.definitions.get(span.key)
            if fact and id in elsewhere and self.owner(fact.parent) == module:
                rows.adj.append(containing(module, id, fact.name, line, IN_FILE))
            if id in taken:
                continue
            taken.add(id)
            if not fact:
                name = unsegment(place.dotted.rpartition(".")[2])
                rows.nodes.append(
                    NodeRow(id, "module", name, place.dotted, line, span.end_line, None, doc)
                )
                continue
            dotted, parent = place.dotted_of(fact.path), self.owner(fact.parent)
            rule = "constructor" if fact.flags & f.CONSTRUCTOR else "definition"
            rows.nodes.append(
                NodeRow(id, fact.kind, fact.name, dotted, line, span.end_line, span.signature, doc)
            )
            rows.adj.append(containing(parent, id, fact.name, line, rule))
            if parent not in here:  # its type is in another file
                rows.adj.append(containing(module, id, fact.name, line, IN_FILE))
        self._add_unspelled(lines)

    def _add_unspelled(self, lines: dict[str, int]) -> None:
        ev, unit = self.ev, self.unit
        found: dict[tuple[str, str, f.EdgeType], tuple[str, bool, int]] = {}
        for key, fact in unit.summary.definitions.items():
            is_open = fact.sort == f.CLASS and (fact.value or fact.flags & f.IS_PART)
            if is_open or (fact.bases and fact.sort != f.TYPE_PARAMETER):
                class_line = lines.get(self.owner(key), 1)
                for src, dst, edge_type, rule, is_sure in ev.overrides_in(ev.definition(unit, key)):
                    line = class_line if rule == "mixin" else lines.get(src, class_line)
                    found.setdefault((src, dst, edge_type), (rule, is_sure, line))
        for src, dst, edge_type, rule, is_sure in ev.derived_edges(unit):
            found.setdefault((src, dst, edge_type), (rule, is_sure, lines.get(src, 1)))
        for (src, dst, edge_type), (rule, is_sure, line) in found.items():
            certainty, text = f.Certainty.of(is_sure), dst.rpartition(".")[2]
            self.rows.adj.append(
                EdgeRow(src, dst, edge_type, line, None, rule, certainty, dst_repr=text)
            )

    def _ids_in(self, *files: str) -> set[str]:
        """Of the definitions that these files have too."""
        others = [other for file in files if file and (other := self.ev.unit(file))]
        shared = (
            self.ev.find(other, key) for other in others for key in self.unit.summary.definitions
        )
        return {definition.id for definition in shared if definition}

    def add_sites(self, sites: list[f.Site]) -> None:
        ids = self._ids
        add_edge, add_label = self.rows.adj.append, self.rows.labels.append
        answers: dict[object, _Answer] = {}
        for site in sites:
            question = site.edge_type, site.term, site.flags, site.alias
            answer = answers.get(question)
            if answer is None:
                answer = answers[question] = self._answer(site)
            src = ids.get(site.owner) or self.owner(site.owner)
            line, col, text = site.line, site.column, site.text
            for to in answer.targets:
                add_edge(
                    EdgeRow(
                        src,
                        to.dst,
                        to.edge_type,
                        line,
                        col,
                        to.rule,
                        to.certainty,
                        to.implicit,
                        to.attrs,
                        text,
                    )
                )
            if reason := answer.reason:
                edge_type, literal = site.edge_type, answer.literal
                add_label(LabelRow(src, edge_type, site.name, text, literal, reason, line, col))
            if site.flags & f.EVERY_EXPORT:
                self._add_star(src, site)

    def _answer(self, site: f.Site) -> _Answer:
        found = outcome(self.ev, self.unit, site.edge_type, site.term, site.flags & _DECIDING_FLAGS)
        if not found.edges:
            return _Answer((), found.literal, found.reason)
        shown = site.flags & _SHOWN_FLAGS
        reached = []
        for edge in found.edges:
            certainty = f.SURE if edge.is_sure else f.MAY
            attrs = _attrs(shown, edge.receiver, edge.is_exact, site.alias)
            reached.append(
                _Target(edge.dst, edge.edge_type, edge.rule, certainty, edge.implicit, attrs)
            )
        return _Answer(tuple(reached), found.literal, found.reason)

    def _add_star(self, src: str, site: f.Site) -> None:
        ev = self.ev
        star = EdgeRow(src, "", f.IMPORTS, site.line, site.column, "star", dst_repr="*")
        for atom in ev.value(self.unit, site.term):
            if isinstance(atom, ModuleValue):
                found: dict[tuple[str, str], None] = {}
                for name in modules.exports(ev, atom.key):
                    for dst in targets(ev, modules.member(ev, atom.key, name)):
                        found[dst, f.written_name(name)] = None
                for dst, written in found:
                    attrs = _attrs(site.flags & _SHOWN_FLAGS, "", False, written)
                    self.rows.adj.append(f.replace(star, dst=dst, attrs=attrs))


@lru_cache(maxsize=20_000)
def _attrs(flags: int, receiver: str, is_exact: bool, alias: str) -> str:
    attrs = {name: bool(flags & flag) for name, flag in _FLAG_NAMES.items()}
    shown = {**attrs, "receiver": receiver, "exact": is_exact, "binds": alias}
    return json.dumps(
        {name: value for name, value in shown.items() if value},
        ensure_ascii=False,
        separators=(",", ":"),
    )
