"""Asks each platform where a repo's dependencies are installed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from graphy.build import languages
from graphy.build.disk import Disk
from graphy.build.options import Options
from graphy.build.problems import Report, ignore
from graphy_resolvers.binding.layout import Environment
from graphy_resolvers.plugins.environments import Search
from graphy_resolvers.plugins.language import Platform

# Where the system has every tool keep its files.
_USER_FOLDERS = ("APPDATA", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")


def surroundings(disk: Disk, earlier: dict[str, Any]) -> dict[str, list[str]]:
    """The options that this process's environment gives, over those of an earlier eat.

    They are remembered, so that a hook or a server that starts without them sees the same ring.
    """
    home = {"HOME": Path(os.path.expanduser("~")).as_posix()}
    variables = as_table(earlier.get("variables", [])) | home | _declared_variables()
    found = {"variables": [f"{name}={value}" for name, value in sorted(variables.items())]}
    for platform in languages.platforms():
        environments = platform.packages.environments.load()
        found |= environments.remember(disk, {**os.environ, **home}, earlier)
    return found


def _declared_variables() -> dict[str, str]:
    found = {name: os.environ.get(name, "") for name in _USER_FOLDERS}
    for platform in languages.platforms():
        found |= {name: os.environ.get(name, "") for name in platform.packages.variables}
        for part in platform.packages.parts_of_variables:
            whole = " ".join(os.environ.get(holder, "") for holder in part.holders)
            if values := re.findall(part.pattern, whole):
                found[part.name] = values[-1].strip("\"'")
    return {name: value for name, value in found.items() if value}


def as_table(variables: Iterable[str]) -> dict[str, str]:
    table = {}
    for variable in variables:
        name, _, value = variable.partition("=")
        table[name] = value
    return table


def given(disk: Disk, options: Options) -> list[str]:
    """The folders that `--site-packages` means."""
    search = _search(disk, options, ignore)
    return [
        folder
        for platform in languages.platforms()
        for folder in platform.packages.environments.load().given_folders(search)
    ]


def choose(
    disk: Disk,
    options: Options,
    report: Report,
    platform: Platform,
    files: Sequence[str],
    project_files: Sequence[str],
) -> Environment:
    search = _search(disk, options, report)._replace(files=files, project_files=project_files)
    return platform.packages.environments.load().choose(search)


def for_members(disk: Disk, options: Options, report: Report) -> dict[str, list[str]]:
    """The options by which the members of a tenant inherit its folder's environments."""
    search = _search(disk, options._replace(site_packages=()), report)
    inherited: dict[str, Sequence[str]] = {"site_packages": options.site_packages}
    for platform in languages.platforms():
        inherited |= platform.packages.environments.load().for_members(search)
    return {
        name: [Path(disk.full(folder)).as_posix() for folder in folders]
        for name, folders in inherited.items()
        if folders
    }


def _search(disk: Disk, options: Options, report: Report) -> Search:
    variables = as_table(options.variables)
    return Search(disk, options.site_packages, variables, options.of_platforms, report)
