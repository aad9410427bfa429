"""All of the repo's projects, each known by its corpus, and which of them can see which."""

from __future__ import annotations

import posixpath
from functools import cached_property

from graphy_producers import ids
from graphy_resolvers.binding.layout import Request
from graphy_resolvers.kits import globs
from graphy_resolvers.kits.folders import nearest
from graphy_resolvers.languages.csharp.projects import (
    Project,
    Projects,
    is_project_file,
    is_shared,
    stem,
)

ECOSYSTEM = "nuget"
_LOOSE = ECOSYSTEM  # the corpus of the files that lie in no project


class Solution:
    def __init__(self, request: Request) -> None:
        self.projects: dict[str, Project] = {}  # by corpus
        self.corpora: dict[str, str] = {}  # by folder
        self._by_file: dict[str, str] = {}  # each project file's corpus
        self._by_name: dict[str, str] = {}  # corpora, by what a reference may call them
        self._shared: set[str] = set()  # the corpora that are not built by themselves
        self._add_projects(request)
        self._add_loose(request)

    def folder_of(self, path: str) -> str:
        """Of the nearest project."""
        return nearest(posixpath.dirname(path), self.corpora)

    def hosts(self, corpus: str) -> list[str]:
        """The projects that compile a shared project's files."""
        if corpus not in self._shared:
            return []
        return [each for each, referenced in self._references.items() if corpus in referenced]

    def visible_from(self, corpus: str) -> list[str]:
        """If `Web` references `Shop`, and that `Core`, then `Web` sees all three, nearest first.

        Shared files see what their hosts do. Those that nobody includes may use anything.
        """
        hosts = self.hosts(corpus)
        pending = [corpus, *hosts]
        seen = dict.fromkeys(pending)
        for each in pending:  # the list grows meanwhile
            for referenced in self._references[each]:
                if referenced not in seen:
                    seen[referenced] = None
                    pending.append(referenced)
        is_orphan = corpus in self._shared and not hosts
        last = list(self.projects) if is_orphan else [_LOOSE]
        return list(dict.fromkeys([*seen, *last]))

    def packages(self, corpora: list[str]) -> list[str]:
        """In lower case, those that these projects need and that the repo does not build."""
        names = {name for corpus in corpora for name in self.projects[corpus].packages}
        return sorted({name.lower() for name in names if name not in self._by_name})

    def _add_projects(self, request: Request) -> None:
        by_folder: dict[str, list[str]] = {}
        for path in sorted(filter(is_project_file, request.manifests), key=_naming_order):
            by_folder.setdefault(posixpath.dirname(path), []).append(path)
        reader = Projects(request.disk, request.report)
        for folder, paths in by_folder.items():
            project = reader.read(paths)
            member = folder.partition("/")[0] if request.members else ""
            corpus = ids.corpus(project.name, member, ECOSYSTEM)
            if corpus in self.projects:
                corpus = ids.corpus(project.name, folder, ECOSYSTEM)
            self.projects[corpus] = project
            self.corpora[folder] = corpus
            if is_shared(paths[0]):
                self._shared.add(corpus)
            for path in paths:
                self._by_file[path] = corpus
                self._by_name.setdefault(stem(path), corpus)
        for corpus, project in self.projects.items():
            for key in ("assemblyname", "packageid"):
                self._by_name.setdefault(project.properties.get(key, project.name), corpus)

    def _add_loose(self, request: Request) -> None:
        """The files outside any project are a shared one. In a tenant, each member has its own."""
        corpora = {"": _LOOSE}
        for member in request.members:
            if member not in self.corpora:
                corpora[member] = ids.corpus("", member, ECOSYSTEM)
        for folder, corpus in corpora.items():
            self.projects[corpus] = Project("", properties={"implicitusings": "enable"})
            self.corpora.setdefault(folder, corpus)
            self._shared.add(corpus)

    @cached_property
    def _references(self) -> dict[str, list[str]]:
        """The corpora that each one references directly."""
        references = {}
        for corpus, project in self.projects.items():
            found = [self._by_name[name] for name in project.packages if name in self._by_name]
            for path in project.references:
                found += self._meant_by(path)
            references[corpus] = list(dict.fromkeys(found))
        return references

    def _meant_by(self, reference: str) -> list[str]:
        if not reference.lower().endswith(("proj", "items")):  # a linked source
            return [self.corpora[self.folder_of(reference)]]
        if not is_project_file(reference) and "*" not in reference:  # in another language
            return []
        corpus = self.corpora.get(posixpath.dirname(reference)) if "/" in reference else None
        if corpus := corpus or self._by_name.get(stem(reference)):
            return [corpus]
        # A project that we cannot find may lead to any.
        return self._matching(reference) or list(self.projects)

    def _matching(self, pattern: str) -> list[str]:
        """Such as `plugins/*/*.csproj`. MSBuild ignores case."""
        if "*" not in pattern and "?" not in pattern:
            return []
        return [
            corpus
            for path, corpus in self._by_file.items()
            if globs.matches(
                pattern.lower(), path.lower(), globs.Syntax.WILDCARDS, with_hidden=True
            )
        ]


def _naming_order(path: str) -> tuple[int, bool, int, str]:
    """The outermost of a name has the plain corpus. In one folder, the shortest name counts."""
    return path.count("/"), is_shared(path), len(path), path
