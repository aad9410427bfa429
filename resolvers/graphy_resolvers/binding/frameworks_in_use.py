"""Which frameworks a repo uses: those of which it imports a package, or is one itself.

The answer is a module of the layout, so the binder's reads of it are recorded like any other.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import ids
from graphy_resolvers.binding.layout import OWN, Module, Place, Target

if TYPE_CHECKING:
    from graphy_resolvers.binding.rules import FrameworkRules

# It has a child for each framework in use, whose holders are the files that import it.
IN_USE: Final = "/frameworks"

_REGISTRY = re.compile(r"^\w+:(?://[^/]+/)?")
_END_OF_NAME = re.compile(r"(?<=.)[./@]|$")


class Importer(NamedTuple):
    key: str
    place: Place
    specifiers: Sequence[str]
    links: Mapping[str, Target]


def key_of(place: Place, framework_name: str) -> str:
    """Each member of a tenant has frameworks of its own."""
    return f"{place.member}/{framework_name}"


def modules(
    files: Iterable[Importer],
    located: Mapping[str, Module],
    frameworks_of: Callable[[str], Sequence[FrameworkRules]],
) -> dict[str, Module]:
    """`frameworks_of` takes the language of a file's place."""
    finders: dict[str, _Finder] = {}
    marked: dict[str, list[FrameworkRules]] = {}
    standard: dict[str, list[str]] = {}  # by language
    importers: dict[str, list[str]] = {}
    hops: dict[str, int] = {}
    own = sorted((file for file in files if file.place.origin == OWN), key=lambda file: file.key)
    for file in own:
        language = file.place.language
        if language not in finders:
            with_rules = [each for each in frameworks_of(language) if each.rules or each.tables]
            finders[language] = _Finder(with_rules)
            for framework in with_rules:
                hops[framework.name] = framework.hops
                if framework.is_standard:
                    standard.setdefault(language, []).append(framework.name)
                for folder in framework.folders:
                    marked.setdefault(folder, []).append(framework)
        for name in finders[language].used_by(file):
            importers.setdefault(key_of(file.place, name), []).append(file.key)
        for name in standard.get(language, ()):
            importers.setdefault(key_of(file.place, name), [])
    for folder, frameworks in marked.items():
        for file in own:
            if f"/{folder}/" in f"/{file.key}":
                for framework in frameworks:
                    importers.setdefault(key_of(file.place, framework.name), [])
    if not importers:
        return {}
    for key, keys in importers.items():
        if count := hops[key.rpartition("/")[2]]:
            importers[key] = _with_their_importers(keys, own, located, count)
    children: dict[str, Target] = dict.fromkeys(sorted(importers), IN_USE)
    holders = {key: tuple(importers[key]) for key in children}
    return {IN_USE: Module(IN_USE, (), children, holders)}


def _with_their_importers(
    keys: list[str], own: Sequence[Importer], located: Mapping[str, Module], hops: int
) -> list[str]:
    found = set(keys)
    for _ in range(hops):
        found |= {
            file.key
            for file in own
            for target in file.links.values()
            if isinstance(target, str) and target in located
            if not found.isdisjoint(located[target].files)
        }
    return sorted(found)


class _Finder:
    """Of one language's frameworks."""

    def __init__(self, frameworks: Iterable[FrameworkRules]) -> None:
        self._by_package: dict[str, list[str]] = {}
        for framework in frameworks:
            for package in framework.packages:
                self._by_package.setdefault(package, []).append(framework.name)
        self._by_specifier: dict[str, list[str]] = {}

    def used_by(self, file: Importer) -> set[str]:
        names: set[str] = set()
        for specifier in (ids.package_of(file.place.corpus), *file.specifiers):
            if specifier not in self._by_specifier:
                self._by_specifier[specifier] = [
                    name
                    for package in _enclosing_packages(specifier)
                    for name in self._by_package.get(package, ())
                ]
            names.update(self._by_specifier[specifier])
        return names


def without_registry(path: str) -> str:
    """Deno imports the package `knex` as `npm:knex` or `https://esm.sh/knex`."""
    return _REGISTRY.sub("", path)


def _enclosing_packages(specifier: str) -> Iterator[str]:
    """For `npm:@scope/name@2`: `@scope`, `@scope/name` and `@scope/name@2`."""
    path = without_registry(specifier)
    return (path[: end.start()] for end in _END_OF_NAME.finditer(path))
