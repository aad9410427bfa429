"""The modules that each go.mod requires. Since it lists the indirect ones, it is its own lock."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.folders import joined, upward
from graphy_resolvers.languages.go import manifests, toolchain
from graphy_resolvers.languages.go.manifests import Versioned
from graphy_resolvers.plugins.inventory import Installation, Inventory
from graphy_resolvers.plugins.listings import Demand, Listing, Locked, Pin, Required, Scope


class _Installation(Installation):
    def __init__(self, disk: Disk, folder: str) -> None:
        self._disk = disk
        self._vendored = manifests.vendored(disk.text(joined(folder, "vendor/modules.txt")))
        self._folder = folder
        self._cache = toolchain.module_cache(disk)

    def version_of(self, package: str, locked: str) -> str:
        cached = f"{self._cache}/{toolchain.folder_in_cache(Versioned(package, locked))}"
        return self._vendored.get(package) or (locked if self._disk.entries(cached) else "")

    def needs(self) -> Mapping[str, set[str]]:
        own = _manifest_in(self._disk, self._folder)
        replaced = {each.path for each in own.replaced}
        needs = {}
        for module, version in own.required.items():
            cached = f"{self._cache}/{toolchain.folder_in_cache(Versioned(module, version))}"
            # A module from before go.mod does not say what it needs.
            if module not in replaced and "go.mod" in self._disk.entries(cached):
                needs[module] = set(_manifest_in(self._disk, cached).required)
        return needs


def _manifest_in(disk: Disk, folder: str) -> manifests.Manifest:
    return manifests.read(disk.text(joined(folder, "go.mod")), folder)


def _read_checksums(path: str, text: str) -> Listing:
    """It chooses no version, but a change to it bears on the modules that it names."""
    listing = Listing(path)
    for line in filter(None, map(str.strip, text.splitlines())):
        module, _, checked = line.partition(" ")
        listing.chosen[Demand(checked, module)] = Pin(module, "")
    return listing


class _GoModules(Inventory):
    ecosystem = "go"

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        if path.endswith(".sum"):
            return _read_checksums(path, text)
        manifest = manifests.read(text, posixpath.dirname(path))
        listing = Listing(path, project=manifest.module, rest=repr(manifest.others))
        lines = text.split("\n")
        for module, version in manifest.required.items():
            replaced = manifest.replaced
            used = replaced.get(Versioned(module, version)) or replaced.get(Versioned(module))
            locked = used.version if used else version
            line = manifest.lines[module]
            if "// indirect" in lines[line - 1]:
                listing.locked.append(Locked(module, locked, line, is_indirect=True))
            else:
                listing.required.append(Required(module, version, Scope.RUNTIME, line, locked))
        return listing

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(disk, folder)

    def is_traceable(self, disk: Disk, folder: str) -> bool:
        """Not where modules of the repo are built together, since they then share versions."""
        is_in_workspace = any("go.work" in disk.entries(above) for above in upward(folder))
        replacements = _manifest_in(disk, folder).replaced.values()
        return not is_in_workspace and all(each.version for each in replacements)


INVENTORY = _GoModules()
