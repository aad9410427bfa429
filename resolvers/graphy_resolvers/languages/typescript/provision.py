"""Installs a repo's declared npm dependencies, with every script turned off."""

from __future__ import annotations

import json
import posixpath
import re
from typing import NamedTuple

from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.typescript.manifests import Manifests, Package
from graphy_resolvers.languages.typescript.resolution import PROVISIONED
from graphy_resolvers.languages.typescript.workspaces import find_workspaces
from graphy_resolvers.plugins.provisioning import ProvisionFailed, Workshop

_FOLDER = posixpath.basename(PROVISIONED)
_NAME = r"(?:@\w[\w.-]*/)?\w[\w.-]*"
# A range or a tag, perhaps under an alias. npm would build a path, an archive or a git URL, and so
# run its code.
_FROM_REGISTRY = re.compile(
    rf"(?:npm:{_NAME}@)?(?!\.)[\w.^~<>=|*+ -]*(?<!\.tgz)(?<!\.tar)(?<!\.gz)", re.IGNORECASE
)
_OPTIONS = (
    *("--ignore-scripts", "--git=graphy-runs-no-git", "--no-bin-links", "--no-package-lock"),
    *("--legacy-peer-deps", "--omit=optional", "--workspaces=false", "--no-audit", "--no-fund"),
    *("--no-update-notifier", "--loglevel=error"),
)
_NO_NETWORK = re.compile(r"\bcode (?:ENOTFOUND|ECONNREFUSED|EAI_AGAIN|ETIMEDOUT|ENETUNREACH)")


class _Dependency(NamedTuple):
    name: str
    versions: str


def provision(workshop: Workshop) -> None:
    if not workshop.project_files:  # a few scripts in a repo of another language
        return
    wanted = _declared(workshop)
    if not wanted:
        workshop.report("no npm dependencies are declared, so none were installed")
        return
    npm = _Npm(workshop)
    if failure := npm.install(wanted):
        wanted = npm.those_that_resolve(wanted)
        if not wanted or (failure := npm.install(wanted)):
            raise ProvisionFailed(f"npm could not install the declared dependencies: {failure}")
    workshop.keep(_FOLDER)


def _declared(workshop: Workshop) -> list[_Dependency]:
    """Of several packages that want one dependency, the nearest to the root chooses its version."""
    paths = workshop.project_files
    manifests = Manifests(workshop.disk, lambda problem: None)
    own = find_workspaces(manifests, paths)
    folders = [posixpath.dirname(p) for p in paths if posixpath.basename(p) == "package.json"]
    folders.sort(key=lambda folder: (len(list(upward(folder))), folder))
    wanted: dict[str, _Dependency] = {}
    for package in map(manifests.package_in, folders):
        for name, versions in package.dependencies().items():
            if name in own or name in wanted or versions.startswith("workspace:"):
                continue
            if versions.startswith("catalog:"):
                versions = "*"
            if re.fullmatch(_NAME, name) and _FROM_REGISTRY.fullmatch(versions):
                wanted[name] = _Dependency(name, _locked(manifests, package, name, versions))
            else:
                workshop.report(f"not installed, because it is a path or a URL: {name}@{versions}")
    return list(wanted.values())


def _locked(manifests: Manifests, package: Package, name: str, versions: str) -> str:
    for folder in upward(package.folder):
        locked = table(manifests.document(joined(folder, "package-lock.json")).get("packages"))
        version = table(locked.get(f"node_modules/{name}")).get("version")
        if not isinstance(version, str):
            continue
        is_alias = ":" in versions or ":" in version
        if not is_alias and _FROM_REGISTRY.fullmatch(version):
            return version
    return versions


class _Npm:
    """Each method that runs it returns why it failed, or nothing."""

    def __init__(self, workshop: Workshop) -> None:
        program = workshop.find_program("npm")
        if not program:
            message = "--provision needs npm for this repo's package.json; install Node.js"
            raise ProvisionFailed(message)
        self._workshop, self._program = workshop, program

    def install(self, wanted: list[_Dependency]) -> str:
        self._workshop.announce("npm is installing", [each.name for each in wanted])
        return self._run(wanted)

    def those_that_resolve(self, wanted: list[_Dependency]) -> list[_Dependency]:
        """Given `a b c d`, where `c` cannot be had: tries `a b`, `c d`, `c` and `d`."""
        self._workshop.announce("npm is trying", [each.name for each in wanted])
        failure = self._run(wanted, "--dry-run")
        if not failure:
            return wanted
        if len(wanted) == 1:
            (only,) = wanted
            self._workshop.report(f"{only.name}@{only.versions} was not installed: {failure}")
            return []
        half = len(wanted) // 2
        return self.those_that_resolve(wanted[:half]) + self.those_that_resolve(wanted[half:])

    def _run(self, wanted: list[_Dependency], *options: str) -> str:
        manifest = {"private": True, "dependencies": {each.name: each.versions for each in wanted}}
        self._workshop.write(f"{_FOLDER}/package.json", json.dumps(manifest))
        prefix = self._workshop.path_of(_FOLDER)
        command = [self._program, "install", "--prefix", prefix, *_OPTIONS, *options]
        finished = self._workshop.run("npm", command, inside=_FOLDER)
        if not finished.has_failed:
            return ""
        lines = finished.errors.splitlines()
        lines = [re.sub(r"^npm (?:error|ERR!) ?", "", line).strip() for line in lines]
        failure = "; ".join([line for line in lines if line][:2])[:300] or "npm failed"
        if _NO_NETWORK.search(failure):
            raise ProvisionFailed(f"npm could not reach its registry: {failure}")
        return failure
