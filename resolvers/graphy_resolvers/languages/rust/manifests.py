"""What a Cargo.toml says: a package, its targets and its dependencies."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from graphy_resolvers.binding.layout import Request
from graphy_resolvers.kits.documents import Table, Unparsable, at, parse_toml, string, table, tables
from graphy_resolvers.kits.folders import joined, upward

MANIFEST = "Cargo.toml"
_FOR_USERS = ("dependencies",)
_FOR_DEVELOPERS = (
    "dev-dependencies",
    "dev_dependencies",
    "build-dependencies",
    "build_dependencies",
)
_PROGRAM_KINDS = ("bin", "test", "example", "bench")
CHECKOUT_DEPTH = 2  # how far below the root of a git checkout a package is looked for


class Dependency(NamedTuple):
    package: str
    requirement: str
    folder: str | None  # where it is, if a path says so
    is_renamed: bool


class Package(NamedTuple):
    folder: str
    name: str
    version: str
    library: str  # the name of its library crate
    root: str  # the file that its library would begin at
    programs: tuple[str, ...]  # the other roots that it names
    dependencies: dict[str, Dependency]  # by the name that each is listed under, with `_` for `-`
    workspace: str  # the folder


NO_PACKAGE = Package(
    folder="", name="", version="", library="", root="", programs=(), dependencies={}, workspace=""
)


class _Workspace(NamedTuple):
    folder: str
    manifest: Table


class Manifests:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._read: dict[str, Table] = {}
        self.package = cache(self._package)

    def toml(self, path: str) -> Table:
        if path not in self._read:
            try:
                self._read[path] = parse_toml(self._request.disk.text(path) or "")
            except Unparsable as error:
                self._request.report(f"{path} is not valid TOML, and is read as empty ({error})")
                self._read[path] = {}
        return self._read[path]

    def _package(self, folder: str, *, is_own: bool) -> Package | None:
        """None for a workspace that is no package too. A broken manifest still marks a package."""
        manifest = self.toml(joined(folder, MANIFEST))
        if "workspace" in manifest and "package" not in manifest:
            return None
        about, library = table(manifest, "package"), table(manifest, "lib")
        name = string(about, "name") or posixpath.basename(folder) or self._request.repo_name
        workspace = self._workspace(folder, string(about, "workspace"))
        shared_version = string(workspace.manifest, "workspace", "package", "version")
        programs = [
            string(each, "path") for kind in _PROGRAM_KINDS for each in tables(manifest, kind)
        ]
        programs.append(string(about, "build"))
        dependencies: dict[str, Dependency] = {}
        for key, spec in _listed_dependencies(manifest, is_own):
            dependency = _dependency(key, spec, folder, workspace)
            dependencies.setdefault(key.replace("-", "_"), dependency)
        return Package(
            folder=folder,
            name=name,
            version=string(about, "version") or shared_version,
            library=(string(library, "name") or name).replace("-", "_"),
            root=joined(folder, string(library, "path") or "src/lib.rs"),
            programs=tuple([joined(folder, path) for path in programs if path]),
            dependencies=dependencies,
            workspace=workspace.folder,
        )

    def _workspace(self, folder: str, named: str) -> _Workspace:
        """A package that is in none is its own."""
        if named:
            root = joined(folder, named)
        else:
            roots = (each for each in _possible_workspaces(folder) if self._is_workspace(each))
            root = next(roots, folder)
        return _Workspace(root, self.toml(joined(root, MANIFEST)))

    def _is_workspace(self, folder: str) -> bool:
        return "workspace" in self.toml(joined(folder, MANIFEST))


def _possible_workspaces(folder: str) -> list[str]:
    """A package from a registry stands alone, but one from git may be part of a workspace."""
    if not posixpath.isabs(folder):
        return list(upward(folder))
    if "/checkouts/" in folder:
        return list(upward(folder))[: CHECKOUT_DEPTH + 1]
    return [folder]


def _listed_dependencies(manifest: Table, is_own: bool) -> Iterator[tuple[str, Any]]:
    """For any target. Those of tests and build scripts count only in the repo's own packages."""
    kinds = _FOR_USERS + _FOR_DEVELOPERS if is_own else _FOR_USERS
    for section in (manifest, *table(manifest, "target").values()):
        for kind in kinds:
            yield from table(section, kind).items()


def _dependency(key: str, spec: Any, folder: str, workspace: _Workspace) -> Dependency:
    """`spec` is a version, as in `serde = "1"`, or a table."""
    if at(spec, "workspace") is True:
        spec = at(workspace.manifest, "workspace", "dependencies", key)
        folder = workspace.folder
    if isinstance(spec, str):
        spec = {"version": spec}
    real_name, path = string(spec, "package"), string(spec, "path")
    package = real_name or key
    return Dependency(
        package=package,
        requirement=string(spec, "version"),
        folder=joined(folder, path) if path else _patched(package, workspace),
        is_renamed=bool(real_name),
    )


def _patched(package: str, workspace: _Workspace) -> str | None:
    for patches in table(workspace.manifest, "patch").values():
        if path := string(patches, package, "path"):
            return joined(workspace.folder, path)
    return None
