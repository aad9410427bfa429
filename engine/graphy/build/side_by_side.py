"""A disk on which the members of a tenant are the top folders of one repo."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping

from graphy.build.disk import Disk, joined
from graphy_resolvers.binding import layout


class SideBySide:
    """If the member `shop` is at `../repos/shop`, then `shop/go.mod` is `../repos/shop/go.mod`."""

    def __init__(
        self, tenant: Disk, disks: Mapping[str, layout.Disk], paths: Mapping[str, str]
    ) -> None:
        """`disks` and `paths` are by member."""
        self._tenant, self._disks, self._paths = tenant, disks, paths
        self._root = tenant.root.as_posix()
        self._members_by_folder = {joined(self._root, path): name for name, path in paths.items()}

    def real(self, path: str) -> str:
        """As the tenant's own disk knows it."""
        name, _, rest = path.partition("/")
        return joined(self._paths[name], rest) if name in self._paths else path

    def entries(self, folder: str) -> dict[str, bool]:
        if folder in ("", "."):
            return dict.fromkeys(self._disks, True)
        disk, path = self._routed(folder)
        return disk.entries(path)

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
            member, _, _ = posixpath.normpath(path).partition("/")
            return joined(member, found)
        full = joined(self._root, found)
        around = [each for each in self._members_by_folder if f"{full}/".startswith(f"{each}/")]
        if not around:
            return full
        innermost = max(around, key=len)
        return self._members_by_folder[innermost] + full.removeprefix(innermost)

    def _routed(self, path: str) -> tuple[layout.Disk, str]:
        name, _, rest = posixpath.normpath(path).partition("/")
        return (self._disks[name], rest) if name in self._disks else (self._tenant, path)
