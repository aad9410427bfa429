"""Adds messages to a conversation's file: whole, and each once.

An agent can report its last answer before its transcript has it. That answer is written at once as
an *early* one, and gives way to the transcript's when that comes. Nothing else in a file is ever
taken back.
"""

from __future__ import annotations

import mmap
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from graphy.features.memory import archive
from graphy.features.memory.archive import Refusal, Said
from graphy.features.memory.records import ASSISTANT, USER
from graphy.features.memory.transcripts import Message

_EARLY_KEY = "early"
_FEW_MESSAGES = 8  # which are sooner looked for one by one
_LONGEST_HEADING = 200  # bytes
# What a capture leaves if it is killed while it writes a heading.
_HEADING_FRAGMENT = rb"\n\n?|\n\n#{1,2}|\n\n## \w*|\n\n## (?:User|Assistant) (?:<[^\n]*)?"


class _Edit(NamedTuple):
    """The file is to end with `data`, from this offset."""

    offset: int
    data: bytes


def append(path: str, messages: Sequence[Message], early_answer: str = "") -> bool:
    """Returns whether the file has changed."""
    with open(path, "r+b", buffering=0) as stream:
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as held:
            if archive.about(held[:_LONGEST_HEADING]).format > archive.FORMAT:
                raise Refusal(f"{path} is from a later graphy; upgrade this one")
            edit = _edit(held, messages, early_answer)
            replaced = held[edit.offset :]
        if edit.data == replaced:
            return False
        try:
            _write(stream, edit)
        except OSError:  # such as a full disk, which still has room for what was there
            _write(stream, _Edit(edit.offset, replaced))
            raise
    return True


def ends_with(text: str, answer: str) -> bool:
    """Blanks aside: a hook's input and a transcript may join a reply's pieces differently."""
    return _squeezed(text).endswith(_squeezed(answer))


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _write(stream: IO[bytes], edit: _Edit) -> None:
    stream.seek(edit.offset)
    left = memoryview(edit.data)
    while left:
        left = left[stream.write(left) :]
    stream.truncate()
    os.fsync(stream.fileno())


def _edit(held: mmap.mmap, messages: Sequence[Message], early_answer: str) -> _Edit:
    end = len(held)  # of what is settled, which an early answer is not
    last = _last_message(held, end)
    early = None
    if last and last.key.startswith(_EARLY_KEY):
        early = last
        end = early.start - archive.BLANK
        last = _last_message(held, end)
    by_key = {message.key: message for message in messages}
    grown = by_key.get(last.key) if last else None
    new = _not_held(held, [message for message in by_key.values() if message is not grown])
    if not last:
        ending = _without_fragment(held, end)
    elif grown:
        ending = _completed(held, last, end, grown)
    else:
        ending = _Edit(end, b"")

    pieces = [_written(message) for message in new]
    arrived = [grown, *new] if grown and ending.data else new
    answers = [each.text for each in arrived if each.role == ASSISTANT]
    if early and not any(ends_with(answer, early.text) for answer in answers):
        pieces.insert(_place_of(early, last, new), held[end:])
    is_repeated = early and not new and ends_with(early.text, early_answer)
    if early_answer and not is_repeated:
        key = f"{_EARLY_KEY}{len(held):x}"
        pieces.append(_written(Message(ASSISTANT, early_answer, time="", key=key)))
    return _Edit(ending.offset, b"".join([ending.data, *pieces]))


def _without_fragment(held: mmap.mmap, end: int) -> _Edit:
    last_bytes = held[max(0, end - _LONGEST_HEADING) : end]
    fragment = re.search(rb"(?:%s)\Z" % _HEADING_FRAGMENT, last_bytes)
    return _Edit(end - len(fragment[0]) if fragment else end, b"")


def _last_message(held: mmap.mmap, end: int) -> Said | None:
    before = end
    while (at := held.rfind(archive.MARK, 0, before)) >= 0:
        before = held.rfind(b"\n", 0, at) + 1
        if archive.is_heading(held[before : min(end, before + _LONGEST_HEADING)]):
            return next(archive.messages(held[before:end]))._replace(start=before)
    return None


def _not_held(held: mmap.mmap, messages: list[Message]) -> list[Message]:
    if len(messages) <= _FEW_MESSAGES:
        messages = [each for each in messages if held.find(f" {each.key} -->\n".encode()) < 0]
        if held.find(b"-->\r", 0, _LONGEST_HEADING) < 0:  # no editor has changed the line ends
            return messages
    keys = set(re.findall(rb" <!-- graphy \S{1,40} (\w{1,40}) -->\r?\n", held))
    return [each for each in messages if each.key.encode() not in keys]


def _completed(held: mmap.mmap, last: Said, end: int, message: Message) -> _Edit:
    """Brings the file's last message up to date.

    It may have grown, or a capture may have been killed within it or within the next heading.
    """
    written = held[held.find(b"-->", last.start) + len(b"-->") : end]
    whole = b"\n\n" + archive.body(message.text)
    if whole.startswith(written):
        return _Edit(end, whole[len(written) :])
    if written.startswith(whole) and re.fullmatch(_HEADING_FRAGMENT, written[len(whole) :]):
        return _Edit(end - len(written) + len(whole), b"")
    # What is written may be longer, masked by other rules, or have other line ends.
    is_reply_changed = message.reply and _squeezed(message.text) not in _squeezed(last.text)
    return _Edit(end, whole if is_reply_changed else b"")


def _place_of(early: Said, before: Said | None, new: list[Message]) -> int:
    """Where an early answer goes among new messages: after the rest of its own turn."""
    has_its_prompt = before and before.role == USER
    for place, message in enumerate(new):
        if message.role == USER and (has_its_prompt or _time(message.time) > early.time):
            return place
    return len(new)


def _written(message: Message) -> bytes:
    heading = archive.heading(message.role, _time(message.time), message.key)
    return heading + archive.body(message.text)


def _time(given: str) -> str:
    """In UTC, to the second. Where the transcript has no time, that of the capture."""
    if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", given):
        return f"{given[:19]}Z"
    with suppress(ValueError, OverflowError):
        if given:
            from datetime import UTC, datetime

            return datetime.fromisoformat(given).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
