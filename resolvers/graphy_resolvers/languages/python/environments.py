"""Which environment each Python project of a repo runs in.

The first that applies: the folders of `--site-packages`; the project's own environment; what was
provisioned; the activated environment; graphy's own. What was provisioned also comes after each of
the first two, and fills its gaps.
"""

from __future__ import annotations

import posixpath
import site
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from graphy_resolvers.binding.layout import Environment
from graphy_resolvers.languages.python.prefixes import site_packages_of
from graphy_resolvers.plugins import provisioning
from graphy_resolvers.plugins.environments import Environments, Machine, Search

SITE_PACKAGES: Final = "site-packages"
_PROVISIONED: Final = f"{provisioning.PROVISIONED}/{SITE_PACKAGES}"
_ACTIVE: Final = "active"  # the site-packages of the environment that was active at the last eat
_FALLBACK: Final = "fallback"  # graphy's own, for want of any other


class PythonEnvironments(Environments):
    options = (_ACTIVE, _FALLBACK)

    def remember(
        self,
        machine: Machine,
        variables: Mapping[str, str],
        earlier: Mapping[str, Sequence[str]],
    ) -> dict[str, list[str]]:
        own = _own_site_packages(machine)
        was_active = list(earlier.get(_ACTIVE, ()))
        if _FALLBACK not in earlier and was_active == own:  # older estates kept the two as one
            was_active = []
        return {
            _ACTIVE: _activated(machine, variables) or _unless_gone(machine, was_active),
            _FALLBACK: _unless_gone(machine, earlier.get(_FALLBACK, ())) or own,
        }

    def given_folders(self, search: Search) -> list[str]:
        home = search.variables.get("HOME", "")
        folders = []
        for path in search.given:
            folders += site_packages_of(search.machine, path, home) or [path]
        return folders

    def choose(self, search: Search) -> Environment:
        provisioned = (_PROVISIONED,) if search.machine.entries(_PROVISIONED) else ()
        if folders := self.given_folders(search):
            return _as_given(search, folders, provisioned)
        return _of_projects(search, provisioned)

    def for_members(self, search: Search) -> dict[str, Sequence[str]]:
        environment = self.choose(search)
        return {_FALLBACK if environment.is_fallback else _ACTIVE: environment.folders}


ENVIRONMENTS = PythonEnvironments()


def _activated(machine: Machine, variables: Mapping[str, str]) -> list[str]:
    home = variables.get("HOME", "")
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        prefix = variables.get(name)
        if prefix and (found := site_packages_of(machine, machine.resolve(prefix), home)):
            return found
    return []


def _own_site_packages(machine: Machine) -> list[str]:
    own = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        own.insert(0, site.getusersitepackages())
    folders = [path for path in own if path.endswith("-packages") and machine.is_folder(path)]
    return [machine.resolve(path) for path in folders]


def _unless_gone(machine: Machine, folders: Sequence[str]) -> list[str]:
    return list(folders) if folders and machine.is_folder(folders[0]) else []


def _as_given(search: Search, folders: list[str], provisioned: tuple[str, ...]) -> Environment:
    for path in folders:
        if not search.machine.is_folder(path):
            remedy = "name another with `graphy eat --site-packages`"
            search.report(f"the site-packages folder {path} is gone; {remedy}")
    described = f"{', '.join(folders)} (--site-packages){_mention(provisioned)}"
    return Environment((*folders, *provisioned), described)


def _of_projects(search: Search, provisioned: tuple[str, ...]) -> Environment:
    from graphy_resolvers.languages.python.managers import Managers

    managers = Managers(search.machine, search.variables, search.remembered.get(_ACTIVE, ()))
    by_project, descriptions = {}, []
    for folder in _folders_of(search.files):
        if installation := managers.installation(folder):
            by_project[folder] = (*installation.site_packages, *provisioned)
            descriptions.append(installation.description)
    if not by_project:
        return _outside_projects(search, provisioned)
    described = ", ".join(descriptions) + _mention(provisioned)
    if "" in by_project:
        return Environment(by_project.pop(""), described, by_project)

    inside = tuple(f"{folder}/" for folder in by_project)
    loose = [file for file in search.files if not file.startswith(inside)]
    if not loose:
        return Environment((), described, by_project)
    rest = _outside_projects(search, provisioned)
    if rest.is_fallback and len(by_project) == 1 and not _have_requirements(search, loose):
        (only,) = by_project.values()  # `scripts/` beside `backend/` runs in its environment
        return Environment(only, described)
    return rest._replace(description=f"{described}, else {rest.description}", by_project=by_project)


def _outside_projects(search: Search, provisioned: tuple[str, ...]) -> Environment:
    """For the files whose project has no environment of its own."""
    if provisioned:
        return Environment(provisioned, f"the provisioned environment, {_PROVISIONED}")
    if active := tuple(search.remembered.get(_ACTIVE, ())):
        return Environment(active, f"the active environment, {', '.join(active)}")
    fallback = tuple(search.remembered.get(_FALLBACK, ()))
    where = ", ".join(fallback) or "which is empty"
    return Environment(fallback, f"graphy's own environment, {where}", is_fallback=True)


def _mention(provisioned: tuple[str, ...]) -> str:
    return ", then the provisioned packages" if provisioned else ""


def _folders_of(files: Iterable[str]) -> list[str]:
    """The root, and each folder that holds one of the files at any depth."""
    folders = {""}
    for file in files:
        folder = posixpath.dirname(file)
        while folder not in folders:
            folders.add(folder)
            folder = posixpath.dirname(folder)
    return sorted(folders)


def _have_requirements(search: Search, files: Sequence[str]) -> bool:
    """Whether some of the files are in a project that needs an environment to itself."""
    from graphy_resolvers.languages.python.projects import read_projects

    projects = read_projects(search.machine, search.project_files, lambda problem: None)
    around = [projects[folder] for folder in _folders_of(files) if folder in projects]
    return any(project.requirements or project.optional_requirements for project in around)
