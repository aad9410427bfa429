"""What a project offers to its files without an import, as its folders and settings say."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphy_producers import typescript as t
from graphy_producers.typescript.casing import camel_case, pascal_case
from graphy_resolvers.kits import globs
from graphy_resolvers.kits.folders import below
from graphy_resolvers.languages.typescript import suffixes

_AFTER_ANY_NAME = chr(0x10FFFF)
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")
_MODE = re.compile(r"(?:\.(?:client|server|global|island))+$")
_NOT_SCANNED = re.compile(r"\.(?:test|spec|stories)\.\w+$|(?:^|/)-[^/]*$")
_WILDCARD = re.compile(r"[*?{]")


@dataclass
class Offers:
    """Where two offer one name, the first counts."""

    folder: str  # from which packages are sought
    scanned: list[list[str]] = field(default_factory=list)
    """Files whose exports are all offered, in groups of equal rank."""
    defaults: dict[str, str] = field(default_factory=dict)  # files, by their default export's name
    listed: dict[str, str] = field(default_factory=dict)  # specifiers, by the name of an export
    presets: dict[str, str] = field(default_factory=dict)  # likewise, and weaker than `scanned`
    packages: list[str] = field(default_factory=list)  # all of whose exports are offered
    registered: dict[str, dict[str, str]] = field(default_factory=dict)  # files, by kind and name
    built_in_components: dict[str, str] = field(default_factory=dict)  # packages, by name
    plugins: list[str] = field(default_factory=list)

    def scan(self, files: Iterable[str]) -> None:
        scripts = [path for path in files if suffixes.suffix_of(path)]
        self.scanned.append(scripts)
        for path in scripts:
            folder, name = posixpath.split(suffixes.stem_of(path))
            self.defaults.setdefault(camel_case(_unless_index(name, folder)), path)

    def register(self, kind: str, name: str, file: str) -> None:
        self.registered.setdefault(kind, {}).setdefault(name, file)

    def register_components(
        self, files: Iterable[str], folder: str, prefix: str = "", with_path: bool = True
    ) -> None:
        for path in files:
            if not suffixes.is_declaration(path):
                name = _component_name(below(folder, path), prefix, with_path)
                self.register(t.COMPONENT, name, path)


class OwnFiles:
    def __init__(self, files: Sequence[str]) -> None:
        """They are sorted."""
        self._files = files

    def below(self, folder: str) -> list[str]:
        start, files = f"{folder}/" if folder else "", self._files
        near = files[bisect_left(files, start) : bisect_left(files, start + _AFTER_ANY_NAME)]
        return [path for path in near if not _NOT_SCANNED.search(path)]

    def directly_in(self, folder: str) -> list[str]:
        return [path for path in self.below(folder) if posixpath.dirname(path) == folder]

    def named_by(self, pattern: str) -> list[str]:
        """A folder stands for the files directly in it, and `folder/**` for all below it."""
        folder = posixpath.dirname(globs.fixed_start(pattern))
        if not _WILDCARD.search(pattern):
            beside = self.directly_in(posixpath.dirname(pattern))
            return self.directly_in(pattern) or [path for path in beside if path == pattern]
        patterns = (pattern, f"{pattern}/*")
        return [
            path
            for path in self.below(folder)
            if any(globs.matches(each, path, globs.Syntax.SHELL) for each in patterns)
        ]


def bare_name(path: str) -> str:
    """`Map.client.vue` is `Map`."""
    return _MODE.sub("", suffixes.module_stem_of(path))


def _unless_index(name: str, folder: str) -> str:
    return posixpath.basename(folder) if name == "index" else name


def _component_name(path: str, prefix: str, with_path: bool) -> str:
    """`base/form/FormInput.vue` is `BaseFormInput`: words that the file repeats count once."""
    folder, name = posixpath.split(bare_name(path))
    if with_path:
        steps = [step for step in folder.split("/") if not step.startswith("(")]
        before = _WORD.findall(" ".join([prefix, *steps]))
        own = [] if name.lower() == "index" else _WORD.findall(name)
    else:
        before, own = _WORD.findall(prefix), _WORD.findall(_unless_index(name, folder))
    for start in range(len(before)):
        repeated = [word.lower() for word in before[start:]]
        if repeated == [word.lower() for word in own[: len(repeated)]]:
            return pascal_case(" ".join([*before[:start], *own]))
    return pascal_case(" ".join([*before, *own]))


def as_list(value: Any) -> list[Any]:
    """Settings give one thing, or a list of them."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]
