"""The hops that a walk may take: edges, and dispatch through `overrides`. `store/walks.sql` says the same."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy.store.index import Edge, EdgeKind, Index, kind_of
from graphy_resolvers.binding.edge_rules import IN_FILE

_DISPATCHED = ("calls", "references")
_TYPES = ("class", "enum", "interface", "type")


class Step(NamedTuple):
    id: str
    edge_type: str
    is_sure: bool
    file: str
    line: int
    through: str | None = None


class Steps:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._edges: dict[tuple[str, bool], list[Edge]] = {}
        self._closures: dict[tuple[str, str, bool], list[str]] = {}
        self._receivers: dict[str, set[str]] = {}

    def edges(self, id: str, inward: bool) -> list[Edge]:
        if (id, inward) not in self._edges:
            self._edges[id, inward] = self._index.edges(id, inward)
        return self._edges[id, inward]

    def linked(self, id: str, edge_type: str, inward: bool) -> list[str]:
        return [edge.other for edge in self._index.edges(id, inward, edge_type)]

    def owners(self, id: str) -> list[str]:
        return [
            edge.other
            for edge in self._index.edges(id, True, "contains")
            if edge.kind.rule != IN_FILE
        ]

    def closure(self, id: str, edge_type: str, inward: bool) -> list[str]:
        """All that edges of one type lead to, at any distance."""
        key = (id, edge_type, inward)
        if key not in self._closures:
            found, seen = [id], {id}
            for each in found:
                fresh = [
                    other
                    for other in dict.fromkeys(self.linked(each, edge_type, inward))
                    if other not in seen
                ]
                seen.update(fresh)
                found += fresh
            self._closures[key] = found[1:]
        return self._closures[key]

    def with_members(self, id: str) -> list[str]:
        return (
            [id]
            if kind_of(id) in ("func", "method")
            else [id, *self.closure(id, "contains", inward=False)]
        )

    def dependents(self, id: str) -> Iterator[Step]:
        for other, kind, file, line in self.edges(id, inward=True):
            if kind.edge_type != "contains":
                yield Step(other, kind.edge_type, kind.is_sure, file, line)
            elif (
                kind.rule == "constructor"
            ):  # whoever re-exports a class offers its constructor as their own
                yield from (
                    Step(e.other, "imports", True, e.file, e.line) for e in self._reexports(other)
                )
        for base in self.closure(id, "overrides", inward=False):
            for other, kind, file, line in self.edges(base, inward=True):
                if self._may_dispatch(kind, id):
                    yield Step(other, kind.edge_type, False, file, line, base)

    def callers(self, id: str) -> Iterator[Step]:
        """A module has some if it is served as a function of its own, as an edge function is."""
        return (
            Step(e.other, "calls", e.kind.is_sure, e.file, e.line)
            for e in self._index.edges(id, True, "calls")
        )

    def dependencies(self, id: str) -> Iterator[Step]:
        for other, kind, file, line in self.edges(id, inward=False):
            if kind.edge_type != "contains":
                yield Step(other, kind.edge_type, kind.is_sure, file, line)
            if kind.is_reexport:
                members = self._index.edges(other, False, "contains")
                yield from (
                    Step(e.other, "imports", True, file, line)
                    for e in members
                    if e.kind.rule == "constructor"
                )
            if kind.edge_type in _DISPATCHED and not kind.is_exact:
                for override in self.closure(other, "overrides", inward=True):
                    if self._may_dispatch(kind, override):
                        yield Step(override, kind.edge_type, False, file, line, other)

    def _reexports(self, id: str) -> Iterator[Edge]:
        return (edge for edge in self._index.edges(id, True, "imports") if edge.kind.is_reexport)

    def _may_dispatch(self, kind: EdgeKind, override: str) -> bool:
        """Whether some class is both a receiver of this use and an heir of the override."""
        if kind.edge_type not in _DISPATCHED or kind.is_exact:
            return False
        if not kind.receiver:
            return True
        for owner in self.owners(override):
            if kind_of(owner) not in _TYPES:
                return (
                    True  # a member of an object literal, which has no class that could rule it out
                )
            if kind.receiver == owner or kind.receiver in self.closure(
                owner, "inherits", inward=False
            ):
                return True
            if owner not in self._receivers:
                heirs = self.closure(owner, "inherits", inward=True)
                above = (
                    each for heir in heirs for each in self.closure(heir, "inherits", inward=False)
                )
                self._receivers[owner] = {*heirs, *above}
            if kind.receiver in self._receivers[owner]:
                return True
        return False
