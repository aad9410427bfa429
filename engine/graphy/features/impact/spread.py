"""Which tests reach what, for all tests at once: a set of tests is an integer, with one bit for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from graphy.features.impact.possible import EDGE, Link, Links, is_test_key, test_key


class Way(NamedTuple):
    chain: list[str]  # ids, from the seed to the test
    guesses: list[str]  # how each link that is no edge was made, in that order


class Spread:
    def __init__(self, links: Links, tests: int) -> None:
        self._into: dict[str, list[Link]] = defaultdict(
            list
        )  # each with its source in the place of `dst`
        self.reach: dict[str, int] = defaultdict(
            int, {test_key(number): 1 << number for number in range(tests)}
        )
        waiting_on: dict[str, set[str]] = defaultdict(set)
        out = {src: sorted(held) for src, held in sorted(links.out.items())}
        for src, held in out.items():
            for dst, given, how in held:
                self._into[dst].append(Link(src, given, how))
                if given:
                    waiting_on[given].add(src)
        reach, dirty, order = self.reach, set(self.reach), _sources_first(out, list(self.reach))
        while dirty:
            for src in order:
                if src in dirty:
                    dirty.remove(src)
                    mask = reach[src]
                    for dst, given, _ in out.get(src, ()):
                        grown = reach[dst] | (mask & reach[given] if given else mask)
                        if grown != reach[dst]:
                            reach[dst] = (
                                mask if grown == mask else grown
                            )  # equal sets share their memory
                            dirty.add(dst)
                            dirty.update(
                                each for each in waiting_on.get(dst, ()) if reach.get(each)
                            )

    def tests_reaching(self, ids: Iterable[str]) -> set[int]:
        mask = 0
        for id in ids:
            mask |= self.reach.get(id, 0)
        return {number for number, bit in enumerate(reversed(f"{mask:b}")) if bit == "1"}

    def ways(self, seeds: Iterable[str], tests: Iterable[int]) -> dict[int, Way]:
        """For each wanted test, a shortest way back from a seed, all of whose conditions that test meets."""
        wanted = sum(1 << number for number in tests)
        level = {id: mask for id in sorted(seeds) if (mask := self.reach.get(id, 0) & wanted)}
        seen: dict[str, int] = defaultdict(int, level)
        came_from: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        while level and wanted:
            following: dict[str, int] = defaultdict(int)
            for dst, mask in level.items():
                for src, given, how in self._into.get(dst, ()) if mask & wanted else ():
                    if (
                        new := mask
                        & wanted
                        & self.reach.get(src, 0)
                        & (self.reach[given] if given else -1)
                        & ~seen[src]
                    ):
                        seen[src] |= new
                        following[src] |= new
                        came_from[src].append((new, dst, how))
                        if is_test_key(src):
                            wanted &= ~new
            level = following
        return {int(key): _way(came_from, key) for key in list(came_from) if is_test_key(key)}


def _way(came_from: dict[str, list[tuple[int, str, str]]], key: str) -> Way:
    bit, chain, guesses = 1 << int(key), [], []
    while step := next((each for each in came_from.get(key, ()) if each[0] & bit), None):
        _, key, how = step
        chain += [key] if not key.startswith(" ") else []
        guesses += [how] if how != EDGE else []
    return Way(chain[::-1], list(dict.fromkeys(reversed(guesses))))


def _sources_first(out: dict[str, list[Link]], roots: list[str]) -> list[str]:
    """Reverse postorder, in which most sets are complete before they are passed on."""
    done, seen = [], set(roots)
    for root in roots:
        path = [(root, iter(out.get(root, ())))]
        while path:
            if link := next((link for link in path[-1][1] if link.dst not in seen), None):
                seen.add(link.dst)
                path.append((link.dst, iter(out.get(link.dst, ()))))
            else:
                done.append(path.pop()[0])
    return done[::-1]
