"""Names each `.proto` file, finds its copies, and leads its imports.

Services often each keep a copy of the file that they share. Copies in one repo define the same
nodes, which the outermost of them holds. A file that only happens to use the same names gets a
corpus of its own.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from graphy_producers import proto as p
from graphy_producers.ids import corpus, segment
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    Module,
    Place,
    Request,
    Shard,
    Source,
    Target,
    no_module,
)
from graphy_resolvers.kits import folders
from graphy_resolvers.languages.proto import CATALOG, catalog
from graphy_resolvers.languages.proto.catalog import Heading

_ECOSYSTEM = "proto"
_TEST_FOLDERS = frozenset({"test", "tests", "testdata"})


class Locator:
    def __init__(self, request: Request) -> None:
        self._is_tenant = bool(request.members)
        files = sorted(request.files, key=folders.outermost_first)
        declared = request.declared([Source(file, file, self._place(file)) for file in files])
        headings = [Heading.of(file, declared[file]) for file in files]
        self._places: dict[str, Place] = {}
        self._definers: dict[str, list[Heading]] = {}  # by full name
        self._by_name: dict[str, list[str]] = {}
        for heading in headings:
            self._add(heading)
        self._sources = [Source(file, file, place) for file, place in self._places.items()]
        self.modules = {_module_key(file): Module(file, (file,), {}) for file in files}
        self.modules[CATALOG] = _catalog_of(headings)

    def take(self) -> list[Source]:
        taken, self._sources = self._sources, []
        return taken

    def link(self, key: str, specifier: str) -> Target:
        """The folders that protoc searches are on its command line, so the nearest fit is taken."""
        namesakes = self._by_name.get(posixpath.basename(specifier), ())
        fitting = [file for file in namesakes if f"/{file}".endswith(f"/{specifier}")]
        if fitting := [file for file in fitting if file != key]:
            return _module_key(max(fitting, key=lambda file: folders.shared_depth(file, key)))
        is_standard = specifier.startswith("google/protobuf/")
        return no_module(reasons.STDLIB if is_standard else reasons.NOT_INSTALLED, specifier)

    def shards(self) -> Iterable[Shard]:
        corpora = sorted({place.corpus for place in self._places.values()})
        return [Shard(each, _ECOSYSTEM, None, OWN, ".") for each in corpora]

    def _add(self, heading: Heading) -> None:
        file = heading.path
        earlier = {
            other.path: other
            for name in heading.full_names
            for other in self._definers.get(name, ())
            if self._member_of(other.path) == self._member_of(file)
        }
        copied = [other.path for other in earlier.values() if _is_copy(heading, other)]
        place = self._place(file)._replace(scope=heading.package)
        if copied:
            place = place._replace(corpus=self._places[copied[0]].corpus)
        elif earlier:
            place = place._replace(corpus=corpus("", file.removesuffix(".proto"), _ECOSYSTEM))
        sharing = [other for other in earlier if self._places[other].corpus == place.corpus]
        self._places[file] = place._replace(earlier_definers=tuple(sharing))
        self._by_name.setdefault(posixpath.basename(file), []).append(file)
        for name in heading.full_names:
            self._definers.setdefault(name, []).append(heading)

    def _place(self, file: str) -> Place:
        # The suffix stays in the name, or `shop.proto` would go by the name of its package.
        names = file.removeprefix(f"{self._member_of(file)}/").split("/")
        dotted, is_test = ".".join(map(segment, names)), not _TEST_FOLDERS.isdisjoint(names)
        return Place(OWN, "proto", file, corpus("", "", _ECOSYSTEM), dotted, is_test)

    def _member_of(self, file: str) -> str:
        return file.partition("/")[0] if self._is_tenant else ""


def _is_copy(one: Heading, other: Heading) -> bool:
    """Of two that share a name. A service's full name is its address, so it settles the matter."""
    shared = one.kinds.keys() & other.kinds.keys()
    if any(one.kinds[name] == other.kinds[name] == p.SERVICE for name in shared):
        return True
    return one.stem == other.stem and 2 * len(shared) > min(len(one.kinds), len(other.kinds))


def _catalog_of(headings: list[Heading]) -> Module:
    holders: dict[str, list[str]] = {}
    for heading in headings:
        for key in dict.fromkeys(heading.keys()):
            holders.setdefault(key, []).append(heading.path)
    namespaces = sorted({each for key in holders for each in catalog.enclosing_keys(key)})
    children: dict[str, Target] = dict.fromkeys(namespaces, CATALOG)
    return Module(_ECOSYSTEM, (), children, {key: tuple(files) for key, files in holders.items()})


def _module_key(file: str) -> str:
    return f"proto {file}"
