"""Query expressions. Each clause is a call that the language makes, with lambdas as arguments.

`from x in carts where x.IsPaid select x.Total` is `carts.Where(x => x.IsPaid).Select(...)`.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import calls, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.nodes import after, child, operands
from graphy_producers.csharp.walk import Walk
from graphy_producers.syntax.blocks import Lower

_METHODS = {"where_clause": "Where", "group_clause": "GroupBy"}


class _Range(NamedTuple):
    """`variable in source`."""

    variable: int
    source: int


class _Query:
    def __init__(self, w: Walk) -> None:
        self.w = w
        self.result = f.NO_TERM  # of the clauses so far

    def add(self, clause: Node) -> None:
        w = self.w
        if clause.type == "identifier":  # after `into`
            w.declare(w.name(clause), self._item())
        elif clause.type == "from_clause":
            self._from(clause)
        elif clause.type == "join_clause":
            self._join(clause)
        elif clause.type == "let_clause" and (written := operands(clause)):
            w.declare(w.name(written[0]), w.term(f.Held(w.lower(after(clause, "=")))))
            self._call("Select", clause, self._lambda(self._item()))
        elif clause.type == "order_by_clause":
            self._order_by(clause)
        else:
            selectors = [self._lambda(w.lower(operand)) for operand in operands(clause)]
            # `group item by key` is `GroupBy(key, item)`.
            self._call(_METHODS.get(clause.type, "Select"), clause, *reversed(selectors))

    def _from(self, clause: Node) -> None:
        variable, source = self._range(clause)
        if self.result:
            self._call(
                "SelectMany", clause, self._lambda(source), self._lambda(self._item(), variable)
            )
        else:
            self.result = source

    def _range(self, clause: Node) -> _Range:
        w = self.w
        source = w.lower(after(clause, "in"))
        if written_type := clause.child_by_field_name("type"):
            source = w.builtin(c.ENUMERABLE, types.typed(w, written_type))
        variable = w.term(t.RangeVariable(source))
        keyword = child(clause, "in")
        if keyword and keyword.prev_sibling:
            w.declare(w.name(keyword.prev_sibling), variable)
        return _Range(variable, source)

    def _join(self, clause: Node) -> None:
        w = self.w
        variable, source = self._range(clause)
        outer_key, inner_key = w.lower(after(clause, "on")), w.lower(after(clause, "equals"))
        selectors = [self._lambda(outer_key), w.closure([variable], inner_key, f.GIVES_VALUE)]
        into = child(clause, "join_into_clause")
        if into and (name := after(into, "into")):
            variable = w.builtin(c.ENUMERABLE, variable)
            w.declare(w.name(name), variable)
        selectors.append(self._lambda(self._item(), variable))
        self._call("GroupJoin" if into else "Join", clause, source, *selectors)

    def _order_by(self, clause: Node) -> None:
        for position, key in enumerate(operands(clause)):
            method = "ThenBy" if position else "OrderBy"
            if key.next_sibling and key.next_sibling.type == "descending":
                method += "Descending"
            self._call(method, key, self._lambda(self.w.lower(key)))

    def _item(self) -> int:
        """It stands for all the variables so far, each of which keeps its own term."""
        return self.w.term(t.RangeVariable(self.result))

    def _lambda(self, result: int, *other_parameters: int) -> int:
        return self.w.closure([self._item(), *other_parameters], result, f.GIVES_VALUE)

    def _call(self, method: str, at: Node, *values: int) -> None:
        arguments = [t.Argument(value) for value in values]
        self.result = calls.unwritten(self.w, method, self.result, at, arguments)


def _query(w: Walk, node: Node, expected: int) -> int:
    query = _Query(w)
    with w:
        for clause in operands(node):
            query.add(clause)
    return query.result


HANDLERS: dict[str, Lower] = {"query_expression": _query}
