"""The npm packages that a project declares."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import joined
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
        """Or no package at all: a bundler makes these modules."""
        return package in NODE_MODULES or package.startswith(("#", "virtual:"))

    def declarations(self, project: Project) -> Iterator[Declaration]:
        manifests = Manifests(project.disk, project.report)
        for path in project.project_files:
            if posixpath.basename(path) != "package.json":
                continue
            package = manifests.package_in(posixpath.dirname(path))
            runtime = table(package.fields.get("dependencies"))
            settings = _settings_of_nuxt(project, package.folder)
            for name in sorted(package.dependencies()):
                yield Declaration(
                    name=name,
                    folder=package.folder,
                    is_runtime=name in runtime and not _is_for_tools(name, settings),
                    provides=frozenset({self.package_served_by(name)}),
                )


def _settings_of_nuxt(project: Project, folder: str) -> str:
    paths = [p for p in project.project_files if p.startswith(joined(folder, "nuxt.config."))]
    return "".join([project.disk.text(path) or "" for path in paths])


def _is_for_tools(package: str, settings: str) -> bool:
    """No code need import it. Nuxt loads the modules and style sheets that its settings name."""
    is_named = package in settings and re.search(rf"""["'`]{re.escape(package)}["'`/]""", settings)
    return package.startswith(_TYPES) or bool(is_named)


NPM = Npm()
