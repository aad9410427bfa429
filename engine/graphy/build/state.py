"""What one build leaves for the next: each file's record, its facts, and what binding it read."""

from __future__ import annotations

import marshal
import mmap
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from graphy.build.other_files import OtherFile
from graphy.store.generation import KeptBlindSpot, Manifest
from graphy_producers import facts
from graphy_producers.compression import compress, decompress
from graphy_resolvers.binding.layout import PRELUDE, Module, Place, Shard, Target
from graphy_resolvers.binding.served import RouteLists

OK, PARTIAL, SKIPPED = "ok", "partial", "skipped"
OUR_FAILURE = "graphy failed"  # how such a problem begins
LISTING_ROUTES = "list the routes, starting from"  # a step that may so fail
_NO_MODULE = Module("", (), {})
_FEW_READS = 50
_HEADER_SIZE_BYTES = 8


class Content(NamedTuple):
    """What follows from a file's bytes alone."""

    sha256: str
    size: int
    status: str
    problem: str
    imports: tuple[str, ...]
    declares: tuple[str, ...] = ()
    mark: str = ""  # the role that its head claims

    @property
    def is_our_failure(self) -> bool:
        """Whether the file was skipped for a fault of graphy's, and not of its own."""
        return self.status == SKIPPED and self.problem.startswith(OUR_FAILURE)


NOT_READ = Content(sha256="", size=0, status=OK, problem="", imports=())


class Record(NamedTuple):
    path: str
    place: Place
    content: Content
    links: dict[str, Target]
    part: str = ""

    @property
    def has_rows(self) -> bool:
        return self.content.status != SKIPPED and self.place.origin != PRELUDE

    def is_bound_as(self, other: Record | None) -> bool:
        """Whether the two are alike to the binder, which never learns where a file lies."""
        return other is not None and (self == other or self == other._replace(path=self.path))


class Findings(NamedTuple):
    """What eat reports about a layout."""

    environment: str
    unread: dict[str, int]
    problems: list[str]
    blind_spots: Sequence[KeptBlindSpot] = ()


class Standing(NamedTuple):
    """Of a member of a tenant."""

    path: str
    problem: str  # why it could not be read, so that its facts are the last good ones, if any
    listed_as: str


class Layout(NamedTuple):
    records: dict[str, Record]
    modules: dict[str, Module]
    shards: list[Shard]
    findings: Findings
    members: dict[str, Standing]  # none for a single repo
    others: dict[str, OtherFile]  # by file: those that no language reads, but that may hold leads

    @staticmethod
    def empty(findings: Findings) -> Layout:
        return Layout(records={}, modules={}, shards=[], findings=findings, members={}, others={})

    @property
    def has_our_failures(self) -> bool:
        return any(record.content.is_our_failure for record in self.records.values())


class Previous(NamedTuple):
    """The generation that an update starts from."""

    manifest: Manifest
    layout: Layout


class Blobs(NamedTuple):
    """A file's facts, encoded."""

    summary: bytes
    positions: bytes


def dump(layout: Layout) -> bytes:
    """`marshal` is much the fastest, and takes plain tuples only."""
    plain: dict[str, Any] = {
        "records": {
            key: (path, tuple(place), tuple(content), links, part)
            for key, (path, place, content, links, part) in layout.records.items()
        },
        "modules": {key: tuple(module) for key, module in layout.modules.items()},
        "shards": [tuple(shard) for shard in layout.shards],
        "findings": tuple(layout.findings),
        "members": {name: tuple(standing) for name, standing in layout.members.items()},
        "others": {file: tuple(other) for file, other in layout.others.items()},
    }
    return compress(marshal.dumps(plain))


def load(data: bytes) -> Layout:
    plain = marshal.loads(decompress(data))
    return Layout(
        records={
            key: Record(path, Place._make(place), Content._make(content), links, part)
            for key, (path, place, content, links, part) in plain["records"].items()
        },
        modules={key: Module._make(module) for key, module in plain["modules"].items()},
        shards=[Shard._make(shard) for shard in plain["shards"]],
        findings=Findings._make(plain["findings"]),
        members={name: Standing._make(standing) for name, standing in plain["members"].items()},
        others={file: OtherFile._make(other) for file, other in plain["others"].items()},
    )


def pack(entries: Mapping[str, Iterable[bytes]]) -> bytes:
    """Many files' blobs as one file, from which a single blob can be read alone.

    Equal blobs are stored once.
    """
    places: dict[str, list[tuple[int, int]]] = {}
    stored: dict[bytes, tuple[int, int]] = {}
    position = 0
    for key, blobs in entries.items():
        for blob in blobs:
            if blob not in stored:
                stored[blob] = (position, position + len(blob))
                position += len(blob)
            places.setdefault(key, []).append(stored[blob])
    header = marshal.dumps(places)
    return b"".join([len(header).to_bytes(_HEADER_SIZE_BYTES), header, *stored])


class Pack:
    def __init__(self, source: Path | bytes) -> None:
        self._data: bytes | mmap.mmap
        if isinstance(source, bytes):
            self._data = source
        else:
            with source.open("rb") as stream:
                self._data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        self._start = _HEADER_SIZE_BYTES + int.from_bytes(self._data[:_HEADER_SIZE_BYTES])
        header = self._data[_HEADER_SIZE_BYTES : self._start]
        self.places: dict[str, list[tuple[int, int]]] = marshal.loads(header)

    def get(self, key: str) -> list[bytes]:
        return [self._blob(start, end) for start, end in self.places.get(key, ())]

    def _blob(self, start: int, end: int) -> bytes:
        return self._data[self._start + start : self._start + end]

    def readers(self, changed: set[int]) -> list[str]:
        """In a pack of reads: the files that read any of these."""
        if len(changed) < _FEW_READS:  # a search of the bytes is quick, and usually finds none
            changed = {read for read in changed if self._may_hold(read)}
        if not changed:
            return []
        blocks = {place for places in self.places.values() for place in places}
        hit = {place for place in blocks if not changed.isdisjoint(array("I", self._blob(*place)))}
        return [key for key, places in self.places.items() if not hit.isdisjoint(places)]

    def _may_hold(self, read: int) -> bool:
        from stringzilla import Str  # ten times as fast as the search of `bytes`

        return array("I", [read]).tobytes() in Str(memoryview(self._data)[self._start :])


class Library:
    """The binder's view of one build. Summaries load when they are first asked for."""

    def __init__(self, layout: Layout, pack_of: Callable[[str], Pack]) -> None:
        self._layout, self._pack_of = layout, pack_of
        self._packs: dict[str, Pack] = {}
        self._route_lists = RouteLists()

    def use_routes(self, routes: Pack) -> None:
        self._route_lists = RouteLists(
            lambda: {name: routes.get(name)[0] for name in routes.places}
        )

    def route_lists(self) -> RouteLists:
        return self._route_lists

    @staticmethod
    def on_disk(folder: Path, layout: Layout, packs: Mapping[str, str]) -> Library:
        return Library(layout, lambda part: Pack(folder / packs[part]))

    def blobs(self, key: str) -> list[bytes]:
        record = self._layout.records.get(key)
        if not record or record.content.status == SKIPPED:
            return []
        if record.part not in self._packs:
            self._packs[record.part] = self._pack_of(record.part)
        return self._packs[record.part].get(key)

    def place(self, key: str) -> Place:
        return self._layout.records[key].place

    def links(self, key: str) -> dict[str, Target]:
        return self._layout.records[key].links

    def summary(self, key: str) -> facts.Summary | None:
        blobs = self.blobs(key)
        return facts.decode_summary(Blobs(*blobs).summary) if blobs else None

    def positions(self, key: str) -> facts.Positions:
        return facts.decode_positions(Blobs(*self.blobs(key)).positions)

    def module(self, key: str) -> Module:
        return self._layout.modules.get(key, _NO_MODULE)
