"""The verb `note`: briefs, notes on symbols, and patterns, kept for each user across repos."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.memory import note_store, notebook, notes
from graphy.features.memory.note_request import Action, Request
from graphy.features.memory.note_store import Version
from graphy.features.memory.results import NoteResult, NoteRow
from graphy.query.results import first

_NEED_TEXT = (Action.ADD, Action.PATTERN, Action.SEARCH, Action.IMPORT)
_IGNORE_THE_CODE = (Action.EXPORT, Action.IMPORT, Action.DELETE)
_ALWAYS_WRITE = (Action.ADD, Action.PATTERN, Action.EDIT, Action.DELETE, Action.IMPORT)


def note(root: Path, view: Callable[[], View] | None, request: Request) -> NoteResult:
    """`view` is None where there is no estate, which patterns, searches and exports do not need."""
    action = _checked_action(request)
    try:
        current = None
        if view and action not in _IGNORE_THE_CODE:
            current = view()  # it may rebuild the estate, so the notes are not locked yet
        return _perform(action, request, root, current)
    except note_store.Damaged as damage:
        if action == Action.EXPORT and request.text and damage.kept:
            _rescue(damage.kept, request.text)
        raise


def _checked_action(request: Request) -> Action:
    try:
        action = Action(request.action)
    except ValueError:
        message = f"the action must be one of {', '.join(Action)}, not {request.action!r}"
        raise GraphyError("bad-option", message) from None
    if not request.text.strip() and action in _NEED_TEXT:
        missing = "file" if action == Action.IMPORT else "text"
        raise GraphyError("bad-option", f"`note {action}` needs its {missing}")
    return action


def _perform(action: Action, request: Request, root: Path, view: View | None) -> NoteResult:
    changes_brief = action == Action.BRIEF and bool(request.field)
    with note_store.opened(to_write=action in _ALWAYS_WRITE or changes_brief) as store:
        repo = notes.Repo(root)
        found = notebook.Notebook(store, repo, view, request).perform(action)
        versions = store.versions()
    numbers = _version_numbers(versions)

    def row(version: Version) -> NoteRow:
        drift = []
        if view and action != Action.HISTORY and repo.owns(version):
            drift = notes.drift(view.generation, version)
        return NoteRow(
            id=version.id,
            kind=version.kind,
            repo=version.repo,
            time=version.time,
            version=numbers.get((version.id, version.time), 0),
            fields=notebook.shown_fields(version),
            drift=drift,
        )

    exports_as_text = action == Action.EXPORT and not request.text
    return NoteResult(
        rows=[row(version) for version in first(found, request.limit)],
        total=len(found),
        truncated=0 < request.limit < len(found),
        generation=view.generation.id if view else None,
        stale=bool(view and view.is_stale),
        action=request.action,
        export=note_store.exported(versions) if exports_as_text else None,
    )


def _version_numbers(versions: list[Version]) -> dict[tuple[str, str], int]:
    """By id and time. Each note's versions count from 1."""
    numbers, counts = {}, Counter[str]()
    for version in versions:
        counts[version.id] += 1
        numbers[version.id, version.time] = counts[version.id]
    return numbers


def _rescue(kept: list[Version], file: str) -> NoReturn:
    """Exports what is left of damaged notes.

    It is an error all the same, so that a script does not take a part of them for all.
    """
    damaged = f"the notes in {note_store.location()} are damaged"
    if Path(file).exists():
        message = f"{damaged}, and {file} may hold more than can be read of them; name a new file"
        raise GraphyError("bad-notes", message)
    notebook.export(kept, file)
    saved = f"the versions that can be read ({len(kept):,}) are now in {file}"
    remedy = "move the damaged file aside, and import this one"
    raise GraphyError("bad-notes", f"{damaged}; {saved}; {remedy}")
