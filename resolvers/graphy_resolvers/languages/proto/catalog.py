"""The keys under which code finds a `.proto` file: the places where protoc puts what it generates.

A file `api/till.proto` of the package `shop.v1` has the keys `stem till`, `package shop.v1`,
`java shop.v1`, `java shop.v1.Till`, `csharp Shop.V1`, `go api`, and one for each definition.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from graphy_producers import proto as p

STEM: Final = "stem "
PACKAGE: Final = "package "
JAVA: Final = "java "
CSHARP: Final = "csharp "
GO: Final = "go "  # then a whole import path, or the last part of one that the file leaves open
DEFINES: Final = "defines "  # then the full name of a top-level definition
SERVICE: Final = "service "  # then its name, without the package

_START_OF_WORD = re.compile(r"(?:^|[^A-Za-z0-9.]+|(?<=[0-9.]))([A-Za-z])")


class Heading(NamedTuple):
    """What one file declares."""

    path: str
    settings: dict[str, str]  # its package and its options
    kinds: dict[str, str]  # of its top-level definitions, by name

    @staticmethod
    def of(path: str, declared: Sequence[str]) -> Heading:
        heading = Heading(path, {}, {})
        for entry in declared:
            word, _, value = entry.partition(" ")
            if word in (p.MESSAGE, p.ENUM, p.SERVICE):
                heading.kinds[value] = word
            else:
                heading.settings[word] = value
        return heading

    @property
    def package(self) -> str:
        return self.settings.get(p.PACKAGE, "")

    @property
    def stem(self) -> str:
        return posixpath.basename(self.path).removesuffix(".proto")

    @property
    def full_names(self) -> list[str]:
        return [dotted(self.package, name) for name in self.kinds]

    def keys(self) -> Iterator[str]:
        java_package = self.settings.get(p.JAVA_PACKAGE, self.package)
        yield key_of_stem(self.stem)
        yield PACKAGE + self.package
        yield JAVA + java_package
        yield JAVA + dotted(java_package, self._java_outer_class())
        yield CSHARP + self.settings.get(p.CSHARP_NAMESPACE, _in_pascal_case(self.package))
        yield from (GO + each for each in self._go_packages() if each)
        yield from (DEFINES + name for name in self.full_names)
        yield from (SERVICE + name for name, kind in self.kinds.items() if kind == p.SERVICE)

    def _java_outer_class(self) -> str:
        name = _in_pascal_case(self.stem.replace(".", "_"))
        default = f"{name}OuterClass" if name in self.kinds else name
        return self.settings.get(p.JAVA_OUTER_CLASS, default)

    def _go_packages(self) -> list[str]:
        """With `paths=source_relative`, the code is put beside the file, whatever that says."""
        path = self.settings.get(p.GO_PACKAGE, "").partition(";")[0].strip("./")
        folder = posixpath.basename(posixpath.dirname(self.path))
        return [path, posixpath.basename(path), folder]


def dotted(above: str, name: str) -> str:
    return f"{above}.{name}" if above else name


def key_of_stem(stem: str) -> str:
    """The name of a Python module cannot have the `-` that the file's has."""
    return STEM + stem.replace("-", "_").lower()


def enclosing_keys(key: str) -> Iterator[str]:
    """`java shop` and `java shop.v1`, for the second. Other keys are not nested."""
    space, _, name = key.partition(" ")
    if f"{space} " in (PACKAGE, JAVA, CSHARP):
        while name:
            yield f"{space} {name}"
            name = name.rpartition(".")[0]


def _in_pascal_case(name: str) -> str:
    return _START_OF_WORD.sub(lambda start: start[1].upper(), name)
