"""`bloodhound`: where two terms meet, hottest first. It reads the archive, and needs no estate."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from operator import itemgetter

from graphy.features.history.results import BloodhoundResult, MeetingRow
from graphy.features.memory import folders
from graphy.features.memory.meetings import Meeting, meetings_in, subject_of
from graphy.query.results import first

_MOST_DAYS = 31  # past so many rows, a heat map goes by month
_DAY, _MONTH = slice(len("2026-01-31")), slice(len("2026-01"))  # of a time


def bloodhound(
    root: str, term: str, other: str | None, window: int, limit: int
) -> BloodhoundResult:
    tally = _Tally()
    ranked = tally.ranked(meetings_in(folders.root_of(root), term, other, window))
    by_rank = itemgetter(0)
    if limit > 0:  # only the conversations of the hottest so far stay in memory
        hottest = nlargest(limit, ranked, key=by_rank)
    else:
        hottest = first(sorted(ranked, key=by_rank, reverse=True), limit)
    return BloodhoundResult(
        rows=[MeetingRow(**meeting.passage(root), heat=meeting.heat) for _, meeting in hottest],
        total=tally.exchanges,
        truncated=0 < limit < tally.exchanges,
        generation=None,
        stale=False,
        subject=subject_of(term, other),
        heat=tally.heat_by_period(),
        conversations=tally.conversations,
    )


class _Tally:
    """Counts the meetings that pass through it."""

    def __init__(self) -> None:
        self.exchanges = 0
        self.conversations = 0
        self._heat_by_day: dict[str, int] = defaultdict(int)

    def ranked(
        self, conversations: Iterable[list[Meeting]]
    ) -> Iterator[tuple[tuple[int, int, str], Meeting]]:
        """Each after its rank: its own heat, then that of its conversation, then its time."""
        for meetings in conversations:
            self.conversations += 1
            self.exchanges += len(meetings)
            whole_heat = sum(meeting.heat for meeting in meetings)
            for meeting in meetings:
                self._heat_by_day[meeting.time[_DAY]] += meeting.heat
                yield (meeting.heat, whole_heat, meeting.time), meeting

    def heat_by_period(self) -> dict[str, int]:
        period = _DAY if len(self._heat_by_day) <= _MOST_DAYS else _MONTH
        heat = Counter[str]()
        for day in sorted(self._heat_by_day):
            heat[day[period]] += self._heat_by_day[day]
        return dict(heat)
