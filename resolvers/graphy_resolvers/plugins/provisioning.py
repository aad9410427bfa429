"""What a platform is handed to carry out `eat --provision`. It must run no code of any package."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple, Protocol

from graphy_resolvers.binding.layout import Disk

PROVISIONED: Final = ".graphy/env"
"""Holds each folder that was kept."""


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

    def report(self, problem: str) -> None:
        """For a problem that does not stop the eat."""

    def announce(self, step: str, packages: Sequence[str] = ()) -> None: ...

    def find_program(self, name: str) -> str | None: ...

    def path_of(self, name: str) -> str:
        """The absolute path, to give to a program."""

    def write(self, name: str, text: str) -> None: ...

    def run(self, title: str, command: Sequence[str], inside: str = "") -> Finished:
        """Raises `ProvisionFailed`, naming the program by `title`, if it takes too long."""

    def keep(self, name: str) -> None:
        """Moves this folder to `PROVISIONED`, in place of any that has its name."""


def nothing(workshop: Workshop) -> None:
    """For a platform whose dependencies graphy does not install."""
