"""Keeps a reply within its tokens, and says what that cut."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence

from graphy.escaping import printable
from graphy.features.explore import tokens

DEFAULT = 4000
LEAST = 100
MOST = 20_000  # a client may refuse a reply of 25,000
_MOST_CHARACTERS_PER_TOKEN = 40
_LONGEST_LINE = 4000


def fitted(lines_with: Callable[[int], Sequence[str]], rows: int, budget: int) -> str:
    """The longest reply that fits. Of 900 dependents it may keep 31, and say `31 of 900`.

    `lines_with(n)` is the reply with at most n rows in each of its lists, and the longest list has
    `rows`. If one row is too many, lines go from the end, and then the first line's characters.
    """
    whole = printable(lines_with(rows))
    if fits(whole, budget):
        return whole
    remedy = f"`tokens` raises that, up to {MOST}" if budget < MOST else "ask something narrower"
    note = f"Cut to fit {budget} tokens; {remedy}."

    def first_rows(count: int) -> str:
        return printable([*lines_with(count), note])

    if reply := _longest(first_rows, rows, budget):
        return reply
    lines = [_clipped(line) for line in lines_with(min(rows, 1))]

    def first_lines(count: int) -> str:
        return printable([*lines[:count], f"({len(lines) - count:,} more lines)", note])

    def first_characters(count: int) -> str:
        return printable([f"{lines[0][:count]}…", note])

    return (
        _longest(first_lines, len(lines) - 1, budget)
        or _longest(first_characters, len(lines[0]), budget)
        or printable([note])
    )


def fits(text: str, budget: int) -> bool:
    # Counting is slow on a huge text, and far slower on a huge line.
    if len(text) > _MOST_CHARACTERS_PER_TOKEN * budget:
        return False
    if max(map(len, text.split("\n"))) > 2 * _LONGEST_LINE:
        return False
    return tokens.fits(text, budget)


def _clipped(line: str) -> str:
    return line if len(line) < _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


def _longest(reply_with: Callable[[int], str], most: int, budget: int) -> str | None:
    """The reply for the greatest count from 1 to `most` that fits, if any does."""
    counts = range(1, most + 1)
    count = bisect_left(counts, True, key=lambda each: not fits(reply_with(each), budget))
    if not count:
        return None
    reply = reply_with(count)
    return reply if fits(reply, budget) else None
