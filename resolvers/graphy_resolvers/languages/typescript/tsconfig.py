"""Finds the tsconfig.json of a file, and reads it with all that it extends."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits import globs
from graphy_resolvers.kits.documents import Table, string, strings, table, tables
from graphy_resolvers.kits.folders import joined
from graphy_resolvers.languages.typescript.exports import FOR_CONFIGS, exported
from graphy_resolvers.languages.typescript.manifests import (
    Manifests,
    Package,
    search_folders,
    split_specifier,
)

CONFIG_DIR = "${configDir}"  # in a base config: the folder of the config that extends it
_MAX_BASES = 50  # that one config extends, at any distance
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")


class Config(NamedTuple):
    """The compiler options that say where modules are. Its paths are relative to the repo."""

    file: str = ""
    base_url: str | None = None
    paths: Mapping[str, tuple[str, ...]] = {}
    paths_folder: str = ""  # where the targets of `paths` start, unless there is a `base_url`
    conditions: tuple[str, ...] = ()
    out_dirs: tuple[str, ...] = ()
    root_dir: str | None = None
    root_dirs: tuple[str, ...] = ()
    module_suffixes: tuple[str, ...] = ("",)
    files: tuple[str, ...] | None = None
    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.file)

    def covers(self, path: str) -> bool:
        if self.files and path in self.files:
            return True
        include = self.include or ()
        if self.include is None and self.files is None:
            include = (self.folder,)
        if not any(_includes(pattern, path) for pattern in include):
            return False
        return not any(_excludes(pattern, path) for pattern in self.exclude)


NO_CONFIG = Config()


def _includes(pattern: str, path: str) -> bool:
    """`src` stands for all below that folder, but `src/*` does not. Hidden names are skipped."""
    if globs.matches(pattern, path, globs.Syntax.WILDCARDS):
        return True
    if pattern.endswith("*"):
        return False
    return globs.matches(posixpath.join(pattern, "**"), path, globs.Syntax.WILDCARDS)


def _excludes(pattern: str, path: str) -> bool:
    """Whatever it matches goes with all below it, hidden or not."""
    return any(
        globs.matches(each, path, globs.Syntax.WILDCARDS, with_hidden=True)
        for each in (pattern, posixpath.join(pattern, "**"))
    )


class Configs:
    def __init__(self, disk: Disk, manifests: Manifests, workspaces: Mapping[str, Package]) -> None:
        self._disk = disk
        self._manifests = manifests
        self._workspaces = workspaces
        self._by_folder: dict[str, list[Config]] = {}
        self._by_file: dict[str, Config] = {}

    def of_file(self, path: str) -> Config:
        """Of the configs that the nearest one refers to, the first that covers the file."""
        folder = posixpath.dirname(path)
        nearest, *referenced = self._around(folder)
        chosen = next((each for each in referenced if each.covers(path)), None)
        if not chosen:
            return self.of_folder(folder)
        if nearest.paths and not chosen.paths and chosen.base_url is None:  # a bundler reads these
            return nearest
        return chosen

    def of_folder(self, folder: str) -> Config:
        """The nearest config, with the options of those beside it if it only lists them.

        So a tsconfig.json that refers to tsconfig.app.json has the `paths` of that file.
        """
        nearest, *referenced = self._around(folder)
        beside = [each for each in referenced if each.folder == nearest.folder]
        if nearest.paths or not beside:
            return nearest
        main = next((each for each in beside if each.paths), beside[0])
        return main._replace(
            file=nearest.file,
            base_url=nearest.base_url if main.base_url is None else main.base_url,
            conditions=main.conditions or nearest.conditions,
            out_dirs=tuple(out for each in (nearest, *beside) for out in each.out_dirs),
            root_dir=nearest.root_dir if main.root_dir is None else main.root_dir,
            root_dirs=main.root_dirs or nearest.root_dirs,
        )

    def _around(self, folder: str) -> list[Config]:
        """The nearest config, then those that it refers to at any distance."""
        if folder not in self._by_folder:
            candidates = (joined(folder, name) for name in _CONFIG_NAMES)
            if path := next(filter(self._manifests.is_file, candidates), None):
                found = [self._read(each) for each in self._with_references(path)]
            elif folder.strip("/"):
                found = self._around(posixpath.dirname(folder))
            else:
                found = [NO_CONFIG]
            self._by_folder[folder] = found
        return self._by_folder[folder]

    def _with_references(self, path: str) -> list[str]:
        paths = [path]
        seen = {path}
        for referrer in paths:  # the list grows meanwhile
            for other in self._references(referrer):
                real = self._disk.resolve(other)
                if real not in seen:
                    seen.add(real)
                    paths.append(other)
        return paths

    def _references(self, path: str) -> Iterator[str]:
        """Each names a config, or a folder that has one."""
        for reference in tables(self._manifests.document(path), "references"):
            if written := string(reference, "path"):
                other = joined(posixpath.dirname(path), written)
                if not self._manifests.is_file(other):
                    other = joined(other, "tsconfig.json")
                if self._manifests.is_file(other):
                    yield other

    def _read(self, path: str) -> Config:
        if path not in self._by_file:
            config = Config(path)
            for each in reversed(self._with_bases(path)):
                config = _overlaid(config, self._manifests.document(each), posixpath.dirname(each))
            self._by_file[path] = config
        return self._by_file[path]

    def _with_bases(self, path: str) -> list[str]:
        """The config and all that it extends, the strongest first."""
        found: list[str] = []
        pending = [path]
        while pending and len(found) <= _MAX_BASES:
            current = pending.pop()
            if current in found:
                continue
            found.append(current)
            for name in strings(self._manifests.document(current), "extends"):
                if base := self._find_base(posixpath.dirname(current), name):
                    pending.append(base)
        return found

    def _find_base(self, folder: str, name: str) -> str | None:
        is_path = name.startswith((".", "/"))
        stems = [joined(folder, name)] if is_path else self._in_packages(folder, name)
        for stem in stems:
            for path in (stem, f"{stem}.json", joined(stem, "tsconfig.json")):
                if self._manifests.is_file(path):
                    return self._disk.resolve(path)
        return None

    def _in_packages(self, folder: str, specifier: str) -> Iterator[str]:
        """Where a base such as `@tsconfig/node20` may be."""
        name, subpath = split_specifier(specifier)
        homes = [joined(above, f"node_modules/{name}") for above in search_folders(folder)]
        if name in self._workspaces:
            homes.append(self._workspaces[name].folder)
        for package in map(self._manifests.package_in, homes):
            targets = exported(package.fields.get("exports"), subpath, (), FOR_CONFIGS)
            for target in (*targets, subpath or package.text("tsconfig")):
                yield joined(package.folder, target)


def _overlaid(config: Config, document: Table, folder: str) -> Config:
    """The config, with what the document in this folder says in place of what it had."""
    options = table(document, "compilerOptions")

    def located(written: str) -> str:
        if "${" in written:
            return joined(config.folder, written.replace(CONFIG_DIR, "."))
        return joined(folder, written)

    def paths_at(parent: Table, key: str) -> tuple[str, ...]:
        return tuple(map(located, strings(parent, key)))

    if "paths" in options:
        aliases = {key: strings(targets) for key, targets in table(options, "paths").items()}
        uses_config_dir = any(CONFIG_DIR in each for listed in aliases.values() for each in listed)
        start = config.folder if uses_config_dir else folder
        config = config._replace(paths=aliases, paths_folder=start)
    out_dirs = paths_at(options, "outDir") + paths_at(options, "declarationDir")
    return config._replace(
        files=paths_at(document, "files") if "files" in document else config.files,
        include=paths_at(document, "include") if "include" in document else config.include,
        exclude=paths_at(document, "exclude") if "exclude" in document else config.exclude,
        module_suffixes=strings(options, "moduleSuffixes") or config.module_suffixes,
        base_url=next(iter(paths_at(options, "baseUrl")), config.base_url),
        conditions=strings(options, "customConditions") or config.conditions,
        out_dirs=out_dirs or config.out_dirs,
        root_dir=next(iter(paths_at(options, "rootDir")), config.root_dir),
        root_dirs=paths_at(options, "rootDirs") if "rootDirs" in options else config.root_dirs,
    )
