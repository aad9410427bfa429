"""Reads the conversations that a search concerns, and quotes the passages that it finds."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from graphy.features.memory import archive, folders
from graphy.features.memory.archive import Conversation, Exchange
from graphy.features.memory.passages import PassageRow

_QUOTED_CHARACTERS = 240
_QUOTED_BYTES = 1000  # on each side of a term; enough for so many characters


def exchange_id(conversation: str, number: int) -> str:
    return f"history://exchange/{conversation}.{number}"


def holding(root: str, *literals: str) -> Iterator[tuple[str, bytes]]:
    """The path and content of each conversation that may hold all the literals."""
    inside = os.path.join(os.path.realpath(root), "")
    files: Sequence[str] = [
        entry.path.removeprefix(inside) for entry in folders.conversations(root)
    ]
    for literal in literals:
        from graphy.features.memory import grep

        files = grep.narrowed(inside, files, literal)
    for file in files:
        path = os.path.join(root, file)
        yield path, archive.read(path)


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
