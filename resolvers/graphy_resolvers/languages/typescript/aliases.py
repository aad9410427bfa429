"""The aliases that only a bundler's or a test runner's configuration declares.

With `alias: {"@": resolve(__dirname, "src")}` in `web/vite.config.js`, `@/cart` means
`web/src/cart` in the files below `web`. An alias counts only where it leads into the repo.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphy_producers.typescript.config_values import REPO, Regex, Script, Setting
from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits import regexes
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import upward
from graphy_resolvers.languages.typescript.manifests import NO_PACKAGE, Manifests
from graphy_resolvers.languages.typescript.suffixes import suffix_of

_MAPPER = "moduleNameMapper"
_SEARCH_PATHS = ("modules", "modulePaths", "moduleDirectories")
_KEYS = re.compile("|".join(("alias", _MAPPER, *_SEARCH_PATHS)))
_GROUP = re.compile(r"[$\\](\d)")
_ANYTHING = re.compile("^")
_MAX_SPECIFIER = 200


class Alias(NamedTuple):
    pattern: re.Pattern[str]
    target: str  # in which `$1` stands for a group of the pattern
    replaces_whole: bool = False  # or else only the part that matched
    hides_packages: bool = False
    """A bundler's alias does. A test runner's only mocks a package that the product uses."""

    def applied(self, specifier: str) -> str | None:
        """A path in the repo."""
        found = self.pattern.search(specifier)
        if not found:
            return None
        groups = dict(enumerate((found[0], *found.groups(""))))
        path = _GROUP.sub(lambda group: groups.get(int(group[1]), ""), self.target)
        if not self.replaces_whole:
            path = specifier[: found.start()] + path + specifier[found.end() :]
        path = posixpath.normpath(path)
        return path[len(REPO) + 1 :] if f"{path}/".startswith(f"{REPO}/") else None


class Aliases:
    def __init__(self, disk: Disk, manifests: Manifests, project_files: Sequence[str]) -> None:
        self._disk = disk
        self._manifests = manifests
        self._by_folder: dict[str, list[Alias]] = {}
        for path in project_files:
            folder = self._folder_served_by(path)
            if declared := list(self._declared_in(path, folder)):
                self._by_folder.setdefault(folder, []).extend(declared)
        for aliases in self._by_folder.values():
            aliases.sort(key=lambda alias: not alias.hides_packages)

    @property
    def exist(self) -> bool:
        return bool(self._by_folder)

    def add(self, folder: str, paths: Mapping[str, str]) -> None:
        """Those that a framework gives to the files below a folder. The paths are in the repo."""
        absolute = {name: posixpath.join(REPO, path) for name, path in paths.items()}
        self._by_folder.setdefault(folder, []).extend(_of_bundler(absolute, REPO, True))

    def paths(self, folder: str, specifier: str, is_package: bool) -> Iterator[str]:
        """Where a specifier may lead from this folder, by the nearest configuration first."""
        if len(specifier) > _MAX_SPECIFIER:
            return
        for above in upward(folder):
            for alias in self._by_folder.get(above, ()):
                applies = alias.hides_packages or not is_package
                if applies and (path := alias.applied(specifier)) is not None:
                    yield path

    def _folder_served_by(self, path: str) -> str:
        """webpack's often lie in a folder such as `build`, and are run from the package's."""
        folder, name = posixpath.split(path)
        if name.startswith("webpack"):
            return next(self._manifests.packages_around(folder), NO_PACKAGE).folder
        return folder

    def _declared_in(self, path: str, folder: str) -> Iterator[Alias]:
        settings = self._settings_in(path, folder)
        is_for_tests = posixpath.basename(path).startswith(("jest", "vitest"))
        roots = [each.value for each in settings if each.keys == ("rootDir",)]
        root = posixpath.join(REPO, folder)
        if len(roots) == 1 and isinstance(roots[0], str):
            root = posixpath.join(root, roots[0])
        for keys, value in settings:
            if keys[-1] == "alias":
                hides_packages = not is_for_tests and "test" not in keys
                yield from _of_bundler(value, root, hides_packages)
            elif keys[-1] == _MAPPER:
                yield from _of_jest(value, root)
            elif keys[-1] in _SEARCH_PATHS and (keys[-1] != "modules" or "resolve" in keys):
                yield from _of_search_path(value, root)

    def _settings_in(self, path: str, folder: str) -> list[Setting]:
        name = posixpath.basename(path)
        keys = ("rootDir", "alias", _MAPPER, *_SEARCH_PATHS)
        if suffix_of(path):
            text = self._disk.text(path) or ""
            if not _KEYS.search(text):
                return []
            script = Script(text, path, folder)
            return [setting for key in keys for setting in script.settings(key)]
        if name == "package.json":
            options = table(self._manifests.document(path), "jest")
        elif name.startswith("jest"):
            options = self._manifests.document(path)
        else:
            return []
        return [Setting((key,), options[key]) for key in keys if key in options]


def _of_bundler(value: Any, root: str, hides_packages: bool) -> Iterator[Alias]:
    """An object, or Vite's list of `{find, replacement}`."""
    if isinstance(value, list):
        entries = [(each.get("find"), each.get("replacement")) for each in map(table, value)]
    else:
        entries = list(table(value).items())
    for find, targets in entries:
        if pattern := _pattern_of(find):
            for target in _located(targets, root):
                is_folder_to_folder = isinstance(find, str) and find.endswith("/")
                folder_or_file = f"{target}/" if is_folder_to_folder else target
                yield Alias(pattern, folder_or_file, hides_packages=hides_packages)


def _pattern_of(find: Any) -> re.Pattern[str] | None:
    """`ui` matches `ui` and `ui/button`, and not `uid`. webpack's `ui$` matches only the first."""
    if isinstance(find, Regex):
        return regexes.compiled(find.source)
    if not isinstance(find, str) or not find:
        return None
    if find.startswith("^"):  # Babel's
        return regexes.compiled(find)
    if find.endswith("$") and find != "$":
        return re.compile(f"^{re.escape(find[:-1])}$")
    return re.compile(f"^{re.escape(find)}" + ("" if find.endswith("/") else "(?=/|$)"))


def _of_jest(mapper: Any, root: str) -> Iterator[Alias]:
    for expression, targets in table(mapper).items():
        if pattern := regexes.compiled(expression):
            for target in _located(targets, root):
                yield Alias(pattern, target, replaces_whole=True)


def _of_search_path(folders: Any, root: str) -> Iterator[Alias]:
    for folder in _strings(folders):
        if "node_modules" not in folder:
            path = posixpath.join(root, folder.replace("<rootDir>", root))
            yield Alias(_ANYTHING, f"{path}/")


def _located(targets: Any, root: str) -> Iterator[str]:
    """Those that are paths, and not the names of packages. Vite's `/src` starts at the root."""
    for target in _strings(targets):
        if target.startswith((REPO, "<rootDir>")):
            yield target.replace("<rootDir>", f"{root}/")
        elif target.startswith((".", "/")):
            yield f"{root}/{target}"


def _strings(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str) and "\0" not in each]
