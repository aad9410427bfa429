"""URLs that no route serves, and routes that nothing requests."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from graphy.query.routes import KIND, title_of
from graphy.store.own import Definition, Own
from graphy_resolvers.binding import edge_rules, reasons

UNSERVED, UNREQUESTED = "unserved", "unrequested"
# With fewer of its neighbours requested than this, a route's clients are taken to be elsewhere.
_LEAST_SHARE_REQUESTED = 0.3


def findings(own: Own) -> Iterator[dict[str, Any]]:
    unserved = [each for each in own.labels if each.reason == reasons.NO_SUCH_ROUTE]
    for label in sorted(unserved, key=lambda label: (label.file, label.line, label.text)):
        yield _row(UNSERVED, label.text, label.src, label.file, label.line)
    for route in sorted(_unrequested(own), key=lambda node: (node.file, node.line, node.id)):
        yield _row(UNREQUESTED, title_of(route.id), route.id, route.file, route.line)


def _row(problem: str, title: str, id: str, file: str, line: int) -> dict[str, Any]:
    method, _, path = title.partition(" ")
    place = {"id": id, "file": file, "line": line}
    return {"problem": problem, "method": method, "path": path, **place}


def _unrequested(own: Own) -> Iterator[Definition]:
    """Only where the product requests many routes that begin alike, as all under `/api` do."""
    uses = [each for each in own.uses if each.rule in (edge_rules.REQUEST, edge_rules.URL_NAME)]
    used = {each.dst for each in uses}
    by_product = {
        each.dst
        for each in uses
        if each.rule == edge_rules.REQUEST and not own.nodes[each.src].is_test
    }
    neighbours: dict[tuple[str, str], list[Definition]] = {}
    for node in own.nodes.values():
        if node.kind == KIND and not node.is_test:
            first_segment = title_of(node.id).split("/")[1]
            neighbours.setdefault((node.corpus, first_segment), []).append(node)
    for routes in neighbours.values():
        requested = sum(each.id in by_product for each in routes)
        if requested >= _LEAST_SHARE_REQUESTED * len(routes):
            yield from (each for each in routes if each.id not in used)
