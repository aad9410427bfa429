"""What a package of the ring is bound against: all that its imports can lead to. It keys the cached shards."""

from __future__ import annotations

import hashlib

from graphy.build.state import Layout, Record
from graphy.store.parts import split_name
from graphy_resolvers.binding.layout import PRELUDE, Module


class Closures:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._group_of = {key: split_name(record.part)[0] for key, record in layout.records.items()}
        self._members: dict[str, list[tuple[str, Record]]] = {}
        for key, record in layout.records.items():
            self._members.setdefault(self._group_of[key], []).append((key, record))
        self._described: dict[str, tuple[str, set[str]]] = {}

    def digests(self, part: str) -> list[str]:
        return sorted(
            digest for digest, _ in map(self._describe, self._reached({split_name(part)[0]}))
        )

    def around(self, key: str) -> set[str]:
        """The groups whose facts binding this file's group is likely to read."""
        shared = (
            file
            for name, module in self._layout.modules.items()
            if name[0] == "/"
            for file in module.files
        )
        return self._reached({self._group_of[file] for file in (key, *shared)}) | {PRELUDE}

    def _reached(self, groups: set[str]) -> set[str]:
        reached, pending = set(groups), list(groups)
        while pending:
            _, needed = self._describe(pending.pop())
            pending += needed - reached
            reached |= needed
        return reached

    def _describe(self, group: str) -> tuple[str, set[str]]:
        """A digest of the group's files and of the modules that they can see, and the groups that feed those."""
        if group not in self._described:
            members, modules = self._members[group], self._layout.modules
            files = [
                (key, r.place, r.content.sha256, r.content.status, sorted(r.links.items()))
                for key, r in members
            ]
            pending = [target for _, record in members for target in record.links.values()]
            seen: set[str] = set()
            while pending:
                if isinstance(key := pending.pop(), str) and key not in seen and key in modules:
                    seen.add(key)
                    pending += modules[key].children.values()
            visible = [(key, _in_order(modules[key])) for key in sorted(seen)]
            feeders = (file for key in seen for file in _feeders(modules[key]))
            needed = {self._group_of[file] for file in feeders if file in self._group_of}
            self._described[group] = (
                hashlib.sha256(ascii((files, visible)).encode()).hexdigest(),
                needed,
            )
        return self._described[group]


def _in_order(module: Module) -> object:
    return (
        module.name,
        module.files,
        sorted(module.children.items()),
        sorted((module.holders or {}).items()),
    )


def _feeders(module: Module) -> set[str]:
    return set(module.files).union(*(module.holders or {}).values())
