"""Keeps one list of routes for each repo and language, and makes again those that are outdated."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphy.build import languages, state
from graphy.build.state import Layout, Pack
from graphy.build.tasks import Listed
from graphy.store.generation import Manifest
from graphy.store.home import Home
from graphy_resolvers.binding import frameworks_in_use, served
from graphy_resolvers.binding.layout import OWN

ROUTES, READS = "route-lists", "route-reads"  # among a manifest's blobs


class Kept(NamedTuple):
    """Both are by the name of a list."""

    routes: Pack
    reads: Pack

    @staticmethod
    def of(home: Home, manifest: Manifest | None) -> Kept:
        if not manifest or ROUTES not in manifest["blobs"]:
            return Kept(Pack(state.pack({})), Pack(state.pack({})))
        return Kept(*(Pack(home.path / manifest["blobs"][name]) for name in (ROUTES, READS)))

    def listed(self, name: str) -> Listed:
        return Listed(self.routes.get(name)[0], self.reads.get(name))

    def outdated(self, wanted: Iterable[str], changed_reads: set[int]) -> list[str]:
        stale = set(self.reads.readers(changed_reads))
        return [name for name in wanted if name in stale or name not in self.routes.places]

    def changes(self, lists: dict[str, Listed]) -> set[int]:
        """The reads of routes that no longer hold."""
        found: set[int] = set()
        for name in lists.keys() | self.routes.places.keys():
            old, new = self.routes.get(name), [lists[name].routes] if name in lists else []
            if old != new:
                found.update(served.changes(_decoded(old), _decoded(new)))
        return found


def _decoded(lists: list[bytes]) -> list[served.Served]:
    return [route for each in lists for route in served.decode(each)]


def askers(layout: Layout) -> dict[str, str]:
    """By the name of each list that is needed, a file of its repo and language."""
    in_use = layout.modules.get(frameworks_in_use.IN_USE)
    if not in_use:
        return {}
    serving = {each.name: each.language for each in languages.frameworks() if each.serves_routes}
    used = [key.rpartition("/") for key in in_use.children]
    wanted = {f"{member}/{serving[name]}" for member, _, name in used if name in serving}
    if not wanted:
        return {}
    found: dict[str, str] = {}
    failed = set()
    for key, record in layout.records.items():
        if record.place.origin != OWN:
            continue
        name = f"{record.place.member}/{languages.family_of(record.place.language)}"
        if state.LISTING_ROUTES in record.content.problem:
            failed.add(name)  # the file bears the fault, and the others are bound without routes
        elif record.has_rows and name in wanted:
            found[name] = min(key, found.get(name, key))
    return {name: found[name] for name in sorted(found.keys() - failed)}


def stored(home: Home, lists: dict[str, Listed]) -> dict[str, str]:
    """The names of the blobs, for a manifest."""
    if not lists:
        return {}
    names = sorted(lists)
    routes = state.pack({name: [lists[name].routes] for name in names})
    reads = state.pack({name: lists[name].reads for name in names})
    return {ROUTES: home.put("derived/routes", routes), READS: home.put("derived/reads", reads)}
