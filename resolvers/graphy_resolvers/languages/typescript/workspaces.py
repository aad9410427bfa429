"""The packages of the repo that may import one another by name: npm, yarn, pnpm and lerna's."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from graphy_resolvers.kits import globs
from graphy_resolvers.kits.documents import strings
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.typescript.manifests import Manifests, Package

_MANIFEST = "package.json"


def find_workspaces(manifests: Manifests, paths: Sequence[str]) -> dict[str, Package]:
    """By name. `paths` are the repo's project files, of which the outermost counts first."""
    packages = {
        path: manifests.package_in(posixpath.dirname(path))
        for path in paths
        if posixpath.basename(path) == _MANIFEST
    }
    found: dict[str, Package] = {}
    for lister in sorted(paths, key=lambda path: path.count("/")):
        patterns = _patterns(manifests, lister)
        if not patterns:
            continue
        prefix = lister.removesuffix(posixpath.basename(lister))
        for path, package in packages.items():
            is_inside = path.startswith(prefix)
            if package.name and is_inside and _is_listed(path.removeprefix(prefix), patterns):
                found.setdefault(package.name, package)
    return found


def _patterns(manifests: Manifests, path: str) -> tuple[str, ...]:
    name = posixpath.basename(path)
    if name == "pnpm-workspace.yaml":
        return strings(manifests.document(path), "packages")
    if name == "lerna.json":
        return strings(manifests.document(path).get("packages", "packages/*"))
    if name == _MANIFEST:
        document = manifests.document(path)
        return strings(document, "workspaces", "packages") or strings(document, "workspaces")
    return ()


def _is_listed(manifest: str, patterns: Sequence[str]) -> bool:
    """`["libs/*", "!libs/old"]` lists `libs/ui/package.json`, and not `libs/old/package.json`."""
    matching = [pattern for pattern in patterns if _matches(pattern.lstrip("!"), manifest)]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _matches(folders: str, manifest: str) -> bool:
    pattern = joined("", f"./{folders}/{_MANIFEST}")
    return globs.matches(pattern, manifest, globs.Syntax.SHELL)
