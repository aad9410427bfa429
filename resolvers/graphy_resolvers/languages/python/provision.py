"""Installs a repo's declared Python dependencies. Only wheels, so that nothing is built or run."""

from __future__ import annotations

import importlib.util
import posixpath
import re
import sys
from collections.abc import Container, Iterable, Iterator

from packaging.requirements import InvalidRequirement, Requirement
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
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.languages.python.requirements import normalized
from graphy_resolvers.plugins.listings import Listing
from graphy_resolvers.plugins.provisioning import (
    Deviation,
    ProvisionFailed,
    Workshop,
    report_deviations,
)

# pip takes a name that ends like an archive for a local file, and would build it.
_ARCHIVES = (
    *(".zip", ".gz", ".tar", ".tgz", ".bz2", ".tbz"),
    *(".xz", ".txz", ".tlz", ".lz", ".lzma", ".whl"),
)
_PINS = "pins.txt"
_NO_SUCH_VERSION = re.compile(r"No matching distribution found for ([a-z0-9-]+)==")
_INSTALL = (
    *("-m", "pip", "install", "--only-binary", ":all:"),
    *("--no-input", "--disable-pip-version-check", "--quiet", "--no-compile"),
)


def provision(workshop: Workshop) -> None:
    listings = INVENTORY.listings(workshop.disk, workshop.listings, workshop.report)
    locked = locked_versions(_locks_among(listings, workshop))
    wanted = _declared(workshop, listings, locked)
    if not wanted:
        workshop.report("no Python dependencies are declared, so none were installed")
        return
    pip = _Pip(workshop)
    if failure := _install(pip, wanted, pins_for(locked, wanted)):
        raise ProvisionFailed(f"pip could not install the declared dependencies: {failure}")
    report_deviations(workshop, list(_deviations(workshop, locked)))
    workshop.keep(SITE_PACKAGES)


def _install(pip: _Pip, wanted: list[str], pins: dict[str, Version]) -> str:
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
        requirement = _from_index(line)
        if not requirement:
            workshop.report(f"not installed, because it is a path or a URL: {line}")
        elif import_name(requirement.name) not in own:
            yield str(requirement)


def _from_index(line: str) -> Requirement | None:
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        return None
    if requirement.url or requirement.name.lower().endswith(_ARCHIVES):
        return None
    return requirement


def _as_requirements(pins: dict[str, Version]) -> list[str]:
    return [f"{name}=={version}" for name, version in pins.items()]


class _Pip:
    """Each method that runs it returns why it failed, or nothing."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._python = sys.executable
        if not importlib.util.find_spec("pip"):  # tools installed by uv or pipx have none
            workshop.announce("making an environment for pip")
            if failure := self._run("-m", "venv", "pip"):
                raise ProvisionFailed(f"--provision needs pip, and making a venv failed: {failure}")
            program = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
            self._python = workshop.path_of(f"pip/{program}")

    def install(self, requirements: list[str], pins: dict[str, Version]) -> str:
        self._workshop.announce("pip is installing", requirements)
        target = self._workshop.path_of(SITE_PACKAGES)
        self._workshop.write(_PINS, "\n".join(_as_requirements(pins)))
        return self._run(*_INSTALL, "--constraint", _PINS, "--target", target, "--", *requirements)

    def those_available(self, pins: dict[str, Version]) -> dict[str, Version]:
        """pip stops at the first that has no wheel, and names it. Those before it are there."""
        available, untried = dict(pins), list(pins)
        while untried:
            exact = _as_requirements({name: pins[name] for name in untried})
            missing = _NO_SUCH_VERSION.search(self._resolve(exact, "--no-deps"))
            if not missing or missing[1] not in untried:
                break
            del available[missing[1]]
            untried = untried[untried.index(missing[1]) + 1 :]
        return available

    def those_that_resolve(self, wanted: list[str], accepted: list[str]) -> list[str]:
        """Given `a b c d`, where `c` has no wheel: tries `a b`, `a b c d`, `a b c`, and `a b d`.

        The list is halved until each requirement that fails, or that conflicts with those already
        accepted, stands alone.
        """
        failure = self._resolve([*accepted, *wanted])
        if not failure:
            return [*accepted, *wanted]
        if len(wanted) == 1:
            self._workshop.report(f"{wanted[0]} was not installed: {failure}")
            return accepted
        half = len(wanted) // 2
        accepted = self.those_that_resolve(wanted[:half], accepted)
        return self.those_that_resolve(wanted[half:], accepted)

    def _resolve(self, requirements: list[str], *options: str) -> str:
        self._workshop.announce("pip is trying", requirements)
        dry_run = ("--dry-run", "--ignore-installed", "--target", "unused")
        return self._run(*_INSTALL, *dry_run, *options, "--", *requirements)

    def _run(self, *arguments: str) -> str:
        finished = self._workshop.run("pip", [self._python, "-I", *arguments])
        if not finished.has_failed:
            return ""
        errors = [line for line in finished.errors.splitlines() if line.startswith("ERROR")]
        if errors:
            return errors[-1].removeprefix("ERROR: ")
        return finished.errors.strip()[-300:] or "pip failed"
