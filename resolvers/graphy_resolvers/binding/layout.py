"""Where files and modules are: what a locator works out, as plain data for the binder.

A file's key is its path in the repo. Keys of other files begin with `/`, which no such path does.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Final, NamedTuple, NewType, Protocol, TypeAlias

from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.roles import PRODUCT, TEST

OWN: Final = "own"
RING: Final = "ring"
# Our own declarations of a language's library. They carry types, and are never nodes.
PRELUDE: Final = "prelude"
IN_ARCHIVE: Final = "!/"

# Each build loads the whole layout with `marshal`, which takes neither records nor enums.
PlainPair = NewType("PlainPair", tuple[str, str])
# Where an import leads: to a module's key, or to what `no_module` gives.
Target: TypeAlias = str | PlainPair


def no_module(reason: Reason, name: str) -> PlainPair:
    """The target of an import that leads nowhere: `no_module(reasons.STDLIB, "os.path")`."""
    return PlainPair((reason.value, name))


class NoModule(NamedTuple):
    """What `no_module` was given."""

    reason: Reason
    name: str  # the qualified name that was asked for

    @staticmethod
    def of(target: PlainPair) -> NoModule:
        reason, name = target
        return NoModule(_REASONS[reason], name)


_REASONS = {reason.value: reason for reason in Reason}  # far quicker than calling the enum


class Place(NamedTuple):
    """What a file is called. Every id in the file follows from it."""

    origin: str
    language: str
    file: str  # relative to the repo, or in the ring to its shard's root
    corpus: str
    dotted: str
    is_test: bool = False
    implementation: str = ""
    """A file with the same ids, which has their nodes: a stub's source."""
    submodules: tuple[str, ...] = ()
    """Names in the folder of the same name, whose files have the ids below them."""
    scope: str | None = None
    """The dotted name that its definitions are below, where that is not the file's own."""
    earlier_definers: tuple[str, ...] = ()
    """Earlier files of its scope, which have the nodes of whatever they define too."""
    member: str = ""
    """In a tenant of several repos, the one that it is in. `file` then begins with that name."""
    role: str = ""
    """The engine gives one to each of the repo's own files. A locator only says `is_test`."""
    served_as: str = ""
    """Where a framework serves files by their paths: its package, a space, and this file's path
    in the project."""

    def role_of(self, is_test: bool) -> str:
        """Of one of its definitions, which may be a test in a file that is not one."""
        if self.role in ("", PRODUCT):
            return TEST if is_test else PRODUCT
        return self.role

    def dotted_of(self, path: str) -> str:
        """The dotted name of one of the file's definitions."""
        above = self.dotted if self.scope is None or not path else self.scope
        return f"{above}.{path}" if above and path else above or path

    def path_of(self, dotted: str) -> str:
        above = self.dotted if self.scope is None else self.scope
        return "" if dotted == self.dotted else dotted.removeprefix(f"{above}.")


class Module(NamedTuple):
    """A scope that importers see. Several files may feed it, the most telling first."""

    name: str
    files: tuple[str, ...]
    children: dict[str, Target]
    holders: dict[str, tuple[str, ...]] | None = None
    """Which files declare each name, so that a lookup reads no other."""


class Source(NamedTuple):
    key: str
    path: str  # where to read it: absolute, or relative to the repo
    place: Place


class Shard(NamedTuple):
    corpus: str
    ecosystem: str
    version: str | None
    origin: str
    root: str
    edition: str = ""  # in a tenant, what tells apart unlike copies of one version


class Disk(Protocol):
    """The file system as a locator sees it. Whatever it looks at, found or not, is watched.

    Paths are POSIX, and absolute or relative to the repo.
    """

    def entries(self, folder: str) -> dict[str, bool]:
        """Whether each name in it is a folder, links followed. Empty if there is no such folder."""

    def text(self, path: str) -> str | None: ...

    def resolve(self, path: str) -> str:
        """The path with its links followed, relative if it lies in the repo."""

    def variable(self, name: str) -> str:
        """`HOME`, or a variable that a platform's `Packages` declare, as it was at the last eat."""

    def members(self, archive: str) -> list[str]:
        """The paths inside it. Each is read as the archive's path, `IN_ARCHIVE`, and its own."""


class Offer(NamedTuple):
    """A package that one member of a tenant has for the others."""

    package: str  # as it is imported
    distribution: str  # as it is required
    is_declared: bool  # its project ships it
    is_namesake: bool  # and is published under its name, so it stands in for any installed copy
    is_in_namespace: bool = False


class Elsewhere(Protocol):
    def __call__(
        self, names: Sequence[str], specifier: str, required: Container[str], is_installed: bool
    ) -> Target | None:
        """Where an import leads if a member offers one of these packages. Pass it on unread."""


class Environment(NamedTuple):
    """The folders where a repo's dependencies are installed, in the order of the search."""

    folders: tuple[str, ...] = ()
    """For the files outside `by_project`."""
    description: str = ""
    by_project: Mapping[str, tuple[str, ...]] = {}
    """By their folders, for the projects that have an environment of their own."""
    is_fallback: bool = False
    """Whether `folders` are graphy's own, for want of any other."""

    def is_fallback_for(self, file: str) -> bool:
        return self.is_fallback and not any(file.startswith(f"{each}/") for each in self.by_project)


class Request(NamedTuple):
    """What a locator is given."""

    disk: Disk
    files: Sequence[str]
    """The repo's files in all the languages of the locator's platform, sorted."""
    manifests: Sequence[str]
    """The repo's project files, sorted."""
    ring: str  # none, direct or all
    packages: Sequence[str]  # if any, only these own packages are read
    environment: Environment
    report: Callable[[str], None]  # for a problem that does not stop the build
    repo_name: str
    declared: Callable[[Sequence[Source]], Mapping[str, tuple[str, ...]]]
    """What each of these files declares, by key. Of a place, only the origin, language and file
    need be final."""
    members: Sequence[str] = ()
    """The top folders that are separate repos, where one locator sees all of a tenant. An own
    corpus then has its member's name put before its qualifier, unless that begins with it."""
    elsewhere: Elsewhere | None = None  # where each member of a tenant has a locator of its own
    templates: Sequence[str] = ()
    """The repo's files that look like templates, sorted. It may take those that are rendered."""


class Locator(Protocol):
    modules: dict[str, Module]
    """All platforms' modules share one table, so a key should begin with the platform's name."""

    def take(self) -> list[Source]:
        """The files that came into view since the last call: the repo's, then those linked to."""

    def link(self, key: str, specifier: str) -> Target:
        """Called for each import of each file, and for the repo's files before the ring's."""

    def shards(self) -> Iterable[Shard]: ...


class Neighbour(Protocol):
    """What a locator adds if it is given `elsewhere`."""

    def offers(self) -> Iterable[Offer]: ...

    def entry(self, package: str, specifier: str) -> Target:
        """Where another member's import of an offered package leads."""


def prelude_key(language: str) -> str:
    return f"/prelude/{language}"
