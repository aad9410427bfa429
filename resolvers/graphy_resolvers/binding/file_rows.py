"""One file's facts to its rows: nodes, edges and labels, with a record of all that was read for them."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_producers.facts.ids import node_id, unsegment
from graphy_producers.syntax.bridges import BRIDGE
from graphy_resolvers.binding import bridges, modules
from graphy_resolvers.binding.outcomes import outcome, targets
from graphy_resolvers.binding.rows import IN_FILE, MAY, SURE, Rows
from graphy_resolvers.binding.values import ModuleValue
from graphy_resolvers.binding.world import Def, Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

_DECIDING_FLAGS = f.IMPLICIT | f.QUALIFIER | f.OPTIONAL
_FLAG_NAMES = {"type_only": f.TYPE_ONLY, "lazy": f.LAZY, "reexport": f.REEXPORT, "write": f.WRITE}
_SHOWN_FLAGS = sum(_FLAG_NAMES.values())

_Tail = tuple[str, str, str, str, bool, str]  # what the rows of like sites share
_NO_TAILS: list[_Tail] = []


class FileRows:
    def __init__(self, ev: Semantics, unit: Unit) -> None:
        self.ev = ev
        self.unit = unit
        self.rows = Rows([], [], [], [])
        self._ids = {f.TOP: node_id(unit.place.corpus, "module", unit.place.dotted)}

    def bind(self, sites: list[f.Site], spans: list[f.Span]) -> Rows:
        self.add_nodes(spans)
        self.add_sites(sites)
        definitions = self.unit.summary.definitions
        tests = {
            self.owner(key)
            for key, _, _, _, _ in spans
            if key and definitions[key].flags & f.IS_TEST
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
        taken, elsewhere = self._ids_in(place.twin, *place.twins), self._ids_in(*place.twins)
        if place.twin and self.ev.unit(place.twin):
            taken.add(module)
        here = {self.owner(key) for key, _, _, _, _ in spans} - elsewhere
        lines = {}
        for key, line, end_line, signature, doc in spans:
            id = self.owner(key)
            lines[id] = line
            fact = unit.summary.definitions.get(key)
            if fact and id in elsewhere and self.owner(fact.parent) == module:
                rows.adj.append(
                    (module, id, "contains", line, None, IN_FILE, SURE, False, "{}", fact.name)
                )
            if id in taken:
                continue
            taken.add(id)
            if not fact:
                name = unsegment(place.dotted.rpartition(".")[2])
                rows.nodes.append(
                    (id, "module", name, place.dotted, line, end_line, None, doc or None)
                )
                continue
            dotted, parent = place.dotted_of(fact.path), self.owner(fact.parent)
            rule = "constructor" if fact.flags & f.CONSTRUCTOR else "definition"
            rows.nodes.append(
                (id, fact.kind, fact.name, dotted, line, end_line, signature, doc or None)
            )
            rows.adj.append(
                (parent, id, "contains", line, None, rule, SURE, False, "{}", fact.name)
            )
            if parent not in here:  # its type is in another file
                rows.adj.append(
                    (module, id, "contains", line, None, IN_FILE, SURE, False, "{}", fact.name)
                )
        self._add_unspelled(lines)

    def _add_unspelled(self, lines: dict[str, int]) -> None:
        ev, unit = self.ev, self.unit
        found: dict[tuple[str, str, str], tuple[str, bool, int]] = {}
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
            certainty, text = SURE if is_sure else MAY, dst.rpartition(".")[2]
            self.rows.adj.append(
                (src, dst, edge_type, line, None, rule, certainty, False, "{}", text)
            )

    def _ids_in(self, *files: str) -> set[str]:
        """Of the definitions that these files have too."""
        twins = [twin for file in files if file and (twin := self.ev.unit(file))]
        shared = (
            self.ev.find(twin, key) for twin in twins for key in self.unit.summary.definitions
        )
        return {definition.id for definition in shared if definition}

    def add_sites(self, sites: list[f.Site]) -> None:
        ev, unit, ids = self.ev, self.unit, self._ids
        add_edge, add_label = self.rows.adj.append, self.rows.labels.append
        known: dict[tuple[str, int, int, str], tuple[list[_Tail], str | None, str]] = {}
        for site in sites:
            owner, edge_type, term, name, text, line, col, flags, alias = site
            if edge_type == BRIDGE:
                bridges.add(ev, unit, self.owner(owner), site, self.rows)
                continue
            found = known.get(question := (edge_type, term, flags, alias))
            if found is None:
                edges, literal, reason = outcome(ev, unit, edge_type, term, flags & _DECIDING_FLAGS)
                shown = flags & _SHOWN_FLAGS
                tails = (
                    [
                        (
                            dst,
                            kind,
                            rule,
                            SURE if is_sure else MAY,
                            implicit,
                            _attrs(shown, receiver, is_exact, alias),
                        )
                        for dst, kind, rule, is_sure, implicit, receiver, is_exact in edges
                    ]
                    if edges
                    else _NO_TAILS
                )
                found = known[question] = tails, literal, reason
            tails, literal, reason = found
            src = ids.get(owner) or self.owner(owner)
            for dst, kind, rule, certainty, implicit, attrs in tails:
                add_edge((src, dst, kind, line, col, rule, certainty, implicit, attrs, text))
            if reason:
                add_label((src, edge_type, name, text, literal, reason, line, col))
            if flags & f.EVERY_EXPORT:
                self._add_star(src, term, line, col, flags)

    def _add_star(self, src: str, term: int, line: int, col: int, flags: int) -> None:
        ev = self.ev
        for atom in ev.value(self.unit, term):
            if isinstance(atom, ModuleValue):
                found: dict[tuple[str, str], None] = {}
                for name in modules.exports(ev, atom.key):
                    written = f.written_name(name)
                    found |= {
                        (dst, written): None
                        for dst in targets(ev, modules.member(ev, atom.key, name))
                    }
                for dst, written in found:
                    attrs = _attrs(flags & _SHOWN_FLAGS, "", False, written)
                    self.rows.adj.append(
                        (src, dst, "imports", line, col, "star", SURE, False, attrs, "*")
                    )


@lru_cache(maxsize=20_000)
def _attrs(flags: int, receiver: str, is_exact: bool, alias: str) -> str:
    attrs = {name: bool(flags & flag) for name, flag in _FLAG_NAMES.items()}
    shown = {**attrs, "receiver": receiver, "exact": is_exact, "binds": alias}
    return json.dumps(
        {name: value for name, value in shown.items() if value},
        ensure_ascii=False,
        separators=(",", ":"),
    )
