"""Compares two versions of a file by the shapes of their definitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from graphy.build import tasks
from graphy.features.impact.change import Change, How
from graphy.features.impact.reordering import reordered
from graphy.features.impact.revisions import ChangedFile
from graphy_producers.ids import bare, node_id
from graphy_producers.syntax.shapes import FileShape, Shape
from graphy_resolvers.binding.layout import Place

_MODULE = ""  # its path among the shapes
_ABSENT = FileShape(shapes={}, imports={}, problem="")


def changes_in(file: ChangedFile, place: Place) -> list[Change] | None:
    """None if either version cannot be read."""
    old, new = (
        _ABSENT if data is None else tasks.shapes(place.language, data, file.path)
        for data in (file.old, file.new)
    )
    if not old or not new:
        return None
    return _Comparison(file, place, old, new).changes()


class _Comparison:
    def __init__(self, file: ChangedFile, place: Place, old: FileShape, new: FileShape) -> None:
        self._file = file
        self._place = place
        self._old = old
        self._new = new
        self._resigned = _resigned(old, new)
        self._reordered = reordered(old, new)

    def changes(self) -> list[Change]:
        found = list(self._of_definitions())
        if module := self._new.shapes.get(_MODULE):
            is_noted = any(change.kind == "module" for change in found)
            if self._old.shapes and not is_noted and (how := self._how_module_differs()):
                found.append(self._change(how, _MODULE, module))
            found += self._of_imported_names()
        return [change for change in found if not change.is_minor or change.how is How.REMOVED]

    def _of_definitions(self) -> Iterator[Change]:
        old, new = self._old.shapes, self._new.shapes
        for path, before in old.items():
            after, has_moved = new.get(path), path in self._reordered.definitions
            if new_path := self._resigned.get(path):
                # Its old id is worth a word only if some call still fits nothing else.
                yield self._change(How.REMOVED, path, before)._replace(is_minor=True)
                yield self._change(How.RESIGNED, new_path, new[new_path])
            elif not after or (before.size and _is_minor(after)):  # or methods only assign it now
                yield self._change(How.REMOVED, path, before)
            elif how := _how_they_differ(before, after):
                is_body_only = _is_set_up_alike(before, after) and not has_moved
                yield self._change(how, path, after)._replace(is_body_only=is_body_only)
            elif has_moved:
                yield self._change(How.CHANGED, path, after)
        for path, after in new.items():
            if path not in old and path not in self._resigned.values():
                yield self._change(How.ADDED, path, after)

    def _how_module_differs(self) -> How | None:
        if self._new.problem and self._file.old != self._file.new:
            return How.CHANGED  # what the parser made of it cannot be relied on
        if self._reordered.has_moved_imports or _imports_matter(self._old, self._new):
            return How.IMPORTS
        return None

    def _of_imported_names(self) -> Iterator[Change]:
        """Other files may have imported these from here."""
        lost = self._old.imports.keys() - self._new.imports.keys() - self._new.shapes.keys()
        for name in sorted(filter(str.isidentifier, lost)):
            shape = Shape(
                kind="import", name=name, line=1, ranges=(),
                head="", decorators="", body="", structure="", size=0,
            )  # fmt: skip
            yield self._change(How.REMOVED, name, shape)

    def _change(self, how: How, path: str, shape: Shape) -> Change:
        dotted = self._place.dotted_of(path)
        before, after = self._old.shapes.get(path), self._new.shapes.get(path)
        had = before.decorators if before else ""
        has = after.decorators if after else ""
        return Change(
            how=how,
            id=node_id(self._place.corpus, shape.kind, dotted),
            kind=shape.kind,
            dotted=dotted,
            file=self._file.path,
            shape=shape,
            is_unhooked=bool(had) and had != has,
            is_minor=_is_minor(shape),
        )


def _is_minor(shape: Shape) -> bool:
    """Whether it has no code of its own."""
    return not shape.size and shape.kind in ("var", "import")


def _how_they_differ(before: Shape, after: Shape) -> How | None:
    if (before.kind, before.head) != (after.kind, after.head):
        return How.RESIGNED
    if before.behaviour != after.behaviour:
        return How.CHANGED
    return None


def _is_set_up_alike(before: Shape, after: Shape) -> bool:
    is_marked_alike = (before.decorators, before.setting) == (after.decorators, after.setting)
    return is_marked_alike and before.kind == after.kind


def _resigned(old: FileShape, new: FileShape) -> dict[str, str]:
    """Where parameter types are part of a path: each that went, with the one that took its place.

    If `add(int)` is gone and `add(long)` is new, and no other `add` came or went, they are one.
    """
    gone = _by_bare_path(old.shapes.keys() - new.shapes.keys())
    came = _by_bare_path(new.shapes.keys() - old.shapes.keys())
    return {
        paths[0]: came[name][0]
        for name, paths in gone.items()
        if len(paths) == len(came[name]) == 1
    }


def _by_bare_path(paths: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in paths:
        found[bare(path)].append(path)
    return found


def _imports_matter(old: FileShape, new: FileShape) -> bool:
    """An import that the file uses shows as a change to that code. Any other is for its effect."""
    for name in old.imports.keys() | new.imports.keys():
        before, after = old.imports.get(name), new.imports.get(name)
        if before and after:
            if before.target == after.target:
                continue
            if after.is_reexport:
                return True
        if not all(side.is_used for side in (before, after) if side):
            return True
    return False
