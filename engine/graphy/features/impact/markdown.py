"""A blast as a comment on a pull request. All text from the repo is set as code, so none of it is markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from graphy.features.impact import text
from graphy.features.impact.results import TestsResult
from graphy.features.walks.changes_text import what_changed
from graphy.features.walks.results import LabelRow, ReachResult
from graphy.query import blind_spots
from graphy.query.layout import chain, counted, dotted, short, some

_MOST_CHANGES = 50


def blast(result: ReachResult | TestsResult) -> list[str]:
    subject = (
        _code(result.diff) if result.diff else ", ".join(_code(dotted(id)) for id in result.seeds)
    )
    lines = [f"### Impact of {subject}", ""]
    if result.diff:
        total = len(result.changes)
        lines += [
            f"{counted(total, 'definition')} changed." if total else "No definition changed.",
            "",
        ]
    for line in blind_spots.text(result.blind_spots):
        lines += [_code(line), ""]
    if result.unbounded:
        files = some([*map(_code, result.unbounded)])
        lines += [
            f"**Run all tests:** the change to {files} cannot be bounded by a graph of code.",
            "",
        ]
    if isinstance(result, ReachResult) and result.broken:
        lines += [
            f"**Broken now:** {counted(result.broken_total, 'use')} of what is gone.",
            "",
        ]
        lines += _uses(result.broken, result.broken_total)
    changes = (
        (r["change"], _code(what_changed(r)), _place(r["file"], r["line"]))
        for r in result.changes[:_MOST_CHANGES]
    )
    lines += _table(("change", "definition", "place"), changes, len(result.changes))
    if isinstance(result, TestsResult):
        tests = (
            (row["tier"], _code(row["test"]), _code(text.why_chosen(row, False)))
            for row in result.rows
        )
        return [
            *lines,
            f"{text.selection(result)}.",
            "",
            *_table(("tier", "test", "why"), tests, result.total),
        ]
    packages = ", ".join(
        f"{_code(corpus)} {count:,}" for corpus, count in list(result.packages.items())[:12]
    )
    lines += [
        f"{counted(result.total, 'dependent')}: {packages}."
        if result.total
        else "No known dependents.",
        "",
    ]
    rows = (
        (
            f"{row['hop']}{' (may)' * (row['certainty'] == 'may')}",
            _code(row["dotted"]),
            _place(row["file"], row["line"]),
            _code(chain(row["chain"][-2::-1], False)),
        )
        for row in result.rows
    )
    lines += _table(("hop", "dependent", "place", "through"), rows, result.total)
    if result.leads:
        lines += [
            f"{counted(result.leads_total, 'unresolved use')} of the same names may be dependents too.",
            "",
        ]
        lines += _uses(result.leads[:5], result.leads_total)
    return lines


def _uses(rows: Sequence[LabelRow], total: int) -> list[str]:
    cells = (
        (_place(row["file"], row["line"]), _code(row["text"]), _code(short(row["id"])))
        for row in rows
    )
    return _table(("place", "use", "in"), cells, total)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], total: int) -> list[str]:
    shown = list(rows)
    lines = [
        f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in row)} |"
        for row in (header, ["---"] * len(header), *shown)
    ]
    more = [f"{len(shown):,} of {total:,} are shown.", ""] if len(shown) < total else []
    return [*lines, "", *more] if shown else []


def _place(file: str, line: int) -> str:
    return _code(f"{file}:{line}")


def _code(content: str) -> str:
    content = " ".join(content.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", content)), default=0))
    return f"{fence} {content} {fence}" if len(fence) > 1 else f"`{content}`"
