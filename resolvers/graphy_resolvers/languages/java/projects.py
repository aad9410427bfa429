"""What Maven's and Gradle's project files say: a project's name, and which artifacts it depends on."""

from __future__ import annotations

import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from graphy_resolvers.binding.layout import Disk

_PROPERTY = re.compile(r"\$\{?([\w.-]+)\}?")
_COORDINATES = re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([^"':@\s]+))?[^"'\s]*["']""")
_NAMED = re.compile(
    r"""group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']"""
    r"""(?:\s*,\s*version\s*[:=]\s*["']([^"']+)["'])?"""
)
_ASSIGNED = re.compile(
    r"""^[ \t]*(?:val |def |ext\.)?([\w.-]+)\s*=\s*["']?([\w.+-]+)["']?[ \t]*$""", re.MULTILINE
)
_SIBLING = re.compile(
    r"""project\(\s*(?:path\s*[:=]\s*)?["'](?:[\w.:-]*:)?([\w.-]+)["']|\bprojects\.(?:\w+\.)*(\w+)"""
)
_ROOT_NAME = re.compile(r"""rootProject\.name\s*=\s*["']([^"']+)""")
_MAX_PARENTS = 20


class Artifact(NamedTuple):
    group: str
    name: str
    version: str = ""  # empty where the files do not say


class Dependency(NamedTuple):
    artifact: Artifact
    is_passed_on: bool = True  # to whoever depends on the project


class Project(NamedTuple):
    artifact: Artifact
    dependencies: list[Dependency]
    managed: dict[tuple[str, str], str]  # the versions that it prescribes


class _Pom(NamedTuple):
    artifact: Artifact
    properties: dict[str, str]
    dependencies: list[dict[str, str]]
    managed: list[dict[str, str]]


_NO_POM = _Pom(Artifact("", ""), {}, [], [])


class Projects:
    def __init__(
        self, disk: Disk, report: Callable[[str], None], find_pom: Callable[[Artifact], str | None]
    ) -> None:
        self._disk, self._report, self._find_pom = disk, report, find_pom
        self._poms: dict[str, _Pom] = {}
        self._projects: dict[str, Project] = {}

    def read(self, path: str) -> Project:
        if path not in self._projects:
            self._projects[path] = Project(_NO_POM.artifact, [], {})  # in case it imports itself
            self._projects[path] = (
                self._of_maven(path) if path.endswith(("xml", "pom")) else self._of_gradle(path)
            )
        return self._projects[path]

    def _of_maven(self, path: str) -> Project:
        pom = self._inherited(path, _MAX_PARENTS)
        group, name, version = pom.artifact
        known = pom.properties | {
            "project.groupId": group,
            "project.artifactId": name,
            "project.version": version,
        }

        def artifact(fields: dict[str, str]) -> Artifact:
            return Artifact(
                *[
                    _filled(fields.get(key, ""), known)
                    for key in ("groupId", "artifactId", "version")
                ]
            )

        managed: dict[tuple[str, str], str] = {}
        for fields in pom.managed:
            each = artifact(fields)
            if fields.get("scope") != "import":
                managed[each.group, each.name] = each.version
            elif bom := self._find_pom(each):
                managed = self.read(bom).managed | managed
        dependencies = []
        for fields in pom.dependencies:
            each = artifact(fields)
            is_passed_on = (
                fields.get("scope", "compile") in ("compile", "runtime")
                and fields.get("optional") != "true"
            )
            each = each._replace(version=each.version or managed.get((each.group, each.name), ""))
            dependencies.append(Dependency(each, is_passed_on))
        return Project(
            Artifact(*[_filled(each, known) for each in pom.artifact]), dependencies, managed
        )

    def _inherited(self, path: str, depth: int) -> _Pom:
        """With all that its parents give it."""
        if path in self._poms:
            return self._poms[path]
        try:
            root = ElementTree.fromstring(
                re.sub(r"\A\s*<\?xml.*?\?>", "", self._disk.text(path) or "<project/>")
            )
        except ElementTree.ParseError as error:
            if not posixpath.isabs(path):
                self._report(f"{path} cannot be parsed: {error}")
            return _NO_POM
        own, parent = _fields(root), _fields(root.find("{*}parent"))
        named = Artifact(*[parent.get(key, "") for key in ("groupId", "artifactId", "version")])
        above = (
            self._parent(path, named, parent.get("relativePath", ".."), depth - 1)
            if parent and depth
            else _NO_POM
        )
        listed = [
            [*map(_fields, root.iterfind(f"{place}{{*}}dependencies/{{*}}dependency"))]
            for place in ("", "{*}dependencyManagement/")
        ]
        self._poms[path] = _Pom(
            Artifact(
                own.get("groupId", named.group),
                own.get("artifactId", ""),
                own.get("version", named.version),
            ),
            above.properties
            | _fields(root.find("{*}properties"))
            | {"project.parent.version": named.version},
            [*listed[0], *above.dependencies],
            [*above.managed, *listed[1]],
        )
        return self._poms[path]

    def _parent(self, path: str, named: Artifact, relative: str, depth: int) -> _Pom:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        beside = beside if beside.endswith(".xml") else posixpath.normpath(f"{beside}/pom.xml")
        is_in_repo = relative and not beside.startswith(("..", "/")) and not posixpath.isabs(path)
        if is_in_repo and (pom := self._inherited(beside, depth)).artifact.name == named.name:
            return pom
        return self._inherited(found, depth) if (found := self._find_pom(named)) else _NO_POM

    def _of_gradle(self, path: str) -> Project:
        """A build script is a program, so this only picks out what is written in the usual ways."""
        folder, text = posixpath.dirname(path), self._disk.text(path) or ""
        name = posixpath.basename(folder)
        known: dict[str, str] = {}
        artifacts = [
            Artifact(*match.groups(""))
            for pattern in (_COORDINATES, _NAMED)
            for match in pattern.finditer(text)
        ]
        artifacts += [Artifact("", "".join(match.groups(""))) for match in _SIBLING.finditer(text)]
        for above in _with_parents(folder):
            entries = self._disk.entries(above)
            for file in sorted(
                entries.keys() & {"gradle.properties", "build.gradle", "build.gradle.kts"}
            ):
                known = (
                    dict(_ASSIGNED.findall(self._disk.text(posixpath.join(above, file)) or ""))
                    | known
                )
            if "gradle" in entries:
                artifacts += self._catalog(posixpath.join(above, "gradle/libs.versions.toml"))
        for file in sorted(
            self._disk.entries(folder).keys() & {"settings.gradle", "settings.gradle.kts"}
        ):
            if named := _ROOT_NAME.search(self._disk.text(posixpath.join(folder, file)) or ""):
                name = named[1]
        dependencies = [
            Dependency(each._replace(version=_filled(each.version, known))) for each in artifacts
        ]
        return Project(Artifact("", name, known.get("version", "")), dependencies, {})

    def _catalog(self, path: str) -> list[Artifact]:
        found = []
        try:
            catalog: dict[str, Any] = tomllib.loads(self._disk.text(path) or "")
            for library in catalog.get("libraries", {}).values():
                fields = {"module": library} if isinstance(library, str) else library
                version = fields.get("version", "")
                if isinstance(version, dict):
                    version = catalog.get("versions", {}).get(version.get("ref"), "")
                group, name, *rest = (
                    fields.get("module") or f"{fields['group']}:{fields['name']}"
                ).split(":")
                found.append(
                    Artifact(
                        group,
                        name,
                        rest[0] if rest else version if isinstance(version, str) else "",
                    )
                )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            self._report(f"{path} cannot be parsed: {error}")
        return found


def _fields(element: ElementTree.Element | None) -> dict[str, str]:
    return {
        each.tag.rpartition("}")[2]: (each.text or "").strip()
        for each in (() if element is None else element)
    }


def _filled(text: str, properties: dict[str, str]) -> str:
    """Empty if it needs a property that is not known."""
    for _ in range(5):
        text = _PROPERTY.sub(lambda match: properties.get(match[1], match[0]), text)[:200]
    return "" if "$" in text else text


def _with_parents(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""
