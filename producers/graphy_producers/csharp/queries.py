"""Query expressions. Each clause is a call that the language makes, with lambdas over the query's variables."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers.csharp import calls, types
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.walk import Walk, after, child, operands
from graphy_producers.syntax.blocks import Lower


class _Query:
    def __init__(self, w: Walk) -> None:
        self.w = w
        self.source = f.NO_TERM

    def take(self, clause: Node) -> None:
        w = self.w
        if clause.type == "identifier":  # after `into`
            w.declare(w.name(clause), w.term(t.RangeVariable(self.source)))
        elif clause.type == "from_clause":
            items, item = self._range(clause)
            if self.source:
                self._call(
                    "SelectMany", clause, self._function(items), self._function(self._item(), item)
                )
            else:
                self.source = items
        elif clause.type == "join_clause":
            self._join(clause)
        elif clause.type == "let_clause" and (listed := operands(clause)):
            w.declare(w.name(listed[0]), w.term(f.Held(w.lower(after(clause, "=")))))
            self._call("Select", clause, self._function(self._item()))
        elif clause.type == "order_by_clause":
            for at, key in enumerate(operands(clause)):
                is_descending = bool(key.next_sibling and key.next_sibling.type == "descending")
                name = ("ThenBy" if at else "OrderBy") + "Descending" * is_descending
                self._call(name, key, self._function(w.lower(key)))
        else:
            name = {"where_clause": "Where", "group_clause": "GroupBy"}.get(clause.type, "Select")
            self._call(
                name,
                clause,
                *reversed([self._function(w.lower(each)) for each in operands(clause)]),
            )

    def _range(self, clause: Node) -> tuple[int, int]:
        """What a clause draws from, and the variable that it declares."""
        w, written, keyword = self.w, clause.child_by_field_name("type"), child(clause, "in")
        items = w.lower(after(clause, "in"))
        if written:
            items = w.builtin("System.Collections.Generic.IEnumerable%231", types.typed(w, written))
        item = w.term(t.RangeVariable(items))
        if keyword and keyword.prev_sibling:
            w.declare(w.name(keyword.prev_sibling), item)
        return items, item

    def _join(self, clause: Node) -> None:
        w = self.w
        items, item = self._range(clause)
        ours, theirs = (w.lower(after(clause, keyword)) for keyword in ("on", "equals"))
        keys = self._function(ours), w.closure([item], theirs, f.GIVES_VALUE)
        if (into := child(clause, "join_into_clause")) and (name := after(into, "into")):
            w.declare(
                w.name(name), item := w.builtin("System.Collections.Generic.IEnumerable%231", item)
            )
        self._call(
            "GroupJoin" if into else "Join",
            clause,
            items,
            *keys,
            self._function(self._item(), item),
        )

    def _item(self) -> int:
        """It stands for all the variables so far, each of which keeps its own term."""
        return self.w.term(t.RangeVariable(self.source))

    def _function(self, result: int, *others: int) -> int:
        return self.w.closure([self._item(), *others], result, f.GIVES_VALUE)

    def _call(self, name: str, at: Node, *arguments: int) -> None:
        self.source = calls.unwritten(
            self.w, name, self.source, at, [t.Argument(each) for each in arguments]
        )


def _query(w: Walk, node: Node, expected: int) -> int:
    query = _Query(w)
    with w:
        for clause in operands(node):
            query.take(clause)
    return query.source


HANDLERS: dict[str, Lower] = {"query_expression": _query}
