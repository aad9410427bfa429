"""What `history` and `bloodhound` found."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from graphy.features.memory.passages import passage
from graphy.query.layout import aligned, counted, dotted, rest

if TYPE_CHECKING:
    from graphy.features.history.results import BloodhoundResult, HistoryResult


_LONGEST_BAR = 30


def history(result: HistoryResult) -> list[str]:
    found = f"{counted(result.commits, 'commit')} and {counted(result.exchanges, 'exchange')}"
    about = f" about {dotted(result.subject)}" if result.subject else ""
    lines = [f"{found}{about}, oldest first"]
    for row in result.rows:
        lines += passage(row)
    lines += [f"the newest {line}" for line in rest(len(result.rows), result.total)]
    if result.deeper:
        lines.append(
            f"Only the newest {result.depth:,} commits were read; "
            "the setting `history-depth` changes that"
        )
    if result.partial:
        lines.append(f"The history is partial: {result.partial}")
    return lines


def bloodhound(result: BloodhoundResult) -> list[str]:
    if not result.total:
        return [f"The archive has no {result.subject}"]
    times = sum(result.heat.values())
    exchanges = counted(result.total, "exchange")
    conversations = counted(result.conversations, "conversation")
    lines = [f"{result.subject}: {times:,} times, in {exchanges} of {conversations}"]
    lines += [*_bars(result.heat), "", "Hottest first:"]
    for row in result.rows:
        lines += passage(row, f"heat {row['heat']}")
    return lines + rest(len(result.rows), result.total)


def _bars(heat_by_period: dict[str, int]) -> list[str]:
    most = max(heat_by_period.values())
    cells = (
        (period, "#" * math.ceil(_LONGEST_BAR * heat / most), str(heat))
        for period, heat in heat_by_period.items()
    )
    return aligned(cells, "  ")
