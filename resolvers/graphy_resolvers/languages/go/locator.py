"""Names each Go file by its module and its folder, and finds the package that each import path means."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from graphy_producers import go as g
from graphy_producers.facts import OWN_SCOPE, ids
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, RING, Module, Place, Request, Shard, Source, Target
from graphy_resolvers.languages.go import builds, packages
from graphy_resolvers.languages.go.dependencies import Dependency
from graphy_resolvers.languages.go.manifests import joined
from graphy_resolvers.languages.go.packages import File, Package
from graphy_resolvers.languages.go.projects import Installed, Project, Projects, implied_module, prefixes, short_name

_GO = "go"  # the ecosystem and the language
_INTERFACES = "go interfaces"
_STANDARD = re.compile(
    r"(?:archive|arena|bufio|builtin|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors"
    r"|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp"
    r"|runtime|simd|slices|sort|strconv|strings|structs|sync|syscall|testing|text|time|unicode|unique|unsafe|weak)(?:/|$)"
)
_SET_ASIDE = re.compile(r"(?:^|/)testdata(?:/|$)")


class _Home(NamedTuple):
    file: File
    package: Package
    project: Project  # in the ring, the first that needed it
    installed: Installed | None


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._projects = Projects(request)
        self._interfaces: dict[str, tuple[str, ...]] = {}
        self.modules: dict[str, Module] = {_INTERFACES: Module("", (), {}, self._interfaces)}
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._homes: dict[str, _Home] = {}
        self._own: dict[str, Package] = {}  # by folder
        self._excluded: set[str] = set()
        self._ring: dict[tuple[str, str], Dependency] = {}  # by corpus and import path
        self._unread: list[Dependency] = []
        self._corpora: dict[object, str] = {}
        self._declarers: dict[tuple[str, str, str], list[str]] = {}  # by corpus, scope and name
        self._dotted: set[tuple[str, str]] = set()
        self._found: dict[tuple[str, str, str], Package | Dependency | Target] = {}
        self._views: dict[tuple[str, builds.Build, bool, bool], str] = {}
        self._implied = ""
        self._add_own()

    def take(self) -> list[Source]:
        self._read_dependencies()
        taken, self._waiting = self._waiting, []
        return taken

    def shards(self) -> list[Shard]:
        return list(self._shards.values())

    def link(self, key: str, specifier: str) -> Target:
        home = self._homes[key]
        file, folder = home.file, posixpath.dirname(key)
        if specifier == g.INTERFACES and not home.installed and not _SET_ASIDE.search(folder):
            return _INTERFACES
        if specifier in (OWN_SCOPE, g.INTERFACES):
            return self._view(home.package, file, True, file.is_test)
        found: Package | Dependency | Target
        if specifier.startswith(".") and not home.installed:
            found = self._in_repo([joined(folder, specifier)], specifier) or (
                reasons.NO_SUCH_MODULE,
                specifier,
            )
        else:
            question = (
                home.project.folder,
                home.installed.root if home.installed else "",
                specifier,
            )
            found = self._found.get(question) or self._found.setdefault(
                question, self._find(home, specifier)
            )
        if isinstance(found, Dependency):
            return found.view(self.modules, builds.nearest(file.constraint))
        if not isinstance(found, Package):
            return found
        return self._view(found, file, False, file.is_test and found is self._own.get(folder))

    def _view(self, package: Package, viewer: File, is_inside: bool, with_tests: bool) -> str:
        question = (package.key, builds.nearest(viewer.constraint), is_inside, with_tests)
        if question not in self._views:
            self._views[question] = package.view(self.modules, *question[1:])
        return self._views[question]

    def _find(self, home: _Home, path: str) -> Package | Dependency | Target:
        project, is_own = home.project, not home.installed
        if path == "C":
            return (reasons.COMPILED, path)
        is_standard = _STANDARD.match(path)
        folders = [*self._projects.own_folders(project, path)] if is_own else []
        if is_own and not project.module and not is_standard:
            folders += self._without_module(home.file.key, path)
        if path != posixpath.normpath(path) or path.startswith(("/", ".")):
            return (reasons.NO_SUCH_MODULE, path)
        if (found := self._in_repo(folders, path)) and (not is_standard or "/" in path):
            return found
        if is_standard:
            return (reasons.STDLIB, path)
        if (
            is_own
            and self._request.members
            and (found := self._in_repo(self._projects.other_folders(path), path))
        ):
            return found  # another member's source comes before an installed copy
        for installed in self._projects.installed(project, path, home.installed):
            if dependency := self._in_ring(home, installed, path):
                return dependency
        if is_own and (found := self._in_repo(self._projects.other_folders(path), path)):
            return found
        owner = next(
            (each for each in prefixes(path) if each in project.local or each in project.versions),
            "",
        )
        is_missing = (
            is_own and owner in project.local and not project.local[owner].startswith(("..", "/"))
        )
        return (reasons.NO_SUCH_MODULE if is_missing else reasons.NOT_INSTALLED, path)

    def _without_module(self, importer: str, path: str) -> list[str]:
        """As in a GOPATH: below a `src`, or below the tree's own import path."""
        folders = [
            joined(above, path)
            for above in ("src", *prefixes(importer))
            if posixpath.basename(above) == "src"
        ]
        if self._implied and f"{path}/".startswith(f"{self._implied}/"):
            folders.append(path[len(self._implied) + 1 :])
        return [*folders, path]

    def _in_repo(self, folders: Sequence[str], path: str) -> Package | Target | None:
        for folder in folders:
            if folder in self._own or folder in self._excluded:
                return self._own.get(folder) or (reasons.EXCLUDED, path)
        return None

    def _in_ring(self, home: _Home, installed: Installed, path: str) -> Dependency | Target | None:
        below = path[len(installed.module) + 1 :]
        names = packages.sources_among(self._request.disk.entries(joined(installed.root, below)))
        if not names:
            return None
        ring = self._request.ring
        if ring == "none" or (ring == "direct" and home.installed not in (None, installed)):
            return (reasons.OUTSIDE_RING, path)
        corpus = self._corpus(
            installed[:2] if installed.version else installed, installed.module, installed.version
        )
        if (corpus, path) not in self._ring:
            self._shards.setdefault(
                corpus, Shard(corpus, _GO, installed.version or None, RING, installed.root)
            )
            self._ring[corpus, path] = Dependency(
                corpus, path, below, names, installed, home.project, not home.installed
            )
            self._unread.append(self._ring[corpus, path])
        return self._ring[corpus, path]

    def _read_dependencies(self) -> None:
        """All that one wave of files imports is read at once, so that the workers share it."""
        unread, self._unread = self._unread, []
        sources = [dependency.sources() for dependency in unread]
        declared = (
            self._request.declared([source for each in sources for source in each])
            if unread
            else {}
        )
        for dependency, own in zip(unread, sources, strict=True):
            package = dependency.fill(
                [File.of(source.key, declared[source.key]) for source in own], self.modules
            )
            if dependency.is_direct:
                package.offer_interfaces(self._interfaces)
            scope = _scope(dependency.installed.module, dependency.below)
            self._add(
                package,
                scope,
                {each.key: each for each in own},
                dependency.project,
                dependency.installed,
            )

    def _corpus(self, identity: object, module: str, qualifier: str) -> str:
        """The first copy of a module has the plain name."""
        if identity not in self._corpora:
            spellings = (
                ids.corpus(module, each, _GO)
                for each in ("", qualifier, f"{qualifier}-{len(self._corpora)}")
            )
            self._corpora[identity] = next(
                each for each in spellings if each not in self._corpora.values()
            )
        return self._corpora[identity]

    def _add_own(self) -> None:
        paths = [path for path in self._request.files if not self._projects.is_vendored(path)]
        declared = self._request.declared(
            [Source(path, path, Place(OWN, _GO, path, "", "")) for path in paths]
        )
        folders: dict[str, list[File]] = {}
        for path in paths:
            folders.setdefault(posixpath.dirname(path), []).append(File.of(path, declared[path]))
        loose = {
            folder: [
                path
                for file in files
                if not file.is_test
                for path in file.imports
                if not _STANDARD.match(path)
            ]
            for folder, files in folders.items()
            if not self._projects.of(folder).module
        }
        self._implied = implied_module(loose, self._request.repo_name)
        for folder in sorted(
            folders, key=lambda each: (self._projects.of(each).folder.count("/"), each)
        ):
            self._add_folder(folder, folders[folder])

    def _add_folder(self, folder: str, files: list[File]) -> None:
        project = self._projects.of(folder)
        below = folder[len(project.folder) :].lstrip("/")
        name = packages.usual_name(files, posixpath.basename(folder))
        path, scope = (
            joined(project.module, below),
            _scope(project.module, below) or ids.segment(name or "main"),
        )
        wanted = self._request.packages
        if wanted and not any(
            f"{path}/".startswith(f"{e}/") or f"{scope}.".startswith(f"{e}.") for e in wanted
        ):
            self._excluded.add(folder)
            return
        corpus = self._corpus(project[:2], project.module, project.folder or ".")
        self._shards.setdefault(corpus, Shard(corpus, _GO, None, OWN, "."))
        is_set_aside = bool(_SET_ASIDE.search(folder))
        groups: dict[tuple[str, str], list[File]] = {}
        scripts = packages.scripts(files)
        for file in files:
            basename = posixpath.basename(file.key)
            if file.key in scripts or basename.startswith(("_", ".")):
                group = (file.package, f"{scope}.{ids.segment(basename)}")
            elif file.package in (name, ""):
                group = (name, scope)
            else:
                group = (
                    file.package,
                    scope + ("_test" if file.is_test else ids.segment(f"#{file.package}")),
                )
            groups.setdefault(group, []).append(file)
        for (package_name, dotted), members in groups.items():
            companions = scripts.get(members[0].key, ())
            package = Package(
                f"go:{folder}:{package_name}:{dotted}", path, package_name, members, companions
            )
            if dotted == scope:
                self._own[folder] = package
            if not is_set_aside:
                package.offer_interfaces(self._interfaces)
            places = {
                e.key: Place(OWN, _GO, e.key, corpus, "", e.is_test or is_set_aside)
                for e in members
            }
            sources = {key: Source(key, key, place) for key, place in places.items()}
            self._add(package, dotted, sources, project, None, above=scope)

    def _add(
        self,
        package: Package,
        scope: str,
        sources: dict[str, Source],
        project: Project,
        installed: Installed | None,
        above: str = "",
    ) -> None:
        """A name that several files define is one node, in the file that the usual build compiles."""
        for file in packages.preferred(package.files, builds.USUAL):
            key, path, place = sources[file.key]
            twins: set[str] = set()
            for name in (
                name for name in file.names if not name.startswith((g.ASKS, g.EMBEDS, g.ALIASES))
            ):
                twins.update(earlier := self._declarers.setdefault((place.corpus, scope, name), []))
                earlier.append(key)
            dotted = f"{above or scope}.{ids.segment(posixpath.basename(key))}"
            if (place.corpus, dotted) in self._dotted:
                dotted = ".".join(map(ids.segment, ("#", *place.file.split("/"))))
            self._dotted.add((place.corpus, dotted))
            self._homes[key] = _Home(file, package, project, installed)
            self._waiting.append(
                Source(
                    key, path, place._replace(dotted=dotted, scope=scope, twins=(*sorted(twins),))
                )
            )


def _scope(module: str, below: str) -> str:
    return ".".join([ids.segment(name) for name in (short_name(module), *below.split("/")) if name])
