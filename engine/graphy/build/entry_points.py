"""Finds the entry points by which languages and frameworks register, in graphy's own environment.

`importlib.metadata` would also look in the working directory and on `PYTHONPATH`, where the eaten
repo may be, and importing it takes longer than a walk does.
"""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Final, NamedTuple

import graphy

LANGUAGES: Final = "graphy.languages"
FRAMEWORKS: Final = "graphy.frameworks"
OURS: Final = "graphy_estate"


class EntryPoint(NamedTuple):
    group: str
    name: str
    reference: str  # as `toy.language:LANGUAGE`
    metadata: str  # the path of its distribution's `.dist-info` folder

    @property
    def distribution(self) -> str:
        return _distribution_of(os.path.basename(self.metadata))

    @property
    def package(self) -> str:
        """The top package of its module."""
        return self.reference.partition(":")[0].partition(".")[0]

    @property
    def is_built_in(self) -> bool:
        return self.distribution == OURS


@cache
def installed() -> tuple[EntryPoint, ...]:
    """As they were when this process first asked."""
    return scan()


def scan() -> tuple[EntryPoint, ...]:
    """Ours come first. The order does not depend on where the others are installed."""
    found = [each for metadata in distributions().values() for each in _declared_in(metadata)]
    return tuple(sorted(found, key=lambda each: (not each.is_built_in, each.group, each.name)))


@contextmanager
def own_imports_only() -> Iterator[None]:
    """So that a file of the eaten repo cannot stand in for a plugin's module of the same name."""
    whole = sys.path
    sys.path = _own_import_path()
    try:
        yield
    finally:
        sys.path = whole


def package_folders() -> list[str]:
    """Where the packages of graphy's environment are installed, in the order of the search."""
    standard = _standard_folders()
    # A `.pth` file may lay one environment over another, as `uv run --with` does.
    return [each for each in _own_import_path() if each in standard or each.endswith("-packages")]


def distributions() -> dict[str, str]:
    """Each one's metadata folder, by its name. As with imports, the first hides its namesakes."""
    by_name: dict[str, str] = {}
    for folder in package_folders():
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for name in names:
            if name.endswith(".dist-info"):
                by_name.setdefault(_distribution_of(name), f"{folder}/{name}")
    return by_name


def _own_import_path() -> list[str]:
    """The script's folder, the working directory and `PYTHONPATH` precede the standard library."""
    library = os.path.dirname(os.__file__)
    start = sys.path.index(library) if library in sys.path else len(sys.path)
    standard = _standard_folders()
    own = [*(each for each in sys.path[:start] if each in standard), *sys.path[start:]]
    return [each for each in dict.fromkeys(own) if os.path.isabs(each)]


def _standard_folders() -> set[str]:
    beside_graphy = os.path.dirname(os.path.dirname(graphy.__file__))
    return {*site.getsitepackages(), site.getusersitepackages(), beside_graphy}


def _distribution_of(folder_name: str) -> str:
    """`graphy_toy` for `graphy_toy-1.0.dist-info`."""
    return folder_name.partition("-")[0].lower().replace(".", "_")


def _declared_in(metadata: str) -> Iterator[EntryPoint]:
    try:
        with open(f"{metadata}/entry_points.txt", "rb", buffering=0) as stream:
            data = stream.read()
    except OSError:  # most have none
        return
    if b"[graphy." not in data:
        return
    group = ""
    for line in map(str.strip, data.decode(errors="replace").splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif group in (LANGUAGES, FRAMEWORKS) and "=" in line and not line.startswith(("#", ";")):
            name, _, reference = line.partition("=")
            reference, _, _extras = reference.partition("[")
            yield EntryPoint(group, name.strip(), reference.replace(" ", ""), metadata)
