"""Kept walks: the hops of each answered walk, with the generation that it was answered from."""

from __future__ import annotations

import hashlib
import marshal
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graphy.store.home import Home, newest_first, replace

MAX_WALKS = 100
MAX_BYTES = 5_000_000
_FORMAT = 1
_FOLDER = "traversals"


class Hop(NamedTuple):
    """How a node was reached. Of several ways of one length the least is taken, so a sure one wins."""

    is_uncertain: bool
    via: str
    edge_type: str
    file: str
    line: int
    through: str
    hop: int


Reached = dict[str, Hop]


class Question(NamedTuple):
    verb: str
    seeds: tuple[str, ...]
    target: str | None
    depth: int | None
    generation: str


def _folder(home: Home) -> Path:
    return home.path / _FOLDER


def _path(home: Home, question: Question) -> Path:
    return _folder(home) / f"{hashlib.sha256(ascii(tuple(question)).encode()).hexdigest()[:24]}.walk"


def _read(path: Path) -> tuple[Question, Reached] | None:
    with suppress(OSError, zlib.error, ValueError, EOFError, TypeError):
        version, question, hops = marshal.loads(zlib.decompress(path.read_bytes()))
        if version == _FORMAT:
            return Question._make(question), {id: Hop._make(hop) for id, hop in hops.items()}
    return None


def recall(home: Home, question: Question) -> Reached | None:
    found = _read(_path(home, question))
    return found[1] if found and found[0] == question else None


def keep(home: Home, question: Question, reached: Reached) -> None:
    """Does nothing where it cannot write. Makes room by dropping the oldest."""
    hops = {id: tuple(hop) for id, hop in reached.items()}
    data = zlib.compress(marshal.dumps((_FORMAT, tuple(question), hops)), 1)
    with suppress(OSError):
        home.aside(_FOLDER)
        if len(data) > MAX_BYTES:
            return
        size = len(data)
        for count, entry in enumerate(newest_first(_folder(home), ".walk"), 2):
            if (size := size + entry.stat().st_size) > MAX_BYTES or count > MAX_WALKS:
                os.unlink(entry.path)
        replace(_path(home, question), data)


def every(home: Home) -> Iterator[tuple[Question, Reached]]:
    """Newest first."""
    return filter(None, (_read(Path(entry.path)) for entry in newest_first(_folder(home), ".walk")))
