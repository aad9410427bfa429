"""Which tests reach what, for all tests at once.

A set of tests is an integer with one bit for each. If tests 0 and 2 reach `run`, its set is 0b101.
A link from `run` to `Cart.save`, given `Cart`, passes on those of them that also reach `Cart`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from graphy.features.impact.possible.links import Guess, Hub, Link, Links, is_hub

# An enum's member cannot be stored, and the string that equals it can.
_PLAIN: dict[str, str] = {each: each.value for each in (*Guess, *Hub)}


class Way(NamedTuple):
    chain: list[str]  # ids, from the seed to the test
    guesses: list[str]  # how each link that is no edge was made, in that order


class _Step(NamedTuple):
    """From a node or hub, one link nearer to a seed."""

    tests: int  # those whose way this is
    onward: str
    guess: str


class Spread(NamedTuple):
    """Its fields are plain enough to be stored."""

    numbers: dict[str, int]  # of the tests, by their hubs
    reach: dict[str, int]  # the tests that reach each node or hub
    into: dict[str, list[Link]]  # the links that end at each, from those that some test reaches

    @staticmethod
    def of(links: Links, tests: int) -> Spread:
        numbers = {Hub.TEST.of(str(number)): number for number in range(tests)}
        reach = _grown(links.out, {hub: 1 << number for hub, number in numbers.items()})
        into: dict[str, list[Link]] = defaultdict(list)
        for src in reach:
            for dst, given, guess in links.out.get(src, ()):
                into[_PLAIN.get(dst, dst)].append((src, _PLAIN.get(given, given), _PLAIN[guess]))
        for held in into.values():
            held.sort()
        return Spread(numbers, reach, dict(into))

    def tests_reaching(self, ids: Iterable[str]) -> set[int]:
        tests = 0
        for id in ids:
            tests |= self.reach.get(id, 0)
        return {number for number, bit in enumerate(reversed(f"{tests:b}")) if bit == "1"}

    def ways(self, seeds: Iterable[str], numbers: Iterable[int]) -> dict[int, Way]:
        """For each of these tests, a shortest way from a seed all of whose conditions it meets."""
        reach = self.reach
        wanted = sum(1 << number for number in numbers)
        level = {id: tests for id in sorted(seeds) if (tests := reach.get(id, 0) & wanted)}
        seen: dict[str, int] = defaultdict(int, level)
        steps: dict[str, list[_Step]] = defaultdict(list)
        while level and wanted:
            following: dict[str, int] = defaultdict(int)
            for dst, tests in level.items():
                if not tests & wanted:
                    continue
                for src, given, guess in self.into.get(dst, ()):
                    new = tests & wanted & reach.get(src, 0) & ~seen[src]
                    if new and given:
                        new &= reach.get(given, 0)
                    if new:
                        seen[src] |= new
                        following[src] |= new
                        steps[src].append(_Step(new, dst, guess))
                        if src in self.numbers:
                            wanted &= ~new
            level = following
        arrived = ((hub, self.numbers[hub]) for hub in steps if hub in self.numbers)
        return {number: _way_from(hub, number, steps) for hub, number in arrived}


def _way_from(hub: str, number: int, steps: Mapping[str, Sequence[_Step]]) -> Way:
    test, here = 1 << number, hub
    chain, guesses = [], []
    while step := next((each for each in steps.get(here, ()) if each.tests & test), None):
        here = step.onward
        if not is_hub(here):
            chain.append(here)
        if step.guess:
            guesses.append(step.guess)
    return Way(chain[::-1], list(dict.fromkeys(reversed(guesses))))


def _grown(out: Mapping[str, set[Link]], starts: dict[str, int]) -> dict[str, int]:
    """Passes each set along its links, until none grows. Equal sets share their memory."""
    reach, dirty = defaultdict(int, starts), set(starts)
    waiting_on: dict[str, set[str]] = defaultdict(set)
    order = _sources_first(out, list(starts))
    while dirty:
        for src in filter(dirty.__contains__, order):
            dirty.remove(src)
            tests = reach[src]
            for dst, given, _ in out.get(src, ()):
                before = reach[dst]
                if given:
                    waiting_on[given].add(src)
                    grown = before | (tests & reach[given])
                else:
                    grown = before | tests
                if grown != before:
                    reach[dst] = tests if grown == tests else grown
                    dirty.add(dst)
                    if dst in waiting_on:
                        dirty |= waiting_on[dst]
    distinct: dict[int, int] = {}
    return {
        _PLAIN.get(key, key): distinct.setdefault(tests, tests)
        for key, tests in reach.items()
        if tests
    }


def _sources_first(out: Mapping[str, set[Link]], roots: list[str]) -> list[str]:
    """Reverse postorder, in which most sets are complete before they are passed on."""
    done, seen = [], set(roots)
    for root in roots:
        path = [(root, iter(out.get(root, ())))]
        while path:
            here, remaining = path[-1]
            for onward, _, _ in remaining:
                if onward not in seen:
                    seen.add(onward)
                    path.append((onward, iter(out.get(onward, ()))))
                    break
            else:
                done.append(here)
                path.pop()
    return done[::-1]
