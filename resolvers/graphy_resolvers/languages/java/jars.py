"""The jars that Maven and Gradle have downloaded, and which of them a project depends on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Unparsable, parse_xml, texts_by_tag
from graphy_resolvers.languages.java.maven import Poms
from graphy_resolvers.languages.java.projects import Artifact, Project

_REPOSITORY_OPTION = re.compile(r"""^[^#\n]*?-Dmaven\.repo\.local=["']?([^\s"']+)""", re.MULTILINE)
_HOME = re.compile(r"\$\{(?:user\.home|env\.HOME|HOME)\}|\$HOME\b")
_PROJECT_ROOT = re.compile(r"^\$\{(?:session\.rootDirectory|maven\.multiModuleProjectDirectory)\}")
_PLAIN = re.compile(r"\w[\w.+-]*")  # safe as one name in a path


class Jar(NamedTuple):
    artifact: Artifact
    path: str
    has_sources: bool


class Caches:
    def __init__(self, disk: Disk, manifests: Sequence[str], report: Callable[[str], None]) -> None:
        self._disk = disk
        self._manifests = manifests
        self.poms = Poms(disk, report, lambda artifact: self._file(artifact, ".pom"))
        self._contents: dict[str, dict[str, list[str]]] = {}  # files, by jar and package

    def class_path(self, project: Project, siblings: dict[str, Project]) -> list[Jar]:
        """If the project needs `a` and `b:1`, and `a` needs `b:2` and `c`: `a`, `b:1` and `c`.

        Of two versions the nearer is taken, as Maven does. `siblings` are the repo's projects, by
        name: they have no jars, but pass on their dependencies.
        """
        pending = [dependency.artifact for dependency in project.dependencies]
        seen = set()
        jars = []
        for wanted in pending:  # the list grows meanwhile
            if wanted.unversioned in seen:
                continue
            seen.add(wanted.unversioned)
            sibling = siblings.get(wanted.name)
            if sibling and wanted.group in ("", sibling.artifact.group):
                needs = sibling.dependencies
            else:
                installed = self._with_version(wanted)
                pom = self._file(installed, ".pom")
                needs = self.poms.read(pom).dependencies if pom else []
                if jar := self.jar(installed):
                    jars.append(jar)
            for artifact, is_passed_on in needs:
                if is_passed_on:
                    version = project.managed.get(artifact.unversioned, artifact.version)
                    pending.append(artifact._replace(version=version))
        return jars

    def jar(self, artifact: Artifact) -> Jar | None:
        if path := self._file(artifact, "-sources.jar"):
            return Jar(artifact, path, has_sources=True)
        if path := self._file(artifact, ".jar"):
            return Jar(artifact, path, has_sources=False)
        return None

    def files(self, jar: Jar, package: str) -> list[str]:
        """Its sources, or its classes, in a package."""
        if jar.path not in self._contents:
            by_package = self._contents[jar.path] = {}
            suffix = ".java" if jar.has_sources else ".class"
            for member in self._disk.members(jar.path):
                if member.endswith(suffix):
                    dotted = posixpath.dirname(member).replace("/", ".")
                    by_package.setdefault(dotted, []).append(member)
        return self._contents[jar.path].get(package, [])

    @cached_property
    def _maven(self) -> list[str]:
        """The local repositories: those that the repo's builds choose, then the user's."""
        chosen = []
        for folder in dict.fromkeys(map(posixpath.dirname, self._manifests)):
            if ".mvn" in self._disk.entries(folder):
                for name in ("maven.config", "jvm.config"):
                    chosen += self._chosen_in(posixpath.join(folder, ".mvn", name), folder)
        home = self._disk.variable("HOME")
        users = [
            self._disk.variable("maven.repo.local"),
            *self._chosen_in(f"{home}/.mavenrc", ""),
            self._in_settings(f"{home}/.m2/settings.xml"),
        ]
        repository = next(filter(None, users), f"{home}/.m2/repository")
        return [*chosen, self._expanded(repository, project="")]

    def _in_settings(self, file: str) -> str:
        try:
            settings = parse_xml(self._disk.text(file) or "<settings/>")
        except Unparsable:
            return ""
        return texts_by_tag(settings).get("localRepository", "")

    def _chosen_in(self, file: str, project: str) -> list[str]:
        paths = _REPOSITORY_OPTION.findall(self._disk.text(file) or "")
        return [self._expanded(path, project) for path in paths]

    def _expanded(self, path: str, project: str) -> str:
        path = _HOME.sub(lambda _: self._disk.variable("HOME"), path)
        path = _PROJECT_ROOT.sub(".", path).replace("\\", "/")
        return self._disk.resolve(posixpath.join(project, path))

    @cached_property
    def _gradle(self) -> list[str]:
        variable = self._disk.variable
        home = variable("gradle.user.home") or variable("GRADLE_USER_HOME")
        home = home or f"{variable('HOME')}/.gradle"
        caches = (f"{home}/caches", variable("GRADLE_RO_DEP_CACHE"))
        return [cache for cache in caches if cache]

    def _folders(self, artifact: Artifact) -> list[str]:
        """In each cache, the one that holds its versions."""
        group, name = artifact.group, artifact.name
        if not _PLAIN.fullmatch(group) or not _PLAIN.fullmatch(name):
            return []
        return [
            *(f"{cache}/{group.replace('.', '/')}/{name}" for cache in self._maven),
            *(f"{cache}/modules-2/files-2.1/{group}/{name}" for cache in self._gradle),
        ]

    def _with_version(self, artifact: Artifact) -> Artifact:
        """Where the build does not name one version, the newest that is there."""
        if _PLAIN.fullmatch(artifact.version) and not artifact.version.endswith("+"):
            return artifact
        versions = [name for folder in self._folders(artifact) for name in self._subfolders(folder)]
        return artifact._replace(version=max(versions, key=_version_order, default=""))

    def _subfolders(self, folder: str) -> list[str]:
        return [name for name, is_folder in self._disk.entries(folder).items() if is_folder]

    def _file(self, artifact: Artifact, ending: str) -> str | None:
        if not _PLAIN.fullmatch(artifact.version):
            return None
        name = f"{artifact.name}-{artifact.version}{ending}"
        for versions in self._folders(artifact):
            folder = f"{versions}/{artifact.version}"
            # Gradle puts each file in a folder that is named by its hash.
            hashed = [f"{folder}/{each}" for each in self._subfolders(folder)]
            for each in (folder, *hashed):
                if name in self._disk.entries(each):
                    return f"{each}/{name}"
        return None


def _version_order(version: str) -> tuple[list[int], str]:
    return [int(number) for number in re.findall(r"\d+", version)], version
