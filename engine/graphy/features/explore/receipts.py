"""A receipt names what one reply held. A client that passes it back is not sent that again."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from graphy.store.home import Home, newest_first, replace

MOST_KEPT = 500
_SLACK = 50  # so that the folder is not tidied after every reply
_FOLDER, _SUFFIX = "receipts", ".receipt"
_HANDLE = re.compile(r"r[0-9a-f]{8}")


def digest(*content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]


def handle_of(digests: Iterable[str]) -> str:
    return f"r{digest(*sorted(digests))[:8]}"


class Receipts:
    def __init__(self, home: Home) -> None:
        self._home = home
        # On a read-only estate, receipts last as long as the process.
        self._unwritten: dict[str, set[str]] = {}

    def keep(self, digests: set[str]) -> None:
        handle = handle_of(digests)
        try:
            folder = self._home.aside(_FOLDER)
            path = folder / f"{handle}{_SUFFIX}"
            replace(path, " ".join(sorted(digests)).encode())
            os.utime(path)
        except OSError:
            self._unwritten = dict([*self._unwritten.items(), (handle, digests)][-MOST_KEPT:])
            return
        with suppress(OSError):
            if len(os.listdir(folder)) > MOST_KEPT + _SLACK:
                for entry in newest_first(folder, _SUFFIX)[MOST_KEPT:]:
                    os.unlink(entry.path)

    def held(self, handles: Sequence[str]) -> tuple[set[str], int]:
        """All that these receipts name, and how many of them are unknown."""
        held: set[str] = set()
        unknown = 0
        for handle in set(re.findall(r"[^\s,]+", " ".join(handles))):
            digests = self._read(handle.rstrip("."))
            if digests is None:
                unknown += 1
            else:
                held |= digests
        return held, unknown

    def _read(self, handle: str) -> set[str] | None:
        if _HANDLE.fullmatch(handle):
            path = self._home.path / _FOLDER / f"{handle}{_SUFFIX}"
            with suppress(OSError, ValueError):
                digests = set(path.read_text("ascii").split())
                if handle_of(digests) == handle:
                    return digests
        return self._unwritten.get(handle)
