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


class Meeting(NamedTuple):
    """Those in one exchange."""

    heat: int
    time: str
    path: str
    data: bytes
    offsets: tuple[int, ...]  # of the first one's terms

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
        yield (path := os.path.join(root, file)), archive.read(path)


def meetings(root: str, term: str, other: str | None, window: int) -> list[Meeting]:
    """The exchanges with the term, in any case, and with the other within `window` lines of text."""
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
        found += [
            Meeting(len(each), times[number - 1], path, data, each[0])
            for number, each in held.items()
        ]
    return found


def passage(
    conversation: Conversation, exchange: Exchange, offsets: tuple[int, ...], relative_to: str
) -> PassageRow:
    data, quotes = conversation.data, dict[tuple[int, int], str]()
    for offset in sorted(offsets):
        start, end = (
            data.rfind(b"\n", 0, offset) + 1,
            at if (at := data.find(b"\n", offset)) >= 0 else len(data),
        )
        before, after = (
            data[a:b].decode("utf-8", "ignore")
            for a, b in ((max(start, offset - 1000), offset), (offset, min(end, offset + 1000)))
        )
        lead = min(len(before), max(_QUOTED_CHARACTERS // 3, _QUOTED_CHARACTERS - len(after)))
        shown = before[len(before) - lead :] + after[: _QUOTED_CHARACTERS - lead]
        if not any(after[:20] in quote for key, quote in quotes.items() if key[0] == start):
            quotes[start, offset] = (
                "…" * (lead < len(before))
                + shown.strip()
                + "…" * (len(after) > _QUOTED_CHARACTERS - lead)
            )
    role = (
        "user"
        if data.rfind(b"\n## User" + archive.MARK, 0, offsets[0])
        > data.rfind(b"\n## Assistant" + archive.MARK, 0, offsets[0])
        else "assistant"
    )
    return PassageRow(
        id=exchange_id(conversation.name, exchange.number),
        kind="exchange",
        time=exchange.time,
        author=role,
        file=os.path.relpath(conversation.path, relative_to).replace(os.sep, "/"),
        line=conversation.line_of(offsets[0]),
        text="\n".join(quotes.values()),
    )


def _offsets(data: bytes, lowered: bytes, term: str) -> list[int]:
    if term.isascii():
        wanted = term.lower().encode()
        found, at = [], lowered.find(wanted)
        while at >= 0:
            found.append(at)
            at = lowered.find(wanted, at + len(wanted))
    else:
        forms = ("|".join(re.escape(form) for form in {c, c.lower(), c.upper()}) for c in term)
        pattern = "".join(f"(?:{form})" for form in forms).encode("utf-8", "replace")
        found = [match.start() for match in re.finditer(pattern, data)]
    return (
        [at for at in found if archive.is_said(data, at)] if _could_be_in_heading(term) else found
    )


@lru_cache(maxsize=10)
def _could_be_in_heading(term: str) -> bool:
    words = "## user assistant <!-- graphy archive --> # conversation with claude code codex cursor"
    return all(
        word in words or not word.strip("0123456789abcdeftz:-") for word in term.lower().split()
    )


def _nearest(data: bytes, at: int, others: list[int], window: int) -> int | None:
    """Blank lines and headings do not count."""
    place = bisect_left(others, at)
    before, after = others[max(0, place - 1)], others[min(place, len(others) - 1)]
    for other in (before, after) if at - before < after - at else (after, before):
        start, end = (at, other) if at < other else (other, at)
        if (breaks := data.count(b"\n", start, end)) <= window:
            return other
        if breaks <= 4 * window + 40:
            lines = data[start : end + 1].split(b"\n")[1:]
            if len([*filter(bytes.strip, lines)]) - data.count(archive.MARK, start, end) <= window:
                return other
    return None
