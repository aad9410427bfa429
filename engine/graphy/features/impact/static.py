"""The two tiers that need no run: tests that edges lead to, and tests that guesses lead to."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from graphy.build import languages
from graphy.features.impact.possible.links import Hub
from graphy.features.impact.suite import KnownTest, Suite
from graphy.features.walks import reach
from graphy.features.walks.seeds import Seeds
from graphy.query import conventions, search
from graphy.query.steps import Steps
from graphy.store.index import Node, kind_of

BY_EDGES = "a chain of edges"


class Tier(StrEnum):
    """From the best evidence to the least."""

    OBSERVED = "observed"
    REACHED = "reached"
    POSSIBLE = "possible"


class Choice(NamedTuple):
    """Why a test is chosen."""

    tier: Tier
    reason: str = ""
    chain: list[str] | None = None  # None until it is asked for
    is_sure: bool = False


class StaticTiers:
    """For one change. A test is known by its position in the suite."""

    def __init__(self, known: Suite, seeds: Seeds, depth: int | None) -> None:
        self._suite = known
        self._index = known.generation.index
        self._seeds = seeds
        # Reflection may construct any class, and doubt widens a selection.
        all_built = seeds._replace(unbuilt=frozenset())
        self._reached = reach.of_seeds(Steps(self._index), all_built, depth)
        self.changed = list(self._changed_in_repo())

    def _changed_in_repo(self) -> Iterator[str]:
        """Guesses are made within the repo, so they begin where a dependency's change enters it."""
        outside: set[str] = set()
        for id, way in self._reached.items():
            if way.hop and way.via not in outside:
                continue
            if id not in self._suite.parents:
                outside.add(id)
            elif way.hop:
                if kind_of(id) != "module":
                    yield id
            elif id not in self._seeds.alone:
                yield id

    def by_edges(self, test: KnownTest) -> Choice | None:
        reached = self._reached
        to_file = reached.get(test.module)
        if to_file and to_file.via in self._seeds.broken and _is_id(to_file.via):
            chain = search.chain(reached, test.module)
            return Choice(Tier.REACHED, "its file uses what is gone", chain, is_sure=True)
        ends = [id for id in (test.id, *test.around) if id in reached]
        if not ends:
            return None
        end = min(ends, key=lambda id: (reached[id].is_uncertain, reached[id].hop))
        return Choice(
            tier=Tier.REACHED,
            reason=BY_EDGES if reached[end].hop else "changed",
            chain=search.chain(reached, end),
            is_sure=not reached[end].is_uncertain,
        )

    @cached_property
    def possible(self) -> set[int]:
        return self._suite.spread.tests_reaching(self._starts) if self._starts else set()

    def explained(self, numbers: list[int]) -> dict[int, Choice]:
        """Those of these tests that are possible, each with its guesses and its chain."""
        numbers = [number for number in numbers if number in self.possible]
        if not numbers:
            return {}
        return {
            number: Choice(Tier.POSSIBLE, "; ".join(way.guesses) or BY_EDGES, way.chain)
            for number, way in self._suite.spread.ways(self._starts, numbers).items()
        }

    @cached_property
    def _starts(self) -> set[str]:
        """What a test must reach, by edges or guesses, to be in the last tier."""
        parents, seeds = self._suite.parents, self._seeds
        starts = {*self.changed, *seeds.alone}
        for id, labels in seeds.broken.items():
            if _is_id(id):
                starts.update(label.src for label in labels)
        if seeds.has_other_routes:
            starts.add(Hub.ANY_REQUEST)
        for node in seeds.gone:
            starts.update(self._former_ways_to(node))
        for id in (*self.changed, *seeds.alone):
            starts.add(Hub.TEXT.of(self._module_of(id)))
        for id in self.changed:
            acts_on_owner = self._is_setting(id) or id in seeds.unhooked
            if acts_on_owner and parents[id] and not self._is_test_code(id):
                starts.add(parents[id])
        return starts

    def _former_ways_to(self, gone: Node) -> Iterator[str]:
        """It may have been called by name, by a framework, or from a registry."""
        from graphy.features.impact.placing import owner_of

        yield Hub.NAME.of(gone.name)
        yield Hub.ANY_MENTION
        language = languages.of_file(gone.file)
        if language:
            yield Hub.ANY_CODE.of(language.name)
        if gone.kind == "method":
            yield Hub.MEMBER.of(gone.name)
        if gone.kind == "module":
            yield Hub.ANY_IMPORT
        was_hook = gone.id in self._seeds.unhooked or conventions.is_hook(gone.file, gone.name)
        if owner := owner_of(self._index, gone.id, gone.file):
            was_plain_function = owner.kind == "module" and gone.kind == "func"
            if not was_plain_function or was_hook:
                yield owner.id
        elif was_hook:  # its file is gone, and with it all trace of what loaded that
            tests = self._suite.tests
            yield from (test.module for test in tests if languages.of_file(test.file) is language)

    def _module_of(self, id: str) -> str:
        while parent := self._suite.parents.get(id):
            id = parent
        return id

    def _is_setting(self, id: str) -> bool:
        """A variable that nothing is seen to read is there for whatever imports its module."""
        # Its module's `contains` is always one edge.
        return kind_of(id) == "var" and not self._index.has_more_edges(id, True, than=1)

    def _is_test_code(self, id: str) -> bool:
        node = self._index.node(id)
        return node is not None and node.is_test


def _is_id(seed: str | None) -> bool:
    """As opposed to a name from outside the estate."""
    return "://" in (seed or "")
