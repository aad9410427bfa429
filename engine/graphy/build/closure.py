"""What a package of the ring is bound against: all that its imports can lead to.

If `web` imports `http`, which imports `log`, the closure of `web` is those three. Its cached shard
is keyed by the digests of all three, so an upgrade of `log` is never answered from the cache.
"""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from graphy.build.state import Layout, Record
from graphy.store.parts import split_name
from graphy_resolvers.binding.layout import PRELUDE, Module


class _Group(NamedTuple):
    digest: str  # of its files, and of the modules that they can see
    needs: set[str]  # the groups that feed those modules


class Closures:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._group_of = {key: _group_of(record.part) for key, record in layout.records.items()}
        self._records: dict[str, dict[str, Record]] = {}  # by group, then by key
        for key, record in layout.records.items():
            self._records.setdefault(self._group_of[key], {})[key] = record
        self._groups: dict[str, _Group] = {}

    def digests(self, part: str) -> list[str]:
        return sorted(self._group(name).digest for name in self._reached({_group_of(part)}))

    def around(self, key: str) -> set[str]:
        """The groups whose facts binding this file's group is likely to read."""
        files = [key]
        for name, module in self._layout.modules.items():
            if name.startswith("/"):  # a scope that all files share
                files += module.files
        return self._reached({self._group_of[file] for file in files}) | {PRELUDE}

    def _reached(self, groups: set[str]) -> set[str]:
        reached, pending = set(groups), list(groups)
        while pending:
            needs = self._group(pending.pop()).needs
            pending += needs - reached
            reached |= needs
        return reached

    def _group(self, name: str) -> _Group:
        if name not in self._groups:
            records = self._records[name]
            modules = self._modules_seen_by(records)
            files = [(key, *_file_as_plain(record)) for key, record in records.items()]
            visible = [(key, _module_as_plain(modules[key])) for key in sorted(modules)]
            feeders = (file for module in modules.values() for file in _feeders(module))
            self._groups[name] = _Group(
                digest=hashlib.sha256(ascii((files, visible)).encode()).hexdigest(),
                needs={self._group_of[file] for file in feeders if file in self._group_of},
            )
        return self._groups[name]

    def _modules_seen_by(self, records: dict[str, Record]) -> dict[str, Module]:
        """Those that the files import, and their children at any depth."""
        modules, seen = self._layout.modules, {}
        pending = [target for record in records.values() for target in record.links.values()]
        while pending:
            key = pending.pop()
            if isinstance(key, str) and key not in seen and key in modules:
                seen[key] = modules[key]
                pending += modules[key].children.values()
        return seen


def _group_of(part: str) -> str:
    group, _ = split_name(part)
    return group


def _file_as_plain(record: Record) -> tuple[object, ...]:
    content = record.content
    return record.place, content.sha256, content.status, sorted(record.links.items())


def _module_as_plain(module: Module) -> object:
    holders = module.holders or {}
    return module.name, module.files, sorted(module.children.items()), sorted(holders.items())


def _feeders(module: Module) -> set[str]:
    return set(module.files).union(*(module.holders or {}).values())
