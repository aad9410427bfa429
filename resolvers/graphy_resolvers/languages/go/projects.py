"""The repo's modules, and the folders in which each of them finds an import path."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from graphy_resolvers.binding.layout import Request
from graphy_resolvers.kits.folders import joined, nearest, upward
from graphy_resolvers.languages.go import manifests, toolchain
from graphy_resolvers.languages.go.manifests import Manifest, Versioned

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_MAJOR_VERSION = re.compile(r"/v\d+$")


class Installed(NamedTuple):
    """A module of the ring."""

    module: str
    version: str
    root: str


class Project(NamedTuple):
    """A module of the repo, with its workspace."""

    folder: str
    module: str
    local: dict[str, str]  # the folders of the modules that it builds from source
    versions: dict[str, str]  # by module
    replaced: dict[Versioned, Versioned]
    vendor: str


_OUTSIDE_MODULES = Project(
    folder="", module="", local={}, versions={}, replaced={}, vendor="vendor"
)


def prefixes(path: str) -> Iterator[str]:
    """The path and each above it."""
    while path.strip("/"):
        yield path
        path = posixpath.dirname(path)


def short_name(module: str) -> str:
    """`chi`, of `github.com/go-chi/chi/v5`."""
    return posixpath.basename(_MAJOR_VERSION.sub("", module))


def folder_in(module: str, path: str) -> str:
    """The package `a.b/c/d/e` is in the folder `d/e` of the module `a.b/c`."""
    return path[len(module) + 1 :]


def is_within(module: str, path: str) -> bool:
    return f"{path}/".startswith(f"{module}/")


class Projects:
    def __init__(self, request: Request) -> None:
        self._disk = request.disk
        files = map(posixpath.split, request.manifests)
        folders = [folder for folder, name in files if name == "go.mod"]
        self._modules = self._read(folders, "go.mod")
        # Git often ignores a go.work, so it need not be among the repo's files.
        above = {each for folder in folders for each in upward(folder)}
        roots = [each for each in above if "go.work" in self._disk.entries(each)]
        self._workspaces = self._read(roots, "go.work")
        for folder in [each for each in self._modules if self.is_vendored(f"{each}/go.mod")]:
            del self._modules[folder]
        for folder, manifest in self._modules.items():
            if not manifest.module:
                file = joined(folder, "go.mod")
                request.report(
                    f"{file} names no module, so imports of its packages may not be found"
                )
        self._projects = {folder: self._project(folder) for folder in self._modules}
        self._roots: dict[str, list[str]] = {}  # folders, by module
        for project in self._projects.values():
            self._roots.setdefault(project.module, []).append(project.folder)
        self._vendored: dict[str, dict[str, str]] = {}  # versions, by vendor folder and module
        self._required: dict[str, dict[str, str]] = {}  # versions, by installed root and module

    def _read(self, folders: list[str], name: str) -> dict[str, Manifest]:
        return {
            folder: manifests.read(self._disk.text(joined(folder, name)), folder)
            for folder in sorted(folders)
        }

    def is_vendored(self, path: str) -> bool:
        """A `vendor` deep inside a module is an ordinary package."""
        above, found, _ = f"/{path}".partition("/vendor/")
        if not found:
            return False
        folder = above.removeprefix("/")
        is_in_module = any(each in self._modules for each in upward(folder))
        return folder in self._modules or folder in self._workspaces or not is_in_module

    def of(self, folder: str) -> Project:
        return self._projects.get(nearest(folder, self._projects), _OUTSIDE_MODULES)

    def _project(self, folder: str) -> Project:
        root = nearest(folder, self._workspaces)
        workspace = self._workspaces.get(root)
        if not workspace or folder not in workspace.used:
            root, workspace = folder, Manifest()
        outside_repo = [each for each in workspace.used if each.startswith(("../", "/"))]
        members = self._read(outside_repo, "go.mod")
        for each in (*workspace.used, folder):
            if each in self._modules:
                members[each] = self._modules[each]
        versions: dict[str, str] = {}
        replaced: dict[Versioned, Versioned] = {}
        for manifest in (*members.values(), workspace):
            replaced |= manifest.replaced
            for module, version in manifest.required.items():
                known = versions.get(module, version)
                versions[module] = max(version, known, key=manifests.version_order)
        local = {
            old.path: new.path
            for old, new in replaced.items()
            if not new.version and old.version in ("", versions.get(old.path))
        }
        local |= {manifest.module: each for each, manifest in members.items() if manifest.module}
        name = self._modules[folder].module
        return Project(folder, name, local, versions, replaced, vendor=joined(root, "vendor"))

    def own_folders(self, project: Project, path: str) -> Iterator[str]:
        """Where the modules that a project builds from source would have a package."""
        for module in prefixes(path):
            if module in project.local:
                root = project.local[module]
                folder = joined(root, folder_in(module, path))
                is_in_nested_module = root in self._projects and self.of(folder).folder != root
                if not is_in_nested_module:
                    yield folder

    def other_folders(self, path: str) -> list[str]:
        """Where any module of the repo would have it, but for one that the repo has twice."""
        found = []
        for module in prefixes(path):
            roots = self._roots.get(module, [])
            if len(roots) == 1:
                folder = joined(roots[0], folder_in(module, path))
                if self.of(folder).folder == roots[0]:
                    found.append(folder)
        return found

    def installed(
        self, project: Project, path: str, importer: Installed | None
    ) -> Iterator[Installed]:
        """The modules that may have a package, the likeliest first."""
        if self._vendor_has(project.vendor, path):
            yield self._in_vendor(project, path)
        # A go.mod of before Go 1.17 leaves out what only its dependencies need.
        indirect = self._required_by(importer) if importer else {}
        for module in prefixes(path):
            version = project.versions.get(module) or indirect.get(module, "")
            if module in project.local:
                root = self._disk.resolve(project.local[module])
                if _ABSOLUTE.match(root):
                    yield Installed(module, version, root)
            elif version and self._cache:
                wanted, any_version = Versioned(module, version), Versioned(module)
                used = project.replaced.get(wanted) or project.replaced.get(any_version) or wanted
                root = f"{self._cache}/{toolchain.folder_in_cache(used)}"
                yield Installed(module, used.version, root)

    def _vendor_has(self, vendor: str, path: str) -> bool:
        above, name = posixpath.split(vendor)
        return name in self._disk.entries(above) and bool(self._disk.entries(f"{vendor}/{path}"))

    def _in_vendor(self, project: Project, path: str) -> Installed:
        vendor = project.vendor
        if vendor not in self._vendored:
            self._vendored[vendor] = manifests.vendored(self._disk.text(f"{vendor}/modules.txt"))
        versions = self._vendored[vendor] or project.versions
        host_owner_and_name = "/".join(path.split("/")[:3])
        module = next((each for each in prefixes(path) if each in versions), host_owner_and_name)
        return Installed(module, versions.get(module, ""), root=f"{vendor}/{module}")

    def _required_by(self, installed: Installed) -> dict[str, str]:
        if installed.root not in self._required:
            has_one = "go.mod" in self._disk.entries(installed.root)
            text = self._disk.text(f"{installed.root}/go.mod") if has_one else None
            self._required[installed.root] = {
                **manifests.read(text, installed.root).required,
                installed.module: installed.version,
            }
        return self._required[installed.root]

    @cached_property
    def _cache(self) -> str:
        return toolchain.module_cache(self._disk)


class _Guess(NamedTuple):
    """The greatest is the best."""

    is_named_like_repo: bool
    folders_explained: int
    module: str


def implied_module(imports: Mapping[str, Iterable[str]], repo_name: str) -> str:
    """If a tree with the folders `db` and `api` imports `a.b/c/db` and `a.b/c/api`, it is `a.b/c`.

    This is for a tree with no go.mod; `imports` is by folder. The answer is either named like the
    repo, or explains every import below it and is borne out by two folders.
    """
    uses = {(folder, path) for folder, paths in imports.items() for path in paths}
    paths = {path for _, path in uses}
    candidates = {
        module for path in paths for module in prefixes(path) if folder_in(module, path) in imports
    }
    guesses = []
    for module in candidates:
        folders = {folder_in(module, path) for path in paths if is_within(module, path)}
        would_import_itself = any((folder, joined(module, folder)) in uses for folder in folders)
        is_named = short_name(module) == repo_name
        is_borne_out = len(folders) > 1 and folders <= imports.keys()
        if not would_import_itself and (is_named or is_borne_out):
            guesses.append(_Guess(is_named, len(folders), module))
    return max(guesses).module if guesses else ""
