"""Kept walks: the hops of each answered walk, with the generation that it was answered from."""

from __future__ import annotations

import hashlib
import marshal
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from graphy.store.home import Home, newest_first

MAX_WALKS = 100
MAX_BYTES = 5_000_000
_FOLDER, _SUFFIX = "traversals", ".walk"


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


def _name_of(question: Question) -> str:
    return f"{hashlib.sha256(ascii(tuple(question)).encode()).hexdigest()[:24]}{_SUFFIX}"


def _read(home: Home, name: str) -> tuple[Question, Reached] | None:
    if not (data := home.recall(f"{_FOLDER}/{name}")):
        return None
    question, hops = marshal.loads(zlib.decompress(data))
    return Question._make(question), {id: Hop._make(hop) for id, hop in hops.items()}


def recall(home: Home, question: Question) -> Reached | None:
    found = _read(home, _name_of(question))
    return found[1] if found and found[0] == question else None


def keep(home: Home, question: Question, reached: Reached) -> None:
    """Does nothing where it cannot write. Makes room by dropping the oldest."""
    hops = {id: tuple(hop) for id, hop in reached.items()}
    data = zlib.compress(marshal.dumps((tuple(question), hops)), 1)
    with suppress(OSError):
        folder = home.aside(_FOLDER)
        if len(data) > MAX_BYTES:
            return
        size = len(data)
        for count, entry in enumerate(newest_first(folder, _SUFFIX), 2):
            if (size := size + entry.stat().st_size) > MAX_BYTES or count > MAX_WALKS:
                os.unlink(entry.path)
        home.note(f"{_FOLDER}/{_name_of(question)}", data)


def every(home: Home) -> Iterator[tuple[Question, Reached]]:
    """Newest first."""
    entries = newest_first(home.path / _FOLDER, _SUFFIX)
    return filter(None, (_read(home, entry.name) for entry in entries))
