"""The results of the verbs on conversations, commits and notes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypedDict

from graphy.query.results import PassageRow, Result


class MeetingRow(PassageRow):
    heat: int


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
class HistoryResult(Result[PassageRow]):
    subject: str
    commits: int
    exchanges: int
    depth: int
    deeper: bool  # the log may go on beyond that depth
    partial: str = ""  # why this clone cannot tell all, if it cannot


@dataclass(frozen=True, kw_only=True)
class BloodhoundResult(Result[MeetingRow]):
    subject: str
    heat: dict[str, int]  # by day or month
    conversations: int


@dataclass(frozen=True, kw_only=True)
class NoteResult(Result[NoteRow]):
    action: str
    export: str | None  # the JSON, if no file was named for it


@dataclass(frozen=True, kw_only=True)
class ShellResult(Result[WrittenRow]):
    dry_run: bool
    notes: list[str]
