"""The results of `check`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict

from graphy.query.results import BlindSpot, Result


class FaultRow(TypedDict):
    reason: str  # stale, damaged, failed, rule or snapshot
    file: str
    line: int | None
    change: str  # what is wrong
    origin: str
    rule: str | None
    chain: list[str]


@dataclass(frozen=True, kw_only=True)
class CheckResult(Result[FaultRow]):
    reasons: list[str]  # of all rows, shown or not
    rules: list[str]  # those that were checked
    baselined: int  # violations that the baseline lets pass
    outgrown: int  # lines of the baseline that are no longer needed
    written: list[str]
    notes: list[str]  # which fail nothing
    blind_spots: list[BlindSpot] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.total
