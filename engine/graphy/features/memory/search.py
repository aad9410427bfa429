"""Finds terms in the archive, and the exchanges and passages around them."""

from __future__ import annotations

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.features.memory import archive, folders, grep
from graphy.features.memory.archive import Conversation, Exchange
from graphy.features.memory.passages import PassageRow

_QUOTED_CHARACTERS = 240
_QUOTED_BYTES = 1000  # on each side of a term; enough for so many characters


class Meeting(NamedTuple):
    """The places in one exchange where the terms meet. Its heat is their number."""

    heat: int
    time: str
    path: str
    data: bytes
    offsets: tuple[int, ...]  # of the terms, at the first place

    def passage(self, relative_to: str) -> PassageRow:
        conversation = Conversation(self.path, self.data)
        exchange = conversation.around(self.offsets[0])
        assert exchange
        return passage(conversation, exchange, self.offsets, relative_to)


def exchange_id(conversation: str, number: int) -> str:
    return f"history://exchange/{conversation}.{number}"


def holding(root: str, *literals: str) -> Iterator[tuple[str, bytes]]:
    """The path and content of each conversation that may hold all the literals."""
    inside = os.path.join(os.path.realpath(root), "")
    files: Sequence[str] = [
        entry.path.removeprefix(inside) for entry in folders.conversations(root)
    ]
    for literal in literals:
        files = grep.narrowed(inside, files, literal)
    for file in files:
        path = os.path.join(root, file)
        yield path, archive.read(path)


def meetings(root: str, term: str, other: str | None, window: int) -> list[Meeting]:
    """The exchanges with the term, in any case, and with the other within `window` lines."""
    if not term.strip() or (other is not None and not other.strip()) or window < 0:
        raise GraphyError("bad-option", "give terms that are not empty, and a window of 0 or more")
    found = []
    for path, data in holding(root, term, other or ""):
        lowered = data.lower()
        ours = _offsets(data, lowered, term)
        theirs = _offsets(data, lowered, other) if other and ours else []
        if not ours or (other and not theirs):
            continue
        starts, times = archive.exchange_starts(data)
        held: dict[int, list[tuple[int, ...]]] = {}
        for at in ours:
            near = _nearest(data, at, theirs, window) if other else at
            if near is not None and (number := bisect_right(starts, at)):
                held.setdefault(number, []).append((at, near))
        for number, places in held.items():
            found.append(Meeting(len(places), times[number - 1], path, data, offsets=places[0]))
    return found


def passage(
    conversation: Conversation, exchange: Exchange, offsets: tuple[int, ...], relative_to: str
) -> PassageRow:
    data = conversation.data
    return PassageRow(
        id=exchange_id(conversation.name, exchange.number),
        kind="exchange",
        time=exchange.time,
        author=_author_at(data, offsets[0]),
        file=os.path.relpath(conversation.path, relative_to).replace(os.sep, "/"),
        line=conversation.line_of(offsets[0]),
        text="\n".join(_quotes(data, offsets)),
    )


def _author_at(data: bytes, offset: int) -> str:
    user = data.rfind(b"\n## User" + archive.MARK, 0, offset)
    assistant = data.rfind(b"\n## Assistant" + archive.MARK, 0, offset)
    return "user" if user > assistant else "assistant"


def _quotes(data: bytes, offsets: Sequence[int]) -> list[str]:
    """The text around each offset, unless an earlier quote of the same line shows it."""
    by_line: dict[int, list[str]] = {}
    for offset in sorted(set(offsets)):
        start, end = archive.line_start(data, offset), archive.line_end(data, offset)
        before = data[max(start, offset - _QUOTED_BYTES) : offset].decode("utf-8", "ignore")
        after = data[offset : min(end, offset + _QUOTED_BYTES)].decode("utf-8", "ignore")
        quotes = by_line.setdefault(start, [])
        if not any(after[:20] in quote for quote in quotes):
            quotes.append(_quote(before, after))
    return [quote for quotes in by_line.values() for quote in quotes]


def _quote(before: str, after: str) -> str:
    """A third of it comes before the term, or more if the line ends soon."""
    lead = min(len(before), max(_QUOTED_CHARACTERS // 3, _QUOTED_CHARACTERS - len(after)))
    rest = _QUOTED_CHARACTERS - lead
    opening = "…" if len(before) > lead else ""
    closing = "…" if len(after) > rest else ""
    return opening + (before[len(before) - lead :] + after[:rest]).strip() + closing


def _offsets(data: bytes, lowered: bytes, term: str) -> list[int]:
    if term.isascii():
        wanted = term.lower().encode()
        found = []
        at = lowered.find(wanted)
        while at >= 0:
            found.append(at)
            at = lowered.find(wanted, at + len(wanted))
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


def _nearest(data: bytes, at: int, others: list[int], window: int) -> int | None:
    """The nearest of the other offsets that is within the window."""
    place = bisect_left(others, at)
    before, after = others[max(0, place - 1)], others[min(place, len(others) - 1)]
    nearer, further = (before, after) if at - before < after - at else (after, before)
    for other in (nearer, further):
        if _is_within(data, min(at, other), max(at, other), window):
            return other
    return None


def _is_within(data: bytes, start: int, end: int, window: int) -> bool:
    """Blank lines and headings do not count."""
    breaks = data.count(b"\n", start, end)
    if breaks <= window:
        return True
    if breaks > 4 * window + 40:  # too many to be worth a closer look
        return False
    lines = data[start : end + 1].split(b"\n")[1:]
    filled = sum(1 for line in lines if line.strip())
    return filled - data.count(archive.MARK, start, end) <= window
