"""Which of today's definitions each commit changed.

Say `total` is at lines 10-14 today. The newest commit added 3 lines at the top of its file: that
does not touch `total`, which before it was at 7-11. The commit before changed line 9, so it did.

Each definition's lines are followed back in this way, as `git log -L` does for one. No old version
is parsed, and a definition keeps its past when it or its file is renamed.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from graphy.features.history.log import Commit, Diffs, pair_of
from graphy.features.history.patches import FileChange, Hunk

WHOLE_FILE = 10**9  # a module's last line
_REWRITE = 3  # in a hunk so many times its size, a definition cannot be told from the rest


class Span(NamedTuple):
    id: str
    first: int
    last: int


class Touch(NamedTuple):
    sha: str
    id: str


SpansOf = Callable[[str], list[Span]]  # of a file as it is today, its module's first


class _Version(NamedTuple):
    """Where today's definitions were at some commit."""

    today: SpansOf
    moved: dict[str, list[Span]]  # by their file's path at that time; other files are as today

    def spans_in(self, path: str) -> list[Span]:
        return self.moved[path] if path in self.moved else self.today(path)

    def before(self, changes: list[FileChange]) -> _Version:
        if not changes:
            return self
        earlier: dict[str, list[Span]] = {}
        for change in changes:
            earlier.setdefault(change.new_path, [])
            if change.old_path:
                earlier[change.old_path] = _moved_back(self.spans_in(change.new_path), change.hunks)
        return _Version(self.today, self.moved | earlier)

    def touched_by(self, changes: list[FileChange]) -> set[str]:
        """The changes are those that led to this version."""
        ids: set[str] = set()
        for change in changes:
            spans = self.spans_in(change.new_path)
            if spans and not change.hunks:  # it was only renamed
                ids.add(spans[0].id)
            for hunk in change.hunks:
                ids.update(_touched(spans, hunk))
        return ids


class _Way(NamedTuple):
    """From today back to a commit."""

    turns: int  # into merged branches. Where ways meet, that with the fewest has lost the least
    version: _Version


def touches(
    commits: list[Commit], diffs: Diffs, uncommitted: list[FileChange], spans_of: SpansOf
) -> Iterator[Touch]:
    """Each commit must come before its parents. A merge itself touches nothing."""
    if not commits:
        return
    at_head = _Version(spans_of, moved={}).before(uncommitted)
    ways = {commits[0].sha: _Way(turns=0, version=at_head)}
    for commit in commits:
        way = ways.pop(commit.sha)
        for side, parent in enumerate(commit.compared_with):
            changes = diffs.get(pair_of(commit, parent), [])
            if len(commit.parents) < 2:
                yield from (Touch(commit.sha, id) for id in sorted(way.version.touched_by(changes)))
            turns = way.turns + 1 if side else way.turns
            if parent not in ways or turns < ways[parent].turns:
                ways[parent] = _Way(turns, way.version.before(changes))


def _touched(spans: list[Span], hunk: Hunk) -> Iterator[str]:
    """A change to a method is none to its class, unless the hunk adds the whole class."""
    start, end = hunk.new_start, hunk.new_start + hunk.new_count
    if hunk.new_count:
        hit = [span for span in spans if span.first < end and start <= span.last]
    elif hunk.opens_indented:  # what was removed after a definition's last line was then its own
        hit = [span for span in spans if span.first <= start <= span.last]
    else:
        hit = [span for span in spans if span.first <= start < span.last]
    for span in hit:
        is_added = not hunk.old_count and start <= span.first and span.last < end
        if is_added or not any(_lies_inside(other, span) for other in hit):
            yield span.id


def _lies_inside(inner: Span, outer: Span) -> bool:
    is_same = inner.first == outer.first and inner.last == outer.last
    return outer.first <= inner.first and inner.last <= outer.last and not is_same


def _moved_back(spans: list[Span], hunks: list[Hunk]) -> list[Span]:
    """Where these definitions were before the hunks. Those that did not exist are left out."""
    if not spans:
        return []
    module, *definitions = spans
    lines = _OldLines(hunks)
    moved = [module]
    for span in definitions:
        first, first_hunk = lines.of(span.first, is_last=False)
        last, last_hunk = lines.of(span.last, is_last=True)
        is_lost = first_hunk is not None and first_hunk is last_hunk and _dwarfs(first_hunk, span)
        if first <= last and not is_lost:
            moved.append(Span(span.id, first, last))
    return moved


def _dwarfs(hunk: Hunk, span: Span) -> bool:
    return max(hunk.old_count, hunk.new_count) > _REWRITE * (span.last - span.first + 2)


class _OldLines:
    """Maps a file's lines back through its hunks."""

    def __init__(self, hunks: list[Hunk]) -> None:
        self._hunks = hunks
        self._starts = [hunk.new_start if hunk.new_count else hunk.new_start + 1 for hunk in hunks]
        self._shifts = list(accumulate(hunk.old_count - hunk.new_count for hunk in hunks))

    def of(self, line: int, is_last: bool) -> tuple[int, Hunk | None]:
        """Where a line was, and the hunk that makes this a guess, if one does.

        In a hunk that changed its length, a definition's first line is taken to the start of the
        old lines, and its last line to their end.
        """
        at = bisect_right(self._starts, line) - 1
        if at < 0:
            return line, None
        hunk = self._hunks[at]
        if line >= self._starts[at] + hunk.new_count:
            return line + self._shifts[at], None
        if hunk.old_count == hunk.new_count:
            return hunk.old_start + line - hunk.new_start, None
        if not hunk.old_count:  # it was added, between `old_start` and the next line
            return (hunk.old_start if is_last else hunk.old_start + 1), hunk
        return (hunk.old_start + hunk.old_count - 1 if is_last else hunk.old_start), hunk
