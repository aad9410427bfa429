"""Installs a repo's declared Python dependencies. Only wheels, so that nothing is built or run."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Iterable

from packaging.requirements import InvalidRequirement, Requirement

from graphy_resolvers.languages.python.environments import SITE_PACKAGES
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.plugins.provisioning import ProvisionFailed, Workshop

# pip takes a name that ends like an archive for a local file, and would build it.
_ARCHIVES = (
    *(".zip", ".gz", ".tar", ".tgz", ".bz2", ".tbz"),
    *(".xz", ".txz", ".tlz", ".lz", ".lzma", ".whl"),
)
_INSTALL = (
    *("-m", "pip", "install", "--only-binary", ":all:"),
    *("--no-input", "--disable-pip-version-check", "--quiet", "--no-compile"),
)


def provision(workshop: Workshop) -> None:
    wanted = _declared(workshop)
    if not wanted:
        workshop.report("no Python dependencies are declared, so none were installed")
        return
    pip = _Pip(workshop)
    if failure := pip.install(wanted):
        wanted = pip.those_that_resolve(wanted, accepted=[])
        if not wanted or (failure := pip.install(wanted)):
            raise ProvisionFailed(f"pip could not install the declared dependencies: {failure}")
    workshop.keep(SITE_PACKAGES)


def _declared(workshop: Workshop) -> list[str]:
    """The required ones come first, so that they win a conflict with an optional one."""
    projects = read_projects(workshop.disk, workshop.project_files, lambda problem: None).values()
    own = {import_name(project.name) for project in projects}
    lines = [line for project in projects for line in project.requirements]
    lines += [line for project in projects for line in project.optional_requirements]
    return list(dict.fromkeys(_installable(workshop, lines, own)))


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

    def install(self, requirements: list[str]) -> str:
        self._workshop.announce("pip is installing", requirements)
        target = self._workshop.path_of(SITE_PACKAGES)
        return self._run(*_INSTALL, "--target", target, "--", *requirements)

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

    def _resolve(self, requirements: list[str]) -> str:
        self._workshop.announce("pip is trying", requirements)
        dry_run = ("--dry-run", "--ignore-installed", "--target", "unused")
        return self._run(*_INSTALL, *dry_run, "--", *requirements)

    def _run(self, *arguments: str) -> str:
        finished = self._workshop.run("pip", [self._python, "-I", *arguments])
        if not finished.has_failed:
            return ""
        errors = [line for line in finished.errors.splitlines() if line.startswith("ERROR")]
        if errors:
            return errors[-1].removeprefix("ERROR: ")
        return finished.errors.strip()[-300:] or "pip failed"
