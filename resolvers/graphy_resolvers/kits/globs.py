"""Matches paths against the patterns in project files, as the tools that own those files do.

No pattern can stall a build. wcmatch never backtracks over `*` or `**`. It does over extended
globs such as `+(a|b)`, so those stay off, and a pattern of absurd size matches nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache

_MAX_LENGTH = 500
_MAX_ALTERNATIVES = 64  # that the braces of one pattern may stand for


class Syntax(Enum):
    WILDCARDS = auto()  # only `*`, `?` and `**`, so `app/[id]` is a folder's name
    SHELL = auto()  # also `[a-z]` and `{apps,libs}`


def matches(pattern: str, path: str, syntax: Syntax, *, with_hidden: bool = False) -> bool:
    """A wildcard stands for a name that begins with a dot only `with_hidden`."""
    return len(pattern) <= _MAX_LENGTH and _matcher(pattern, syntax, with_hidden)(path)


def escaped(path: str) -> str:
    """A pattern in the `SHELL` syntax for just this path, such as `app/[id]`."""
    return re.sub(r"([*?[])", r"[\1]", path)


def fixed_start(pattern: str) -> str:
    """What all the paths that it matches begin with."""
    return re.split(r"[*?[{]", pattern, maxsplit=1)[0]


@lru_cache(maxsize=4096)
def _matcher(pattern: str, syntax: Syntax, with_hidden: bool) -> Callable[[str], bool]:
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException  # it has no public name

    flags = glob.GLOBSTAR | glob.FORCEUNIX
    if with_hidden:
        flags |= glob.DOTGLOB
    if syntax is Syntax.SHELL:
        flags |= glob.BRACE
    else:
        pattern = pattern.replace("[", r"\[")
    try:
        return glob.compile(pattern, flags=flags, limit=_MAX_ALTERNATIVES).match
    except (PatternLimitException, RecursionError):
        return lambda path: False
