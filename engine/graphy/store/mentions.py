"""The text in which a name may be used without an edge: strings, templates and unread files.

It is kept as it was written, and searched when a name is asked about. A file's text is a run of
pieces, each of which begins with a NUL, its line and its marks:

    \\0 12 "shop.tax.rate" \\0 40, "total"
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Final, NamedTuple

from graphy.store.frames import FIELD, Strings, framed, mapped, sections_of, string_sections

# What kind of text it is. These are also the reasons of leads.
STRING: Final = "string"
TEMPLATE: Final = "template"
UNREAD_FILE: Final = "unread-file"
# The marks of a piece.
CONTINUES: Final = ","  # it begins a line, and the line above leaves a call or a list open
HAS_HOLES: Final = "{"  # what is in braces is code
SPECIFIER: Final = "<"  # it says what to import
WHOLE_FILE: Final = "*"
_MARKS = CONTINUES + HAS_HOLES + SPECIFIER + WHOLE_FILE


class Source(NamedTuple):
    file: str
    kind: str
    role: str
    sha256: str


class Piece(NamedTuple):
    line: int
    marks: str
    text: str


class Hit(NamedTuple):
    source: Source
    line: int
    marks: str
    before: bytes  # as much of its piece as tells how the name is used
    after: bytes


def encoded(pieces: Iterable[Piece]) -> bytes:
    text = "".join([f"\0{line}{marks} {text.replace(FIELD, ' ')}" for line, marks, text in pieces])
    return text.encode("utf-8", "replace")


def pieces_of(data: bytes) -> Iterator[Piece]:
    for written in data.decode().split("\0")[1:]:
        head, _, text = written.partition(" ")
        number = head.rstrip(_MARKS)
        yield Piece(int(number), head[len(number) :], text)


def packed(texts: Mapping[Source, bytes]) -> bytes:
    ends = array("I", accumulate(map(len, texts.values()), initial=0))
    sources = string_sections("sources", map(FIELD.join, texts))
    return framed(sources | {"texts": b"".join(texts.values()), "texts_offsets": ends.tobytes()})


class Mentions:
    """One stored file of them."""

    def __init__(self, path: Path) -> None:
        sections = sections_of(mapped(path))
        self._sources = Strings(sections, "sources")
        self._texts = Strings(sections, "texts")

    def by_source(self) -> dict[Source, bytes]:
        return {self._source(at): self._text(at) for at in self._sources.positions}

    def hits(self, name: bytes, before: int, after: int) -> Iterator[Hit]:
        """Each place where the name stands as a word, with so many bytes around it."""
        from stringzilla import Str

        if not self._texts.data:
            return
        everything, offsets = Str(self._texts.data), self._texts.offsets
        found = everything.find(name)
        while found >= 0:
            at = bisect_right(offsets, found) - 1
            yield from _hits_in(self._source(at), self._text(at), name, before, after)
            found = everything.find(name, offsets[at + 1])

    def _source(self, at: int) -> Source:
        return Source(*self._sources[at].split(FIELD))

    def _text(self, at: int) -> bytes:
        return bytes(self._texts.data[self._texts.offsets[at] : self._texts.offsets[at + 1]])


_OF_WORDS = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")


def _hits_in(source: Source, text: bytes, name: bytes, before: int, after: int) -> Iterator[Hit]:
    start = counted = line = 0
    marks = ""
    found = text.find(name)
    while found >= 0:
        end = found + len(name)
        if text[found - 1] not in _OF_WORDS and (end == len(text) or text[end] not in _OF_WORDS):
            if (opening := text.rfind(b"\0", start, found)) >= 0:
                start = counted = text.index(b" ", opening) + 1
                head = text[opening + 1 : start - 1].decode()
                line, marks = int(head.rstrip(_MARKS)), head.lstrip("0123456789")
            if found >= start:
                line += text.count(b"\n", counted, found)
                counted = found
                following = text[end : end + after].partition(b"\0")[0]
                yield Hit(source, line, marks, text[max(start, found - before) : found], following)
        found = text.find(name, end)
