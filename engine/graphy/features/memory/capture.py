"""Adds to the archive what a transcript has gained, and keeps the newest tail.

The saved offset is only a hint. Each message has a key, and one that the archive holds is never
added again, so a capture can be lost, repeated or killed at any point.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from graphy.features.memory import appending, archive, folders, tails
from graphy.features.memory.archive import Refusal
from graphy.features.memory.masking import masked
from graphy.features.memory.ownership import Checkout
from graphy.features.memory.records import ASSISTANT, USER
from graphy.features.memory.transcripts import Message, Reader

_BATCH_BYTES = 16_000_000
_LOCK_SECONDS = 20
_FINGERPRINT_BYTES = 4096
NAME_TAKEN = "_"  # added to a conversation's name while a file that came with the repo has it


def capture(root: str, session: str, transcript: str, last_answer: str = "") -> str:
    """Returns a warning, if there is one. The transcript may still lack the `last_answer`."""
    if transcript.endswith(".zst"):
        raise Refusal(f"{transcript} is compressed, and graphy reads plain JSON lines")
    if not os.path.isfile(transcript):
        raise Refusal(f"the transcript {transcript} does not exist")
    folder = folders.prepare(root)
    with _locked(folder), open(transcript, "rb") as stream:
        conversation = _Conversation(root, folder, session, stream)
        _add_new_lines(conversation, stream, transcript)
        reader = conversation.reader
        if last_answer.strip():
            answer = masked(last_answer)
            if not _ends_with_answer(reader, answer):
                conversation.add([], answer)
        if not os.path.exists(conversation.path):
            return ""
        if conversation.has_grown or tails.is_behind(folder, conversation.path):
            tails.update(folder, conversation.path)
        if reader.lines:
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(folder, folders.REFUSED))
    if reader.unreadable:
        return f"{reader.unreadable:,} lines of {transcript} could not be read"
    return ""


def _add_new_lines(conversation: _Conversation, stream: IO[bytes], transcript: str) -> None:
    """A new conversation gets a file only once the user has said something."""
    reader = conversation.reader
    waiting: list[Message] = []
    while lines := _whole_lines(stream):
        waiting += reader.read(lines)
        if reader.unreadable > max(1, reader.lines / 2):
            counts = f"{reader.unreadable:,} of {reader.lines:,}"
            raise Refusal(f"{counts} lines of {transcript} are not JSON records")
        if os.path.exists(conversation.path) or any(each.role == USER for each in waiting):
            conversation.add(waiting)
            waiting = []
    if os.path.exists(conversation.path):
        return
    if reader.lines and (not reader.agent or reader.has_unknown_messages):
        raise Refusal(f"the transcript {transcript} is in no format that graphy knows")
    if waiting:
        raise Refusal(f"the transcript {transcript} holds nothing that a user said")


def file_name(session: str) -> str:
    """The session's id if that is safe, and else a safe likeness with a digest of it."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", session)[:80]
    if name == session:
        return name
    return f"{name}-{hashlib.sha256(ascii(session).encode()).hexdigest()[:8]}"


class _Conversation:
    """The file of one session, and the hint of how far its transcript has been read."""

    def __init__(self, root: str, folder: str, session: str, transcript: IO[bytes]) -> None:
        self._transcript = transcript
        self.has_grown = False
        name = file_name(session)
        while True:
            self.path = os.path.join(folder, folders.SESSIONS, f"{name}.md")
            self._hint = os.path.join(folder, folders.OFFSETS, f"{name}.json")
            state = self._saved()
            # Only the user has this transcript, so a hint that fits it is theirs.
            if state or not os.path.lexists(self.path) or folders.is_own(Checkout(root), self.path):
                break
            name += NAME_TAKEN
        self._is_claimed = bool(state.get("claimed"))
        self.reader = self._resumed(state)

    def add(self, messages: list[Message], early_answer: str = "") -> None:
        if not os.path.exists(self.path) or not os.path.getsize(self.path):
            archive.write(self.path, archive.opening(self.reader.agent or "an agent"))
        try:
            self.has_grown |= appending.append(self.path, messages, early_answer)
        finally:
            if not self._is_claimed:
                folders.claim(self.path)
        # The register knows a file by its first heading, which may yet go if it is an early
        # answer's.
        self._is_claimed = self.reader.last is not None
        offset = self._transcript.tell()
        state = self.reader.state | {
            "offset": offset,
            "fingerprint": _fingerprint(self._transcript, offset),
            "archived": os.path.getsize(self.path),
            "claimed": self._is_claimed,
        }
        archive.write(self._hint, json.dumps(state).encode())

    def _saved(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
            state: dict[str, Any] = json.loads(archive.read(self._hint))
            is_plain_file = os.path.isfile(self.path) and not os.path.islink(self.path)
            offset = state["offset"]
            fits = offset > 0 and state["fingerprint"] == _fingerprint(self._transcript, offset)
            if is_plain_file and fits:
                return state
        return {}

    def _resumed(self, state: dict[str, Any]) -> Reader:
        """From the start, unless the file is as the last capture left it."""
        with suppress(OSError, LookupError, TypeError):
            if state["archived"] == os.path.getsize(self.path):
                reader = Reader(state)
                self._transcript.seek(state["offset"])
                return reader
        self._transcript.seek(0)
        return Reader({})


def _ends_with_answer(reader: Reader, answer: str) -> bool:
    last = reader.last
    return bool(last and last.role == ASSISTANT and appending.ends_with(last.text, answer))


def _whole_lines(stream: IO[bytes]) -> list[bytes]:
    """Whatever ends them. A last line that is still being written is left for the next capture."""
    lines = stream.readlines(_BATCH_BYTES)
    if any(b"\r" in line for line in lines):
        lines = b"".join(lines).splitlines(keepends=True)
    if lines and not lines[-1].endswith((b"\n", b"\r")):
        try:
            json.loads(lines[-1])
        except (ValueError, RecursionError):
            is_only_line = stream.tell() <= len(lines[-1])
            looks_like_json = lines[-1].lstrip(b"\xef\xbb\xbf ").startswith(b"{")
            if looks_like_json or not is_only_line:
                stream.seek(-len(lines.pop()), os.SEEK_CUR)
    return lines


def _fingerprint(stream: IO[bytes], offset: int) -> str:
    """Of the bytes at both ends of what has been read. It leaves the stream at the offset."""
    stream.seek(0)
    start = stream.read(min(offset, _FINGERPRINT_BYTES))
    stream.seek(max(0, offset - _FINGERPRINT_BYTES))
    return hashlib.sha256(start + stream.read(min(offset, _FINGERPRINT_BYTES))).hexdigest()


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """The system's own lock, since `filelock` takes longer to import than a capture takes."""
    deadline = time.monotonic() + _LOCK_SECONDS
    with open(os.path.join(folder, folders.LOCK), "ab") as lock:
        while not _try_lock(lock.fileno()):
            if time.monotonic() > deadline:
                raise Refusal("another capture has not finished; the next one will catch up")
            time.sleep(0.01)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
