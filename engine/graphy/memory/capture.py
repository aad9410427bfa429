"""Adds to the archive what a transcript has gained, and keeps the newest tail.

The saved offset is only a hint. Each message has a key, and one that the archive holds is never added again, so a
capture can be lost, repeated or killed at any point.
"""

from __future__ import annotations

import hashlib
import json
import mmap
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from graphy.memory import archive
from graphy.memory.masking import masked
from graphy.memory.transcripts import USER, Message, Reader

TAIL, REFUSED = "reseed_tail.md", "refused.txt"
_BATCH_BYTES = 16_000_000
_TAIL_BYTES = 24_000
_MOST_TAIL_BYTES = 400_000
_LOCK_SECONDS = 20


class Refusal(Exception):
    """Why a transcript or a tail is not used."""


def capture(root: str, session: str, transcript: str) -> str:
    """Returns a warning, if there is one."""
    if transcript.endswith(".zst"):
        raise Refusal(f"{transcript} is compressed, and graphy reads plain JSON lines")
    if not os.path.isfile(transcript):
        raise Refusal(f"the transcript {transcript} does not exist")
    folder, name = prepare(root), file_name(session)
    path, hint = os.path.join(folder, "sessions", f"{name}.md"), os.path.join(folder, "offsets", f"{name}.json")
    with _locked(folder), open(transcript, "rb") as stream:
        reader, has_grown = _resumed(stream, hint, path), False
        waiting: list[Message] = []
        while lines := _whole_lines(stream):
            waiting += reader.read(lines)
            if reader.unreadable > max(1, reader.lines / 2):
                raise Refusal(f"{reader.unreadable:,} of {reader.lines:,} lines of {transcript} are not JSON records")
            if os.path.exists(path) or any(message.role == USER for message in waiting):
                has_grown |= _append(path, reader.agent, waiting)
                waiting = []
                _save_hint(stream, hint, path, reader)
        if not os.path.exists(path):
            if reader.lines:
                problem = "holds nothing that a user said" if reader.agent else "is in no format that graphy knows"
                raise Refusal(f"the transcript {transcript} {problem}")
            return ""
        if has_grown or _is_tail_behind(folder, path):
            _write_tail(folder, path)
        if reader.lines:
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(folder, REFUSED))
    return f"{reader.unreadable:,} lines of {transcript} could not be read" if reader.unreadable else ""


def prepare(root: str) -> str:
    folder = os.path.join(root, archive.FOLDER)
    os.makedirs(folder, 0o700, exist_ok=True)
    if not os.path.exists(ignore := os.path.join(folder, ".gitignore")):
        write(ignore, b"*\n")
    return folder


def file_name(session: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", session)[:80]
    return name if name == session else f"{name}-{hashlib.sha256(ascii(session).encode()).hexdigest()[:8]}"


def write(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(scratch := f"{path}.{os.getpid()}.tmp", "wb") as stream:
        stream.write(data)
    os.replace(scratch, path)


def tail_of(path: str) -> bytes:
    """Whole messages from the end of a conversation: the last exchange if that is at all possible, and some more."""
    with open(path, "rb") as stream:
        stream.seek(max(0, os.path.getsize(path) - _MOST_TAIL_BYTES))
        data = stream.read()
    starts = [m.start() + 1 for m in re.finditer(rb"\n## User <!-- graphy ", data)]
    recent = [start for start in starts if len(data) - start <= _TAIL_BYTES]
    if starts:
        return data[(recent or starts[-1:])[0] :]
    return (
        data[at + 1 :]
        if (at := data.find(b"\n## Assistant <!-- graphy ")) >= 0
        else archive.heading("Assistant", "-", "0")[2:] + data
    )


def read_tail(folder: str) -> tuple[str, bytes] | None:
    """The file of its conversation, and the tail."""
    first, _, content = archive.read(os.path.join(folder, TAIL)).partition(b"\n")
    if not first:
        return None
    match = re.fullmatch(rb"<!-- graphy tail (\d+) sha256:(\w+) (sessions/[\w-]+\.md) -->", first)
    if not match or int(match[1]) > archive.FORMAT or hashlib.sha256(content).hexdigest().encode() != match[2]:
        raise Refusal(f"{os.path.join(folder, TAIL)} does not match its hash; the next capture writes it anew")
    return match[3].decode(), content


def _write_tail(folder: str, path: str) -> None:
    content = tail_of(path)
    digest, name = hashlib.sha256(content).hexdigest(), os.path.basename(path)
    first = f"<!-- graphy tail {archive.FORMAT} sha256:{digest} sessions/{name} -->\n"
    write(os.path.join(folder, TAIL), first.encode() + content)


def _is_tail_behind(folder: str, path: str) -> bool:
    try:
        return not read_tail(folder) or os.stat(os.path.join(folder, TAIL)).st_mtime_ns < os.stat(path).st_mtime_ns
    except Refusal:
        return True


def _whole_lines(stream: IO[bytes]) -> list[bytes]:
    """A last line that is still being written is left for the next capture."""
    lines = stream.readlines(_BATCH_BYTES)
    if lines and not lines[-1].endswith(b"\n"):
        try:
            json.loads(lines[-1])
        except (ValueError, RecursionError):
            if stream.tell() > len(lines[-1]) or lines[-1].lstrip(b"\xef\xbb\xbf ").startswith(b"{"):
                stream.seek(-len(lines.pop()), os.SEEK_CUR)
    return lines


def _fingerprint(stream: IO[bytes], offset: int) -> str:
    """Of the bytes at both ends of what has been read. It leaves the stream at the offset."""
    stream.seek(0)
    start = stream.read(min(offset, 4096))
    stream.seek(max(0, offset - 4096))
    return hashlib.sha256(start + stream.read(min(offset, 4096))).hexdigest()


def _resumed(stream: IO[bytes], hint: str, path: str) -> Reader:
    with suppress(OSError, ValueError, LookupError, TypeError):
        state: dict[str, Any] = json.loads(archive.read(hint))
        if state["archived"] <= os.path.getsize(path) and state["fingerprint"] == _fingerprint(stream, state["offset"]):
            return Reader(state)
    stream.seek(0)
    return Reader({})


def _save_hint(stream: IO[bytes], hint: str, path: str, reader: Reader) -> None:
    offset, state = stream.tell(), reader.state
    if last := reader.last:
        state["last"] = last._replace(text=masked(last.text))
    state |= {"offset": offset, "fingerprint": _fingerprint(stream, offset), "archived": os.path.getsize(path)}
    write(hint, json.dumps(state).encode())


def _append(path: str, agent: str, messages: list[Message]) -> bool:
    if not os.path.exists(path) or not os.path.getsize(path):
        write(path, archive.opening(agent))
    pieces = []
    with open(path, "r+b") as stream:
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as held:
            if archive.about(held[:200])[0] > archive.FORMAT:
                raise Refusal(f"{path} is from a later graphy; upgrade this one")
            keys = set(re.findall(rb" <!-- graphy \S+ (\w+) -->\n", held)) if len(messages) > 8 else None
            last_at = max(
                held.rfind(f"\n## {role} <!-- graphy ".encode(), max(0, len(held) - 8_000_000))
                for role in ("User", "Assistant")
            )
            last_heading, _, last_body = (
                held[max(0, last_at) + 1 :].partition(b"\n") if last_at >= 0 else (b"", b"", b"")
            )
            for message in {message.key: message for message in messages}.values():
                ending = f" {message.key} -->".encode()
                if last_heading.endswith(ending):  # it has grown, or a capture was killed while writing it
                    whole = b"\n" + archive.body(masked(message.text))
                    pieces.append(
                        whole[len(last_body) :]
                        if whole.startswith(last_body)
                        else b""
                        if whole in last_body
                        else b"\n" + whole
                    )
                elif not (message.key.encode() in keys if keys is not None else held.find(ending + b"\n") >= 0):
                    pieces += [
                        archive.heading(message.role, _time(message.time), message.key),
                        archive.body(masked(message.text)),
                    ]
        if data := b"".join(pieces):
            stream.seek(0, os.SEEK_END)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
    return bool(data)


def _time(given: str) -> str:
    """In UTC, to the second. Where the transcript has no time, that of the capture."""
    if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", given):
        return f"{given[:19]}Z"
    with suppress(ValueError, OverflowError):
        if given:
            from datetime import UTC, datetime

            return datetime.fromisoformat(given).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """The system's own lock, since `filelock` takes longer to import than a capture takes."""
    deadline = time.monotonic() + _LOCK_SECONDS
    with open(os.path.join(folder, "lock"), "ab") as lock:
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
