"""The end of a conversation, and `reseed_tail.md`, which has that of the last answered one."""

from __future__ import annotations

import hashlib
import os
import re

from graphy.features.memory import archive
from graphy.features.memory.archive import Refusal
from graphy.features.memory.folders import TAIL

_TAIL_BYTES = 24_000
_MOST_TAIL_BYTES = 400_000
_FIRST_LINE = (
    rb"<!-- graphy tail (?P<format>\d{1,9}) sha256:(?P<digest>\w+)"
    rb" sessions/(?P<name>[\w-]+\.md) -->"
)
_ANSWER = b"\n## Assistant" + archive.MARK


def tail_of(path: str) -> bytes:
    """Whole messages from the end: the last answered exchange if possible, and some more."""
    with open(path, "rb") as stream:
        stream.seek(max(0, os.path.getsize(path) - _MOST_TAIL_BYTES))
        data = stream.read()
    starts = [match.start() + 1 for match in re.finditer(rb"\n## User <!-- graphy ", data)]
    if (last_answer := data.rfind(_ANSWER)) >= 0:
        starts = [start for start in starts if start < last_answer]
    if starts:
        recent = (start for start in starts if len(data) - start <= _TAIL_BYTES)
        return data[next(recent, starts[-1]) :]
    if last_answer >= 0:
        return data[data.find(_ANSWER) + 1 :]
    if archive.about(data).format:  # this is the whole file, and it has no message
        return b""
    # It is the end of one very long message, whose own heading was not read.
    return archive.heading("Assistant", time="-", key="0").lstrip() + data


def is_answered(tail: bytes) -> bool:
    """A conversation of only `/model` or `/clear` is not."""
    return _ANSWER in b"\n" + tail


def named(folder: str) -> str | None:
    """The conversation that the tail is of."""
    tail = os.path.join(folder, TAIL)
    first, _, content = archive.read(tail).partition(b"\n")
    if not first:
        return None
    match = re.fullmatch(_FIRST_LINE, first)
    digest = hashlib.sha256(content).hexdigest().encode()
    if not match or int(match["format"]) > archive.FORMAT or digest != match["digest"]:
        raise Refusal(f"{tail} does not match its hash; the next capture writes it anew")
    return os.path.join(folder, "sessions", match["name"].decode())


def is_behind(folder: str, path: str) -> bool:
    tail = os.path.join(folder, TAIL)
    try:
        return not named(folder) or os.stat(tail).st_mtime_ns < os.stat(path).st_mtime_ns
    except Refusal:
        return True


def update(folder: str, path: str) -> None:
    if is_answered(content := tail_of(path)):
        digest = hashlib.sha256(content).hexdigest()
        name = os.path.basename(path)
        first = f"<!-- graphy tail {archive.FORMAT} sha256:{digest} sessions/{name} -->\n"
        archive.write(os.path.join(folder, TAIL), first.encode() + content)
