"""Where the sources of a dependency are: in a vendor folder, or where Cargo unpacked them."""

from __future__ import annotations

import posixpath
import re
from functools import cache

from graphy_resolvers.binding.layout import Request
from graphy_resolvers.languages.rust.manifests import MANIFEST, Dependency, Manifests, Package, joined, table, tables, text

CHECKSUMS = ".cargo-checksum.json"  # `cargo vendor` leaves it in each package
_VERSIONED = re.compile(r"(.+?)-(\d+\.\d+\.\d+.*)")
_NUMBERS = re.compile(r"\d+(?:\.\d+)*")


class Installed:
    def __init__(self, request: Request, manifests: Manifests) -> None:
        self._disk, self._manifests = request.disk, manifests
        self._locked = cache(self._locked_in)
        self._listed = cache(self._listed_in)
        self.vendors = cache(self._vendors_of)

    def find(self, dependency: Dependency, user: Package, workspace: str) -> str | None:
        """The folder of the version that the workspace has locked or, without a lock, of the newest that will do."""
        name, locked = dependency.package, self._locked(workspace)
        versions = [
            each for each in locked.get(name, {}) if satisfies(each, dependency.requirement)
        ]
        uses, _ = locked.get(user.name, {}).get(user.version, ([], ""))
        versions = [each for each in versions if f"{name} {each}" in uses] or versions
        found = [
            each
            for folder in (*self.vendors(workspace), *self._registries())
            for each in self._copies(folder, name)
        ]
        fitting = [
            (v, at)
            for v, at in found
            if (v in versions if versions else satisfies(v, dependency.requirement))
        ]
        if fitting:
            return max(fitting, key=lambda each: _numbers(each[0]))[1]
        return next(
            filter(None, (self._checkout(name, locked[name][each][1]) for each in versions)), None
        )

    def _locked_in(self, workspace: str) -> dict[str, dict[str, tuple[list[str], str]]]:
        """By name and version: what each package depends on, and where it came from."""
        found: dict[str, dict[str, tuple[list[str], str]]] = {}
        for each in tables(self._manifests.toml(joined(workspace, "Cargo.lock")), "package"):
            listed = each.get("dependencies")
            uses = (
                [" ".join(str(use).split()[:2]) for use in listed]
                if isinstance(listed, list)
                else []
            )
            found.setdefault(text(each, "name"), {})[text(each, "version")] = (
                uses,
                text(each, "source"),
            )
        return found

    def _vendors_of(self, workspace: str) -> list[str]:
        """Cargo reads the settings of each folder above the workspace, then its own."""
        above = [workspace]
        while above[-1].strip("/"):
            above.append(posixpath.dirname(above[-1]))
        found = []
        for folder in above:
            if ".cargo" in self._disk.entries(folder):
                found += self._directory_sources(joined(folder, ".cargo"))
            if folder in (workspace, "") and "vendor" in self._disk.entries(folder):
                found.append(joined(folder, "vendor"))
        return [*found, *self._directory_sources(self._home())] if self._home() else found

    def _directory_sources(self, settings: str) -> list[str]:
        """Their paths start beside the folder of the settings."""
        files = [joined(settings, name) for name in ("config.toml", "config")]
        listed = [table(self._manifests.toml(file), "source") for file in files]
        paths = [text(table(source), "directory") for each in listed for source in each.values()]
        return [joined(settings, "..", path) for path in paths if path]

    def _home(self) -> str:
        home = self._disk.variable("HOME")
        return self._disk.variable("CARGO_HOME") or (home and f"{home}/.cargo")

    def _registries(self) -> list[str]:
        folder = f"{self._home()}/registry/src"
        return (
            [f"{folder}/{name}" for name in sorted(self._disk.entries(folder))]
            if self._home()
            else []
        )

    def _listed_in(self, folder: str) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for entry, is_folder in sorted(self._disk.entries(folder).items()):
            name, version = (
                parts.groups() if (parts := _VERSIONED.fullmatch(entry)) else (entry, "")
            )
            found.setdefault(name, []).extend([(version, f"{folder}/{entry}")] * is_folder)
        return found

    def _copies(self, folder: str, name: str) -> list[tuple[str, str]]:
        """Each version, and its folder."""
        return [
            (version or self._about(at, "version"), at)
            for version, at in self._listed(folder).get(name, ())
        ]

    def _about(self, folder: str, key: str) -> str:
        return text(table(self._manifests.toml(f"{folder}/{MANIFEST}"), "package"), key)

    def _checkout(self, name: str, source: str) -> str | None:
        """Of a dependency from git: the repository's root, or a folder at most two below it."""
        address, _, commit = source.partition("#")
        if not address.startswith("git+") or not self._home():
            return None
        repository = (
            posixpath.basename(address.partition("?")[0].rstrip("/")).removesuffix(".git").lower()
        )
        checkouts = f"{self._home()}/git/checkouts"
        clones = [
            e
            for e in sorted(self._disk.entries(checkouts))
            if e.rpartition("-")[0].lower() == repository
        ]
        folders = [f"{checkouts}/{each}/{commit[:7]}" for each in clones]
        for _ in range(3):
            for folder in folders:
                if MANIFEST in self._disk.entries(folder) and self._about(folder, "name") == name:
                    return folder
            listings = [(folder, sorted(self._disk.entries(folder).items())) for folder in folders]
            folders = [
                f"{at}/{e}"
                for at, entries in listings
                for e, is_folder in entries
                if is_folder and e[0] != "."
            ]
        return None


def _numbers(version: str) -> tuple[int, ...]:
    found = _NUMBERS.search(version)
    return tuple([int(each[:18]) for each in found[0].split(".")]) if found else ()


def satisfies(version: str, requirement: str) -> bool:
    actual = _numbers(version)
    for clause in (each.strip() for each in requirement.split(",")):
        wanted = _numbers(clause)
        ours, operator = actual[: len(wanted)], clause[: len(clause) - len(clause.lstrip("<>=~^"))]
        fixed = (
            2
            if operator == "~"
            else next((at + 1 for at, each in enumerate(wanted) if each), len(wanted))
        )
        verdicts = {
            "<": ours < wanted,
            "<=": ours <= wanted,
            ">": ours > wanted,
            ">=": ours >= wanted,
            "=": ours == wanted,
        }
        is_compatible = ours >= wanted and ours[:fixed] == wanted[:fixed]
        if not verdicts.get("=" if "*" in clause else operator, is_compatible):
            return False
    return True
