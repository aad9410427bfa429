"""One repo as its locators see it. In a tenant, what they saw is kept, to stand in for a member that cannot be read."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from graphy.build import environment, options
from graphy.build.discovery import discover
from graphy.build.disk import Disk
from graphy.build.environment import Environment
from graphy.build.options import Options
from graphy_resolvers.binding import layout

Recording = tuple[Any, ...]  # a checkout as plain data
_NOT_SEEN: dict[str, Any] = {"entries": {}, "text": None, "members": [], "variable": ""}


class Checkout(NamedTuple):
    disk: layout.Disk
    name: str
    sources: dict[str, list[str]]  # by family
    manifests: dict[str, list[str]]
    unread: dict[str, int]
    settings: Options
    sites: Environment


def look(
    disk: Disk, chosen: dict[str, Any], report: Callable[[str], None], never: set[str]
) -> Checkout:
    """`never` holds folders that are not the repo's."""
    settings = options.resolve(disk, chosen, report)
    tree = discover(disk, {*environment.given(disk, settings), *never}, report)
    files, manifests = tree.sources.get("python", []), tree.manifests.get("python", [])
    sites = environment.choose(disk, settings, report, files, manifests)
    for path in tree.outside:
        report(f"{path} is a link that leaves the repo, and is not read")
    disk.variables = environment.as_table(settings.variables)
    return Checkout(
        disk,
        disk.root.name,
        tree.sources,
        tree.manifests,
        dict(tree.unread.most_common()),
        settings,
        sites,
    )


class Recorded:
    """A disk that remembers its answers or, with no disk behind it, gives them again."""

    def __init__(self, disk: layout.Disk | None, answers: dict[tuple[str, str], Any]) -> None:
        self._disk, self.answers = disk, answers

    def _ask(self, question: str, path: str) -> Any:
        if self._disk:
            self.answers[question, path] = getattr(self._disk, question)(path)
        return self.answers.get((question, path), _NOT_SEEN.get(question, path))

    def entries(self, folder: str) -> dict[str, bool]:
        return dict(self._ask("entries", folder))

    def text(self, path: str) -> str | None:
        return None if (text := self._ask("text", path)) is None else str(text)

    def resolve(self, path: str) -> str:
        return str(self._ask("resolve", path))

    def variable(self, name: str) -> str:
        return str(self._ask("variable", name))

    def members(self, archive: str) -> list[str]:
        return list(self._ask("members", archive))


def recording(checkout: Checkout) -> Recording:
    disk, name, sources, manifests, unread, settings, sites = checkout
    assert isinstance(disk, Recorded)
    return disk.answers, name, sources, manifests, unread, tuple(settings), tuple(sites)


def replayed(recorded: Recording) -> Checkout:
    answers, name, sources, manifests, unread, settings, sites = recorded
    return Checkout(
        Recorded(None, answers),
        name,
        sources,
        manifests,
        unread,
        Options(*settings),
        Environment(*sites),
    )


class SideBySide:
    """The members as the folders of one repo, each under its name, wherever it really is."""

    def __init__(
        self, tenant: Disk, disks: Mapping[str, layout.Disk], paths: Mapping[str, str]
    ) -> None:
        self._tenant, self._disks, self._paths = tenant, disks, paths

    def _routed(self, path: str) -> tuple[layout.Disk, str]:
        name, _, rest = posixpath.normpath(path).partition("/")
        return (self._disks[name], rest) if name in self._disks else (self._tenant, path)

    def real(self, path: str) -> str:
        """As the tenant's own disk knows it."""
        name, _, rest = path.partition("/")
        return joined(self._paths[name], rest) if name in self._paths else path

    def entries(self, folder: str) -> dict[str, bool]:
        disk, path = self._routed(folder)
        return dict.fromkeys(self._disks, True) if folder in ("", ".") else disk.entries(path)

    def text(self, path: str) -> str | None:
        disk, path = self._routed(path)
        return disk.text(path)

    def members(self, archive: str) -> list[str]:
        disk, path = self._routed(archive)
        return disk.members(path)

    def variable(self, name: str) -> str:
        return self._tenant.variable(name)

    def resolve(self, path: str) -> str:
        disk, inner = self._routed(path)
        found = disk.resolve(inner)
        if disk is not self._tenant and not os.path.isabs(found):
            return joined(posixpath.normpath(path).partition("/")[0], found)
        full = joined(self._tenant.root.as_posix(), found)
        roots = {
            joined(self._tenant.root.as_posix(), path): name for name, path in self._paths.items()
        }
        root = max(
            (root for root in roots if f"{full}/".startswith(f"{root}/")), key=len, default=""
        )
        return roots[root] + full[len(root) :] if root else full


def joined(folder: str, path: str) -> str:
    return path if os.path.isabs(path) else posixpath.normpath(posixpath.join(folder, path))
