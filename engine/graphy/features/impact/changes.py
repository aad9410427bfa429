"""Which definitions a diff changes, whatever it does to comments and formatting."""

from __future__ import annotations

import posixpath
from functools import partial
from typing import NamedTuple

from graphy.build import languages
from graphy.build.members import CLONES
from graphy.build.state import SKIPPED
from graphy.build.stored_layout import layout_of
from graphy.errors import GraphyError
from graphy.features.impact import comparison, pairing
from graphy.features.impact.change import Change, Diff, How
from graphy.features.impact.deleted import former_place
from graphy.features.impact.revisions import ChangedFile, changed_files
from graphy.features.impact.untested import Untested
from graphy.query import conventions
from graphy.store.generation import Generation
from graphy_resolvers.binding.layout import OWN, Place

_ORDER = list(How)


class _Effect(NamedTuple):
    changes: list[Change]
    is_bounded: bool  # the changes are all that the edit can do


def diff(generation: Generation, revision: str) -> Diff:
    untested = Untested(generation)
    files, unbounded = _changed_in_each_repo(generation, revision)
    records = [each for each in layout_of(generation).records.values() if each.place.origin == OWN]
    places = {record.place.file: record.place for record in records}
    skipped = {record.place.file for record in records if record.content.status == SKIPPED}
    changes: list[Change] = []
    for file in files:
        place = places.get(file.path)
        if not place and file.old is not None and not generation.path_of(file.path).exists():
            place = former_place(file.path, places.values())
        effect = _Effect([], is_bounded=False)
        if place and file.is_plain and file.path not in skipped:
            effect = _effect_of(generation, file, place)
        changes += effect.changes
        if not effect.is_bounded and file.path not in untested:
            unbounded.append(file.path)
    paired = pairing.with_renames(list(pairing.with_moves_joined(changes)))
    ordered = sorted(paired, key=lambda each: (_ORDER.index(each.how), each.file, each.shape.line))
    return Diff(ordered, unbounded, files)


def _effect_of(generation: Generation, file: ChangedFile, place: Place) -> _Effect:
    changes = comparison.changes_in(file, place)
    if changes is None:
        return _Effect([], is_bounded=False)
    if not changes:
        return _Effect([], is_bounded=True)
    language = conventions.of_language(place.language)
    if language.schema:
        from graphy.features.impact import schemas

        changes = list(schemas.placed(language.schema, layout_of(generation), changes))
        return _Effect(changes, all(schemas.is_bounded(generation.index, c) for c in changes))
    is_tool_script = language.tool_scripts.holds(posixpath.basename(file.path))
    return _Effect(changes, is_bounded=not is_tool_script)


def _changed_in_each_repo(
    generation: Generation, revision: str
) -> tuple[list[ChangedFile], list[str]]:
    """The changed files, and the prefixes of the repos that cannot be compared so."""
    clones = generation.home.root / CLONES
    local = {prefix: root for prefix, root in generation.repos.items() if root.parent != clones}
    repos = local or generation.repos
    files, refusals = [], {}
    for prefix, root in repos.items():
        try:
            found = changed_files(root, revision, partial(_is_compared, generation, prefix))
        except GraphyError as refusal:
            refusals[prefix] = refusal
        else:
            files += [file._replace(path=prefix + file.path) for file in found]
    if len(refusals) == len(repos):
        raise next(iter(refusals.values()))
    return files, list(refusals)


def _is_compared(generation: Generation, prefix: str, path: str) -> bool:
    """A script has no suffix to tell by."""
    if languages.language_of(path) or languages.platforms_of_listing(path):
        return True
    return prefix + path in layout_of(generation).records
