"""Which routes a diff adds, removes or changes.

A route's path is put together from several files, so no one file's shapes show that. The routes are
listed from the code as it was, and compared with today's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from graphy.build.deep_stack import with_deep_stack
from graphy.build.stored_layout import layout_of
from graphy.features.impact.change import Diff, How
from graphy.features.impact.former_routes import former_routes
from graphy.features.impact.former_uses import edges_before
from graphy.features.impact.libraries import current_library
from graphy.features.walks.results import ChangeRow
from graphy.features.walks.seeds import Seeds
from graphy.query import routes
from graphy.store.generation import Generation
from graphy.store.index import Index, Label, dotted_of
from graphy_producers import facts as f
from graphy_producers.syntax.text import decode
from graphy_producers.unreadable import Unreadable
from graphy_resolvers.binding import frameworks_in_use, reasons
from graphy_resolvers.binding.edge_rules import REQUEST
from graphy_resolvers.binding.served import Address, RouteLists, Served
from graphy_resolvers.kits import url_matching
from graphy_resolvers.kits.url_patterns import HOLE


def with_routes(generation: Generation, seeds: Seeds, diff: Diff) -> Seeds:
    if frameworks_in_use.IN_USE not in layout_of(generation).modules or not diff.changes:
        return seeds
    try:
        former = with_deep_stack(lambda: former_routes(generation, diff))
    except Unreadable:
        return seeds  # such a file makes the diff unbounded
    before, after = {}, {}
    if former:
        before = _by_id(former)
        after = _by_id(current_library(generation).route_lists())
    index = generation.index
    rows = list(_changes(generation, before, after))
    lost = [before[row["id"]] for row in rows if row["id"] in before]
    uses = _uses_of_lost(index, [route.address for route in lost])
    for id, label in _requests_taken_over(generation, diff, lost, after, former):
        uses.setdefault(id, []).append(label)
    # A file's top level holds its routes, and the tables tell which of them its edit has changed.
    changed = {row["id"] for row in (*seeds.rows, *rows)}
    named = {id for id in seeds.whole if id not in changed}
    narrowed = [] if named else _edited_only_in_handlers(generation, seeds, diff, before, after)
    return seeds._replace(
        alone=[*seeds.alone, *narrowed],
        spared=frozenset() if named else frozenset(after.keys() - changed),
        rows=[*seeds.rows, *rows],
        whole=[
            *(id for id in seeds.whole if id not in narrowed),
            *(row["id"] for row in rows if row["id"] in after),
        ],
        misfits={**seeds.misfits, **uses},
        has_other_routes=bool(rows),
    )


def _edited_only_in_handlers(
    generation: Generation,
    seeds: Seeds,
    diff: Diff,
    before: Mapping[str, Served],
    after: Mapping[str, Served],
) -> list[str]:
    """The modules whose edits all lie in handlers without names, and so spare their members."""
    homes = {route.address.home for route in after.values() if route.lambdas}
    files = {
        file.path
        for file in diff.files
        if file.path in homes and file.old and file.new
        if _without_lambdas(file.path, file.old, before)
        == _without_lambdas(file.path, file.new, after)
    }
    nodes = filter(None, map(generation.index.node, seeds.whole)) if files else ()
    return [node.id for node in nodes if node.kind == "module" and node.file in files]


def _without_lambdas(path: str, data: bytes, routes: Mapping[str, Served]) -> list[str]:
    bodies = {
        body for each in routes.values() if each.address.home == path for body in each.lambdas
    }
    lines = decode(data).split("\n")
    for body in sorted(bodies, key=lambda body: (body.line, body.column), reverse=True):
        kept = "".join(lines[body.line - 1 : body.line])[: body.column - 1]
        rest = "".join(lines[body.end_line - 1 : body.end_line])[body.end_column - 1 :]
        lines[body.line - 1 : body.end_line] = [kept + rest]
    return lines


def _by_id(lists: RouteLists) -> dict[str, Served]:
    found: dict[str, Served] = {}
    for route in lists.routes:
        if not route.address.is_of_test:
            found.setdefault(route.address.id, route)
    return found


def _behaviour(route: Served) -> object:
    """Equal for two routes that a request cannot tell apart."""
    lambdas = [body.checksum for body in route.lambdas]
    return route.address.name, route.address.pattern, route.handlers, route.steps, lambdas


def _changes(
    generation: Generation, before: Mapping[str, Served], after: Mapping[str, Served]
) -> Iterator[ChangeRow]:
    for id, route in before.items():
        if id not in after:
            yield _row(route, How.REMOVED)
    for id, route in after.items():
        if generation.index.node(id) and id not in before:
            yield _row(route, How.ADDED)
        elif generation.index.node(id) and _behaviour(route) != _behaviour(before[id]):
            yield _row(route, How.CHANGED)


def _row(route: Served, how: How) -> ChangeRow:
    return ChangeRow(
        id=route.address.id,
        kind=routes.KIND,
        dotted=dotted_of(route.address.id),
        file=route.address.home,
        line=route.line,
        change=how.value,
        to=None,
    )


def _uses_of_lost(index: Index, lost: list[Address]) -> dict[str, list[Label]]:
    """The requests and names that now lead nowhere, by the route that each led to."""
    found: dict[str, list[Label]] = {}
    unmatched = (reasons.UNKNOWN_ROUTE, reasons.NO_SUCH_ROUTE, reasons.UNKNOWN_URL)
    for label in [each for reason in unmatched for each in index.labels_with_reason(reason)]:
        method, _, url = label.name.rpartition(" ")
        meant = [route for route in lost if route.name == url]
        if method and url.startswith(("/", "…/")):
            path = url.replace("…", HOLE).partition("?")[0]
            fitting = url_matching.reached(lost, method, path).routes
            is_of_test = label.reason == reasons.UNKNOWN_ROUTE
            meant += [
                e for e in fitting if is_of_test or url_matching.spelled_segments(e.pattern, path)
            ]
        if meant:
            found.setdefault(meant[0].id, []).append(label._replace(text=label.name))
    return found


def _requests_taken_over(
    generation: Generation,
    diff: Diff,
    lost: list[Served],
    after: Mapping[str, Served],
    former: RouteLists | None,
) -> Iterator[tuple[str, Label]]:
    """Those that a broader route now answers, with the id of the route that each went to."""
    standing = [each.address for each in after.values()]
    gone = {route.address.id: route.address for route in lost if route.address.id not in after}
    handlers = {route.address.id: route.handlers for route in lost}
    heirs = {
        heir.id
        for route in gone.values()
        for heir in url_matching.reached(standing, route.method, _any_url_of(route)).routes
        if after[heir.id].handlers != handlers[route.id]
        or heir.method != route.method
        or heir.pattern.path.count("/") != route.pattern.path.count("/")
    }
    edited = {file.path for file in diff.files}
    requests = {
        (edge.file, edge.line)
        for id in heirs
        for edge in generation.index.edges(id, inward=True)
        if edge.kind.rule == REQUEST and edge.file not in edited
    }
    if not requests:
        return
    for file, edge in edges_before(generation, diff, {file for file, _ in requests}, gone, former):
        if edge.rule == REQUEST and (file, edge.line) in requests:
            text, reason = gone[edge.dst].title, reasons.UNKNOWN_ROUTE
            yield edge.dst, Label(edge.src, text, "", reason, f.CALLS, text, file, edge.line)


def _any_url_of(route: Address) -> str:
    return re.sub(r"\{[^{}]*\}", HOLE, route.pattern.path)
