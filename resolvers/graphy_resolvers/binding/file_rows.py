"""One file's facts to its rows: nodes, edges and labels."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import json

from graphy_producers import facts as f
from graphy_resolvers.binding import bridges, modules, node_rows, outcomes, rulebook
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.rows import EdgeRow, LabelRow, Rows
from graphy_resolvers.binding.values import ModuleValue
from graphy_resolvers.binding.world import Def, Unit, module_id

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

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
        self._ids = {f.TOP: module_id(unit.place)}

    def bind(self, positions: f.Positions) -> Rows:
        node_rows.add_nodes(self, positions.spans)
        node_rows.add_derived_edges(self, positions.spans)
        self._add_sites(positions.sites)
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
        if not definition.fact.flags & f.IS_PART:
            return ""
        types = self.ev.extended_by(definition)
        return next((each.id for each in types if not each.unit.is_prelude), "")

    def _add_sites(self, sites: list[f.Site]) -> None:
        """This runs for every site of a build, so sites that ask the same share one answer."""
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
        found = outcomes.of_site(self.ev, self.unit, site)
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
        """A star import has an edge to each definition that it binds."""
        ev = self.ev
        star = EdgeRow(src, "", f.IMPORTS, site.line, site.column, "star", dst_repr="*")
        for atom in ev.value(self.unit, site.term):
            if isinstance(atom, ModuleValue):
                found: dict[tuple[str, str], None] = {}
                for name in modules.exports(ev, atom.key):
                    for dst in outcomes.targets(modules.member(ev, atom.key, name)):
                        found[dst, f.written_name(name)] = None
                for dst, written in found:
                    attrs = _attrs(site.flags & _SHOWN_FLAGS, "", False, written)
                    self.rows.adj.append(f.replace(star, dst=dst, attrs=attrs))


@lru_cache(maxsize=20_000)
def _attrs(flags: int, receiver: str, is_exact: bool, alias: str) -> str:
    """The JSON of `adj.attrs`, which has only what is set."""
    attrs = {name: bool(flags & flag) for name, flag in _FLAG_NAMES.items()}
    shown = {**attrs, "receiver": receiver, "exact": is_exact, "binds": alias}
    return json.encode({name: value for name, value in shown.items() if value}).decode()
