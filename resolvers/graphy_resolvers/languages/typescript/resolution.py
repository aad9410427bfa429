"""From a specifier to a file, as Node and the TypeScript compiler go.

`./cart` is tried beside the importer. `@co/ui` is tried in the tsconfig's `paths`, then as a
package of the repo or in a `node_modules`, and last in `@types`.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.kits import globs
from graphy_resolvers.kits.documents import table
from graphy_resolvers.kits.folders import below, joined
from graphy_resolvers.languages.typescript import suffixes
from graphy_resolvers.languages.typescript.aliases import Aliases
from graphy_resolvers.languages.typescript.exports import best_match, exported, mapped
from graphy_resolvers.languages.typescript.manifests import (
    NO_PACKAGE,
    Manifests,
    Package,
    search_folders,
    split_specifier,
)
from graphy_resolvers.languages.typescript.platform import NODE_MODULES
from graphy_resolvers.languages.typescript.suffixes import split_suffix, stem_of, suffix_of
from graphy_resolvers.languages.typescript.tsconfig import CONFIG_DIR, Config, Configs

PROVISIONED = ".graphy/env/npm"
# The folders in which a package usually has what it builds from `src`.
_OUTPUT_FOLDERS = frozenset(
    {"dist", "lib", "build", "out", "esm", "es", "cjs", "commonjs", "src"}
    | {"types", "typings", "dts"}
)
_ENTRY_FIELDS = ("types", "typings", "main", "module", "svelte")
_PATH_PROTOCOLS = ("file", "link", "portal")


class Importer(NamedTuple):
    folder: str
    config: Config
    is_own: bool


class Resolver:
    def __init__(
        self,
        disk: Disk,
        manifests: Manifests,
        configs: Configs,
        aliases: Aliases,
        workspaces: Mapping[str, Package],
        own_files: frozenset[str],
    ) -> None:
        self._disk = disk
        self._manifests = manifests
        self._configs = configs
        self._aliases = aliases
        self._workspaces = workspaces
        self._own_files = own_files
        # The repo may be one package of a larger checkout, which has its dependencies further up.
        self._around_repo = list(search_folders(disk.resolve("..")))

    def resolve(self, importer: Importer, specifier: str) -> str | None:
        """A source file, which need not be one that is read."""
        if "\0" in specifier:  # a bundler's virtual module
            return None
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            return self._relative(importer, specifier)
        for path in _aliases(specifier, importer.config):
            if found := self._module(path, importer.config, is_own=True):
                return found
        for path in self._by_tools(importer, specifier):
            if (found := self._module(path, importer.config, is_own=True)) in self._own_files:
                return found
        if specifier.startswith("#"):
            return self._private(importer, specifier)
        if specifier.startswith("/"):
            return None
        return self._bare(importer, specifier)

    def pattern_in_repo(self, importer: Importer, pattern: str) -> str | None:
        """A glob as it reads from the repo's root. It may begin with an alias, or with `/`."""
        if pattern.startswith("."):
            return joined(globs.escaped(importer.folder), pattern)
        if pattern.startswith("/"):
            package = next(self._manifests.packages_around(importer.folder), NO_PACKAGE)
            return joined(globs.escaped(package.folder), f".{pattern}")
        if pattern.startswith("**"):
            return pattern
        return _first([*_aliases(pattern, importer.config), *self._by_tools(importer, pattern)])

    def _by_tools(self, importer: Importer, specifier: str) -> Iterator[str]:
        """Where the aliases of bundlers and test runners lead. Those of assets lead to mocks."""
        if not importer.is_own or not self._aliases.exist or suffixes.is_asset(specifier):
            return iter(())
        name, _ = split_specifier(specifier)
        around = self._manifests.packages_around(importer.folder)
        is_declared = any(name in package.dependencies() for package in around)
        return self._aliases.paths(importer.folder, specifier, is_declared or name in NODE_MODULES)

    def installed(self, folder: str, name: str) -> str | None:
        """The real folder of a package that this folder can import."""
        for above in (*search_folders(folder), *self._around_repo, PROVISIONED):
            path = joined(above, f"node_modules/{name}")
            if posixpath.basename(above) != "node_modules" and self._manifests.is_folder(path):
                return self._disk.resolve(path)
        return None

    def own_package(self, folder: str, name: str) -> Package | None:
        """The package of this repo that a name means here."""
        for package in self._manifests.packages_around(folder):
            protocol, _, path = package.dependencies().get(name, "").partition(":")
            if protocol in _PATH_PROTOCOLS:
                linked = joined(package.folder, path)
                if self._manifests.is_folder(linked):
                    return self._manifests.package_in(linked)
            if package.name == name:
                return package
        return self._workspaces.get(name)

    def in_own_package(self, package: Package, subpath: str, config: Config) -> str | None:
        """The source of what a package of the repo offers under this path."""
        guesses = [subpath, f"src/{subpath}"] if subpath else ["src/index"]
        targets = [*_entries(package, subpath, config), *guesses]
        return _first(self._source(package, target, config) for target in targets)

    def _relative(self, importer: Importer, specifier: str) -> str | None:
        config = importer.config
        path = joined(importer.folder, specifier)
        if specifier.endswith(("/", ".")):
            return self._index(path, config, importer.is_own)
        paths = [path, *_in_other_roots(path, config)]
        return _first(self._module(each, config, importer.is_own) for each in paths)

    def _private(self, importer: Importer, specifier: str) -> str | None:
        """Such as `#db`, which the `imports` of the nearest package.json maps."""
        config = importer.config
        package = next(self._manifests.packages_around(importer.folder), NO_PACKAGE)
        for target in mapped(table(package.fields, "imports"), specifier, config.conditions):
            if not target.startswith("."):
                found = self._bare(importer._replace(folder=package.folder), target)
            elif importer.is_own:
                found = self._source(package, target, config)
            else:
                found = self._module(joined(package.folder, target), config, is_own=False)
            if found:
                return found
        return None

    def _bare(self, importer: Importer, specifier: str) -> str | None:
        """Such as `zod/v4`, which begins with a package's name."""
        name, subpath = split_specifier(specifier)
        config = importer.config
        home = self.installed(importer.folder, name)
        around = self._manifests.named_package(importer.folder)
        if around.name == name and "exports" in around.fields:  # a package may import itself
            if importer.is_own:
                return self.in_own_package(around, subpath, config)
            home = around.folder
        if home is not None and _is_in_repo(home):  # a link leads there
            return self.in_own_package(self._manifests.package_in(home), subpath, config)
        if home is None and importer.is_own and (own := self.own_package(importer.folder, name)):
            return self.in_own_package(own, subpath, config)
        code = self._in_installed(home, subpath, config)
        if code and suffix_of(code).endswith(("ts", "tsx")):
            return code
        types_name = "@types/" + name.removeprefix("@").replace("/", "__")
        types_home = self.installed(importer.folder, types_name)
        return self._in_installed(types_home, subpath, config) or code

    def _in_installed(self, home: str | None, subpath: str, config: Config) -> str | None:
        """Its declarations, if it offers any."""
        if home is None:
            return None
        found = []
        for target in _entries(self._manifests.package_in(home), subpath, config):
            if path := self._module(joined(home, target), config, is_own=False):
                found.append(path)
        return _first(path for path in found if suffixes.is_declaration(path)) or _first(found)

    def _source(self, package: Package, target: str, config: Config) -> str | None:
        """A package of the repo offers `dist/cart.js`. An import of that means `src/cart.ts`."""
        path = joined(package.folder, target)
        is_source = suffix_of(path) in suffixes.TYPESCRIPT or suffixes.is_component(path)
        if path in self._own_files and is_source:
            candidates = [path]
        else:
            candidates = [*self._source_stems(package, target), path, stem_of(path)]
        for candidate in candidates:
            found = self._module(candidate, config, is_own=True)
            if found in self._own_files:
                return found
        return None

    def _source_stems(self, package: Package, target: str) -> list[str]:
        """What the target may be built from: by the package's `outDir`, then by usual names."""
        stem, suffix = split_suffix(joined(package.folder, target))
        config = self._configs.of_folder(package.folder)
        if config.root_dir is None:
            roots = [joined(package.folder, "src"), package.folder]
        else:
            roots = [config.root_dir]
        tails = [stem[len(out) + 1 :] for out in config.out_dirs if stem.startswith(f"{out}/")]
        stems = [joined(root, tail) for tail in tails for root in roots]
        steps = stem_of(joined("", target)).split("/")
        while len(steps) > 1 and steps[0] in _OUTPUT_FOLDERS and (suffix or not stems):
            steps = steps[1:]
            stems.append(joined(package.folder, "/".join(["src", *steps])))
        return stems

    def _module(self, path: str, config: Config, is_own: bool) -> str | None:
        return self._file(path, config, is_own) or self._index(path, config, is_own)

    def _file(self, path: str, config: Config, is_own: bool) -> str | None:
        stem, suffix = split_suffix(path)
        prefers_source = is_own and "node_modules/" not in path
        order = suffixes.OWN_ORDER if prefers_source else suffixes.RING_ORDER
        meanings = [each for each in order if each in suffixes.MEANINGS.get(suffix, (suffix,))]
        variants = config.module_suffixes  # such as `.ios`
        paths = [stem + variant + each for each in meanings for variant in variants]
        if suffixes.is_component(path):
            paths = [path] if prefers_source else [f"{path}.d.ts", path]
        paths += [path + variant + each for each in order for variant in variants]
        paths.append(f"{path}.vue")  # as webpack and Nuxt are set to try
        # What the compiler wrote beside a source, and git ignores, never hides that source.
        own = _first(each for each in paths if each in self._own_files)
        return own or _first(each for each in paths if self._manifests.is_file(each))

    def _index(self, folder: str, config: Config, is_own: bool) -> str | None:
        """What importing a folder gives: the entry of its package.json, else its `index`."""
        if not self._manifests.is_folder(folder):
            return None
        paths = []
        for entry in _entry_fields(self._manifests.package_in(folder)):
            path = joined(folder, entry)
            paths += [path, joined(path, "index")]
        paths.append(joined(folder, "index"))
        return _first(self._file(path, config, is_own) for path in paths)


def is_aliased(specifier: str, config: Config) -> bool:
    """Whether one of the config's `paths` is meant for it, which a lone `*` need not be."""
    patterns = [pattern for pattern in config.paths if pattern != "*"]
    return best_match(patterns, specifier) is not None


def _aliases(specifier: str, config: Config) -> Iterator[str]:
    """Where `paths` and `baseUrl` lead."""
    if match := best_match(config.paths, specifier):
        base = config.paths_folder if config.base_url is None else config.base_url
        for target in config.paths[match.pattern]:
            start = config.paths_folder if CONFIG_DIR in target else base
            yield joined(start, target.replace(CONFIG_DIR, ".").replace("*", match.star, 1))
    if config.base_url is not None and not specifier.startswith("/"):
        yield joined(config.base_url, specifier)


def _in_other_roots(path: str, config: Config) -> list[str]:
    """With `rootDirs` of `src` and `generated`, `src/a` may be `generated/a`."""
    tails = [below(root, path) for root in config.root_dirs if path.startswith(f"{root}/")]
    return [joined(root, tail) for tail in tails for root in config.root_dirs]


def _is_in_repo(folder: str) -> bool:
    return "node_modules/" not in f"{folder}/" and not posixpath.isabs(folder)


def _first(paths: Iterable[str | None]) -> str | None:
    return next(filter(None, paths), None)


def _entry_fields(package: Package) -> list[str]:
    return [entry for field in _ENTRY_FIELDS if (entry := package.text(field))]


def _entries(package: Package, subpath: str, config: Config) -> list[str]:
    """The files that a package offers for a path within it, best first."""
    exports = package.fields.get("exports")
    if exports is not None:
        return exported(exports, subpath, config.conditions)
    entries = [subpath] if subpath else [*_entry_fields(package), "index"]
    for compilers, paths in table(package.fields, "typesVersions").items():
        is_for_old_compilers = compilers.startswith("<")
        if not is_for_old_compilers:
            return [*mapped(table(paths), joined("", entries[0]), config.conditions), *entries]
    return entries
