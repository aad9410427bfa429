"""The verb `lightning`: a search of the code and the archive, with what holds each hit."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy.errors import GraphyError
from graphy.features.memory import archive, folders, grep, search
from graphy.features.memory.results import HitLine
from graphy.query.results import Result, envelope, first

if TYPE_CHECKING:
    from graphy.build.freshness import View
    from graphy.build.state import Record
    from graphy.store.index import Index, Node

_LONGEST_LINE = 200
_MOST_BYTES = 16_000_000
_NEVER_SEARCHED = (".claude/recovery/", ".graphy/")


class _Hit(NamedTuple):
    line: int
    text: str


class _Holder(NamedTuple):
    """A definition that a hit may lie in. In sorted order, the innermost comes first."""

    length: int
    first_line: int  # of its decorators, if it has any
    end_line: int
    id: str


def lightning(
    view: View, pattern: str, is_fixed: bool, ignore_case: bool, within: str, limit: int
) -> Result[HitLine]:
    if within not in ("all", "code", "archive") or not pattern:
        raise GraphyError("bad-option", "give a pattern, to look for in all, code or archive")
    compiled = _compiled(re.escape(pattern) if is_fixed else pattern, ignore_case)
    literal = pattern if is_fixed else grep.required_literal(pattern)
    rows: list[HitLine] = []
    if within in ("all", "code"):
        rows += _in_code(view, compiled, literal)
        rows += _in_other_files(view, compiled, literal)
    if within in ("all", "archive"):
        rows += _in_archive(str(view.generation.home.root), compiled, literal)
    return Result(rows=first(rows, limit), **envelope(view, len(rows), limit))


def _compiled(pattern: str, ignore_case: bool) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE if ignore_case else re.NOFLAG)
    except (re.error, RecursionError, OverflowError) as error:
        message = f"the pattern is no regular expression ({error}); --fixed takes it as text"
        raise GraphyError("bad-option", message) from None


def _hits(text: str, pattern: re.Pattern[str]) -> list[_Hit]:
    return [
        _Hit(line=number, text=_shortened(line, match.start()))
        for number, line in enumerate(text.split("\n"), 1)
        if (match := pattern.search(line))
    ]


def _shortened(line: str, column: int) -> str:
    """A long line is cut to the part around the column, and `…` marks each cut."""
    if len(line) <= _LONGEST_LINE:
        return line.strip()
    start = max(0, column - _LONGEST_LINE // 2)
    end = start + _LONGEST_LINE
    before = "…" if start > 0 else ""
    after = "…" if end < len(line) else ""
    return before + line[start:end].strip() + after


def _in_code(view: View, pattern: re.Pattern[str], literal: str) -> Iterator[HitLine]:
    """In the repo's own files, with product code before tests."""
    from graphy.build.stored_layout import layout_of

    records = layout_of(view.generation).records.values()
    own = {each.path: each for each in records if each.place.origin == "own" and each.has_rows}
    paths = sorted(own, key=lambda path: (own[path].place.is_test, path))
    for path in grep.narrowed(view.generation.home.root, paths, literal):
        yield from _in_file(view, own[path], pattern)


def _in_other_files(view: View, pattern: re.Pattern[str], literal: str) -> Iterator[HitLine]:
    """In all the rest that git sees, but for the archive. No definition holds such a hit."""
    from graphy.build.stored_layout import layout_of
    from graphy.query import repo_files

    records = layout_of(view.generation).records.values()
    searched = {each.place.file for each in records if each.place.origin == "own" and each.has_rows}
    for prefix, root in view.generation.repos.items():
        listed = (file for file in repo_files.listed(root) if prefix + file not in searched)
        paths = [x for x in listed if not x.startswith(_NEVER_SEARCHED) and (root / x).is_file()]
        for path in grep.narrowed(root, sorted(paths), literal):
            file = prefix + path
            for line, text in _hits(repo_files.text_of(root / path, _MOST_BYTES), pattern):
                yield HitLine(id="", kind="file", file=file, line=line, time=None, text=text)


def _in_file(view: View, record: Record, pattern: re.Pattern[str]) -> Iterator[HitLine]:
    from graphy.build import sources
    from graphy.store.index import kind_of
    from graphy_producers.ids import node_id

    index, place = view.generation.index, record.place
    lines = sources.lines_of(view.generation.home.root, record) or []
    hits = _hits("\n".join(lines), pattern)
    module = node_id(place.corpus, "module", place.dotted)
    if not hits or not index.node(module):
        return
    holders = sorted(_holder(node, lines) for node in _definitions(index, module, place.file))
    for hit in hits:
        around = (each.id for each in holders if each.first_line <= hit.line <= each.end_line)
        id = next(around, module)
        yield HitLine(
            id=id, kind=kind_of(id), file=place.file, line=hit.line, time=None, text=hit.text
        )


def _definitions(index: Index, module: str, file: str) -> Iterator[Node]:
    """Those that the module has in this file, but for its variables."""
    from graphy.query.steps import Steps

    for id in Steps(index).closure(module, "contains", inward=False):
        node = index.node(id)
        if node and node.kind != "var" and node.file == file:
            yield node


def _holder(node: Node, lines: Sequence[str]) -> _Holder:
    from graphy.build import sources

    return _Holder(
        length=node.end_line - node.line,
        first_line=sources.first_line(lines, node.line),
        end_line=node.end_line,
        id=node.id,
    )


def _in_archive(root: str, pattern: re.Pattern[str], literal: str) -> Iterator[HitLine]:
    for path, data in search.holding(folders.root_of(root), literal):
        hits = _hits(data.decode("utf-8", "replace"), pattern)
        if not hits:
            continue
        conversation = archive.Conversation(path, data)
        line_starts = [0, *(newline.end() for newline in re.finditer(b"\n", data))]
        for hit in hits:
            if exchange := conversation.around(line_starts[hit.line - 1]):
                yield HitLine(
                    id=search.exchange_id(conversation.name, exchange.number),
                    kind="exchange",
                    file=os.path.relpath(path, root).replace(os.sep, "/"),
                    line=hit.line,
                    time=exchange.time,
                    text=hit.text,
                )
