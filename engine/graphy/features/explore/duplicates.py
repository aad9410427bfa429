"""Tells near-duplicates, so that a view does not pay twice for one idea.

A text is taken as its shingles, the runs of three tokens in it: `a = f(b)` has `a = f`, `= f (`,
`f ( b` and `( b )`. Two texts are alike if they share most of all their shingles.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

_LEAST_SHARED = 0.6
_TRIVIAL = 15  # with no more shingles than this, two texts may be alike by chance
_IGNORED = ("async", "await")  # a function and its asynchronous copy are one idea

Shingles = set[tuple[str, ...]]


def shingles_of(text: str) -> Shingles:
    tokens = [token for token in re.findall(r"\w+|[^\w\s]", text) if token not in _IGNORED]
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))


def first_alike(text: str, shingles_by_id: Iterable[tuple[str, Shingles]]) -> str | None:
    """The id of the first of these that is nearly the same as the text."""
    own = shingles_of(text)
    if len(own) <= _TRIVIAL:
        return None
    for id, other in shingles_by_id:
        shared = len(own & other)
        if shared >= _LEAST_SHARED * (len(own) + len(other) - shared):
            return id
    return None
