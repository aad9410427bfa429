"""The results of `blast --tests` and `observe`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from graphy.features.walks.results import ChangeRow, PackageRow
from graphy.query.results import BlindSpot, NodeRow, Result

if TYPE_CHECKING:
    from graphy_resolvers.plugins.selection import Listed

_NOT_IN_JSON = ("arguments", "shares")


class Share(NamedTuple):
    """The tests that one runner would find."""

    chosen: list[Listed]
    others: list[Listed]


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
    changed_packages: list[PackageRow] = field(default_factory=list)
    blind_spots: list[BlindSpot] = field(default_factory=list)
    shares: dict[str, Share] = field(default_factory=dict)  # for each runner that has tests
    doubts: dict[str, str] = field(default_factory=dict)  # why a runner must run all of its tests

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        return {name: value for name, value in fields.items() if name not in _NOT_IN_JSON}


@dataclass(frozen=True, kw_only=True)
class ObserveResult(Result[ObservedRow]):
    suite: int
    links: int
    unmatched: int  # contexts that name no test of the repo
    edited: list[str]  # files that are newer than the run
