"""Which files must be bound again: those that changed, and those that read something that did.

If an edit changes the result of `rate` in `tax.py`, the files that called it recorded a read of
that body, and are bound again. A file that only imports another name from `tax.py` is not.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from graphy.build.state import SKIPPED, Blobs, Layout, Library, Pack
from graphy_producers.facts import Facts, decode_positions, decode_summary
from graphy_resolvers.binding import changes


class Changes(NamedTuple):
    files: set[str]  # the keys of those that are new or other than they were
    reads: set[int]  # those that no longer hold


def changes_between(
    old: Layout, new: Layout, old_library: Library, fresh: Mapping[str, Blobs]
) -> Changes:
    """`fresh` has the facts of the edited files."""
    files = {key for key, now in new.records.items() if not now.is_bound_as(old.records.get(key))}
    reads = {changes.of_place(key) for key in old.records.keys() - new.records.keys()}
    for key in files:
        reads.update(_of_file(key, old, new, old_library, fresh))
    reads.update(_of_modules(old, new))
    return Changes(files, reads)


def dirty_files(new: Layout, changed: Changes, reads: Iterable[Pack]) -> set[str]:
    """`reads` has what each old part's files read."""
    dirty = set(changed.files)
    if changed.reads:
        for pack in reads:
            dirty.update(pack.readers(changed.reads))
    return {key for key in dirty if key in new.records and new.records[key].has_rows}


def _of_file(
    key: str, old: Layout, new: Layout, old_library: Library, fresh: Mapping[str, Blobs]
) -> Iterator[int]:
    was, now = old.records.get(key), new.records[key]
    if not was or was.place != now.place or SKIPPED in (was.content.status, now.content.status):
        yield changes.of_place(key)
        return
    yield from changes.of_links(key, was.links, now.links)
    if was.content.sha256 != now.content.sha256 and (summary := old_library.summary(key)):
        blobs = fresh[key]
        before = Facts(summary, old_library.positions(key), (), "")
        after = Facts(decode_summary(blobs.summary), decode_positions(blobs.positions), (), "")
        yield from changes.of_summary(key, before.summary, after.summary)
        yield from changes.of_positions(key, before, after)


def _of_modules(old: Layout, new: Layout) -> Iterator[int]:
    if old.modules is new.modules:  # the layout was only revised
        return
    for key in old.modules.keys() | new.modules.keys():
        was, now = old.modules.get(key), new.modules.get(key)
        if was != now:
            yield from changes.of_module(key, was, now)
