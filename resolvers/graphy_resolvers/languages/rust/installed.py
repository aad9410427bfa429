"""Where the sources of a dependency are: in a vendor folder, or where Cargo unpacked them."""

from __future__ import annotations

import posixpath
import re
from functools import cache
from typing import NamedTuple

from graphy_resolvers.binding.layout import Request
from graphy_resolvers.kits.documents import string, strings, table, tables
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.rust.manifests import (
    CHECKOUT_DEPTH,
    MANIFEST,
    Dependency,
    Manifests,
    Package,
)
from graphy_resolvers.languages.rust.versions import numbers, satisfies

CHECKSUMS = ".cargo-checksum.json"  # `cargo vendor` leaves it in each package
_VERSIONED = re.compile(r"(.+?)-(\d+\.\d+\.\d+.*)")
_SHORT_COMMIT = 7


class _Locked(NamedTuple):
    """One version of a package, in a Cargo.lock."""

    uses: list[str]  # each a name, with its version if the lock has several: `syn 2.0.1`
    source: str


class _Copy(NamedTuple):
    version: str  # empty if the folder's name does not say
    folder: str


class Installed:
    def __init__(self, request: Request, manifests: Manifests) -> None:
        self._disk, self._manifests = request.disk, manifests
        self._locked = cache(self._locked_in)
        self._listed = cache(self._listed_in)
        self.vendors = cache(self._vendors_of)

    def find(self, dependency: Dependency, user: Package, workspace: str) -> str | None:
        """The folder of the locked version or, without a lock, of the newest that will do."""
        name = dependency.package
        locked = self._locked_versions(dependency, user, workspace)
        stores = (*self.vendors(workspace), *self._registries())
        copies = [copy for store in stores for copy in self._copies(store, name)]
        if locked:
            fitting = [copy for copy in copies if copy.version in locked]
        else:
            fitting = [copy for copy in copies if satisfies(copy.version, dependency.requirement)]
        if fitting:
            return max(fitting, key=lambda copy: numbers(copy.version)).folder
        for version in locked:
            if folder := self._checkout(name, self._locked(workspace)[name][version].source):
                return folder
        return None

    def _locked_versions(self, dependency: Dependency, user: Package, workspace: str) -> list[str]:
        """Of several that will do, those that the lock gives to this user."""
        lock, name = self._locked(workspace), dependency.package
        versions = [each for each in lock.get(name, {}) if satisfies(each, dependency.requirement)]
        entry = lock.get(user.name, {}).get(user.version)
        return [each for each in versions if entry and f"{name} {each}" in entry.uses] or versions

    def _locked_in(self, workspace: str) -> dict[str, dict[str, _Locked]]:
        """By name, then by version."""
        found: dict[str, dict[str, _Locked]] = {}
        for entry in tables(self._manifests.toml(joined(workspace, "Cargo.lock")), "package"):
            uses = [use.partition(" (")[0] for use in strings(entry, "dependencies")]
            versions = found.setdefault(string(entry, "name"), {})
            versions[string(entry, "version")] = _Locked(uses, string(entry, "source"))
        return found

    def _vendors_of(self, workspace: str) -> list[str]:
        """Cargo reads the settings of the workspace and the folders above it, then the user's."""
        found = []
        for folder in upward(workspace):
            if ".cargo" in self._disk.entries(folder):
                found += self._directory_sources(joined(folder, ".cargo"))
            if folder in (workspace, "") and "vendor" in self._disk.entries(folder):
                found.append(joined(folder, "vendor"))
        if self._home():
            found += self._directory_sources(self._home())
        return found

    def _directory_sources(self, settings: str) -> list[str]:
        """Their paths start beside the folder of the settings."""
        found = []
        for name in ("config.toml", "config"):
            for source in table(self._manifests.toml(joined(settings, name)), "source").values():
                if path := string(source, "directory"):
                    found.append(joined(joined(settings, ".."), path))
        return found

    def _home(self) -> str:
        home = self._disk.variable("HOME")
        return self._disk.variable("CARGO_HOME") or (home and f"{home}/.cargo")

    def _registries(self) -> list[str]:
        if not self._home():
            return []
        return self._subfolders(f"{self._home()}/registry/src")

    def _subfolders(self, folder: str) -> list[str]:
        entries = sorted(self._disk.entries(folder).items())
        return [f"{folder}/{name}" for name, is_folder in entries if is_folder and name[0] != "."]

    def _listed_in(self, store: str) -> dict[str, list[_Copy]]:
        """By name. A folder is called `serde-1.0.200`, or only `serde`."""
        found: dict[str, list[_Copy]] = {}
        for folder in self._subfolders(store):
            name, version = posixpath.basename(folder), ""
            if parts := _VERSIONED.fullmatch(name):
                name, version = parts.groups()
            found.setdefault(name, []).append(_Copy(version, folder))
        return found

    def _copies(self, store: str, name: str) -> list[_Copy]:
        return [
            _Copy(copy.version or self._about(copy.folder, "version"), copy.folder)
            for copy in self._listed(store).get(name, ())
        ]

    def _about(self, folder: str, key: str) -> str:
        return string(self._manifests.toml(f"{folder}/{MANIFEST}"), "package", key)

    def _checkout(self, name: str, source: str) -> str | None:
        """`git+https://host/a/wire.git#1a2b3c4...` is in or below `wire-HASH/1a2b3c4`."""
        address, _, commit = source.partition("#")
        if not address.startswith("git+") or not self._home():
            return None
        url = address.partition("?")[0].rstrip("/")
        repository = posixpath.basename(url).removesuffix(".git").lower()
        folders = [
            f"{clone}/{commit[:_SHORT_COMMIT]}"
            for clone in self._subfolders(f"{self._home()}/git/checkouts")
            if posixpath.basename(clone).rpartition("-")[0].lower() == repository
        ]
        for _ in range(CHECKOUT_DEPTH + 1):
            for folder in folders:
                if MANIFEST in self._disk.entries(folder) and self._about(folder, "name") == name:
                    return folder
            folders = [inner for folder in folders for inner in self._subfolders(folder)]
        return None
