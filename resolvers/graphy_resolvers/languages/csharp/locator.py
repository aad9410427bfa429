"""Names each C# file by its nearest project, and lists who declares what.

A namespace is open to every file, so one scope holds all that the repo declares. Each project's
scope says which projects it can see. Packages come compiled, so there is no ring.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Final

from graphy_producers import csharp as c
from graphy_producers import ids
from graphy_producers.csharp import razor
from graphy_resolvers.binding.layout import (
    OWN,
    Module,
    Place,
    PlainPair,
    Request,
    Shard,
    Source,
    Target,
)
from graphy_resolvers.kits.folders import below
from graphy_resolvers.languages.csharp import razor_files
from graphy_resolvers.languages.csharp.solution import ECOSYSTEM, Solution

# The children of a project's scope. Each holds a list, a line to an item.
SEEN: Final = "projects"
PACKAGES: Final = "packages"
USINGS: Final = "usings"
EXCLUDED: Final = "excluded"  # the namespaces that `--package` leaves out

_LANGUAGE = "csharp"
_ALL = f"{ECOSYSTEM}:"
_TEST = re.compile(r"/(?:[Tt]ests?|[^/]+[.A-Za-z]Tests?)/|Tests?\.(?i:cs)$")


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._solution = Solution(request)
        self.modules: dict[str, Module] = {}
        self._waiting: list[Source] = []
        self._corpus_of: dict[str, str] = {}  # by file
        self._holders: dict[str, list[str]] = {}  # files, by what they declare in a namespace
        # By corpus, the files that declare something for their whole project, as global usings.
        self._project_wide: dict[str, dict[str, list[str]]] = {}
        self._declarers: dict[tuple[str, str], list[str]] = {}  # by corpus and type
        self._namespaces: dict[str, set[str]] = {}  # the corpora that have files in or below each
        self._excluded: set[str] = set()  # namespaces
        self._add_files()
        self.modules[_ALL] = self._repo_scope()
        for corpus in dict.fromkeys(self._corpus_of.values()):
            self.modules[_ALL + corpus] = self._project_scope(corpus)

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return [
            Shard(corpus, ECOSYSTEM, self._solution.projects[corpus].version, OWN, root=".")
            for corpus in dict.fromkeys(self._corpus_of.values())
        ]

    def link(self, key: str, specifier: str) -> Target:
        return _ALL + self._corpus_of[key] if specifier == c.PROJECT else _ALL

    def _add_files(self) -> None:
        sources = [Source(path, path, self._place(path)) for path in self._request.files]
        declared = self._request.declared(sources)
        for source in sources:
            names: Sequence[str] = declared[source.key]
            if razor.suffix_of(source.path):
                home = self._home_of(source.path, declared)
                names = razor_files.as_declared_in(home, source.path, names)
                source = source._replace(place=source.place._replace(scope=home))
            namespaces = {name.partition(c.IN)[0] for name in names if c.IN in name} - {""}
            if self._is_wanted(source.place.corpus):
                self._add_file(source, names)
                self._add_namespaces(namespaces, source.place.corpus)
            else:
                self._excluded |= namespaces

    def _home_of(self, path: str, declared: Mapping[str, Sequence[str]]) -> str:
        folder = self._solution.folder_of(path)
        project = self._solution.projects[self._solution.corpora[folder]]
        root_namespace = project.properties.get("rootnamespace", project.name)
        return razor_files.namespace_of(path, folder, root_namespace, declared)

    def _add_file(self, source: Source, names: Sequence[str]) -> None:
        path, corpus = source.key, source.place.corpus
        self._corpus_of[path] = corpus
        project_wide = self._project_wide.setdefault(corpus, {})
        earlier_definers: set[str] = set()  # earlier files with a part of one of its types
        for name in names:
            if c.IN not in name:
                project_wide.setdefault(name, []).append(path)
            elif not name.endswith(c.IN):  # else it only opens the namespace
                self._holders.setdefault(name, []).append(path)
                if c.IN + c.EXTENSION_SPACE not in name and name != c.REGISTERS:
                    declarers = self._declarers.setdefault((corpus, name), [])
                    earlier_definers.update(declarers)
                    declarers.append(path)
        place = source.place._replace(earlier_definers=tuple(sorted(earlier_definers)))
        self._waiting.append(source._replace(place=place))

    def _add_namespaces(self, namespaces: set[str], corpus: str) -> None:
        for namespace in namespaces:
            while namespace:
                self._namespaces.setdefault(namespace, set()).add(corpus)
                namespace = namespace.rpartition(".")[0]

    def _repo_scope(self) -> Module:
        children = {name: _listed(sorted(corpora)) for name, corpora in self._namespaces.items()}
        holders = {name: tuple(paths) for name, paths in self._holders.items()}
        return Module("", (), children, holders)

    def _project_scope(self, corpus: str) -> Module:
        """A shared project has the global usings of the first project that includes it, too."""
        solution = self._solution
        visible = solution.visible_from(corpus)
        host = next(iter(solution.hosts(corpus)), corpus)
        children = {
            SEEN: _listed(visible),
            PACKAGES: _listed(solution.packages(visible)),
            USINGS: _listed([c.IN.join(using) for using in solution.projects[host].global_usings]),
            EXCLUDED: _listed(sorted(self._excluded)),
        }
        holders = {name: tuple(paths) for name, paths in self._project_wide[corpus].items()}
        with_usings = holders.get(c.GLOBAL_USINGS, ())
        if host != corpus:
            with_usings += tuple(self._project_wide.get(host, {}).get(c.GLOBAL_USINGS, ()))
        holders[c.GLOBAL_USINGS] = with_usings
        return Module(solution.projects[corpus].name, (), children, holders)

    def _place(self, path: str) -> Place:
        """A module is named by its path in its project. The suffix tells it from its class."""
        folder = self._solution.folder_of(path)
        corpus = self._solution.corpora[folder]
        dotted = ".".join(map(ids.segment, below(folder, path).split("/")))
        is_test = self._solution.projects[corpus].is_test or bool(_TEST.search(f"/{path}"))
        language = "razor" if razor.suffix_of(path) else _LANGUAGE
        return Place(OWN, language, path, corpus, dotted, is_test, scope="")

    def _is_wanted(self, corpus: str) -> bool:
        wanted = self._request.packages
        return not wanted or self._solution.projects[corpus].name in wanted


def _listed(items: list[str]) -> Target:
    """A module's children can only be targets, so a list is kept as the text of one."""
    return PlainPair(("", "\n".join(items)))


def items_of(target: Target | None) -> list[str]:
    if target is None or isinstance(target, str):
        return []
    _, text = target
    return text.split("\n") if text else []
