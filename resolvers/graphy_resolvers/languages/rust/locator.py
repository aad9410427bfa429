"""Finds each Rust file's package, crate and parent module, and the crates that it can name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence

from graphy_producers import ids
from graphy_producers import rust as r
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    RING,
    Module,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.kits.folders import nearest, outermost_first
from graphy_resolvers.languages.rust.homes import Home
from graphy_resolvers.languages.rust.installed import CHECKSUMS, Installed
from graphy_resolvers.languages.rust.manifests import (
    MANIFEST,
    NO_PACKAGE,
    Dependency,
    Manifests,
    Package,
)
from graphy_resolvers.languages.rust.trees import INLINE, File, Forest, module_key

_ECOSYSTEM = "cargo"
_STANDARD = {
    "std": "std",
    "core": "std",
    "alloc": "std",
    "proc_macro": "proc_macro",
    "test": "test",
}
_PRIMITIVE = re.compile(r"[iu](?:8|16|32|64|128|size)|f32|f64|str|char|bool")


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._manifests = Manifests(request)
        self._installed = Installed(request, self._manifests)
        self.modules: dict[str, Module] = {}
        self._waiting: list[Source] = []
        self._homes: dict[str, Home] = {}  # by folder
        self._excluded: set[str] = set()
        self._shards: dict[str, Shard] = {}
        self._files: dict[str, tuple[Home, File]] = {}  # by key
        self._add_own()

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return list(self._shards.values())

    def link(self, key: str, specifier: str) -> Target:
        home, file = self._files[key]
        if specifier == r.CRATE:
            return home.crate(file.root)
        if specifier == r.PARENT:
            return self._parent(home, file)
        if specifier.startswith(r.CHILD):
            return self._child(home, file, specifier)
        root = home.forest.files[file.root]
        return self._crate(home, root, _real_name(root, specifier))

    def _child(self, home: Home, file: File, specifier: str) -> Target:
        if path := file.children.get(specifier):
            return module_key(home.key(path))
        child = r.Child.of(specifier)
        if child.is_test and home.origin == RING:
            return no_module(reasons.OUTSIDE_RING, child.name)
        return no_module(reasons.NO_SUCH_MODULE, child.name)

    def _parent(self, home: Home, file: File) -> Target:
        if not file.parent:
            return no_module(reasons.NO_SUCH_MODULE, "super")
        key = module_key(home.key(file.parent.path))
        if not file.parent.inline_module:
            return key
        inline_key = key + INLINE + file.parent.inline_module
        self.modules[inline_key] = self.modules[key]
        return inline_key

    def _crate(self, home: Home, root: File, name: str) -> Target:
        """What a path that begins with this name means, in the crate that has this root."""
        package = home.package
        if name == "self":
            return home.crate(root.path)
        if name == package.library and root.path != package.root and home.has_library:
            return home.crate(package.root)
        if package is NO_PACKAGE and name not in _STANDARD:
            is_module = any(r.Child.of(each).name == name for each in root.children)
            is_no_crate = is_module or _PRIMITIVE.fullmatch(name)
            return no_module(reasons.UNDEFINED if is_no_crate else reasons.NOT_INSTALLED, name)
        if name not in home.crates:
            home.crates[name] = self._dependency(home, name)
        return home.crates[name]

    def _dependency(self, home: Home, name: str) -> Target:
        listed = home.package.dependencies
        if name in listed:
            package = self._package_of(home, listed[name])
            return (
                self._library(home, package, name)
                if package
                else no_module(reasons.NOT_INSTALLED, name)
            )
        if name in _STANDARD:
            return no_module(reasons.STDLIB, _STANDARD[name])
        # A library may have another name than its package, as `md5` has in `md-5`.
        for dependency in listed.values():
            if dependency.is_renamed or _PRIMITIVE.fullmatch(name):
                continue
            package = self._package_of(home, dependency)
            if package and package.library == name:
                return self._library(home, package, name)
        may_be_listed = any(name == re.sub(r"^rust_|_rs$|_", "", each) for each in listed)
        return no_module(reasons.NOT_INSTALLED if may_be_listed else reasons.UNDEFINED, name)

    def _package_of(self, user: Home, dependency: Dependency) -> Package | None:
        folder = dependency.folder
        if folder not in self._homes:
            folder = self._in_member(user, dependency)
        if folder is None or not self._has_package(folder):
            folder = self._installed.find(dependency, user.package, user.workspace)
        return None if folder is None else self._manifests.package(folder, is_own=False)

    def _has_package(self, folder: str) -> bool:
        return folder in self._homes or MANIFEST in self._request.disk.entries(folder)

    def _in_member(self, user: Home, dependency: Dependency) -> str | None:
        """In a tenant, another repo's source comes before an installed copy."""
        if not self._request.members or user.origin != OWN:
            return dependency.folder
        folders = [
            folder
            for folder, home in self._homes.items()
            if home.origin == OWN and home.package.name == dependency.package
        ]
        is_one_other = len(folders) == 1 and folders[0] != user.package.folder
        return folders[0] if is_one_other else dependency.folder

    def _library(self, user: Home, package: Package, name: str) -> Target:
        if package.folder in self._excluded:
            return no_module(reasons.EXCLUDED, name)
        home = self._homes.get(package.folder)
        if not self._may_reach(user, home):
            return no_module(reasons.OUTSIDE_RING, name)
        home = home or self._add_installed(package, user.workspace)
        return (
            home.crate(package.root)
            if home.has_library
            else no_module(reasons.NO_SUCH_MODULE, name)
        )

    def _may_reach(self, user: Home, used: Home | None) -> bool:
        """`used` is None for an installed package that is not read yet."""
        if user.origin == OWN:
            return used is not None or self._request.ring != "none"
        return self._request.ring == "all" and (used is None or used.origin != OWN)

    def _new_home(self, package: Package, origin: str, workspace: str) -> Home:
        """The first package of a name has the plain corpus. Others add a version or a folder."""
        qualifier = package.version if origin == RING else package.folder or "."
        spellings = [
            ids.corpus(package.name, each, _ECOSYSTEM) for each in ("", qualifier, package.folder)
        ]
        corpus = next((each for each in spellings if each not in self._shards), spellings[-1])
        root = "." if origin == OWN else package.folder
        self._shards[corpus] = Shard(corpus, _ECOSYSTEM, package.version or None, origin, root)
        return Home(package, origin, corpus, workspace)

    def _add_installed(self, package: Package, workspace: str) -> Home:
        home = self._homes[package.folder] = self._new_home(package, RING, workspace)

        def exists(path: str) -> bool:
            folder, name = posixpath.split(path)
            is_inside = path.startswith(f"{package.folder}/")
            return is_inside and self._request.disk.entries(folder).get(name) is False

        def declared(paths: list[str]) -> dict[str, Sequence[str]]:
            by_key = self._request.declared([home.source(path) for path in paths])
            return {path: by_key[home.key(path)] for path in paths}

        home.forest = Forest(exists, declared, is_own=False)
        if exists(package.root):
            home.forest.add_crate(package.root)
        self._add_files(home)
        return home

    def _add_own(self) -> None:
        packages, vendored = self._own_packages()
        boundaries = packages.keys() | vendored
        files: dict[str, list[str]] = {folder: [] for folder in packages}
        loose: list[str] = []  # the files of no package
        for path in self._request.files:
            folder = nearest(posixpath.dirname(path), boundaries)
            if folder not in vendored:
                files.get(folder, loose).append(path)
        filled: list[tuple[Home, list[str]]] = []
        for folder, package in packages.items():
            if not files[folder]:
                continue
            if self._is_wanted(package):
                self._homes[folder] = self._new_home(package, OWN, package.workspace)
                filled.append((self._homes[folder], files[folder]))
            else:
                self._excluded.add(folder)
        if loose and self._is_wanted(NO_PACKAGE):
            filled.append((self._new_home(NO_PACKAGE, OWN, workspace=""), loose))
        declared = self._request.declared(
            [home.source(path) for home, paths in filled for path in paths]
        )
        for home, paths in filled:
            home.arrange(paths, declared)
            self._add_files(home)

    def _own_packages(self) -> tuple[dict[str, Package], set[str]]:
        """The repo's packages by folder, outermost first, and the folders of vendored ones."""
        disk = self._request.disk
        folders = sorted(set(map(posixpath.dirname, self._request.manifests)), key=outermost_first)
        vendored = {folder for folder in folders if folder and CHECKSUMS in disk.entries(folder)}
        packages = {}
        vendors: set[str] = set()
        for folder in folders:
            if folder not in vendored:
                vendors.update(f"{each}/" for each in self._installed.vendors(folder))
                if package := self._manifests.package(folder, is_own=True):
                    packages[folder] = package
        # What lies in a vendor folder is still the repo's own if a dependency names it by path.
        by_path = {each.folder for user in packages.values() for each in user.dependencies.values()}
        prefixes = tuple(vendors)
        vendored |= {each for each in folders if each.startswith(prefixes) and each not in by_path}
        return packages, vendored

    def _is_wanted(self, package: Package) -> bool:
        wanted = self._request.packages
        return not wanted or package.name in wanted or package.library in wanted

    def _add_files(self, home: Home) -> None:
        names = home.dotted_names()
        submodules = _submodules(names.values())
        for path, file in home.forest.files.items():
            source, dotted = home.source(path), names[path]
            inner = tuple(sorted(submodules.get(dotted, ())))
            place = source.place._replace(dotted=dotted, is_test=file.is_test, submodules=inner)
            self._files[source.key] = (home, file)
            self._waiting.append(source._replace(place=place))
            self.modules[module_key(source.key)] = Module(dotted, (source.key,), {})
        for root in dict.fromkeys(file.root for file in home.forest.files.values()):
            crate = Module(names[root], (home.key(root),), {}, _holders(home, root))
            self.modules[home.crate(root)] = crate


def _submodules(names: Iterable[str]) -> dict[str, set[str]]:
    """From `a.b.c`: `a` has `b`, and `a.b` has `c`."""
    found: dict[str, set[str]] = {}
    for dotted in names:
        while "." in dotted:
            dotted, _, last = dotted.rpartition(".")
            found.setdefault(dotted, set()).add(last)
    return found


def _holders(home: Home, root: str) -> dict[str, tuple[str, ...]]:
    """The keys of a crate's files, by what they declare for the whole crate."""
    holders: dict[str, list[str]] = {}
    for file in home.forest.members(root):
        for name in file.declares:
            if not name.startswith((r.CHILD, r.RENAMED_CRATE)):
                holders.setdefault(name, []).append(home.key(file.path))
    return {name: tuple(sorted(keys)) for name, keys in sorted(holders.items())}


def _real_name(root: File, name: str) -> str:
    """After `extern crate a as b;` in a crate's root, `b` means `a`."""
    prefix = f"{r.RENAMED_CRATE}{name}\t"
    return next(
        (each.removeprefix(prefix) for each in root.declares if each.startswith(prefix)), name
    )
