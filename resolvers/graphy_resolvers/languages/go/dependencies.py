"""A package of the ring, from the first import of it until it is read."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field

from graphy_resolvers.binding.layout import RING, Module, Place, Source
from graphy_resolvers.languages.go import builds, packages
from graphy_resolvers.languages.go.builds import Build
from graphy_resolvers.languages.go.manifests import joined
from graphy_resolvers.languages.go.packages import File, Package
from graphy_resolvers.languages.go.projects import Installed, Project


@dataclass(slots=True)
class Dependency:
    corpus: str
    path: str
    below: str  # its folder in its module
    names: list[str]  # of its files
    installed: Installed
    project: Project  # the first that needed it
    is_direct: bool
    package: Package | None = None
    views: dict[Build, str] = field(default_factory=dict)

    def view(self, modules: dict[str, Module], build: Build) -> str:
        """The key of the scope that importers see. The scope itself is there once the package is read."""
        if build not in self.views:
            self.views[build] = (
                f"go:{self.corpus}:{self.below} for {','.join(sorted(build ^ builds.USUAL))}"
            )
            self._show(modules, build)
        return self.views[build]

    def sources(self) -> list[Source]:
        """Files for platforms from which nothing imports it, which can be most of it, are left out."""
        wanted = [
            n
            for n in self.names
            if any(builds.holds(builds.constraint(n), build) for build in self.views)
        ]
        return [
            Source(
                f"/{self.corpus}/{file}",
                f"{self.installed.root}/{file}",
                Place(RING, "go", file, self.corpus, ""),
            )
            for file in (joined(self.below, name) for name in wanted or self.names)
        ]

    def fill(self, files: list[File], modules: dict[str, Module]) -> Package:
        name = packages.usual_name(files, posixpath.basename(self.path))
        kept = [
            file for file in files if file.package in (name, "") and not file.is_script
        ] or files
        self.package = Package(f"go:{self.corpus}:{self.below}", self.path, name, kept)
        for build in self.views:
            self._show(modules, build)
        return self.package

    def _show(self, modules: dict[str, Module], build: Build) -> None:
        if self.package:
            shared = self.package.view(modules, build, is_inside=False, with_tests=False)
            modules[self.views[build]] = modules[shared]
