"""The verb `lightning`: a search of the code and the archive, with what holds each hit."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy.errors import GraphyError
from graphy.features.memory import archive, folders, grep, search
from graphy.features.memory.results import HitLine
from graphy.query.results import Result, envelope, first

if TYPE_CHECKING:
    from graphy.build.freshness import View

_LONGEST_LINE = 200


def lightning(
    view: View, pattern: str, is_fixed: bool, ignore_case: bool, within: str, limit: int
) -> Result[HitLine]:
    if within not in ("all", "code", "archive") or not pattern:
        raise GraphyError("bad-option", "give a pattern, to look for in all, code or archive")
    try:
        compiled = re.compile(
            re.escape(pattern) if is_fixed else pattern, re.IGNORECASE * ignore_case
        )
    except (re.error, RecursionError, OverflowError) as error:
        raise GraphyError(
            "bad-option",
            f"the pattern is no regular expression ({error}); --fixed takes it as text",
        ) from None
    literal = pattern if is_fixed else grep.required_literal(pattern)
    rows = [*_in_code(view, compiled, literal)] if within != "archive" else []
    rows += (
        _in_archive(str(view.generation.home.root), compiled, literal) if within != "code" else ()
    )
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
    from graphy.build import sources
    from graphy.build.update import layout_of
    from graphy.query.steps import Steps
    from graphy_producers.ids import node_id

    root, index = view.generation.home.root, view.generation.index
    records = {
        r.path: r for r in layout_of(view.generation).records.values() if r.place.origin == "own"
    }
    for path in grep.narrowed(
        root, sorted(records, key=lambda path: (records[path].place.is_test, path)), literal
    ):
        place = records[path].place
        hits = list(_matching("\n".join(sources.lines_of(root, records[path]) or ()), pattern))
        module = node_id(place.corpus, "module", place.dotted)
        members = Steps(index).closure(module, "contains", inward=False) if hits else ()
        lines = (sources.lines_of(root, records[path]) or []) if hits else []
        holders = [
            node
            for id in members
            if (node := index.node(id)) and node.kind != "var" and node.file == place.file
        ]
        spans = sorted(
            (
                node.end_line - node.line,
                sources.first_line(lines, node.line),
                node.end_line,
                node.id,
            )
            for node in holders
        )
        for line, text in hits if index.node(module) else ():
            id = next((id for _, start, end, id in spans if start <= line <= end), module)
            yield HitLine(
                id=id,
                kind=id.partition("://")[2].partition("/")[0],
                file=place.file,
                line=line,
                time=None,
                text=text,
            )


def _in_archive(root: str, pattern: re.Pattern[str], literal: str) -> Iterator[HitLine]:
    for path, data in search.holding(folders.root_of(root), literal):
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
                    yield HitLine(
                        id=id, kind="exchange", file=file, line=line, time=exchange.time, text=text
                    )
