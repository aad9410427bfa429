"""The layout of a tenant. A member that cannot be read is given its last good facts again."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from graphy.build import checkouts, environment, members, options, recordings
from graphy.build.checkouts import Checkout
from graphy.build.completion import completed
from graphy.build.disk import Disk, joined
from graphy.build.joining import Joiner, MemberFailed
from graphy.build.locating import Contents
from graphy.build.members import Member
from graphy.build.options import Options
from graphy.build.problems import Report, ignore, of_member
from graphy.build.state import Content, Findings, Layout, Standing
from graphy.errors import GraphyError
from graphy.store import generation
from graphy.store.home import Home, replace
from graphy_resolvers.binding.layout import OWN, Source

FOLDER = "members"
UNLISTED = "it is no longer among the repos"


class Tenancy:
    def __init__(self, disk: Disk, home: Home, before: Layout | None, may_drop: bool) -> None:
        self._disk = disk
        self._home = home
        self._before = before
        self._may_drop = may_drop
        self._read: dict[str, Checkout] = {}  # the members that were read from their folders

    @property
    def must_keep_members(self) -> bool:
        return bool(self._earlier)

    def layout(
        self, in_force: Options, chosen: dict[str, Any], contents: Contents, report: Report
    ) -> Layout:
        listed = self._listed(in_force.repos, report)
        in_settings = options.given_by(self._disk, ignore)
        if _overrides_repos(chosen, in_settings):
            report(
                "the setting `repos` is not in use, since eat was given repos; "
                "`graphy eat --reset` returns to it"
            )
        # The tenant's options come before a member's own, and its environment after.
        self._disk.variables = environment.as_table(in_force.variables)
        inherited = environment.for_members(self._disk, in_force, report)
        shared = {**in_settings, **chosen, "repos": [], **inherited}
        while True:
            try:
                return self._joined(dict(sorted(listed.items())), shared, contents, report)
            except MemberFailed as failure:
                if listed[failure.name].problem:
                    raise
                listed[failure.name] = listed[failure.name]._replace(problem=failure.problem)

    def remember(self, layout: Layout) -> None:
        """After the layout has landed."""
        if not self._read and not layout.members:
            return
        folder = self._home.aside(FOLDER)
        for name, checkout in self._read.items():
            replace(folder / name, recordings.dump(checkout))
        for path in folder.iterdir():
            if path.name not in layout.members:
                path.unlink()

    @cached_property
    def _had_files(self) -> set[str]:
        if not self._before:
            return set()
        return {record.place.member for record in self._before.records.values()}

    @cached_property
    def _earlier(self) -> list[Member]:
        """The members that must not be dropped."""
        if self._may_drop:
            return []
        if self._before:
            return [
                Member(name, standing.path, listed_as=standing.listed_as)
                for name, standing in self._before.members.items()
                if name in self._had_files or standing.problem == UNLISTED
            ]
        # After an upgrade or damage, only the manifest knows them.
        earlier = [
            Member(name, member["path"], listed_as=member["listed_as"])
            for name, member in generation.last_members(self._home).items()
        ]
        if options.tenant_of(self._home, None)["unconfirmed"]:
            # A stranger's clone may never have been there.
            return [member for member in earlier if self._disk.listing(member.path)]
        return earlier

    def _listed(self, repos: Sequence[str], report: Report) -> dict[str, Member]:
        """By name: what `repos` comes to, and each earlier member that it no longer finds."""
        unmatched: list[str] = []
        found = members.listed(self._disk, repos, unmatched, self._earlier)
        for pattern in unmatched:
            report(f"no folder matches the repo pattern {pattern}")
        listed = {member.name: member for member in found}
        for old in self._earlier:
            if not any(_is_same_repo(member, old) for member in listed.values()):
                problem = f"{old.path} is missing" if old.listed_as in repos else UNLISTED
                listed.setdefault(old.name, old._replace(problem=problem))
        return listed

    def _joined(
        self, listed: dict[str, Member], shared: dict[str, Any], contents: Contents, report: Report
    ) -> Layout:
        self._read = {}
        replayed: dict[str, Checkout] = {}
        disks: dict[str, Disk] = {}
        for name, member in listed.items():
            must_keep = name in self._had_files and not self._may_drop
            # An unlisted member whose last facts are gone, as after an upgrade, is read once more.
            if not member.problem or (member.problem == UNLISTED and name not in self._had_files):
                root = Path(os.path.normpath(self._disk.full(member.path)))
                disks[name] = self._disk.of_member(root)
                checkout = self._look(disks[name], member, listed, shared, report)
                if checkout.sources or not must_keep:
                    self._read[name] = checkout
                    continue
                problem = f"{member.path} has lost all its source files"
                listed[name] = member._replace(problem=problem)
            if must_keep:
                replayed[name] = self._replay(name)

        every = dict(sorted((self._read | replayed).items()))
        paths = {name: listed[name].path for name in every}
        layout = Layout.empty(_findings(list(every.values())))
        for name, member in listed.items():
            layout.members[name] = Standing(member.path, member.problem, member.listed_as)
        if replayed:
            contents = self._keeping({name: paths[name] for name in replayed}, contents)
        Joiner(self._disk, every, paths, contents, report, layout).fill_layout()
        for name, disk in disks.items():
            self._watch_too(disk, listed[name].path)
        return completed(layout, every, self._disk)

    def _look(
        self,
        disk: Disk,
        member: Member,
        listed: dict[str, Member],
        shared: dict[str, Any],
        report: Report,
    ) -> Checkout:
        others = [other for other in listed.values() if other is not member]
        never = {disk.shortest(Path(self._disk.full(other.path))) for other in others}
        checkout = checkouts.look(disk, shared, of_member(member.name, report), never)
        return checkout._replace(disk=recordings.RecordedDisk(disk, {}))

    def _replay(self, name: str) -> Checkout:
        try:
            return recordings.load((self._home.path / FOLDER / name).read_bytes())
        except (OSError, ValueError):
            problem = f"{name} cannot be read, nor its shards be kept"
            remedy = "mend it, or drop it with `graphy eat --force`"
            raise GraphyError("refused", f"{problem}; {remedy}") from None

    def _watch_too(self, disk: Disk, folder: str) -> None:
        """What was seen on a member's disk counts as seen on the tenant's."""
        for path, mark in disk.seen.items():
            slash = "/" if path.endswith("/") else ""
            self._disk.seen.setdefault(joined(folder, path) + slash, mark)

    def _keeping(self, failed: Mapping[str, str], contents: Contents) -> Contents:
        """The files of a member that failed, and those installed in it, are as they were."""
        records = self._before.records if self._before else {}
        folders = tuple(f"{folder}/" for folder in failed.values())

        def is_kept(source: Source) -> bool:
            if source.key not in records:
                return False
            if source.place.origin == OWN:
                return source.key.partition("/")[0] in failed
            return source.path.startswith(folders)

        def keeping(sources: Sequence[Source]) -> Mapping[str, Content]:
            old = {source.key: records[source.key].content for source in sources if is_kept(source)}
            return {**old, **contents([source for source in sources if source.key not in old])}

        return keeping


def _overrides_repos(chosen: dict[str, Any], in_settings: dict[str, Any]) -> bool:
    if "repos" not in chosen or "repos" not in in_settings:
        return False
    return [*map(members.storable, in_settings["repos"])] != list(chosen["repos"])


def _is_same_repo(member: Member, old: Member) -> bool:
    """It may have another name now."""
    if member.remote and member.listed_as == old.listed_as:
        return True
    return member.path == old.path


def _findings(every: Sequence[Checkout]) -> Findings:
    unread: Counter[str] = Counter()
    for checkout in every:
        unread.update(checkout.unread)
    descriptions = {checkout.environment_description for checkout in every} - {""}
    if len(descriptions) > 1:
        described = "each repo's environment"
    else:
        described = "".join(descriptions).replace("the repo's", "each repo's")
    return Findings(described, dict(unread.most_common()), [])
