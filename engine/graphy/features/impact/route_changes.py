"""Which routes a diff adds, removes or changes.

A route's path is put together from several files, so no one file's shapes show that. The table of
routes is made again from the code as it was, and compared with today's.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from graphy.build import languages
from graphy.build.deep_stack import with_deep_stack
from graphy.build.state import Pack
from graphy.build.stored_layout import layout_of
from graphy.features.impact.change import Diff, How
from graphy.features.impact.former_uses import edges_before
from graphy.features.impact.libraries import FormerLibrary, current_library
from graphy.features.walks.results import ChangeRow
from graphy.features.walks.seeds import Seeds
from graphy.query import routes
from graphy.store.generation import Generation
from graphy.store.index import Index, Label, dotted_of
from graphy_producers import facts as f
from graphy_producers.unreadable import Unreadable
from graphy_resolvers.binding import changes, frameworks_in_use, outcomes, reasons
from graphy_resolvers.binding.binder import Binder
from graphy_resolvers.binding.edge_rules import REQUEST
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.routes import Route
from graphy_resolvers.binding.world import Library
from graphy_resolvers.kits import url_matching
from graphy_resolvers.kits.url_patterns import HOLE


class _Served(NamedTuple):
    route: Route
    behaviour: object  # equal for two routes that a request cannot tell apart


def with_routes(generation: Generation, seeds: Seeds, diff: Diff) -> Seeds:
    if frameworks_in_use.IN_USE not in layout_of(generation).modules or not diff.changes:
        return seeds
    try:
        before, after = with_deep_stack(lambda: _tables(generation, diff))
    except Unreadable:
        return seeds  # such a file makes the diff unbounded
    index = generation.index
    rows = list(_changes(index, before, after))
    lost = [before[row["id"]].route for row in rows if row["id"] in before]
    uses = _uses_of_lost(index, lost)
    for id, label in _requests_taken_over(generation, diff, lost, after):
        uses.setdefault(id, []).append(label)
    # A file's top level holds its routes, and the tables tell which of them its edit has changed.
    changed = {row["id"] for row in (*seeds.rows, *rows)}
    named = {id for id in seeds.whole if id not in changed}
    return seeds._replace(
        spared=frozenset() if named else frozenset(after.keys() - changed),
        rows=[*seeds.rows, *rows],
        whole=[*seeds.whole, *(row["id"] for row in rows if row["id"] in after)],
        misfits={**seeds.misfits, **uses},
        has_other_routes=bool(rows),
    )


def _tables(generation: Generation, diff: Diff) -> tuple[dict[str, _Served], dict[str, _Served]]:
    """As it was and as it is. Both are empty if the diff cannot have changed it."""
    records, current = layout_of(generation).records, current_library(generation)
    edited = {change.file for change in diff.changes}
    former_data = {each.path: each.old for each in diff.files if each.path in edited}
    former = FormerLibrary(
        current, {key: data for key, data in former_data.items() if key in records}
    )
    homes = sorted({node.file for node in routes.every(generation.index) if not node.is_test})
    is_reshaped = _is_reshaped(current, former, former_data, records.keys())
    if not is_reshaped and homes and not _is_read_by(generation, homes, former, former_data):
        return {}, {}
    if is_reshaped and not generation.members:
        from graphy.features.impact.former_layout import library_before

        former = library_before(generation, current, former_data)
    own = [key for key, record in records.items() if record.place.origin == OWN and record.has_rows]
    unchanged_last = sorted(own, key=lambda key: key not in former_data)
    askers = {
        (records[key].place.member, records[key].place.language): key for key in unchanged_last
    }
    keys = [key for key in askers.values() if not languages.named(records[key].place.language).host]
    return _table(former, keys), _table(current, keys)


def _is_reshaped(
    current: Library, former: Library, former_data: Mapping[str, bytes | None], keys: Container[str]
) -> bool:
    """Whether a file has come or gone, or had an import that it no longer has."""
    for key, data in former_data.items():
        if data is None or key not in keys:
            return True
        summary = former.summary(key)
        imports = (
            {term.specifier for term in summary.terms if type(term) is f.Import}
            if summary
            else set()
        )
        if not imports <= current.links(key).keys():
            return True
    return False


def _is_read_by(
    generation: Generation, homes: list[str], former: Library, edited: Iterable[str]
) -> bool:
    """A file with routes has read all that the table is made from."""
    records, current = layout_of(generation).records, current_library(generation)
    witness = next((key for key in homes if key not in edited), None)
    if witness is None:
        return True
    changed: set[int] = set()
    for key in edited:
        old, new = former.summary(key), current.summary(key)
        if old and new:
            changed.update(changes.of_summary(key, old, new))
            was, now = (
                f.Facts(old, former.positions(key), (), ""),
                f.Facts(new, current.positions(key), (), ""),
            )
            changed.update(changes.of_positions(key, was, now))
    part = generation.manifest["parts"][records[witness].part]
    return witness in Pack(generation.home.path / part["blobs"]["reads"]).readers(changed)


def _table(library: Library, askers: list[str]) -> dict[str, _Served]:
    binder = Binder(library, languages.semantics, languages.frameworks_of)
    found: dict[str, _Served] = {}
    for route in [each for key in askers for each in binder.routes(key)]:
        steps = [(outcomes.targets(step.target), step.is_sure) for step in route.steps]
        behaviour = (route.name, route.pattern, outcomes.targets(route.handler), steps)
        if not route.home.place.is_test:
            found.setdefault(route.id, _Served(route, behaviour))
    return found


def _changes(
    index: Index, before: Mapping[str, _Served], after: Mapping[str, _Served]
) -> Iterator[ChangeRow]:
    for id, served in before.items():
        if id not in after:
            yield _row(served.route, How.REMOVED)
    for id, served in after.items():
        if index.node(id) and id not in before:
            yield _row(served.route, How.ADDED)
        elif index.node(id) and served.behaviour != before[id].behaviour:
            yield _row(served.route, How.CHANGED)


def _row(route: Route, how: How) -> ChangeRow:
    return ChangeRow(
        id=route.id,
        kind=routes.KIND,
        dotted=dotted_of(route.id),
        file=route.home.place.file,
        line=route.at.line,
        change=how.value,
        to=None,
    )


def _uses_of_lost(index: Index, lost: list[Route]) -> dict[str, list[Label]]:
    """The requests and names that now lead nowhere, by the route that each led to."""
    found: dict[str, list[Label]] = {}
    for label in index.labels_with_reason(reasons.UNKNOWN_ROUTE):
        method, _, url = label.name.rpartition(" ")
        meant = [route for route in lost if route.name == url]
        if method and url.startswith("/"):
            path = url.replace("…", HOLE).partition("?")[0]
            meant += url_matching.reached(lost, method, path).routes
        if meant:
            found.setdefault(meant[0].id, []).append(label._replace(text=label.name))
    return found


def _requests_taken_over(
    generation: Generation, diff: Diff, lost: list[Route], after: Mapping[str, _Served]
) -> Iterator[tuple[str, Label]]:
    """Those that a broader route now answers, with the id of the route that each went to."""
    standing = [each.route for each in after.values()]
    gone = {route.id: route for route in lost if route.id not in after}
    heirs = {
        heir.id
        for route in gone.values()
        for heir in url_matching.reached(standing, route.method, _any_url_of(route)).routes
        if outcomes.targets(heir.handler) != outcomes.targets(route.handler)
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
    for file, edge in edges_before(generation, diff, {file for file, _ in requests}, gone):
        if edge.rule == REQUEST and (file, edge.line) in requests:
            text, reason = gone[edge.dst].title, reasons.UNKNOWN_ROUTE
            yield edge.dst, Label(edge.src, text, "", reason, f.CALLS, text, file, edge.line)


def _any_url_of(route: Route) -> str:
    return re.sub(r"\{[^{}]*\}", HOLE, route.pattern.path)
