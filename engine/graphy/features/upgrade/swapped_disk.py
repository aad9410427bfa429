"""The file system as it would be after an upgrade. Nothing on it is changed."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from graphy.build.disk import Disk
from graphy.store import stamps
from graphy_resolvers.binding.layout import IN_ARCHIVE


class Mounts:
    """What stands in for some files and folders. All paths are absolute and have no links."""

    def __init__(self, replacements: Mapping[str, str | None]) -> None:
        self._replacements = replacements
        self._real_folders: dict[str, str] = {}
        # For each folder above a mount: whether each entry that leads to one is a folder.
        self._added: dict[str, dict[str, bool]] = defaultdict(dict)
        self._hidden: dict[str, set[str]] = defaultdict(set)
        for path, replacement in replacements.items():
            folder, name = os.path.split(path)
            if replacement is None or not os.path.exists(replacement):
                self._hidden[folder].add(name)
                continue
            self._added[folder][name] = os.path.isdir(replacement)
            while not os.path.isdir(folder):
                folder, name = os.path.split(folder)
                self._added[folder][name] = True

    def replacement_of(self, path: str) -> str | None:
        """None if the path is not in a mount. In one that holds nothing, no file has the result."""
        file, mark, member = path.partition(IN_ARCHIVE)
        above = real = self.real(file)
        while above not in self._replacements:
            above, name = os.path.split(above)
            if not name:
                return None
        replacement = self._replacements[above] or os.path.join(os.devnull, "nothing")
        return replacement + real.removeprefix(above) + mark + member

    def real(self, path: str) -> str:
        folder, name = os.path.split(os.path.normpath(path))
        if os.path.islink(path):
            return os.path.realpath(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def amended(self, folder: str, entries: Mapping[str, bool]) -> dict[str, bool]:
        real = self.real(folder)
        hidden = self._hidden.get(real, set())
        kept = {name: is_folder for name, is_folder in entries.items() if name not in hidden}
        return kept | self._added.get(real, {})


class SwappedDisk(Disk):
    """Each path stays what it was, so a new package finds its neighbours where the old one did."""

    def __init__(self, root: Path, hints: stamps.Seen, mounts: Mounts) -> None:
        super().__init__(root, hints)
        self._mounts = mounts
        self._amended: dict[str, dict[str, bool]] = {}

    def of_member(self, root: Path) -> Disk:
        return SwappedDisk(root, {}, self._mounts)

    def is_swapped(self, path: str) -> bool:
        return self._mounts.replacement_of(super().full(path)) is not None

    def full(self, path: str) -> str:
        unswapped = super().full(path)
        return self._mounts.replacement_of(unswapped) or unswapped

    def real(self, path: str) -> str:
        return os.path.realpath(super().full(path))

    def entries(self, folder: str) -> dict[str, bool]:
        if folder not in self._amended:
            listed = super().entries(folder)
            self._amended[folder] = self._mounts.amended(super().full(folder), listed)
        return self._amended[folder]
