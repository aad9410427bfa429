"""Installs a repo's declared Python dependencies. Only wheels, so that nothing is built or run."""

from __future__ import annotations

import posixpath
from collections.abc import Container, Iterable, Iterator

from packaging.version import Version

from graphy_resolvers.kits.folders import upward
from graphy_resolvers.languages.python.environments import SITE_PACKAGES
from graphy_resolvers.languages.python.inventory import INVENTORY
from graphy_resolvers.languages.python.pins import (
    LockedVersion,
    differences,
    locked_versions,
    pins_for,
)
from graphy_resolvers.languages.python.pip import Pip, from_index
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.languages.python.requirements import normalized
from graphy_resolvers.plugins.listings import Listing
from graphy_resolvers.plugins.provisioning import (
    Deviation,
    ProvisionFailed,
    Workshop,
    report_deviations,
)


def provision(workshop: Workshop) -> None:
    listings = INVENTORY.listings(workshop.disk, workshop.listings, workshop.report)
    locked = locked_versions(_locks_among(listings, workshop))
    wanted = _declared(workshop, listings, locked)
    if not wanted:
        workshop.report("no Python dependencies are declared, so none were installed")
        return
    pip = Pip(workshop)
    if failure := _install(pip, wanted, pins_for(locked, wanted)):
        raise ProvisionFailed(f"pip could not install the declared dependencies: {failure}")
    report_deviations(workshop, list(_deviations(workshop, locked)))
    workshop.keep(SITE_PACKAGES)


def _install(pip: Pip, wanted: list[str], pins: dict[str, Version]) -> str:
    """Gives up as little as it must: versions with no wheel, then requirements, then all pins."""
    failure = pip.install(wanted, pins)
    if failure and (available := pip.those_available(pins)) != pins:
        pins = available
        failure = pip.install(wanted, pins)
    if failure:
        wanted = pip.those_that_resolve(wanted, accepted=[])
        failure = pip.install(wanted, pins) if wanted else failure
    if failure and wanted and pins:
        failure = pip.install(wanted, {})
    return failure


def _locks_among(listings: list[Listing], workshop: Workshop) -> list[Listing]:
    """The outermost first."""
    locks = [each for each in listings if each.locked]
    in_order = INVENTORY.in_order(locks, Listing(""), workshop.disk)
    return sorted(in_order, key=lambda lock: len(list(upward(lock.folder))))


def _deviations(workshop: Workshop, locked: dict[str, list[LockedVersion]]) -> Iterator[Deviation]:
    for entry in workshop.entries(SITE_PACKAGES):
        if not entry.endswith(".dist-info"):
            continue
        name, _, version = entry.removesuffix(".dist-info").partition("-")
        for each in locked.get(normalized(name), ()):
            if instead := differences(each, version):
                yield Deviation(normalized(name), version, instead, each.file)


def _declared(
    workshop: Workshop, listings: list[Listing], locked: dict[str, list[LockedVersion]]
) -> list[str]:
    """The required ones come first, so that they win a conflict with an optional one."""
    projects = read_projects(workshop.disk, workshop.project_files, lambda problem: None).values()
    own = {import_name(project.name) for project in projects}
    lines = [line for project in projects for line in project.requirements]
    lines += [line for project in projects for line in project.optional_requirements]
    lines += _of_other_tools(listings, pins_for(locked, ()))
    return list(dict.fromkeys(_installable(workshop, lines, own)))


def _of_other_tools(listings: list[Listing], pinned: Container[str]) -> Iterator[str]:
    """What Pipenv's files want, and a pylock.toml, which may have no manifest beside it."""
    for listing in listings:
        name = posixpath.basename(listing.file)
        if name.startswith(("Pipfile", "pylock")):
            yield from (each.package for each in listing.locked if each.package in pinned)
        if name == "Pipfile":
            for each in listing.required:
                is_range = each.written.startswith(("*", "<", ">", "=", "~", "!"))
                versions = each.written.removeprefix("*") if is_range else f" @ {each.written}"
                yield each.package + versions


def _installable(workshop: Workshop, lines: Iterable[str], own: set[str]) -> Iterable[str]:
    for line in lines:
        requirement = from_index(line)
        if not requirement:
            workshop.report(f"not installed, because it is a path or a URL: {line}")
        elif import_name(requirement.name) not in own:
            yield str(requirement)
