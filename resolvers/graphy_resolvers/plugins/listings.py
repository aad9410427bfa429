"""What one manifest or lock file says of packages, in terms that all ecosystems share."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple


class Scope(StrEnum):
    """What a package is needed for. Of several, the first counts."""

    RUNTIME = "runtime"
    PEER = "peer"
    OPTIONAL = "optional"
    BUILD = "build"
    DEV = "dev"


class Required(NamedTuple):
    """One requirement in a manifest."""

    package: str
    written: str
    scope: Scope
    line: int
    pinned: str = ""
    """The version, if the requirement leaves only one."""
    alias: str = ""
    """The name that the project knows it by, if that is another."""
    details: str = ""
    """Whatever else the manifest says of it, such as its features. It is only compared."""

    @property
    def local_name(self) -> str:
        return self.alias or self.package


class Locked(NamedTuple):
    """One version of a package in a lock file."""

    package: str
    version: str
    line: int
    needs: tuple[str, ...] | None = None
    """The names of the packages that it depends on. None if the file does not say."""
    may_load: tuple[str, ...] = ()
    """Those that it uses if they are there."""
    details: str = ""
    """All that the file says of it. It is only compared."""
    aliases: tuple[str, ...] = ()
    is_from_registry: bool = True
    condition: str = ""
    """Where this version applies, in the ecosystem's own notation."""
    scope: Scope | None = None
    is_indirect: bool = False
    """Whether the file says so, though not what needs it."""


class Pin(NamedTuple):
    package: str
    version: str


class Demand(NamedTuple):
    """A direct dependency, as a lock file knows it."""

    by: str  # the project's folder below the lock's, or whatever else tells the projects apart
    name: str


@dataclass
class Listing:
    """A manifest has `required`, and a lock file has `locked`. Some files are both."""

    file: str
    required: list[Required] = field(default_factory=list)
    locked: list[Locked] = field(default_factory=list)
    chosen: dict[Demand, Pin] = field(default_factory=dict)
    members: set[str] = field(default_factory=set)
    """The projects that a lock file is for, as `Demand.by` names them."""
    project: str = ""
    """The name of a manifest's own package."""
    rest: str = ""
    """All that it says besides. If that changes, the change is not one of packages alone."""
    serves: str | None = None
    """The folder of its project, if that is not its own."""

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.file) if self.serves is None else self.serves

    @cached_property
    def by_package(self) -> dict[str, list[Locked]]:
        found: dict[str, list[Locked]] = {}
        for each in self.locked:
            found.setdefault(each.package, []).append(each)
        return found

    def versions_of(self, package: str) -> list[str]:
        return list(dict.fromkeys(each.version for each in self.by_package.get(package, ())))
