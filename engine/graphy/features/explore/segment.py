"""The text index of one part of the estate. It depends on that part alone, so an edit renews one segment.

A posting holds BM25F's saturated frequency, worked out against fixed typical lengths. Only the rarity of a term
needs all the segments, and that is counted when a question is asked.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from graphy.store.frames import FIELD, Strings, sections_of

FULL = 255  # one, in the bytes that hold a fraction


class Entry(NamedTuple):
    """What the index knows of a definition beyond its node."""

    signature: str
    summary: str  # the first sentence of its doc
    worth: float  # below 1 for boilerplate


class Segment:
    def __init__(self, data: memoryview) -> None:
        """Raises `ValueError` if the data is not as it was written."""
        if zlib.crc32(data[4:]).to_bytes(4) != bytes(data[:4]):
            raise ValueError("damaged")
        sections = sections_of(data[4:])
        self.ids, self._about, self._terms = (
            Strings(sections, name) for name in ("ids", "about", "terms")
        )
        self._starts, self._holders = sections["starts"].cast("I"), sections["holders"].cast("I")
        self._frequencies = sections["frequencies"]
        self.worths, self.tests = sections["worths"], sections["tests"]

    def postings(self, term: str) -> tuple[Sequence[int], Sequence[int]]:
        """The positions of the definitions that hold the term, and how much of it each holds."""
        at = self._terms.find(term)
        held = slice(0) if at is None else slice(self._starts[at], self._starts[at + 1])
        return self._holders[held], self._frequencies[held]

    def entry(self, id: str) -> Entry:
        at = self.ids.find(id)
        assert at is not None, f"{id} is not in the text index"
        signature, _, summary = self._about[at].partition(FIELD)
        return Entry(signature, summary, self.worths[at] / FULL)
