"""The routes as they were before a diff."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping

from graphy.build import languages, route_lists
from graphy.build.stored_layout import layout_of
from graphy.features.impact.change import Diff
from graphy.features.impact.libraries import FormerLibrary, current_library
from graphy.store.generation import Generation
from graphy_producers import facts as f
from graphy_resolvers.binding import changes, served
from graphy_resolvers.binding.binder import Binder
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.served import RouteLists
from graphy_resolvers.binding.world import Library


def former_routes(generation: Generation, diff: Diff) -> RouteLists | None:
    """None if the diff cannot have changed them."""
    layout, current = layout_of(generation), current_library(generation)
    records = layout.records
    edited = {change.file for change in diff.changes}
    former_data = {each.path: each.old for each in diff.files if each.path in edited}
    known_data = {key: data for key, data in former_data.items() if key in records}
    former = FormerLibrary(current, known_data)
    kept = route_lists.Kept.of(generation.home, generation.manifest)
    askers = _askers(generation, former_data)
    if not _is_reshaped(current, former, former_data, records.keys()):
        outdated = kept.reads.readers(_changed_reads(former, current, former_data))
    else:
        outdated = list(askers)
        if not generation.members:
            from graphy.features.impact.former_layout import library_before

            former = library_before(generation, current, former_data)
    if not outdated:
        return None
    binder = Binder(former, languages.semantics, languages.frameworks_of)
    lists = {name: kept.listed(name).routes for name in kept.routes.places}
    lists |= {name: served.encode(binder.routes(askers[name]).routes) for name in outdated}
    return RouteLists(lambda: lists)


def _askers(generation: Generation, edited: Container[str]) -> dict[str, str]:
    """By the name of each list that there may have been, a file that the diff left alone."""
    serving = {each.language for each in languages.frameworks() if each.serves_routes}
    found: dict[str, str] = {}
    for key, record in layout_of(generation).records.items():
        if record.place.origin == OWN and record.has_rows:
            language = languages.family_of(record.place.language)
            name = f"{record.place.member}/{language}"
            if language in serving and (name not in found or key not in edited):
                found[name] = key
    return found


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


def _changed_reads(former: Library, current: Library, edited: Iterable[str]) -> set[int]:
    changed: set[int] = set()
    for key in edited:
        old, new = former.summary(key), current.summary(key)
        if old and new:
            changed.update(changes.of_summary(key, old, new))
            was = f.Facts(old, former.positions(key), (), "")
            now = f.Facts(new, current.positions(key), (), "")
            changed.update(changes.of_positions(key, was, now))
    return changed
