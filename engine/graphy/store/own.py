"""All of the repo's own rows in memory, for the verbs that look at the whole graph at once."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, ref

from graphy.store import tables
from graphy.store.generation import Generation
from graphy_resolvers.binding.edge_rules import BY_SHAPE, IN_FILE
from graphy_resolvers.binding.layout import OWN

FUNCTIONS = ("func", "method")
_loaded: WeakKeyDictionary[Generation, Own] = WeakKeyDictionary()


class Definition(NamedTuple):
    id: str
    kind: str
    name: str
    dotted: str
    corpus: str
    language: str
    file: str
    line: int
    end_line: int
    is_test: bool


class Use(NamedTuple):
    src: str
    dst: str
    edge_type: str
    file: str
    line: int
    rule: str
    certainty: str
    attrs: str

    @property
    def is_firm(self) -> bool:
        """Whether its file surely depends on `dst`, as a rule or a drawing would have it."""
        return self.certainty == "sure" and self.rule not in BY_SHAPE

    def has(self, flag: str) -> Any:
        return _parsed(self.attrs).get(flag)


class Label(NamedTuple):
    src: str
    edge_type: str
    name: str
    text: str
    literal: str | None
    reason: str
    file: str
    line: int


_parsed = lru_cache(maxsize=50_000)(json.loads)


def own_rows(generation: Generation) -> Own:
    if generation not in _loaded:
        _loaded[generation] = Own(generation)
    return _loaded[generation]


class Own:
    def __init__(self, generation: Generation) -> None:
        self._generation = ref(
            generation
        )  # these rows live as long as it does, and must not keep it alive
        self.nodes = {
            each.id: each for each in map(Definition._make, self._rows("nodes", Definition._fields))
        }
        self.modules = {each.file: each for each in self.nodes.values() if each.kind == "module"}
        self.uses: list[Use] = []  # every edge from one of the nodes, but `contains`
        self.parents: dict[str, str] = {}
        self.members: dict[str, list[Definition]] = defaultdict(list)
        self._guests: dict[str, list[Definition]] = defaultdict(
            list
        )  # of a module: members of other files' types
        for use in map(Use._make, self._rows("adj", Use._fields)):
            if use.edge_type != "contains":
                # In `class Both(dep.Plain, dep.Wide)`, the repo's file owns the edge by which
                # `Plain.run` overrides `Wide.run`. Walks follow it, but it is no use by the repo.
                if use.src in self.nodes:
                    self.uses.append(use)
            elif use.rule == IN_FILE:
                self._guests[use.src].append(self.nodes[use.dst])
            elif use.dst in self.nodes:
                self.parents[use.dst] = use.src
                self.members[use.src].append(self.nodes[use.dst])

    @property
    def generation(self) -> Generation:
        generation = self._generation()
        assert generation
        return generation

    @cached_property
    def labels(self) -> list[Label]:
        return list(map(Label._make, self._rows("labels", Label._fields)))

    @cached_property
    def signatures(self) -> dict[str, str]:
        return {id: signature or "" for id, signature in self._rows("nodes", ("id", "signature"))}

    @cached_property
    def bases(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for use in self.uses:
            if use.edge_type == "inherits":
                found[use.src].append(use.dst)
        return found

    @cached_property
    def decorators(self) -> dict[str, list[tuple[str, str]]]:
        """For each decorated definition: each decorator's last name, and its id or its qualified name."""
        found = defaultdict(list)
        for use in self.uses:
            if use.edge_type == "decorates":
                found[use.src].append((use.dst.rpartition(".")[2], use.dst))
        for label in self.labels:
            if label.edge_type == "decorates":
                found[label.src].append((label.name, label.literal or ""))
        return found

    def lineage(self, id: str) -> list[str]:
        """A class, then its bases at any distance, as far as the first that are not the repo's."""
        found = [id]
        for each in found:
            found += [base for base in dict.fromkeys(self.bases.get(each, ())) if base not in found]
        return found

    def parent(self, id: str) -> Definition | None:
        return self.nodes.get(self.parents.get(id, ""))

    def module_of(self, id: str) -> Definition | None:
        node = self.nodes.get(id)
        if node and node.kind != "module" and node.file in self.modules:
            return self.modules[node.file]
        while node and node.kind != "module":
            node = self.parent(node.id)
        return node

    def at(self, file: str, line: int) -> Definition:
        """The innermost definition around a line, where a variable counts only outside functions."""
        found = self.modules[file]
        while inner := [
            member for member in self.written_in(found) if member.line <= line <= member.end_line
        ]:
            found = min(inner, key=lambda member: member.kind == "var")
        return found

    def written_in(self, node: Definition) -> list[Definition]:
        """Its members in its own file. A module also has the methods that stand apart from their types."""
        members = [each for each in self.members.get(node.id, ()) if each.file == node.file]
        if node.kind != "module":
            return members
        types = [each for each in members if each.kind not in FUNCTIONS]
        apart = [m for t in types for m in self.written_in(t) if not t.line <= m.line <= t.end_line]
        return [
            *members,
            *apart,
            *(each for each in self._guests.get(node.id, ()) if each.file == node.file),
        ]

    def _rows(self, table: str, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        for _, part in sorted(self.generation.manifest["parts"].items()):
            if part["origin"] == OWN:
                rows = tables.read(self.generation.home, part["blobs"][table], columns)
                yield from zip(*map(_values, rows.columns), strict=True)


def _values(column: Any) -> list[Any]:
    """Equal strings become one object, which is both quicker and much smaller."""
    coded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return list(
        map(
            coded.dictionary.to_pylist().__getitem__,
            memoryview(coded.indices.buffers()[1] or b"").cast("i")[: len(coded)],
        )
    )
