"""Finds each Rust file's package, crate and parent module, and the crates that its paths may begin with."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graphy_producers import rust as r
from graphy_producers.facts import ids
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, RING, Module, Place, Request, Shard, Source, Target
from graphy_resolvers.languages.rust import trees
from graphy_resolvers.languages.rust.installed import CHECKSUMS, Installed
from graphy_resolvers.languages.rust.manifests import MANIFEST, Dependency, Manifests, Package, joined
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
_PROGRAM = re.compile(
    r"src/main\.rs|build\.rs|(?:src/bin|tests|examples|benches)/[^/]+(?:/main)?\.rs"
)
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests|benches)/")
_NO_PACKAGE = Package("", "", "", "", "", (), {}, "")


@dataclass(slots=True)
class _Home:
    """A package, or the files that are in none."""

    package: Package
    origin: str
    corpus: str
    workspace: str  # of the repo, whose lock says what it depends on
    forest: Forest = field(init=False)
    crates: dict[str, Target] = field(default_factory=dict)  # by the name that code uses

    def key(self, path: str) -> str:
        return path if self.origin == OWN else f"/{self.corpus}/{self.relative(path)}"

    def relative(self, path: str) -> str:
        return path.removeprefix(f"{self.package.folder}/")

    def crate(self, root: str) -> str:
        return f"crate:{self.key(root)}"


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._manifests = Manifests(request)
        self._installed = Installed(request, self._manifests)
        self.modules: dict[str, Module] = {}
        self._waiting: list[Source] = []
        self._homes: dict[str, _Home] = {}  # by folder
        self._excluded: set[str] = set()
        self._shards: dict[str, Shard] = {}
        self._files: dict[str, tuple[_Home, File]] = {}  # by key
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
            child, path = r.Child.of(specifier), file.children.get(specifier)
            absent = (
                reasons.OUTSIDE_RING
                if child.is_test and home.origin == RING
                else reasons.NO_SUCH_MODULE
            )
            return module_key(home.key(path)) if path else (absent, child.name)
        root = home.forest.files[file.root]
        renamed = f"{r.RENAMED_CRATE}{specifier}\t"
        name = next(
            (each.removeprefix(renamed) for each in root.declares if each.startswith(renamed)),
            specifier,
        )
        if name == "self":
            return home.crate(file.root)
        if (
            name == home.package.library
            and file.root != home.package.root
            and home.package.root in home.forest.files
        ):
            return home.crate(home.package.root)
        if home.package is _NO_PACKAGE and name not in _STANDARD:
            is_module = any(
                r.Child.of(each).name == name for each in root.children
            ) or _PRIMITIVE.fullmatch(name)
            return (reasons.UNDEFINED if is_module else reasons.NOT_INSTALLED, name)
        if name not in home.crates:
            home.crates[name] = self._crate(home, name)
        return home.crates[name]

    def _parent(self, home: _Home, file: File) -> Target:
        if not file.parent:
            return (reasons.NO_SUCH_MODULE, "super")
        path, inline = file.parent
        module = self.modules[key := module_key(home.key(path))]
        if inline:
            self.modules[key := key + INLINE + inline] = module
        return key

    def _crate(self, home: _Home, name: str) -> Target:
        listed = home.package.dependencies
        if name not in listed and name in _STANDARD:
            return (reasons.STDLIB, _STANDARD[name])
        # A library may have another name than its package.
        others = [
            each
            for each in listed.values()
            if not each.is_renamed and not _PRIMITIVE.fullmatch(name)
        ]
        for dependency in [listed[name]] if name in listed else others:
            folder = (
                dependency.folder
                if dependency.folder in self._homes
                else self._in_member(home, dependency)
            )
            if folder is None or not (
                folder in self._homes or MANIFEST in self._request.disk.entries(folder)
            ):
                folder = self._installed.find(dependency, home.package, home.workspace)
            package = self._manifests.package(folder, False) if folder is not None else None
            if package and (name in listed or package.library == name):
                return self._library(home, package, name)
        is_listed = name in listed or any(
            name == re.sub(r"^rust_|_rs$|_", "", each) for each in listed
        )
        return (reasons.NOT_INSTALLED if is_listed else reasons.UNDEFINED, name)

    def _in_member(self, user: _Home, dependency: Dependency) -> str | None:
        """In a tenant, another repo's source comes before an installed copy."""
        own = self._homes.items() if self._request.members and user.origin == OWN else ()
        named = [
            at for at, home in own if home.origin == OWN and home.package.name == dependency.package
        ]
        return named[0] if len(named) == 1 and named != [user.package.folder] else dependency.folder

    def _library(self, user: _Home, package: Package, name: str) -> Target:
        home, ring = self._homes.get(package.folder), self._request.ring
        if package.folder in self._excluded:
            return (reasons.EXCLUDED, name)
        if (user.origin == RING and (ring != "all" or (home and home.origin == OWN))) or (
            not home and ring == "none"
        ):
            return (reasons.OUTSIDE_RING, name)
        home = home or self._add_installed(package, user.workspace)
        return (
            home.crate(package.root)
            if package.root in home.forest.files
            else (reasons.NO_SUCH_MODULE, name)
        )

    def _home(self, package: Package, origin: str, workspace: str) -> _Home:
        qualifiers = (
            "",
            package.version if origin == RING else package.folder or ".",
            package.folder,
        )
        spellings = [ids.corpus(package.name, each, _ECOSYSTEM) for each in qualifiers]
        corpus = next((each for each in spellings if each not in self._shards), spellings[-1])
        root = "." if origin == OWN else package.folder
        self._shards[corpus] = Shard(corpus, _ECOSYSTEM, package.version or None, origin, root)
        return _Home(package, origin, corpus, workspace)

    def _add_installed(self, package: Package, workspace: str) -> _Home:
        home = self._homes[package.folder] = self._home(package, RING, workspace)

        def exists(path: str) -> bool:
            folder, name = posixpath.split(path)
            return (
                path.startswith(f"{package.folder}/")
                and self._request.disk.entries(folder).get(name) is False
            )

        def declared(paths: list[str]) -> dict[str, Sequence[str]]:
            found = self._request.declared(
                [Source(home.key(path), path, _place(home, path)) for path in paths]
            )
            return {path: found[home.key(path)] for path in paths}

        home.forest = Forest(exists, declared, is_own=False)
        if exists(package.root):
            home.forest.plant(package.root)
        self._add_files(home)
        return home

    def _add_own(self) -> None:
        request = self._request
        folders = sorted(
            {posixpath.dirname(path) for path in request.manifests},
            key=lambda at: (at.count("/"), at),
        )
        vendored = {
            folder for folder in folders if folder and CHECKSUMS in request.disk.entries(folder)
        }
        vendors = tuple(
            {
                f"{each}/"
                for at in folders
                if at not in vendored
                for each in self._installed.vendors(at)
            }
        )
        packages = {at: self._manifests.package(at, True) for at in folders if at not in vendored}
        by_path = {
            each.folder
            for package in packages.values()
            if package
            for each in package.dependencies.values()
        }
        vendored |= {at for at in folders if at.startswith(vendors) and at not in by_path}
        members: dict[str | None, list[str]] = {}
        for path in request.files:
            above = posixpath.dirname(path)
            while above and not packages.get(above) and above not in vendored:
                above = posixpath.dirname(above)
            if above not in vendored:
                members.setdefault(above if packages.get(above) else None, []).append(path)
        found = [
            (at, packages.get(at) or _NO_PACKAGE) if at is not None else (None, _NO_PACKAGE)
            for at in (*folders, None)
        ]
        wanted = [
            (at, package) for at, package in found if at in members and self._is_wanted(package)
        ]
        self._excluded = {
            at
            for at, package in found
            if at is not None and at in members and not self._is_wanted(package)
        }
        homes = [(at, self._home(package, OWN, package.workspace)) for at, package in wanted]
        sources = [
            Source(path, path, _place(home, path)) for at, home in homes for path in members[at]
        ]
        declared = request.declared(sources)
        for at, home in homes:
            home.forest = Forest(set(members[at]).__contains__, lambda _: declared, is_own=True)
            _plant(home, members[at], declared)
            self._add_files(home)
            if at is not None:
                self._homes[at] = home

    def _is_wanted(self, package: Package) -> bool:
        return not self._request.packages or not {package.name, package.library}.isdisjoint(
            self._request.packages
        )

    def _add_files(self, home: _Home) -> None:
        files = home.forest.files
        named: dict[str, str] = {}
        taken: set[str] = set()
        for path in files:
            dotted = _dotted(home, path)
            if dotted in taken:
                dotted = ".".join(map(ids.segment, home.relative(path).split("/")))
            taken.add(named.setdefault(path, dotted))
        below: dict[str, set[str]] = {}
        for dotted in taken:
            while "." in dotted:
                dotted, _, last = dotted.rpartition(".")
                below.setdefault(dotted, set()).add(last)
        for path, file in files.items():
            key, dotted = home.key(path), named[path]
            submodules = tuple(sorted(below.get(dotted, ())))
            place = _place(home, path)._replace(
                dotted=dotted, is_test=file.is_test, submodules=submodules
            )
            self._files[key] = (home, file)
            self._waiting.append(Source(key, path, place))
            self.modules[module_key(key)] = Module(dotted, (key,), {})
        for root in dict.fromkeys(file.root for file in files.values()):
            holders: dict[str, list[str]] = {}
            for file in home.forest.members(root):
                for name in (
                    each
                    for each in file.declares
                    if not each.startswith((r.CHILD, r.RENAMED_CRATE))
                ):
                    holders.setdefault(name, []).append(home.key(file.path))
            held = {name: tuple(sorted(keys)) for name, keys in sorted(holders.items())}
            self.modules[home.crate(root)] = Module(named[root], (home.key(root),), {}, held)


def _plant(home: _Home, paths: list[str], declared: Mapping[str, tuple[str, ...]]) -> None:
    """The library first, then the programs. A file that no crate declares is put where its path suggests."""
    package, forest = home.package, home.forest
    if package is _NO_PACKAGE:
        roots = [
            path
            for name in ("lib.rs", "main.rs")
            for path in paths
            if posixpath.basename(path) == name
        ]
    else:
        usual = [
            path
            for path in paths
            if _PROGRAM.fullmatch(home.relative(path)) and not path.endswith("/mod.rs")
        ]
        roots = [path for path in (package.root, *package.programs, *usual) if path in paths]
    claimed = {
        each
        for path in paths
        for specifier in declared[path]
        if specifier.startswith(r.CHILD)
        for folder in (trees.folder_of(path), posixpath.dirname(path))
        for each in trees.candidates(path, folder, r.Child.of(specifier))
    }
    for path in sorted(roots, key=lambda path: path != package.root and path in claimed):
        if path not in forest.files:
            forest.plant(
                path, bool(_TEST_FOLDER.search(home.relative(path))) and path != package.root
            )
    by_folder = {file.folder: file for file in reversed(forest.files.values())}
    for path in sorted(
        paths, key=lambda path: (path in claimed, trees.folder_of(path).count("/"), path)
    ):
        if path in forest.files:
            continue
        folder, is_test = trees.folder_of(path), bool(_TEST_FOLDER.search(home.relative(path)))
        parent = by_folder.get(posixpath.dirname(folder))
        if parent and (package is not _NO_PACKAGE or parent.root in roots):
            forest.grow(
                File(path, parent.root, (parent.path, ""), folder, is_test or parent.is_test)
            )
            by_folder.setdefault(folder, forest.files[path])
        else:
            forest.plant(path, is_test)


def _dotted(home: _Home, path: str) -> str:
    """After the file's path: below the crate's name where it is beside the library, and else from the package."""
    package = home.package
    inside = trees.folder_of(path)
    if package is _NO_PACKAGE:
        names = inside.removeprefix("src/").split("/") if inside else ["mod"]
    elif path == package.root or (
        home.relative(path) == "src/main.rs" and package.root not in home.forest.files
    ):
        names = [package.library]
    else:
        bases = [
            base
            for base in (posixpath.dirname(package.root), joined(package.folder, "src"))
            if base
        ]
        base = next((each for each in bases if inside.startswith(f"{each}/")), None)
        is_apart = base in (None, package.folder) and home.forest.files[path].root != package.root
        relative = inside.removeprefix(f"{base or package.folder}/")
        names = [*([] if is_apart else [package.library]), *(relative or "mod").split("/")]
    return ".".join(map(ids.segment, names))


def _place(home: _Home, path: str) -> Place:
    return Place(
        home.origin, "rust", path if home.origin == OWN else home.relative(path), home.corpus, ""
    )
