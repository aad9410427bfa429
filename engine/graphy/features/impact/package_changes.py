"""Which packages an edit of manifests and lock files changes, and which others need those."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from graphy.features.impact.closure import closure
from graphy.features.walks.results import PackageRow
from graphy_resolvers.plugins.listings import Listing, Scope


class Edit(NamedTuple):
    old: Listing
    new: Listing

    @property
    def is_of_packages_alone(self) -> bool:
        return self.old.rest == self.new.rest and self.old.members == self.new.members

    def changed(self) -> set[str]:
        """Any difference counts: one version from another source, or with another hash, too."""
        old, new = _said_of_each(self.old), _said_of_each(self.new)
        return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}

    def rows(self, ecosystem: str, prefix: str) -> Iterator[PackageRow]:
        for package in sorted(self.changed()):
            old, new = _versions(self.old, package), _versions(self.new, package)
            if old or new:  # a list of checksums chooses no version
                file = prefix + self.new.file
                yield PackageRow(package=package, ecosystem=ecosystem, file=file, old=old, new=new)


def _said_of_each(listing: Listing) -> dict[str, set[object]]:
    said: dict[str, set[object]] = defaultdict(set)
    for required in listing.required:
        said[required.package].add(required._replace(line=0))
    for locked in listing.locked:
        said[locked.package].add(locked._replace(line=0))
    for demand, pin in listing.chosen.items():
        said[pin.package].add((demand, pin))
    return said


def _versions(listing: Listing, package: str) -> str | None:
    required = (e.pinned or e.written or "*" for e in listing.required if e.package == package)
    return ", ".join(listing.versions_of(package) or dict.fromkeys(required)) or None


class PackageGraph:
    """What needs what, by name: all versions of a package, old and new, are one."""

    def __init__(self, listings: Iterable[Listing], installed: Mapping[str, set[str]]) -> None:
        self._users: dict[str, set[str]] = defaultdict(set)
        self._described = set(installed)
        self._present: set[str] = set()
        self._own: set[str] = set()
        self._needed: set[str] = set()
        self._declared: set[str] = set()
        for package, needs in installed.items():
            self.add(package, needs)
        for listing in listings:
            self._add_listing(listing)

    def add(self, package: str, needs: Iterable[str]) -> None:
        for each in needs:
            self._users[each].add(package)
            if each != package:
                self._needed.add(each)

    def _add_listing(self, listing: Listing) -> None:
        self._own.add(listing.project)
        for required in listing.required:
            self._declared.add(required.local_name)
            self._add_alias(required.local_name, required.package)
            if required.scope not in (Scope.BUILD, Scope.PEER):  # which are installed elsewhere
                self._present.add(required.package)
        for locked in listing.locked:
            self._present.add(locked.package)
            for optional in locked.may_load:
                self._users[optional].add(locked.package)
            if locked.is_indirect:
                self._needed.add(locked.package)
            for alias in locked.aliases:
                self._add_alias(alias, locked.package)
            if locked.needs is not None:
                self._described.add(locked.package)
                self.add(locked.package, locked.needs)
        for demand, pin in listing.chosen.items():
            self._add_alias(demand.name, pin.package)

    def _add_alias(self, alias: str, package: str) -> None:
        self.add(alias, [package])

    @property
    def packages(self) -> set[str]:
        return self._present | self._described | self._declared

    @property
    def undescribed(self) -> set[str]:
        """Those of which nothing says what they need. So they may need any."""
        return self._present - self._described - self._own

    def affected_by(self, changed: Iterable[str]) -> set[str]:
        """Those packages, with all that need them."""
        return closure(changed, self._users)

    def is_wanted_for_itself(self, package: str) -> bool:
        """As opposed to being there only because another needs it."""
        if package in self._own:
            return False
        return package in self._declared or (package in self._present - self._needed)
