"""The versions that `--provision` takes from lock files. Only names and numbers reach pip."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version

from graphy_resolvers.languages.python.requirements import normalized
from graphy_resolvers.plugins.listings import Listing, Locked

_NAME = re.compile(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?")  # with no dot, it is no archive's


class LockedVersion(NamedTuple):
    version: Version | None  # None for one from a path or a URL
    file: str


def locked_versions(locks: Iterable[Listing]) -> dict[str, list[LockedVersion]]:
    """By package, what each lock file has for this Python and this system."""
    found: dict[str, list[LockedVersion]] = {}
    for lock in locks:
        for package, entries in lock.by_package.items():
            applying = [each for each in entries if _applies(each.condition)]
            if applying and _NAME.fullmatch(package):
                newest = max(_versions(applying), default=None)
                found.setdefault(package, []).append(LockedVersion(newest, lock.file))
    return found


def pins_for(locked: dict[str, list[LockedVersion]], wanted: Sequence[str]) -> dict[str, Version]:
    """The first lock file counts. A version that a requirement has outgrown does not."""
    pins = {name: first.version for name, (first, *_) in locked.items() if first.version}
    for requirement in map(Requirement, wanted):
        name = normalized(requirement.name)
        is_allowed = name not in pins or requirement.specifier.contains(
            pins[name], prereleases=True
        )
        if not is_allowed and _applies(str(requirement.marker or "")):
            del pins[name]
    return pins


def differences(locked: LockedVersion, installed: str) -> str:
    """What the lock file has instead. Empty if they agree."""
    if not locked.version:
        return "a path or a URL"
    return "" if _parsed(installed) == locked.version else str(locked.version)


def _versions(entries: Iterable[Locked]) -> Iterator[Version]:
    for each in entries:
        if each.is_from_registry and (version := _parsed(each.version)):
            yield version


def _parsed(version: str) -> Version | None:
    try:
        return Version(version)
    except (InvalidVersion, ValueError):
        return None


def _applies(condition: str) -> bool:
    """Every extra and group is installed, so a condition on those always holds."""
    if not condition or re.search(r"\b(extras?|dependency_groups)\b", condition):
        return True
    try:
        return Marker(condition).evaluate()
    except (ValueError, KeyError, RecursionError):
        return True
