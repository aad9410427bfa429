"""Names each C# file by its nearest project, and lists who declares what.

A namespace is open to every file, so one scope holds all that the repo declares. Each project's scope says which
projects it can see. Packages come compiled, so there is no ring.
"""

from __future__ import annotations

import posixpath
import re
from typing import Final

from graphy_producers import csharp as c
from graphy_producers.facts import ids
from graphy_resolvers.binding.layout import OWN, Module, Place, Request, Shard, Source, Target
from graphy_resolvers.languages.csharp.projects import Project, Projects, folders_above, stem

# The children of a project's scope. Each holds a list, a line to an item.
SEEN: Final = "projects"
PACKAGES: Final = "packages"
USINGS: Final = "usings"
EXCLUDED: Final = "excluded"  # the namespaces that `--package` leaves out

_ECOSYSTEM = "nuget"
_LANGUAGE = "csharp"
_ALL = f"{_ECOSYSTEM}:"
_TEST = re.compile(r"/(?:[Tt]ests?|[^/]+[.A-Za-z]Tests?)/|Tests?\.(?i:cs)$")


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self.modules: dict[str, Module] = {}
        self._projects: dict[str, Project] = {}  # by corpus
        self._corpora: dict[str, str] = {}  # by folder
        self._homes: dict[str, str] = {}  # each file's corpus
        self._waiting: list[Source] = []
        self._read_projects()
        self._add_files()

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        versions = {
            corpus: self._projects[corpus].properties.get("version", "")
            for corpus in self._homes.values()
        }
        return [
            Shard(e, _ECOSYSTEM, None if "$" in known else known or None, OWN, ".")
            for e, known in versions.items()
        ]

    def link(self, key: str, specifier: str) -> Target:
        return _ALL + self._homes[key] if specifier == c.PROJECT else _ALL

    def _read_projects(self) -> None:
        request, by_folder = self._request, dict[str, list[str]]()
        for path in sorted(
            request.manifests,
            key=lambda path: (path.count("/"), path.lower().endswith("items"), len(path), path),
        ):
            if path.lower().endswith((".csproj", ".projitems")):
                by_folder.setdefault(posixpath.dirname(path), []).append(path)
        reader = Projects(request.disk, request.report)
        for folder, paths in by_folder.items():
            project = reader.read(paths)
            corpus = ids.corpus(
                project.name, folder.partition("/")[0] if request.members else "", _ECOSYSTEM
            )
            corpus = (
                ids.corpus(project.name, folder, _ECOSYSTEM) if corpus in self._projects else corpus
            )
            self._projects[corpus], self._corpora[folder] = project, corpus
        shared = [each for each, paths in by_folder.items() if paths[0].lower().endswith("items")]
        self._shared = {_ECOSYSTEM, *(self._corpora[folder] for folder in shared)}
        self._by_name = {
            stem(path): self._corpora[e]
            for e, paths in reversed(by_folder.items())
            for path in paths
        }
        for corpus, project in self._projects.items():
            for key in ("assemblyname", "packageid"):
                self._by_name.setdefault(project.properties.get(key, project.name), corpus)
        self._projects[_ECOSYSTEM] = Project("", properties={"implicitusings": "enable"})
        self._corpora.setdefault("", _ECOSYSTEM)
        for member in (member for member in request.members if member not in self._corpora):
            self._corpora[member] = corpus = ids.corpus("", member, _ECOSYSTEM)
            self._projects[corpus] = self._projects[_ECOSYSTEM]
            self._shared.add(corpus)

    def _folder_of(self, path: str) -> str:
        """Of the nearest project."""
        return next(
            each for each in folders_above(posixpath.dirname(path)) if each in self._corpora
        )

    def _add_files(self) -> None:
        sources = [Source(path, path, self._place(path)) for path in self._request.files]
        declared = self._request.declared(sources)
        holders: dict[str, list[str]] = {}
        shared: dict[str, dict[str, list[str]]] = {corpus: {} for corpus in self._projects}
        homes: dict[str, set[str]] = {}  # of each namespace
        earlier: dict[tuple[str, str], list[str]] = {}
        excluded: set[str] = set()
        for path, _, place in sources:
            namespaces = {name.partition(c.IN)[0] for name in declared[path] if c.IN in name}
            if not self._is_wanted(place.corpus):
                excluded.update(filter(None, namespaces))
                continue
            self._homes[path], twins = place.corpus, set[str]()
            for name in declared[path]:
                (holders if c.IN in name else shared[place.corpus]).setdefault(name, []).append(
                    path
                )
                if (
                    c.IN in name
                    and not name.endswith(c.IN)
                    and c.IN + c.EXTENSION_SPACE not in name
                ):
                    twins.update(before := earlier.setdefault((place.corpus, name), []))
                    before.append(path)
            for namespace in namespaces:
                while namespace:
                    homes.setdefault(namespace, set()).add(place.corpus)
                    namespace = namespace.rpartition(".")[0]
            self._waiting.append(Source(path, path, place._replace(twins=tuple(sorted(twins)))))
        children = {namespace: _listed(sorted(corpora)) for namespace, corpora in homes.items()}
        self.modules[_ALL] = Module(
            "", (), children, {k: tuple(e) for k, e in holders.items() if k[-1] != c.IN}
        )
        self._add_projects(shared, sorted(excluded))

    def _add_projects(self, shared: dict[str, dict[str, list[str]]], excluded: list[str]) -> None:
        direct = {corpus: self._referenced(project) for corpus, project in self._projects.items()}
        for corpus in dict.fromkeys(self._homes.values()):
            # Shared files are compiled by whoever includes them, and files that nobody includes may use anything.
            hosts = (
                [each for each, needed in direct.items() if corpus in needed]
                if corpus in self._shared
                else []
            )
            seen = dict.fromkeys([corpus, *hosts])
            for each in (pending := list(seen)):
                pending += (fresh := [needed for needed in direct[each] if needed not in seen])
                seen.update(dict.fromkeys(fresh))
            seen.update(
                dict.fromkeys(
                    self._projects if corpus in self._shared and not hosts else [_ECOSYSTEM]
                )
            )
            host = hosts[0] if hosts else corpus
            packages = {
                name.lower()
                for each in seen
                for name in self._projects[each].packages
                if name not in self._by_name
            }
            children = {
                SEEN: _listed(list(seen)),
                PACKAGES: _listed(sorted(packages)),
                USINGS: _listed([c.IN.join(each) for each in self._projects[host].global_usings]),
                EXCLUDED: _listed(excluded),
            }
            usings = [
                path
                for each in {corpus: 0, host: 0}
                for path in shared[each].get(c.GLOBAL_USINGS, ())
            ]
            holders = {
                name: tuple(paths)
                for name, paths in (shared[corpus] | {c.GLOBAL_USINGS: usings}).items()
            }
            self.modules[_ALL + corpus] = Module(self._projects[corpus].name, (), children, holders)

    def _referenced(self, project: Project) -> list[str]:
        found = [self._by_name[name] for name in project.packages if name in self._by_name]
        for path in project.references:
            if not path.lower().endswith(("proj", "items")):
                found.append(self._corpora[self._folder_of(path)])
            elif path.lower().endswith((".csproj", ".projitems")) or "*" in path:
                corpus = self._corpora.get(posixpath.dirname(path)) if "/" in path else None
                corpus = corpus or self._by_name.get(stem(path))
                found += (
                    [corpus] if corpus else self._projects
                )  # one that we cannot find may lead to any
        return list(dict.fromkeys(found))

    def _place(self, path: str) -> Place:
        """A module is named by its path in its project, with its suffix, so that its name is not its class's."""
        folder = self._folder_of(path)
        corpus = self._corpora[folder]
        dotted = ".".join(map(ids.segment, path[len(folder) :].lstrip("/").split("/")))
        is_test = self._projects[corpus].is_test or bool(_TEST.search(f"/{path}"))
        return Place(OWN, _LANGUAGE, path, corpus, dotted, is_test, scope="")

    def _is_wanted(self, corpus: str) -> bool:
        wanted = self._request.packages
        return not wanted or self._projects[corpus].name in wanted


def _listed(items: list[str]) -> Target:
    return ("", "\n".join(items))


def items_of(target: Target | None) -> list[str]:
    return target[1].split("\n") if target and target[1] else []
