"""Another version of an installed distribution, with the versions of others that it needs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.languages.python import metadata
from graphy_resolvers.languages.python.metadata import Distribution
from graphy_resolvers.languages.python.pip import Pip, from_index
from graphy_resolvers.languages.python.projects import import_name
from graphy_resolvers.plugins.ecosystem import Project
from graphy_resolvers.plugins.provisioning import Workshop
from graphy_resolvers.plugins.releases import Conflict, Plan, Releases, Swap, Unavailable, Wanted

_PYTHON_IN_PATH = re.compile(r"/python(3\.\d+)t?/")
_SOURCE_FOLDERS = ("src/", "", "lib/")
_NEWEST = ("", "latest")


class PythonReleases(Releases):
    separator = "=="

    def identify(self, disk: Disk, folder: str) -> Wanted | None:
        found = _in_folder(disk, folder)
        return Wanted(found.name, found.version, folder) if found else None

    def is_installed(self, project: Project, name: str) -> bool:
        disk, key = project.disk, import_name(name)
        is_name = re.fullmatch(r"[\w.-]+", name) is not None
        return is_name and any(key in metadata.installed_in(disk, x) for x in project.site_packages)

    def plan(self, workshop: Workshop, project: Project, wanted: Sequence[Wanted]) -> Plan:
        plan, pip = Plan(), Pip(workshop)
        for site in project.site_packages:
            _Upgrade(pip, project.disk, site, plan).add(wanted)
        return plan


def _in_folder(disk: Disk, folder: str) -> Distribution | None:
    """An unpacked wheel, or sources, which may have an `.egg-info` too."""
    unpacked = list(metadata.installed_in(disk, folder).values())
    return metadata.of_sources(disk, folder) or (unpacked[0] if len(unpacked) == 1 else None)


class _Upgrade:
    """Of one `site-packages` folder."""

    def __init__(self, pip: Pip, disk: Disk, site: str, plan: Plan) -> None:
        self._pip, self._disk, self._site, self._plan = pip, disk, site, plan
        self._installed = metadata.installed_in(disk, site)
        self._chosen: dict[str, Distribution] = {}
        found = _PYTHON_IN_PATH.search(f"/{site}")
        self._python = found[1] if found else ""
        self._markers = {"python_version": self._python} if self._python else {}

    def add(self, wanted: Sequence[Wanted]) -> None:
        added = [self._asked(each) for each in wanted if import_name(each.name) in self._installed]
        self._chosen = {each.key: each for each in added}
        asked = set(self._chosen)
        while added:
            added = self._needed_by(added)
            self._chosen |= {each.key: each for each in added}
        for key, new in self._chosen.items():
            self._swap(self._installed.get(key), new, is_asked=key in asked)
        self._plan.conflicts += self._conflicts() if self._chosen else ()

    def _asked(self, wanted: Wanted) -> Distribution:
        if wanted.folder:
            nameless = Distribution(wanted.name, "", (), wanted.folder, record="")
            return (_in_folder(self._disk, wanted.folder) or nameless)._replace(name=wanted.name)
        spelled = wanted.name if wanted.version in _NEWEST else f"{wanted.name}=={wanted.version}"
        requirement = from_index(spelled)
        if not requirement or requirement.marker:
            raise Unavailable(f"{spelled} is not the name and version of a Python package")
        return self._fetched([requirement])[0]

    def _fetched(self, requirements: Sequence[Requirement]) -> list[Distribution]:
        spelled = [f"{each.name}{each.specifier}" for each in requirements]
        folder = self._pip.unpack_alone(spelled, self._python)
        return list(metadata.installed_in(self._disk, folder).values())

    def _needed_by(self, distributions: Sequence[Distribution]) -> list[Distribution]:
        """What pip would install or replace along with these."""
        unmet: dict[str, Requirement] = {}
        for each in distributions:
            for requirement in each.requirements(self._markers):
                key = import_name(requirement.name)
                if key not in self._chosen and not _meets(self._installed.get(key), requirement):
                    unmet.setdefault(key, requirement)
        fetchable = [each for each in unmet.values() if from_index(str(each))]
        try:
            return self._fetched(fetchable) if fetchable else []
        except Unavailable as error:
            self._plan.caveats.append(f"what it needs in turn stays as it is installed: {error}")
            return []

    def _swap(self, old: Distribution | None, new: Distribution, is_asked: bool) -> None:
        disk, plan = self._disk, self._plan
        old_code = metadata.code_of(disk, old) if old else []
        if new.record:
            new_code = {path: f"{new.root}/{path}" for path in metadata.code_of(disk, new)}
        else:
            new_code = self._among_sources(new, old_code)
        for path in {*old_code, *new_code}:
            plan.mounts[f"{self._site}/{path}"] = new_code.get(path)
        plan.ignored += [f"{self._site}/{path}-stubs" for path in old_code if self._has_stubs(path)]
        plan.swaps.append(Swap(new.name, old.version if old else "", new.version, is_asked))

    def _has_stubs(self, package: str) -> bool:
        return f"{package}-stubs" in self._disk.entries(self._site)

    def _among_sources(self, new: Distribution, old_code: Sequence[str]) -> dict[str, str]:
        """Only a build could say what they install, so the installed names are sought."""
        for above in _SOURCE_FOLDERS:
            paths = {path: f"{new.root}/{above}{path}" for path in old_code}
            if found := {path: full for path, full in paths.items() if self._exists(full)}:
                return found
        raise Unavailable(f"the sources given for {new.name} hold none of {', '.join(old_code)}")

    def _exists(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return name in self._disk.entries(folder)

    def _conflicts(self) -> Iterator[Conflict]:
        for user in (self._installed | self._chosen).values():
            for requirement in user.requirements(self._markers):
                new = self._chosen.get(import_name(requirement.name))
                if new and new.version and not _meets(new, requirement):
                    package, file = f"{user.name} {user.version}", posixpath.basename(user.record)
                    yield Conflict(package, new.name, str(requirement.specifier), file)


def _meets(distribution: Distribution | None, requirement: Requirement) -> bool:
    if not distribution:
        return False
    try:
        return requirement.specifier.contains(Version(distribution.version), prereleases=True)
    except InvalidVersion:
        return True


RELEASES = PythonReleases()
