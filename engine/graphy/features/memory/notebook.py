"""The actions of `note`. Each returns the versions of notes that the answer shows."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.memory import note_store, notes
from graphy.features.memory.note_request import Action, Request
from graphy.features.memory.note_store import BRIEF, NOTE, PATTERN, Store, Version
from graphy.query import symbols
from graphy.store.generation import Generation
from graphy.store.home import replace
from graphy_producers.syntax.text import decode

_PROSE_FIELDS = ("overview", "architecture")
_BRIEF_FIELDS = (*_PROSE_FIELDS, "key_files", "stack", "layout")
_BOOKKEEPING_FIELDS = ("digest", "key_digests", "first_commit", "written")


class Notebook:
    """The user's notes, as one request from one repo sees them."""

    def __init__(self, store: Store, repo: notes.Repo, view: View | None, request: Request) -> None:
        self._store = store
        self._repo = repo
        self._view = view
        self._request = request
        self._latest = notes.latest(store.versions())

    def perform(self, action: Action) -> list[Version]:
        methods = {
            Action.LIST: self._list,
            Action.ADD: self._add,
            Action.PATTERN: self._add_pattern,
            Action.BRIEF: self._brief,
            Action.EDIT: self._edit,
            Action.GET: self._get,
            Action.SEARCH: self._search,
            Action.HISTORY: self._history,
            Action.DELETE: self._delete,
            Action.EXPORT: self._export,
            Action.IMPORT: self._import,
        }
        return methods[action]()

    def _list(self) -> list[Version]:
        """The repo's brief, its notes from the newest, then the patterns that suit it."""
        found = [each for each in self._latest if each.kind != PATTERN]
        if not self._request.everywhere:
            found = [each for each in found if self._repo.owns(each)]
        found.sort(key=lambda each: (each.kind == BRIEF, each.time), reverse=True)
        found += self._offered_patterns()
        if self._request.symbol:
            symbol = self._pin_fields(self._request.symbol)["symbol"]
            found = [each for each in found if each.fields.get("symbol") == symbol]
        tags = {tag.casefold() for tag in self._request.tags}
        return [each for each in found if tags.issubset(each.fields.get("tags", ()))]

    def _add(self) -> list[Version]:
        fields = {"text": self._request.text} | self._tag_fields()
        fields |= self._pin_fields(self._request.symbol)
        return [self._save(None, NOTE, fields)]

    def _add_pattern(self) -> list[Version]:
        return [self._save(None, PATTERN, {"text": self._request.text} | self._tag_fields())]

    def _brief(self) -> list[Version]:
        """Shows the brief, or changes one of its fields."""
        if self._request.field or self._request.text:
            return [self._change_brief(self._request.field.replace("-", "_"), self._request.text)]
        return [self._saved_brief() or self._unsaved_brief(), *self._offered_patterns()]

    def _edit(self) -> list[Version]:
        """With no new text, it says that the note still holds for today's code."""
        before = self._named_note()
        if before.kind == BRIEF:
            message = "a brief is changed by field: `graphy note brief --field overview TEXT`"
            raise GraphyError("bad-option", message)
        fields = dict(before.fields)
        if self._request.text.strip():
            fields["text"] = self._request.text
        fields |= self._tag_fields()
        old_symbol = before.fields.get("symbol", "") if self._repo.owns(before) else ""
        fields |= self._pin_fields(self._request.symbol or old_symbol)
        return [self._store.add(before, before.kind, before.repo, fields)]

    def _get(self) -> list[Version]:
        return [self._named_note()]

    def _search(self) -> list[Version]:
        """Over all repos: by words, and then by the very text, since Chinese has no spaces."""
        query = self._request.text
        texts = [_searchable_text(version) for version in self._latest]
        by_words = _ranked_by_words(query, texts)
        by_text = [at for at, text in enumerate(texts) if query.casefold() in text.casefold()]
        return [self._latest[at] for at in dict.fromkeys(by_words + by_text)]

    def _history(self) -> list[Version]:
        id = self._named_note().id
        return [version for version in self._store.versions() if version.id == id]

    def _delete(self) -> list[Version]:
        if not self._request.id:  # a forgotten id must not cost the brief
            raise self._no_such_note()
        version = self._named_note()
        self._store.delete(version.id)
        return [version]

    def _export(self) -> list[Version]:
        if file := self._request.text:
            export(self._store.versions(), file)
        return self._latest

    def _import(self) -> list[Version]:
        file = self._request.text
        try:
            text = decode(Path(file).read_bytes())
        except OSError as error:
            raise GraphyError("no-such-path", f"cannot read {file}: {error.strerror}") from None
        return notes.latest(self._store.merge(note_store.parsed(text)))

    def _change_brief(self, name: str, text: str) -> Version:
        """`written` names the fields that the user wrote. The estate fills in the others."""
        if name not in _BRIEF_FIELDS:
            message = f"a brief's text needs its field: one of {', '.join(_BRIEF_FIELDS)}"
            raise GraphyError("bad-option", message)
        before = self._saved_brief()
        fields = dict(before.fields) if before else {}
        fields[name] = text if name in _PROSE_FIELDS else _list_items(text)
        written = set(fields.get("written", ()))
        if text.strip():
            written.add(name)
        else:
            written.discard(name)
        fields["written"] = sorted(written)
        if name == "key_files":
            fields["key_digests"] = [self._key_digest(file) for file in fields[name]]
        for field, value in notes.surveyed(self._generation()).items():
            if field not in written:
                fields[field] = value
        return self._save(before, BRIEF, fields)

    def _key_digest(self, file: str) -> str:
        digest = notes.file_digest(self._repo.root, file)
        if not digest:
            raise GraphyError("no-such-path", f"{file} is not in the repo")
        return digest

    def _saved_brief(self) -> Version | None:
        briefs = [each for each in self._latest if each.kind == BRIEF and self._repo.owns(each)]
        return max(briefs, key=lambda each: each.time, default=None)

    def _unsaved_brief(self) -> Version:
        fields = notes.surveyed(self._generation())
        return Version(id="", time="", kind=BRIEF, repo=self._repo.name, fields=fields)

    def _offered_patterns(self) -> list[Version]:
        """A pattern from another repo that is tagged `django` is offered where Django is used."""
        patterns = [each for each in reversed(self._latest) if each.kind == PATTERN]
        if not patterns or not self._view or self._request.everywhere or self._request.tags:
            return patterns
        stack = self._stack()

        def suits(pattern: Version) -> bool:
            tags = pattern.fields.get("tags")
            return not tags or not stack.isdisjoint(tags) or self._repo.owns(pattern)

        return [pattern for pattern in patterns if suits(pattern)]

    def _stack(self) -> set[str]:
        """The repo's languages and packages, by the estate and by the brief."""
        names = list(notes.surveyed(self._generation())["stack"])
        if brief := self._saved_brief():
            names += brief.fields.get("stack", ())
        return {name.casefold() for name in names}

    def _named_note(self) -> Version:
        """The repo's brief, if no id is given."""
        id = self._request.id or "brief"
        if id == "brief":
            found = self._saved_brief()
        else:
            found = next((each for each in self._latest if each.id == id), None)
        if not found:
            raise self._no_such_note()
        return found

    def _no_such_note(self) -> GraphyError:
        which = self._request.id or "named"
        message = f"there is no note {which}; `graphy note list` has their ids"
        return GraphyError("no-such-note", message)

    def _save(self, before: Version | None, kind: str, fields: dict[str, Any]) -> Version:
        fields = fields | {"first_commit": self._repo.first_commit}
        return self._store.add(before, kind, self._repo.name, fields)

    def _tag_fields(self) -> dict[str, Any]:
        tags = {tag.strip().casefold() for each in self._request.tags for tag in each.split(",")}
        tags.discard("")
        return {"tags": sorted(tags)} if tags else {}

    def _pin_fields(self, symbol: str) -> dict[str, Any]:
        if not symbol:
            return {}
        generation = self._generation()
        node = symbols.resolve(generation.index, symbol)
        return {"symbol": node.id, "digest": notes.digest(generation, node)}

    def _generation(self) -> Generation:
        if not self._view:
            message = "this needs an estate; run `graphy eat .` in the repo's root first"
            raise GraphyError("no-estate", message)
        return self._view.generation


def export(versions: list[Version], file: str) -> None:
    path = Path(file).resolve()
    if path == note_store.location().resolve():
        raise GraphyError("refused", f"{file} is the notes' own file; export them elsewhere")
    try:
        replace(path, note_store.exported(versions).encode())
    except OSError as error:
        raise GraphyError("unwritable", f"cannot write {file}: {error.strerror}") from None


def shown_fields(version: Version) -> dict[str, Any]:
    fields = version.fields.items()
    return {name: value for name, value in fields if name not in _BOOKKEEPING_FIELDS}


def _list_items(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,\n]", text) if item.strip()]


def _searchable_text(version: Version) -> str:
    parts = []
    for value in shown_fields(version).values():
        if isinstance(value, str):
            parts.append(value)
        else:
            parts.extend(value)
    return " ".join(parts).encode("utf-8", "replace").decode()  # SQLite takes no lone surrogate


def _ranked_by_words(query: str, texts: Sequence[str]) -> list[int]:
    """The positions of the texts that have all the query's words, best first.

    The index is made anew each time, so that the notes' file stays one plain table.
    """
    prefixes = " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", query))
    if not prefixes:
        return []
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = 'porter unicode61')")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        found = index.execute("SELECT rowid FROM texts(?) ORDER BY rank", [prefixes])
        return [position for (position,) in found]
