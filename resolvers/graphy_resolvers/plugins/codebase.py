"""A read-only view of the repo's own rows and files, which conventions and runners are given."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from graphy_producers.ids import bare, split_id, unsegment
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import BY_SHAPE, IN_FILE
from graphy_resolvers.plugins.names import Names, Referent

FUNCTIONS = ("func", "method")

_parsed_attrs = lru_cache(maxsize=50_000)(json.loads)


class Definition(NamedTuple):
    """A row of `nodes`."""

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
    role: str = "product"

    @property
    def has_members(self) -> bool:
        """Whether what it holds are members, as those of a class or an object are."""
        return self.kind != "module" and self.kind not in FUNCTIONS


class Use(NamedTuple):
    """A row of `adj`."""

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
        return _parsed_attrs(self.attrs).get(flag)

    @property
    def referent(self) -> Referent:
        return referent_of_node(self.dst)


class Label(NamedTuple):
    """A row of `labels`."""

    src: str
    edge_type: str
    name: str
    text: str
    literal: str | None
    reason: str
    file: str
    line: int

    @property
    def referent(self) -> Referent:
        return referent_of_label(self.literal or self.name, self.reason)


@lru_cache(maxsize=50_000)
def referent_of_node(id: str) -> Referent:
    _, _, dotted = split_id(id)
    return Referent(unsegment(bare(dotted)), id)


@lru_cache(maxsize=50_000)
def referent_of_label(name: str, reason: str) -> Referent:
    # A binder may take an unknown bare name for a builtin, so only a qualified one is certain.
    is_standard = reason == reasons.STDLIB or (reason == reasons.BUILTIN and "." in name)
    return Referent(name, is_unread=not is_standard)


class Codebase(ABC):
    """Paths are relative to the repo. In a tenant they begin with the name of a member."""

    def __init__(self, nodes: Iterable[Definition], edges: Iterable[Use]) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.modules = {node.file: node for node in self.nodes.values() if node.kind == "module"}
        self.uses: list[Use] = []
        """Every edge from one of the nodes, but for `contains`."""
        self.parents: dict[str, str] = {}
        self.members: dict[str, list[Definition]] = defaultdict(list)
        # For a module: what it adds to the types of other files.
        self._additions: dict[str, list[Definition]] = defaultdict(list)
        for edge in edges:
            if edge.edge_type != "contains":
                # In `class Both(dep.Plain, dep.Wide)`, the repo's file owns the edge by which
                # `Plain.run` overrides `Wide.run`. Walks follow it, but it is no use by the repo.
                if edge.src in self.nodes:
                    self.uses.append(edge)
            elif edge.rule == IN_FILE:
                self._additions[edge.src].append(self.nodes[edge.dst])
            elif edge.dst in self.nodes:
                self.parents[edge.dst] = edge.src
                self.members[edge.src].append(self.nodes[edge.dst])

    @property
    @abstractmethod
    def labels(self) -> Sequence[Label]: ...

    @property
    @abstractmethod
    def signatures(self) -> dict[str, str]:
        """By id. Empty for a definition that has none."""

    @property
    @abstractmethod
    def prefixes(self) -> Sequence[str]:
        """What the paths of each repo begin with: `[""]`, or in a tenant `["api/", "web/"]`."""

    @abstractmethod
    def text(self, path: str) -> str | None:
        """Of any file in the repo. None if it cannot be read."""

    @abstractmethod
    def entries(self, folder: str) -> Sequence[str]:
        """The names in a folder of the repo."""

    @abstractmethod
    def _used_by_dependency(self, id: str, edge_type: str) -> Sequence[Referent]:
        """What a definition outside the repo refers to by uses of this type."""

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
        """The innermost definition around a line. A variable counts only outside functions."""
        found = self.modules[file]
        while inner := [m for m in self.written_in(found) if m.line <= line <= m.end_line]:
            found = min(inner, key=lambda member: member.kind == "var")
        return found

    def written_in(self, node: Definition) -> list[Definition]:
        """Its members in its own file. A module also has methods that stand apart from a type."""
        members = [each for each in self.members.get(node.id, ()) if each.file == node.file]
        if node.kind != "module":
            return members
        apart = [
            member
            for owner in members
            if owner.kind not in FUNCTIONS
            for member in self.written_in(owner)
            if not owner.line <= member.line <= owner.end_line
        ]
        added = [each for each in self._additions.get(node.id, ()) if each.file == node.file]
        return [*members, *apart, *added]

    @cached_property
    def bases(self) -> dict[str, list[str]]:
        """For each class, the ids of those of its bases that are nodes."""
        found = defaultdict(list)
        for use in self.uses:
            if use.edge_type == "inherits":
                found[use.src].append(use.dst)
        return found

    def lineage(self, id: str) -> list[str]:
        """A class, then its bases at any distance, as far as the first that are not the repo's."""
        found = [id]
        for each in found:
            found += [base for base in dict.fromkeys(self.bases.get(each, ())) if base not in found]
        return found

    def members_with_inherited(self, id: str) -> list[Definition]:
        """A class's own members come first."""
        return [member for each in self.lineage(id) for member in self.members.get(each, ())]

    def bases_of(self, id: str) -> Sequence[Referent]:
        """Its direct bases, whether or not they are nodes."""
        return self._used_by(id, "inherits")

    def decorators_of(self, id: str) -> Sequence[Referent]:
        """Its decorators, annotations or attributes."""
        return self._used_by(id, "decorates")

    def members_in_dependency(self, id: str) -> Sequence[Referent]:
        """Of a class outside the repo, with those that it inherits."""
        classes = [
            id,
            *(base.id for base in _followed(self.bases_of(id), self.bases_of) if base.id),
        ]
        return [member for each in classes for member in self._used_by(each, "contains")]

    def may_descend_from(self, id: str, names: Names) -> bool:
        """Whether one of these may be its base at any distance, through installed packages too."""
        ancestors = _followed(self.bases_of(id), self.bases_of)
        if any(map(names.may_hold, ancestors)):
            return True
        # Where a dependency's class has a base that was not read, only its name can tell.
        foreign = [each for each in ancestors if each.id and each.id not in self.nodes]
        return any(
            names.resembles(each.name) and any(base.is_unread for base in self.bases_of(each.id))
            for each in foreign
        )

    def marks_of(self, id: str) -> list[Referent]:
        """Its decorators, and what those are made of.

        A method under `@Slow` is marked by `Test` too, if `Slow` is under `@Test` or extends it.
        """
        return _followed(
            self.decorators_of(id), lambda mark: [*self.decorators_of(mark), *self.bases_of(mark)]
        )

    def uses_of(self, names: Names) -> Iterator[Use | Label]:
        """Each use that may refer to one of these names. Imports do not count."""
        for referent, uses in self._uses_by_referent.items():
            if names.may_hold(referent):
                yield from uses

    @cached_property
    def imported_names(self) -> set[str]:
        """The qualified names of all that the repo imports."""
        return {
            referent.name
            for referents in self._referents_by_user["imports"].values()
            for referent in referents
        }

    def _used_by(self, id: str, edge_type: str) -> Sequence[Referent]:
        if id not in self.nodes:
            return self._used_by_dependency(id, edge_type)
        return self._referents_by_user[edge_type].get(id, ())

    @cached_property
    def _referents_by_user(self) -> dict[str, dict[str, list[Referent]]]:
        found: dict[str, dict[str, list[Referent]]]
        found = {kind: defaultdict(list) for kind in ("inherits", "decorates", "imports")}
        for use in self._uses_and_labels():
            if use.edge_type in found:
                found[use.edge_type][use.src].append(use.referent)
        return found

    @cached_property
    def _uses_by_referent(self) -> dict[Referent, list[Use | Label]]:
        found = defaultdict(list)
        for use in self._uses_and_labels():
            if use.edge_type != "imports":
                found[use.referent].append(use)
        return found

    def _uses_and_labels(self) -> Iterator[Use | Label]:
        yield from self.uses
        yield from self.labels


def _followed(
    starts: Iterable[Referent], onward: Callable[[str], Iterable[Referent]]
) -> list[Referent]:
    found = list(starts)
    for referent in found:
        if referent.id:
            found += [each for each in onward(referent.id) if each not in found]
    return found
