"""What an environment has installed, read from its folders alone."""

from __future__ import annotations

import ast
import hashlib
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from graphy_producers.python import extends_path
from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.languages.python.projects import import_name
from graphy_resolvers.languages.python.roots import INITS

_COMPILED = (".so", ".pyd")
_TEST_SUPPORT = re.compile(r"test_(util|helper|case|client|tool|support|base|framework)")
_MAPPING = re.compile(r"^MAPPING\b[^=\n]*=\s*(\{.*?\})\s*$", re.MULTILINE | re.DOTALL)
_MAP_MODULE = re.compile(r"map_module\(('[^']+'),\s*('[^']+')\)")


@dataclass(slots=True)
class Package:
    """One top-level name. Paths are those that its modules would have under one root."""

    root: str = ""
    files: dict[str, tuple[str, str]] = field(
        default_factory=dict
    )  # path -> its root, its path under that root
    compiled: list[str] = field(default_factory=list)  # stems


class Environment:
    def __init__(self, disk: Disk, site_packages: Sequence[str]) -> None:
        self._disk = disk
        self._sites = list(site_packages)
        self.folders: list[str] = []  # the import path: each site, then what its .pth files add
        self.mapped: dict[
            str, str
        ] = {}  # what editable finders map: name -> folder, or file less its suffix
        self.own_roots: list[str] = []  # the folders of the repo that are on the import path
        self.own_modules: dict[str, str] = {}  # those of `mapped` that are the repo's
        for site in site_packages:
            self.folders.append(site)
            for name in sorted(disk.entries(site)):
                if name.endswith((".pth", ".egg-link")):
                    self._read_paths(site, name)
                elif name.startswith(("__editable", "_editable_impl_")) and name.endswith(".py"):
                    self._read_finder(site, name)
        self._places: dict[
            str, list[tuple[str, str]]
        ] = {}  # name -> (root, entry) along the import path
        for folder in dict.fromkeys(self.folders):
            for entry, is_folder in sorted(
                disk.entries(folder).items(), key=lambda item: (not item[1], item[0])
            ):
                if is_folder != _is_file(entry):
                    name = entry.removesuffix("-stubs") if is_folder else entry.partition(".")[0]
                    self._places.setdefault(name, []).append((folder, entry))
        for name, path in self.mapped.items():
            root, entry = posixpath.split(path)
            if disk.entries(path):
                self._places.setdefault(name, []).append((root, entry))
            elif f"{entry}.py" in disk.entries(root):  # else the checkout has gone
                self._places.setdefault(name, []).append((root, f"{entry}.py"))

    def set_own_code_aside(self, is_own: Callable[[str], bool]) -> None:
        """Editable installs of the repo itself are own code, not ring."""
        folders = [*self.folders, *map(posixpath.dirname, self.mapped.values())]
        self.own_roots = [folder for folder in folders if is_own(folder)]
        self.own_modules = {name: stem for name, stem in self.mapped.items() if is_own(stem)}
        for name, places in list(self._places.items()):
            self._places[name] = [(r, e) for r, e in places if r not in self.own_roots]

    def top_names(self) -> set[str]:
        return {name for name, places in self._places.items() if places}

    def has(self, name: str) -> bool:
        return bool(self._places.get(name))

    def package(self, name: str) -> Package:
        package = Package()
        places = self._places.get(name, [])
        stubs = [(root, entry) for root, entry in places if entry.endswith("-stubs")]
        real = [place for place in places if place not in stubs]
        if regular := next((place for place in real if self._is_regular(*place)), None):
            root, entry = regular
            if _is_file(entry):
                real = [(r, e) for r, e in real if r == root and _is_file(e)]
            elif len(real) > 1 and self._extends_path(root, entry):
                folders = [(r, e) for r, e in real if not _is_file(e)]
                real = list(dict.fromkeys([regular, *folders]))
            else:
                real = [regular]
        for root, entry in (*real, *stubs):
            package.root = package.root or root
            for path in [entry] if _is_file(entry) else self._walk(root, entry, set()):
                stem = entry.partition(".")[0] if _is_file(entry) else entry
                spelled = name + path[len(stem) :]
                if path.endswith(_COMPILED):
                    folder, file = posixpath.split(spelled)
                    package.compiled.append(posixpath.join(folder, file.partition(".")[0]))
                else:
                    package.files.setdefault(spelled, (root, path))
        return package

    def version(self, name: str, root: str) -> str | None:
        versions = {
            entry.rpartition(".")[0].split("-")[1]
            for _, entry in self._claimants(name, root)
            if "-" in entry
        }
        return versions.pop() if len(versions) == 1 else None

    def edition(self, name: str, package: Package) -> str:
        """Copies of one version differ if their files do, or the commit or folder that they were installed from."""
        folders = [f"{site}/{entry}" for site, entry in self._claimants(name, package.root)]
        origins = [self._disk.text(f"{folder}/direct_url.json") or "" for folder in folders]
        return hashlib.sha256(
            ascii((sorted(package.files), "".join(origins))).encode()
        ).hexdigest()[:16]

    def _claimants(self, name: str, root: str) -> list[tuple[str, str]]:
        named = [
            each
            for each in self._distributions
            if import_name(each[1].partition("-")[0]) == name.lower()
        ]
        claimants = named or self._owners.get(name, [])
        return [
            (site, entry) for site, entry in claimants if site == root
        ] or claimants  # an editable's is elsewhere

    def pytest_plugins(self) -> Iterator[str]:
        for site, entry in self._distributions:
            text = self._disk.text(f"{site}/{entry}/entry_points.txt") or ""
            section = text.partition("[pytest11]")[2].partition("\n[")[0]
            yield from re.findall(r"=\s*([\w.]+)", section)

    @cached_property
    def provided(self) -> dict[str, set[str]]:
        """The top-level names of each distribution."""
        found: dict[str, set[str]] = {}
        for name, owners in self._owners.items():
            for _, entry in owners if self.has(name) else ():
                found.setdefault(
                    import_name(entry.partition("-")[0].removesuffix(".egg")), set()
                ).add(name)
        return found

    @cached_property
    def _distributions(self) -> list[tuple[str, str]]:
        entries = (
            (site, name) for site in self._sites for name in sorted(self._disk.entries(site))
        )
        return [
            (site, name) for site, name in entries if name.endswith((".dist-info", ".egg-info"))
        ]

    @cached_property
    def _owners(self) -> dict[str, list[tuple[str, str]]]:
        owners: dict[str, list[tuple[str, str]]] = {}
        for site, entry in self._distributions:
            listed = self._disk.text(f"{site}/{entry}/top_level.txt") or self._disk.text(
                f"{site}/{entry}/RECORD"
            )
            for name in set(re.findall(r"^\w+(?=[/.]|$)", listed or "", re.MULTILINE)):
                owners.setdefault(name, []).append((site, entry))
        return owners

    def _extends_path(self, root: str, entry: str) -> bool:
        return extends_path(self._disk.text(posixpath.join(root, entry, "__init__.py")) or "")

    def _is_regular(self, root: str, entry: str) -> bool:
        return _is_file(entry) or any(
            init in self._disk.entries(posixpath.join(root, entry)) for init in INITS
        )

    def _walk(self, root: str, folder: str, above: set[str]) -> Iterator[str]:
        """The package's modules, without its tests."""
        real = self._disk.resolve(posixpath.join(root, folder))
        entries = {} if real in above else self._disk.entries(posixpath.join(root, folder))
        if folder.endswith(("/test", "/_test")) and any(map(_is_test_module, entries)):
            return
        for name, is_folder in sorted(entries.items()):
            if is_folder and name.isidentifier() and name not in ("tests", "_tests", "__pycache__"):
                yield from self._walk(root, f"{folder}/{name}", above | {real})
            elif not is_folder and _is_file(name) and not _is_test_module(name):
                yield f"{folder}/{name}"

    def _read_paths(self, site: str, name: str) -> None:
        for line in (self._disk.text(f"{site}/{name}") or "").splitlines():
            if line.strip() not in ("", ".") and not line.startswith(("#", "import ", "import\t")):
                self.folders.append(self._resolved(site, line.strip()))

    def _read_finder(self, site: str, name: str) -> None:
        text = self._disk.text(f"{site}/{name}") or ""
        pairs = ",".join(f"{module}: {path}" for module, path in _MAP_MODULE.findall(text))
        try:
            mapping = ast.literal_eval(
                match[1] if (match := _MAPPING.search(text)) else f"{{{pairs}}}"
            )
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return
        for module, path in mapping.items() if isinstance(mapping, dict) else ():
            stem = self._resolved(site, str(path)).removesuffix(".py").removesuffix("/__init__")
            if not isinstance(module, str):
                continue
            if "." not in module:
                self.mapped[module] = stem
            elif stem.endswith(
                tail := "/" + module.replace(".", "/")
            ):  # a portion of a namespace package
                self.folders.append(stem.removesuffix(tail))

    def _resolved(self, site: str, path: str) -> str:
        path = path.replace("\\", "/")
        resolved = self._disk.resolve(path if path[1:3] == ":/" else posixpath.join(site, path))
        return "" if resolved == "." else resolved


def _is_file(entry: str) -> bool:
    return entry.endswith((".py", ".pyi", *_COMPILED))


def _is_test_module(name: str) -> bool:
    if name.startswith("test_"):
        return not _TEST_SUPPORT.match(name)
    return name in ("conftest.py", "tests.py") or name.endswith("_test.py")
