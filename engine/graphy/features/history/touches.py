"""Which of today's definitions each commit changed.

Each definition's lines are followed back through the diffs, as `git log -L` does for one. No old version is parsed,
and a definition keeps its past when it or its file is renamed.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from graphy.features.history.log import Commit, Diffs, FileChange, Hunk


class Span(NamedTuple):
    id: str
    first: int
    last: int


Files = dict[
    str, list[Span] | None
]  # by their path at some commit; a file that is absent here is as it is today
WHOLE_FILE = 10**9


def touches(
    commits: list[Commit],
    diffs: Diffs,
    uncommitted: list[FileChange],
    spans_of: Callable[[str], list[Span]],
) -> Iterator[tuple[str, str]]:
    """Each commit with each id. `spans_of` gives a file's module first, with `WHOLE_FILE` as its last line."""

    def before(files: Files, changes: list[FileChange], touched: set[str]) -> Files:
        earlier: Files = {}
        for old, new, hunks in changes:
            spans = files[new] if new in files else spans_of(new)
            earlier.setdefault(new, None)
            if spans:
                touched.update(_touched(spans, hunks) if hunks else [spans[0].id])
            if old:
                earlier[old] = spans and _moved_back(spans, hunks)
        return files | earlier if earlier else files

    # Where branches meet, the way with the fewest turns into a merged branch has lost the least.
    states = {commit.sha: (0, before({}, uncommitted, set())) for commit in commits[:1]}
    for commit in commits:
        turns, files = states.pop(commit.sha)
        for side, parent in enumerate(commit.parents or [""]):
            touched: set[str] = set()
            state = before(files, diffs.get(f"{commit.sha} {parent}".strip(), []), touched)
            if len(commit.parents) < 2:
                yield from ((commit.sha, id) for id in sorted(touched))
            if parent not in states or turns + bool(side) < states[parent][0]:
                states[parent] = (turns + bool(side), state)


def _touched(spans: list[Span], hunks: list[Hunk]) -> Iterator[str]:
    """What holds a changed member is not changed by that alone."""
    for _, old_count, start, count, opens_inside in hunks:
        if count:
            hit = [span for span in spans if span.first < start + count and start <= span.last]
        else:  # lines were only removed, after this one
            hit = [span for span in spans if span.first <= start < span.last + opens_inside]
        for span in hit:
            is_new = (
                not old_count
                and start <= span.first
                and min(span.last, start + count) < start + count
            )
            inner = (
                other
                for other in hit
                if other is not span and span.first <= other.first and other.last <= span.last
            )
            if is_new or not any(other[1:] != span[1:] for other in inner):
                yield span.id


def _moved_back(spans: list[Span], hunks: list[Hunk]) -> list[Span]:
    starts = [start + (not count) for _, _, start, count, _ in hunks]
    shifts = list(accumulate(old_count - count for _, old_count, _, count, _ in hunks))

    def place(line: int, is_last: bool) -> tuple[int, int | None]:
        """Where the line was, and the hunk that it lies in, if any."""
        at = bisect_right(starts, line) - 1
        if at < 0:
            return line, None
        old_start, old_count, start, count, _ = hunks[at]
        if line >= starts[at] + count:
            return line + shifts[at], None
        if old_count == count:
            return old_start + line - start, None
        return (old_start + max(old_count - 1, 0) if is_last else old_start + (not old_count)), at

    moved = spans[:1]
    for id, first, last in spans[1:]:
        (was_first, opening), (was_last, closing) = place(first, False), place(last, True)
        is_in_rewrite = (
            opening is not None
            and opening == closing
            and max(hunks[opening][1:4:2]) > 3 * (last - first + 2)
        )
        if was_first <= was_last and not is_in_rewrite:
            moved.append(Span(id, was_first, was_last))
    return moved
