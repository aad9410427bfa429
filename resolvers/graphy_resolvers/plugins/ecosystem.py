"""A language's packages: how imports name them, and which of them a project declares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from graphy_resolvers.binding.layout import Disk


class Project(NamedTuple):
    """One repo, as a locator sees it."""

    disk: Disk
    project_files: Sequence[str]
    """Those of the language's platform."""
    site_packages: Sequence[str]
    """The folders of the environments that were chosen for it."""
    report: Callable[[str], None]


class Declaration(NamedTuple):
    name: str
    folder: str
    """Of the project file. The declaration serves all files below it."""
    is_runtime: bool
    """Whether the product needs it, so that it should be imported somewhere."""
    provides: frozenset[str]
    """The packages that code imports from it."""


class Ecosystem(ABC):
    name: str
    """As the column `ecosystem` spells it."""
    own_names_hide_packages = False
    """Whether a top-level module of the repo's is imported in place of a package of that name."""

    @abstractmethod
    def package_of(self, specifier: str) -> str:
        """The package that an import asks for: `yaml` for `yaml.loader`."""

    def package_served_by(self, installed: str) -> str:
        """The package that code imports, if it gets the installed one of this name."""
        return installed

    def is_standard(self, package: str) -> bool:
        """Whether it comes with the language."""
        return False

    def is_builtin(self, name: str) -> bool:
        """Whether code has this name without an import."""
        return False

    @abstractmethod
    def declarations(self, project: Project) -> Iterable[Declaration]: ...

    def declared_inline(self, project: Project, file: str) -> Iterable[Declaration]:
        """What a script declares for itself alone."""
        return ()

    def installed(self, project: Project) -> Collection[str] | None:
        """The packages that can be imported. None if a package is always imported by the name that
        declares it, so that a gap is certain without them."""
        return None
