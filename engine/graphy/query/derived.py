"""What takes long to work out from the repo's rows, kept for later questions and processes.

It follows from the generation, and from any other files that were read on the way, such as a test
runner's settings. When one of those has changed, it is worked out again.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast
from weakref import WeakKeyDictionary

from graphy.query import conventions
from graphy.store import stamps
from graphy.store.generation import Generation
from graphy_producers import compression

if TYPE_CHECKING:
    from graphy.store.own import Own

Plain = TypeVar("Plain")  # of the types that `marshal` can store


class _Derived(NamedTuple):
    seen: stamps.Seen
    value: Any


_in_memory: WeakKeyDictionary[Generation, dict[str, _Derived]] = WeakKeyDictionary()


def derived(generation: Generation, name: str, work_out: Callable[[Own], Plain]) -> Plain:
    """`name` is that of its file in the estate's folder."""
    held = _in_memory.setdefault(generation, {})
    found = held.get(name) or _recall(generation, name)
    if not found or stamps.any_changed(generation.home, found.seen):
        found = _made(generation, name, work_out)
    held[name] = found
    return cast("Plain", found.value)


def _recall(generation: Generation, name: str) -> _Derived | None:
    made_of, seen, data = generation.home.recall(name) or ("", {}, b"")
    if made_of != generation.name:
        return None
    return _Derived(seen, marshal.loads(compression.decompress(data)))


def _made(generation: Generation, name: str, work_out: Callable[[Own], Any]) -> _Derived:
    from graphy.store.own import own_rows

    own = own_rows(generation)
    value = work_out(own)
    made = _Derived(dict(own.seen), value)
    if not conventions.has_failures():  # or the next process would not know to name them
        data = compression.compress(marshal.dumps(value))
        with suppress(OSError):
            generation.home.note(name, (generation.name, made.seen, data))
    return made
