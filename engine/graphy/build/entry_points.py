"""Finds the entry points by which languages and frameworks register, in graphy's own environment.

`importlib.metadata` would also look in the working directory and on `PYTHONPATH`, where the eaten
repo may be, and importing it takes longer than a walk does.
"""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple

import graphy

LANGUAGES: Final = "graphy.languages"
FRAMEWORKS: Final = "graphy.frameworks"
_OURS: Final = "graphy_estate"


class EntryPoint(NamedTuple):
    group: str
    name: str
    reference: str  # as `toy.language:LANGUAGE`
    metadata: str  # the path of its distribution's `.dist-info` folder

    @property
    def distribution(self) -> str:
        return _distribution_of(self.metadata)

    @property
    def is_built_in(self) -> bool:
        return self.distribution == _OURS


@cache
def installed() -> tuple[EntryPoint, ...]:
    """Ours come first. The order does not depend on where the others are installed."""
    found = [each for metadata in _distributions() for each in _declared_in(metadata)]
    return tuple(sorted(found, key=lambda each: (not each.is_built_in, each.group, each.name)))


def own_folders() -> list[str]:
    """Where the packages of graphy's environment are installed, in the order of `sys.path`."""
    beside_graphy = os.path.dirname(os.path.dirname(graphy.__file__))
    standard = {*site.getsitepackages(), site.getusersitepackages(), beside_graphy}
    given = {os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep)}
    return [
        folder
        for folder in dict.fromkeys(sys.path)
        # A `.pth` file may lay one environment over another, as `uv run --with` does.
        if folder in standard or (folder.endswith("-packages") and folder not in given)
    ]


def _distributions() -> list[str]:
    """The metadata folder of each. As with imports, the first of a name hides the others."""
    by_name: dict[str, str] = {}
    for folder in own_folders():
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for name in names:
            if name.endswith(".dist-info"):
                by_name.setdefault(_distribution_of(name), os.path.join(folder, name))
    return list(by_name.values())


def _distribution_of(metadata: str) -> str:
    return os.path.basename(metadata).partition("-")[0].lower()


def _declared_in(metadata: str) -> Iterator[EntryPoint]:
    try:
        with open(os.path.join(metadata, "entry_points.txt"), "rb") as stream:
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
