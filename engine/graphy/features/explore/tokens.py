"""Counts tokens as tiktoken does.

The vocabularies ship with graphy, since tiktoken would download its own.
"""

from __future__ import annotations

import gzip
from binascii import a2b_base64
from functools import cache
from itertools import count as from_zero
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiktoken import Encoding

DEFAULT_TOKENIZER = "o200k_base"
VOCABULARIES = Path(__file__).with_name("vocabularies")

# How each encoding splits text before it merges bytes. These are part of its definition;
# see vocabularies/LICENSE.
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PATTERNS = {
    "o200k_base": rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}"
    rf"|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    "cl100k_base": rf"'(?i:[sdmt]|ll|ve|re)|{_LEAD}+"
    r"\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
}


def count(text: str, tokenizer: str = DEFAULT_TOKENIZER) -> int:
    return len(_encoding(tokenizer).encode_ordinary(text))


def fits(text: str, budget: int) -> bool:
    """A token holds at least a byte, so a short text needs no vocabulary."""
    return len(text.encode()) <= budget or count(text) <= budget


@cache
def _encoding(name: str) -> Encoding:
    from tiktoken import Encoding

    fields = gzip.decompress((VOCABULARIES / f"{name}.tiktoken.gz").read_bytes()).split()
    tokens = fields[::2]  # each line is a token and its rank, in the order of the ranks
    ranks = dict(zip(map(a2b_base64, tokens), from_zero()))
    return Encoding(name, pat_str=PATTERNS[name], mergeable_ranks=ranks, special_tokens={})
