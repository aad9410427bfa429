"""Which tests a change concerns, and what `observe` kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.features.walks import text as walks_text
from graphy.features.walks.changes_text import changes, packages, unbounded
from graphy.features.walks.results import ReachResult
from graphy.query import blind_spots
from graphy.query.layout import aligned, chain, counted, listed, place, rest, some
from graphy_producers.edges import MAY

if TYPE_CHECKING:
    from graphy.features.impact.results import ObserveResult, TestRow, TestsResult

_WIDEST_NAME = 80


def blast(result: ReachResult | TestsResult, limit: int) -> list[str]:
    if isinstance(result, ReachResult):
        return walks_text.blast(result, limit)
    return tests(result, in_full=not limit)


def tests(result: TestsResult, in_full: bool) -> list[str]:
    lines = []
    if result.diff:
        lines += changes(result.diff, result.changes, in_full)
        lines += packages(result.changed_packages, in_full)
        lines += [*unbounded(result.unbounded, in_full), ""]
    lines += [selection(result), *doubts(result), *blind_spots.text(result.blind_spots)]
    cells = (
        (row["tier"], row["test"], place(row), why_chosen(row, in_full)) for row in result.rows
    )
    return [*lines, *aligned(cells, widest=_WIDEST_NAME), *rest(len(result.rows), result.total)]


def selection(result: TestsResult) -> str:
    if not result.suite:
        from graphy.query import conventions

        return f"No tests were found: graphy knows those of {listed(sorted(conventions.runners()))}"
    suite = counted(result.suite, "test")
    if result.total:
        tiers = ", ".join(f"{count:,} {tier}" for tier, count in result.tiers.items() if count)
        line = f"Run {result.total:,} of {suite}: {tiers}"
    else:
        line = f"None of the {suite} is seen to reach this"
    if result.observed:
        line += f"; {result.observed:,} have a current record from `graphy observe`"
    return line


def doubts(result: TestsResult) -> list[str]:
    return [f"Run all tests of {runner}: {doubt}" for runner, doubt in result.doubts.items()]


def why_chosen(row: TestRow, in_full: bool) -> str:
    way = chain(row["chain"][:-1][::-1], in_full)  # from the test back to the change
    if row["tier"] == "observed":
        return f"ran {way}" if way else "changed"
    if not way:
        return row["reason"]
    if row["tier"] == "possible":
        return f"{way} [{row['reason']}]" if row["reason"] else way
    return f"{way} [may]" if row["certainty"] == MAY else way


def observe(result: ObserveResult) -> list[str]:
    if not result.total:
        return ["No observed runs are kept"]
    lines = [
        f"Observed {result.total:,} of {counted(result.suite, 'test')}: "
        f"{counted(result.links, 'link')} to the functions that they ran"
    ]
    if result.unmatched:
        contexts = counted(result.unmatched, "context")
        lines.append(
            f"{contexts} named no test that ran whole; what ran in them stays with the static tiers"
        )
    if result.edited:
        files = some(result.edited)
        lines.append(f"Edited after the run, so their tests stay with the static tiers: {files}")
    return lines
