"""The result of `upgrade`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypedDict

from graphy.features.impact.results import TestRow
from graphy.query.results import BlindSpot, Result
from graphy.query.routes import RouteRow


class UpgradeRow(TypedDict):
    id: str | None  # the definition that it is in. None for another package's requirement
    file: str
    line: int
    text: str
    target: str
    change: str
    breaks: bool  # if not, it is only worth a look
    detail: str | None
    replacement: str | None  # a likely one
    alike: int  # how many rows differ from this one only in their place, itself included


class PackageRow(TypedDict):
    package: str
    old: str | None
    new: str | None
    asked: bool  # and not brought along


@dataclass(frozen=True, kw_only=True)
class UpgradeResult(Result[UpgradeRow]):
    packages: list[PackageRow]
    breaking: int  # how many of all rows break
    uses: int  # the lines that are known to use the packages
    broken_packages: list[str]  # other installed ones, whose imports would fail
    caveats: list[str]
    routes: list[RouteRow]
    routes_total: int
    tests: list[TestRow]
    tests_total: int
    blind_spots: list[BlindSpot]
