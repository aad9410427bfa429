"""The repo's modules, and the folders in which each of them finds an import path."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from graphy_resolvers.binding.layout import Request
from graphy_resolvers.languages.go import manifests
from graphy_resolvers.languages.go.manifests import Manifest, Replacement, joined

_NO_MANIFEST = Manifest("", {}, {}, [])
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_PATH_SEPARATOR = re.compile(r";|(?<!^[A-Za-z]):")
_SETTING = re.compile(r"^(\w+)=(.*)", re.MULTILINE)
_MAJOR_VERSION = re.compile(r"/v\d+$")


class Installed(NamedTuple):
    """A module of the ring."""

    module: str
    version: str
    root: str


class Project(NamedTuple):
    """A module of the repo with its workspace. The files outside any module are one without a name."""

    folder: str
    module: str
    local: dict[str, str]  # the folders of the modules that it builds from source
    versions: dict[str, str]
    replaced: dict[tuple[str, str], Replacement]
    vendor: str


def prefixes(path: str) -> Iterator[str]:
    """The path and each above it."""
    while path.strip("/"):
        yield path
        path = posixpath.dirname(path)


def short_name(module: str) -> str:
    return _MAJOR_VERSION.sub("", module).rpartition("/")[2]


class Projects:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._disk = request.disk
        folders = [
            posixpath.dirname(path)
            for path in request.manifests
            if posixpath.basename(path) == "go.mod"
        ]
        self._modules = self._read(folders, "go.mod")
        above = {
            each for folder in folders for each in (*prefixes(folder), "")
        }  # git often ignores a go.work
        self._workspaces = self._read(
            [each for each in above if "go.work" in self._disk.entries(each)], "go.work"
        )
        for folder in [each for each in self._modules if self.is_vendored(f"{each}/go.mod")]:
            del self._modules[folder]
        for folder in (folder for folder, manifest in self._modules.items() if not manifest.module):
            request.report(
                f"{joined(folder, 'go.mod')} names no module, so imports of its packages may not be found"
            )
        self._projects = {folder: self._project(folder) for folder in self._modules}
        self._loose = Project("", "", {}, {}, {}, "vendor")
        self._vendored: dict[str, dict[str, str]] = {}
        self._required: dict[str, dict[str, str]] = {}

    def _read(self, folders: list[str], name: str) -> dict[str, Manifest]:
        return {
            folder: manifests.read(self._disk.text(joined(folder, name)), folder)
            for folder in sorted(folders)
        }

    def is_vendored(self, path: str) -> bool:
        above, found, _ = f"/{path}".partition("/vendor/")
        if not found:
            return False
        folder = above[1:]
        in_module = any(each in self._modules for each in (*prefixes(folder), ""))
        return folder in self._modules or folder in self._workspaces or not in_module

    def of(self, folder: str) -> Project:
        return next(
            (self._projects[each] for each in (*prefixes(folder), "") if each in self._projects),
            self._loose,
        )

    def _project(self, folder: str) -> Project:
        root = next((each for each in (*prefixes(folder), "") if each in self._workspaces), None)
        workspace = (
            _NO_MANIFEST
            if root is None or folder not in self._workspaces[root].used
            else self._workspaces[root]
        )
        members = self._read(
            [each for each in workspace.used if each.startswith(("../", "/"))], "go.mod"
        )
        members |= {
            each: self._modules[each] for each in (*workspace.used, folder) if each in self._modules
        }
        versions: dict[str, str] = {}
        replaced: dict[tuple[str, str], Replacement] = {}
        for manifest in (*members.values(), workspace):
            replaced |= manifest.replaced
            for module, version in manifest.required.items():
                versions[module] = max(
                    version, versions.get(module, version), key=manifests.version_order
                )
        local = {
            module: new.path
            for (module, version), new in replaced.items()
            if not new.version and version in ("", versions.get(module))
        }
        local |= {manifest.module: each for each, manifest in members.items() if manifest.module}
        vendor = joined(root if root is not None and workspace.used else folder, "vendor")
        return Project(folder, self._modules[folder].module, local, versions, replaced, vendor)

    def own_folders(self, project: Project, path: str) -> Iterator[str]:
        """Where the modules that a project builds from source would have a package."""
        for module in prefixes(path):
            if (root := project.local.get(module)) is not None:
                folder = joined(root, path[len(module) + 1 :])
                if (
                    self.of(folder).folder == root or root not in self._projects
                ):  # else a nested module has it
                    yield folder

    def other_folders(self, path: str) -> list[str]:
        """Where any module of the repo would have it. A module that the repo has twice is in neither place."""
        found = []
        for module in prefixes(path):
            roots = [each.folder for each in self._projects.values() if each.module == module]
            folder = joined(roots[0], path[len(module) + 1 :]) if len(roots) == 1 else None
            found += [folder] if folder is not None and self.of(folder).folder == roots[0] else []
        return found

    def installed(
        self, project: Project, path: str, importer: Installed | None
    ) -> Iterator[Installed]:
        """The modules that may have a package, the likeliest first."""
        if self._has(project.vendor, path):
            yield self._in_vendor(project, path)
        # A go.mod of before Go 1.17 leaves out what only its dependencies need.
        indirect = self._required_by(importer) if importer else {}
        for module in prefixes(path):
            version = project.versions.get(module) or indirect.get(module, "")
            if (root := project.local.get(module)) is not None:
                if _ABSOLUTE.match(resolved := self._disk.resolve(root)):
                    yield Installed(module, version, resolved)
            elif version:
                new = project.replaced.get((module, version)) or project.replaced.get((module, ""))
                name, version = new or (module, version)
                if self._cache:
                    yield Installed(
                        module, version, f"{self._cache}/{_escaped(name)}@{_escaped(version)}"
                    )

    def _has(self, vendor: str, path: str) -> bool:
        above, name = posixpath.split(vendor)
        return name in self._disk.entries(above) and bool(self._disk.entries(f"{vendor}/{path}"))

    def _in_vendor(self, project: Project, path: str) -> Installed:
        if project.vendor not in self._vendored:
            self._vendored[project.vendor] = manifests.vendored(
                self._disk.text(f"{project.vendor}/modules.txt")
            )
        versions = self._vendored[project.vendor] or project.versions
        module = next(
            (each for each in prefixes(path) if each in versions), "/".join(path.split("/")[:3])
        )
        return Installed(module, versions.get(module, ""), f"{project.vendor}/{module}")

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
        home, written = self._disk.variable("HOME"), self._written_settings()
        gopath = self._disk.variable("GOPATH") or written.get("GOPATH", "")
        cache = self._disk.variable("GOMODCACHE") or written.get("GOMODCACHE", "")
        gopath = _PATH_SEPARATOR.split(gopath)[0] or (home and f"{home}/go")
        return (cache or (gopath and f"{gopath}/pkg/mod")).replace("\\", "/").rstrip("/")

    def _written_settings(self) -> dict[str, str]:
        """What `go env -w` has saved. A variable of the same name beats it."""
        variable = self._disk.variable
        if variable("GOENV") == "off":
            return {}
        if sys.platform == "darwin":
            folder = f"{variable('HOME')}/Library/Application Support"
        elif sys.platform == "win32":
            folder = variable("APPDATA")
        else:
            folder = variable("XDG_CONFIG_HOME") or f"{variable('HOME')}/.config"
        text = self._disk.text(variable("GOENV") or f"{folder}/go/env") or ""
        return dict(_SETTING.findall(text))


def _escaped(text: str) -> str:
    """The module cache spells a capital so that it survives a file system that ignores case."""
    return re.sub(r"[A-Z]", lambda match: f"!{match[0].lower()}", text)


def implied_module(imports: Mapping[str, Iterable[str]], repo_name: str) -> str:
    """The import path of a tree that has no go.mod, from what each of its folders imports.

    It must explain every import below it, and be either named like the repo or borne out by two folders.
    """
    pairs = {(folder, path) for folder, paths in imports.items() for path in paths}
    paths = {path for _, path in pairs}
    candidates = {
        above for path in paths for above in prefixes(path) if path[len(above) + 1 :] in imports
    }
    scores = []
    for module in candidates:
        below = {path[len(module) + 1 :] for path in paths if f"{path}/".startswith(f"{module}/")}
        is_own_importer = any((folder, joined(module, folder)) in pairs for folder in below)
        is_named = short_name(module) == repo_name
        if not is_own_importer and (is_named or (len(below) > 1 and below <= imports.keys())):
            scores.append((is_named, len(below), module))
    return max(scores)[2] if scores else ""
