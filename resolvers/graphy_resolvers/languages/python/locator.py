"""Finds the module that each Python import means: in the repo, the standard library or the ring."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache

from graphy_producers.python import INSTALLED_PLUGINS
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    Module,
    Offer,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.kits.folders import nearest, upward
from graphy_resolvers.languages.python import entry_points, templates, trees
from graphy_resolvers.languages.python.added_folders import AddedFolders
from graphy_resolvers.languages.python.dotted import TOP_LEVEL
from graphy_resolvers.languages.python.installed import Environment
from graphy_resolvers.languages.python.naming import Namer
from graphy_resolvers.languages.python.own import PREFIX, OwnModules
from graphy_resolvers.languages.python.projects import import_name, read_projects
from graphy_resolvers.languages.python.ring import Ring, RingFile
from graphy_resolvers.languages.python.roots import Roots
from graphy_resolvers.languages.python.search import Search
from graphy_resolvers.languages.python.stdlib import STDLIB

_PLUGINS = "python:<plugins>"


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self.modules: dict[str, Module] = {}
        projects = read_projects(request.disk, request.manifests, request.report)
        self._required = {
            import_name(requirement)
            for project in projects.values()
            for requirement in (*project.requirements, *project.optional_requirements)
        }
        roots, namer = Roots(request.files, projects), Namer()
        self._own = OwnModules(request, roots, self.modules, namer)
        self._ring = Ring(self.modules, namer, is_in_tenant=bool(request.elsewhere))
        self._search = Search(request, roots, self.modules, self._own, self._ring, self._required)
        self._waiting = self._own.sources
        self._declared = request.declared(self._own.sources)
        self._added = AddedFolders(self._declared, self._own, self.modules)
        self._tops = {name: each[0].target for name, each in self._own.providers.items()}
        self.modules[TOP_LEVEL] = Module(TOP_LEVEL, (), self._tops)
        self.modules.update(entry_points.modules(projects.values()))
        self._imported: set[str] = set()  # the top-level names that the repo's own files import
        self._templates: list[Source] | None = None
        self._offered: dict[str, Target] = {}
        self._plugins: dict[Environment, str] = {}  # the key of the module of pytest's plugins
        self._from_own = cache(self._search.from_own)
        self._from_ring = cache(self._search.from_ring)
        self._environment_of = cache(self._nearest_environment)
        sites = {"": request.environment.folders, **request.environment.by_project}
        read = cache(self._read_environment)
        self._environments = {folder: read(tuple(each)) for folder, each in sites.items()}

    def take(self) -> list[Source]:
        taken = [*self._waiting, *self._ring.waiting]
        if not self._waiting and self._templates is None:  # the repo's imports are now known
            self._templates = templates.add(
                self._request, self._own, self._imported, self._declared, self.modules
            )
            taken += self._templates
        self._waiting, self._ring.waiting = [], []
        for environment, key in self._plugins.items():
            files = tuple(dict.fromkeys(self._plugin_files(environment)))
            self.modules[key] = Module(INSTALLED_PLUGINS, files, {})
        return taken

    def shards(self) -> list[Shard]:
        sources = [*self._own.sources, *(self._templates or ())]
        corpora = dict.fromkeys(source.place.corpus for source in sources)
        own = [Shard(corpus, "python", None, OWN, root=".") for corpus in corpora]
        return [*own, *self._ring.shards.values()]

    def link(self, key: str, specifier: str) -> Target:
        if installed := self._ring.files.get(key):
            return self._link_installed(installed, specifier)
        return self._link_own(key, specifier)

    def offers(self) -> Iterator[Offer]:
        for offer, target in self._own.offers():
            self._offered.setdefault(offer.package, target)
            yield offer

    def entry(self, package: str, specifier: str) -> Target:
        inner = _names_in(specifier.removeprefix(package))
        return trees.descend(self.modules, self._offered[package], inner)

    def _link_own(self, path: str, specifier: str) -> Target:
        folder = posixpath.dirname(path)
        environment = self._environment_of(folder)
        if specifier == INSTALLED_PLUGINS:
            return self._plugins_of(environment)
        if specifier.startswith("."):
            return self._relative(PREFIX, list(upward(folder)), specifier)
        names = _names_in(specifier)
        if not names:
            return no_module(reasons.NO_SUCH_MODULE, specifier)
        self._imported.add(names[0])
        if in_front := self._added.in_front(path, names[0]):
            return trees.descend(self.modules, in_front, names[1:])
        offered = self._in_other_repo(names, environment, self._required)
        if offered and not self._is_in_this_repo(folder, environment, names):
            return offered
        top = self._added.behind(path, names[0], self._from_own(folder, environment, names[0]))
        self._tops.setdefault(names[0], top)
        return trees.descend(self.modules, top, names[1:])

    def _link_installed(self, file: RingFile, specifier: str) -> Target:
        if specifier in ("", INSTALLED_PLUGINS):
            return no_module(reasons.NO_SUCH_MODULE, specifier)
        if specifier.startswith("."):
            packages = [each for each in upward(posixpath.dirname(file.path)) if each]
            return self._relative(file.prefix, packages, specifier)
        names = _names_in(specifier)
        if offered := self._in_other_repo(names, file.environment, required=set()):
            return offered
        top = self._from_ring(file.environment, names[0])
        if isinstance(top, str):
            self._tops.setdefault(names[0], top)
        return trees.descend(self.modules, top, names[1:])

    def _relative(self, prefix: str, folders: list[str], specifier: str) -> Target:
        """`..tax` is `tax` in the second of the folders, which begin with the importer's."""
        dots = len(specifier) - len(specifier.lstrip("."))
        if dots <= len(folders) and (start := prefix + folders[dots - 1]) in self.modules:
            return trees.descend(self.modules, start, _names_in(specifier))
        return no_module(reasons.NO_SUCH_MODULE, specifier)

    def _in_other_repo(
        self, names: list[str], environment: Environment, required: set[str]
    ) -> Target | None:
        if not self._request.elsewhere:
            return None
        packages = [".".join(names[:count]) for count in range(len(names), 0, -1)]
        found = self._request.elsewhere(packages, packages[0], required, environment.has(names[0]))
        return None if names[0] in STDLIB else found

    def _is_in_this_repo(self, folder: str, environment: Environment, names: list[str]) -> bool:
        """A namespace package does not count: another repo may have more of it."""
        top = self._from_own(folder, environment, names[0], with_ring=False)
        targets = (top, trees.descend(self.modules, top, names[1:]))
        return any(isinstance(each, str) and trees.is_real(self.modules, each) for each in targets)

    def _read_environment(self, site_packages: Sequence[str]) -> Environment:
        environment = Environment(self._request.disk, site_packages)
        environment.set_own_code_aside(lambda stem: PREFIX + stem in self.modules)
        return environment

    def _nearest_environment(self, folder: str) -> Environment:
        return self._environments[nearest(folder, self._environments)]

    def _plugins_of(self, environment: Environment) -> str:
        """The module is empty until `take` fills it with what the ring has by then."""
        key = self._plugins.setdefault(environment, f"{_PLUGINS}{len(self._plugins) or ''}")
        self.modules.setdefault(key, Module(INSTALLED_PLUGINS, (), {}))
        return key

    def _plugin_files(self, environment: Environment) -> Iterator[str]:
        """Pytest's own modules and its plugins, as far as they are in the ring."""
        pytest = self._ring.known(environment, "_pytest")
        if not isinstance(pytest, str):
            return
        targets = list(self.modules[pytest].children.values())
        for dotted in environment.pytest_plugins():
            top, *rest = dotted.split(".")
            if package := self._ring.known(environment, top):
                targets.insert(0, trees.descend(self.modules, package, rest))
        for target in targets:
            if isinstance(target, str):
                yield from self.modules[target].files


def _names_in(specifier: str) -> list[str]:
    return [name for name in specifier.split(".") if name]
