"""Which tests a change concerns, and what `observe` kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.features.walks import text as walks_text
from graphy.features.walks.changes_text import changes, unbounded
from graphy.features.walks.results import ReachResult
from graphy.query import blind_spots
from graphy.query.layout import aligned, chain, counted, rest, some

if TYPE_CHECKING:
    from graphy.features.impact.results import ObserveResult, TestRow, TestsResult


def blast(result: ReachResult | TestsResult, limit: int) -> list[str]:
    if isinstance(result, ReachResult):
        return walks_text.blast(result, limit)
    return tests(result, in_full=not limit)


def tests(result: TestsResult, in_full: bool) -> list[str]:
    lines = []
    if result.diff:
        lines += changes(result.diff, result.changes, in_full)
        lines += [*unbounded(result.unbounded, in_full), ""]
    rows = (
        (row["tier"], row["test"], f"{row['file']}:{row['line']}", why_chosen(row, in_full))
        for row in result.rows
    )
    lines += [selection(result), *blind_spots.text(result.blind_spots)]
    return [*lines, *aligned(rows, widest=80), *rest(len(result.rows), result.total)]


def selection(result: TestsResult) -> str:
    if not result.suite:
        from graphy.query import conventions

        return (
            f"No tests were found: graphy knows those of {', '.join(sorted(conventions.runners()))}"
        )
    tiers = ", ".join(f"{count:,} {tier}" for tier, count in result.tiers.items() if count)
    observed = (
        f"; {result.observed:,} have a current record from `graphy observe`"
        if result.observed
        else ""
    )
    if not result.total:
        return f"None of the {counted(result.suite, 'test')} is seen to reach this{observed}"
    return f"Run {result.total:,} of {counted(result.suite, 'test')}: {tiers}{observed}"


def why_chosen(row: TestRow, in_full: bool) -> str:
    *before, _ = row["chain"]
    if row["tier"] == "observed":
        return f"ran {chain(before[::-1], in_full)}" if before else "changed"
    way = chain(before[::-1], in_full)
    note = (
        row["reason"]
        if row["tier"] == "possible" or not way
        else "may" * (row["certainty"] == "may")
    )
    return f"{way} [{note}]" if way and note else way or note


def observe(result: ObserveResult) -> list[str]:
    if not result.total:
        return ["No observed runs are kept"]
    lines = [
        f"Observed {result.total:,} of {counted(result.suite, 'test')}: "
        f"{counted(result.links, 'link')} to the functions that they ran"
    ]
    if result.unmatched:
        lines.append(
            f"{counted(result.unmatched, 'context')} named no test; what ran in them stays with the static tiers"
        )
    if result.edited:
        lines.append(
            f"Edited after the run, so their tests stay with the static tiers: {some(result.edited)}"
        )
    return lines
