"""The regular expressions in a repo's code and settings, as far as they are safe to run.

Python's matcher backtracks, so one such as `(a+)+$` could stall a build.
"""

from __future__ import annotations

import re
import warnings
from functools import lru_cache

_MAX_LENGTH = 200
_MAX_REPEATS = 3
_MAX_CHOICES = 10
_ESCAPE_OR_SET = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]")
_OPENING_OF_GROUP = re.compile(r"\(\?")
_REPEATED_GROUP = re.compile(r"\)[*+{]")


@lru_cache(maxsize=1024)
def compiled(expression: str) -> re.Pattern[str] | None:
    """None for one that could take long, or that Python cannot read."""
    if len(expression) > _MAX_LENGTH:
        return None
    bare = _OPENING_OF_GROUP.sub("(", _ESCAPE_OR_SET.sub("x", expression))
    repeats, choices = sum(map(bare.count, "*+{")), sum(map(bare.count, "?|"))
    if repeats > _MAX_REPEATS or choices > _MAX_CHOICES or _REPEATED_GROUP.search(bare):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(expression)
    except (re.error, OverflowError):
        return None
