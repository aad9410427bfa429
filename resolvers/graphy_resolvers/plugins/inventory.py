"""Which versions of which packages a repo asks for, from its manifests and lock files alone."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy_resolvers.kits.documents import Unparsable
from graphy_resolvers.kits.folders import outermost_first, upward
from graphy_resolvers.plugins.listings import Listing, Required, Scope

if TYPE_CHECKING:
    from graphy_resolvers.binding.layout import Disk


class Dependency(NamedTuple):
    package: str
    required: Required | None  # None for one that only other packages need
    locked: str
    scope: Scope | None
    listing: Listing
    line: int
    lock: Listing | None = None  # the one that gave its version


class Installation:
    """What is installed for one project. This one has nothing."""

    def version_of(self, package: str, locked: str) -> str:
        """Where versions lie side by side in a cache, it is the locked one or none."""
        return ""

    def needs(self) -> Mapping[str, set[str]]:
        """For each package, those that it may load: its optional ones and its plugins too."""
        return {}

    def imported_as(self, package: str) -> set[str]:
        return {package}


class Inventory(ABC):
    ecosystem: str
    """As the column `ecosystem` spells it."""

    @abstractmethod
    def read(self, path: str, text: str, disk: Disk) -> Listing:
        """Raises `Unparsable`. The text may be that of an earlier commit."""

    def versions_in(self, lock: Listing, manifest: Listing, required: Required) -> Sequence[str]:
        """The lock is in the manifest's folder or above it. Empty if it is not this project's."""
        return lock.versions_of(required.package) if lock.folder == manifest.folder else ()

    def in_order(self, locks: Sequence[Listing], manifest: Listing, disk: Disk) -> list[Listing]:
        """Of the lock files in one folder, the one that is likeliest to be in use comes first."""
        return list(locks)

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        """`environment` has the folders of packages that were chosen for this project."""
        return Installation()

    def is_traceable(self, disk: Disk, folder: str) -> bool:
        """Whether this project's packages run only for the code that imports them, but for
        `acts_unasked`. If so, `blast --diff` narrows a change of versions to that code."""
        return False

    def acts_unasked(self, package: str) -> bool:
        """Whether it may run for code that does not import it, as a runner or a driver does."""
        return False

    def listings(
        self, disk: Disk, files: Iterable[str], report: Callable[[str], None]
    ) -> list[Listing]:
        """The outermost first."""
        found = []
        for path in sorted(files, key=outermost_first):
            text = disk.text(path)
            if text is None:
                report(f"{path} cannot be read, or is too large")
                continue
            try:
                found.append(self.read(path, text, disk))
            except Unparsable as error:
                report(f"{path} cannot be parsed: {error}")
        return found

    def dependencies(self, disk: Disk, listings: Sequence[Listing]) -> list[Dependency]:
        """Each requirement with its locked version, and then all else that is locked."""
        locks: dict[str, list[Listing]] = defaultdict(list)
        for listing in listings:
            if listing.locked:
                locks[listing.folder].append(listing)
        direct = [each for listing in listings for each in self._declared_in(listing, locks, disk)]
        found = list(direct)
        for folder, beside in locks.items():
            served = [each for each in direct if (each.lock or each.listing).folder == folder]
            found += _only_locked(beside, served)
        return found

    def _declared_in(
        self, manifest: Listing, locks: Mapping[str, list[Listing]], disk: Disk
    ) -> Iterator[Dependency]:
        nearest_first = [
            lock
            for folder in upward(manifest.folder)
            for lock in self.in_order(locks.get(folder, ()), manifest, disk)
        ]
        for each in manifest.required:
            row = Dependency(each.package, each, each.pinned, each.scope, manifest, each.line)
            for lock in nearest_first:
                if versions := self.versions_in(lock, manifest, each):
                    yield from (row._replace(locked=version, lock=lock) for version in versions)
                    break
            else:
                yield row


def _only_locked(locks: Sequence[Listing], direct: Sequence[Dependency]) -> Iterator[Dependency]:
    listed = {(each.package, each.locked) for each in direct}
    for lock in locks:
        scopes = _inherited_scopes(lock, direct)
        for each in lock.locked:
            if (each.package, each.version) not in listed:
                listed.add((each.package, each.version))
                scope = each.scope or scopes.get(each.package)
                yield Dependency(each.package, None, each.version, scope, lock, each.line, lock)


def _inherited_scopes(lock: Listing, direct: Sequence[Dependency]) -> dict[str, Scope]:
    """What both a run-time and a development dependency need is needed at run time."""
    scopes: dict[str, Scope] = {}
    for scope in Scope:
        pending = [each.package for each in direct if each.scope is scope]
        for package in pending:
            if package not in scopes:
                scopes[package] = scope
                for entry in lock.by_package.get(package, ()):
                    pending += entry.needs or ()
    return scopes
