"""How a platform gets another version of an installed package, for `graphy upgrade`.

It runs no code of any package, and changes nothing that is installed. It only says which files
would stand where, and the repo is then located again as if they did.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.plugins.ecosystem import Project
from graphy_resolvers.plugins.provisioning import Workshop


class Unavailable(Exception):
    """The version cannot be had. The message is one line, for the user."""


class Wanted(NamedTuple):
    name: str
    version: str = ""  # empty for the newest
    folder: str = ""  # absolute, if the user has its files


class Swap(NamedTuple):
    package: str
    old: str  # empty if it is not installed
    new: str
    is_asked: bool  # and not brought along by one that is


class Conflict(NamedTuple):
    """Another installed package says that it does not work with the new version."""

    package: str
    needs: str  # the package that is upgraded
    versions: str
    file: str


@dataclass
class Plan:
    """Paths are absolute, or relative to the repo."""

    swaps: list[Swap] = field(default_factory=list)
    mounts: dict[str, str | None] = field(default_factory=dict)
    """What would be at each of these paths instead. None for nothing."""
    ignored: list[str] = field(default_factory=list)
    """Left out of both versions, as are stubs that describe only the old one."""
    conflicts: list[Conflict] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)


class Releases(ABC):
    separator: str
    """What its users write between a name and a version."""

    @abstractmethod
    def identify(self, disk: Disk, folder: str) -> Wanted | None:
        """The package whose files are in this folder, if it is one of this platform's."""

    @abstractmethod
    def is_installed(self, project: Project, name: str) -> bool: ...

    @abstractmethod
    def plan(self, workshop: Workshop, project: Project, wanted: Sequence[Wanted]) -> Plan:
        """For packages that are installed. It fetches into the workshop."""
