"""`history`: what was said and done over time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy.errors import GraphyError
from graphy.features.history.results import HistoryResult
from graphy.features.memory import folders
from graphy.features.memory.meetings import meetings_in, subject_of
from graphy.features.memory.passages import PassageRow
from graphy.query.results import envelope, first

if TYPE_CHECKING:
    from graphy.build.freshness import View
    from graphy.store.index import Index, Node

_LONGEST_LINE = 200
_MOST_BODY_LINES = 2  # of a commit's message


class _Commit(NamedTuple):
    """The fields are columns of the shard's commits."""

    id: str
    time: str
    author: str
    message: str
    repo: str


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
    from graphy.features.history import checkouts, mentions, shard
    from graphy.query import symbols

    if (symbol and term) or (other and not term):
        message = "give a symbol, or a term with perhaps another, and not both"
        raise GraphyError("bad-option", message)
    index, home = view.generation.index, view.generation.home
    root = str(home.root)
    seed = symbols.resolve(index, symbol) if symbol else None
    tables, gap = shard.current(view.generation, with_links=bool(seed) or remint, anew=remint)
    all_commits = _commits(tables.get("commits", ()))
    terms = [each.casefold() for each in (term, other) if each]

    if seed:
        ids = _with_contents(index, seed)
        touching = _linked_to(ids, tables.get("links", ()))
        commits = [commit for commit in all_commits if commit.id in touching]
        exchanges = mentions.about(index, root, [node for id in ids if (node := index.node(id))])
    elif term:
        commits = [commit for commit in all_commits if _has_all(commit.message, terms)]
        found = meetings_in(folders.root_of(root), term, other, window)
        exchanges = [meeting.passage(root) for meetings in found for meeting in meetings]
    else:
        commits = all_commits
        exchanges = list(_exchange_rows(tables.get("exchanges", ())))

    commits = list({commit.id: commit for commit in commits}.values())  # clones share theirs
    rows = exchanges + [_commit_row(commit, seed, terms) for commit in commits]
    if view.generation.members:
        for row, commit in zip(rows[len(exchanges) :], commits, strict=True):
            row["repo"] = commit.repo
    rows.sort(key=lambda row: row["time"])
    depth = shard.sources_of(view.generation).depth
    if not checkouts.of(view.generation):
        gap = "this folder is in no git repo, so there are no commits"
    newest = first(rows[::-1], limit)
    return HistoryResult(
        rows=newest[::-1],
        subject=seed.id if seed else subject_of(term, other),
        commits=len(commits),
        exchanges=len(exchanges),
        depth=depth,
        partial=gap,
        deeper=depth in Counter(commit.repo for commit in all_commits).values(),
        **envelope(view, len(rows), limit),
    )


def _commits(files: Sequence[str]) -> list[_Commit]:
    """Oldest first."""
    from graphy.features.history import minting

    newest_first = [_Commit(*values) for values in minting.read(files, list(_Commit._fields))]
    return newest_first[::-1]


def _with_contents(index: Index, seed: Node) -> set[str]:
    """The ids of the seed, of its members and of all that it contains."""
    from graphy.query.steps import Steps

    members = set(Steps(index).with_members(seed.id))
    return members | set(Steps(index).closure(seed.id, "contains", inward=False))


def _linked_to(ids: set[str], link_files: Sequence[str]) -> set[str]:
    from graphy.features.history import minting

    return {src for src, dst in minting.read(link_files, ["src", "dst"]) if dst in ids}


def _has_all(message: str, terms: Sequence[str]) -> bool:
    folded = message.casefold()
    return all(term in folded for term in terms)


def _exchange_rows(files: Sequence[str]) -> Iterator[PassageRow]:
    """Each exchange, by the start of what the user said."""
    from graphy.features.history import minting

    columns = ["id", "time", "file", "line", "user"]
    for id, time, file, line, said in minting.read(files, columns):
        text = " ".join(said.split())[:_LONGEST_LINE]
        yield PassageRow(
            id=id, kind="exchange", time=time, author="user", file=file, line=line, text=text
        )


def _commit_row(commit: _Commit, seed: Node | None, terms: Sequence[str]) -> PassageRow:
    """Its text is the subject, and the first lines of the body that hold a term."""
    subject, *body = commit.message.split("\n")
    matching = [line.strip() for line in body if any(term in line.casefold() for term in terms)]
    return PassageRow(
        id=commit.id,
        kind="commit",
        time=commit.time,
        author=commit.author,
        file=seed.file if seed else None,
        line=seed.line if seed else None,
        text="\n".join([subject, *matching[:_MOST_BODY_LINES]]),
    )
