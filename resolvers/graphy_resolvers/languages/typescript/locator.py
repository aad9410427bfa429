"""Names each TypeScript and JavaScript file, and finds the module that each import means."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from graphy_producers.facts import ids
from graphy_producers.typescript import GLOBALS, THIS_MODULE
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, RING, Module, Offer, Place, Request, Shard, Source, Target
from graphy_resolvers.languages.typescript import GLOBAL_MODULE
from graphy_resolvers.languages.typescript.manifests import Config, Manifests, Package, joined, split_specifier
from graphy_resolvers.languages.typescript.platform import NODE_MODULES
from graphy_resolvers.languages.typescript.resolution import OWN_ORDER, RING_ORDER, Resolver, is_declaration, split_suffix
from graphy_resolvers.languages.typescript.workspaces import find_workspaces

_ECOSYSTEM = "npm"
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|specs?|e2e|cypress)/|[./_-](?:test|spec|cy)(?:-d)?\.\w+$"
)
_ASSET = re.compile(
    r"\.(?:css|s[ac]ss|less|styl|json5?|ya?ml|toml|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|html|mdx?|txt|"
    r"graphql|gql|wasm|mp[34]|vue|svelte|astro)$|\?\w"
)
_IMPLEMENTATIONS = {".d.ts": (".js", ".jsx"), ".d.mts": (".mjs",), ".d.cts": (".cjs",)}


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._manifests = Manifests(request.disk, request.report)
        self._manifests.workspaces = find_workspaces(
            request.disk, self._manifests, request.manifests
        )
        self._files = frozenset(request.files)
        self._resolver = Resolver(request.disk, self._manifests, self._files)
        self.modules: dict[str, Module] = {GLOBAL_MODULE: Module(GLOBALS, (), {})}
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._module_of: dict[str, str] = {}  # by the file's key
        self._ring: dict[str, tuple[str, str]] = {}  # key -> the file's path, its package's folder
        self._found: dict[tuple[str, str, str], Target] = {}  # by folder, specifier and config
        self._config_of = cache(self._manifests.config_of)
        self._homes: dict[
            str, str
        ] = {}  # each own package's name -> the folder of the one that has the plain corpus
        self._add_own()

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return list(self._shards.values())

    def link(self, key: str, specifier: str) -> Target:
        if specifier == GLOBALS:
            self.modules[GLOBAL_MODULE] = Module(
                GLOBALS, (*self.modules[GLOBAL_MODULE].files, key), {}
            )
        if specifier in (GLOBALS, THIS_MODULE):
            return self._module_of[key]
        path, home = self._ring.get(key, (key, None))
        folder = posixpath.dirname(path)
        config = self._config_of(path) if home is None else Config()
        question = (folder, specifier, config.file)
        if question not in self._found:
            self._found[question] = self._target(folder, specifier, config, home)
        return self._found[question]

    def offers(self) -> Iterator[Offer]:
        for name, package in self._offered.items():
            yield Offer(name, name, True, not package.fields.get("private"))

    def entry(self, package: str, specifier: str) -> Target:
        path = self._resolver.within(
            self._offered[package], split_specifier(specifier)[1], Config()
        )
        return self._module_of.get(path or "") or (reasons.NO_SUCH_MODULE, specifier)

    @cached_property
    def _offered(self) -> dict[str, Package]:
        packages = (*self._manifests.workspaces.values(), self._manifests.named_package(""))
        return {package.name: package for package in packages if package.name}

    def _in_other_repo(
        self,
        folder: str,
        specifier: str,
        config: Config,
        is_own: bool,
    ) -> Target | None:
        name, _ = split_specifier(specifier)
        if (
            not self._request.elsewhere
            or name in NODE_MODULES
            or specifier.startswith((".", "/", "#"))
        ):
            return None
        if is_own and self._resolver.resolve(folder, specifier, config, is_own) in self._files:
            return None
        home = self._resolver.installed(folder, name)
        return self._request.elsewhere(
            [name], specifier, (), home is not None and "node_modules/" in home
        )

    def _target(self, folder: str, specifier: str, config: Config, home: str | None) -> Target:
        """`home` is the folder of the importing package, if that is in the ring."""
        name, _ = split_specifier(specifier)
        is_own = home is None
        if specifier.startswith(("node:", "bun:")):
            return (reasons.STDLIB, specifier.removeprefix("node:"))
        if "\0" not in specifier and (
            found := self._in_other_repo(folder, specifier, config, is_own)
        ):
            return found
        path = (
            None if "\0" in specifier else self._resolver.resolve(folder, specifier, config, is_own)
        )
        if name in NODE_MODULES and path not in self._files and not specifier.endswith("/"):
            return (reasons.STDLIB, specifier)
        if path is None:
            return (self._why_missing(folder, specifier, config, is_own), specifier)
        if path not in self._files:
            path = self._request.disk.resolve(path)
        if path in self._files:
            return self._module_of.get(path) or (reasons.EXCLUDED, specifier)
        package = self._installed_package(path)
        if not package:
            return (reasons.EXCLUDED, specifier)
        ring = self._request.ring
        if ring == "none" or (ring == "direct" and not is_own and package.folder != home):
            return (reasons.OUTSIDE_RING, specifier)
        return self._add_installed(path, package)

    def _why_missing(self, folder: str, specifier: str, config: Config, is_own: bool) -> str:
        name, _ = split_specifier(specifier)
        if _ASSET.search(specifier) or specifier.endswith(".node"):
            return reasons.COMPILED if specifier.endswith(".node") else reasons.ASSET
        if specifier.startswith((".", "/", "#", "~", "@/")) or "\0" in specifier:
            return reasons.NO_SUCH_MODULE
        is_local = is_own and (
            self._resolver.is_aliased(specifier, config) or self._resolver.local(folder, name)
        )
        return (
            reasons.NO_SUCH_MODULE
            if is_local or self._resolver.installed(folder, name)
            else reasons.NOT_INSTALLED
        )

    def _add_own(self) -> None:
        def precedence(path: str) -> tuple[int, bool, str]:
            return (
                OWN_ORDER.index(suffix) if (suffix := split_suffix(path)[1]) in OWN_ORDER else 99,
                "src/" not in path,
                path,
            )

        folders = {posixpath.dirname(path) for path in self._files}
        packages = {folder: self._manifests.named_package(folder) for folder in folders}
        outermost = sorted(
            packages.values(), key=lambda package: (package.folder.count("/"), package.folder)
        )
        for package in (*self._manifests.workspaces.values(), *outermost):
            self._homes.setdefault(package.name, package.folder)
        places: dict[str, Place] = {}
        claimed: set[tuple[str, str]] = set()
        for path in sorted(self._files, key=precedence):
            package = packages[posixpath.dirname(path)]
            if not self._is_wanted(path, package):
                continue
            qualifier = "" if self._homes[package.name] == package.folder else package.folder or "."
            corpus = ids.corpus(package.name, qualifier, _ECOSYSTEM)
            twin = self._implementation(path, places)
            inner = path.removeprefix(f"{package.folder}/") if package.folder else path
            spellings = (
                split_suffix(inner.removeprefix("src/"))[0],
                inner.removeprefix("src/"),
                inner,
                f"./{inner}",
            )
            free = (
                name
                for each in spellings
                if (corpus, name := _dotted(package, each)) not in claimed
            )
            dotted = places[twin].dotted if twin else next(free)
            claimed.add((corpus, dotted))
            is_test = bool(_TEST.search(f"/{path}"))
            places[path] = Place(
                OWN, _language(path), path, corpus, dotted, is_test, twin, self._submodules(path)
            )
            self._module_of[path] = key = f"{_ECOSYSTEM}:{twin or path}"
            self.modules[key] = Module(dotted, (path, twin) if twin else (path,), {})
            self._shards.setdefault(
                corpus, Shard(corpus, _ECOSYSTEM, package.text("version") or None, OWN, ".")
            )
        self._waiting += [Source(path, path, places[path]) for path in sorted(places)]

    def _submodules(self, path: str) -> tuple[str, ...]:
        stem, _ = split_suffix(path)
        names = self._request.disk.entries(stem) if self._manifests.is_folder(stem) else ()
        return tuple(sorted({ids.segment(split_suffix(name)[0]) for name in names}))

    def _is_wanted(self, path: str, package: Package) -> bool:
        wanted = self._request.packages
        return not wanted or any(
            name == package.name or path.startswith(f"{name.strip('/')}/") for name in wanted
        )

    @staticmethod
    def _implementation(path: str, places: dict[str, Place]) -> str:
        """The JavaScript that a declaration file describes. The two are one module."""
        stem, suffix = split_suffix(path)
        return next(
            (stem + each for each in _IMPLEMENTATIONS.get(suffix, ()) if stem + each in places), ""
        )

    def _installed_package(self, path: str) -> Package | None:
        """Its name is the one that it is installed under."""
        before, marker, after = path.rpartition("node_modules/")
        name, rest = split_specifier(after)
        if marker and rest:
            package = self._manifests.package_in(before + marker + name)
            return package._replace(fields={**package.fields, "name": name})
        if posixpath.isabs(path):  # linked in from elsewhere
            package = self._manifests.named_package(posixpath.dirname(path))
            return package if package.name else None
        return None

    def _add_installed(self, path: str, package: Package) -> str:
        version = package.text("version")
        top = self._resolver.installed("", package.name) or self._resolver.installed(
            "node_modules/.pnpm", package.name
        )
        is_plain = top is not None and self._manifests.package_in(top).text("version") == version
        qualifier = "" if is_plain and package.name not in self._homes else version or "0"
        corpus = ids.corpus(package.name, qualifier, _ECOSYSTEM)
        inner = path.removeprefix(f"{package.folder}/")
        key = f"/{corpus}/{inner}"
        if key not in self._ring:
            shard = self._shards.setdefault(
                corpus, Shard(corpus, _ECOSYSTEM, version or None, RING, package.folder)
            )
            if self._manifests.is_file(
                joined(shard.root, inner)
            ):  # copies of one version are read once
                path = joined(shard.root, inner)
            stem, suffix = split_suffix(path)
            first = next(
                (each for each in RING_ORDER if self._manifests.is_file(stem + each)), suffix
            )
            dotted = _dotted(package, split_suffix(inner)[0] if first == suffix else inner)
            self._ring[key] = (path, shard.root)
            self._module_of[key] = f"{_ECOSYSTEM}:{key}"
            self.modules[self._module_of[key]] = Module(dotted, (key,), {})
            place = Place(
                RING, _language(path), inner, corpus, dotted, submodules=self._submodules(path)
            )
            self._waiting.append(Source(key, path, place))
        return self._module_of[key]


def _language(path: str) -> str:
    return "typescript" if is_declaration(path) or path.endswith(("ts", "tsx")) else "javascript"


def _dotted(package: Package, path: str) -> str:
    names = [package.name.rpartition("/")[2], *path.split("/")]
    return ".".join([ids.segment(name) for name in names if name]) or "index"
