"""Another version of an installed npm package, with its own dependencies inside it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence

import nodesemver

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.typescript.manifests import Manifests, Package, search_folders
from graphy_resolvers.languages.typescript.npm import Npm, is_from_registry
from graphy_resolvers.languages.typescript.resolution import PROVISIONED
from graphy_resolvers.plugins.ecosystem import Project
from graphy_resolvers.plugins.provisioning import Workshop
from graphy_resolvers.plugins.releases import Conflict, Plan, Releases, Swap, Unavailable, Wanted


class NpmReleases(Releases):
    separator = "@"

    def identify(self, disk: Disk, folder: str) -> Wanted | None:
        package = Manifests(disk, lambda problem: None).package_in(folder)
        return Wanted(package.name, package.text("version"), folder) if package.name else None

    def is_installed(self, project: Project, name: str) -> bool:
        return bool(_Installed(project).copies_of(name))

    def plan(self, workshop: Workshop, project: Project, wanted: Sequence[Wanted]) -> Plan:
        return _Upgrade(workshop, _Installed(project)).plan(wanted)


class _Installed:
    def __init__(self, project: Project) -> None:
        self._disk = project.disk
        self.manifests = Manifests(project.disk, lambda problem: None)
        files = [path for path in project.project_files if path.endswith("package.json")]
        self.projects = [self.manifests.package_in(posixpath.dirname(path)) for path in files]

    def seen_from(self, folder: str, name: str) -> Package | None:
        around_repo = search_folders(self._disk.resolve(".."))
        for above in (*search_folders(folder), *around_repo, PROVISIONED):
            path = joined(above, f"node_modules/{name}")
            if self.manifests.is_folder(path):
                return self.manifests.package_in(self._disk.resolve(path))
        return None

    def copies_of(self, name: str) -> list[Package]:
        """Those that the repo's own code imports. A link to one of its own packages is none."""
        if not is_from_registry(name, "*"):
            return []
        folders = ["", *(project.folder for project in self.projects)]
        found = {each.folder: each for x in folders if (each := self.seen_from(x, name))}
        return [each for folder, each in found.items() if "node_modules/" in folder]


class _Upgrade:
    def __init__(self, workshop: Workshop, installed: _Installed) -> None:
        self._workshop, self._installed = workshop, installed
        self._plan = Plan()

    def plan(self, wanted: Sequence[Wanted]) -> Plan:
        read = self._installed.manifests.package_in
        chosen = {each.name: read(each.folder) for each in wanted if each.folder}
        for name, package in chosen.items():
            self._keep_dependencies(name, package)
        chosen |= self._fetched({x.name: x.version or "latest" for x in wanted if not x.folder})
        for name, package in chosen.items():
            self._swap(name, package, is_asked=True)
            if _types_package(name) not in chosen:
                self._bring_types(name, package)
        self._plan.conflicts += dict.fromkeys(self._conflicts(chosen))
        return self._plan

    def _fetched(self, versions: Mapping[str, str]) -> dict[str, Package]:
        if not versions:
            return {}
        for name, version in versions.items():
            if not is_from_registry(name, version):
                raise Unavailable(f"{name}@{version} is not the name and version of an npm package")
        folder = Npm(self._workshop).install_apart(versions)
        return {name: self._installed.manifests.package_in(f"{folder}/{name}") for name in versions}

    def _swap(self, name: str, new: Package, is_asked: bool) -> None:
        for old in self._installed.copies_of(name):
            self._plan.mounts[old.folder] = new.folder
            self._plan.swaps.append(Swap(name, old.text("version"), new.text("version"), is_asked))

    def _keep_dependencies(self, name: str, new: Package) -> None:
        """Given files come without theirs. Those installed stay, unless it needs others."""
        for old in self._installed.copies_of(name):
            inner = f"{old.folder}/node_modules"
            self._plan.mounts[inner] = inner
            unmet = {
                needed: versions
                for needed, versions in table(new.fields, "dependencies").items()
                if isinstance(versions, str) and is_from_registry(needed, versions)
                if not _meets(self._installed.seen_from(old.folder, needed), versions)
            }
            try:
                fetched = self._fetched(unmet)
            except Unavailable as error:
                self._plan.caveats.append(f"what {name} needs stays as it is installed: {error}")
            else:
                self._plan.mounts |= {f"{inner}/{x}": each.folder for x, each in fetched.items()}

    def _bring_types(self, name: str, new: Package) -> None:
        """A package without declarations is known by those in `@types`, of its major version."""
        types = _types_package(name)
        if not self._installed.copies_of(types) or self._has_declarations(new):
            return
        major, _, rest = new.text("version").partition(".")
        versions = f"0.{rest.partition('.')[0]}" if major == "0" else major
        if all(_meets(each, versions) for each in self._installed.copies_of(types)):
            return
        try:
            self._swap(types, self._fetched({types: versions})[types], is_asked=False)
        except Unavailable as error:
            self._plan.caveats.append(f"{types} still describes the old version: {error}")

    def _has_declarations(self, package: Package) -> bool:
        is_named = package.text("types") or package.text("typings")
        is_exported = "'types'" in str(package.fields.get("exports"))
        has_index = self._installed.manifests.is_file(f"{package.folder}/index.d.ts")
        return bool(is_named or is_exported or has_index)

    def _conflicts(self, chosen: Mapping[str, Package]) -> Iterator[Conflict]:
        """Only peers matter: a package that depends on the old version keeps a copy of it."""
        for project in self._installed.projects:
            for name in project.dependencies():
                user = chosen.get(name) or self._installed.seen_from(project.folder, name)
                if user:
                    yield from self._unmet_peers(project, name, user, chosen)

    def _unmet_peers(
        self, project: Package, name: str, user: Package, chosen: Mapping[str, Package]
    ) -> Iterator[Conflict]:
        for peer, versions in table(user.fields, "peerDependencies").items():
            if peer in chosen or name in chosen:
                found = chosen.get(peer) or self._installed.seen_from(project.folder, peer)
                if found and isinstance(versions, str) and not _meets(found, versions):
                    package = f"{name} {user.text('version')}"
                    yield Conflict(package, peer, versions, f"{name}/package.json")


def _types_package(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")


def _meets(package: Package | None, versions: str) -> bool:
    """What is no range, such as `workspace:*`, is met by any version."""
    if not package:
        return False
    version = package.text("version")
    if not nodesemver.valid_range(versions, loose=True) or not nodesemver.parse(version, True):
        return True
    return bool(nodesemver.satisfies(version, versions, loose=True, include_prerelease=True))


RELEASES = NpmReleases()
