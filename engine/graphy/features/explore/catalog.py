"""The text index of a generation: one segment for each part, built when it is first needed."""

from __future__ import annotations

import hashlib
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from graphy.build import sources
from graphy.build.state import SKIPPED, Record
from graphy.build.stored_layout import layout_of
from graphy.features.explore.segment import FULL, Entry, Segment
from graphy.store.frames import mapped
from graphy.store.generation import Generation
from graphy.store.home import newest_first, replace
from graphy.store.index import Node
from graphy_producers.ids import node_id
from graphy_resolvers.binding.layout import OWN, Place

_FOLDER, _SUFFIX = "search", ".segment"
_SLOW_BYTES = 3_000_000  # the user is told before more source than this is indexed
_RING_WEIGHT = 0.25  # in judging rarity, the whole ring counts at most this much beside the repo


class Hits(NamedTuple):
    """The matches in one segment."""

    segment: Segment
    dependency: str  # its package, or empty for the repo's own code
    scores: dict[int, float]  # by position in the segment


class Catalog:
    def __init__(
        self, generation: Generation, previous: Catalog | None, say: Callable[[str], None]
    ) -> None:
        self.generation = generation
        self.layout = layout_of(generation)
        self.is_complete = True  # false if files had changed, so that their bodies are missing
        self._records: dict[tuple[str, str, str], Record] = {}  # by origin, corpus and file
        records_of: dict[str, list[Record]] = defaultdict(list)
        for record in self.layout.records.values():
            if record.content.status != SKIPPED:
                self._records[record.place.origin, record.place.corpus, record.place.file] = record
                records_of[record.part].append(record)
        self._names = {
            part: _segment_name(about["blobs"]["nodes"], records_of[part])
            for part, about in generation.manifest["parts"].items()
        }
        self._segments: dict[str, Segment] = {}  # by name
        self._open_segments(previous)
        missing = [part for part, name in self._names.items() if name not in self._segments]
        size = sum(record.content.size for part in missing for record in records_of[part])
        if size > _SLOW_BYTES:
            say("indexing the text for explore; later questions reuse it")
        for part in missing:
            self._segments[self._names[part]] = self._build(part)
        if missing:
            self._tidy()

    @cached_property
    def importance(self) -> dict[str, float]:
        from graphy.features.explore.importance import importance

        return importance(self.generation)

    def place_of(self, node: Node) -> Place:
        return self._records[node.origin, node.corpus, node.file].place

    def module_of(self, node: Node) -> Node:
        place = self.place_of(node)
        return self.generation.index.node(node_id(place.corpus, "module", place.dotted)) or node

    def entry(self, node: Node) -> Entry:
        part = self._records[node.origin, node.corpus, node.file].part
        return self._segments[self._names[part]].entry(node.id)

    def lines(self, origin: str, corpus: str, file: str) -> list[str] | None:
        return sources.lines_of(self.generation.home.root, self._records[origin, corpus, file])

    def own(self) -> Iterator[Segment]:
        return (segment for segment, dependency in self._each() if not dependency)

    def search(self, terms: Mapping[str, float]) -> list[Hits]:
        """BM25F: each term adds its weight, times its rarity, times its frequency.

        Among 1,000 definitions, a term that 10 hold has a rarity of 4.6, and one that 500 hold 0.7.
        """
        found = [Hits(segment, package, defaultdict(float)) for segment, package in self._each()]
        sizes = [len(hits.segment.ids.positions) for hits in found]
        shares = _shares_in_rarity(found, sizes)
        total = _weighted_sum(shares, sizes)
        for term, weight in terms.items():
            postings = [hits.segment.postings(term) for hits in found]
            holders = _weighted_sum(shares, [len(each.positions) for each in postings])
            rarity = math.log(1 + (total - holders + 0.5) / (holders + 0.5))
            factor = weight * rarity / FULL
            for hits, each in zip(found, postings, strict=True):
                scores = hits.scores
                for at, frequency in zip(each.positions, each.frequencies, strict=True):
                    scores[at] += factor * frequency
        return found

    def _each(self) -> Iterator[tuple[Segment, str]]:
        """Each segment, with its package if it is a dependency's."""
        for part, name in sorted(self._names.items()):
            origin, *corpus, _ = part.split(" ")
            yield self._segments[name], "" if origin == OWN else corpus[0]

    def _open_segments(self, previous: Catalog | None) -> None:
        """Those that are in memory or on disk already."""
        known = previous._segments if previous and previous.is_complete else {}
        for name in self._names.values():
            if segment := known.get(name) or self._open(name):
                self._segments[name] = segment

    def _open(self, name: str) -> Segment | None:
        with suppress(OSError, ValueError):
            return Segment(mapped(self.generation.home.path / _FOLDER / name))
        return None

    def _build(self, part: str) -> Segment:
        from graphy.features.explore.segment_build import build

        home = self.generation.home
        about = self.generation.manifest["parts"][part]
        unread = []

        def lines_of(corpus: str, file: str) -> list[str]:
            lines = self.lines(OWN, corpus, file) if about["origin"] == OWN else []
            if lines is None:
                unread.append(file)
            return lines or []

        data = build(home, about["blobs"]["nodes"], lines_of)
        if unread:
            self.is_complete = False
        else:
            with suppress(OSError):  # it then lives as long as this process
                replace(home.aside(_FOLDER) / self._names[part], data)
        return self._open(self._names[part]) or Segment(memoryview(data))

    def _tidy(self) -> None:
        with suppress(OSError):
            for entry in newest_first(self.generation.home.aside(_FOLDER), _SUFFIX):
                if entry.name not in self._segments:
                    Path(entry.path).unlink(missing_ok=True)


def _shares_in_rarity(found: Sequence[Hits], sizes: Sequence[int]) -> list[float]:
    """What a definition of each segment counts, so that a large ring does not drown the repo."""
    own = sum(size for hits, size in zip(found, sizes, strict=True) if not hits.dependency)
    ring = sum(sizes) - own
    ring_share = min(1, _RING_WEIGHT * (own + 1) / (ring + 1))
    return [ring_share if hits.dependency else 1 for hits in found]


def _weighted_sum(weights: Sequence[float], counts: Sequence[int]) -> float:
    return sum(weight * count for weight, count in zip(weights, counts, strict=True))


def _segment_name(nodes_blob: str, records: list[Record]) -> str:
    """It names all that the segment is made from, so one that is found is never stale."""
    about = [_code_version(), nodes_blob, *sorted(record.content.sha256 for record in records)]
    return hashlib.sha256(" ".join(about).encode()).hexdigest()[:24] + _SUFFIX


@cache
def _code_version() -> str:
    """Identifies the code that makes segments."""
    import snowballstemmer

    here = Path(__file__).parent
    files = ("words.py", "segment.py", "segment_build.py")
    code = b"".join((here / name).read_bytes() for name in files)
    stemmer_time = os.stat(snowballstemmer.__file__).st_mtime_ns
    return f"{hashlib.sha256(code).hexdigest()}{stemmer_time}"
