"""The results of `blast --tests` and `observe`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypedDict

from graphy.features.walks.results import ChangeRow
from graphy.query.results import BlindSpot, NodeRow, Result


class TestRow(NodeRow):
    test: str  # as its runner takes it
    runner: str  # as `--runner` takes it
    tier: str  # observed, reached or possible
    reason: str
    certainty: str
    hop: int
    via: str | None
    chain: list[str]  # from the change to the test


class ObservedRow(TypedDict):
    id: str
    test: str
    file: str
    line: int
    executes: int


@dataclass(frozen=True, kw_only=True)
class TestsResult(Result[TestRow]):
    seeds: list[str]
    diff: str | None
    changes: list[ChangeRow]
    unbounded: list[str]
    run_all: bool
    suite: int  # how many tests there are
    tiers: dict[str, int]
    observed: int  # how many of them have a record that is current
    arguments: dict[str, list[str]]  # all the chosen tests, for each runner
    blind_spots: list[BlindSpot] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_dict().items() if name != "arguments"}


@dataclass(frozen=True, kw_only=True)
class ObserveResult(Result[ObservedRow]):
    suite: int
    links: int
    unmatched: int  # contexts that name no test of the repo
    edited: list[str]  # files that are newer than the run
