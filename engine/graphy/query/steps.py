"""The steps that a walk may take: edges, and dispatch through `overrides`.

Say `pay(method: Method)` calls `method.charge()`, and `Card.charge` overrides `Method.charge`. The
graph has only `pay -> Method.charge`. The step from `pay` to `Card.charge` is made here: it is
uncertain, and goes `through` `Method.charge`. `store/walks.sql` says the same in SQL.
"""

from collections.abc import Iterator
from typing import NamedTuple

from graphy.build import languages
from graphy.store.index import Edge, EdgeKind, Index, kind_of
from graphy_producers.edges import CALLS, CONTAINS, IMPORTS, INHERITS, OVERRIDES, REFERENCES
from graphy_resolvers.binding.edge_rules import IN_FILE, RENDER

_DISPATCHED = (CALLS, REFERENCES)
_TYPES = ("class", "enum", "interface", "type")
_CONSTRUCTOR = "constructor"  # the rule of the edge by which a class contains it


class Step(NamedTuple):
    id: str
    edge_type: str
    is_sure: bool
    file: str
    line: int
    through: str | None = None


def _along(edge: Edge) -> Step:
    return Step(edge.other, edge.kind.edge_type, edge.kind.is_sure, edge.file, edge.line)


def _by_dispatch(id: str, use: Edge, through: str) -> Step:
    return Step(id, use.kind.edge_type, False, use.file, use.line, through)


def _by_reexport(id: str, reexport: Edge) -> Step:
    """Whoever re-exports a class offers its constructor as their own."""
    return Step(id, IMPORTS.value, True, reexport.file, reexport.line)


class Steps:
    """`inward` follows edges backwards, from what is used to its users."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._edges: dict[tuple[str, bool], list[Edge]] = {}
        self._closures: dict[tuple[str, str, bool], list[str]] = {}
        self._relatives: dict[str, set[str]] = {}

    def edges(self, id: str, inward: bool) -> list[Edge]:
        if (id, inward) not in self._edges:
            self._edges[id, inward] = self._index.edges(id, inward)
        return self._edges[id, inward]

    def linked(self, id: str, edge_type: str, inward: bool) -> list[str]:
        return [edge.other for edge in self._index.edges(id, inward, edge_type)]

    def owners(self, id: str) -> list[str]:
        containing = self._index.edges(id, inward=True, edge_type=CONTAINS)
        return [edge.other for edge in containing if edge.kind.rule != IN_FILE]

    def closure(self, id: str, edge_type: str, inward: bool) -> list[str]:
        """All that edges of one type lead to, nearest first."""
        key = (id, edge_type, inward)
        if key not in self._closures:
            found = [id]
            seen = {id}
            for each in found:  # which grows as we go
                for other in self.linked(each, edge_type, inward):
                    if other not in seen:
                        seen.add(other)
                        found.append(other)
            self._closures[key] = found[1:]
        return self._closures[key]

    def with_members(self, id: str) -> list[str]:
        if kind_of(id) in ("func", "method"):
            return [id]
        return [id, *self.closure(id, CONTAINS, inward=False)]

    def dependents(self, id: str) -> Iterator[Step]:
        for edge in self.edges(id, inward=True):
            if edge.kind.edge_type != CONTAINS:
                yield _along(edge)
            elif edge.kind.rule == _CONSTRUCTOR:
                for imported in self._index.edges(edge.other, inward=True, edge_type=IMPORTS):
                    if imported.kind.is_reexport:
                        yield _by_reexport(imported.other, imported)
        for overridden in self.closure(id, OVERRIDES, inward=False):
            for use in self.edges(overridden, inward=True):
                if self._may_dispatch(use.kind, id):
                    yield _by_dispatch(use.other, use, through=overridden)

    def callers(self, id: str) -> Iterator[Step]:
        """A module has some if it is a template, or is served as a function of its own."""
        return map(_along, self._index.edges(id, inward=True, edge_type=CALLS))

    def is_imported(self, id: str) -> bool:
        """Whether it is a module of code. A template is one too, but is called."""
        if kind_of(id) != "module":
            return False
        return all(edge.kind.rule != RENDER for edge in self._index.edges(id, True, CALLS))

    def is_barrel(self, module: str) -> bool:
        """Whether it only passes on what others define, and its users' edges lead to those.

        Whoever imports `Card` from an index of `export *` does not depend on the `Cart` beside it.
        """
        node = self._index.node(module)
        language = languages.of_file(node.file) if node else None
        if not language or not language.spelling.index_file:
            return False
        edges = self.edges(module, inward=False)
        return bool(edges) and all(edge.kind.is_reexport for edge in edges)

    def dependencies(self, id: str) -> Iterator[Step]:
        for edge in self.edges(id, inward=False):
            kind = edge.kind
            if kind.edge_type != CONTAINS:
                yield _along(edge)
            if kind.is_reexport:
                for member in self._index.edges(edge.other, inward=False, edge_type=CONTAINS):
                    if member.kind.rule == _CONSTRUCTOR:
                        yield _by_reexport(member.other, edge)
            if kind.edge_type in _DISPATCHED and not kind.is_exact:
                for override in self.closure(edge.other, OVERRIDES, inward=True):
                    if self._may_dispatch(kind, override):
                        yield _by_dispatch(override, edge, through=edge.other)

    def _may_dispatch(self, use: EdgeKind, override: str) -> bool:
        """Whether one object could both receive this use and have this override.

        `cash.charge()` cannot run `Card.charge`, unless some class inherits from both.
        """
        if use.edge_type not in _DISPATCHED or use.is_exact:
            return False
        if not use.receiver:
            return True
        for owner in self.owners(override):
            if kind_of(owner) not in _TYPES:
                return True  # an object literal has no class that could rule it out
            if use.receiver == owner or use.receiver in self._bases(owner):
                return True
            if use.receiver in self._heirs_and_their_bases(owner):
                return True
        return False

    def _bases(self, id: str) -> list[str]:
        return self.closure(id, INHERITS, inward=False)

    def _heirs_and_their_bases(self, id: str) -> set[str]:
        if id not in self._relatives:
            heirs = self.closure(id, INHERITS, inward=True)
            self._relatives[id] = set(heirs).union(*map(self._bases, heirs))
        return self._relatives[id]
