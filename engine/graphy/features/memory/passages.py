"""Commits and exchanges, quoted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from graphy.query.layout import rest

_MAX_CONVERSATIONS = 3


class PassageRow(TypedDict):
    """A commit, or a passage of an exchange."""

    id: str
    kind: str
    time: str
    author: str  # of an exchange: user or assistant
    file: str | None
    line: int | None
    text: str


def conversations(rows: Sequence[PassageRow], total: int, in_full: bool) -> list[str]:
    shown = rows if in_full else rows[:_MAX_CONVERSATIONS]
    if not shown:
        return []
    return [
        "",
        f"Conversations that mention it ({total:,}), newest first:",
        *(f"  {line}" for row in shown for line in passage(row)),
        *rest(len(shown), total, " exchanges"),
    ]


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
