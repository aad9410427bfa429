"""The distributions that a Python project requires, and the packages that each provides."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator

from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.languages.python.stdlib import BUILTINS, STDLIB
from graphy_resolvers.plugins.ecosystem import Declaration, Ecosystem, Project

_USUAL_AFFIXES = re.compile(r"^(python_|py)|_?(binary|python|py)$")


class PyPI(Ecosystem):
    name = "pypi"
    own_names_hide_packages = True

    def package_of(self, specifier: str) -> str:
        return specifier.partition(".")[0]

    def is_standard(self, package: str) -> bool:
        return package in STDLIB

    def is_builtin(self, name: str) -> bool:
        return name in BUILTINS

    def declarations(self, project: Project) -> Iterator[Declaration]:
        provided = Environment(project.disk, project.site_packages).provided
        for each in read_projects(project.disk, project.project_files, project.report).values():
            required = each.requirements or _listed_by_hand(project, each.folder)
            runtime = set(map(import_name, required))
            names = set(map(import_name, each.requirements + each.optional_requirements))
            for name in sorted(names - {""}):
                provides = frozenset(provided.get(name) or _likely_packages(name))
                yield Declaration(name, each.folder, name in runtime, provides)

    def installed(self, project: Project) -> Collection[str]:
        return Environment(project.disk, project.site_packages).top_names()


def _listed_by_hand(project: Project, folder: str) -> list[str]:
    """A compiled list also pins what its requirements need, so it does not say what is imported."""
    text = project.disk.text(posixpath.join(folder, "requirements.txt")) or ""
    return [] if "# via" in text else text.split("\n")


def _likely_packages(distribution: str) -> set[str]:
    """For one that is not installed: `python_dateutil` probably provides `dateutil`."""
    return {distribution, _USUAL_AFFIXES.sub("", distribution), distribution.partition("_")[0]}


PYPI = PyPI()
