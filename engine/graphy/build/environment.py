"""Where the ring comes from. It is found by its folders: no interpreter or toolchain is run."""

from __future__ import annotations

import os
import posixpath
import re
import site
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from graphy.build.disk import Disk
from graphy.build.options import Options
from graphy.build.prefixes import site_packages_of

PROVISIONED = ".graphy/env/site-packages"
_FOLDER_VARIABLES = (
    *("APPDATA", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("CARGO_HOME", "GOENV", "GOMODCACHE", "GOPATH", "GRADLE_RO_DEP_CACHE", "GRADLE_USER_HOME"),
    *("CONDA_ENVS_PATH", "MAMBA_ROOT_PREFIX", "HATCH_DATA_DIR", "PYENV_ROOT", "WORKON_HOME"),
    *("POETRY_CACHE_DIR", "POETRY_CONFIG_DIR", "POETRY_VIRTUALENVS_PATH", "UV_PROJECT_ENVIRONMENT"),
)
# Of Java's options only these are kept, since the others may hold passwords.
_JAVA_PROPERTIES = {
    "maven.repo.local": ("MAVEN_OPTS", "MAVEN_ARGS"),
    "gradle.user.home": ("GRADLE_OPTS",),
}


class Environment(NamedTuple):
    """A repo's Python environments."""

    site_packages: tuple[str, ...]  # for the files outside `by_project`
    description: str
    by_project: dict[str, tuple[str, ...]] = {}  # noqa: RUF012  (by its folder, and never changed)
    is_fallback: bool = False  # `site_packages` are graphy's own, for want of any other

    def is_fallback_for(self, file: str) -> bool:
        return self.is_fallback and not any(file.startswith(f"{each}/") for each in self.by_project)


def surroundings(disk: Disk, remembered: dict[str, Any]) -> dict[str, list[str]]:
    """The options that this process's environment gives.

    They are remembered, so that a hook or a server that starts without them sees the same ring.
    """
    own = _own_site_packages(disk)
    earlier = remembered.get("active", [])
    if "fallback" not in remembered and earlier == own:  # older estates kept the two as one
        earlier = []
    return {
        "active": _activated(disk) or _unless_gone(disk, earlier),
        "fallback": _unless_gone(disk, remembered.get("fallback", [])) or own,
        "variables": _variables(remembered.get("variables", [])),
    }


def _activated(disk: Disk) -> list[str]:
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        prefix = os.environ.get(variable)
        if prefix and (found := site_packages_of(disk, disk.resolve(prefix), _home())):
            return found
    return []


def _own_site_packages(disk: Disk) -> list[str]:
    own = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        own.insert(0, site.getusersitepackages())
    folders = [path for path in own if path.endswith("-packages") and os.path.isdir(path)]
    return [disk.resolve(path) for path in folders]


def _unless_gone(disk: Disk, folders: list[str]) -> list[str]:
    return folders if folders and os.path.isdir(disk.full(folders[0])) else []


def _home() -> str:
    return Path(os.path.expanduser("~")).as_posix()


def _variables(remembered: list[str]) -> list[str]:
    known = as_table(remembered) | {"HOME": _home()}
    known |= {name: value for name in _FOLDER_VARIABLES if (value := os.environ.get(name))}
    for name, holders in _JAVA_PROPERTIES.items():
        options = " ".join(os.environ.get(holder, "") for holder in holders)
        if values := re.findall(rf"""-D{re.escape(name)}=("[^"]+"|'[^']+'|\S+)""", options):
            known[name] = values[-1].strip("\"'")
    return [f"{name}={value}" for name, value in sorted(known.items())]


def as_table(variables: Iterable[str]) -> dict[str, str]:
    return dict(each.partition("=")[::2] for each in variables)


def given(disk: Disk, options: Options) -> list[str]:
    """The folders that `--site-packages` means."""
    home = as_table(options.variables).get("HOME", "")
    paths = options.site_packages
    return [each for path in paths for each in site_packages_of(disk, path, home) or [path]]


def choose(
    disk: Disk,
    options: Options,
    report: Callable[[str], None],
    files: Sequence[str] = (),
    manifests: Sequence[str] = (),
) -> Environment:
    """Takes the repo's Python files and project files.

    What was provisioned comes after a project's own environment, and fills its gaps.
    """
    from graphy.build.managers import Managers

    provisioned = (PROVISIONED,) if disk.entries(PROVISIONED) else ()
    also = ", then the provisioned packages" if provisioned else ""
    if folders := given(disk, options):
        for path in folders:
            if not os.path.isdir(disk.full(path)):
                remedy = "name another with `graphy eat --site-packages`"
                report(f"the site-packages folder {path} is gone; {remedy}")
        described = f"{', '.join(folders)} (--site-packages){also}"
        return Environment((*folders, *provisioned), described)

    managers = Managers(disk, as_table(options.variables), options.active)
    candidates = _folders_of(files)
    found = {folder: each for folder in candidates if (each := managers.installation(folder))}
    by_project = {folder: (*each.site_packages, *provisioned) for folder, each in found.items()}
    described = ", ".join(each.description for each in found.values()) + also
    if "" in by_project:
        return Environment(by_project.pop(""), described, by_project)
    inside = tuple(f"{folder}/" for folder in by_project)
    loose = [file for file in files if not file.startswith(inside)]
    if found and not loose:
        return Environment((), described, by_project)
    if provisioned:
        rest = Environment(provisioned, f"the provisioned environment, {PROVISIONED}")
    elif options.active:
        rest = Environment(options.active, f"the active environment, {', '.join(options.active)}")
    elif len(found) == 1 and not _have_requirements(disk, loose, manifests):
        (only,) = by_project.values()  # `scripts/` beside `backend/` runs in its environment
        return Environment(only, described)
    else:
        where = ", ".join(options.fallback) or "which is empty"
        rest = Environment(options.fallback, f"graphy's own environment, {where}", is_fallback=True)
    if not found:
        return rest
    return rest._replace(description=f"{described}, else {rest.description}", by_project=by_project)


def _folders_of(files: Iterable[str]) -> list[str]:
    """The root, and each folder that holds one of the files at any depth."""
    folders = {""}
    for file in files:
        folder = posixpath.dirname(file)
        while folder not in folders:
            folders.add(folder)
            folder = posixpath.dirname(folder)
    return sorted(folders)


def _have_requirements(disk: Disk, files: Sequence[str], manifests: Sequence[str]) -> bool:
    """Whether some of the files are in a project that needs an environment to itself."""
    from graphy_resolvers.languages.python.projects import read_projects

    projects = read_projects(disk, manifests, lambda problem: None)
    around = [projects[folder] for folder in _folders_of(files) if folder in projects]
    return any(project.requirements or project.optional_requirements for project in around)
