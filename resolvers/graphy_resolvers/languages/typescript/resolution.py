"""From a specifier to a file, as Node and the TypeScript compiler go."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from graphy_resolvers.binding.layout import Disk
from graphy_resolvers.languages.typescript.exports import exported, mapped, matching
from graphy_resolvers.languages.typescript.manifests import Config, Manifests, Package, joined, split_specifier, table, upward

PROVISIONED = ".graphy/env/npm"
SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
# Among files with one stem, the first is the one that an import means and that has the plain ids.
OWN_ORDER = (
    ".ts",
    ".tsx",
    ".mts",
    ".cts",
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".d.ts",
    ".d.mts",
    ".d.cts",
)
RING_ORDER = (*OWN_ORDER[-3:], *OWN_ORDER[:-3])
_SPELLINGS = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".ts", ".tsx", ".d.ts", ".jsx"),
    ".ts": (".ts", ".d.ts"),
    ".tsx": (".tsx", ".d.ts"),
    ".mts": (".mts", ".d.mts"),
    ".cts": (".cts", ".d.cts"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_BUILT = frozenset(
    {
        "dist",
        "lib",
        "build",
        "out",
        "esm",
        "es",
        "cjs",
        "types",
        "typings",
        "dts",
        "commonjs",
        "src",
    }
)
_ENTRY_FIELDS = ("types", "typings", "main", "module")


def split_suffix(path: str) -> tuple[str, str]:
    found = SUFFIX.search(path)
    return (path[: found.start()], found[0]) if found else (path, "")


def is_declaration(path: str) -> bool:
    return split_suffix(path)[1].startswith(".d.")


class Resolver:
    def __init__(self, disk: Disk, manifests: Manifests, own: frozenset[str]) -> None:
        self._disk = disk
        self._manifests = manifests
        self._own = own
        # What is eaten may be one package of a larger checkout, whose dependencies are installed further up.
        self._around_repo = list(upward(disk.resolve("..")))

    def resolve(self, folder: str, specifier: str, config: Config, is_own: bool) -> str | None:
        """A source file, which need not be one that is read."""
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            path = joined(folder, specifier)
            if specifier.endswith(("/", ".")):
                return self._index(path, is_own, config)
            return _first(
                self._module(each, is_own, config)
                for each in (path, *self._in_other_roots(path, config))
            )
        if found := _first(
            self._module(path, True, config) for path in self._aliased(specifier, config)
        ):
            return found
        if specifier.startswith("#"):
            return self._private(folder, specifier, config, is_own)
        return None if specifier.startswith("/") else self._bare(folder, specifier, config, is_own)

    def is_aliased(self, specifier: str, config: Config) -> bool:
        patterns = [pattern for pattern, _ in config.paths if pattern != "*"]
        return matching(patterns, specifier) is not None

    def installed(self, folder: str, name: str) -> str | None:
        """The real folder of a package that this folder can import."""
        for above in (*upward(folder), *self._around_repo, PROVISIONED):
            path = joined(above, f"node_modules/{name}")
            if posixpath.basename(above) != "node_modules" and self._manifests.is_folder(path):
                return self._disk.resolve(path)
        return None

    def local(self, folder: str, name: str) -> Package | None:
        """The package of this repo that a name means here."""
        manifests = self._manifests
        for package in manifests.packages_around(folder):
            protocol, _, path = package.dependencies().get(name, "").partition(":")
            if protocol in ("file", "link", "portal") and manifests.is_folder(
                target := joined(package.folder, path)
            ):
                return manifests.package_in(target)
            if package.name == name:
                return package
        return manifests.workspaces.get(name)

    def within(self, package: Package, rest: str, config: Config) -> str | None:
        """The source of what a package of the repo offers under this path."""
        targets = [
            *_entries(package, rest, config),
            *([rest, f"src/{rest}"] if rest else ["src/index"]),
        ]
        return _first(self._source(package, target, config) for target in targets)

    def _in_other_roots(self, path: str, config: Config) -> list[str]:
        tails = [path[len(root) + 1 :] for root in config.root_dirs if path.startswith(f"{root}/")]
        return [joined(root, tail) for tail in tails for root in config.root_dirs]

    def _aliased(self, specifier: str, config: Config) -> Iterator[str]:
        paths = dict(config.paths)
        if found := matching(paths, specifier):
            pattern, rest = found
            base = config.paths_folder if config.base_url is None else config.base_url
            for target in paths[pattern]:
                start = config.paths_folder if "${configDir}" in target else base
                yield joined(start, target.replace("${configDir}", ".").replace("*", rest, 1))
        if config.base_url is not None and not specifier.startswith("/"):
            yield joined(config.base_url, specifier)

    def _private(self, folder: str, specifier: str, config: Config, is_own: bool) -> str | None:
        package = next(self._manifests.packages_around(folder), Package("", {}))
        for target in mapped(table(package.fields.get("imports")), specifier, config.conditions):
            if not target.startswith("."):
                found = self._bare(package.folder, target, config, is_own)
            elif is_own:
                found = self._source(package, target, config)
            else:
                found = self._module(joined(package.folder, target), False, config)
            if found:
                return found
        return None

    def _bare(self, folder: str, specifier: str, config: Config, is_own: bool) -> str | None:
        name, rest = split_specifier(specifier)
        manifests = self._manifests
        home = self.installed(folder, name)
        local = self.local(folder, name) if is_own else None
        nearest = manifests.named_package(folder)
        if nearest.name == name and "exports" in nearest.fields:
            local, home = (nearest, None) if is_own else (None, nearest.folder)
        if home is not None and "node_modules/" not in f"{home}/" and not posixpath.isabs(home):
            local, home = manifests.package_in(home), None  # a link to a folder of the repo
        if local and home is None:
            return self.within(local, rest, config)
        code = self._in_package(home, rest, config)
        if code and split_suffix(code)[1].endswith(("ts", "tsx")):
            return code
        types = self.installed(folder, "@types/" + name.removeprefix("@").replace("/", "__"))
        return self._in_package(types, rest, config) or code

    def _in_package(self, home: str | None, rest: str, config: Config) -> str | None:
        if home is None:
            return None
        targets = _entries(self._manifests.package_in(home), rest, config)
        found = [
            path
            for target in targets
            if (path := self._module(joined(home, target), False, config))
        ]
        return next((path for path in found if is_declaration(path)), _first(found))

    def _source(self, package: Package, target: str, importer: Config) -> str | None:
        """A package of the repo names what it builds. The import means what that is built from."""
        path = joined(package.folder, target)
        stem, suffix = split_suffix(path)
        config = self._manifests.config(package.folder)
        roots = (
            [config.root_dir]
            if config.root_dir is not None
            else [joined(package.folder, "src"), package.folder]
        )
        tails = [stem[len(out) + 1 :] for out in config.out_dirs if stem.startswith(f"{out}/")]
        stems = [joined(root, tail) for tail in tails for root in roots]
        steps = split_suffix(joined("", target))[0].split("/")
        while len(steps) > 1 and steps[0] in _BUILT and (suffix or not stems):
            steps = steps[1:]
            stems.append(joined(package.folder, "/".join(["src", *steps])))
        is_source = path in self._own and suffix in OWN_ORDER[:4]
        found = (
            self._module(each, True, importer)
            for each in ([path] if is_source else [*stems, path, stem])
        )
        return next((each for each in found if each in self._own), None)

    def _module(self, path: str, is_own: bool, config: Config) -> str | None:
        return self._file(path, is_own, config) or self._index(path, is_own, config)

    def _file(self, path: str, is_own: bool, config: Config) -> str | None:
        stem, suffix = split_suffix(path)
        order = OWN_ORDER if is_own and "node_modules/" not in path else RING_ORDER
        variants = config.module_suffixes  # such as `.ios`
        spellings = [each for each in order if each in _SPELLINGS.get(suffix, (suffix,))]
        paths = [stem + variant + each for each in spellings for variant in variants]
        paths += [path + variant + each for each in order for variant in variants]
        # What the compiler wrote beside a source, and git ignores, never hides that source.
        own = _first(each for each in paths if each in self._own)
        return own or _first(each for each in paths if self._manifests.is_file(each))

    def _index(self, folder: str, is_own: bool, config: Config) -> str | None:
        if not self._manifests.is_folder(folder):
            return None
        package = self._manifests.package_in(folder)
        entries = [
            joined(folder, entry) for field in _ENTRY_FIELDS if (entry := package.text(field))
        ]
        paths = [
            *[path for entry in entries for path in (entry, joined(entry, "index"))],
            joined(folder, "index"),
        ]
        return _first(self._file(path, is_own, config) for path in paths)


def _first(paths: Iterable[str | None]) -> str | None:
    return next((path for path in paths if path), None)


def _entries(package: Package, rest: str, config: Config) -> list[str]:
    """The files that a package offers for a path within it, best first."""
    exports = package.fields.get("exports")
    if exports is not None:
        return exported(exports, rest, config.conditions)
    entries = [rest] if rest else [*filter(None, map(package.text, _ENTRY_FIELDS)), "index"]
    for wanted, paths in table(package.fields.get("typesVersions")).items():
        if not wanted.startswith("<"):
            return [*mapped(table(paths), joined("", entries[0]), config.conditions), *entries]
    return entries
