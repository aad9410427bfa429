"""Lets the first eat of a worktree or a clone start from the estate of another.

The user's cache remembers where large repos were eaten, each with a few of its files' names. A new
checkout that has those files copies that estate, and updates it as it would after edits. An update
gives the rows of a cold build, so a poor match costs only time.
"""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphy.build import state
from graphy.build.cache import Cache
from graphy.build.disk import Disk
from graphy.build.state import Layout, Previous, Record
from graphy.store import finding, generation
from graphy.store.generation import Generation
from graphy.store.home import Home, holds_its_name, read_file, replace
from graphy_resolvers.binding.layout import OWN

MIN_BYTES = 400_000  # of a repo's own source. Less is read about as soon as it is copied
_SAMPLE_FILES = 32
_MOST_REMEMBERED = 50
_ENTRY = "estates"


class Sibling(NamedTuple):
    root: str
    previous: Previous


def remember(cache: Cache, home: Home, layout: Layout) -> None:
    own = _own_records(layout)
    if layout.members or sum(record.content.size for record in own) < MIN_BYTES:
        return
    root = str(home.root)
    others = [(other, files) for other, files in _remembered(cache).items() if other != root]
    newest_first = [(root, [record.path for record in _sample(own)]), *others]
    cache.put(dict(newest_first[:_MOST_REMEMBERED]), _ENTRY)


def borrow(cache: Cache, home: Home, disk: Disk, fingerprint: str) -> Sibling | None:
    """Copies the files of a sibling's estate into this one, if there is such an estate."""
    for root, files in _remembered(cache).items():
        if root == str(home.root) or not _are_most([os.path.isfile(disk.full(f)) for f in files]):
            continue
        with suppress(OSError):
            theirs = generation.current(finding.home_of(Path(root)))
            if theirs and (previous := _copied(theirs, home, fingerprint)):
                return Sibling(root, previous)
    return None


def _copied(theirs: Generation, home: Home, fingerprint: str) -> Previous | None:
    manifest = theirs.manifest
    if manifest["fingerprint"] != fingerprint or theirs.members:
        return None
    layout = state.load(_whole(theirs, manifest["blobs"]["layout"]))
    # Like names are not enough: the index would keep, for a while, the names of another project.
    apart = Disk(home.root, {})  # what the build never reads must not be watched
    sample = _sample(_own_records(layout))
    if not _are_most([apart.digest(each.path) == each.content.sha256 for each in sample]):
        return None
    for blob in dict.fromkeys(generation.blobs_of(manifest)):
        replace(home.path / blob, _whole(theirs, blob))
    return Previous(manifest, layout)


def _whole(theirs: Generation, blob: str) -> bytes:
    data = read_file(theirs.home.path / blob)
    if not holds_its_name(blob, hashlib.sha256(data).hexdigest()):
        raise OSError(f"{blob} is damaged")
    return data


def _remembered(cache: Cache) -> dict[str, list[str]]:
    """Some files of each repo, by its root."""
    return dict(cache.get(_ENTRY) or {})


def _own_records(layout: Layout) -> list[Record]:
    return [record for record in layout.records.values() if record.place.origin == OWN]


def _sample(records: list[Record]) -> list[Record]:
    """Empty files, which any project may have, tell nothing."""
    telling = [record for record in records if record.content.size]
    return telling[:: 1 + len(telling) // _SAMPLE_FILES]


def _are_most(outcomes: list[bool]) -> bool:
    return 2 * sum(outcomes) > len(outcomes)
