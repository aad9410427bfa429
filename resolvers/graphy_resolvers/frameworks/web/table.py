"""All the routes of a repo, from each of its frameworks, and their rows."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable

from msgspec import json

from graphy_producers import facts as f
from graphy_resolvers.binding import outcomes, rulebook
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import BEFORE_ROUTE, ROUTE
from graphy_resolvers.binding.routes import KIND, Route, Step
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import url_matching
from graphy_resolvers.kits.url_matching import Reached
from graphy_resolvers.kits.url_patterns import HOLE

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_DEFINING = (
    *("path", "re_path", "url", "register", "Route", "APIRoute", "WebSocketRoute", "add_url_rule"),
    *("add_resource", "add_route", "add_api_route", "add_api_websocket_route"),
    *("as_view", "Blueprint", "register_blueprint"),  # where a helper does the rest
    *("add_websocket_route", "route", "@route", "@api_route", "@resource", "@websocket"),
    *("@websocket_route", *(f"@{verb}" for verb in _VERBS)),
)


class Table:
    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes: list[Route] = []
        self.by_file: dict[str, list[Route]] = {}
        self.by_name: dict[str, list[Route]] = {}
        self.handlers: set[Def] = set()
        self._first_segments: list[str | None] = []
        self._reached: dict[tuple[str, str], Reached] = {}
        for route in routes:
            # What a test sets up is not what the application serves.
            self._add(route._replace(is_sure=route.is_sure and not route.home.place.is_test))

    def _add(self, route: Route) -> None:
        self.routes.append(route)
        self._first_segments.append(url_matching.first_segment(route.pattern))
        self.by_file.setdefault(route.home.key, []).append(route)
        if route.name:
            self.by_name.setdefault(route.name, []).append(route)
        self.handlers.update(a.definition for a in route.handler if isinstance(a, v.Function))

    def reached(self, method: str, path: str) -> Reached:
        if (method, path) not in self._reached:
            self._reached[method, path] = url_matching.reached(self._near(path), method, path)
        return self._reached[method, path]

    def _near(self, path: str) -> list[Route]:
        """Those whose first segment does not rule them out."""
        first = path[1:].partition("/")[0]
        if not path.startswith("/") or HOLE in first:
            return self.routes
        pairs = zip(self.routes, self._first_segments, strict=True)
        return [route for route, its_first in pairs if its_first in (first, None)]


_EMPTY = Table(())


def is_test_module(path: str) -> bool:
    """As opposed to a helper of tests, whose routes any of them may request."""
    name = posixpath.basename(path)
    return name.startswith("test_") or name.endswith("_test.py") or name == "tests.py"


def of_repo(file: SourceFile) -> Table:
    return file.shared(_of_repo, _EMPTY)


def _of_repo(file: SourceFile) -> Table:
    rules = rulebook.of_file(file.ev, file.unit).routes
    return _table_of(file, [route for rule in rules for route in rule(file)])


def _table_of(file: SourceFile, routes: list[Route]) -> Table:
    """Among many repos, one that builds on this one has routes of its own."""
    member = file.unit.place.member
    homes = dict.fromkeys(route.home for route in routes if route.home.place.member == member)
    defining = {home for home in homes if may_define_routes(SourceFile(file.ev, home))}
    return Table(route for route in routes if route.home in defining)


def of_test(file: SourceFile) -> Table:
    if not file.unit.place.is_test or not is_test_module(file.unit.key):
        return _EMPTY
    return file.remembered(_of_test, _EMPTY, _of_test, file)


def _of_test(file: SourceFile) -> Table:
    rules = rulebook.of_file(file.ev, file.unit).routes_of_test
    return _table_of(file, [route for rule in rules for route in rule(file)])


def add_routes(file: BoundFile) -> None:
    """A file that may define a route depends on the whole table, since others give its prefix."""
    if not may_define_routes(file):
        return
    key = file.unit.key
    routes = [*of_repo(file).by_file.get(key, ()), *of_test(file).by_file.get(key, ())]
    routes = _less_shadowed(routes)
    namesakes = Counter(id for id, _ in {(route.id, route.handler) for route in routes})
    for route in routes:
        about = {"framework": route.framework, "binds": route.name}
        attrs = json.encode({name: value for name, value in about.items() if value}).decode()
        id = file.add_node(KIND, route.title, route.at, is_sure=route.is_sure, attrs=attrs)
        handlers = list(dict.fromkeys(outcomes.targets(route.handler)))
        for handler in handlers:
            is_only = len(handlers) == namesakes[id] == 1
            file.add_edge(id, handler, route.at, rule=ROUTE, text=route.title, is_sure=is_only)
        for step in dict.fromkeys(route.steps):
            _add_step(file, id, route, step)


def may_define_routes(file: SourceFile) -> bool:
    """The table leaves out any route of another file, so that each that it has is a node."""
    return file.ev.uses(file.unit, _DEFINING)


def _less_shadowed(routes: list[Route]) -> list[Route]:
    """Of two with one path, a framework that tries them in order never gets to the second."""
    kept: list[Route] = []
    taken: set[object] = set()
    for route in sorted(routes, key=lambda route: not route.is_sure):
        if (route.method, route.pattern) not in taken:
            kept.append(route)
        if route.is_tried_in_order and route.is_sure:
            taken.add((route.method, route.pattern))
    return kept


def _add_step(file: BoundFile, id: str, route: Route, step: Step) -> None:
    named = [atom for atom in step.target if isinstance(atom, (v.Function, v.Class))]
    for atom in named:
        file.add_use(
            id,
            (atom,),
            route.at,
            rule=BEFORE_ROUTE,
            text=atom.definition.fact.name,
            edge_type=f.CALLS,
            is_sure=step.is_sure and len(named) == 1,
        )
