"""The verbs on the repo's own record: `history`, `bloodhound` and `lightning`."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy.errors import GraphyError
from graphy.memory import archive, grep, search
from graphy.memory.results import BloodhoundResult, HistoryResult, HitLine, MeetingRow
from graphy.verbs.results import PassageRow, Result, envelope, first

if TYPE_CHECKING:
    from graphy.eat.freshness import View

_MOST_DAYS = 31  # past so many rows, a heat map goes by month
_LONGEST_LINE = 200


def history(
    view: View, symbol: str | None, term: str | None, other: str | None, window: int, remint: bool, limit: int
) -> HistoryResult:
    """Oldest first. A limit keeps the newest."""
    from graphy.history import mentions, minting, shard
    from graphy.verbs import symbols
    from graphy.verbs.steps import Steps

    if (symbol and term) or (other and not term):
        raise GraphyError("bad-option", "give a symbol, or a term with perhaps another, and not both")
    index, root = view.generation.index, str(view.generation.home.root)
    seed = symbols.resolve(index, symbol) if symbol else None
    tables = shard.current(view.generation, with_links=bool(seed) or remint, anew=remint)
    commits = list(minting.read(tables.get("commits", ()), ["id", "time", "author", "message"]))[::-1]
    terms, rows = [each.casefold() for each in (term, other) if each], []
    if seed:
        ids = set(Steps(index).with_members(seed.id)) | set(Steps(index).closure(seed.id, "contains", inward=False))
        touching = {src for src, dst in minting.read(tables.get("links", ()), ["src", "dst"]) if dst in ids}
        chosen = [commit for commit in commits if commit[0] in touching]
        rows = mentions.about(index, root, [node for id in ids if (node := index.node(id))])
    else:
        chosen = [commit for commit in commits if all(each in commit[-1].casefold() for each in terms)]
        found = search.meetings(archive.root_of(root), term, other, window) if term else ()
        rows = [meeting.passage(root) for meeting in found]
    if not seed and not term:
        exchanges = minting.read(tables.get("exchanges", ()), ["id", "time", "file", "line", "user"])
        for id, time, file, line, said in exchanges:
            text = " ".join(said.split())[:_LONGEST_LINE]
            rows.append(PassageRow(id=id, kind="exchange", time=time, author="user", file=file, line=line, text=text))
    for id, time, author, message in chosen:
        subject, *body = message.split("\n")
        text = "\n".join(
            [subject, *[line.strip() for line in body if any(each in line.casefold() for each in terms)][:2]]
        )
        file, line = (seed.file, seed.line) if seed else (None, None)
        rows.append(PassageRow(id=id, kind="commit", time=time, author=author, file=file, line=line, text=text))
    rows.sort(key=lambda row: row["time"])
    depth = shard.sources_of(view.generation.home).depth
    return HistoryResult(
        rows=first(rows[::-1], limit)[::-1],
        subject=seed.id if seed else " with ".join(filter(None, (term, other))),
        commits=len(chosen),
        exchanges=len(rows) - len(chosen),
        depth=depth,
        deeper=0 < depth == len(commits),
        **envelope(view, len(rows), limit),
    )


def bloodhound(root: str, term: str, other: str | None, window: int, limit: int) -> BloodhoundResult:
    """It reads the archive alone, and needs no estate."""
    found = search.meetings(archive.root_of(root), term, other, window)
    width = len("2026-01-31" if len({meeting.time[:10] for meeting in found}) <= _MOST_DAYS else "2026-01")
    heat, per_conversation = Counter[str](), Counter[str]()
    for meeting in found:
        heat[meeting.time[:width]] += meeting.heat
        per_conversation[meeting.path] += meeting.heat
    found.sort(key=lambda m: (m.heat, per_conversation[m.path], m.time), reverse=True)
    return BloodhoundResult(
        rows=[MeetingRow(**meeting.passage(root), heat=meeting.heat) for meeting in first(found, limit)],
        total=len(found),
        truncated=0 < limit < len(found),
        generation=None,
        stale=False,
        subject=" with ".join(filter(None, (term, other))),
        heat=dict(sorted(heat.items())),
        conversations=len(per_conversation),
    )


def lightning(view: View, pattern: str, is_fixed: bool, ignore_case: bool, within: str, limit: int) -> Result[HitLine]:
    if within not in ("all", "code", "archive") or not pattern:
        raise GraphyError("bad-option", "give a pattern, to look for in all, code or archive")
    try:
        compiled = re.compile(re.escape(pattern) if is_fixed else pattern, re.IGNORECASE * ignore_case)
    except (re.error, RecursionError, OverflowError) as error:
        raise GraphyError(
            "bad-option", f"the pattern is no regular expression ({error}); --fixed takes it as text"
        ) from None
    literal = pattern if is_fixed else grep.required_literal(pattern)
    rows = [*_in_code(view, compiled, literal)] if within != "archive" else []
    rows += _in_archive(str(view.generation.home.root), compiled, literal) if within != "code" else ()
    return Result(rows=first(rows, limit), **envelope(view, len(rows), limit))


def _matching(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if match := pattern.search(line):
            start = max(0, match.start() - _LONGEST_LINE // 2) if len(line) > _LONGEST_LINE else 0
            yield (
                number,
                "…" * bool(start)
                + line[start : start + _LONGEST_LINE].strip()
                + "…" * (len(line) > start + _LONGEST_LINE),
            )


def _in_code(view: View, pattern: re.Pattern[str], literal: str) -> Iterator[HitLine]:
    from graphy.eat import sources
    from graphy.eat.update import layout_of
    from graphy.verbs.steps import Steps
    from graphy_producers.ids import node_id

    root, index = view.generation.home.root, view.generation.index
    records = {r.path: r for r in layout_of(view.generation).records.values() if r.place.origin == "own"}
    for path in grep.narrowed(root, sorted(records, key=lambda path: (records[path].place.is_test, path)), literal):
        place = records[path].place
        hits = list(_matching("\n".join(sources.lines_of(root, records[path]) or ()), pattern))
        module = node_id(place.corpus, "module", place.dotted)
        members = Steps(index).closure(module, "contains", inward=False) if hits else ()
        lines = (sources.lines_of(root, records[path]) or []) if hits else []
        holders = [
            node for id in members if (node := index.node(id)) and node.kind != "var" and node.file == place.file
        ]
        spans = sorted(
            (node.end_line - node.line, sources.first_line(lines, node.line), node.end_line, node.id)
            for node in holders
        )
        for line, text in hits if index.node(module) else ():
            id = next((id for _, start, end, id in spans if start <= line <= end), module)
            yield HitLine(
                id=id, kind=id.partition("://")[2].partition("/")[0], file=place.file, line=line, time=None, text=text
            )


def _in_archive(root: str, pattern: re.Pattern[str], literal: str) -> Iterator[HitLine]:
    for path, data in search.holding(archive.root_of(root), literal):
        if hits := list(_matching(data.decode("utf-8", "replace"), pattern)):
            conversation, starts = (
                archive.Conversation(path, data),
                [0, *(match.end() for match in re.finditer(b"\n", data))],
            )
            for line, text in hits:
                if exchange := conversation.around(starts[line - 1]):
                    id, file = (
                        search.exchange_id(conversation.name, exchange.number),
                        os.path.relpath(path, root).replace(os.sep, "/"),
                    )
                    yield HitLine(id=id, kind="exchange", file=file, line=line, time=exchange.time, text=text)
