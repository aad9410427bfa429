"""package.json and tsconfig.json, read through the locator's disk."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.languages.typescript import globs
from graphy_resolvers.languages.typescript.exports import FOR_CONFIGS, exported

# What is left open matches too, or the search would start again at each later quote or `/*`.
_STRING = r'"(?:[^"\\\n]|\\.)*"?'
_COMMENTS = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMAS = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_MOST_BASES = 50  # that one config extends, at any distance
_FILE_LISTS = ("files", "include", "exclude")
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
        # JSON can spell half of a surrogate pair, which no row can hold.
        return value if isinstance(value, str) and value.isprintable() else ""

    def dependencies(self) -> dict[str, str]:
        tables = [table(self.fields.get(field)) for field in reversed(DEPENDENCY_FIELDS)]
        return {
            name: wanted
            for each in tables
            for name, wanted in each.items()
            if isinstance(wanted, str)
        }


class Config(NamedTuple):
    """The compiler options that say where modules are. Its paths are relative to the repo."""

    file: str = ""
    base_url: str | None = None
    paths: tuple[tuple[str, tuple[str, ...]], ...] = ()
    paths_folder: str = ""
    conditions: tuple[str, ...] = ()
    out_dirs: tuple[str, ...] = ()
    root_dir: str | None = None
    root_dirs: tuple[str, ...] = ()
    module_suffixes: tuple[str, ...] = ("",)
    files: tuple[str, ...] | None = None
    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()

    def covers(self, path: str) -> bool:
        if path in (self.files or ()):
            return True
        patterns = self.include or ()
        if self.include is None and self.files is None:
            patterns = (posixpath.dirname(self.file),)
        return _is_among(patterns, path) and not _is_among(self.exclude, path)


def _is_among(patterns: tuple[str, ...], path: str) -> bool:
    """A pattern that names a folder stands for all below it, but `src/*` does not."""
    below = [pattern if pattern.endswith("*") else f"{pattern}/**" for pattern in patterns]
    return any(globs.matches(pattern, path) for pattern in below)


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> tuple[str, ...]:
    return tuple(
        [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    )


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
        self._configs: dict[str, list[Config]] = {}  # by folder
        self._read: dict[str, Config] = {}  # by file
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
                found = json.loads(
                    _TRAILING_COMMAS.sub(lambda match: match[1] or "", text).strip(" ") or "{}"
                )
            except (ValueError, RecursionError) as error:
                found = {}
                if text.strip() and "node_modules/" not in path:
                    self._report(
                        f"{path} cannot be parsed: error at line {getattr(error, 'lineno', 1)}"
                    )
            self._documents[path] = table(found)
        return self._documents[path]

    def package_in(self, folder: str) -> Package:
        return Package(folder, self.document(joined(folder, "package.json")))

    def packages_around(self, folder: str) -> Iterator[Package]:
        return (package for above in upward(folder) if (package := self.package_in(above)).fields)

    def named_package(self, folder: str) -> Package:
        return next(
            (package for package in self.packages_around(folder) if package.name), Package("", {})
        )

    def config(self, folder: str) -> Config:
        """The nearest one. It may only list others beside it, which then hold the options."""
        nearest, *referenced = self._around(folder)
        home = posixpath.dirname(nearest.file)
        beside = [each for each in referenced if posixpath.dirname(each.file) == home]
        if nearest.paths or not beside:
            return nearest
        lender = next((each for each in beside if each.paths), beside[0])
        return lender._replace(
            file=nearest.file,
            base_url=nearest.base_url if lender.base_url is None else lender.base_url,
            conditions=lender.conditions or nearest.conditions,
            out_dirs=tuple(out for each in (nearest, *beside) for out in each.out_dirs),
            root_dir=nearest.root_dir if lender.root_dir is None else lender.root_dir,
            root_dirs=lender.root_dirs or nearest.root_dirs,
        )

    def config_of(self, path: str) -> Config:
        """Of the configs that the nearest one refers to, the first that covers the file."""
        folder = posixpath.dirname(path)
        nearest, *referenced = self._around(folder)
        chosen = next((each for each in referenced if each.covers(path)), None)
        if not chosen:
            return self.config(folder)
        if nearest.paths and not chosen.paths and chosen.base_url is None:  # a bundler reads these
            return nearest
        return chosen

    def _around(self, folder: str) -> list[Config]:
        """The nearest config, then those that it refers to at any distance."""
        if folder not in self._configs:
            path = next(
                (path for name in _CONFIG_NAMES if self.is_file(path := joined(folder, name))), None
            )
            if path:
                self._configs[folder] = [*map(self._config_in, self._with_references(path))]
            elif folder.strip("/"):
                self._configs[folder] = self._around(posixpath.dirname(folder))
            else:
                self._configs[folder] = [Config()]
        return self._configs[folder]

    def _with_references(self, path: str) -> list[str]:
        paths, seen = [path], {path}
        for referrer in paths:
            references = self.document(referrer).get("references")
            if not isinstance(references, list):
                continue
            for written in strings([table(reference).get("path") for reference in references]):
                other = joined(posixpath.dirname(referrer), written)
                other = other if self.is_file(other) else joined(other, "tsconfig.json")
                if self.is_file(other) and (real := self._disk.resolve(other)) not in seen:
                    seen.add(real)
                    paths.append(other)
        return paths

    def _config_in(self, path: str) -> Config:
        if path not in self._read:
            config = Config(path)
            for each in reversed(self._with_bases(path)):
                config = self._overlaid(config, each)
            self._read[path] = config
        return self._read[path]

    def _with_bases(self, path: str) -> list[str]:
        """The config and all that it extends, the strongest first."""
        found: list[str] = []
        pending = [path]
        while pending and len(found) <= _MOST_BASES:
            if (each := pending.pop()) not in found:
                found.append(each)
                names = strings(self.document(each).get("extends"))
                folder = posixpath.dirname(each)
                pending += filter(None, (self._base_config(folder, name) for name in names))
        return found

    def _overlaid(self, config: Config, path: str) -> Config:
        document, folder = self.document(path), posixpath.dirname(path)
        home = posixpath.dirname(config.file)

        def located(value: str) -> str:
            return (
                joined(home, value.replace("${configDir}", "."))
                if "${" in value
                else joined(folder, value)
            )

        options = table(document.get("compilerOptions"))
        folders = {
            key: tuple(map(located, strings(options.get(key))))
            for key in options
            if "Dir" in key or "Url" in key
        }
        if "paths" in options:
            paths = tuple(
                [
                    (pattern, strings(targets))
                    for pattern, targets in table(options["paths"]).items()
                ]
            )
            is_at_home = any("${configDir}" in target for _, targets in paths for target in targets)
            config = config._replace(paths=paths, paths_folder=home if is_at_home else folder)
        given = document.keys() & _FILE_LISTS
        listed = {key: tuple(map(located, strings(document[key]))) for key in given}
        return config._replace(
            files=listed.get("files", config.files),
            include=listed.get("include", config.include),
            exclude=listed.get("exclude", config.exclude),
            module_suffixes=strings(options.get("moduleSuffixes")) or config.module_suffixes,
            base_url=next(iter(folders.get("baseUrl", ())), config.base_url),
            conditions=strings(options.get("customConditions")) or config.conditions,
            out_dirs=(*folders.get("outDir", ()), *folders.get("declarationDir", ()))
            or config.out_dirs,
            root_dir=next(iter(folders.get("rootDir", ())), config.root_dir),
            root_dirs=folders.get("rootDirs", config.root_dirs),
        )

    def _base_config(self, folder: str, name: str) -> str | None:
        is_path = name.startswith((".", "/"))
        stems = [joined(folder, name)] if is_path else self._in_packages(folder, name)
        candidates = (
            path for stem in stems for path in (stem, f"{stem}.json", joined(stem, "tsconfig.json"))
        )
        return next((self._disk.resolve(path) for path in candidates if self.is_file(path)), None)

    def _in_packages(self, folder: str, specifier: str) -> Iterator[str]:
        name, rest = split_specifier(specifier)
        homes = [joined(above, f"node_modules/{name}") for above in upward(folder)]
        if name in self.workspaces:
            homes.append(self.workspaces[name].folder)
        for package in map(self.package_in, homes):
            targets = exported(package.fields.get("exports"), rest, (), FOR_CONFIGS)
            for target in (*targets, rest or package.text("tsconfig")):
                yield joined(package.folder, target)
