"""The results of `lightning`, `note` and `shell`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypedDict

from graphy.query.results import Result


class PinnedNote(TypedDict):
    id: str
    time: str
    text: str
    changed: bool  # the code, since the note was saved


class HitLine(TypedDict):
    id: str  # of the function, class, module or exchange that holds it
    kind: str
    file: str
    line: int
    time: str | None
    text: str


class NoteRow(TypedDict):
    id: str
    kind: str
    repo: str
    time: str
    version: int
    fields: dict[str, Any]
    drift: list[str]


class WrittenRow(TypedDict):
    file: str
    change: str
    what: str


@dataclass(frozen=True, kw_only=True)
class NoteResult(Result[NoteRow]):
    action: str
    export: str | None  # the JSON, if no file was named for it


@dataclass(frozen=True, kw_only=True)
class ShellResult(Result[WrittenRow]):
    dry_run: bool
    notes: list[str]
