"""The distributions that a Python project requires, and the packages that each provides."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator

from graphy_resolvers.kits.documents import Unparsable, parse_toml, strings
from graphy_resolvers.languages.python.distributions import PACKAGES
from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.languages.python.stdlib import BUILTINS, STDLIB
from graphy_resolvers.plugins.ecosystem import Declaration, Ecosystem, Project

_USUAL_AFFIXES = re.compile(r"^(python_|py)|_?(binary|python|py)$")
_HOSTS_OF_PLUGINS = ("django",)  # `django-cors-headers` provides `corsheaders`
_SCRIPT_BLOCK = re.compile(r"(?m)^# /// script\r?\n((?:#.*\n)+?)# ///\r?$")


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
                provides = frozenset(provided.get(name) or likely_packages(name))
                yield Declaration(name, each.folder, name in runtime, provides)

    def declared_inline(self, project: Project, file: str) -> Iterator[Declaration]:
        """In a `# /// script` block, as PEP 723 has it."""
        block = _SCRIPT_BLOCK.search(project.disk.text(file) or "")
        if not block:
            return
        try:
            metadata = parse_toml(re.sub(r"(?m)^# ?", "", block[1]))
        except Unparsable:
            return
        provided = Environment(project.disk, project.site_packages).provided
        for name in map(import_name, strings(metadata, "dependencies")):
            provides = frozenset(provided.get(name) or likely_packages(name))
            yield Declaration(name, posixpath.dirname(file), is_runtime=True, provides=provides)

    def installed(self, project: Project) -> Collection[str]:
        return Environment(project.disk, project.site_packages).top_names()


def _listed_by_hand(project: Project, folder: str) -> list[str]:
    """A compiled list also pins what its requirements need, so it does not say what is imported."""
    text = project.disk.text(posixpath.join(folder, "requirements.txt")) or ""
    return [] if "# via" in text else text.split("\n")


def likely_packages(distribution: str) -> set[str]:
    """For one that is not installed: `python_dateutil` probably provides `dateutil`."""
    first_word, _, rest = distribution.partition("_")
    likely = {distribution, _USUAL_AFFIXES.sub("", distribution), first_word}
    if first_word in _HOSTS_OF_PLUGINS and rest:
        likely |= {rest, rest.replace("_", "")}
    return likely | set(PACKAGES.get(distribution, "").split())


PYPI = PyPI()
