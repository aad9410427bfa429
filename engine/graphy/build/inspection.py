"""How an estate differs from the code, found without building or writing anything."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphy.build import layouts, options, state, update
from graphy.build.disk import Disk
from graphy.build.fingerprint import fingerprint
from graphy.build.state import Content, Layout
from graphy.build.tenancy import Tenancy
from graphy.store import stamps
from graphy.store.generation import Generation
from graphy_resolvers.binding.layout import OWN, PRELUDE, Source


class Difference(NamedTuple):
    file: str
    change: str
    origin: str = OWN


def _disk(current: Generation, trust_stamps: bool) -> Disk:
    _, seen = stamps.load(current.home) if trust_stamps else ("", {})
    return Disk(current.home.root, seen)


def damage(current: Generation, trust_stamps: bool) -> list[str]:
    return update.damaged(_disk(current, trust_stamps), current)


def is_whole(current: Generation, comparison: stamps.Comparison | None) -> bool:
    if comparison:
        return not any(update.is_blob(current.home, path) for path in comparison.changed)
    return not damage(current, trust_stamps=True)


def differences(current: Generation, trust_stamps: bool) -> list[Difference]:
    disk = _disk(current, trust_stamps)
    if current.manifest["fingerprint"] != fingerprint(disk):
        return [Difference(".graphy", "was built by another version of graphy")]
    before = update.layout_of(current)

    def contents(sources: Sequence[Source]) -> Mapping[str, Content]:
        # A changed file is not read, so its old imports stand in for its new ones.
        unread = Content("", 0, state.OK, "", ())
        old = {
            key: before.records[key].content if key in before.records else unread
            for key, _, _ in sources
        }
        return {key: old[key]._replace(sha256=disk.digest(path)) for key, path, _ in sources}

    now = layouts.work_out(
        disk,
        options.tenant_of(current.home, current)["options"],
        contents,
        Tenancy(disk, current.home, before, False),
    )
    found = _of_files(before, now) or _of_layout(before, now)
    found += [
        Difference(name, f"cannot be read: {each.problem}")
        for name, each in now.members.items()
        if each.problem
    ]
    return sorted(found, key=lambda difference: (difference.origin != OWN, difference.file))


def failures(current: Generation) -> list[Difference]:
    """The files whose rows are missing through a fault of graphy's."""
    return [
        Difference(record.place.file, f"was skipped: {record.content.problem}", record.place.origin)
        for record in update.layout_of(current).records.values()
        if record.content.is_our_failure
    ]


def _of_files(before: Layout, now: Layout) -> list[Difference]:
    found = []
    for key in before.records.keys() | now.records.keys():
        old, new = before.records.get(key), now.records.get(key)
        record = new or old
        if (
            record
            and record.place.origin != PRELUDE
            and not (old and new and old.content.sha256 == new.content.sha256)
        ):
            change = "changed" if old and new else "added" if new else "removed"
            found.append(Difference(record.place.file, change, record.place.origin))
    return found


def _of_layout(before: Layout, now: Layout) -> list[Difference]:
    """With the same files, settings or the environment can still give other names and other targets."""
    found = [
        Difference(
            new.place.file, "has another name or imports that lead elsewhere", new.place.origin
        )
        for key, new in now.records.items()
        if (old := before.records.get(key)) and (old.place, old.links) != (new.place, new.links)
    ]
    if not found and (before.modules, before.shards) != (now.modules, now.shards):
        found.append(Difference(".", "has other settings or installed packages"))
    return found
