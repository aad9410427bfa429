"""A package of the ring, from the first import of it until it is read."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field

from graphy_resolvers.binding.layout import RING, Module, Place, Source
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.go import builds, packages
from graphy_resolvers.languages.go.builds import Build
from graphy_resolvers.languages.go.packages import File, Package
from graphy_resolvers.languages.go.projects import Installed, Project


@dataclass(slots=True)
class Dependency:
    corpus: str
    path: str  # as it is imported
    below: str  # its folder in its module
    names: list[str]  # of its files
    installed: Installed
    project: Project  # the first that needed it
    is_direct: bool
    package: Package | None = None  # once it is read
    views: dict[Build, str] = field(default_factory=dict)

    def view(self, modules: dict[str, Module], build: Build) -> str:
        """The key of the scope that importers see. The scope is there once the package is read."""
        if build not in self.views:
            unusual_tags = ",".join(sorted(build ^ builds.USUAL))
            self.views[build] = f"go:{self.corpus}:{self.below} for {unusual_tags}"
            self._publish(modules, build)
        return self.views[build]

    def sources(self) -> list[Source]:
        """Without the files for platforms that no importer is for, which can be most of them."""
        sources = []
        for name in [*filter(self._is_needed, self.names)] or self.names:
            file = joined(self.below, name)
            place = Place(RING, "go", file, self.corpus, dotted="")
            sources.append(Source(f"/{self.corpus}/{file}", f"{self.installed.root}/{file}", place))
        return sources

    def _is_needed(self, name: str) -> bool:
        return any(builds.holds(builds.constraint(name), build) for build in self.views)

    def fill(self, files: list[File], modules: dict[str, Module]) -> Package:
        """Takes what its sources declare, and makes the scopes that `view` has promised."""
        name = packages.usual_name(files, posixpath.basename(self.path))
        kept = [file for file in files if file.package in (name, "") and not file.is_script]
        self.package = Package(f"go:{self.corpus}:{self.below}", self.path, name, kept or files)
        for build in self.views:
            self._publish(modules, build)
        return self.package

    def _publish(self, modules: dict[str, Module], build: Build) -> None:
        if self.package:
            shared = self.package.view(modules, build, is_inside=False, with_tests=False)
            modules[self.views[build]] = modules[shared]
