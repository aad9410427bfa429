"""What an environment has installed, read from its folders alone."""

from __future__ import annotations

import ast
import hashlib
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from graphy_producers.python import extends_path
from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits.documents import Unparsable, parse_ini
from graphy_resolvers.languages.python.projects import import_name
from graphy_resolvers.languages.python.roots import INITS

_COMPILED = (".so", ".pyd")
_TEST_SUPPORT = re.compile(r"test_(util|helper|case|client|tool|support|base|framework)")
# How the finders of editable installs name their folders: setuptools', and those of `editables`.
_MAPPING = re.compile(r"^MAPPING\b[^=\n]*=\s*(\{.*?\})\s*$", re.MULTILINE | re.DOTALL)
_MAP_MODULE = re.compile(r"map_module\(('[^']+'),\s*('[^']+')\)")
_TOP_NAME = re.compile(r"^\w+(?=[/.]|$)", re.MULTILINE)
_DEEPEST_NAMESPACE = 4  # links may lead in a circle
_PYTEST_PLUGINS = "pytest11"  # a group of entry points


class Location(NamedTuple):
    """A file or a folder on the import path."""

    root: str
    path: str  # below the root

    @property
    def full(self) -> str:
        return posixpath.join(self.root, self.path)

    @property
    def is_file(self) -> bool:
        return _is_module_file(self.path)


class _Distribution(NamedTuple):
    site: str
    entry: str  # such as `click-8.1.7.dist-info`

    @property
    def folder(self) -> str:
        return f"{self.site}/{self.entry}"

    @property
    def name(self) -> str:
        return import_name(self.entry.partition("-")[0].removesuffix(".egg"))

    @property
    def version(self) -> str:
        _, _, rest = self.entry.rpartition(".")[0].partition("-")
        return rest.partition("-")[0]


@dataclass(slots=True)
class Package:
    """One top-level name. Paths are those that its modules would have under one root."""

    root: str = ""
    files: dict[str, Location] = field(default_factory=dict)  # by path
    compiled: list[str] = field(default_factory=list)  # stems


class Environment:
    def __init__(self, disk: Disk, site_packages: Sequence[str]) -> None:
        self._disk = disk
        self._sites = list(site_packages)
        self.folders: list[str] = []  # the import path: each site, then what its .pth files add
        self.mapped: dict[str, str] = {}  # what editable finders map each name to: a stem
        self.own_roots: list[str] = []  # the folders of the repo that are on the import path
        self.own_modules: dict[str, str] = {}  # those of `mapped` that are the repo's
        self._locations: dict[str, list[Location]] = {}  # by top-level name, along the import path
        for site in site_packages:
            self._read_site(site)
        for folder in dict.fromkeys(self.folders):
            self._add_names_in(folder)
        for name, stem in self.mapped.items():
            self._add_mapped(name, stem)

    def _read_site(self, site: str) -> None:
        self.folders.append(site)
        for name in sorted(self._disk.entries(site)):
            if name.endswith((".pth", ".egg-link")):
                self._read_paths(site, name)
            elif name.startswith(("__editable", "_editable_impl_")) and name.endswith(".py"):
                self._read_finder(site, name)

    def _add_names_in(self, root: str) -> None:
        """Folders come first, since a package hides a module of its name."""
        entries = self._disk.entries(root)
        for entry in sorted(entries, key=lambda entry: (not entries[entry], entry)):
            is_folder = entries[entry]
            if is_folder != _is_module_file(entry):
                name = entry.removesuffix("-stubs") if is_folder else entry.partition(".")[0]
                self._locations.setdefault(name, []).append(Location(root, entry))

    def _add_mapped(self, name: str, stem: str) -> None:
        root, entry = posixpath.split(stem)
        if self._disk.entries(stem):
            self._locations.setdefault(name, []).append(Location(root, entry))
        elif f"{entry}.py" in self._disk.entries(root):  # else the checkout has gone
            self._locations.setdefault(name, []).append(Location(root, f"{entry}.py"))

    def set_own_code_aside(self, is_own: Callable[[str], bool]) -> None:
        """Editable installs of the repo itself are own code, not ring."""
        folders = [*self.folders, *map(posixpath.dirname, self.mapped.values())]
        self.own_roots = [folder for folder in folders if is_own(folder)]
        self.own_modules = {name: stem for name, stem in self.mapped.items() if is_own(stem)}
        for name, locations in self._locations.items():
            self._locations[name] = [each for each in locations if each.root not in self.own_roots]

    def top_names(self) -> set[str]:
        return {name for name, locations in self._locations.items() if locations}

    def has(self, name: str) -> bool:
        return bool(self._locations.get(name))

    def package(self, name: str) -> Package:
        package = Package()
        for portion in self._portions(name):
            package.root = package.root or portion.root
            if portion.is_file:
                top, paths = portion.path.partition(".")[0], [portion.path]
            else:
                top, paths = portion.path, list(self._walk(portion, above=set()))
            for path in paths:
                imported = name + path.removeprefix(top)
                if path.endswith(_COMPILED):
                    folder, file = posixpath.split(imported)
                    package.compiled.append(posixpath.join(folder, file.partition(".")[0]))
                else:
                    package.files.setdefault(imported, Location(portion.root, path))
        return package

    def outermost_modules(self, name: str) -> list[str]:
        """Their stems: the name itself, or in a namespace package, such as `google/protobuf`."""
        found, pending = [], [each for each in self._portions(name) if "-" not in each.path]
        while pending:
            location = pending.pop()
            if self._is_regular(location):
                found.append(location.path.partition(".")[0])
            elif location.path.count("/") < _DEEPEST_NAMESPACE:
                pending += [
                    Location(location.root, f"{location.path}/{entry}")
                    for entry, is_folder in self._disk.entries(location.full).items()
                    if (entry.isidentifier() if is_folder else _is_module_file(entry))
                ]
        return sorted(found)

    def _portions(self, name: str) -> list[Location]:
        """The first regular package or module of the name, else all its folders. Then its stubs."""
        locations = self._locations.get(name, [])
        stubs = [each for each in locations if each.path.endswith("-stubs")]
        code = [each for each in locations if each not in stubs]
        regular = next(filter(self._is_regular, code), None)
        if regular is None:
            return code + stubs
        if regular.is_file:  # with its stub and its compiled form
            return [each for each in code if each.root == regular.root and each.is_file] + stubs
        if len(code) > 1 and extends_path(self._disk.text(f"{regular.full}/__init__.py") or ""):
            folders = [each for each in code if not each.is_file]
            return [*dict.fromkeys([regular, *folders]), *stubs]
        return [regular, *stubs]

    def version(self, name: str, root: str) -> str | None:
        """None unless all the distributions that have the name agree."""
        versions = {each.version for each in self._distributions_of(name, root)} - {""}
        return versions.pop() if len(versions) == 1 else None

    def edition(self, name: str, package: Package) -> str:
        """Copies of one version differ in their files, or in where they were installed from."""
        origins = [
            self._disk.text(f"{each.folder}/direct_url.json") or ""
            for each in self._distributions_of(name, package.root)
        ]
        description = ascii((sorted(package.files), "".join(origins)))
        return hashlib.sha256(description.encode()).hexdigest()[:16]

    def _distributions_of(self, name: str, root: str) -> list[_Distribution]:
        """Those of that name, else those that list it. An editable one is not in the root."""
        found = self._named.get(name.lower()) or self._owners.get(name, [])
        return [each for each in found if each.site == root] or found

    def pytest_plugins(self) -> Iterator[str]:
        """Their modules' dotted names."""
        for distribution in self._distributions:
            text = self._disk.text(f"{distribution.folder}/entry_points.txt") or ""
            if _PYTEST_PLUGINS not in text:
                continue
            try:
                groups = parse_ini(text)
            except Unparsable:
                continue
            if groups.has_section(_PYTEST_PLUGINS):
                for target in groups[_PYTEST_PLUGINS].values():
                    if module := re.match(r"[\w.]+", target or ""):
                        yield module[0]

    @cached_property
    def provided(self) -> dict[str, set[str]]:
        """The top-level names of each distribution."""
        found: dict[str, set[str]] = {}
        for name in filter(self.has, self._owners):
            for distribution in self._owners[name]:
                found.setdefault(distribution.name, set()).add(name)
        return found

    @cached_property
    def _distributions(self) -> list[_Distribution]:
        return [
            _Distribution(site, entry)
            for site in self._sites
            for entry in sorted(self._disk.entries(site))
            if entry.endswith((".dist-info", ".egg-info"))
        ]

    @cached_property
    def _named(self) -> dict[str, list[_Distribution]]:
        named: dict[str, list[_Distribution]] = {}
        for distribution in self._distributions:
            named.setdefault(distribution.name, []).append(distribution)
        return named

    @cached_property
    def _owners(self) -> dict[str, list[_Distribution]]:
        """The distributions that list each top-level name."""
        owners: dict[str, list[_Distribution]] = {}
        for distribution in self._distributions:
            listed = self._disk.text(f"{distribution.folder}/top_level.txt")
            listed = listed or self._disk.text(f"{distribution.folder}/RECORD")
            for name in set(_TOP_NAME.findall(listed or "")):
                owners.setdefault(name, []).append(distribution)
        return owners

    def _is_regular(self, location: Location) -> bool:
        """Not a portion of a namespace package."""
        return location.is_file or any(init in self._disk.entries(location.full) for init in INITS)

    def _walk(self, folder: Location, above: set[str]) -> Iterator[str]:
        """A package's modules, without its tests. `above` has real paths, to stop at a cycle."""
        real = self._disk.resolve(folder.full)
        if real in above:
            return
        entries = self._disk.entries(folder.full)
        if folder.path.endswith(("/test", "/_test")) and any(map(_is_test_module, entries)):
            return
        for name, is_folder in sorted(entries.items()):
            path = f"{folder.path}/{name}"
            if is_folder and name.isidentifier() and name not in ("tests", "_tests", "__pycache__"):
                yield from self._walk(Location(folder.root, path), above | {real})
            elif not is_folder and _is_module_file(name) and not _is_test_module(name):
                yield path

    def _read_paths(self, site: str, name: str) -> None:
        for line in (self._disk.text(f"{site}/{name}") or "").splitlines():
            if line.strip() not in ("", ".") and not line.startswith(("#", "import ", "import\t")):
                self.folders.append(self._resolved(site, line.strip()))

    def _read_finder(self, site: str, name: str) -> None:
        for module, path in _finder_mapping(self._disk.text(f"{site}/{name}") or "").items():
            stem = self._resolved(site, path).removesuffix(".py").removesuffix("/__init__")
            tail = "/" + module.replace(".", "/")
            if "." not in module:
                self.mapped[module] = stem
            elif stem.endswith(tail):  # a portion of a namespace package
                self.folders.append(stem.removesuffix(tail))

    def _resolved(self, site: str, path: str) -> str:
        path = path.replace("\\", "/")
        has_drive = path[1:3] == ":/"
        resolved = self._disk.resolve(path if has_drive else posixpath.join(site, path))
        return "" if resolved == "." else resolved


def _finder_mapping(source: str) -> dict[str, str]:
    """Each module's path, picked out of a finder that is never run."""
    if match := _MAPPING.search(source):
        literal = match[1]
    else:
        pairs = [f"{module}: {path}" for module, path in _MAP_MODULE.findall(source)]
        literal = "{" + ",".join(pairs) + "}"
    try:
        mapping = ast.literal_eval(literal)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return {}
    if not isinstance(mapping, dict):
        return {}
    return {module: str(path) for module, path in mapping.items() if isinstance(module, str)}


def _is_module_file(entry: str) -> bool:
    return entry.endswith((".py", ".pyi", *_COMPILED))


def _is_test_module(name: str) -> bool:
    if name.startswith("test_"):
        return not _TEST_SUPPORT.match(name)
    return name in ("conftest.py", "tests.py") or name.endswith("_test.py")
