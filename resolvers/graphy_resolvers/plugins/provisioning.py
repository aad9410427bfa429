"""What a platform is handed to carry out `eat --provision`. It must run no code of any package."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple, Protocol

from graphy_resolvers.binding.layout import Disk

PROVISIONED: Final = ".graphy/env"
"""Holds each folder that was kept."""
_MOST_NAMED: Final = 8


class ProvisionFailed(Exception):
    """Stops the eat with this message. What was installed earlier stays."""


class Finished(NamedTuple):
    has_failed: bool
    errors: str  # what the program wrote to its standard error


class Workshop(Protocol):
    """A scratch folder in which to run an installer. Names are of files and folders in it."""

    @property
    def disk(self) -> Disk:
        """The repo."""

    @property
    def project_files(self) -> Sequence[str]: ...

    @property
    def listings(self) -> Sequence[str]:
        """The platform's manifests and lock files."""

    def report(self, problem: str) -> None:
        """For a problem that does not stop the eat."""

    def announce(self, step: str, packages: Sequence[str] = ()) -> None: ...

    def find_program(self, name: str) -> str | None: ...

    def path_of(self, name: str) -> str:
        """The absolute path, to give to a program."""

    def entries(self, name: str) -> list[str]:
        """The names in one of its folders."""

    def read(self, name: str) -> str:
        """Empty if there is no such file."""

    def write(self, name: str, text: str) -> None: ...

    def run(self, title: str, command: Sequence[str], inside: str = "") -> Finished:
        """Raises `ProvisionFailed`, naming the program by `title`, if it takes too long."""

    def keep(self, name: str) -> None:
        """Moves this folder to `PROVISIONED`, in place of any that has its name."""


def nothing(workshop: Workshop) -> None:
    """For a platform whose dependencies graphy does not install."""


class Deviation(NamedTuple):
    """A package that was installed at another version than a lock file has."""

    package: str
    installed: str
    locked: str
    file: str


def report_deviations(workshop: Workshop, deviations: Sequence[Deviation]) -> None:
    """One line for each lock file."""
    for file in dict.fromkeys(each.file for each in deviations):
        said = [
            f"{each.package} {each.installed} (locked: {each.locked})"
            for each in deviations
            if each.file == file
        ]
        more = f" and {len(said) - _MOST_NAMED} more" if len(said) > _MOST_NAMED else ""
        workshop.report(f"not installed as {file} has it: {', '.join(said[:_MOST_NAMED])}{more}")
