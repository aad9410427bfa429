"""The NuGet packages that MSBuild's files require, and their versions in packages.lock.json."""

from __future__ import annotations

import re
from collections.abc import Sequence

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import (
    parse_json,
    parse_xml,
    string,
    table,
    tag_of,
    texts_by_tag,
)
from graphy_resolvers.kits.lines import Lines
from graphy_resolvers.languages.csharp.projects import Projects
from graphy_resolvers.languages.csharp.solution import ECOSYSTEM
from graphy_resolvers.plugins.inventory import Dependency, Installation, Inventory
from graphy_resolvers.plugins.listings import Listing, Locked, Required, Scope

# NuGet takes the lowest version that will do, so a bare one is as good as `[1.2.3]`.
_ONE_VERSION = re.compile(r"\[?(\d[\w.+-]*)\]?")
_REFERENCES = ("PackageReference", "GlobalPackageReference", "package")


class _Installation(Installation):
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._cache = disk.variable("NUGET_PACKAGES") or f"{disk.variable('HOME')}/.nuget/packages"

    def version_of(self, package: str, locked: str) -> str:
        versions = self._disk.entries(f"{self._cache}/{package.lower()}")
        return locked if locked.lower() in versions else ""


class _NuGet(Inventory):
    ecosystem = ECOSYSTEM

    def read(self, path: str, text: str, disk: Disk) -> Listing:
        return _read_lock(path, text) if path.endswith(".json") else _read_project(path, text, disk)

    def dependencies(self, disk: Disk, listings: Sequence[Listing]) -> list[Dependency]:
        """Names ignore case, so each is spelled as a lock file has it."""
        spelled = {e.package.lower(): e.package for listing in listings for e in listing.locked}
        for listing in listings:
            listing.required = [
                each._replace(package=spelled.get(each.package.lower(), each.package))
                for each in listing.required
            ]
        return super().dependencies(disk, listings)

    def installation(self, disk: Disk, folder: str, environment: Sequence[str]) -> Installation:
        return _Installation(disk)


def _read_project(path: str, text: str, disk: Disk) -> Listing:
    """A project, a file that projects import, or a packages.config."""
    root, lines = parse_xml(text), Lines(text)
    project = Projects(disk, lambda problem: None).with_central_versions(path)
    listing = Listing(path)
    for element in root.iter():
        if tag_of(element) not in _REFERENCES:
            continue
        fields = {key.lower(): v for key, v in (element.attrib | texts_by_tag(element)).items()}
        included = fields.get("include") or fields.get("id", "")
        line = lines.next(f'"{included}"', f"'{included}'") if included else 0
        is_tool = fields.get("privateassets", "").lower() == "all"
        usual = Scope.BUILD if is_tool or tag_of(element).startswith("Global") else Scope.RUNTIME
        for name in filter(None, map(str.strip, project.filled(included).split(";"))):
            written = fields.get("versionoverride") or fields.get("version")
            written = written or project.central_versions.get(name.lower(), "")
            pin = _ONE_VERSION.fullmatch(project.filled(written))
            scope = Scope.DEV if project.is_test else usual
            listing.required.append(Required(name, written, scope, line, pin[1] if pin else ""))
    return listing


def _read_lock(path: str, text: str) -> Listing:
    listing, lines = Listing(path), Lines(text)
    for of_framework in table(parse_json(text), "dependencies").values():
        for name, entry in table(of_framework).items():
            line = lines.next(f'"{name}": {{')
            if version := string(entry, "resolved"):  # a project of the repo has none
                needs = tuple(table(entry, "dependencies"))
                listing.locked.append(Locked(name, version, line, needs))
    return listing


INVENTORY = _NuGet()
