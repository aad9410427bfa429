"""Names each Java file by the package that it declares, and finds the files of each package that is imported."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from graphy_producers.facts import OWN_SCOPE, ids
from graphy_producers.java import PACKAGE
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import IN_ARCHIVE, OWN, RING, Module, Place, Request, Shard, Source, Target
from graphy_resolvers.kits.namespaces import Namespaces, Tiers
from graphy_resolvers.languages.java import platform
from graphy_resolvers.languages.java.jars import Caches, Jar
from graphy_resolvers.languages.java.projects import Artifact, Project

_ECOSYSTEM = "maven"
_LANGUAGE = "java"
_PROJECT_FILES = re.compile(r"(?:^|/)(?:pom\.xml|(?!settings\.)[^/]+\.gradle(?:\.kts)?)$")
_TEST = re.compile(r"/(?:tests?|it|src/\w*[tT]est\w*)/|(?:/Test[A-Z]\w*|Tests?|IT|TestCase)\.java$")
_USUAL_ROOT = re.compile(r"(?:^|/)src/(?:main|test)/java$")
_NO_PROJECT = Project(Artifact("", ""), [], {})


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._caches = Caches(request)
        self.modules: dict[str, Module] = {}
        self._namespaces = Namespaces(_ECOSYSTEM, self.modules)
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._scopes: dict[
            str, tuple[str, str]
        ] = {}  # by the file's key: its package, and its home
        self._projects: dict[str, Project] = {}  # by home
        self._jars: dict[str, Jar] = {}  # by home
        self._excluded: set[str] = set()
        self._loaded: set[tuple[str, str]] = set()
        self._found: dict[tuple[str, str], Target] = {}
        self._class_path = cache(self._class_path_of)
        self._add_own()

    def take(self) -> list[Source]:
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return list(self._shards.values())

    def link(self, key: str, specifier: str) -> Target:
        package, home = self._scopes[key]
        question = (package if specifier == OWN_SCOPE else specifier, home)
        if question not in self._found:
            self._found[question] = self._target(*question)
        return self._found[question]

    def _target(self, package: str, home: str) -> Target:
        is_own, ring = home in self._projects, self._request.ring
        jars = [] if platform.PACKAGES.match(package) and is_own else self._class_path(home)
        having = [each for each in jars if self._caches.files(self._jars[each], package)]
        in_ring = [
            each
            for each in having
            if ring == "all" or each == home or (ring == "direct" and is_own)
        ]
        readable = [each for each in in_ring if self._jars[each].has_sources]
        for each in readable:
            self._add_installed(each, package)
        tiers = [
            *(self._own_tiers(home, package) if is_own else ()),
            *([each] for each in readable),
        ]
        if key := self._namespaces.view(
            package, home, tiers, lambda name: is_own and name[:1].isupper()
        ):
            return key
        if having:
            return (reasons.COMPILED if in_ring else reasons.OUTSIDE_RING, package)
        if platform.PACKAGES.match(package):
            return (reasons.STDLIB, package)
        return (
            reasons.EXCLUDED if is_own and package in self._excluded else reasons.NOT_INSTALLED,
            package,
        )

    def _own_tiers(self, home: str, package: str) -> Tiers:
        """Itself, what it says that it depends on, and the rest, since a build script may say so in any way."""
        named = {_plain(each.artifact.name) for each in self._projects[home].dependencies}
        needed = [
            each
            for each, project in self._projects.items()
            if _plain(project.artifact.name) in named
        ]
        return [
            [home],
            needed,
            list(self._projects) if package or not self._request.members else [],
        ]

    def _class_path_of(self, home: str) -> list[str]:
        """The homes of its jars. A jar is bound against those of the first project that needed it."""
        if home not in self._projects:
            first = next(each for each in self._projects if home in self._class_path(each))
            return [home, *(each for each in self._class_path(first) if each != home)]
        siblings = {project.artifact.name: project for project in self._projects.values()}
        return [
            self._home_of(jar) for jar in self._caches.class_path(self._projects[home], siblings)
        ]

    def _home_of(self, jar: Jar) -> str:
        group, name, version = jar.artifact
        spellings = (
            ids.corpus(name, each, _ECOSYSTEM) for each in ("", version, f"{group}-{version}")
        )
        free = (
            e for e in spellings if e not in self._projects and self._jars.setdefault(e, jar) == jar
        )
        return next(free)

    def _add_installed(self, home: str, package: str) -> None:
        if (home, package) in self._loaded:
            return
        self._loaded.add((home, package))
        jar = self._jars[home]
        self._shards.setdefault(home, Shard(home, _ECOSYSTEM, jar.artifact.version, RING, jar.path))
        sources = [
            Source(
                f"/{home}/{file}", jar.path + IN_ARCHIVE + file, _place(RING, file, home, package)
            )
            for file in self._caches.files(jar, package)
        ]
        declared = self._request.declared(sources)
        for source in sources:
            self._add(source, package, _split(declared[source.key])[1])

    def _add(self, source: Source, package: str, names: Sequence[str]) -> None:
        key, path, place = source
        twins = tuple(self._namespaces.earlier(package, names, place.corpus))
        self._namespaces.add(package, names, key, place.corpus)
        self._scopes[key] = (package, place.corpus)
        self._waiting.append(Source(key, path, place._replace(twins=twins)))

    def _add_own(self) -> None:
        request = self._request
        declared = request.declared(
            [Source(path, path, _place(OWN, path, "", "")) for path in request.files]
        )
        roots: dict[
            tuple[str, str], list[tuple[str, str, list[str]]]
        ] = {}  # by project file and source root
        manifests = sorted(
            filter(_PROJECT_FILES.search, request.manifests), key=lambda path: path.endswith(".xml")
        )
        by_folder = {posixpath.dirname(path): path for path in sorted(manifests, key=_is_main_file)}
        by_folder = {member: f"{member}/" for member in request.members} | by_folder
        for path in request.files:
            package, names = _split(declared[path])
            folder = above = posixpath.dirname(path)
            while above and above not in by_folder:
                above = posixpath.dirname(above)
            root = f"/{folder}".removesuffix(f"/{package.replace('.', '/')}")[1:]
            roots.setdefault((by_folder.get(above, ""), root), []).append((path, package, names))
        owners: dict[str, str] = {}  # each corpus's project file
        claimed: set[tuple[str, str]] = set()
        for manifest, root in sorted(
            roots, key=lambda k: (k[0].count("/"), k[0], not _USUAL_ROOT.search(k[1]), k[1])
        ):
            project = (
                self._caches.projects.read(manifest)
                if posixpath.basename(manifest)
                else _NO_PROJECT
            )
            corpus = ids.corpus(project.artifact.name, "", _ECOSYSTEM)
            if owners.setdefault(corpus, manifest) != manifest:
                corpus = ids.corpus(
                    project.artifact.name, posixpath.dirname(manifest) or ".", _ECOSYSTEM
                )
            files = roots[manifest, root]
            is_copy = any(
                self._namespaces.earlier(package, names, corpus) for _, package, names in files
            )
            if is_copy and not _USUAL_ROOT.search(
                root
            ):  # such as one of many examples, each with its own Main
                corpus = ids.corpus(project.artifact.name, root or ".", _ECOSYSTEM)
            for path, package, names in files:
                place = _place(OWN, path, corpus, package)
                if not self._is_wanted(place, project):
                    self._excluded.add(package)
                    continue
                if (corpus, place.dotted) in claimed:
                    place = place._replace(dotted=".".join(map(ids.segment, path.split("/"))))
                claimed.add((corpus, place.dotted))
                self._projects[corpus] = project
                self._shards.setdefault(
                    corpus, Shard(corpus, _ECOSYSTEM, project.artifact.version or None, OWN, ".")
                )
                self._add(Source(path, path, place), package, names)

    def _is_wanted(self, place: Place, project: Project) -> bool:
        wanted = self._request.packages
        return not wanted or any(
            name == project.artifact.name or place.dotted.startswith(f"{name}.") for name in wanted
        )


def _split(declared: Sequence[str]) -> tuple[str, list[str]]:
    """A file's package, and its types."""
    packages = [each.removeprefix(PACKAGE) for each in declared if each.startswith(PACKAGE)]
    return packages[0] if packages else "", [
        each for each in declared if not each.startswith(PACKAGE)
    ]


def _place(origin: str, file: str, corpus: str, package: str) -> Place:
    """The module keeps its file's suffix, so that its name is not its class's."""
    dotted = ".".join(
        [ids.segment(name) for name in (*package.split("."), posixpath.basename(file)) if name]
    )
    is_test = origin == OWN and "/src/main/" not in f"/{file}" and bool(_TEST.search(f"/{file}"))
    return Place(origin, _LANGUAGE, file, corpus, dotted, is_test, scope="")


def _is_main_file(path: str) -> bool:
    return posixpath.basename(path).startswith(("pom.", "build."))


def _plain(name: str) -> str:
    """Gradle also spells `shop-core` as `shopCore`."""
    return re.sub(r"[-_.]", "", name).lower()
