"""All that can be reached in a small graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping


def closure(starts: Iterable[str], onward: Mapping[str, Iterable[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    for id in pending:
        fresh = [other for other in onward.get(id, ()) if other not in found]
        pending += fresh
        found.update(fresh)
    return found
