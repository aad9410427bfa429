"""The results of `check`."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypedDict

from graphy.query.results import BlindSpot, Result


class Reason(StrEnum):
    STALE = "stale"
    DAMAGED = "damaged"
    FAILED = "failed"
    RULE = "rule"
    SNAPSHOT = "snapshot"
    WARNING = "warning"  # from a rule that fails nothing


class FaultRow(TypedDict):
    reason: str  # the value of a `Reason`
    file: str
    line: int | None
    change: str  # what is wrong
    origin: str
    rule: str | None
    chain: list[str]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The part of a `CheckResult` that comes from the rules."""

    faults: list[FaultRow] = field(default_factory=list)
    baselined: int = 0
    outgrown: int = 0
    written: list[str] = field(default_factory=list)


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
        return all(reason == Reason.WARNING for reason in self.reasons)
