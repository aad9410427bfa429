"""What one member's own locator found, and how its keys read in the tenant.

In the member `shop`, the module `app` becomes `shop app`. An installed module takes the key of its
one file, so that members with the same version of a package share it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from graphy.build.offers import Abroad
from graphy.build.state import Layout, Record
from graphy_resolvers.binding.layout import OWN, Locator, Module, Source, Target


class OwnFile(NamedTuple):
    member: str
    file: str
    module: str  # its key in that member


class MemberLayout:
    """Its tables are by the keys that the member's locator gave."""

    def __init__(self, name: str, locator: Locator, members: Mapping[str, MemberLayout]) -> None:
        self.name = name
        self.locator = locator
        self.records: Mapping[str, Record] = {}
        self.sources: dict[str, Source] = {}  # as the tenant names them
        # Installed files that are a member's own, by an editable install or a link.
        self.borrowed: dict[str, OwnFile] = {}
        self._members = members

    def add_to(self, layout: Layout) -> None:
        for key, record in self.records.items():
            if key not in self.borrowed:
                self._add_file(layout, self.sources[key], record)
        for key, module in self.locator.modules.items():
            if not self._is_anothers(key):
                self._add_module(layout, key, module)

    def targets_in_tenant(self, targets: Mapping[str, Target]) -> dict[str, Target]:
        return {name: self._target_in_tenant(target) for name, target in targets.items()}

    def _add_file(self, layout: Layout, source: Source, record: Record) -> None:
        place = source.place
        if place.implementation:
            place = place._replace(implementation=self.sources[place.implementation].key)
        links = self.targets_in_tenant(record.links)
        renamed = record._replace(path=source.path, place=place, links=links)
        layout.records.setdefault(source.key, renamed)

    def _add_module(self, layout: Layout, key: str, module: Module) -> None:
        files = tuple([self.sources[file].key for file in module.files])
        renamed = Module(module.name, files, self.targets_in_tenant(module.children))
        known = layout.modules.setdefault(self._key_in_tenant(key), renamed)
        if _is_global(key):
            layout.modules[key] = known._replace(files=tuple(dict.fromkeys([*known.files, *files])))

    def _is_anothers(self, key: str) -> bool:
        """Whether the member that owns this module's files adds it."""
        files = self.locator.modules[key].files
        is_borrowed = bool(files) and all(file in self.borrowed for file in files)
        return is_borrowed and self._key_in_tenant(key) != f"{self.name} {key}"

    def _key_in_tenant(self, key: str) -> str:
        files = self.locator.modules[key].files
        if _is_global(key):
            return key
        if self._are_one_file(files):
            if own := self.borrowed.get(files[0]):
                return f"{own.member} {own.module}"
            if self.sources[files[0]].place.origin != OWN:
                return f"ring {self.sources[files[0]].key}"
        return f"{self.name} {key}"

    def _are_one_file(self, files: tuple[str, ...]) -> bool:
        """A stub and its source count as one."""
        if len(files) == 2:
            return any(self.sources[file].place.implementation for file in files)
        return len(files) == 1

    def _target_in_tenant(self, target: Target) -> Target:
        if not isinstance(target, str):
            return target
        abroad = Abroad.from_target(target)
        if not abroad:
            return self._key_in_tenant(target)
        if not abroad.member:
            return abroad.key
        return self._members[abroad.member]._key_in_tenant(abroad.key)


def _is_global(key: str) -> bool:
    """Whether this module is a scope that all files share."""
    return key.startswith("/")
