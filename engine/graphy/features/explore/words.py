"""Turns code and questions into the same search terms.

`keepAliveHeaders` has the parts keep, alive and headers. Its terms are their stems, and the stems
of each two neighbours joined: so it meets both `keepalive` and the words "keep alive".
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise
from threading import get_ident
from typing import Any

from snowballstemmer import stemmer

IDENTIFIER = re.compile(r"\w+")
# Scripts without spaces, which are searched by pairs of characters.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PART = re.compile(rf"[{_UNSPACED}]|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_{_UNSPACED}]+|\d+")
_WHOLE = "="  # begins a term that stands for a whole name
_PAIR_WEIGHT, _WHOLE_WEIGHT = 0.5, 0.2  # where a word weighs 1
_LONGEST = 200  # a longer run of letters is data
_FILLER_WORDS = """
a about after all also an and any are as at be been before being but by can code could did do
does doing done for from had has have how i if in instead into is it its just me more my no not
now of on only or our out self should so some than that the their them then there these they
this those to up use used uses using via was we were what when where whether which while who why
will with without work works would you your
"""
_FILLER = frozenset(_FILLER_WORDS.split())


@lru_cache(maxsize=8)
def _stemmer(thread: int) -> Any:
    """One for each thread, since a stemmer has state. It is PyStemmer's, if that is installed."""
    return stemmer("english")


def parts_of(identifier: str) -> list[str]:
    if len(identifier) > _LONGEST:
        return []
    return [part.casefold() for part in _PART.findall(identifier)]


def terms_of(identifier: str) -> list[str]:
    parts = parts_of(identifier)
    return _stems([*filter(_is_telling, parts), *_pairs(parts)])


def whole_name(name: str) -> str:
    """A term that only a definition of just this name holds."""
    return _WHOLE + _stems(["".join(parts_of(name))])[0]


def query_terms(query: str) -> dict[str, float]:
    """Each term with its weight. Filler words count only in a query that has no others."""
    words = IDENTIFIER.findall(query)
    words = [word for word in words if word.casefold() not in _FILLER] or words
    parts = [part for word in words for part in parts_of(word)]
    singles = [part for part in parts if _is_telling(part) and part not in _FILLER] or parts
    terms = dict.fromkeys(_stems(_pairs(parts)), _PAIR_WEIGHT)
    terms |= dict.fromkeys(_stems(singles), 1.0)
    return terms | {_WHOLE + term: _WHOLE_WEIGHT for term in terms}


def _pairs(parts: list[str]) -> list[str]:
    return [first + second for first, second in pairwise(parts)]


def _is_telling(part: str) -> bool:
    """`404` and `id` say something; `2` and `x` do not."""
    if part.isdigit():
        return len(part) > 2
    return len(part) > 1 or not part.isascii()


def _stems(words: list[str]) -> list[str]:
    stems: list[str] = _stemmer(get_ident()).stemWords(words)
    return stems
