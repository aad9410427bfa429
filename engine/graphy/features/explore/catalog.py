"""The text index of a generation: its segments, brought up to date when they are first asked for."""

from __future__ import annotations

import hashlib
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from graphy.build import sources
from graphy.build.state import SKIPPED, Record
from graphy.build.update import layout_of
from graphy.features.explore.segment import FULL, Entry, Segment
from graphy.store.frames import mapped
from graphy.store.generation import Generation
from graphy.store.home import newest_first, replace
from graphy.store.index import Node
from graphy_producers.facts.ids import node_id
from graphy_resolvers.binding.layout import OWN, Place

_FOLDER, _SUFFIX = "search", ".segment"
_BYTES_WORTH_A_WORD = 3_000_000  # of source to index


class Hits(NamedTuple):
    """The matches in one segment."""

    segment: Segment
    dependency: str  # the package, in the ring
    scores: dict[int, float]


class Catalog:
    def __init__(
        self, generation: Generation, previous: Catalog | None, say: Callable[[str], None]
    ) -> None:
        self.generation = generation
        self.layout = layout_of(generation)
        self.is_complete = True  # false if files had changed, so that their bodies are missing
        self._records: dict[tuple[str, str, str], Record] = {}
        held: dict[str, list[Record]] = defaultdict(list)
        for record in self.layout.records.values():
            if record.content.status != SKIPPED:
                self._records[record.place.origin, record.place.corpus, record.place.file] = record
                held[record.part].append(record)
        self._names = {
            name: _name_of(part["blobs"]["nodes"], held[name])
            for name, part in generation.manifest["parts"].items()
        }
        known: dict[str, Segment] = previous._segments if previous and previous.is_complete else {}
        self._segments: dict[str, Segment] = {
            name: found
            for name in self._names.values()
            if (found := known.get(name) or self._open(name))
        }
        missing = [part for part, name in self._names.items() if name not in self._segments]
        if (
            sum(record.content.size for part in missing for record in held[part])
            > _BYTES_WORTH_A_WORD
        ):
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
        return self._segments[
            self._names[self._records[node.origin, node.corpus, node.file].part]
        ].entry(node.id)

    def lines(self, origin: str, corpus: str, file: str) -> list[str] | None:
        return sources.lines_of(self.generation.home.root, self._records[origin, corpus, file])

    def own(self) -> Iterator[Segment]:
        return (segment for segment, dependency in self._each() if not dependency)

    def search(self, terms: Mapping[str, float]) -> list[Hits]:
        """BM25F. A term is as rare as it is in the repo, with a little help from its dependencies."""
        found = [
            Hits(segment, dependency, defaultdict(float)) for segment, dependency in self._each()
        ]
        sizes = [len(hits.segment.ids.positions) for hits in found]
        own = sum(size for hits, size in zip(found, sizes, strict=True) if not hits.dependency)
        ring_share = min(1, 0.25 * (own + 1) / (sum(sizes) - own + 1))
        shares = [ring_share if hits.dependency else 1 for hits in found]
        total = sum(share * size for share, size in zip(shares, sizes, strict=True))
        for term, weight in terms.items():
            postings = [hits.segment.postings(term) for hits in found]
            holders = sum(
                share * len(positions)
                for share, (positions, _) in zip(shares, postings, strict=True)
            )
            rarity = weight * math.log(1 + (total - holders + 0.5) / (holders + 0.5)) / FULL
            for (_, _, scores), (positions, frequencies) in zip(found, postings, strict=True):
                for at, frequency in zip(positions, frequencies, strict=True):
                    scores[at] += rarity * frequency
        return found

    def _each(self) -> Iterator[tuple[Segment, str]]:
        for part, name in sorted(self._names.items()):
            origin, *corpus, _ = part.split(" ")
            yield self._segments[name], "" if origin == OWN else corpus[0]

    def _open(self, name: str) -> Segment | None:
        with suppress(OSError, ValueError):
            return Segment(mapped(self.generation.home.path / _FOLDER / name))
        return None

    def _build(self, part: str) -> Segment:
        from graphy.features.explore.segment_build import build

        home, about, unread = self.generation.home, self.generation.manifest["parts"][part], []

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


def _name_of(nodes_blob: str, records: list[Record]) -> str:
    about = [_method(), nodes_blob, *sorted(record.content.sha256 for record in records)]
    return hashlib.sha256(" ".join(about).encode()).hexdigest()[:24] + _SUFFIX


@cache
def _method() -> str:
    """Identifies the code that makes segments."""
    import snowballstemmer

    files = (
        Path(__file__).with_name(f"{name}.py") for name in ("words", "segment", "segment_build")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest() + str(
        os.stat(snowballstemmer.__file__).st_mtime_ns
    )
