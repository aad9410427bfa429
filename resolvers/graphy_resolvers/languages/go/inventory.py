"""The modules that each go.mod requires. Since it lists the indirect ones, it is its own lock."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.go import manifests, toolchain
from graphy_resolvers.languages.go.manifests import Versioned
from graphy_resolvers.plugins.inventory import Installation, Inventory
from graphy_resolvers.plugins.listings import Listing, Locked, Required, Scope


class _Installation(Installation):
    def __init__(self, disk: Disk, folder: str) -> None:
        self._disk = disk
        self._vendored = manifests.vendored(disk.text(joined(folder, "vendor/modules.txt")))
        self._cache = toolchain.module_cache(disk)

    def version_of(self, package: str, locked: str) -> str:
        cached = f"{self._cache}/{toolchain.folder_in_cache(Versioned(package, locked))}"
        return self._vendored.get(package) or (locked if self._disk.entries(cached) else "")


class _GoModules(Inventory):
    ecosystem = "go"

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        manifest = manifests.read(text, posixpath.dirname(path))
        listing, lines = Listing(path, project=manifest.module), text.split("\n")
        for module, version in manifest.required.items():
            replaced = manifest.replaced
            used = replaced.get(Versioned(module, version)) or replaced.get(Versioned(module))
            locked = used.version if used else version
            line = manifest.lines[module]
            if "// indirect" in lines[line - 1]:
                listing.locked.append(Locked(module, locked, line))
            else:
                listing.required.append(Required(module, version, Scope.RUNTIME, line, locked))
        return listing

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(disk, folder)


INVENTORY = _GoModules()
