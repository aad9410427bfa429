"""The calls that a diff has left with the wrong arguments.

Edges say which lines call what has changed. Those are then bound again, as the code is and as it
was. A call that never fitted, as in a test that expects the error, is not the diff's doing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graphy.build import languages
from graphy.build.deep_stack import with_deep_stack
from graphy.build.state import Library
from graphy.build.stored_layout import layout_of
from graphy.features.impact.change import Change, Diff, How
from graphy.features.impact.libraries import FormerLibrary, current_library
from graphy.features.impact.placing import inherited_in_place_of, owner_of
from graphy.query.steps import Steps
from graphy.store.generation import Generation
from graphy.store.index import Index, Label, dotted_of, kind_of
from graphy_producers import facts as f
from graphy_producers.ids import bare
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.file_rows import FileRows
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.arity import Arity, Given
from graphy_resolvers.kits.objects import ObjectSemantics

_USES = (f.CALLS, f.REFERENCES)  # the literal of a struct may only refer to it


class _Misfit(NamedTuple):
    label: Label
    given: Given

    @property
    def call(self) -> tuple[str, str, Given]:
        """What stays the same when the call moves to another line."""
        return self.label.src, self.label.text, self.given


def misfits(generation: Generation, diff: Diff) -> dict[str, list[Label]]:
    """By the id of the change that each follows from."""
    suspects = _suspect_lines(generation.index, diff.changes)
    if not suspects:
        return {}
    return with_deep_stack(lambda: _new_misfits(generation, diff, suspects))


def _suspect_lines(index: Index, changes: Sequence[Change]) -> dict[str, dict[int, str]]:
    """By file and line, the change that may have broken a call there."""
    steps = Steps(index)
    causes: dict[str, str] = {}
    for change in changes:
        for id in _callees_altered_by(index, steps, change):
            causes.setdefault(id, change.id)
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for id, cause in causes.items():
        for edge in index.edges(id, inward=True):
            if edge.kind.is_sure and edge.kind.edge_type in _USES:
                found[edge.file].setdefault(edge.line, cause)
    if causes:  # a call that no overload has room for is a label
        by_name = {bare(dotted_of(id)): cause for id, cause in causes.items()}
        for label in index.labels_with_reason(reasons.NO_SUCH_MEMBER):
            if label.edge_type == f.CALLS and label.literal in by_name:
                found[label.file].setdefault(label.line, by_name[label.literal])
    return found


def _callees_altered_by(index: Index, steps: Steps, change: Change) -> Iterator[str]:
    """Any member of a class may be its constructor, or a field of which that is made."""
    is_only_inside = change.how is How.CHANGED and change.is_body_only
    if change.kind == "module" or (is_only_inside and change.kind in ("func", "method")):
        return
    yield change.id
    if change.how in (How.REMOVED, How.RENAMED):
        yield from inherited_in_place_of(index, steps, change)
    owner = owner_of(index, change.id, change.file)
    for id in (change.id, owner.id if owner else change.id):
        if kind_of(id) in ("class", "enum", "var"):
            yield id
            yield from steps.closure(id, f.INHERITS, inward=True)


def _new_misfits(
    generation: Generation, diff: Diff, suspects: Mapping[str, Mapping[int, str]]
) -> dict[str, list[Label]]:
    records = layout_of(generation).records.items()
    keys = {record.place.file: key for key, record in records if record.place.origin == OWN}
    library = current_library(generation)
    now = _Judge(generation.index, library, keys)
    former_data = {keys[file.path]: file.old for file in diff.files if file.path in keys}
    before = _Judge(generation.index, FormerLibrary(library, former_data), keys)
    found = defaultdict(list)
    for file in sorted(suspects.keys() & keys.keys()):
        causes = suspects[file]
        sites = [site for site in now.sites_of(file) if site.line in causes]
        if not (failing := list(now.misfits_among(file, sites))):
            continue
        texts = {each.label.text for each in failing}
        former_sites = [site for site in before.sites_of(file) if site.text in texts]
        known = {each.call for each in before.misfits_among(file, former_sites)}
        for each in failing:
            if each.call not in known:
                found[causes[each.label.line]].append(each.label)
    return dict(found)


class _Judge:
    """Of the calls in one state of the code."""

    def __init__(
        self, index: Index, library: Library | FormerLibrary, keys: Mapping[str, str]
    ) -> None:
        self._index, self._steps = index, Steps(index)
        self._library = library
        self._keys = keys  # by file
        self._by_language: dict[str, Arity | None] = {}

    def sites_of(self, file: str) -> list[f.Site]:
        arity = self._arity_of(file)
        unit = arity.ev.unit(self._keys[file]) if arity else None
        if not arity or not unit:
            return []
        return [site for site in arity.ev.positions(unit).sites if site.edge_type in _USES]

    def misfits_among(self, file: str, sites: Sequence[f.Site]) -> Iterator[_Misfit]:
        arity = self._arity_of(file)
        unit = arity.ev.unit(self._keys[file]) if arity else None
        if not arity or not unit:
            return
        rows = FileRows(arity.ev, unit)
        for site in sites:
            if fault := arity.fault(unit, site):
                label = Label(
                    src=rows.owner(site.owner),
                    name=site.name,
                    literal="",
                    reason=fault.value,
                    edge_type=site.edge_type.value,
                    text=site.text,
                    file=file,
                    line=site.line,
                )
                yield _Misfit(label, Given.at(site))

    def _arity_of(self, file: str) -> Arity | None:
        language = self._library.place(self._keys[file]).language
        if language not in self._by_language:
            self._by_language[language] = self._new_arity(language)
        return self._by_language[language]

    def _new_arity(self, language: str) -> Arity | None:
        arity = languages.named(language).arity
        ev = languages.semantics(language)(self._library, languages.semantics) if arity else None
        if not arity or not isinstance(ev, ObjectSemantics):
            return None
        ev.frameworks_of = languages.frameworks_of
        return arity.load()(ev, lambda definition: list(self._heirs_of(ev, definition)))

    def _heirs_of(self, ev: ObjectSemantics, definition: Def) -> Iterator[Def]:
        edge_type = f.INHERITS if definition.fact.sort == f.CLASS else f.OVERRIDES
        for id in self._steps.closure(definition.id, edge_type, inward=True):
            node = self._index.node(id)
            if not node or node.origin != OWN:
                continue
            unit = ev.unit(self._keys[node.file])
            if unit and (heir := ev.find(unit, unit.place.path_of(node.dotted))):
                yield heir
