"""Which tests reach what, for all tests at once.

A set of tests is an integer with one bit for each. If tests 0 and 2 reach `run`, its set is 0b101.
A link from `run` to `Cart.save`, given `Cart`, passes on those of them that also reach `Cart`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from graphy.features.impact.possible.links import Guess, Hub, Link, Links, is_hub


class Way(NamedTuple):
    chain: list[str]  # ids, from the seed to the test
    guesses: list[Guess]  # how each link that is no edge was made, in that order


class _Step(NamedTuple):
    """From a node or hub, one link nearer to a seed."""

    tests: int  # those whose way this is
    onward: str
    guess: Guess


class Spread:
    def __init__(self, links: Links, tests: int) -> None:
        self._numbers = {Hub.TEST.of(str(number)): number for number in range(tests)}
        self._reach = defaultdict(int, {hub: 1 << number for hub, number in self._numbers.items()})
        out = {src: sorted(held) for src, held in sorted(links.out.items())}
        self._into: dict[str, list[Link]] = defaultdict(list)
        waiting_on: dict[str, set[str]] = defaultdict(set)
        for src, held in out.items():
            for dst, given, guess in held:
                self._into[dst].append(Link(src, given, guess))
                if given:
                    waiting_on[given].add(src)
        self._grow(out, waiting_on)

    def _grow(self, out: Mapping[str, Sequence[Link]], waiting_on: Mapping[str, set[str]]) -> None:
        """Passes each set along its links, until none grows."""
        reach, dirty = self._reach, set(self._reach)
        order = _sources_first(out, list(reach))
        while dirty:
            for src in order:
                if src not in dirty:
                    continue
                dirty.remove(src)
                tests = reach[src]
                for dst, given, _ in out.get(src, ()):
                    passed = tests & reach[given] if given else tests
                    grown = reach[dst] | passed
                    if grown != reach[dst]:
                        reach[dst] = tests if grown == tests else grown  # equal sets share memory
                        dirty.add(dst)
                        dirty.update(each for each in waiting_on.get(dst, ()) if reach.get(each))

    def tests_reaching(self, ids: Iterable[str]) -> set[int]:
        tests = 0
        for id in ids:
            tests |= self._reach.get(id, 0)
        return {number for number, bit in enumerate(reversed(f"{tests:b}")) if bit == "1"}

    def ways(self, seeds: Iterable[str], numbers: Iterable[int]) -> dict[int, Way]:
        """For each of these tests, a shortest way from a seed all of whose conditions it meets."""
        reach = self._reach
        wanted = sum(1 << number for number in numbers)
        level = {id: tests for id in sorted(seeds) if (tests := reach.get(id, 0) & wanted)}
        seen: dict[str, int] = defaultdict(int, level)
        steps: dict[str, list[_Step]] = defaultdict(list)
        while level and wanted:
            following: dict[str, int] = defaultdict(int)
            for dst, tests in level.items():
                if not tests & wanted:
                    continue
                for src, given, guess in self._into.get(dst, ()):
                    new = tests & wanted & reach.get(src, 0) & ~seen[src]
                    if new and given:
                        new &= reach[given]
                    if new:
                        seen[src] |= new
                        following[src] |= new
                        steps[src].append(_Step(new, dst, guess))
                        if src in self._numbers:
                            wanted &= ~new
            level = following
        arrived = ((hub, self._numbers[hub]) for hub in steps if hub in self._numbers)
        return {number: _way_from(hub, number, steps) for hub, number in arrived}


def _way_from(hub: str, number: int, steps: Mapping[str, Sequence[_Step]]) -> Way:
    test, here = 1 << number, hub
    chain, guesses = [], []
    while step := next((each for each in steps.get(here, ()) if each.tests & test), None):
        here = step.onward
        if not is_hub(here):
            chain.append(here)
        if step.guess is not Guess.NONE:
            guesses.append(step.guess)
    return Way(chain[::-1], list(dict.fromkeys(reversed(guesses))))


def _sources_first(out: Mapping[str, Sequence[Link]], roots: list[str]) -> list[str]:
    """Reverse postorder, in which most sets are complete before they are passed on."""
    done, seen = [], set(roots)
    for root in roots:
        path = [(root, iter(out.get(root, ())))]
        while path:
            here, remaining = path[-1]
            onward = next((link.other for link in remaining if link.other not in seen), None)
            if onward is None:
                done.append(here)
                path.pop()
            else:
                seen.add(onward)
                path.append((onward, iter(out.get(onward, ()))))
    return done[::-1]
