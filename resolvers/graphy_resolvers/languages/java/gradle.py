"""What a Gradle build says of its project.

A build script is a program, and is never run. This only picks out what is written in usual ways.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Table, Unparsable, parse_toml, string, table
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.languages.java.projects import Artifact, Dependency, Project, filled

# "com.acme:shop:1.0"
_COORDINATES = re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([^"':@\s]+))?[^"'\s]*["']""")
# group: "com.acme", name: "shop", version: "1.0"
_NAMED = re.compile(
    r"""group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']"""
    r"""(?:\s*,\s*version\s*[:=]\s*["']([^"']+)["'])?"""
)
# val shopVersion = "1.0"
_ASSIGNED = re.compile(
    r"""^[ \t]*(?:val |def |ext\.)?([\w.-]+)\s*=\s*["']?([\w.+-]+)["']?[ \t]*$""", re.MULTILINE
)
# project(":libs:shop"), or projects.libs.shop
_SIBLING = re.compile(
    r"""project\(\s*(?:path\s*[:=]\s*)?["'](?:[\w.:-]*:)?([\w.-]+)["']"""
    r"|\bprojects\.(?:\w+\.)*(\w+)"
)
_ROOT_NAME = re.compile(r"""rootProject\.name\s*=\s*["']([^"']+)""")
_WITH_PROPERTIES = ("build.gradle", "build.gradle.kts", "gradle.properties")
_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_CATALOG = "gradle/libs.versions.toml"


def read_gradle(disk: Disk, path: str, report: Callable[[str], None]) -> Project:
    folder = posixpath.dirname(path)
    artifacts = list(artifacts_in(disk.text(path) or ""))
    properties = properties_around(disk, folder)
    for above in upward(folder):
        if "gradle" in disk.entries(above):
            artifacts += _catalog(disk, posixpath.join(above, _CATALOG), report)
    name = posixpath.basename(folder)
    for text in _texts(disk, folder, _SETTINGS):
        if named := _ROOT_NAME.search(text):
            name = named[1]
    dependencies = [
        Dependency(each._replace(version=filled(each.version, properties))) for each in artifacts
    ]
    return Project(Artifact("", name, properties.get("version", "")), dependencies, managed={})


def properties_around(disk: Disk, folder: str) -> dict[str, str]:
    properties: dict[str, str] = {}
    for above in upward(folder):
        for text in _texts(disk, above, _WITH_PROPERTIES):
            properties = dict(_ASSIGNED.findall(text)) | properties
    return properties


def _texts(disk: Disk, folder: str, names: tuple[str, ...]) -> Iterator[str]:
    for name in names:
        if name in disk.entries(folder):
            yield disk.text(posixpath.join(folder, name)) or ""


def artifacts_in(script: str) -> Iterator[Artifact]:
    for pattern in (_COORDINATES, _NAMED):
        for match in pattern.finditer(script):
            yield Artifact(*match.groups(""))
    for match in _SIBLING.finditer(script):
        yield Artifact(group="", name=match[1] or match[2])


def _catalog(disk: Disk, path: str, report: Callable[[str], None]) -> Iterator[Artifact]:
    try:
        catalog = parse_toml(disk.text(path) or "")
    except Unparsable as error:
        report(f"{path} cannot be parsed: {error}")
        return
    for alias, library in table(catalog, "libraries").items():
        artifact = catalogued(library, table(catalog, "versions"))
        if artifact.group and artifact.name:
            yield artifact
        else:
            report(f"{path} does not give the group and the name of {alias}")


def catalogued(library: Any, versions: Table) -> Artifact:
    """Either `"group:name:version"`, or a table such as `{module = "g:n", version.ref = "v"}`."""
    coordinates = string(library) or string(library, "module")
    coordinates = coordinates or f"{string(library, 'group')}:{string(library, 'name')}"
    group, _, rest = coordinates.partition(":")
    name, _, rest = rest.partition(":")
    version = rest.partition(":")[0] or _version(table(library).get("version"))
    shared = versions.get(string(library, "version", "ref"))
    return Artifact(group, name, version or _version(shared))


def _version(written: Any) -> str:
    """Either a string, or a table such as `{strictly = "[1, 2[", prefer = "1.5"}`."""
    said = (string(written, key) for key in ("prefer", "strictly", "require"))
    return string(written) or next(filter(None, said), "")
