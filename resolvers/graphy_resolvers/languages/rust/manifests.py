"""What a Cargo.toml says: a package, its targets and its dependencies."""

from __future__ import annotations

import posixpath
import tomllib
from functools import cache
from typing import Any, NamedTuple

from graphy_resolvers.binding.layout import Request

MANIFEST = "Cargo.toml"
_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "dev_dependencies",
    "build-dependencies",
    "build_dependencies",
)
Table = dict[str, Any]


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
    dependencies: dict[str, Dependency]  # by the name that it lists each under, as code spells that
    workspace: str  # the folder


def joined(*paths: str) -> str:
    path = posixpath.normpath(posixpath.join(*paths))
    return "" if path == "." else path


def table(parent: Any, *keys: str) -> Table:
    for key in keys:
        parent = parent.get(key) if isinstance(parent, dict) else None
    return parent if isinstance(parent, dict) else {}


def tables(parent: Table, key: str) -> list[Table]:
    found = parent.get(key)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def text(parent: Table, key: str) -> str:
    found = parent.get(key)
    return found if isinstance(found, str) and "\0" not in found else ""


class Manifests:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._read: dict[str, Table] = {}
        self.package = cache(self._package)

    def toml(self, path: str) -> Table:
        if path not in self._read:
            try:
                self._read[path] = tomllib.loads(self._request.disk.text(path) or "")
            except (tomllib.TOMLDecodeError, RecursionError) as error:
                self._request.report(f"{path} is not valid TOML, and is read as empty ({error})")
                self._read[path] = {}
        return self._read[path]

    def _package(self, folder: str, is_own: bool) -> Package | None:
        """None for a workspace that is not a package too. A broken manifest still marks a package's folder."""
        data = self.toml(joined(folder, MANIFEST))
        if "workspace" in data and "package" not in data:
            return None
        about, library = table(data, "package"), table(data, "lib")
        name = text(about, "name") or posixpath.basename(folder) or self._request.repo_name
        workspace = self._workspace(folder, text(about, "workspace"))
        shared = self.toml(joined(workspace, MANIFEST))
        named = [
            text(each, "path")
            for kind in ("bin", "test", "example", "bench")
            for each in tables(data, kind)
        ]
        dependencies: dict[str, Dependency] = {}
        for holder in (data, *[table(each) for each in table(data, "target").values()]):
            for kind in _DEPENDENCY_TABLES[: None if is_own else 1]:
                for key, spec in table(holder, kind).items():
                    dependencies.setdefault(
                        key.replace("-", "_"), _dependency(key, spec, folder, workspace, shared)
                    )
        return Package(
            folder=folder,
            name=name,
            version=text(about, "version")
            or text(table(shared, "workspace", "package"), "version"),
            library=(text(library, "name") or name).replace("-", "_"),
            root=joined(folder, text(library, "path") or "src/lib.rs"),
            programs=tuple(
                [joined(folder, path) for path in (*named, text(about, "build")) if path]
            ),
            dependencies=dependencies,
            workspace=workspace,
        )

    def _workspace(self, folder: str, named: str) -> str:
        if named:
            return joined(folder, named)
        above = folder
        for _ in range(3 if posixpath.isabs(folder) else folder.count("/") + 2):
            if "workspace" in self.toml(joined(above, MANIFEST)):
                return above
            above = (
                posixpath.dirname(above)
                if "/checkouts/" in above or not posixpath.isabs(above)
                else above
            )
        return folder


def _dependency(key: str, spec: Any, folder: str, workspace: str, shared: Table) -> Dependency:
    if table(spec).get("workspace") is True:
        spec, folder = table(shared, "workspace", "dependencies").get(key), workspace
    spec = {"version": spec} if isinstance(spec, str) else table(spec)
    package = text(spec, "package") or key
    patches = (text(table(each, package), "path") for each in table(shared, "patch").values())
    path, patch = text(spec, "path"), next(filter(None, patches), "")
    place = joined(folder, path) if path else joined(workspace, patch) if patch else None
    return Dependency(package, text(spec, "version"), place, bool(text(spec, "package")))
