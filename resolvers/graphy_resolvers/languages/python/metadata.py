"""What a distribution says of itself: its version, its requirements and its files."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Unparsable, parse_toml, string, strings, table
from graphy_resolvers.languages.python.projects import import_name
from graphy_resolvers.languages.python.roots import INITS

_CODE = (".py", ".pyi", ".so", ".pyd")
_FILES = {".dist-info": "METADATA", ".egg-info": "PKG-INFO"}


class Distribution(NamedTuple):
    name: str
    version: str
    requires: Sequence[str]
    root: str  # the folder that its files are in
    record: str  # the folder that lists them. Empty for a project's sources

    @property
    def key(self) -> str:
        return import_name(self.name)

    def requirements(self, markers: Mapping[str, str]) -> Iterator[Requirement]:
        """Those that hold in this environment, without any extra."""
        for line in self.requires:
            with suppress(InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName):
                requirement = Requirement(line)
                if not requirement.marker or requirement.marker.evaluate({**markers, "extra": ""}):
                    yield requirement


def installed_in(disk: Disk, folder: str) -> dict[str, Distribution]:
    """By key."""
    found = {}
    for entry in sorted(disk.entries(folder)):
        file = next((file for suffix, file in _FILES.items() if entry.endswith(suffix)), None)
        if file and (each := _described(disk.text(f"{folder}/{entry}/{file}"), folder)):
            found[each.key] = each._replace(record=f"{folder}/{entry}")
    return found


def of_sources(disk: Disk, folder: str) -> Distribution | None:
    """Of an unpacked sdist, or a checkout."""
    if found := _described(disk.text(f"{folder}/PKG-INFO"), folder):
        return found
    try:
        settings = parse_toml(disk.text(f"{folder}/pyproject.toml") or "")
    except Unparsable:
        return None
    project = table(settings, "project") or table(settings, "tool", "poetry")
    if name := string(project, "name"):
        requires = strings(project, "dependencies")
        return Distribution(name, string(project, "version"), requires, folder, record="")
    return None


def _described(text: str | None, root: str) -> Distribution | None:
    fields, _unparsed = parse_email(text or "")
    if "name" not in fields:
        return None
    requires = fields.get("requires_dist", [])
    return Distribution(fields["name"], fields.get("version", ""), requires, root, record="")


def code_of(disk: Disk, distribution: Distribution) -> list[str]:
    """The outermost packages and modules that are wholly its own, as paths below its root.

    Several distributions share a namespace package, so protobuf has only `google/protobuf`.
    """
    listed = (disk.text(f"{distribution.record}/RECORD") or "").splitlines()
    files = {row[0] for row in csv.reader(listed) if row and row[0].endswith(_CODE)}
    if files:
        inside = (file for file in files if not file.startswith(("..", "/")))
        return sorted({_outermost_package(file, files) for file in inside})
    names = (disk.text(f"{distribution.record}/top_level.txt") or distribution.key).split()
    entries = disk.entries(distribution.root)
    return [entry for name in names for entry in (name, f"{name}.py") if entry in entries]


def _outermost_package(file: str, files: set[str]) -> str:
    names = file.split("/")
    folders = ("/".join(names[:count]) for count in range(1, len(names)))
    return next((each for each in folders if any(f"{each}/{x}" in files for x in INITS)), file)
