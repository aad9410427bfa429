"""The results of `history` and `bloodhound`."""

from __future__ import annotations

from dataclasses import dataclass

from graphy.features.memory.passages import PassageRow
from graphy.query.results import Result


class MeetingRow(PassageRow):
    heat: int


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
