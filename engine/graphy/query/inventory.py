"""The `dependencies` view. It is read from the files at each query, so it is never out of date."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TypedDict

from graphy.build import environment, languages
from graphy.build.discovery import Tree, discover, listings_in
from graphy.build.disk import Disk
from graphy.build.options import Options
from graphy.build.problems import Report, ignore
from graphy.query.dependencies import options_of
from graphy.store.generation import Generation
from graphy_resolvers.binding.layout import Environment
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.plugins.inventory import Dependency, Installation, Inventory
from graphy_resolvers.plugins.language import Platform
from graphy_resolvers.plugins.listings import Listing


class DependencyRow(TypedDict):
    repo: str
    ecosystem: str
    package: str
    declared: str | None
    locked: str | None
    installed: str | None
    scope: str | None
    file: str
    line: int


class Stock:
    """One repo's manifests and lock files of one ecosystem, and what is installed for them."""

    def __init__(
        self, platform: Platform, disk: Disk, tree: Tree, chosen: Options, report: Report
    ) -> None:
        assert platform.packages.listings
        self.inventory: Inventory = platform.packages.listings.inventory.load()
        self.platform = platform
        self.disk = disk
        self._tree = tree
        self._chosen = chosen
        self._report = report
        self._installations: dict[str, Installation] = {}

    @cached_property
    def listings(self) -> list[Listing]:
        files = listings_in(self.disk, self._tree, self.platform)
        return self.inventory.listings(self.disk, files, self._report)

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return self.inventory.dependencies(self.disk, self.listings)

    def installation(self, folder: str) -> Installation:
        if folder not in self._installations:
            found = self.inventory.installation(self.disk, folder, self._environment_of(folder))
            self._installations[folder] = found
        return self._installations[folder]

    @cached_property
    def _environment(self) -> Environment:
        tree, name = self._tree, self.platform.name
        files, project_files = tree.sources.get(name, []), tree.manifests.get(name, [])
        return environment.choose(
            self.disk, self._chosen, ignore, self.platform, files, project_files
        )

    def _environment_of(self, folder: str) -> list[str]:
        """graphy's own environment says nothing of the project."""
        places = self._environment
        for above in upward(folder):
            if above in places.by_project:
                return list(places.by_project[above])
        return [] if places.is_fallback else list(places.folders)


def stocks(generation: Generation, prefix: str, report: Report) -> list[Stock]:
    """Of the repo whose paths begin so."""
    disk = Disk(generation.repos[prefix], {})
    chosen = options_of(generation, disk)
    disk.variables = environment.as_table(chosen.variables)
    tree = discover(disk, set(environment.given(disk, chosen)), ignore, with_listings=True)
    return [
        Stock(platform, disk, tree, chosen, report)
        for platform in languages.platforms()
        if platform.name in tree.listings
    ]


def rows(generation: Generation, report: Report) -> Iterator[DependencyRow]:
    for prefix, root in generation.repos.items():
        repo = prefix.removesuffix("/") or root.name
        problems: list[str] = []
        for stock in stocks(generation, prefix, problems.append):
            yield from (_row(repo, stock, each) for each in stock.dependencies)
        for problem in problems:
            report(f"`dependencies` lacks a file: {prefix}{problem}")


def _row(repo: str, stock: Stock, dependency: Dependency) -> DependencyRow:
    required = dependency.required
    name = required.local_name if required else dependency.package
    installation = stock.installation(dependency.listing.folder)
    return DependencyRow(
        repo=_as_text(repo),
        ecosystem=stock.inventory.ecosystem,
        package=_as_text(dependency.package),
        declared=_as_text(required.written) if required else None,
        locked=_as_text(dependency.locked) or None,
        installed=_as_text(installation.version_of(name, dependency.locked)) or None,
        scope=dependency.scope.value if dependency.scope else None,
        file=_as_text(dependency.listing.file),
        line=dependency.line,
    )


def _as_text(value: str) -> str:
    """JSON and file names can hold half of a surrogate pair, which no row can."""
    return value.encode("utf-8", "replace").decode()
