"""What a pom.xml says of its project, with all that its parents and imported BOMs give it."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Unparsable, parse_xml, texts_by_tag
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.java.projects import (
    NO_PROJECT,
    Artifact,
    Dependency,
    Project,
    filled,
)

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_MAX_PARENTS = 20
_DEPENDENCIES = "{*}dependencies/{*}dependency"
_MANAGED = "{*}dependencyManagement/" + _DEPENDENCIES
_Fields: TypeAlias = dict[str, str]  # the text of each child of an element


class _Pom(NamedTuple):
    """As it is written: no property is filled in, since a child may give it another value."""

    artifact: Artifact
    properties: dict[str, str]
    dependencies: list[_Fields]
    managed: list[_Fields]


_NO_POM = _Pom(Artifact("", ""), properties={}, dependencies=[], managed=[])


class Poms:
    def __init__(
        self, disk: Disk, report: Callable[[str], None], find_pom: Callable[[Artifact], str | None]
    ) -> None:
        self._disk = disk
        self._report = report
        self._find_pom = find_pom
        self._poms: dict[str, _Pom] = {}
        self._projects: dict[str, Project] = {}

    def read(self, path: str) -> Project:
        if path not in self._projects:
            self._projects[path] = NO_PROJECT  # in case it imports itself
            self._projects[path] = self._project(self._inherited(path, _MAX_PARENTS))
        return self._projects[path]

    def properties(self, path: str) -> dict[str, str]:
        return _all_properties(self._inherited(path, _MAX_PARENTS))

    def _project(self, pom: _Pom) -> Project:
        properties = _all_properties(pom)

        def resolved(written: Artifact) -> Artifact:
            return Artifact(*[filled(part, properties) for part in written])

        managed: dict[Artifact, str] = {}
        for fields in pom.managed:
            artifact = resolved(_artifact(fields))
            if fields.get("scope") != "import":
                managed[artifact.unversioned] = artifact.version
            elif bom := self._find_pom(artifact):
                managed = self.read(bom).managed | managed
        dependencies = []
        for fields in pom.dependencies:
            artifact = resolved(_artifact(fields))
            version = artifact.version or managed.get(artifact.unversioned, "")
            dependencies.append(
                Dependency(artifact._replace(version=version), _is_passed_on(fields))
            )
        return Project(resolved(pom.artifact), dependencies, managed)

    def _inherited(self, path: str, parents_left: int) -> _Pom:
        if path in self._poms:
            return self._poms[path]
        try:
            root = parse_xml(self._disk.text(path) or "<project/>")
        except Unparsable as error:
            if not posixpath.isabs(path):
                self._report(f"{path} cannot be parsed: {error}")
            return _NO_POM
        own, parent = texts_by_tag(root), texts_by_tag(root.find("{*}parent"))
        above = self._parent(path, parent, parents_left - 1) if parent and parents_left else _NO_POM
        defaults = _artifact(parent)
        properties = above.properties | texts_by_tag(root.find("{*}properties"))
        self._poms[path] = _Pom(
            artifact=_artifact({"groupId": defaults.group, "version": defaults.version} | own),
            properties=properties | {"project.parent.version": defaults.version},
            dependencies=[*_listed(root, _DEPENDENCIES), *above.dependencies],
            managed=[*above.managed, *_listed(root, _MANAGED)],
        )
        return self._poms[path]

    def _parent(self, child: str, fields: _Fields, parents_left: int) -> _Pom:
        """The one at its `relativePath` if that has the right name, else the installed one."""
        wanted, relative = _artifact(fields), fields.get("relativePath", "..")
        path = joined(posixpath.dirname(child), relative)
        if not path.endswith(".xml"):
            path = joined(path, "pom.xml")
        is_in_repo = not path.startswith(("..", "/"))
        if relative and is_in_repo:
            pom = self._inherited(path, parents_left)
            if pom.artifact.name == wanted.name:
                return pom
        installed = self._find_pom(wanted)
        return self._inherited(installed, parents_left) if installed else _NO_POM


def _all_properties(pom: _Pom) -> dict[str, str]:
    return pom.properties | {
        "project.groupId": pom.artifact.group,
        "project.artifactId": pom.artifact.name,
        "project.version": pom.artifact.version,
    }


def _listed(root: Element, path: str) -> list[_Fields]:
    return [texts_by_tag(element) for element in root.iterfind(path)]


def _artifact(fields: _Fields) -> Artifact:
    return Artifact(
        fields.get("groupId", ""), fields.get("artifactId", ""), fields.get("version", "")
    )


def _is_passed_on(dependency: _Fields) -> bool:
    is_needed_to_run = dependency.get("scope", "compile") in ("compile", "runtime")
    return is_needed_to_run and dependency.get("optional") != "true"
