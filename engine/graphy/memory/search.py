"""Finds terms in the archive, and the exchanges and passages around them."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from graphy.errors import GraphyError
from graphy.memory import archive, grep
from graphy.memory.archive import Conversation, Exchange
from graphy.verbs.results import PassageRow

_QUOTED_CHARACTERS = 240


class Meeting(NamedTuple):
    conversation: Conversation
    exchange: Exchange
    offsets: tuple[int, ...]  # of its first meeting's terms
    heat: int


def exchange_id(conversation: str, number: int) -> str:
    return f"history://exchange/{conversation}.{number}"


def holding(root: str, literal: str) -> Iterator[tuple[str, bytes]]:
    """The path and content of each conversation that may hold the literal."""
    folder = os.path.join(root, archive.FOLDER, "sessions")
    for name in grep.narrowed(folder, [entry.name for entry in archive.conversations(root)], literal):
        yield (path := os.path.join(folder, name)), archive.read(path)


def meetings(root: str, term: str, other: str | None, window: int) -> list[Meeting]:
    """The exchanges with the term, in any case, and with the other within `window` lines of text."""
    if not term.strip() or (other is not None and not other.strip()) or window < 0:
        raise GraphyError("bad-option", "give terms that are not empty, and a window of 0 or more")
    found = []
    for path, data in holding(root, max(term, other or "", key=len)):
        lowered = data.lower()
        ours = _offsets(data, lowered, term)
        theirs = _offsets(data, lowered, other) if other and ours else []
        if not ours or (other and not theirs):
            continue
        pairs: list[tuple[int, ...]] = (
            [(at, near) for at in ours if (near := _nearest(data, at, theirs, window)) is not None] if other else []
        )
        if other and not pairs:
            continue
        conversation, held = Conversation(path, data), dict[Exchange, list[tuple[int, ...]]]()
        for offsets in pairs or [(at,) for at in ours]:
            if (exchange := conversation.around(offsets[0])) and conversation.around(offsets[-1]):
                held.setdefault(exchange, []).append(offsets)
        found += [Meeting(conversation, exchange, each[0], len(each)) for exchange, each in held.items()]
    return found


def passage(conversation: Conversation, exchange: Exchange, offsets: tuple[int, ...], relative_to: str) -> PassageRow:
    data, quotes = conversation.data, dict[tuple[int, int], str]()
    for offset in sorted(offsets):
        start, end = data.rfind(b"\n", 0, offset) + 1, at if (at := data.find(b"\n", offset)) >= 0 else len(data)
        before, after = (
            data[a:b].decode("utf-8", "ignore")
            for a, b in ((max(start, offset - 1000), offset), (offset, min(end, offset + 1000)))
        )
        lead = min(len(before), max(_QUOTED_CHARACTERS // 3, _QUOTED_CHARACTERS - len(after)))
        shown = before[len(before) - lead :] + after[: _QUOTED_CHARACTERS - lead]
        if not any(after[:20] in quote for key, quote in quotes.items() if key[0] == start):
            quotes[start, offset] = (
                "…" * (lead < len(before)) + shown.strip() + "…" * (len(after) > _QUOTED_CHARACTERS - lead)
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
    if not term.isascii():
        forms = ("|".join(re.escape(form) for form in {c, c.lower(), c.upper()}) for c in term)
        pattern = "".join(f"(?:{form})" for form in forms).encode("utf-8", "replace")
        return [match.start() for match in re.finditer(pattern, data)]
    wanted = term.lower().encode()
    found, at = [], lowered.find(wanted)
    while at >= 0:
        found.append(at)
        at = lowered.find(wanted, at + len(wanted))
    return found


def _nearest(data: bytes, at: int, others: list[int], window: int) -> int | None:
    """Blank lines and headings do not count."""
    place = bisect_left(others, at)
    for other in sorted(others[max(0, place - 1) : place + 1], key=lambda other: abs(other - at)):
        start, end = min(at, other), max(at, other)
        if data.count(b"\n", start, end) <= 4 * window + 40:
            lines = data[start : end + 1].split(b"\n")[1:]
            if sum(bool(line.strip()) and archive.MARK not in line for line in lines) <= window:
                return other
    return None
