"""One repo as its locators see it: its files, its options and its environments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from graphy.build import environment, languages, options
from graphy.build.discovery import discover
from graphy.build.disk import Disk
from graphy.build.problems import Report
from graphy_resolvers.binding import layout
from graphy_resolvers.binding.layout import Environment


class Checkout(NamedTuple):
    """Its tables are by the name of a platform, and hold only those that it has files of."""

    disk: layout.Disk
    name: str
    sources: dict[str, list[str]]
    manifests: dict[str, list[str]]
    environments: dict[str, Environment]
    unread: dict[str, int]  # how many files it has in each language that is not read
    ring: str
    packages: tuple[str, ...]
    unread_files: Mapping[str, str] = {}  # the title of each one's language
    others: Mapping[str, str] = {}  # the kind of each file that may hold leads
    roles: Mapping[str, list[str]] = {}  # the patterns that the settings give for each

    @property
    def environment_description(self) -> str:
        descriptions = (each.description for each in self.environments.values())
        return "; ".join(filter(None, descriptions))


def look(disk: Disk, chosen: dict[str, Any], report: Report, never: set[str]) -> Checkout:
    """`never` holds folders that are not the repo's."""
    in_force = options.resolve(disk, chosen, report)
    tree = discover(disk, {*environment.given(disk, in_force), *never}, report)
    environments = {}
    for platform in languages.platforms():
        if files := tree.sources.get(platform.name):
            project_files = tree.manifests.get(platform.name, [])
            environments[platform.name] = environment.choose(
                disk, in_force, report, platform, files, project_files
            )
    for path in tree.outside:
        report(f"{path} is a link that leaves the repo, and is not read")
    disk.variables = environment.as_table(in_force.variables)
    return Checkout(
        disk=disk,
        name=disk.root.name,
        sources=tree.sources,
        manifests=tree.manifests,
        environments=environments,
        unread=dict(Counter(sorted(tree.unread.values())).most_common()),
        ring=in_force.ring,
        packages=in_force.packages,
        unread_files=tree.unread,
        others=tree.others,
        roles=options.roles_set_by(disk, report),
    )
