"""How an estate differs from the code, found without building or writing anything."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphy.build import layouts, options, state, update
from graphy.build.disk import Disk
from graphy.build.fingerprint import fingerprint
from graphy.build.state import Content, Layout, Record
from graphy.build.stored_layout import layout_of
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
        return not any(
            path.startswith(update.blob_folders(current.home)) for path in comparison.changed
        )
    return not damage(current, trust_stamps=True)


def differences(
    current: Generation, trust_stamps: bool, with_leads: bool = False
) -> list[Difference]:
    """Templates and the like count only `with_leads`, since no row comes from them."""
    disk = _disk(current, trust_stamps)
    if current.manifest["fingerprint"] != fingerprint(disk):
        return [Difference(".graphy", "was built by another version of graphy or of a plugin")]
    before = layout_of(current)

    def contents(sources: Sequence[Source]) -> Mapping[str, Content]:
        # A changed file is not read, so its old imports stand in for its new ones.
        known = {}
        for source in sources:
            old = before.records.get(source.key)
            content = old.content if old else state.NOT_READ
            known[source.key] = content._replace(sha256=disk.digest(source.path))
        return known

    chosen = options.tenant_of(current.home, current)["options"]
    tenancy = Tenancy(disk, current.home, before, may_drop=False)
    now = layouts.work_out(disk, chosen, contents, tenancy)
    found = _of_files(before, now) or _of_layout(before, now)
    if with_leads and not found:
        differing = {file for file, _ in before.others.items() ^ now.others.items()}
        found = [Difference(file, "changed") for file in differing]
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
        for record in layout_of(current).records.values()
        if record.content.is_our_failure
    ]


def _of_files(before: Layout, now: Layout) -> list[Difference]:
    found = []
    for key, record in (before.records | now.records).items():
        change = _change(before.records.get(key), now.records.get(key))
        if change and record.place.origin != PRELUDE:
            found.append(Difference(record.place.file, change, record.place.origin))
    return found


def _change(old: Record | None, new: Record | None) -> str:
    if not old:
        return "added"
    if not new:
        return "removed"
    return "" if old.content.sha256 == new.content.sha256 else "changed"


def _of_layout(before: Layout, now: Layout) -> list[Difference]:
    """With the same files, settings or the environment can still give other names and targets."""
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
