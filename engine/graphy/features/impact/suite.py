"""The repo's tests, as their runners would find them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from graphy.features.impact.possible.spread import Spread
from graphy.query import conventions
from graphy.query.derived import derived
from graphy.store.generation import Generation

if TYPE_CHECKING:
    from graphy.store.own import Own
    from graphy_resolvers.plugins.runner import Test

_tests: WeakKeyDictionary[Own, list[Test]] = WeakKeyDictionary()


class KnownTest(NamedTuple):
    """All that choosing and showing a test takes, so that no runner or row need be loaded."""

    name: str
    runner: str
    group: str
    module: str  # the id of the one that it is collected from
    around: tuple[str, ...]
    # These are of its node.
    id: str
    kind: str
    node_name: str
    dotted: str
    corpus: str
    file: str
    line: int
    is_test: bool


class Suite:
    """What serves every question about a generation's tests. A test is known by its position."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        tests, parents = derived(generation, "suite", _tests_and_parents)
        self.tests = list(map(KnownTest._make, tests))
        self.parents = parents
        """Of each of the repo's own nodes. Empty for one that has none."""

    @cached_property
    def spread(self) -> Spread:
        return Spread(*derived(self.generation, "spread", _spread))


def tests_of(own: Own) -> list[Test]:
    if own not in _tests:
        _tests[own] = sorted(conventions.tests_in(own), key=_place)
    return _tests[own]


def _place(test: Test) -> tuple[str, int, int, str]:
    outermost = test.holder or test.node
    return test.module.file, outermost.line, test.node.line, test.name


def _tests_and_parents(own: Own) -> tuple[list[Sequence[Any]], dict[str, str]]:
    tests: list[Sequence[Any]] = [tuple(_known(test)) for test in tests_of(own)]
    return tests, dict.fromkeys(own.nodes, "") | own.parents


def _known(test: Test) -> KnownTest:
    """A plugin may give kinds of string and sequence that cannot be stored."""
    node = test.node
    return KnownTest(
        name=str(test.name),
        runner=str(test.runner.name),
        group=str(test.runner.group_of(test)),
        module=test.module.id,
        around=tuple(test.around),
        id=node.id,
        kind=node.kind,
        node_name=node.name,
        dotted=node.dotted,
        corpus=node.corpus,
        file=node.file,
        line=node.line,
        is_test=node.is_test,
    )


def _spread(own: Own) -> Sequence[Any]:
    from graphy.features.impact.possible.graph import links_of

    tests = tests_of(own)
    return tuple(Spread.of(links_of(own, tests), len(tests)))
