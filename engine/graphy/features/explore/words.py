"""From code and from questions to the same search terms."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise
from threading import get_ident
from typing import Any

from snowballstemmer import stemmer

IDENTIFIER = re.compile(r"\w+")
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts that are searched by pairs of characters
_PART = re.compile(rf"[{_UNSPACED}]|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_{_UNSPACED}]+|\d+")
_WHOLE = "="
_PAIR_WEIGHT, _WHOLE_WEIGHT = 0.5, 0.2  # beside a word
_LONGEST = 200  # a longer run of letters is data
_FILLER = frozenset(
    "a about after all also an and any are as at be been before being but by can code could did do does doing done "  # noqa: SIM905
    "for from had has have how i if in instead into is it its just me more my no not now of on only or our out self "
    "should so some than that the their them then there these they this those to up use used uses using via was we "
    "were what when where whether which while who why will with without work works would you your".split()
)


@lru_cache(maxsize=8)
def _stemmer(thread: int) -> Any:
    """PyStemmer's where that is installed, and else the same algorithm in Python. Neither can be shared."""
    return stemmer("english")


def parts_of(identifier: str) -> list[str]:
    return (
        [part.casefold() for part in _PART.findall(identifier)]
        if len(identifier) <= _LONGEST
        else []
    )


def terms_of(identifier: str) -> tuple[list[str], list[str]]:
    """Its parts, and each two neighbours as one word, so that `keep_alive` meets `keepalive` and "keep alive"."""
    parts = parts_of(identifier)
    return _stems([part for part in parts if _is_telling(part)]), _stems(
        [a + b for a, b in pairwise(parts)]
    )


def whole_name(name: str) -> str:
    """A term that only a definition of just this name holds."""
    return _WHOLE + _stems(["".join(parts_of(name))])[0]


def query_terms(query: str) -> dict[str, float]:
    """Each term with its weight. Filler words count only in a query that has no others."""
    words = IDENTIFIER.findall(query)
    words = [word for word in words if word.casefold() not in _FILLER] or words
    parts = [part for word in words for part in parts_of(word)]
    pairs = [a + b for a, b in pairwise(parts)]
    singles = [part for part in parts if _is_telling(part) and part not in _FILLER] or parts
    terms = dict.fromkeys(_stems(pairs), _PAIR_WEIGHT) | dict.fromkeys(_stems(singles), 1.0)
    return terms | {_WHOLE + term: _WHOLE_WEIGHT for term in terms}


def _is_telling(part: str) -> bool:
    return len(part) > 2 if part.isdigit() else len(part) > 1 or not part.isascii()


def _stems(words: list[str]) -> list[str]:
    stems: list[str] = _stemmer(get_ident()).stemWords(words)
    return stems
