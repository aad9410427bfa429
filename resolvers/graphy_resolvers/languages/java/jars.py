"""The source jars that Maven and Gradle have downloaded, and which of them a project depends on."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from graphy_resolvers.binding.layout import Request
from graphy_resolvers.languages.java.projects import Artifact, Project, Projects

_LOCAL_REPOSITORY = re.compile(
    r"<!--.*?-->|<localRepository>\s*(.*?)\s*</localRepository>", re.DOTALL
)
_REPOSITORY_OPTION = re.compile(r"""^[^#\n]*?-Dmaven\.repo\.local=["']?([^\s"']+)""", re.MULTILINE)
_HOME = re.compile(r"\$\{(?:user\.home|env\.HOME|HOME)\}|\$HOME\b")
_PROJECT_ROOT = re.compile(r"^\$\{(?:session\.rootDirectory|maven\.multiModuleProjectDirectory)\}")
_PLAIN = re.compile(r"\w[\w.+-]*")


class Jar(NamedTuple):
    artifact: Artifact
    path: str
    has_sources: bool


class Caches:
    def __init__(self, request: Request) -> None:
        self._disk, self._manifests = request.disk, request.manifests
        self.projects = Projects(
            request.disk, request.report, lambda artifact: self._file(artifact, ".pom")
        )
        self._packages: dict[str, dict[str, list[str]]] = {}

    def class_path(self, project: Project, siblings: dict[str, Project]) -> list[Jar]:
        """Its dependencies at any distance. Of two versions of one, the nearer is taken, as Maven does."""
        pending, seen, found = [each.artifact for each in project.dependencies], set(), []
        for artifact in pending:
            if (artifact.group, artifact.name) in seen:
                continue
            seen.add((artifact.group, artifact.name))
            needs = siblings.get(artifact.name)
            if not needs or artifact.group not in ("", needs.artifact.group):
                artifact = self._installed(artifact)
                needs = self.projects.read(pom) if (pom := self._file(artifact, ".pom")) else None
                if path := (sources := self._file(artifact, "-sources.jar")) or self._file(
                    artifact, ".jar"
                ):
                    found.append(Jar(artifact, path, bool(sources)))
            for each, is_passed_on in needs.dependencies if needs else ():
                if is_passed_on:
                    pending.append(
                        each._replace(
                            version=project.managed.get((each.group, each.name), each.version)
                        )
                    )
        return found

    def files(self, jar: Jar, package: str) -> list[str]:
        """Its sources, or its classes, in a package."""
        if jar.path not in self._packages:
            packages = self._packages.setdefault(jar.path, {})
            for member in self._disk.members(jar.path):
                if member.endswith(".java" if jar.has_sources else ".class"):
                    packages.setdefault(posixpath.dirname(member).replace("/", "."), []).append(
                        member
                    )
        return self._packages[jar.path].get(package, [])

    @cached_property
    def _maven(self) -> list[str]:
        """The local repositories: those that the repo's builds choose, then the user's."""
        chosen = []
        for folder in dict.fromkeys(map(posixpath.dirname, self._manifests)):
            if ".mvn" in self._disk.entries(folder):
                for name in ("maven.config", "jvm.config"):
                    chosen += self._chosen_in(posixpath.join(folder, ".mvn", name), folder)
        home = self._disk.variable("HOME")
        in_settings = _LOCAL_REPOSITORY.findall(self._disk.text(f"{home}/.m2/settings.xml") or "")
        users = [
            self._disk.variable("maven.repo.local"),
            *self._chosen_in(f"{home}/.mavenrc", ""),
            *in_settings,
        ]
        return [*chosen, self._expanded(next(filter(None, users), f"{home}/.m2/repository"), "")]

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
        return [*filter(None, (f"{home}/caches", variable("GRADLE_RO_DEP_CACHE")))]

    def _folders(self, artifact: Artifact) -> list[str]:
        """In each cache, the one that holds its versions."""
        group, name = artifact.group, artifact.name
        if not _PLAIN.fullmatch(group) or not _PLAIN.fullmatch(name):
            return []
        return [
            *(f"{cache}/{group.replace('.', '/')}/{name}" for cache in self._maven),
            *(f"{cache}/modules-2/files-2.1/{group}/{name}" for cache in self._gradle),
        ]

    def _installed(self, artifact: Artifact) -> Artifact:
        """Where the build does not name one version, the newest that is there."""
        if _PLAIN.fullmatch(artifact.version) and not artifact.version.endswith("+"):
            return artifact
        versions = [
            name
            for folder in self._folders(artifact)
            for name, is_folder in self._disk.entries(folder).items()
            if is_folder
        ]
        newest = max(
            versions, key=lambda name: ([*map(int, re.findall(r"\d+", name))], name), default=""
        )
        return artifact._replace(version=newest)

    def _file(self, artifact: Artifact, ending: str) -> str | None:
        name = f"{artifact.name}-{artifact.version}{ending}"
        for versions in self._folders(artifact) if _PLAIN.fullmatch(artifact.version) else ():
            folder = f"{versions}/{artifact.version}"
            hashed = [
                f"{folder}/{each}"
                for each, is_folder in self._disk.entries(folder).items()
                if is_folder
            ]
            for each in (folder, *hashed):
                if name in self._disk.entries(each):
                    return f"{each}/{name}"
        return None
