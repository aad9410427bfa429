"""Commits and exchanges, quoted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.query.text.layout import rest

if TYPE_CHECKING:
    from graphy.query.results import ExplainResult, PassageRow, ReachResult

_MAX_CONVERSATIONS = 3


def conversations(result: ExplainResult | ReachResult, in_full: bool) -> list[str]:
    shown, total = (
        result.conversations if in_full else result.conversations[:_MAX_CONVERSATIONS],
        result.conversations_total,
    )
    lines = [f"  {line}" for row in shown for line in passage(row)] + rest(
        len(shown), total, " exchanges"
    )
    return (
        ["", f"Conversations that mention it ({total:,}), newest first:", *lines] if shown else []
    )


def passage(row: PassageRow, more: str = "") -> list[str]:
    when, (first, *others) = row["time"][:16].replace("T", " "), row["text"].split("\n")
    if row["kind"] == "commit":
        return [
            f"{when}  commit {row['id'].rpartition('/')[2][:10]}  {row['author']}: {first}",
            *(f"    > {line}" for line in others),
        ]
    return [
        f"{when}  {row['author']}  {row['file']}:{row['line']}  {more}",
        *(f"    > {line}" for line in (first, *others)),
    ]
