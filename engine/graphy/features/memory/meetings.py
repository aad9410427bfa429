"""Finds the exchanges of the archive in which a term stands, or two terms stand near each other.

A common word is in the archive a hundred thousand times. So the text is searched with StringZilla,
which is ten times as fast as `bytes.find`, and places are judged in runs and not one by one.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from stringzilla import Str, translate

from graphy.errors import GraphyError
from graphy.features.memory import archive, search
from graphy.features.memory.archive import Conversation
from graphy.features.memory.passages import PassageRow

_TO_LOWER_CASE = bytes(range(256)).lower()


class Meeting(NamedTuple):
    """The places in one exchange where the terms meet. Its heat is their number."""

    heat: int
    time: str
    conversation: Conversation
    first: int  # the offset of the term, at the first place
    others: _OtherTerm | None

    def passage(self, relative_to: str) -> PassageRow:
        exchange = self.conversation.around(self.first)
        assert exchange
        beside = self.others.nearest(self.first) if self.others else self.first
        return search.passage(self.conversation, exchange, (self.first, beside), relative_to)


def meetings_in(root: str, term: str, other: str | None, window: int) -> Iterator[list[Meeting]]:
    """The exchanges with the term, in any case, and with the other within `window` lines.

    They come one conversation at a time, so that the archive need not be in memory at once.
    """
    if not term.strip() or (other is not None and not other.strip()) or window < 0:
        raise GraphyError("bad-option", "give terms that are not empty, and a window of 0 or more")
    for path, data in search.holding(root):
        lowered = Str(translate(data, _TO_LOWER_CASE))
        places = _offsets(data, lowered, term)
        others = None
        if places and other:
            others = _OtherTerm(data, _offsets(data, lowered, other), window)
            places = others.near(places)
        if places and (found := _by_exchange(Conversation(path, data), places, others)):
            yield found


def subject_of(term: str | None, other: str | None) -> str:
    return " with ".join(each for each in (term, other) if each)


def _by_exchange(
    conversation: Conversation, places: list[int], others: _OtherTerm | None
) -> list[Meeting]:
    firsts = [bisect_left(places, start) for start in conversation.starts]
    ends = [*firsts[1:], len(places)]
    return [
        Meeting(end - first, time, conversation, places[first], others)
        for first, end, time in zip(firsts, ends, conversation.times, strict=False)
        if first < end
    ]


class _OtherTerm:
    """Where the second term stands in one conversation."""

    def __init__(self, data: bytes, offsets: list[int], window: int) -> None:
        self._data = data
        self._count = Str(data).count
        self._offsets = offsets
        self._window = window

    def near(self, places: list[int]) -> list[int]:
        """Those of these ascending places that have it within the window."""
        offsets, found, start = self._offsets, [], 0
        while offsets and start < len(places):
            following = bisect_left(offsets, places[start])
            before = offsets[following - 1] if following else None
            after = offsets[following] if following < len(offsets) else None
            end = len(places) if after is None else bisect_right(places, after, start)
            if before and after and self._count(b"\n", before, after) <= 2 * self._window:
                found += places[start:end]
            else:
                found += self._near_either(before, places[start:end], after)
            start = end
        return found

    def _near_either(self, before: int | None, places: list[int], after: int | None) -> list[int]:
        """In a wide gap between two of its offsets, only the first and last places can be near."""
        first_far, past_far = 0, len(places)
        if before is not None:
            while first_far < past_far and self._is_within(before, places[first_far]):
                first_far += 1
        if after is not None:
            while first_far < past_far and self._is_within(places[past_far - 1], after):
                past_far -= 1
        return places[:first_far] + places[past_far:]

    def nearest(self, at: int) -> int:
        """Its nearest offset within the window, for a place that has one."""
        offsets = self._offsets
        following = bisect_left(offsets, at)
        before, after = offsets[max(0, following - 1)], offsets[min(following, len(offsets) - 1)]
        nearer, further = (before, after) if at - before < after - at else (after, before)
        return nearer if self._is_within(min(at, nearer), max(at, nearer)) else further

    def _is_within(self, start: int, end: int) -> bool:
        """Blank lines and headings do not count."""
        breaks = self._count(b"\n", start, end)
        if breaks <= self._window:
            return True
        if breaks > 4 * self._window + 40:  # too many to be worth a closer look
            return False
        too_many = self._window + self._count(archive.MARK, start, end) + 1
        return not _filled_lines(too_many).match(self._data, start, end + 1)


@lru_cache(maxsize=100)
def _filled_lines(count: int) -> re.Pattern[bytes]:
    """Matches as far as the start of so many further lines that are not blank."""
    return re.compile(rb"(?:[^\n]*+\n\s*+\S){%d}" % count)


def _offsets(data: bytes, lowered: Str, term: str) -> list[int]:
    if term.isascii():
        wanted, find, length = term.lower().encode(), lowered.find, len(term)
        found = []
        at = find(wanted)
        while at >= 0:
            found.append(at)
            at = find(wanted, at + length)
    else:
        forms = ("|".join(re.escape(form) for form in {c, c.lower(), c.upper()}) for c in term)
        pattern = "".join(f"(?:{form})" for form in forms).encode("utf-8", "replace")
        found = [match.start() for match in re.finditer(pattern, data)]
    if _could_be_in_heading(term):
        return [at for at in found if archive.is_said(data, at)]
    return found


@lru_cache(maxsize=10)
def _could_be_in_heading(term: str) -> bool:
    words = "## user assistant <!-- graphy archive --> # conversation with claude code codex cursor"
    return all(
        word in words or not word.strip("0123456789abcdeftz:-") for word in term.lower().split()
    )
