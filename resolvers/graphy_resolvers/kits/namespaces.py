"""Scopes that are named by what files declare, and not by where they lie, as Java's packages are.

If the projects `shop` and `demo` both declare `com.acme.Main`, each must see its own. So each file
has a home, such as its project, and each home has its own view of the scope `com.acme`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from graphy_producers.facts import TYPE_SPACE
from graphy_resolvers.binding.layout import Module, Target

# Homes, in groups. A name means what the first group that has it declares.
Tiers: TypeAlias = Sequence[Sequence[str]]
_FilesByHome: TypeAlias = dict[str, list[str]]


class Namespaces:
    def __init__(self, prefix: str, modules: dict[str, Module]) -> None:
        self._prefix = prefix
        self._modules = modules
        self._declared: dict[str, dict[str, _FilesByHome]] = {}  # by namespace, then by name
        self._children: dict[str, set[str]] = {}
        self._keys: dict[tuple[str, str], str | None] = {}  # by namespace and viewer
        self._views: dict[str, list[str]] = {}  # the keys of each namespace's distinct views

    def add(self, namespace: str, names: Iterable[str], file: str, home: str) -> None:
        """Add all of a namespace's files before it is viewed from a home that can see them."""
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
        if (namespace, viewer) in self._keys:
            return self._keys[namespace, viewer]
        children: dict[str, Target] = {}
        for name in sorted(filter(is_member, self._children.get(namespace, ()))):
            inner = f"{namespace}.{name}".removeprefix(".")
            if child := self.view(inner, viewer, tiers, is_member):
                children[TYPE_SPACE + name] = child
        holders = self._holders(namespace, tiers)
        key = None
        if holders or children:
            key = self._key_of(Module(namespace, (), children, holders), viewer)
        self._keys[namespace, viewer] = key
        return key

    def _holders(self, namespace: str, tiers: Tiers) -> dict[str, tuple[str, ...]]:
        holders = {}
        for name, files_by_home in sorted(self._declared.get(namespace, {}).items()):
            for tier in tiers:
                if files := [file for home in tier for file in files_by_home.get(home, ())]:
                    holders[name] = tuple(files)
                    break
        return holders

    def _key_of(self, module: Module, viewer: str) -> str:
        """Homes that see the same share one module."""
        views = self._views.setdefault(module.name, [])
        for key in views:
            if self._modules[key] == module:
                return key
        key = f"{self._prefix}:{module.name}@{viewer}"
        views.append(key)
        self._modules[key] = module
        return key
