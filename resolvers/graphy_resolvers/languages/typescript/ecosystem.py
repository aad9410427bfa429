"""The npm packages that a project declares."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from graphy_resolvers.kits.documents import table
from graphy_resolvers.languages.typescript.manifests import Manifests
from graphy_resolvers.languages.typescript.platform import NODE_MODULES
from graphy_resolvers.plugins.ecosystem import Declaration, Ecosystem, Project

_TYPES = "@types/"


class Npm(Ecosystem):
    name = "npm"

    def package_of(self, specifier: str) -> str:
        parts = 2 if specifier.startswith("@") else 1
        return "/".join(specifier.split("/")[:parts])

    def package_served_by(self, installed: str) -> str:
        """`@types/babel__core` serves `@babel/core`."""
        if not installed.startswith(_TYPES):
            return installed
        scope, _, name = installed.removeprefix(_TYPES).rpartition("__")
        return f"@{scope}/{name}" if scope else name

    def is_standard(self, package: str) -> bool:
        return package in NODE_MODULES

    def declarations(self, project: Project) -> Iterator[Declaration]:
        manifests = Manifests(project.disk, project.report)
        for path in project.project_files:
            if posixpath.basename(path) != "package.json":
                continue
            package = manifests.package_in(posixpath.dirname(path))
            runtime = table(package.fields.get("dependencies"))
            for name in sorted(package.dependencies()):
                yield Declaration(
                    name=name,
                    folder=package.folder,
                    is_runtime=name in runtime and not name.startswith(_TYPES),
                    provides=frozenset({self.package_served_by(name)}),
                )


NPM = Npm()
