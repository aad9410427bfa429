"""Installs a repo's declared npm dependencies, with every script turned off."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from graphy_resolvers.kits.documents import Unparsable, parse_json, string
from graphy_resolvers.languages.typescript.inventory import INVENTORY
from graphy_resolvers.languages.typescript.locks import VERSION
from graphy_resolvers.languages.typescript.manifests import Manifests
from graphy_resolvers.languages.typescript.resolution import PROVISIONED
from graphy_resolvers.languages.typescript.workspaces import find_workspaces
from graphy_resolvers.plugins.inventory import Dependency
from graphy_resolvers.plugins.listings import Listing, Pin
from graphy_resolvers.plugins.provisioning import (
    Deviation,
    ProvisionFailed,
    Workshop,
    report_deviations,
)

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
    declared: str  # what will do if the locked version cannot be had


def provision(workshop: Workshop) -> None:
    if not workshop.project_files:  # a few scripts in a repo of another language
        return
    listings = INVENTORY.listings(workshop.disk, workshop.listings, workshop.report)
    direct = [each for each in INVENTORY.dependencies(workshop.disk, listings) if each.required]
    wanted = _declared(workshop, direct)
    if not wanted:
        workshop.report("no npm dependencies are declared, so none were installed")
        return
    locks = list({each.lock.file: each.lock for each in direct if each.lock}.values())
    if failure := _install(_Npm(workshop), wanted, locks):
        raise ProvisionFailed(f"npm could not install the declared dependencies: {failure}")
    report_deviations(workshop, list(dict.fromkeys(_deviations(workshop, direct, locks))))
    workshop.keep(_FOLDER)


def _install(npm: _Npm, wanted: list[_Dependency], locks: list[Listing]) -> str:
    """Gives up as little as it must: what cannot be had, and then the indirect versions."""
    failure = npm.install(wanted, _overrides(locks, wanted))
    if not failure:
        return ""
    wanted = npm.those_that_resolve(wanted)
    if not wanted:
        return failure
    overrides = _overrides(locks, wanted)
    failure = npm.install(wanted, overrides)
    return npm.install(wanted, {}) if failure and overrides else failure


def _declared(workshop: Workshop, direct: list[Dependency]) -> list[_Dependency]:
    """Of several packages that want one dependency, the nearest to the root chooses its version."""
    own = find_workspaces(Manifests(workshop.disk, lambda problem: None), workshop.project_files)
    wanted: dict[str, _Dependency] = {}
    for each in direct:
        assert each.required
        name, versions = each.required.local_name, each.required.written
        if name in own or name in wanted or versions.startswith("workspace:"):
            continue
        if versions.startswith("catalog:"):
            versions = "*"
        if not (re.fullmatch(_NAME, name) and _FROM_REGISTRY.fullmatch(versions)):
            workshop.report(f"not installed, because it is a path or a URL: {name}@{versions}")
        elif _is_version(each.locked):
            alias = f"npm:{each.package}@" if each.required.alias else ""
            wanted[name] = _Dependency(name, alias + each.locked, versions)
        else:
            wanted[name] = _Dependency(name, versions, versions)
    return list(wanted.values())


def _is_version(text: str) -> bool:
    """npm would take `1.0.0-a.tgz` for a file."""
    return bool(VERSION.fullmatch(text) and _FROM_REGISTRY.fullmatch(text))


def _overrides(locks: list[Listing], wanted: list[_Dependency]) -> dict[str, str]:
    """`{"a@1.2.3": "1.2.3"}` has npm take that version wherever a range allows it.

    npm never sees the lock file itself, whose addresses it would fetch.
    """
    exact = {each.name: each.versions for each in wanted}
    overrides = {}
    for lock in locks:
        for each in reversed(lock.locked):  # which mostly puts the newest first
            # npm refuses to override a range of the project's own.
            may_override = _is_version(exact.get(each.package, each.version))
            is_plain = re.fullmatch(_NAME, each.package) and _is_version(each.version)
            if may_override and is_plain and each.is_from_registry:
                overrides[f"{each.package}@{each.version}"] = each.version
    return overrides


def _deviations(
    workshop: Workshop, direct: list[Dependency], locks: list[Listing]
) -> Iterator[Deviation]:
    installed = dict(_installed(workshop))
    for each in direct:
        assert each.required
        version = installed.get(each.required.local_name)
        if each.lock and version and version != each.locked:
            yield Deviation(each.package, version, each.locked, each.lock.file)
    declared = {each.package for each in direct}
    for name, version in installed.items():
        having = [lock for lock in locks if name in lock.by_package and name not in declared]
        if having and not any(version in lock.versions_of(name) for lock in having):
            yield Deviation(name, version, ", ".join(having[0].versions_of(name)), having[0].file)
        for lock in locks:
            entries = lock.by_package.get(name, ())
            if entries and not any(each.is_from_registry for each in entries):
                yield Deviation(name, version, "a path or a URL", lock.file)


def _installed(workshop: Workshop) -> Iterator[Pin]:
    folder = f"{_FOLDER}/node_modules"
    for entry in workshop.entries(folder):
        scoped = workshop.entries(f"{folder}/{entry}") if entry.startswith("@") else []
        for name in [f"{entry}/{each}" for each in scoped] or [entry]:
            with suppress(Unparsable):
                manifest = parse_json(workshop.read(f"{folder}/{name}/package.json"))
                if version := string(manifest, "version"):
                    yield Pin(name, version)


class _Npm:
    """Each method that runs it returns why it failed, or nothing."""

    def __init__(self, workshop: Workshop) -> None:
        program = workshop.find_program("npm")
        if not program:
            message = "--provision needs npm for this repo's package.json; install Node.js"
            raise ProvisionFailed(message)
        self._workshop, self._program = workshop, program

    def install(self, wanted: list[_Dependency], overrides: dict[str, str]) -> str:
        self._workshop.announce("npm is installing", [each.name for each in wanted])
        return self._run(wanted, overrides)

    def those_that_resolve(self, wanted: list[_Dependency]) -> list[_Dependency]:
        """Given `a b c d`, where `c` cannot be had: tries `a b`, `c d`, `c` and `d`."""
        self._workshop.announce("npm is trying", [each.name for each in wanted])
        failure = self._run(wanted, {}, "--dry-run")
        if not failure:
            return wanted
        if len(wanted) == 1:
            (only,) = wanted
            if only.versions != only.declared:
                return self.those_that_resolve([only._replace(versions=only.declared)])
            self._workshop.report(f"{only.name}@{only.versions} was not installed: {failure}")
            return []
        half = len(wanted) // 2
        return self.those_that_resolve(wanted[:half]) + self.those_that_resolve(wanted[half:])

    def _run(self, wanted: list[_Dependency], overrides: dict[str, str], *options: str) -> str:
        dependencies = {each.name: each.versions for each in wanted}
        manifest = {"private": True, "dependencies": dependencies, "overrides": overrides}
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
