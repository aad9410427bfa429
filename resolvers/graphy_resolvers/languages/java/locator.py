"""Names each Java file by the package that it declares, and finds each imported package's files.

A file's home is its corpus: a project of the repo, or a jar.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from graphy_producers import ids
from graphy_producers.facts import OWN_SCOPE
from graphy_producers.java import PACKAGE
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    IN_ARCHIVE,
    OWN,
    RING,
    Module,
    Place,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.kits.folders import nearest, outermost_first
from graphy_resolvers.kits.namespaces import Namespaces, Tiers
from graphy_resolvers.languages.java import platform
from graphy_resolvers.languages.java.gradle import read_gradle
from graphy_resolvers.languages.java.jars import Caches, Jar
from graphy_resolvers.languages.java.projects import NO_PROJECT, Project

_ECOSYSTEM = "maven"
_LANGUAGE = "java"
_PROJECT_FILES = re.compile(r"(?:^|/)(?:pom\.xml|(?!settings\.)[^/]+\.gradle(?:\.kts)?)$")
_TEST = re.compile(r"/(?:tests?|it|src/\w*[tT]est\w*)/|(?:/Test[A-Z]\w*|Tests?|IT|TestCase)\.java$")
_USUAL_ROOT = re.compile(r"(?:^|/)src/(?:main|test)/java$")


class _Declared(NamedTuple):
    package: str
    types: list[str]

    @staticmethod
    def of(names: Sequence[str]) -> _Declared:
        packages = (name.removeprefix(PACKAGE) for name in names if name.startswith(PACKAGE))
        return _Declared(
            next(packages, ""), [name for name in names if not name.startswith(PACKAGE)]
        )


class _Scope(NamedTuple):
    package: str
    home: str


class _SourceRoot(NamedTuple):
    project_file: str  # if there is none: empty, or in a tenant the member's folder with a slash
    folder: str  # such as `shop/src/main/java`

    @property
    def is_usual(self) -> bool:
        return bool(_USUAL_ROOT.search(self.folder))

    def naming_order(self) -> tuple[tuple[int, str], bool, str]:
        return outermost_first(self.project_file), not self.is_usual, self.folder


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._caches = Caches(request.disk, request.manifests, request.report)
        self.modules: dict[str, Module] = {}
        self._namespaces = Namespaces(_ECOSYSTEM, self.modules)
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._scopes: dict[str, _Scope] = {}  # by the file's key
        self._projects: dict[str, Project] = {}  # by home
        self._jars: dict[str, Jar] = {}  # by home
        self._excluded: set[str] = set()  # packages
        self._loaded: set[_Scope] = set()  # of jars
        self._found: dict[_Scope, Target] = {}
        self._taken: set[tuple[str, str]] = set()  # each own file's corpus and dotted name
        self._class_path = cache(self._class_path_of)
        self._project = cache(self._read_project)
        self._add_own()

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return list(self._shards.values())

    def link(self, key: str, specifier: str) -> Target:
        scope = self._scopes[key]
        if specifier != OWN_SCOPE:
            scope = _Scope(specifier, scope.home)
        if scope not in self._found:
            self._found[scope] = self._target(scope.package, scope.home)
        return self._found[scope]

    def _target(self, package: str, home: str) -> Target:
        """The package as this home sees it: the repo's files in it, then those of each jar."""
        is_own = home in self._projects
        is_platform = platform.PACKAGES.match(package)
        class_path = [] if is_platform and is_own else self._class_path(home)
        jars = [each for each in class_path if self._caches.files(self._jars[each], package)]
        ring = self._request.ring
        reaches_others = ring == "all" or (ring == "direct" and is_own)
        in_ring = [each for each in jars if reaches_others or each == home]
        tiers = list(self._own_tiers(home, package)) if is_own else []
        for each in in_ring:
            if self._jars[each].has_sources:
                self._add_installed(each, package)
                tiers.append([each])

        def is_member(name: str) -> bool:  # a capitalised package reads like a nested type
            return is_own and name[:1].isupper()

        if key := self._namespaces.view(package, home, tiers, is_member):
            return key
        if jars:
            return no_module(reasons.COMPILED if in_ring else reasons.OUTSIDE_RING, package)
        if is_platform:
            return no_module(reasons.STDLIB, package)
        if is_own and package in self._excluded:
            return no_module(reasons.EXCLUDED, package)
        return no_module(reasons.NOT_INSTALLED, package)

    def _own_tiers(self, home: str, package: str) -> Tiers:
        """Itself, its dependencies, then the rest, since a script may name them in any way."""
        named = {_plain(each.artifact.name) for each in self._projects[home].dependencies}
        needed = [
            each
            for each, project in self._projects.items()
            if _plain(project.artifact.name) in named
        ]
        if self._request.members and not package:  # repos do not share the unnamed package
            return [[home], needed]
        return [[home], needed, list(self._projects)]

    def _class_path_of(self, home: str) -> list[str]:
        """The homes of its jars. A jar has those of the first project that needed it."""
        if home not in self._projects:
            first = next(each for each in self._projects if home in self._class_path(each))
            return [home, *(each for each in self._class_path(first) if each != home)]
        siblings = {project.artifact.name: project for project in self._projects.values()}
        return [
            self._home_of(jar) for jar in self._caches.class_path(self._projects[home], siblings)
        ]

    def _home_of(self, jar: Jar) -> str:
        """The first spelling that no project and no other jar has."""
        group, name, version = jar.artifact
        spellings = (
            ids.corpus(name, each, _ECOSYSTEM) for each in ("", version, f"{group}-{version}")
        )
        free = (each for each in spellings if each not in self._projects)
        home = next(each for each in free if self._jars.get(each, jar) == jar)
        self._jars[home] = jar
        return home

    def _add_installed(self, home: str, package: str) -> None:
        if _Scope(package, home) in self._loaded:
            return
        self._loaded.add(_Scope(package, home))
        jar = self._jars[home]
        self._shards.setdefault(home, Shard(home, _ECOSYSTEM, jar.artifact.version, RING, jar.path))
        sources = []
        for file in self._caches.files(jar, package):
            place = _place(RING, file, home, package)
            sources.append(Source(f"/{home}/{file}", jar.path + IN_ARCHIVE + file, place))
        declared = self._request.declared(sources)
        for source in sources:
            self._add(source, package, _Declared.of(declared[source.key]).types)

    def _add(self, source: Source, package: str, types: Sequence[str]) -> None:
        home = source.place.corpus
        earlier_definers = tuple(self._namespaces.earlier(package, types, home))
        self._namespaces.add(package, types, source.key, home)
        self._scopes[source.key] = _Scope(package, home)
        self._waiting.append(
            source._replace(place=source.place._replace(earlier_definers=earlier_definers))
        )

    def _add_own(self) -> None:
        roots = self._source_roots()
        owners: dict[str, str] = {}  # the project file that has each plain corpus
        for root in sorted(roots, key=_SourceRoot.naming_order):
            files, project = roots[root], self._project(root.project_file)
            name = project.artifact.name
            corpus = ids.corpus(name, "", _ECOSYSTEM)
            if owners.setdefault(corpus, root.project_file) != root.project_file:
                corpus = ids.corpus(name, posixpath.dirname(root.project_file) or ".", _ECOSYSTEM)
            # Such as one of many examples, each with its own Main.
            if not root.is_usual and self._repeats_a_type(files, corpus):
                corpus = ids.corpus(name, root.folder or ".", _ECOSYSTEM)
            for path, declared in files.items():
                self._add_own_file(path, declared, corpus, project)

    def _source_roots(self) -> dict[_SourceRoot, dict[str, _Declared]]:
        """`lib/com/acme/A.java`, in the package `com.acme`, has the root `lib`."""
        request = self._request
        unnamed = [
            Source(path, path, _place(OWN, path, corpus="", package="")) for path in request.files
        ]
        names = request.declared(unnamed)
        project_files = {member: f"{member}/" for member in request.members}
        for path in sorted(filter(_PROJECT_FILES.search, request.manifests), key=_authority):
            project_files[posixpath.dirname(path)] = path
        roots: dict[_SourceRoot, dict[str, _Declared]] = {}
        for path in request.files:
            declared, folder = _Declared.of(names[path]), posixpath.dirname(path)
            project_file = project_files.get(nearest(folder, project_files), "")
            package_folder = declared.package.replace(".", "/")
            root = f"/{folder}".removesuffix(f"/{package_folder}").removeprefix("/")
            roots.setdefault(_SourceRoot(project_file, root), {})[path] = declared
        return roots

    def _read_project(self, path: str) -> Project:
        if not posixpath.basename(path):
            return NO_PROJECT
        if path.endswith(".xml"):
            return self._caches.poms.read(path)
        return read_gradle(self._request.disk, path, self._request.report)

    def _repeats_a_type(self, files: dict[str, _Declared], corpus: str) -> bool:
        return any(
            self._namespaces.earlier(each.package, each.types, corpus) for each in files.values()
        )

    def _add_own_file(self, path: str, declared: _Declared, corpus: str, project: Project) -> None:
        place = _place(OWN, path, corpus, declared.package)
        if not self._is_wanted(place, project):
            self._excluded.add(declared.package)
            return
        if (corpus, place.dotted) in self._taken:
            place = place._replace(dotted=".".join(map(ids.segment, path.split("/"))))
        self._taken.add((corpus, place.dotted))
        self._projects[corpus] = project
        version = project.artifact.version or None
        self._shards.setdefault(corpus, Shard(corpus, _ECOSYSTEM, version, OWN, root="."))
        self._add(Source(path, path, place), declared.package, declared.types)

    def _is_wanted(self, place: Place, project: Project) -> bool:
        wanted = self._request.packages
        return not wanted or any(
            name == project.artifact.name or place.dotted.startswith(f"{name}.") for name in wanted
        )


def _place(origin: str, file: str, corpus: str, package: str) -> Place:
    """The module keeps its file's suffix, so that its name is not its class's."""
    names = (*package.split("."), posixpath.basename(file))
    dotted = ".".join([ids.segment(name) for name in names if name])
    is_test = origin == OWN and "/src/main/" not in f"/{file}" and bool(_TEST.search(f"/{file}"))
    return Place(origin, _LANGUAGE, file, corpus, dotted, is_test, scope="")


def _authority(path: str) -> tuple[bool, bool]:
    """In one folder, pom.xml beats build.gradle, and that beats any other script."""
    return posixpath.basename(path).startswith(("pom.", "build.")), path.endswith(".xml")


def _plain(name: str) -> str:
    """Gradle also spells `shop-core` as `shopCore`."""
    return re.sub(r"[-_.]", "", name).lower()
