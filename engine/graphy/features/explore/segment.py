"""The text index of one part of the estate. An edit renews only the segment of its part.

    ids          Cart.add  Cart.total  rate       sorted; a definition is known by its position
    terms        cart  rate                       sorted
    starts       0     2     4                    where each term's postings begin
    holders      0 1   1 2                        the definitions that hold the term
    frequencies  90 90 60 200                     and how strongly, out of 255

A frequency is BM25F's, worked out against fixed typical lengths (see `segment_build.py`). Only
the rarity of a term needs all the segments, and that is counted when a question is asked.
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


class Postings(NamedTuple):
    positions: Sequence[int]  # of the definitions that hold a term
    frequencies: Sequence[int]


class Segment:
    def __init__(self, data: memoryview) -> None:
        """Raises `ValueError` if the data is not as it was written."""
        checksum, content = data[:4], data[4:]
        if zlib.crc32(content).to_bytes(4) != bytes(checksum):
            raise ValueError("damaged")
        sections = sections_of(content)
        self.ids = Strings(sections, "ids")
        self.worths = sections["worths"]
        self.tests = sections["tests"]
        self._about = Strings(sections, "about")
        self._terms = Strings(sections, "terms")
        self._starts = sections["starts"].cast("I")
        self._holders = sections["holders"].cast("I")
        self._frequencies = sections["frequencies"]

    def postings(self, term: str) -> Postings:
        at = self._terms.find(term)
        if at is None:
            return Postings((), ())
        span = slice(self._starts[at], self._starts[at + 1])
        return Postings(self._holders[span], self._frequencies[span])

    def entry(self, id: str) -> Entry:
        at = self.ids.find(id)
        assert at is not None, f"{id} is not in the text index"
        signature, _, summary = self._about[at].partition(FIELD)
        return Entry(signature, summary, self.worths[at] / FULL)
