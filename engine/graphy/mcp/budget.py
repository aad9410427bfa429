"""Keeps a reply within its tokens, and says what that cut."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence

from graphy.escaping import printable
from graphy.features.explore import tokens

DEFAULT, LEAST, MOST = 4000, 100, 20_000  # a client may refuse a reply of 25,000
_MOST_CHARACTERS_PER_TOKEN = 40
_LONGEST_LINE = 4000


def fitted(lines_of: Callable[[int], Sequence[str]], rows: int, budget: int) -> str:
    """`lines_of(n)` gives the reply with at most n rows in each of its lists, and `rows` is the longest list's size."""
    if _fits(whole := printable(lines_of(rows)), budget):
        return whole
    remedy = f"`tokens` raises that, up to {MOST}" if budget < MOST else "ask something narrower"
    note = f"Cut to fit {budget} tokens; {remedy}."
    if reply := _longest(lambda count: printable([*lines_of(count), note]), rows, budget):
        return reply
    lines = [
        line if len(line) < _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
        for line in lines_of(min(rows, 1))
    ]

    def first_lines(count: int) -> str:
        return printable([*lines[:count], f"({len(lines) - count:,} more lines)", note])

    return (
        _longest(first_lines, len(lines) - 1, budget)
        or _longest(lambda count: printable([f"{lines[0][:count]}…", note]), len(lines[0]), budget)
        or printable([note])
    )


def _fits(text: str, budget: int) -> bool:
    is_plain = (
        len(text) <= _MOST_CHARACTERS_PER_TOKEN * budget
        and max(map(len, text.split("\n"))) <= 2 * _LONGEST_LINE
    )
    return is_plain and tokens.fits(text, budget)


def _longest(reply_of: Callable[[int], str], most: int, budget: int) -> str | None:
    count = bisect_left(
        range(1, most + 1), True, key=lambda count: not _fits(reply_of(count), budget)
    )
    return reply if count and _fits(reply := reply_of(count), budget) else None
