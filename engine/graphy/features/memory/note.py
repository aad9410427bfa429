"""The verb `note`: briefs, notes on symbols, and patterns, kept for each user across repos."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.memory import note_store, notes
from graphy.features.memory.note_store import BRIEF, NOTE, PATTERN, Store, Version
from graphy.features.memory.results import NoteResult, NoteRow
from graphy.query import symbols
from graphy.query.results import first
from graphy.store.home import replace
from graphy_producers.syntax.text import decode

ACTIONS = (
    "list",
    "add",
    "pattern",
    "brief",
    "edit",
    "get",
    "search",
    "history",
    "delete",
    "export",
    "import",
)
BRIEF_FIELDS = ("overview", "architecture", "key_files", "stack", "layout")
_WRITING = ("add", "pattern", "brief", "edit", "delete", "import")
_UNSHOWN = ("digest", "key_digests", "first_commit", "written")


class Request(NamedTuple):
    action: str
    text: str  # the note, the query, or the file
    id: str
    symbol: str
    tags: Sequence[str]
    field: str
    everywhere: bool
    limit: int


def note(root: Path, view: Callable[[], View] | None, request: Request) -> NoteResult:
    """`view` is None where there is no estate, which patterns, searches and exports do not need."""
    try:
        return _note(root, view, request)
    except note_store.Damaged as damage:
        if request.action == "export" and request.text and damage.kept:
            _rescue(damage.kept, request.text)
        raise


def _rescue(kept: list[Version], file: str) -> NoReturn:
    """It is an error all the same, so that a script does not take a part of the notes for all of them."""
    damaged = f"the notes in {note_store.location()} are damaged"
    if Path(file).exists():
        raise GraphyError(
            "bad-notes",
            f"{damaged}, and {file} may hold more than can be read of them; name a new file",
        )
    _export(kept, file)
    remedy = "move the damaged file aside, and import this one"
    raise GraphyError(
        "bad-notes",
        f"{damaged}; the versions that can be read ({len(kept):,}) are now in {file}; {remedy}",
    )


def _export(versions: list[Version], file: str) -> None:
    if Path(file).resolve() == note_store.location().resolve():
        raise GraphyError("refused", f"{file} is the notes' own file; export them elsewhere")
    try:
        replace(Path(file).resolve(), note_store.exported(versions).encode())
    except OSError as error:
        raise GraphyError("unwritable", f"cannot write {file}: {error.strerror}") from None


def _note(root: Path, view: Callable[[], View] | None, request: Request) -> NoteResult:
    if request.action not in ACTIONS:
        raise GraphyError(
            "bad-option", f"the action must be one of {', '.join(ACTIONS)}, not {request.action!r}"
        )
    if not request.text.strip() and request.action in ("add", "pattern", "search", "import"):
        raise GraphyError(
            "bad-option",
            f"`note {request.action}` needs its {'file' if request.action == 'import' else 'text'}",
        )
    current = (
        view() if view and request.action not in ("export", "import", "delete") else None
    )  # before the lock is taken
    is_reading = request.action not in _WRITING or (request.action == "brief" and not request.field)
    with note_store.opened(to_write=not is_reading) as store:
        notebook = _Notebook(store, notes.Repo(root), current, request)
        found: list[Version] = getattr(notebook, f"do_{request.action}")()
        versions = store.versions()
    numbers, counts = {}, Counter[str]()
    for version in versions:
        counts[version.id] += 1
        numbers[version.id, version.time] = counts[version.id]

    def row(version: Version) -> NoteRow:
        is_judged = current and request.action != "history" and notebook.repo.owns(version)
        return NoteRow(
            id=version.id,
            kind=version.kind,
            repo=version.repo,
            time=version.time,
            version=numbers.get((version.id, version.time), 0),
            fields={name: value for name, value in version.fields.items() if name not in _UNSHOWN},
            drift=notes.drift(current.generation, version) if current and is_judged else [],
        )

    return NoteResult(
        rows=[row(version) for version in first(found, request.limit)],
        total=len(found),
        truncated=0 < request.limit < len(found),
        generation=current.generation.id if current else None,
        stale=bool(current and current.is_stale),
        action=request.action,
        export=note_store.exported(versions)
        if request.action == "export" and not request.text
        else None,
    )


class _Notebook:
    def __init__(self, store: Store, repo: notes.Repo, view: View | None, request: Request) -> None:
        self._store, self.repo, self._view, self._request = store, repo, view, request
        self._latest = notes.latest(store.versions())

    def do_list(self) -> list[Version]:
        """The repo's own, then the patterns whose tags its stack has."""
        found = [
            each
            for each in self._latest
            if each.kind != PATTERN and (self._request.everywhere or self.repo.owns(each))
        ]
        found = (
            sorted(found, key=lambda each: (each.kind == BRIEF, each.time), reverse=True)
            + self._offered()
        )
        symbol, tags = (
            self._request.symbol and self._pinned()["symbol"],
            {tag.casefold() for tag in self._request.tags},
        )
        return [
            each
            for each in found
            if (not symbol or each.fields.get("symbol") == symbol)
            and tags <= {*each.fields.get("tags", ())}
        ]

    def do_add(self) -> list[Version]:
        return [
            self._save(None, NOTE, {"text": self._request.text} | self._tags() | self._pinned())
        ]

    def do_pattern(self) -> list[Version]:
        return [self._save(None, PATTERN, {"text": self._request.text} | self._tags())]

    def do_brief(self) -> list[Version]:
        name, text, before = (
            self._request.field.replace("-", "_"),
            self._request.text,
            self._brief(),
        )
        if not name and not text:
            return [
                before
                or Version(
                    "", "", BRIEF, self.repo.name, notes.surveyed(self._needed().generation)
                ),
                *self._offered(),
            ]
        if name not in BRIEF_FIELDS:
            raise GraphyError(
                "bad-option", f"a brief's text needs its field: one of {', '.join(BRIEF_FIELDS)}"
            )
        fields = dict(before.fields) if before else {}
        fields[name] = (
            text
            if name in ("overview", "architecture")
            else [each.strip() for each in re.split("[,\n]", text) if each.strip()]
        )
        fields["written"] = sorted(
            {*fields.get("written", ()), name} - ({name} if not text.strip() else set())
        )
        if name == "key_files":
            fields["key_digests"] = [
                notes.file_digest(self.repo.root, file) for file in fields[name]
            ]
            if "" in fields["key_digests"]:
                raise GraphyError(
                    "no-such-path",
                    f"{fields[name][fields['key_digests'].index('')]} is not in the repo",
                )
        filled = {
            key: value
            for key, value in notes.surveyed(self._needed().generation).items()
            if key not in fields["written"]
        }
        return [self._save(before, BRIEF, fields | filled)]

    def do_edit(self) -> list[Version]:
        """With no new text, it says that the note still holds for today's code."""
        before = self._one()
        if before.kind == BRIEF:
            raise GraphyError(
                "bad-option",
                "a brief is changed by field: `graphy note brief --field overview TEXT`",
            )
        symbol = before.fields.get("symbol", "") if self.repo.owns(before) else ""
        changed = (
            ({"text": self._request.text} if self._request.text.strip() else {})
            | self._tags()
            | self._pinned(symbol)
        )
        return [self._store.add(before, before.kind, before.repo, before.fields | changed)]

    def do_get(self) -> list[Version]:
        return [self._one()]

    def do_history(self) -> list[Version]:
        id = self._one().id
        return [version for version in self._store.versions() if version.id == id]

    def do_delete(self) -> list[Version]:
        self._store.delete((version := self._one()).id)
        return [version]

    def do_search(self) -> list[Version]:
        """Over all repos. The index is made anew each time, so that the file stays one plain table."""
        words = " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", self._request.text))
        texts = [
            " ".join(_flat(each.fields)).encode("utf-8", "replace").decode()
            for each in self._latest
        ]
        with closing(sqlite3.connect(":memory:")) as index:
            index.execute(
                "CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'porter unicode61')"
            )
            index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
            hits = (
                [at for (at,) in index.execute("SELECT rowid FROM texts(?) ORDER BY rank", [words])]
                if words
                else []
            )
        hits += [
            at for at, text in enumerate(texts) if self._request.text.casefold() in text.casefold()
        ]  # as in Chinese
        return [self._latest[at] for at in dict.fromkeys(hits)]

    def do_export(self) -> list[Version]:
        if self._request.text:
            _export(self._store.versions(), self._request.text)
        return self._latest

    def do_import(self) -> list[Version]:
        try:
            text = decode(Path(self._request.text).read_bytes())
        except OSError as error:
            raise GraphyError(
                "no-such-path", f"cannot read {self._request.text}: {error.strerror}"
            ) from None
        return notes.latest(self._store.merge(note_store.parsed(text)))

    def _save(self, before: Version | None, kind: str, fields: dict[str, Any]) -> Version:
        return self._store.add(
            before, kind, self.repo.name, fields | {"first_commit": self.repo.first_commit}
        )

    def _needed(self) -> View:
        if not self._view:
            raise GraphyError(
                "no-estate", "this needs an estate; run `graphy eat .` in the repo's root first"
            )
        return self._view

    def _tags(self) -> dict[str, Any]:
        tags = sorted(
            {tag.strip().casefold() for each in self._request.tags for tag in each.split(",")}
            - {""}
        )
        return {"tags": tags} if tags else {}

    def _pinned(self, otherwise: str = "") -> dict[str, Any]:
        if not (symbol := self._request.symbol or otherwise):
            return {}
        generation = self._needed().generation
        node = symbols.resolve(generation.index, symbol)
        return {"symbol": node.id, "digest": notes.digest(generation, node)}

    def _brief(self) -> Version | None:
        briefs = [each for each in self._latest if each.kind == BRIEF and self.repo.owns(each)]
        return max(briefs, key=lambda each: each.time, default=None)

    def _offered(self) -> list[Version]:
        patterns = [each for each in reversed(self._latest) if each.kind == PATTERN]
        if not patterns or not self._view or self._request.everywhere or self._request.tags:
            return patterns
        written = brief.fields.get("stack", ()) if (brief := self._brief()) else ()
        stack = {
            name.casefold() for name in (*notes.surveyed(self._view.generation)["stack"], *written)
        }
        return [
            each
            for each in patterns
            if not (tags := each.fields.get("tags")) or stack & {*tags} or self.repo.owns(each)
        ]

    def _one(self) -> Version:
        id = self._request.id or "brief"
        found = (
            self._brief()
            if id == "brief"
            else next((each for each in self._latest if each.id == id), None)
        )
        if not found or (not self._request.id and self._request.action == "delete"):
            raise GraphyError(
                "no-such-note",
                f"there is no note {self._request.id or 'named'}; `graphy note list` has their ids",
            )
        return found


def _flat(fields: dict[str, Any]) -> list[str]:
    shown = (value for name, value in fields.items() if name not in _UNSHOWN)
    return [text for value in shown for text in ([value] if isinstance(value, str) else value)]
