"""The results of `health`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict

from graphy.query.results import BlindSpot, Result


class FindingRow(TypedDict):
    finding: str  # the name of its view
    id: str | None
    subject: str
    file: str
    line: int
    detail: str
    others: list[str]  # the ids of the rest of a cycle, or of a set of clones


@dataclass(frozen=True, kw_only=True)
class HealthResult(Result[FindingRow]):
    counts: dict[str, int]
    blind_spots: list[BlindSpot] = field(default_factory=list)
