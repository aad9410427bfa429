"""The nodes of the routes that are written in a file, and their edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from msgspec import json

from graphy_producers import facts as f
from graphy_resolvers.binding.edge_rules import BEFORE_ROUTE, ROUTE
from graphy_resolvers.binding.routes import KIND, Position
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.served import Served


def add(file: BoundFile, routes: Sequence[Served]) -> None:
    """Call this last, since a route takes over the rows of a handler that has no name."""
    routes = _less_shadowed(routes)
    namesakes = Counter(id for id, _ in {(each.address.id, each.handlers) for each in routes})
    runners: dict[f.Body, dict[str, None]] = {}
    for route in routes:
        for body in route.lambdas:
            runners.setdefault(body, {})[route.address.id] = None
    for body, ids in runners.items():
        file.hand_over(body, list(ids))
    for route in routes:
        address, at = route.address, Position(route.line, route.column)
        about = {"framework": route.framework, "binds": address.name, "inline": route.is_inline}
        attrs = json.encode({name: value for name, value in about.items() if value}).decode()
        end_line = max([route.line, *(body.end_line for body in route.lambdas[-1:])])
        id = file.add_node(
            KIND, address.title, at, is_sure=address.is_sure, attrs=attrs, end_line=end_line
        )
        for handler in route.handlers:
            is_only = len(route.handlers) == namesakes[id] == 1
            file.add_edge(id, handler, at, rule=ROUTE, text=address.title, is_sure=is_only)
        for step in route.steps:
            file.add_edge(
                id,
                step.dst,
                at,
                rule=BEFORE_ROUTE,
                text=step.text,
                edge_type=step.edge_type,
                is_sure=step.is_sure,
            )


def _less_shadowed(routes: Sequence[Served]) -> list[Served]:
    """Of two with one path, a framework that tries them in order never gets to the second."""
    kept: list[Served] = []
    taken: set[object] = set()
    for route in sorted(routes, key=lambda route: not route.address.is_sure):
        address = route.address
        if (address.method, address.pattern) not in taken:
            kept.append(route)
        if address.is_tried_in_order and address.is_sure:
            taken.add((address.method, address.pattern))
    return kept
