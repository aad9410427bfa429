"""Makes one layout of a tenant's members.

Where a platform installs dependencies for each repo, each member has a locator of its own, and an
import of what another member offers is led there. Any other platform's locator sees all members at
once, as folders of one repo.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import cast

from graphy.build import languages, locating, plugins
from graphy.build.checkouts import Checkout
from graphy.build.disk import Disk, joined
from graphy.build.locating import Contents
from graphy.build.member_layout import MemberLayout, OwnFile
from graphy.build.offers import Offers
from graphy.build.problems import Report, of_member
from graphy.build.side_by_side import SideBySide
from graphy.build.state import NOT_READ, Content, Layout
from graphy.build.tenant_names import TenantNames, shards_by_corpus
from graphy_resolvers.binding.layout import OWN, Module, Neighbour, Source
from graphy_resolvers.plugins.language import Platform

_FAULTS = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class MemberFailed(Exception):
    def __init__(self, name: str, error: Exception) -> None:
        self.name = name
        self.problem = f"graphy failed to read it ({type(error).__name__}: {error})"


class Joiner:
    def __init__(
        self,
        disk: Disk,
        checkouts: Mapping[str, Checkout],
        paths: Mapping[str, str],
        contents: Contents,
        report: Report,
        layout: Layout,
    ) -> None:
        """`checkouts` and `paths` are by member."""
        self._checkouts = checkouts
        self._paths = paths
        self._contents = contents
        self._report = report
        self._layout = layout
        self._root = disk.root.as_posix()
        self._disk = SideBySide(disk, {name: each.disk for name, each in checkouts.items()}, paths)
        self._names = TenantNames(paths)  # of the platform that is being located
        self._first_copies: dict[str, str] = {}  # each file's path, by its key
        self._own_files: dict[str, OwnFile] = {}  # by absolute path

    def fill_layout(self) -> None:
        for platform in languages.platforms():
            checkouts = {
                name: checkout
                for name, checkout in self._checkouts.items()
                if platform.name in checkout.sources
            }
            if not checkouts:
                continue
            files = [file for each in checkouts.values() for file in each.sources[platform.name]]
            self._names = TenantNames(self._paths)
            with locating.guarded(platform, files, self._layout, self._report):
                if platform.installs_for_each_repo:
                    self._locate_apart(platform, checkouts)
                else:
                    self._locate_together(platform, checkouts)
                self._layout.records.update(locating.preludes(platform, files, self._contents))
                self._layout.shards.extend(self._names.shards())

    def _locate_together(self, platform: Platform, checkouts: Mapping[str, Checkout]) -> None:
        def contents(sources: Sequence[Source]) -> Mapping[str, Content]:
            return self._contents([each._replace(path=real(each.path)) for each in sources])

        real = self._disk.real
        files, manifests = [], []
        for name, checkout in checkouts.items():
            files += [f"{name}/{path}" for path in checkout.sources[platform.name]]
            manifests += [f"{name}/{path}" for path in checkout.manifests.get(platform.name, ())]
        first = next(iter(checkouts.values()))
        request = locating.request(first, platform, contents, self._report)._replace(
            disk=self._disk,
            files=sorted(files),
            manifests=sorted(manifests),
            repo_name="",
            members=list(checkouts),
        )
        locator = platform.locator.load()(request)
        records = locating.located(locator, contents)
        shards = shards_by_corpus(locator)
        for key, record in records.items():
            place = record.place
            shard = shards[place.origin, place.corpus]
            member = place.file.partition("/")[0] if place.origin == OWN else ""
            place = self._names.renamed(place, shard._replace(root=real(shard.root)), member)
            records[key] = record._replace(path=real(record.path), place=place)
        self._layout.records.update(records)
        self._layout.modules.update(locator.modules)

    def _locate_apart(self, platform: Platform, checkouts: Mapping[str, Checkout]) -> None:
        offers = Offers(platform.name)
        members: dict[str, MemberLayout] = {}
        # All must have made their offers before any import is followed.
        for name, checkout in checkouts.items():
            with _blaming(name, platform):
                report = of_member(name, self._report)
                request = locating.request(checkout, platform, self._contents, report)
                request = request._replace(elsewhere=partial(offers.find, name))
                locator = platform.locator.load()(request)
                members[name] = MemberLayout(name, locator, members)
                offers.add(name, cast(Neighbour, locator))
                self._note_own_files(name, locator.modules)
        for name, member in members.items():
            with _blaming(name, platform):
                member.records = locating.located(member.locator, partial(self._read, member))
        for member in members.values():
            member.add_to(self._layout)
        any_member = next(iter(members.values()))
        for key, namespace in offers.namespaces().items():
            children = any_member.targets_in_tenant(namespace.children)
            self._layout.modules[key] = namespace._replace(children=children)

    def _note_own_files(self, member: str, modules: Mapping[str, Module]) -> None:
        folder = joined(self._root, self._paths[member])
        for key, module in modules.items():
            for file in module.files:
                self._own_files[joined(folder, file)] = OwnFile(member, file, key)

    def _read(self, member: MemberLayout, sources: Sequence[Source]) -> Mapping[str, Content]:
        """Names each of a member's sources in the tenant, and reads it under that name."""
        shards, folder = shards_by_corpus(member.locator), self._paths[member.name]
        for source in sources:
            place, path = source.place, joined(folder, source.path)
            if place.origin != OWN and (own := self._own_files.get(joined(self._root, path))):
                member.borrowed[source.key] = own
                member.sources[source.key] = source._replace(key=f"{own.member}/{own.file}")
                continue
            shard = shards[place.origin, place.corpus]
            shard = shard._replace(root=joined(folder, shard.root))
            place = self._names.renamed(place, shard, member.name)
            if place.origin == OWN:
                place = place._replace(file=f"{member.name}/{place.file}")
            key = place.file if place.origin == OWN else f"/{place.corpus}/{place.file}"
            # Of the copies of one version of a package, the first stands for all.
            first_copy = self._first_copies.setdefault(key, path)
            member.sources[source.key] = Source(key, first_copy, place)
        unborrowed = [source.key for source in sources if source.key not in member.borrowed]
        known = self._contents([member.sources[key] for key in unborrowed])
        contents = {source.key: NOT_READ for source in sources}
        return contents | {key: known[member.sources[key].key] for key in unborrowed}


@contextmanager
def _blaming(member: str, platform: Platform) -> Iterator[None]:
    """A plugin's fault is not the member's, whose other languages can still be read."""
    try:
        yield
    except _FAULTS as error:
        if not plugins.is_built_in(languages.bringer_of(platform)):
            raise
        raise MemberFailed(member, error) from error
