"""Commits and exchanges, quoted."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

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
    repo: NotRequired[str]  # of a commit, in a tenant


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


def passage(row: PassageRow, remark: str = "") -> list[str]:
    when = row["time"][: len("2026-01-31T12:00")].replace("T", " ")
    quoted = row["text"].split("\n")
    if row["kind"] == "commit":
        commit = row["id"].rpartition("/")[2][:10]
        if "repo" in row:
            commit += f" in {row['repo']}"
        subject = quoted.pop(0)
        heading = f"{when}  commit {commit}  {row['author']}: {subject}"
    else:
        heading = f"{when}  {row['author']}  {row['file']}:{row['line']}  {remark}"
    return [heading, *(f"    > {line}" for line in quoted)]
