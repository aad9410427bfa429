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
from graphy_resolvers.plugins.selection import Listed

if TYPE_CHECKING:
    from graphy.store.own import Own
    from graphy_resolvers.plugins.runner import Test

_found: WeakKeyDictionary[Own, _Found] = WeakKeyDictionary()


class KnownTest(NamedTuple):
    """All that choosing and showing a test takes, so that no runner or row need be loaded."""

    name: str
    runner: str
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


class Listing(NamedTuple):
    number: int  # the test's position
    test: Listed


class _Found(NamedTuple):
    distinct: list[Test]
    listings: dict[str, list[tuple[int, Sequence[Any]]]]  # each a `Listing`, plain enough to store


class Suite:
    """What serves every question about a generation's tests. A test is known by its position."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        tests, parents, listings, unread = derived(generation, "suite", _suite)
        self.tests = list(map(KnownTest._make, tests))
        self.parents: dict[str, str] = parents
        """Of each of the repo's own nodes. Empty for one that has none."""
        self.listings = {
            runner: [Listing(number, Listed._make(test)) for number, test in entries]
            for runner, entries in listings.items()
        }
        """For each runner that has tests. Several runners may list the same one."""
        self.unread: dict[str, str] = unread
        """For a runner, a file that graphy has not read and that may hold tests of it."""

    @cached_property
    def spread(self) -> Spread:
        return Spread(*derived(self.generation, "spread", _spread))


def tests_of(own: Own) -> list[Test]:
    """Each just once, though several runners may find it."""
    return _found_in(own).distinct


def _found_in(own: Own) -> _Found:
    if own in _found:
        return _found[own]
    tests = sorted(conventions.tests_in(own), key=lambda test: test.runner.is_alternative)
    firsts: dict[str, Test] = {}
    for test in tests:
        firsts.setdefault(_identity(test), test)
    distinct = sorted(firsts.values(), key=_place)
    numbers = {_identity(test): number for number, test in enumerate(distinct)}
    _found[own] = found = _Found(distinct, listings={})
    for test in sorted(tests, key=_place):
        listed = Listed(
            name=str(test.name),
            group=str(test.runner.group_of(test)),
            file=test.module.file,
            project=str(test.project),
            standing=int(test.standing),
        )
        listing = (numbers[_identity(test)], tuple(listed))
        found.listings.setdefault(str(test.runner.name), []).append(listing)
    return found


def _identity(test: Test) -> str:
    """What is run, whatever a runner calls it."""
    holder = test.holder.id if test.holder else ""
    return f"{test.module.id} {holder} {test.node.id} {test.is_opaque}"


def _place(test: Test) -> tuple[str, int, int, str]:
    outermost = test.holder or test.node
    return test.module.file, outermost.line, test.node.line, test.name


def _suite(own: Own) -> Sequence[Any]:
    from graphy.features.impact.possible.other_files import other_files

    found = _found_in(own)
    unread = {}
    for runner in conventions.runners_for(own):
        holders = (path for path in other_files(own) if runner.may_hold_tests(path, own))
        if path := next(holders, None):
            unread[str(runner.name)] = path
    tests = [tuple(_known(test)) for test in found.distinct]
    return tests, dict.fromkeys(own.nodes, "") | own.parents, found.listings, unread


def _known(test: Test) -> KnownTest:
    """A plugin may give kinds of string and sequence that cannot be stored."""
    node = test.node
    return KnownTest(
        name=str(test.name),
        runner=str(test.runner.name),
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
