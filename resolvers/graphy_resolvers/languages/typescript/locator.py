"""Names each TypeScript and JavaScript file, and finds the module that each import means."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from graphy_producers import ids
from graphy_producers.typescript import (
    CONTEXT,
    FILE,
    GLOB,
    GLOBALS,
    HOST,
    PAGE_AT,
    PROJECT_SCOPE,
    TEMPLATE,
    THIS_MODULE,
)
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    RING,
    Module,
    Offer,
    Place,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.kits.folders import below, joined, outermost_first
from graphy_resolvers.languages.typescript import ANGULAR_TEMPLATE, GLOBAL_MODULE, suffixes
from graphy_resolvers.languages.typescript.aliases import Aliases
from graphy_resolvers.languages.typescript.manifests import Manifests, Package, split_specifier
from graphy_resolvers.languages.typescript.named_files import named_files
from graphy_resolvers.languages.typescript.platform import NODE_MODULES
from graphy_resolvers.languages.typescript.projects import Linker, Projects
from graphy_resolvers.languages.typescript.resolution import Importer, Resolver, is_aliased
from graphy_resolvers.languages.typescript.served_files import served_as
from graphy_resolvers.languages.typescript.suffixes import (
    language_of,
    module_stem_of,
    split_suffix,
    stem_of,
)
from graphy_resolvers.languages.typescript.tsconfig import NO_CONFIG, Configs
from graphy_resolvers.languages.typescript.workspaces import find_workspaces

_ECOSYSTEM = "npm"
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|specs?|e2e|cypress)/"
    r"|[./_-](?:test|spec|cy)(?:-d)?\.\w+$"
)


class _RingFile(NamedTuple):
    path: str
    home: str  # the folder of its package


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._own_files = frozenset(request.files)
        self._manifests = Manifests(request.disk, request.report)
        self._workspaces = find_workspaces(self._manifests, request.manifests)
        configs = Configs(request.disk, self._manifests, self._workspaces)
        self._config_of = cache(configs.of_file)
        aliases = Aliases(request.disk, self._manifests, request.manifests)
        self._resolver = Resolver(
            request.disk, self._manifests, configs, aliases, self._workspaces, self._own_files
        )
        self.modules: dict[str, Module] = {GLOBAL_MODULE: Module(GLOBALS, (), {})}
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._module_of: dict[str, str] = {}  # by the file's key
        self._ring: dict[str, _RingFile] = {}  # by key
        self._found: dict[tuple[str, str, str], Target] = {}  # by folder, specifier and config
        # Of the repo's packages that have one name, the folder of the one with the plain corpus.
        self._plain_folders: dict[str, str] = {}
        self._add_own()
        linker = Linker(self.modules, self._module_of, self._target_from)
        self._projects = Projects(request, self._manifests, self._workspaces, linker)
        for folder, paths in self._projects.aliases():
            aliases.add(folder, paths)

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return list(self._shards.values())

    def link(self, key: str, specifier: str) -> Target:
        if specifier == GLOBALS:
            earlier = self.modules[GLOBAL_MODULE].files
            self.modules[GLOBAL_MODULE] = Module(GLOBALS, (*earlier, key), {})
        if specifier in (GLOBALS, THIS_MODULE):
            return self._module_of[key]
        file = self._ring.get(key)
        if file and specifier.startswith((PROJECT_SCOPE, PAGE_AT, TEMPLATE)):
            return no_module(reasons.FRAMEWORK, "")
        if specifier.startswith(TEMPLATE):
            return self._template(key, specifier.removeprefix(TEMPLATE))
        if specifier == HOST:
            return _hosts_key(key)
        if not file and (made := self._projects.link(key, specifier)):
            return made
        if file:
            importer = Importer(posixpath.dirname(file.path), NO_CONFIG, is_own=False)
        else:
            importer = Importer(posixpath.dirname(key), self._config_of(key), is_own=True)
        if specifier.startswith((FILE, GLOB, CONTEXT)):
            return self._named_files(key, importer, specifier)
        return self._known_target(importer, specifier, file.home if file else None)

    def _target_from(self, folder: str, specifier: str) -> Target:
        """Of an import that a framework writes for the project in this folder."""
        importer = Importer(folder, self._config_of(joined(folder, "index.ts")), is_own=True)
        return self._known_target(importer, specifier, None)

    def _known_target(self, importer: Importer, specifier: str, home: str | None) -> Target:
        question = (importer.folder, specifier, importer.config.file)
        if question not in self._found:
            self._found[question] = self._target(importer, specifier, home)
        return self._found[question]

    def offers(self) -> Iterator[Offer]:
        for name, package in self._offered.items():
            is_published = not package.fields.get("private")
            yield Offer(name, name, is_declared=True, is_namesake=is_published)

    def entry(self, package: str, specifier: str) -> Target:
        _, subpath = split_specifier(specifier)
        path = self._resolver.in_own_package(self._offered[package], subpath, NO_CONFIG)
        return self._module_of.get(path or "") or no_module(reasons.NO_SUCH_MODULE, specifier)

    @cached_property
    def _offered(self) -> dict[str, Package]:
        packages = (*self._workspaces.values(), self._manifests.named_package(""))
        return {package.name: package for package in packages if package.name}

    def _template(self, host: str, url: str) -> Target:
        """The first file to name a template brings it into view."""
        path = joined(posixpath.dirname(host), url)
        if path not in self._templates:
            return no_module(reasons.ASSET, url)
        if path not in self._module_of:
            package = self._manifests.named_package(posixpath.dirname(host))
            dotted = _dotted(package, below(package.folder, path).removeprefix("src/"))
            if not path.startswith(f"{package.folder}/".lstrip("/")):
                dotted = _dotted(package, path)
            is_test = bool(_TEST.search(f"/{path}"))
            place = Place(OWN, ANGULAR_TEMPLATE, path, self._own_corpus(package), dotted, is_test)
            self._module_of[path] = f"{_ECOSYSTEM}:{path}"
            self.modules[self._module_of[path]] = Module(dotted, (path,), {})
            self._waiting.append(Source(path, path, place))
        hosts = self.modules.get(_hosts_key(path), Module("", (), {}))
        self.modules[_hosts_key(path)] = hosts._replace(files=(*hosts.files, host))
        return self._module_of[path]

    @cached_property
    def _templates(self) -> frozenset[str]:
        return frozenset(self._request.templates)

    def _named_files(self, key: str, importer: Importer, specifier: str) -> Target:
        """A module that all those files feed. Such a name is no reason to read a dependency."""
        files = []
        if importer.is_own:
            found = named_files(self._resolver, importer, specifier, self._request.files)
            files = [path for path in found if path != key and path in self._module_of]
        if not files:
            return no_module(reasons.ASSET, specifier.partition("\t")[2])
        module = f"{_ECOSYSTEM}:{key}\t{specifier}"
        self.modules[module] = Module(specifier.partition("\t")[2], tuple(files), {})
        return module

    def _target(self, importer: Importer, specifier: str, home: str | None) -> Target:
        """`home` is the folder of the importing package, if that is in the ring."""
        if specifier.startswith(("node:", "bun:")):
            return no_module(reasons.STDLIB, specifier.removeprefix("node:"))
        if found := self._in_other_repo(importer, specifier):
            return found
        path = self._resolver.resolve(importer, specifier)
        name, _ = split_specifier(specifier)
        # `events/` is how code asks for the npm package, and not for Node's module.
        if name in NODE_MODULES and path not in self._own_files and not specifier.endswith("/"):
            return no_module(reasons.STDLIB, specifier)
        if path is None:
            return no_module(self._why_missing(importer, specifier), specifier)
        if path not in self._own_files:
            path = self._request.disk.resolve(path)
        if path in self._own_files:
            return self._module_of.get(path) or no_module(reasons.EXCLUDED, specifier)
        package = self._installed_package(path)
        if not package:
            return no_module(reasons.EXCLUDED, specifier)
        ring = self._request.ring
        is_direct = importer.is_own or package.folder == home
        if ring == "none" or (ring == "direct" and not is_direct):
            return no_module(reasons.OUTSIDE_RING, specifier)
        return self._installed_module(path, package)

    def _in_other_repo(self, importer: Importer, specifier: str) -> Target | None:
        if not self._request.elsewhere:
            return None
        name, _ = split_specifier(specifier)
        if name in NODE_MODULES or specifier.startswith((".", "/", "#")) or "\0" in specifier:
            return None
        if importer.is_own and self._resolver.resolve(importer, specifier) in self._own_files:
            return None
        home = self._resolver.installed(importer.folder, name)
        is_installed = home is not None and "node_modules/" in home
        return self._request.elsewhere([name], specifier, (), is_installed)

    def _why_missing(self, importer: Importer, specifier: str) -> Reason:
        if specifier.endswith(".node"):
            return reasons.COMPILED
        if suffixes.is_asset(specifier):
            return reasons.ASSET
        if specifier.startswith((".", "/", "#", "~", "@/", "$")) or "\0" in specifier:
            return reasons.NO_SUCH_MODULE
        name, _ = split_specifier(specifier)
        is_in_repo = importer.is_own and (
            is_aliased(specifier, importer.config)
            or self._resolver.own_package(importer.folder, name)
        )
        if is_in_repo or self._resolver.installed(importer.folder, name):
            return reasons.NO_SUCH_MODULE
        return reasons.NOT_INSTALLED

    def _add_own(self) -> None:
        folders = {posixpath.dirname(path) for path in self._own_files}
        packages = {folder: self._manifests.named_package(folder) for folder in folders}
        by_depth = sorted(packages.values(), key=lambda package: outermost_first(package.folder))
        for package in (*self._workspaces.values(), *by_depth):
            self._plain_folders.setdefault(package.name, package.folder)
        places: dict[str, Place] = {}
        taken: dict[str, set[str]] = {}  # dotted names, by corpus
        for path in sorted(self._own_files, key=_naming_order):
            package = packages[posixpath.dirname(path)]
            if not self._is_wanted(path, package):
                continue
            corpus = self._own_corpus(package)
            names = taken.setdefault(corpus, set())
            implementation = _implementation(path, places)
            dotted = (
                places[implementation].dotted
                if implementation
                else _free_name(package, path, names)
            )
            names.add(dotted)
            places[path] = Place(
                origin=OWN,
                language=language_of(path),
                file=path,
                corpus=corpus,
                dotted=dotted,
                is_test=bool(_TEST.search(f"/{path}")),
                implementation=implementation,
                submodules=self._submodules(path),
                served_as=served_as(self._manifests, path),
            )
            key = f"{_ECOSYSTEM}:{implementation or path}"
            self._module_of[path] = key
            self.modules[key] = Module(
                dotted, (path, implementation) if implementation else (path,), {}
            )
            if corpus not in self._shards:
                version = package.text("version") or None
                self._shards[corpus] = Shard(corpus, _ECOSYSTEM, version, OWN, root=".")
        self._waiting += [Source(path, path, places[path]) for path in sorted(places)]

    def _own_corpus(self, package: Package) -> str:
        is_plain = self._plain_folders[package.name] == package.folder
        qualifier = "" if is_plain else package.folder or "."
        return ids.corpus(package.name, qualifier, _ECOSYSTEM)

    def _submodules(self, path: str) -> tuple[str, ...]:
        """For `cart.ts`, the names in the folder `cart`."""
        stem = module_stem_of(path)
        if not self._manifests.is_folder(stem):
            return ()
        entries = self._request.disk.entries(stem)
        names = {ids.segment(module_stem_of(name)) for name in entries}
        return tuple(sorted(names))

    def _is_wanted(self, path: str, package: Package) -> bool:
        wanted = self._request.packages
        return not wanted or any(
            name == package.name or path.startswith(f"{name.strip('/')}/") for name in wanted
        )

    def _installed_package(self, path: str) -> Package | None:
        """Its name is the one that it is installed under."""
        before, marker, after = path.rpartition("node_modules/")
        name, subpath = split_specifier(after)
        if marker and subpath:
            package = self._manifests.package_in(before + marker + name)
            return package._replace(fields={**package.fields, "name": name})
        if posixpath.isabs(path):  # linked in from elsewhere
            package = self._manifests.named_package(posixpath.dirname(path))
            return package if package.name else None
        return None

    def _installed_corpus(self, package: Package) -> str:
        """The version that is installed at the top has the plain name, unless the repo has it."""
        version = package.text("version")
        top = self._resolver.installed("", package.name)
        top = top or self._resolver.installed("node_modules/.pnpm", package.name)
        is_top = top is not None and self._manifests.package_in(top).text("version") == version
        is_plain = is_top and package.name not in self._plain_folders
        return ids.corpus(package.name, "" if is_plain else version or "0", _ECOSYSTEM)

    def _installed_module(self, path: str, package: Package) -> str:
        """The key of the file's module. The first call for a file adds it to the ring."""
        corpus = self._installed_corpus(package)
        inner = path.removeprefix(f"{package.folder}/")
        key = f"/{corpus}/{inner}"
        if key in self._ring:
            return self._module_of[key]
        if corpus not in self._shards:
            version = package.text("version") or None
            self._shards[corpus] = Shard(corpus, _ECOSYSTEM, version, RING, root=package.folder)
        home = self._shards[corpus].root
        if self._manifests.is_file(joined(home, inner)):  # copies of one version are read once
            path = joined(home, inner)
        dotted = _dotted(package, stem_of(inner) if self._is_first_of_stem(path) else inner)
        self._ring[key] = _RingFile(path, home)
        self._module_of[key] = f"{_ECOSYSTEM}:{key}"
        self.modules[self._module_of[key]] = Module(dotted, (key,), {})
        submodules = self._submodules(path)
        place = Place(RING, language_of(path), inner, corpus, dotted, submodules=submodules)
        self._waiting.append(Source(key, path, place))
        return self._module_of[key]

    def _is_first_of_stem(self, path: str) -> bool:
        """Of an installed `a.d.ts` and `a.js`, the first is named `a` and the other `a.js`."""
        stem, suffix = split_suffix(path)
        present = (each for each in suffixes.RING_ORDER if self._manifests.is_file(stem + each))
        return next(present, suffix) == suffix


def _hosts_key(template: str) -> str:
    return f"{_ECOSYSTEM}:{template}\t{HOST}"


def _naming_order(path: str) -> tuple[int, bool, str]:
    """Where files would have one name, `a.ts` gets it before `a.js`, and `src/a` before `a`."""
    suffix, order = suffixes.suffix_of(path), suffixes.OWN_ORDER
    rank = order.index(suffix) if suffix in order else len(order)
    return rank, "src/" not in path, path


def _implementation(path: str, places: dict[str, Place]) -> str:
    """The JavaScript that a declaration file describes. The two are one module."""
    stem, suffix = split_suffix(path)
    candidates = (stem + each for each in suffixes.IMPLEMENTATIONS.get(suffix, ()))
    return next((each for each in candidates if each in places), "")


def _free_name(package: Package, path: str, taken: set[str]) -> str:
    """`src/cart.ts` is `shop.cart`. If that is taken, it keeps its suffix, and then `src` too."""
    inner = below(package.folder, path)
    short = inner.removeprefix("src/")
    names = (_dotted(package, each) for each in (module_stem_of(short), short, inner, f"./{inner}"))
    return next(name for name in names if name not in taken)


def _dotted(package: Package, path: str) -> str:
    names = [posixpath.basename(package.name), *path.split("/")]
    return ".".join([ids.segment(name) for name in names if name]) or "index"
