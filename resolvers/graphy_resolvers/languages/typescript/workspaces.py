"""Which packages of the repo may import one another by name: npm, yarn, pnpm and lerna workspaces."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.languages.typescript import globs
from graphy_resolvers.languages.typescript.manifests import Manifests, Package, strings, table

_PNPM_LIST = re.compile(
    r"^packages\s*:[ \t]*(\[[^\]]*\]|(?:(?:#.*)?\n(?:[ \t]*-.*|[ \t]*(?=[#\n])))*)", re.MULTILINE
)
_PNPM_ITEM = re.compile(r"""(?:^[ \t]*-|[\[,])\s*["']?([^\s"',\]#]+)""", re.MULTILINE)


def find_workspaces(disk: Disk, manifests: Manifests, paths: Sequence[str]) -> dict[str, Package]:
    packages = [
        manifests.package_in(posixpath.dirname(p))
        for p in paths
        if posixpath.basename(p) == "package.json"
    ]
    found: dict[str, Package] = {}
    for path in sorted(paths, key=lambda path: path.count("/")):
        patterns = _patterns(disk, manifests, path)
        prefix = path[: path.rfind("/") + 1]
        for package in packages if patterns else ():
            folder = package.folder.removeprefix(prefix)
            verdicts = [
                not each.startswith("!")
                for each in patterns
                if globs.matches(each.lstrip("!"), folder)
            ]
            if package.name and package.folder.startswith(prefix) and verdicts and all(verdicts):
                found.setdefault(package.name, package)
    return found


def _patterns(disk: Disk, manifests: Manifests, path: str) -> tuple[str, ...]:
    name = posixpath.basename(path)
    if name == "pnpm-workspace.yaml":
        listed = _PNPM_LIST.search(disk.text(path) or "")
        return tuple(_PNPM_ITEM.findall(listed[1])) if listed else ()
    if name == "lerna.json":
        return strings(manifests.document(path).get("packages", "packages/*"))
    declared = manifests.document(path).get("workspaces") if name == "package.json" else None
    return strings(table(declared).get("packages") or declared)
