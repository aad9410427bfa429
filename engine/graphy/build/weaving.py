"""Makes one layout of the members' own: each file and package gets a name that is unique in the tenant.

Python and TypeScript install dependencies for each repo, so each member has its own locator, and an import of what
another member offers is led there. The other languages' locators see all members at once, as folders of one repo.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from typing import NamedTuple, cast

from graphy.build import languages, locating
from graphy.build.checkouts import Checkout, SideBySide, joined
from graphy.build.disk import Disk
from graphy.build.locating import Contents
from graphy.build.state import OK, Content, Layout, Record
from graphy_producers.facts import ids
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import (
    OWN,
    Locator,
    Module,
    Neighbour,
    Offer,
    Place,
    Shard,
    Source,
    Target,
)
from graphy_resolvers.plugins.language import Platform

_ABROAD = (
    "\0"  # begins, and divides, a module's key in another member: its name, then its key there
)
_UNVERSIONED = "unversioned"
_NOT_FOLLOWED = Content("", 0, OK, "", (), ())


class MemberFailed(Exception):
    def __init__(self, name: str, error: Exception) -> None:
        self.name, self.problem = (
            name,
            f"graphy failed to read it ({type(error).__name__}: {error})",
        )


class _Own(NamedTuple):
    """A member's file."""

    member: str
    file: str
    module: str


class Weaver:
    def __init__(
        self,
        disk: Disk,
        checkouts: Mapping[str, Checkout],
        paths: Mapping[str, str],
        contents: Contents,
        report: Callable[[str], None],
        layout: Layout,
    ) -> None:
        self._checkouts, self._paths, self._contents, self._report = (
            checkouts,
            paths,
            contents,
            report,
        )
        self._disk = SideBySide(
            disk, {name: checkout.disk for name, checkout in checkouts.items()}, paths
        )
        self._layout = layout
        self._shards: dict[str, Shard] = {}
        self._root = disk.root.as_posix()
        self._editions: dict[
            tuple[str, str], dict[str, int]
        ] = {}  # of a package's version, numbered as they are met
        self._first_copies: dict[str, str] = {}  # each file's path, by its key
        self._own: dict[str, _Own] = {}  # by absolute path

    def weave(self) -> None:
        for family in languages.platforms():
            if having := {
                name: each for name, each in self._checkouts.items() if family.name in each.sources
            }:
                (self._apart if family.installs_for_each_repo else self._together)(family, having)
                files = [file for each in having.values() for file in each.sources[family.name]]
                self._layout.records.update(locating.preludes(family, files, self._contents))
        self._layout.shards.extend(self._shards.values())

    def _together(self, family: Platform, having: Mapping[str, Checkout]) -> None:
        def contents(sources: Sequence[Source]) -> Mapping[str, Content]:
            return self._contents(
                [source._replace(path=self._disk.real(source.path)) for source in sources]
            )

        files = sorted(
            f"{name}/{path}" for name, each in having.items() for path in each.sources[family.name]
        )
        manifests = sorted(
            f"{name}/{path}"
            for name, e in having.items()
            for path in e.manifests.get(family.name, ())
        )
        request = locating.request(next(iter(having.values())), family, contents, self._report)
        request = request._replace(
            disk=self._disk, files=files, manifests=manifests, repo_name="", members=[*having]
        )
        locator = family.locator.load()(request)
        records = locating.located(locator, contents)
        shards = _by_corpus(locator)
        for key, record in records.items():
            place, shard = record.place, shards[record.place.origin, record.place.corpus]
            member = place.file.partition("/")[0] if place.origin == OWN else ""
            place = self._renamed(place, shard._replace(root=self._disk.real(shard.root)), member)
            self._layout.records[key] = record._replace(
                path=self._disk.real(record.path), place=place
            )
        self._layout.modules.update(locator.modules)

    def _apart(self, family: Platform, having: Mapping[str, Checkout]) -> None:
        offers = _Offers(self._layout.modules, family.name)
        sides = {name: _Side(name) for name in having}
        name = ""
        try:
            for name, checkout in having.items():
                request = locating.request(
                    checkout, family, self._contents, partial(self._report_of, name)
                )
                locator = family.locator.load()(
                    request._replace(elsewhere=partial(offers.find, name))
                )
                sides[name].locator = locator
                offers.add(name, cast(Neighbour, locator))
                home = joined(self._root, self._paths[name])
                for key, module in locator.modules.items():
                    self._own.update(
                        {joined(home, file): _Own(name, file, key) for file in module.files}
                    )
            for name in sides:
                sides[name].records = locating.located(
                    sides[name].locator, partial(self._read, sides[name])
                )
        except (
            OSError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RecursionError,
        ) as error:
            raise MemberFailed(name, error) from error
        for side in sides.values():
            side.join(self._layout, sides)
        offers.join(sides)

    def _report_of(self, name: str, problem: str) -> None:
        self._report(f"{name}: {problem}")

    def _read(self, side: _Side, sources: Sequence[Source]) -> Mapping[str, Content]:
        shards, home = _by_corpus(side.locator), self._paths[side.name]
        for key, path, place in sources:
            if place.origin != OWN and (
                own := self._own.get(joined(self._root, joined(home, path)))
            ):
                side.borrowed[key] = own
                side.sources[key] = Source(f"{own.member}/{own.file}", path, place)
                continue
            shard = shards[place.origin, place.corpus]
            place = self._renamed(place, shard._replace(root=joined(home, shard.root)), side.name)
            if place.origin == OWN:
                place = place._replace(file=f"{side.name}/{place.file}")
            whole = place.file if place.origin == OWN else f"/{place.corpus}/{place.file}"
            # Of the copies of one version of a package, the first stands for all.
            side.sources[key] = Source(
                whole, self._first_copies.setdefault(whole, joined(home, path)), place
            )
        known = self._contents(
            [side.sources[key] for key, _, _ in sources if key not in side.borrowed]
        )
        return {
            key: _NOT_FOLLOWED if key in side.borrowed else known[side.sources[key].key]
            for key, _, _ in sources
        }

    def _renamed(self, place: Place, shard: Shard, member: str) -> Place:
        """The repo's own packages carry their member's name, and those of the ring their version."""
        package, qualifier = ids.split_corpus(place.corpus)
        if place.origin == OWN:
            is_carried = not languages.named(place.language).platform.installs_for_each_repo
            is_carried = is_carried and f"{qualifier}/".startswith(f"{member}/")
            qualifier = qualifier if is_carried else f"{member}/{qualifier}".rstrip("/")
            shard = shard._replace(root=self._paths[member])
        else:
            qualifier = self._versioned(package, qualifier, shard)
        corpus = ids.qualified(package, qualifier)
        self._shards.setdefault(f"{place.origin} {corpus}", shard._replace(corpus=corpus))
        return place._replace(corpus=corpus, member=member if place.origin == OWN else "")

    def _versioned(self, package: str, qualifier: str, shard: Shard) -> str:
        version = shard.version or _UNVERSIONED
        editions = self._editions.setdefault((package, version), {})
        number = editions.setdefault(
            shard.edition if shard.version else shard.root, len(editions) + 1
        )
        if number == 1 and version in qualifier:
            return qualifier
        # What else the locator said tells two files of one package apart. npm's `0` only stands for no version.
        rest = "" if qualifier in ("0", version) else qualifier
        return f"{version}{f'-{number}' * (number > 1)}/{rest}".rstrip("/")


def _by_corpus(locator: Locator) -> dict[tuple[str, str], Shard]:
    return {(shard.origin, shard.corpus): shard for shard in locator.shards()}


class _Side:
    """One member's locator, and how its keys read in the tenant."""

    locator: Locator

    def __init__(self, name: str) -> None:
        self.name = name
        self.sources: dict[str, Source] = {}
        self.records: Mapping[str, Record] = {}
        self.borrowed: dict[
            str, _Own
        ] = {}  # installed files that are a member's own, by an editable install or a link

    def module(self, key: str) -> str:
        files = self.locator.modules[key].files
        if key.startswith("/"):  # a scope that all files share
            return key
        is_shared = len(files) == 1 or (
            len(files) == 2 and any(self.sources[file].place.twin for file in files)
        )
        if is_shared and (own := self.borrowed.get(files[0])):
            return f"{own.member} {own.module}"
        if is_shared and self.sources[files[0]].place.origin != OWN:
            return f"ring {self.sources[files[0]].key}"
        return f"{self.name} {key}"

    def target(self, target: Target, sides: Mapping[str, _Side]) -> Target:
        if not isinstance(target, str):
            return target
        if not target.startswith(_ABROAD):
            return self.module(target)
        _, member, key = target.split(_ABROAD, 2)
        return sides[member].module(key) if member else key

    def join(self, layout: Layout, sides: Mapping[str, _Side]) -> None:
        for key, record in self.records.items():
            if key in self.borrowed:
                continue
            whole, path, place = self.sources[key]
            place = place._replace(twin=place.twin and self.sources[place.twin].key)
            links = {
                specifier: self.target(target, sides) for specifier, target in record.links.items()
            }
            layout.records.setdefault(whole, record._replace(path=path, place=place, links=links))
        for key, (name, files, children, _) in self.locator.modules.items():
            if (
                files
                and all(file in self.borrowed for file in files)
                and self.module(key) != f"{self.name} {key}"
            ):
                continue
            children = {child: self.target(target, sides) for child, target in children.items()}
            module = Module(name, tuple([self.sources[file].key for file in files]), children)
            known = layout.modules.setdefault(self.module(key), module)
            if key.startswith("/"):
                layout.modules[key] = known._replace(
                    files=tuple(dict.fromkeys([*known.files, *module.files]))
                )


class _Offers:
    """The packages that the members declare."""

    def __init__(self, modules: dict[str, Module], family: str) -> None:
        self._modules, self._family = modules, family
        self._offers: dict[str, list[tuple[str, Offer]]] = {}
        self._namespaces: dict[
            str, set[str]
        ] = {}  # such as `acme`, whose parts lie in several members
        self._locators: dict[str, Neighbour] = {}

    def add(self, member: str, locator: Neighbour) -> None:
        self._locators[member] = locator
        for offer in locator.offers():
            self._offers.setdefault(offer.package, []).append((member, offer))
            package = offer.package
            while offer.is_in_namespace and "." in package:
                package, _, last = package.rpartition(".")
                self._namespaces.setdefault(package, set()).add(last)

    def find(
        self,
        asker: str,
        names: Sequence[str],
        specifier: str,
        required: Container[str],
        is_installed: bool,
    ) -> Target | None:
        package = next((name for name in names if name in self._offers), "")
        if not package:
            is_ours = specifier in self._namespaces and not is_installed
            return f"{_ABROAD}{_ABROAD}{self._family} {specifier}" if is_ours else None
        offered = self._offers[package]
        for preferred in (
            [member for member, offer in offered if offer.distribution in required],
            [member for member, offer in offered if member == asker and offer.is_declared],
            [member for member, offer in offered if offer.is_namesake],
            [member for member, offer in offered if offer.is_declared and not is_installed],
        ):
            if len(members := set(preferred)) > 1:
                return None if is_installed else (reasons.AMBIGUOUS_MODULE, specifier)
            if members:
                found = self._locators[preferred[0]].entry(package, specifier)
                return (
                    f"{_ABROAD}{preferred[0]}{_ABROAD}{found}" if isinstance(found, str) else found
                )
        return None

    def join(self, sides: Mapping[str, _Side]) -> None:
        side = next(iter(sides.values()))
        for namespace, names in self._namespaces.items():
            found = {
                name: self.find("", [f"{namespace}.{name}"], f"{namespace}.{name}", (), False)
                for name in sorted(names)
            }
            children = {
                name: side.target(target, sides) for name, target in found.items() if target
            }
            self._modules[f"{self._family} {namespace}"] = Module(namespace, (), children)
