"""The layout of a tenant of several repos. A member that cannot be read is given its last good facts again."""

from __future__ import annotations

import marshal
import os
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from graphy.build import blind_spots, checkouts, environment, members
from graphy.build.checkouts import Checkout, Recorded, Recording, joined
from graphy.build.disk import Disk
from graphy.build.locating import Contents
from graphy.build.members import Member
from graphy.build.options import Options, given_by, tenant_of
from graphy.build.state import Content, Findings, Layout, Standing
from graphy.build.weaving import MemberFailed, Weaver
from graphy.errors import GraphyError
from graphy.store import generation
from graphy.store.home import Home, replace
from graphy_resolvers.binding.layout import OWN, Source

FOLDER = "members"
UNLISTED = "it is no longer among the repos"


class Tenancy:
    def __init__(self, disk: Disk, home: Home, before: Layout | None, may_drop: bool) -> None:
        self._disk, self._before, self._may_drop = disk, before, may_drop
        self._home = home
        self._read: dict[str, Checkout] = {}

    @cached_property
    def _had_files(self) -> set[str]:
        return (
            {record.place.member for record in self._before.records.values()}
            if self._before
            else set()
        )

    @cached_property
    def _earlier(self) -> list[Member]:
        """The members that must not be dropped. After an upgrade or damage, only the manifest knows them."""
        if self._may_drop:
            return []
        if self._before:
            return [
                Member(name, standing.path, "", standing.listed_as)
                for name, standing in self._before.members.items()
                if name in self._had_files or standing.problem == UNLISTED
            ]
        known = generation.last_members(self._home)
        earlier = [
            Member(name, each["path"], "", each["listed_as"]) for name, each in known.items()
        ]
        if tenant_of(self._home, None)[
            "unconfirmed"
        ]:  # a stranger's clone may never have been there
            return [member for member in earlier if self._disk.listing(member.path)]
        return earlier

    @property
    def must_keep_members(self) -> bool:
        return bool(self._earlier)

    def survey(
        self,
        settings: Options,
        chosen: dict[str, Any],
        contents: Contents,
        report: Callable[[str], None],
    ) -> Layout:
        unmatched: list[str] = []
        earlier = self._earlier
        listed = {
            member.name: member
            for member in members.listed(self._disk, settings.repos, unmatched, earlier)
        }
        for pattern in unmatched:
            report(f"no folder matches the repo pattern {pattern}")
        in_settings = given_by(self._disk, lambda _: None).get("repos")
        if (
            "repos" in chosen
            and in_settings is not None
            and [*map(members.storable, in_settings)] != chosen["repos"]
        ):
            report(
                "the setting `repos` is not in use, since eat was given repos; `graphy eat --reset` returns to it"
            )
        for name, path, _, listed_as, _ in earlier:
            problem = f"{path} is missing" if listed_as in settings.repos else UNLISTED
            is_renamed = any(
                m.path == path or (m.remote and m.listed_as == listed_as) for m in listed.values()
            )
            if not is_renamed:
                listed.setdefault(name, Member(name, path, problem, listed_as))
        shared = self._shared(settings, chosen, report)
        while True:
            try:
                return self._woven(dict(sorted(listed.items())), shared, contents, report)
            except MemberFailed as failure:
                if listed[failure.name].problem:
                    raise
                listed[failure.name] = listed[failure.name]._replace(problem=failure.problem)

    def remember(self, layout: Layout) -> None:
        """After the layout has landed."""
        if self._read or layout.members:
            folder = self._home.aside(FOLDER)
            for name, checkout in self._read.items():
                replace(
                    folder / name, zlib.compress(marshal.dumps(checkouts.recording(checkout)), 1)
                )
            for path in folder.iterdir():
                if path.name not in layout.members:
                    path.unlink()

    def _shared(
        self, settings: Options, chosen: dict[str, Any], report: Callable[[str], None]
    ) -> dict[str, Any]:
        """The tenant's options come before a member's own, and its environment after."""
        disk = self._disk
        disk.variables = dict(each.partition("=")[::2] for each in settings.variables)
        shared: dict[str, Any] = given_by(disk, lambda problem: None) | chosen | {"repos": []}
        fallback = environment.choose(disk, settings._replace(site_packages=()), report)
        role = "fallback" if fallback.is_fallback else "active"
        for name, folders in (
            (role, fallback.site_packages),
            ("site_packages", settings.site_packages),
        ):
            if folders:
                shared[name] = [Path(disk.full(folder)).as_posix() for folder in folders]
        return shared

    def _woven(
        self,
        listed: dict[str, Member],
        shared: dict[str, Any],
        contents: Contents,
        report: Callable[[str], None],
    ) -> Layout:
        self._read, kept, disks = {}, {}, {}
        for name, member in listed.items():
            # An unlisted member whose last facts are gone, as after an upgrade, is read once more.
            if not member.problem or (member.problem == UNLISTED and name not in self._had_files):
                disks[name], checkout = self._looked(member, listed, shared, report)
                if checkout.sources or name not in self._had_files or self._may_drop:
                    self._read[name] = checkout
                    continue
                listed[name] = member._replace(
                    problem=f"{member.path} has lost all its source files"
                )
            if name in self._had_files and not self._may_drop:
                kept[name] = checkouts.replayed(self._recording(name))
        every = dict(sorted((self._read | kept).items()))
        unread = sum((Counter(checkout.unread) for checkout in every.values()), Counter[str]())
        sites = {
            checkout.sites.description
            for checkout in every.values()
            if "python" in checkout.sources
        }
        described = (
            sites.pop().replace("the repo's", "each repo's")
            if len(sites) == 1
            else "each repo's environment"
        )
        standings = {name: Standing(m.path, m.problem, m.listed_as) for name, m in listed.items()}
        layout = Layout({}, {}, [], Findings(described, dict(unread.most_common()), []), standings)
        paths = {name: listed[name].path for name in every}
        Weaver(
            self._disk,
            every,
            paths,
            self._keeping([paths[name] for name in kept], kept, contents),
            report,
            layout,
        ).weave()
        for name, disk in disks.items():
            for path, mark in disk.seen.items():
                self._disk.seen.setdefault(
                    joined(listed[name].path, path) + "/" * path.endswith("/"), mark
                )
        return blind_spots.noted(layout, every)

    def _looked(
        self,
        member: Member,
        listed: dict[str, Member],
        shared: dict[str, Any],
        report: Callable[[str], None],
    ) -> tuple[Disk, Checkout]:
        disk = Disk(Path(os.path.normpath(self._disk.full(member.path))), {})
        inner = {
            disk.shortest(Path(self._disk.full(other.path)))
            for other in listed.values()
            if other is not member
        }
        checkout = checkouts.look(
            disk, shared, lambda problem: report(f"{member.name}: {problem}"), inner
        )
        return disk, checkout._replace(disk=Recorded(disk, {}))

    def _recording(self, name: str) -> Recording:
        try:
            recorded: Recording = marshal.loads(
                zlib.decompress((self._home.path / FOLDER / name).read_bytes())
            )
        except (OSError, ValueError, EOFError, zlib.error):
            message = f"{name} cannot be read, nor its shards be kept; mend it, or drop it with `graphy eat --force`"
            raise GraphyError("refused", message) from None
        return recorded

    def _keeping(
        self, folders: list[str], kept: Mapping[str, Checkout], contents: Contents
    ) -> Contents:
        """The files of a member that failed, and those installed in it, are as they were."""
        records = self._before.records if self._before else {}
        inside = tuple(f"{folder}/" for folder in folders)

        def is_kept(source: Source) -> bool:
            is_ours = (
                source.key.partition("/")[0] in kept
                if source.place.origin == OWN
                else source.path.startswith(inside)
            )
            return is_ours and source.key in records

        def keeping(sources: Sequence[Source]) -> Mapping[str, Content]:
            old = {source.key: records[source.key].content for source in sources if is_kept(source)}
            return {**old, **contents([source for source in sources if source.key not in old])}

        return keeping if kept else contents
