"""How a platform finds the folders where a repo's dependencies are installed.

Only a platform whose projects each have an environment, as Python's do, needs its own. The others'
locators find a shared store by `Disk.variable`. No interpreter or toolchain is ever run.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from graphy_resolvers.binding.layout import Disk, Environment


class Machine(Disk, Protocol):
    """What the search for an environment may ask, beyond what a locator may."""

    def is_folder(self, path: str) -> bool: ...

    def real(self, path: str) -> str:
        """Absolute, with its links followed, and spelled as this system spells paths."""

    def data(self, path: str) -> bytes:
        """The content of a file whose format fixes its encoding. Empty if it cannot be read."""


class Search(NamedTuple):
    """What is known when an environment is looked for."""

    machine: Machine
    given: Sequence[str]
    """The folders that `--site-packages` named."""
    variables: Mapping[str, str]
    """`HOME`, and the variables that the platforms declare, as they were at the last eat."""
    remembered: Mapping[str, Sequence[str]]
    """What `Environments.remember` returned at the last eat."""
    report: Callable[[str], None]
    files: Sequence[str] = ()
    project_files: Sequence[str] = ()


class Environments:
    """The defaults are those of a platform that has none."""

    options: ClassVar[tuple[str, ...]] = ()
    """The names under which it remembers lists of folders in `tenant.json`."""

    def remember(
        self,
        machine: Machine,
        variables: Mapping[str, str],
        earlier: Mapping[str, Sequence[str]],
    ) -> dict[str, list[str]]:
        """Each of `options`, from the variables of the process that runs `eat`.

        A hook or a server that later starts without those variables then sees the same ring.
        """
        return {}

    def given_folders(self, search: Search) -> list[str]:
        """The folders that `--site-packages` means. No file in them is the repo's own."""
        return []

    def choose(self, search: Search) -> Environment:
        return Environment()

    def for_members(self, search: Search) -> dict[str, Sequence[str]]:
        """The options by which the members of a tenant inherit its folder's environment."""
        return {}


NONE = Environments()
