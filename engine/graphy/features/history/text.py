"""What `history` and `bloodhound` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.features.memory.passages import passage
from graphy.query.layout import aligned, counted, dotted, rest

if TYPE_CHECKING:
    from graphy.features.history.results import BloodhoundResult, HistoryResult


_BAR = 30


def history(result: HistoryResult) -> list[str]:
    about = f" about {dotted(result.subject)}" if result.subject else ""
    lines = [
        f"{counted(result.commits, 'commit')} and {counted(result.exchanges, 'exchange')}{about}, oldest first"
    ]
    lines += [line for row in result.rows for line in passage(row)]
    lines += [f"the newest {line}" for line in rest(len(result.rows), result.total)]
    deeper = f"Only the newest {result.depth:,} commits were read; the setting `history-depth` changes that"
    if result.deeper:
        lines.append(deeper)
    if result.partial:
        lines.append(f"The history is partial: {result.partial}")
    return lines


def bloodhound(result: BloodhoundResult) -> list[str]:
    if not result.total:
        return [f"The archive has no {result.subject}"]
    most = max(result.heat.values())
    bars = (
        (period, "#" * -(-_BAR * heat // most), str(heat)) for period, heat in result.heat.items()
    )
    found = (
        f"{counted(result.total, 'exchange')} of {counted(result.conversations, 'conversation')}"
    )
    lines = [
        f"{result.subject}: {sum(result.heat.values()):,} times, in {found}",
        *aligned(bars, "  "),
        "",
        "Hottest first:",
    ]
    return [
        *lines,
        *(line for row in result.rows for line in passage(row, f"heat {row['heat']}")),
        *rest(len(result.rows), result.total),
    ]
