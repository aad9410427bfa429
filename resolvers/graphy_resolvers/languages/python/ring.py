"""The modules of installed packages, from each of the repo's environments.

Where `api/` and `worker/` have one version of `click`, they share its modules. Otherwise the copy
that is met first is `click`, and the other is `click@8.0.4`.
"""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import RING, Shard, Source, Target, no_module
from graphy_resolvers.languages.python import trees
from graphy_resolvers.languages.python.installed import Environment, Package
from graphy_resolvers.languages.python.naming import Namer


class RingFile(NamedTuple):
    environment: Environment  # in which its imports are looked for
    prefix: str  # of the keys of its package's modules
    path: str  # as it is imported
    on_disk: str


class _Copy(NamedTuple):
    environment: Environment
    package: Package
    qualifier: str
    target: Target | None


class Ring:
    def __init__(self, modules: trees.Modules, namer: Namer, is_in_tenant: bool) -> None:
        self._modules = modules
        self._namer = namer
        self._is_in_tenant = is_in_tenant
        self.files: dict[str, RingFile] = {}  # by key
        self.shards: dict[str, Shard] = {}
        self.waiting: list[Source] = []
        self._copies: dict[str, list[_Copy]] = {}  # by top-level name
        self._known: dict[tuple[Environment, str], Target | None] = {}

    def known(self, environment: Environment, name: str) -> Target | None:
        return self._known.get((environment, name))

    def find(self, environment: Environment, name: str, may_read: bool) -> Target | None:
        if (environment, name) not in self._known and environment.has(name):
            if not may_read:
                return no_module(reasons.OUTSIDE_RING, name)
            package = environment.package(name)
            copy = self._equal_copy(environment, name, package) or self._add(
                environment, name, package
            )
            self._known[environment, name] = copy.target
        return self.known(environment, name)

    def unread_portion(self, environment: Environment, name: str) -> Target:
        """Of a name that the ring leaves out. A namespace package must not hide the repo's part."""
        stems = environment.outermost_modules(name)
        if name in stems:
            return no_module(reasons.OUTSIDE_RING, name)
        prefix, gaps = "python-unread:/", dict.fromkeys(stems, reasons.OUTSIDE_RING)
        trees.add_modules(self._modules, prefix, {}, gaps, lambda stem: stem.replace("/", "."))
        return prefix + name if stems else no_module(reasons.OUTSIDE_RING, name)

    def _equal_copy(self, environment: Environment, name: str, package: Package) -> _Copy | None:
        """A copy that is read already, and is the same as this one."""
        for copy in self._copies.get(name, ()):
            if copy.package == package:
                return copy
            version = environment.version(name, package.root)
            if not version or version != copy.environment.version(name, copy.package.root):
                continue
            if environment.edition(name, package) == copy.environment.edition(name, copy.package):
                return copy
        return None

    def _add(self, environment: Environment, name: str, package: Package) -> _Copy:
        copies = self._copies.setdefault(name, [])
        version = environment.version(name, package.root) if package.files else None
        qualifier = (version or "unversioned") if copies else ""  # the first has the plain name
        if any(copy.qualifier == qualifier for copy in copies):
            qualifier = f"{qualifier}-{len(copies)}"
        number = len(copies) or ""
        prefix = f"python{number}:/"
        keys = {path: f"/python{number}/{path}" for path in package.files}
        gaps = dict.fromkeys(package.compiled, reasons.COMPILED)
        trees.add_modules(self._modules, prefix, keys, gaps, lambda stem: stem.replace("/", "."))
        for path in sorted(keys, key=lambda path: (not trees.is_init(path), path)):
            location = package.files[path]
            place = self._namer.place(RING, keys[path], path, (qualifier, f"site-packages{number}"))
            implementation = keys.get(trees.source_of_stub(path), "")
            on_disk, shown = location.full, location.path
            if location.root != package.root:
                shown = posixpath.relpath(on_disk, package.root)
            self.waiting.append(
                Source(
                    keys[path], on_disk, place._replace(file=shown, implementation=implementation)
                )
            )
            self.files[keys[path]] = RingFile(environment, prefix, path, on_disk)
            if place.corpus not in self.shards:
                edition = environment.edition(name, package) if self._is_in_tenant else ""
                shard = Shard(place.corpus, "python", version, RING, package.root or ".", edition)
                self.shards[place.corpus] = shard
        top = self._modules.get(prefix)
        target = top.children.get(name) if top else None
        copies.append(_Copy(environment, package, qualifier, target))
        return copies[-1]
