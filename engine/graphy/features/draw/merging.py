"""Merges a repo's folders and files into a few groups. The smallest always joins another.

With `cli/`, `orders/`, `utils/` and a small `coupons/`, where three groups are wanted, `coupons/`
joins `orders/`, since most of its edges lead there. A group also gains by using the same things,
by lying in the same folder, and by being small.

Entry points are kept from shared helpers: `cli/` imports much and `utils/` is imported by much, so
they stay apart however many edges join them.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping

from graphy.prefixes import shared_start

FEWEST_GROUPS = 3
_TINY = 0.02  # a group with no more than this share of the repo is merged even if there are few
_MOST_COMPARED = 200  # among more groups, only those that are tied to the smallest are compared


def merged(
    sizes: Mapping[str, float], ties: Mapping[tuple[str, str], int], wanted: int
) -> list[list[str]]:
    """The paths of each group, the largest first."""
    groups = _Groups(sizes, ties)
    while len(groups.paths) > 1:
        smallest = groups.smallest()
        count = len(groups.paths)
        if count <= wanted and (groups.share_of(smallest) > _TINY or count <= FEWEST_GROUPS):
            break
        groups.merge(smallest, into=groups.best_host(smallest))
    return [
        sorted(groups.paths[name], key=lambda path: (-sizes[path], path))
        for name in sorted(groups.paths)
    ]


class _Groups:
    """Each is known by the path with which it began."""

    def __init__(self, sizes: Mapping[str, float], ties: Mapping[tuple[str, str], int]) -> None:
        self.paths = {path: [path] for path in sizes}
        self._sizes = dict(sizes)
        self._total = sum(sizes.values())
        self._uses: dict[str, Counter[str]] = {path: Counter() for path in sizes}
        self._users: dict[str, Counter[str]] = {path: Counter() for path in sizes}
        for (src, dst), count in ties.items():
            self._uses[src][dst] = self._users[dst][src] = count

    def smallest(self) -> str:
        return min(self.paths, key=lambda group: (self._sizes[group], group))

    def share_of(self, group: str) -> float:
        return self._sizes[group] / self._total

    def best_host(self, guest: str) -> str:
        hosts = [group for group in self.paths if group != guest]
        if len(hosts) > _MOST_COMPARED:
            tied = [
                each for each in hosts if each in self._uses[guest] or each in self._users[guest]
            ]
            hosts = tied or hosts[-_MOST_COMPARED:]
        return max(hosts, key=lambda host: self._affinity(guest, host))

    def merge(self, guest: str, into: str) -> None:
        self.paths[into] += self.paths.pop(guest)
        self._sizes[into] += self._sizes[guest]
        for outward, inward in ((self._uses, self._users), (self._users, self._uses)):
            for other, count in outward[guest].items():
                del inward[other][guest]
                if other != into:
                    outward[into][other] += count
                    inward[other][into] += count

    def _affinity(self, guest: str, host: str) -> float:
        uses, users = self._uses, self._users
        edges = uses[guest][host] + users[guest][host]
        tied = edges / math.sqrt(self._degree(guest) * self._degree(host))
        alike = (_cosine(uses[guest], uses[host]) + _cosine(users[guest], users[host])) / 2
        same_height = (1.1 - abs(self._height(guest) - self._height(host))) ** 3
        folders = shared_start(guest.rstrip("/").split("/")[:-1], host.rstrip("/").split("/"))
        nearby = (1 + len(folders)) ** 2
        crowded = math.sqrt(0.05 + self.share_of(host))
        # Rounded, so that the last bits of a float cannot decide between equals.
        return round((tied + 0.3 * alike + 0.01) * same_height * nearby / crowded, 9)

    def _degree(self, group: str) -> int:
        return self._uses[group].total() + self._users[group].total() + 1

    def _height(self, group: str) -> float:
        """Near 1 for a group that only uses others, and near 0 for one that is only used."""
        return (self._uses[group].total() + 0.5) / self._degree(group)


def _cosine(first: Counter[str], second: Counter[str]) -> float:
    product = sum(count * second[key] for key, count in first.items())
    if not product:
        return 0
    return product / math.sqrt(_sum_of_squares(first) * _sum_of_squares(second))


def _sum_of_squares(counts: Counter[str]) -> int:
    return sum(count * count for count in counts.values())
