"""Names each Go file by its module and its folder, and finds the package that an import means."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

from graphy_producers import go as g
from graphy_producers import ids
from graphy_producers.facts import OWN_SCOPE
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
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
from graphy_resolvers.kits.folders import below, joined
from graphy_resolvers.languages.go import builds, packages
from graphy_resolvers.languages.go.dependencies import Dependency
from graphy_resolvers.languages.go.packages import File, Package
from graphy_resolvers.languages.go.projects import (
    Installed,
    Project,
    Projects,
    folder_in,
    implied_module,
    is_within,
    prefixes,
    short_name,
)

_GO = "go"  # the ecosystem and the language
_INTERFACES = "go interfaces"
_STANDARD = re.compile(
    r"(?:archive|arena|bufio|builtin|bytes|cmp|compress|container|context|crypto|database|debug"
    r"|embed|encoding|errors|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps"
    r"|math|mime|net|os|path|plugin|reflect|regexp|runtime|simd|slices|sort|strconv|strings"
    r"|structs|sync|syscall|testing|text|time|unicode|unique|unsafe|weak)(?:/|$)"
)
_TEST_DATA = re.compile(r"(?:^|/)testdata(?:/|$)")
_Found: TypeAlias = Package | Dependency | Target


class _Home(NamedTuple):
    file: File
    package: Package
    project: Project  # in the ring, the first that needed it
    installed: Installed | None  # None for a file of the repo


class _Group(NamedTuple):
    """What the files of one package have in common, in a folder that may hold several."""

    name: str
    scope: str


class Locator:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._projects = Projects(request)
        self._interfaces: dict[str, tuple[str, ...]] = {}
        self.modules: dict[str, Module] = {_INTERFACES: Module("", (), {}, self._interfaces)}
        self._waiting: list[Source] = []
        self._shards: dict[str, Shard] = {}
        self._homes: dict[str, _Home] = {}  # by the file's key
        self._own: dict[str, Package] = {}  # by folder
        self._excluded: set[str] = set()  # folders
        self._ring: dict[tuple[str, str], Dependency] = {}  # by corpus and import path
        self._unread: list[Dependency] = []
        self._corpora: dict[Hashable, str] = {}  # by what tells a copy of a module from others
        self._declarers: dict[tuple[str, str, str], list[str]] = {}  # by corpus, scope and name
        self._taken: set[tuple[str, str]] = set()  # each file's corpus and dotted name
        self._found: dict[Hashable, _Found] = {}
        self._views: dict[Hashable, str] = {}
        self._implied_module = ""  # of the files that no go.mod covers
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
        if specifier == g.INTERFACES and not home.installed and not _TEST_DATA.search(folder):
            return _INTERFACES
        if specifier in (OWN_SCOPE, g.INTERFACES):
            return self._view(home.package, file, is_inside=True, with_tests=file.is_test)
        found = self._imported(home, specifier)
        if isinstance(found, Dependency):
            return found.view(self.modules, builds.nearest(file.constraint))
        if isinstance(found, Package):
            is_its_test = file.is_test and found is self._own.get(folder)
            return self._view(found, file, is_inside=False, with_tests=is_its_test)
        return found

    def _imported(self, home: _Home, path: str) -> _Found:
        if path.startswith(".") and not home.installed:
            folder = joined(posixpath.dirname(home.file.key), path)
            return self._in_repo([folder], path) or no_module(reasons.NO_SUCH_MODULE, path)
        question = (home.project.folder, home.installed.root if home.installed else "", path)
        if question not in self._found:
            self._found[question] = self._find(home, path)
        return self._found[question]

    def _view(self, package: Package, viewer: File, *, is_inside: bool, with_tests: bool) -> str:
        build = builds.nearest(viewer.constraint)
        question = (package.key, build, is_inside, with_tests)
        if question not in self._views:
            self._views[question] = package.view(
                self.modules, build, is_inside=is_inside, with_tests=with_tests
            )
        return self._views[question]

    def _find(self, home: _Home, path: str) -> _Found:
        """In its own modules, the standard library, the ring, and last the repo's other modules."""
        if path == "C":
            return no_module(reasons.COMPILED, path)
        if path != posixpath.normpath(path) or path.startswith(("/", ".")):
            return no_module(reasons.NO_SUCH_MODULE, path)
        is_own = not home.installed
        if is_own and (found := self._in_own_modules(home, path)):
            return found
        if _STANDARD.match(path):
            return no_module(reasons.STDLIB, path)
        elsewhere = self._in_repo(self._projects.other_folders(path), path) if is_own else None
        if elsewhere and self._request.members:
            return elsewhere  # another member's source comes before an installed copy
        for installed in self._projects.installed(home.project, path, home.installed):
            if dependency := self._in_ring(home, installed, path):
                return dependency
        if elsewhere:
            return elsewhere
        if is_own and _would_be_in_repo(home.project, path):
            return no_module(reasons.NO_SUCH_MODULE, path)
        return no_module(reasons.NOT_INSTALLED, path)

    def _in_own_modules(self, home: _Home, path: str) -> Package | Target | None:
        is_standard = _STANDARD.match(path)
        if is_standard and "/" not in path:  # a module named `log` may have `log/x`, but not `log`
            return None
        folders = list(self._projects.own_folders(home.project, path))
        if not home.project.module and not is_standard:
            folders += self._without_module(home.file.key, path)
        return self._in_repo(folders, path)

    def _without_module(self, importer: str, path: str) -> list[str]:
        """As in a GOPATH: below a `src`, or below the tree's own import path."""
        roots = [above for above in prefixes(importer) if posixpath.basename(above) == "src"]
        folders = [joined(root, path) for root in ("src", *roots)]
        if self._implied_module and is_within(self._implied_module, path):
            folders.append(folder_in(self._implied_module, path))
        return [*folders, path]

    def _in_repo(self, folders: Sequence[str], path: str) -> Package | Target | None:
        for folder in folders:
            if folder in self._own or folder in self._excluded:
                return self._own.get(folder) or no_module(reasons.EXCLUDED, path)
        return None

    def _in_ring(self, home: _Home, installed: Installed, path: str) -> Dependency | Target | None:
        module, version, root = installed
        folder = folder_in(module, path)
        names = packages.sources_among(self._request.disk.entries(joined(root, folder)))
        if not names:
            return None
        ring = self._request.ring
        if ring == "none" or (ring == "direct" and home.installed not in (None, installed)):
            return no_module(reasons.OUTSIDE_RING, path)
        identity = (module, version) if version else installed
        corpus = self._corpus(identity, module, qualifier=version)
        if (corpus, path) not in self._ring:
            self._shards.setdefault(corpus, Shard(corpus, _GO, version or None, RING, root))
            dependency = Dependency(
                corpus, path, folder, names, installed, home.project, is_direct=not home.installed
            )
            self._ring[corpus, path] = dependency
            self._unread.append(dependency)
        return self._ring[corpus, path]

    def _read_dependencies(self) -> None:
        """All that one wave of files imports is read at once, so that the workers share it."""
        if not self._unread:
            return
        unread, self._unread = self._unread, []
        batches = [dependency.sources() for dependency in unread]
        declared = self._request.declared([source for batch in batches for source in batch])
        for dependency, sources in zip(unread, batches, strict=True):
            files = [File.of(source.key, declared[source.key]) for source in sources]
            package = dependency.fill(files, self.modules)
            if dependency.is_direct:
                package.offer_interfaces(self._interfaces, is_own=False)
            scope = _scope(dependency.installed.module, dependency.below)
            by_key = {source.key: source for source in sources}
            for file in packages.preferred(package.files, builds.USUAL):
                home = _Home(file, package, dependency.project, dependency.installed)
                self._add(by_key[file.key], home, scope, folder_scope=scope)

    def _corpus(self, identity: Hashable, module: str, qualifier: str) -> str:
        """The first copy of a module has the plain name."""
        if identity not in self._corpora:
            qualifiers = ("", qualifier, f"{qualifier}-{len(self._corpora)}")
            spellings = (ids.corpus(module, each, _GO) for each in qualifiers)
            taken = self._corpora.values()
            self._corpora[identity] = next(each for each in spellings if each not in taken)
        return self._corpora[identity]

    def _add_own(self) -> None:
        paths = [path for path in self._request.files if not self._projects.is_vendored(path)]
        unnamed = [
            Source(path, path, Place(OWN, _GO, path, corpus="", dotted="")) for path in paths
        ]
        declared = self._request.declared(unnamed)
        folders: dict[str, list[File]] = {}
        for path in paths:
            folders.setdefault(posixpath.dirname(path), []).append(File.of(path, declared[path]))
        imports_outside_modules = {
            folder: _foreign_imports(files)
            for folder, files in folders.items()
            if not self._projects.of(folder).module
        }
        self._implied_module = implied_module(imports_outside_modules, self._request.repo_name)

        def outer_modules_first(folder: str) -> tuple[int, str]:
            return self._projects.of(folder).folder.count("/"), folder

        for folder in sorted(folders, key=outer_modules_first):
            self._add_folder(folder, folders[folder])

    def _add_folder(self, folder: str, files: list[File]) -> None:
        project = self._projects.of(folder)
        inner = below(project.folder, folder)
        name = packages.usual_name(files, posixpath.basename(folder))
        path = joined(project.module, inner)
        scope = _scope(project.module, inner) or ids.segment(name or "main")
        if not self._is_wanted(path, scope):
            self._excluded.add(folder)
            return
        identity = (project.folder, project.module)
        corpus = self._corpus(identity, project.module, qualifier=project.folder or ".")
        self._shards.setdefault(corpus, Shard(corpus, _GO, None, OWN, root="."))
        is_test_data = bool(_TEST_DATA.search(folder))
        scripts = packages.scripts(files)
        groups: dict[_Group, list[File]] = {}
        for file in files:
            group = _group_of(file, _Group(name, scope), is_script=file.key in scripts)
            groups.setdefault(group, []).append(file)
        for group, members in groups.items():
            key = f"go:{folder}:{group.name}:{group.scope}"
            package = Package(key, path, group.name, members, scripts.get(members[0].key, ()))
            if group.scope == scope:
                self._own[folder] = package
            if not is_test_data:
                package.offer_interfaces(self._interfaces, is_own=True)
            for file in packages.preferred(members, builds.USUAL):
                place = Place(OWN, _GO, file.key, corpus, "", is_test=file.is_test or is_test_data)
                home = _Home(file, package, project, installed=None)
                self._add(Source(file.key, file.key, place), home, group.scope, folder_scope=scope)

    def _is_wanted(self, path: str, scope: str) -> bool:
        wanted = self._request.packages
        return not wanted or any(
            is_within(name, path) or f"{scope}.".startswith(f"{name}.") for name in wanted
        )

    def _add(self, source: Source, home: _Home, scope: str, folder_scope: str) -> None:
        """A name that several files define is one node, in the file that is added first."""
        key, place = source.key, source.place
        earlier_definers: set[str] = set()
        for name in home.file.names:
            if not name.startswith((g.ASKS, g.EMBEDS, g.ALIASES, g.HAS)):
                declarers = self._declarers.setdefault((place.corpus, scope, name), [])
                earlier_definers.update(declarers)
                declarers.append(key)
        dotted = f"{folder_scope}.{ids.segment(posixpath.basename(key))}"
        if (place.corpus, dotted) in self._taken:
            dotted = ".".join(map(ids.segment, ("#", *place.file.split("/"))))
        self._taken.add((place.corpus, dotted))
        self._homes[key] = home
        named = place._replace(
            dotted=dotted, scope=scope, earlier_definers=tuple(sorted(earlier_definers))
        )
        self._waiting.append(source._replace(place=named))


def _group_of(file: File, usual: _Group, is_script: bool) -> _Group:
    """Beside the package `cart`, a folder may hold `cart_test`, scripts and stray packages."""
    file_name = posixpath.basename(file.key)
    if is_script or packages.is_ignored(file_name):
        return _Group(file.package, f"{usual.scope}.{ids.segment(file_name)}")
    if file.package in (usual.name, ""):
        return usual
    suffix = "_test" if file.is_test else ids.segment(f"#{file.package}")
    return _Group(file.package, usual.scope + suffix)


def _foreign_imports(files: list[File]) -> list[str]:
    """Tests are left out, since one may import the package that it lies in."""
    imports = (path for file in files if not file.is_test for path in file.imports)
    return [path for path in imports if not _STANDARD.match(path)]


def _would_be_in_repo(project: Project, path: str) -> bool:
    for module in prefixes(path):
        if module in project.local:
            return not project.local[module].startswith(("..", "/"))
        if module in project.versions:
            return False
    return False


def _scope(module: str, folder: str) -> str:
    names = (short_name(module), *folder.split("/"))
    return ".".join([ids.segment(name) for name in names if name])
