"""A template's values are Python's. It differs only in that Django calls a method that is named."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from graphy_producers import facts as f
from graphy_producers.ids import split_id
from graphy_producers.jinja.terms import Shown
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.rows import EdgeRow, Rows
from graphy_resolvers.binding.values import Function, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.languages.python.semantics import PythonSemantics
from graphy_resolvers.languages.python.templates import DJANGO


def _shown(ev: PythonSemantics, unit: Unit, term: Shown) -> Value:
    value = ev.value(unit, term.member)
    if unit.place.language != DJANGO or not _may_be_method(value):
        return value
    called = ev.forms[f.Call](ev, unit, f.Call(term.member))
    is_method = any(isinstance(atom, Function) for atom in value)
    return called if is_method or v.is_known(called) else value


def _may_be_method(value: Value) -> bool:
    return all(isinstance(atom, (Function, v.External, v.Unknown)) for atom in value)


class TemplateSemantics(PythonSemantics):
    forms: ClassVar[Mapping[type[f.Term], Form]] = {**PythonSemantics.forms, Shown: _shown}

    def rows(self, unit: Unit, positions: f.Positions) -> Rows:
        rows = super().rows(unit, positions)
        if unit.place.language == DJANGO:
            rows.adj[:] = map(_as_call_of_method, rows.adj)
        return rows


def _as_call_of_method(edge: EdgeRow) -> EdgeRow:
    _, kind, _ = split_id(edge.dst)
    if edge.edge_type is f.REFERENCES and kind == "method":
        return f.replace(edge, edge_type=f.CALLS, implicit=True)
    return edge
