"""What code used before a diff, where today's rows no longer tell.

A request to a route that is gone may now fall to a catch-all, and a member that is gone may seem to
come from a base class that is not read. Binding such a file against the old code tells.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from graphy.build import languages
from graphy.build.deep_stack import with_deep_stack
from graphy.build.stored_layout import layout_of
from graphy.features.impact.change import Diff
from graphy.features.impact.libraries import FormerLibrary, current_library
from graphy.features.walks.seeds import Seeds
from graphy.store.generation import Generation
from graphy.store.index import Index, Label, Node
from graphy_producers.unreadable import Unreadable
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.binder import Binder
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.rows import EdgeRow
from graphy_resolvers.binding.served import RouteLists


def edges_before(
    generation: Generation,
    diff: Diff,
    files: Iterable[str],
    targets: Container[str],
    routes: RouteLists | None = None,
) -> list[tuple[str, EdgeRow]]:
    """Those of these files to these targets, each with its file. Their lines are of that time."""
    records = layout_of(generation).records.items()
    keys = {each.place.file: key for key, each in records if each.place.origin == OWN}
    former_data = {keys[file.path]: file.old for file in diff.files if file.path in keys}
    library = FormerLibrary(current_library(generation), former_data)
    deleted = {file.path: file.old for file in diff.files if file.new is None}
    if not routes and not generation.members and any(map(languages.of_file, deleted)):
        from graphy.features.impact.former_layout import library_before

        library = library_before(generation, current_library(generation), former_data | deleted)
    library.routes = routes or library.routes
    binder = Binder(library, languages.semantics, languages.frameworks_of)

    def edges() -> Iterator[tuple[str, EdgeRow]]:
        for file in sorted(keys.keys() & files):
            if library.summary(keys[file]):
                rows = binder.bind(keys[file], library.positions(keys[file]))
                yield from ((file, edge) for edge in rows.adj if edge.dst in targets)

    try:
        return with_deep_stack(lambda: list(edges()))
    except Unreadable:
        return []  # such a file makes the diff unbounded


def with_uses_that_name_no_source(generation: Generation, seeds: Seeds, diff: Diff) -> Seeds:
    """Such as of a member that an unread base seems to supply, or of a name with no import."""
    index, broken = generation.index, dict(seeds.broken)
    suspects = {node.id: _suspects(index, node) for node in seeds.gone}
    files = {label.file for labels in suspects.values() for label in labels}
    if not files:
        return seeds
    edges = edges_before(generation, diff, files, suspects)
    used = {(edge.src, edge.dst) for _, edge in edges}
    for id, labels in suspects.items():
        if found := [label for label in labels if (label.src, id) in used]:
            uses = {*broken.get(id, ()), *found}
            broken[id] = sorted(uses, key=lambda label: (label.file, label.line, label))
    return seeds._replace(broken=broken)


def _suspects(index: Index, gone: Node) -> list[Label]:
    named = list(index.labels_named(gone.name))
    found = [each for each in named if each.reason == reasons.UNDEFINED]
    if gone.kind in ("var", "method"):
        found += [each for each in named if each.reason == reasons.EXTERNAL_BASE]
    elif gone.kind == "func" and gone.name[:1].isupper():
        # A framework may name a component after its folders too.
        undefined = index.labels_with_reason(reasons.UNDEFINED)
        found += [each for each in undefined if each.name.removesuffix(gone.name) != each.name]
    return found
