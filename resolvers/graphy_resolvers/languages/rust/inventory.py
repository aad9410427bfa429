"""The crates that each Cargo.toml requires, and their versions in Cargo.lock."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import (
    Table,
    Unparsable,
    at,
    parse_toml,
    string,
    strings,
    table,
    tables,
)
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.rust.manifests import MANIFEST
from graphy_resolvers.languages.rust.versions import satisfies
from graphy_resolvers.plugins.inventory import Installation, Inventory
from graphy_resolvers.plugins.listings import Demand, Listing, Locked, Pin, Required, Scope

_SCOPES = {
    "dependencies": Scope.RUNTIME,
    "dev-dependencies": Scope.DEV,
    "dev_dependencies": Scope.DEV,
    "build-dependencies": Scope.BUILD,
    "build_dependencies": Scope.BUILD,
}


class _Installation(Installation):
    def __init__(self, disk: Disk, folder: str) -> None:
        self._disk = disk
        self._vendors = [joined(above, "vendor") for above in upward(folder)]
        home = disk.variable("CARGO_HOME") or f"{disk.variable('HOME')}/.cargo"
        sources = f"{home}/registry/src"
        self._registries = [f"{sources}/{name}" for name in disk.entries(sources)]

    def version_of(self, package: str, locked: str) -> str:
        stores = (*self._vendors, *self._registries)
        if any(f"{package}-{locked}" in self._disk.entries(store) for store in stores):
            return locked
        for vendor in self._vendors:
            if package in self._disk.entries(vendor):
                manifest = _parsed(self._disk.text(f"{vendor}/{package}/{MANIFEST}") or "")
                return string(manifest, "package", "version")
        return ""


class _Cargo(Inventory):
    ecosystem = "cargo"

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        if posixpath.basename(path) == MANIFEST:
            return _read_manifest(path, text, disk)
        return _read_lock(path, text)

    def versions_in(self, lock: Listing, manifest: Listing, required: Required) -> Sequence[str]:
        if manifest.project not in lock.members:
            return ()
        versions = lock.versions_of(required.package)
        if len(versions) < 2:
            return versions
        fitting = [each for each in versions if satisfies(each, required.written)]
        demands = (Demand(manifest.project, f"{required.package} {each}") for each in fitting)
        return [lock.chosen[each].version for each in demands if each in lock.chosen] or fitting

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(disk, folder)


@lru_cache(maxsize=8)  # each member asks for its workspace's
def _parsed(text: str) -> Table:
    try:
        return parse_toml(text)
    except Unparsable:  # it is reported where it is listed itself
        return {}


def _read_manifest(path: str, text: str, disk: Disk) -> Listing:
    data, lines = parse_toml(text), Lines(text)
    around = (disk.text(joined(each, MANIFEST)) for each in upward(posixpath.dirname(path)))
    manifests = (_parsed(each) for each in around if each)
    shared = next(
        (table(m, "workspace", "dependencies") for m in manifests if "workspace" in m), {}
    )
    listing = Listing(path, project=string(data, "package", "name"))
    for section in (data, *table(data, "target").values()):
        prefix = "" if section is data else r"target\..*"
        for kind, scope in _SCOPES.items():
            lines.go_to(rf"^\s*\[{prefix}{kind}\b")
            for name, wanted in table(section, kind).items():
                source = shared.get(name) if at(wanted, "workspace") is True else wanted
                is_optional = at(wanted, "optional") is True and scope is Scope.RUNTIME
                required = _required(name, source, scope, lines.of_toml_key(name))
                listing.required.append(
                    required._replace(scope=Scope.OPTIONAL) if is_optional else required
                )
    return listing


def _required(name: str, wanted: Any, scope: Scope, line: int) -> Required:
    said = (string(wanted, key) for key in ("version", "git", "path"))
    written = string(wanted) or next(filter(None, said), "*")
    pin = re.fullmatch(r"=\s*(\d+\.\d+\.\d+\S*)", written)
    return Required(string(wanted, "package") or name, written, scope, line, pin[1] if pin else "")


def _read_lock(path: str, text: str) -> Listing:
    """A package names what it needs as `serde`, or where two are locked as `serde 1.0.200`."""
    listing, lines = Listing(path), Lines(text)
    for entry in tables(parse_toml(text), "package"):
        name, line = string(entry, "name"), lines.next("[[package]]") + 1
        needed = [each.partition(" (")[0] for each in strings(entry, "dependencies")]
        if "source" in entry:
            needs = tuple(each.partition(" ")[0] for each in needed)
            listing.locked.append(Locked(name, string(entry, "version"), line, needs))
            continue
        listing.members.add(name)
        for each in needed:
            package, _, version = each.partition(" ")
            listing.chosen[Demand(name, each)] = Pin(package, version)
    return listing


INVENTORY = _Cargo()
