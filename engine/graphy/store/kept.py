"""Kept walks: the hops of each answered walk, with the generation that it was answered from."""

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
    """How a node was reached. The least of equally long ways is taken, so a sure one wins."""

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


class Walk(NamedTuple):
    question: Question
    reached: Reached


def _name_of(question: Question) -> str:
    return f"{hashlib.sha256(ascii(tuple(question)).encode()).hexdigest()[:24]}{_SUFFIX}"


def _read(home: Home, name: str) -> Walk | None:
    if not (data := home.recall(f"{_FOLDER}/{name}")):
        return None
    question, hops = marshal.loads(zlib.decompress(data))
    return Walk(Question._make(question), {id: Hop._make(hop) for id, hop in hops.items()})


def recall(home: Home, question: Question) -> Reached | None:
    walk = _read(home, _name_of(question))
    return walk.reached if walk and walk.question == question else None


def keep(home: Home, question: Question, reached: Reached) -> None:
    """Does nothing where it cannot write. Makes room by dropping the oldest."""
    hops = {id: tuple(hop) for id, hop in reached.items()}
    data = zlib.compress(marshal.dumps((tuple(question), hops)), 1)
    with suppress(OSError):
        folder = home.aside(_FOLDER)
        if len(data) > MAX_BYTES:
            return
        size, count = len(data), 1
        for entry in newest_first(folder, _SUFFIX):
            size += entry.stat().st_size
            count += 1
            if size > MAX_BYTES or count > MAX_WALKS:
                os.unlink(entry.path)
        home.note(f"{_FOLDER}/{_name_of(question)}", data)


def every(home: Home) -> Iterator[Walk]:
    """Newest first."""
    entries = newest_first(home.path / _FOLDER, _SUFFIX)
    return filter(None, (_read(home, entry.name) for entry in entries))
