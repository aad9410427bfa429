"""The archive's files. A conversation is Markdown, with a marked heading above each message:

    <!-- graphy archive 1 -->
    # Conversation with Codex

    ## User <!-- graphy 2026-01-31T09:00:00Z 3fa2c1d09b7e -->

    Why is the total wrong?

The mark holds the message's time and its key. A blank line lies on each side of a heading.
"""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

FORMAT = 1
MARK = b" <!-- graphy "
BLANK = len("\n\n")
_HEADING_TEXT = rb"## (?P<role>User|Assistant) <!-- graphy (?P<time>\S+) (?P<key>\w+) -->\r?$"
_HEADING = re.compile(b"^" + _HEADING_TEXT, re.MULTILINE)
_HEADING_AFTER_BREAK = re.compile(rb"\n" + _HEADING_TEXT, re.MULTILINE)  # much faster to search for
_BEFORE_LOOKALIKE = r"(?=\\*## (?:User|Assistant) <!-- graphy )"
_FIRST_LINE = re.compile(
    rb"(?:\xef\xbb\xbf)?<!-- graphy archive (\d{1,9}) -->\s*# Conversation with ([^\r\n]*)"
)


class Refusal(Exception):
    """Why a transcript, a tail or a folder is not used."""


class Opening(NamedTuple):
    format: int  # 0 if the file is no conversation
    agent: str


class Said(NamedTuple):
    role: str
    time: str
    key: str
    start: int  # of its heading, in the file
    text: str


class Exchange(NamedTuple):
    """What the user said, and all that was answered."""

    number: int
    time: str
    start: int
    end: int


def read(path: str | os.PathLike[str]) -> bytes:
    """Nothing, unless it is a plain file: reading a pipe or a device would never end."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as stream:
                return stream.read()
    return b""


def write(path: str, data: bytes) -> None:
    """Whole or not at all, and never through a link of that name."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    scratch = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(scratch, "xb") as stream:
            stream.write(data)
        os.replace(scratch, path)
    except OSError:
        with suppress(OSError):
            os.unlink(scratch)
        raise


def opening(agent: str) -> bytes:
    return f"<!-- graphy archive {FORMAT} -->\n# Conversation with {agent}".encode()


def about(data: bytes) -> Opening:
    match = _FIRST_LINE.match(data)
    if not match:
        return Opening(format=0, agent="")
    return Opening(int(match[1]), match[2].decode("utf-8", "replace"))


def heading(role: str, time: str, key: str) -> bytes:
    return f"\n\n## {role} <!-- graphy {time} {key} -->\n\n".encode()


def is_heading(data: bytes) -> bool:
    """Whether it begins with one."""
    return bool(_HEADING.match(data))


def body(text: str) -> bytes:
    """A line that could pass for a heading gains a backslash, which reading takes off again."""
    if MARK.decode() in text:
        text = re.sub(f"^{_BEFORE_LOOKALIKE}", r"\\", text, flags=re.MULTILINE)
    return text.encode("utf-8", "backslashreplace")


def messages(data: bytes) -> Iterator[Said]:
    headings = list(_HEADING.finditer(data))
    ends = [*(each.start() - BLANK for each in headings[1:]), len(data)]
    for match, end in zip(headings, ends, strict=False):
        text = data[match.end() + BLANK : end].decode("utf-8", "replace")
        if MARK.decode() in text:
            text = re.sub(rf"^\\{_BEFORE_LOOKALIKE}", "", text, flags=re.MULTILINE)
        yield Said(
            role=match["role"].decode(),
            time=match["time"].decode("ascii", "replace"),
            key=match["key"].decode(),
            start=match.start(),
            text=text,
        )


def exchange_starts(data: bytes) -> tuple[list[int], list[str]]:
    """Where each begins, and its time."""
    from stringzilla import Str

    first = _HEADING_AFTER_BREAK.search(data)
    if not first:
        return [], []
    starts, times = [first.start() + 1], [first["time"].decode("ascii", "replace")]
    find = Str(data).find
    is_answered = first["role"] == b"Assistant"
    at = first.end()
    while at := 1 + find(b"\n## User" if is_answered else b"\n## Assistant", at):
        if match := _HEADING.match(data, at):
            if is_answered:
                starts.append(at)
                times.append(match["time"].decode("ascii", "replace"))
            is_answered = not is_answered
    return starts, times


def line_start(data: bytes, offset: int) -> int:
    return data.rfind(b"\n", 0, offset) + 1


def line_end(data: bytes, offset: int) -> int:
    end = data.find(b"\n", offset)
    return end if end >= 0 else len(data)


def is_said(data: bytes, offset: int) -> bool:
    """Whether this place is in no heading."""
    return not _HEADING.match(data, line_start(data, offset))


class Conversation:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.name = os.path.basename(path).removesuffix(".md")
        self.starts, self.times = exchange_starts(data)

    def __len__(self) -> int:
        return len(self.starts)

    def exchange(self, number: int) -> Exchange:
        """The first has the number 1."""
        end = self.starts[number] - BLANK if number < len(self.starts) else len(self.data)
        return Exchange(number, self.times[number - 1], self.starts[number - 1], end)

    def around(self, offset: int) -> Exchange | None:
        """None for a place in a heading, or above the first."""
        number = bisect_right(self.starts, offset)
        return self.exchange(number) if number and is_said(self.data, offset) else None

    def said(self, exchange: Exchange) -> list[Said]:
        return list(messages(self.data[exchange.start : exchange.end]))

    def line_of(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1
