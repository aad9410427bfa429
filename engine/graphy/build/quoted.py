"""Picks out the strings of a source file, so that a name in one can be found as a lead.

It reads comments and quotes as the language's `Quoting` says, and builds no tree. So it may take
some code for a string, as after an apostrophe in JSX. That costs a needless lead, never an edge.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from graphy.store import mentions
from graphy.store.mentions import Piece
from graphy_resolvers.plugins.spelling import Quoting

_SHORTEST, _LONGEST = 3, 20_000  # with its quotes. A longer one is data
_LOOK_BEHIND = 120
_GOES_ON = ("(", ",", "[", "{", "=", "+", "\\")
_BEFORE_SPECIFIER = ("from", "import", "import(", "require(")


def strings_in(text: str, quoting: Quoting) -> Iterator[Piece]:
    if not quoting.quotes:
        return
    line, counted = 1, 0
    for match in _pattern(quoting).finditer(text):
        start, end = match.span()
        string = match[0]
        if not string.startswith(quoting.quotes) or not _SHORTEST <= end - start <= _LONGEST:
            continue
        line += text.count("\n", counted, start)
        counted = start
        before = text[max(0, start - _LOOK_BEHIND) : start]
        code = before.rstrip("bBfFrRuU$@").rstrip(" \t")
        marks = ""
        if not code or code.endswith("\n"):
            if code.rstrip().endswith(_GOES_ON):
                marks = mentions.CONTINUES
            elif quoting.has_docstrings and string[0] * 3 == string[:3] and ">>>" not in string:
                continue
        elif before.rstrip().endswith(_BEFORE_SPECIFIER):
            marks = mentions.SPECIFIER
        if "{" in string and (string[0] == "`" or before.endswith(("f", "F", "fr", "rf", "$"))):
            marks += mentions.HAS_HOLES
        yield Piece(line, marks, string)


@cache
def _pattern(quoting: Quoting) -> re.Pattern[str]:
    """Whatever opens is taken to its end, closed or not, so no text is scanned twice."""
    strings = []
    for quote in quoting.quotes:
        mark = re.escape(quote[0])
        if len(quote) > 1:
            strings.append(rf"{quote}(?:[^{mark}\\]++|\\.|{mark}(?!{quote[1:]}))*+(?:{quote})?")
        elif quote in quoting.spanning_lines:
            strings.append(rf"{mark}(?:[^{mark}\\]++|\\.)*+{mark}?")
        else:
            strings.append(rf"{mark}(?:[^{mark}\\\n]++|\\.)*+{mark}?")
    return re.compile("|".join([*quoting.comments, *strings]), re.DOTALL)
