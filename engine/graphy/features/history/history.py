"""The verbs on what was said and done over time: `history` and `bloodhound`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from graphy import worktrees
from graphy.errors import GraphyError
from graphy.features.history.results import BloodhoundResult, HistoryResult, MeetingRow
from graphy.features.memory import folders, search
from graphy.features.memory.passages import PassageRow
from graphy.query.results import envelope, first

if TYPE_CHECKING:
    from graphy.build.freshness import View

_MOST_DAYS = 31  # past so many rows, a heat map goes by month
_LONGEST_LINE = 200


def history(
    view: View,
    symbol: str | None,
    term: str | None,
    other: str | None,
    window: int,
    remint: bool,
    limit: int,
) -> HistoryResult:
    """Oldest first. A limit keeps the newest."""
    from graphy.features.history import mentions, minting, shard
    from graphy.query import symbols
    from graphy.query.steps import Steps

    if (symbol and term) or (other and not term):
        raise GraphyError(
            "bad-option", "give a symbol, or a term with perhaps another, and not both"
        )
    index, root = view.generation.index, str(view.generation.home.root)
    seed = symbols.resolve(index, symbol) if symbol else None
    tables, gap = shard.current(view.generation, with_links=bool(seed) or remint, anew=remint)
    commits = list(minting.read(tables.get("commits", ()), ["id", "time", "author", "message"]))[
        ::-1
    ]
    terms, rows = [each.casefold() for each in (term, other) if each], []
    if seed:
        ids = set(Steps(index).with_members(seed.id)) | set(
            Steps(index).closure(seed.id, "contains", inward=False)
        )
        touching = {
            src for src, dst in minting.read(tables.get("links", ()), ["src", "dst"]) if dst in ids
        }
        chosen = [commit for commit in commits if commit[0] in touching]
        rows = mentions.about(index, root, [node for id in ids if (node := index.node(id))])
    else:
        chosen = [
            commit for commit in commits if all(each in commit[-1].casefold() for each in terms)
        ]
        found = search.meetings(folders.root_of(root), term, other, window) if term else ()
        rows = [meeting.passage(root) for meeting in found]
    if not seed and not term:
        exchanges = minting.read(
            tables.get("exchanges", ()), ["id", "time", "file", "line", "user"]
        )
        for id, time, file, line, said in exchanges:
            text = " ".join(said.split())[:_LONGEST_LINE]
            rows.append(
                PassageRow(
                    id=id,
                    kind="exchange",
                    time=time,
                    author="user",
                    file=file,
                    line=line,
                    text=text,
                )
            )
    for id, time, author, message in chosen:
        subject, *body = message.split("\n")
        text = "\n".join(
            [
                subject,
                *[line.strip() for line in body if any(each in line.casefold() for each in terms)][
                    :2
                ],
            ]
        )
        file, line = (seed.file, seed.line) if seed else (None, None)
        rows.append(
            PassageRow(
                id=id, kind="commit", time=time, author=author, file=file, line=line, text=text
            )
        )
    rows.sort(key=lambda row: row["time"])
    depth = shard.sources_of(view.generation.home).depth
    if not worktrees.top_of(view.generation.home.root):
        gap = "this folder is in no git repo, so there are no commits"
    return HistoryResult(
        rows=first(rows[::-1], limit)[::-1],
        subject=seed.id if seed else " with ".join(filter(None, (term, other))),
        commits=len(chosen),
        exchanges=len(rows) - len(chosen),
        depth=depth,
        partial=gap,
        deeper=0 < depth == len(commits),
        **envelope(view, len(rows), limit),
    )


def bloodhound(
    root: str, term: str, other: str | None, window: int, limit: int
) -> BloodhoundResult:
    """It reads the archive alone, and needs no estate."""
    found = search.meetings(folders.root_of(root), term, other, window)
    width = len(
        "2026-01-31" if len({meeting.time[:10] for meeting in found}) <= _MOST_DAYS else "2026-01"
    )
    heat, per_conversation = Counter[str](), Counter[str]()
    for meeting in found:
        heat[meeting.time[:width]] += meeting.heat
        per_conversation[meeting.path] += meeting.heat
    found.sort(key=lambda m: (m.heat, per_conversation[m.path], m.time), reverse=True)
    return BloodhoundResult(
        rows=[
            MeetingRow(**meeting.passage(root), heat=meeting.heat)
            for meeting in first(found, limit)
        ],
        total=len(found),
        truncated=0 < limit < len(found),
        generation=None,
        stale=False,
        subject=" with ".join(filter(None, (term, other))),
        heat=dict(sorted(heat.items())),
        conversations=len(per_conversation),
    )
