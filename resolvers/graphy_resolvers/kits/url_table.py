"""Routes, indexed so that a request is matched against few of them."""

from __future__ import annotations

from collections.abc import Iterable

from graphy_resolvers.binding.served import Address
from graphy_resolvers.kits import url_matching
from graphy_resolvers.kits.url_matching import Reached
from graphy_resolvers.kits.url_patterns import HOLE


class Table:
    def __init__(self, routes: Iterable[Address]) -> None:
        self.routes = list(routes)
        self.by_name: dict[str, list[Address]] = {}
        self._first_segments = [url_matching.first_segment(each.pattern) for each in self.routes]
        self._by_first_segment: dict[str, list[Address]] = {}
        self._reached: dict[tuple[str, str], Reached] = {}
        for route in self.routes:
            if route.name:
                self.by_name.setdefault(route.name, []).append(route)

    def reached(self, method: str, path: str) -> Reached:
        if (method, path) not in self._reached:
            self._reached[method, path] = url_matching.reached(self._near(path), method, path)
        return self._reached[method, path]

    def fitting_loosely(self, method: str, path: str) -> list[Address]:
        return url_matching.fitting_loosely(self._near(path), method, path)

    def has_first_segment(self, path: str) -> bool:
        """Whether some route begins as this path does."""
        first = path[1:].partition("/")[0].lower()
        return path.startswith("/") and first in self._first_segments

    def _near(self, path: str) -> list[Address]:
        """Those whose first segment does not rule them out."""
        first = path[1:].partition("/")[0].lower()
        if not path.startswith("/") or HOLE in first:
            return self.routes
        if first not in self._by_first_segment:
            pairs = zip(self.routes, self._first_segments, strict=True)
            self._by_first_segment[first] = [route for route, its in pairs if its in (first, None)]
        return self._by_first_segment[first]


EMPTY = Table(())
