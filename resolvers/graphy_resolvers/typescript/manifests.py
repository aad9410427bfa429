"""package.json and tsconfig.json, read through the locator's disk."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from graphy_resolvers.layout import Disk

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENTS = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMAS = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Package(NamedTuple):
    folder: str
    fields: dict[str, Any]

    @property
    def name(self) -> str:
        return self.text("name")

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return value if isinstance(value, str) else ""

    def dependencies(self) -> dict[str, str]:
        tables = [table(self.fields.get(field)) for field in reversed(DEPENDENCY_FIELDS)]
        return {name: wanted for each in tables for name, wanted in each.items() if isinstance(wanted, str)}


class Config(NamedTuple):
    """The compiler options that say where modules are. Its paths are relative to the repo."""

    base_url: str | None = None
    paths: tuple[tuple[str, tuple[str, ...]], ...] = ()
    paths_folder: str = ""
    conditions: tuple[str, ...] = ()
    out_dirs: tuple[str, ...] = ()
    root_dir: str | None = None
    root_dirs: tuple[str, ...] = ()


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> tuple[str, ...]:
    return tuple([each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)])


def joined(folder: str, path: str) -> str:
    """The repo's root is the empty path."""
    path = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if path == "." else path


def upward(folder: str) -> Iterator[str]:
    while True:
        yield folder
        above = posixpath.dirname(folder)
        if above == folder or posixpath.basename(folder) == "..":
            return
        folder = above


def split_specifier(specifier: str) -> tuple[str, str]:
    """A bare specifier's package, and the path within it."""
    names = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(names[:length]), "/".join(names[length:])


class Manifests:
    def __init__(self, disk: Disk, report: Callable[[str], None]) -> None:
        self._disk = disk
        self._report = report
        self._documents: dict[str, dict[str, Any]] = {}
        self._configs: dict[str, Config] = {}
        self.workspaces: dict[str, Package] = {}  # by name

    def is_file(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return self._disk.entries(folder).get(name) is False

    def is_folder(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return not path or self._disk.entries(folder).get(name, False)

    def document(self, path: str) -> dict[str, Any]:
        """JSON, with comments and trailing commas allowed."""
        if path not in self._documents:
            text = (self._disk.text(path) or "") if self.is_file(path) else ""
            text = _COMMENTS.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
            try:
                found = json.loads(_TRAILING_COMMAS.sub(lambda match: match[1] or "", text).strip(" ") or "{}")
            except (ValueError, RecursionError) as error:
                found = {}
                if text.strip() and "node_modules/" not in path:
                    self._report(f"{path} cannot be parsed: error at line {getattr(error, 'lineno', 1)}")
            self._documents[path] = table(found)
        return self._documents[path]

    def package_in(self, folder: str) -> Package:
        return Package(folder, self.document(joined(folder, "package.json")))

    def packages_around(self, folder: str) -> Iterator[Package]:
        return (package for above in upward(folder) if (package := self.package_in(above)).fields)

    def named_package(self, folder: str) -> Package:
        return next((package for package in self.packages_around(folder) if package.name), Package("", {}))

    def config(self, folder: str) -> Config:
        """The nearest one wins."""
        if folder not in self._configs:
            path = next((path for name in _CONFIG_NAMES if self.is_file(path := joined(folder, name))), None)
            if path:
                self._configs[folder] = self._with_references(path)
            else:
                self._configs[folder] = self.config(posixpath.dirname(folder)) if folder else Config()
        return self._configs[folder]

    def _with_references(self, path: str) -> Config:
        """A config may only list others beside it, which then hold the options."""
        config, folder = self._extended(path, Config(), (), posixpath.dirname(path)), posixpath.dirname(path)
        references = self.document(path).get("references")
        for reference in references if isinstance(references, list) else ():
            for other in (joined(folder, each) for each in strings(table(reference).get("path"))):
                if not config.paths and posixpath.dirname(other) == folder and self.is_file(other):
                    config = self._extended(other, config, (), folder)
        return config

    def _extended(self, path: str, config: Config, chain: tuple[str, ...], home: str) -> Config:
        document, folder = self.document(path), posixpath.dirname(path)
        for name in strings(document.get("extends")):
            base = self._base_config(folder, name)
            if base and base != path and base not in chain:
                config = self._extended(base, config, (*chain, path), home)

        def located(value: str) -> str:
            return joined(home, value.replace("${configDir}", ".")) if "${" in value else joined(folder, value)

        options = table(document.get("compilerOptions"))
        folders = {
            key: tuple(map(located, strings(options.get(key)))) for key in options if "Dir" in key or "Url" in key
        }
        if "paths" in options:
            paths = tuple([(pattern, strings(targets)) for pattern, targets in table(options["paths"]).items()])
            is_at_home = any("${configDir}" in target for _, targets in paths for target in targets)
            config = config._replace(paths=paths, paths_folder=home if is_at_home else folder)
        return config._replace(
            base_url=next(iter(folders.get("baseUrl", ())), config.base_url),
            conditions=strings(options.get("customConditions")) or config.conditions,
            out_dirs=(*folders.get("outDir", ()), *folders.get("declarationDir", ())) or config.out_dirs,
            root_dir=next(iter(folders.get("rootDir", ())), config.root_dir),
            root_dirs=folders.get("rootDirs", config.root_dirs),
        )

    def _base_config(self, folder: str, name: str) -> str | None:
        if name.startswith("."):
            stems = [joined(folder, name)]
        else:
            stems = [joined(above, f"node_modules/{name}") for above in upward(folder)]
            package, rest = split_specifier(name)
            stems += [joined(self.workspaces[package].folder, rest)] if package in self.workspaces else []
        candidates = (path for stem in stems for path in (stem, f"{stem}.json", joined(stem, "tsconfig.json")))
        return next((self._disk.resolve(path) for path in candidates if self.is_file(path)), None)
