"""Scopes that are named by what files declare, and not by where they lie: Java's packages and C#'s namespaces.

Each file has a home, such as its project. Where two homes declare one name, each home has its own view of the scope.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from graphy_producers.facts import TYPE_SPACE
from graphy_resolvers.binding.layout import Module, Target

Tiers = Sequence[
    Sequence[str]
]  # homes, in groups. A name means what the first group that has it declares.


class Namespaces:
    def __init__(self, prefix: str, modules: dict[str, Module]) -> None:
        self._prefix = prefix
        self._modules = modules
        self._declared: dict[
            str, dict[str, dict[str, list[str]]]
        ] = {}  # namespace -> name -> home -> files
        self._children: dict[str, set[str]] = {}
        self._keys: dict[tuple[str, str], str | None] = {}
        self._views: dict[str, list[str]] = {}

    def add(self, namespace: str, names: Iterable[str], file: str, home: str) -> None:
        """All of a namespace's files must be added before it is first viewed from a home that can see them."""
        declared = self._declared.setdefault(namespace, {})
        for name in names:
            declared.setdefault(name, {}).setdefault(home, []).append(file)
        while namespace:
            namespace, _, last = namespace.rpartition(".")
            self._children.setdefault(namespace, set()).add(last)

    def earlier(self, namespace: str, names: Iterable[str], home: str) -> list[str]:
        """The files of this home, added so far, that declare any of these names."""
        declared = self._declared.get(namespace, {})
        return sorted({file for name in names for file in declared.get(name, {}).get(home, ())})

    def view(
        self, namespace: str, viewer: str, tiers: Tiers, is_member: Callable[[str], bool]
    ) -> str | None:
        """The key of the module that a home sees, or None if it sees nothing there.

        `is_member` says whether a namespace of this name can be reached as a member of its parent.
        """
        if (namespace, viewer) not in self._keys:
            holders = {}
            for name, homes in sorted(self._declared.get(namespace, {}).items()):
                found = ([file for home in tier for file in homes.get(home, ())] for tier in tiers)
                if files := next(filter(None, found), None):
                    holders[name] = tuple(files)
            children: dict[str, Target] = {}
            for name in sorted(filter(is_member, self._children.get(namespace, ()))):
                if child := self.view(
                    f"{namespace}.{name}".removeprefix("."), viewer, tiers, is_member
                ):
                    children[TYPE_SPACE + name] = child
            module = Module(namespace, (), children, holders)
            self._keys[namespace, viewer] = (
                self._kept(module, viewer) if holders or children else None
            )
        return self._keys[namespace, viewer]

    def _kept(self, module: Module, viewer: str) -> str:
        """Homes that see the same share one module."""
        keys = self._views.setdefault(module.name, [])
        key = next((key for key in keys if self._modules[key] == module), None)
        if key is None:
            keys.append(key := f"{self._prefix}:{module.name}@{viewer}")
            self._modules[key] = module
        return key
