"""A blast as a comment on a pull request. Text from the repo is set as code, never as markup."""

from __future__ import annotations

from collections.abc import Sequence

from graphy.features.impact import text
from graphy.features.impact.results import TestsResult
from graphy.features.walks.changes_text import fault_of, versions, what_changed
from graphy.features.walks.results import LabelRow, ReachResult
from graphy.features.walks.text import concern_of
from graphy.query import blind_spots
from graphy.query.layout import chain, counted, dotted, place, short, some
from graphy.query.markdown import code, table
from graphy_producers.edges import MAY

_MOST_CHANGES = 50
_MOST_PACKAGES = 12
_MOST_LEADS = 5


def blast(result: ReachResult | TestsResult) -> list[str]:
    lines = _opening(result)
    if isinstance(result, TestsResult):
        return lines + _changes(result) + _tests(result)
    lines += _broken(result) + _changes(result) + _routes(result) + _owners(result)
    return lines + _dependents(result) + _leads(result)


def _opening(result: ReachResult | TestsResult) -> list[str]:
    if result.diff:
        count = counted(len(result.changes), "definition") if result.changes else "No definition"
        lines = [f"### Impact of {code(result.diff)}", "", f"{count} changed.", ""]
    else:
        lines = [f"### Impact of {', '.join(code(dotted(id)) for id in result.seeds)}", ""]
    for line in blind_spots.text(result.blind_spots):
        lines += [code(line), ""]
    if result.unbounded:
        files = some([code(file) for file in result.unbounded])
        reason = f"the change to {files} cannot be bounded by a graph of code"
        lines += [f"**Run all tests:** {reason}.", ""]
    return lines


def _broken(result: ReachResult) -> list[str]:
    if not result.broken:
        return []
    uses = counted(result.broken_total, "use")
    if not any(map(fault_of, result.broken)):
        summary = f"**Broken now:** {uses} of what is gone."
        return [summary, "", *_uses(result.broken, result.broken_total)]
    cells = (
        (code(place(row)), code(row["text"]), code(short(row["id"])), fault_of(row) or "gone")
        for row in result.broken
    )
    lines = table(("place", "use", "in", "why"), cells, result.broken_total)
    return [f"**Broken now:** {uses}.", "", *lines]


def _changes(result: ReachResult | TestsResult) -> list[str]:
    cells = (
        (row["change"], code(what_changed(row)), code(place(row)))
        for row in result.changes[:_MOST_CHANGES]
    )
    packages = (
        (code(row["package"]), code(versions(row)), code(row["file"]))
        for row in result.changed_packages[:_MOST_CHANGES]
    )
    return [
        *table(("change", "definition", "place"), cells, len(result.changes)),
        *table(("package", "versions", "file"), packages, len(result.changed_packages)),
    ]


def _routes(result: ReachResult) -> list[str]:
    if not result.routes:
        return []
    cells = (
        (
            code(f"{row['method']} {row['path']}"),
            code(short(row["handler"] or "?")),
            row["certainty"],
        )
        for row in result.routes
    )
    lines = table(("route", "handler", "certainty"), cells, result.routes_total)
    return [f"{counted(result.routes_total, 'route')} affected.", "", *lines]


def _owners(result: ReachResult) -> list[str]:
    """As code, a name notifies nobody."""
    cells = ((code(row["owner"]), concern_of(row)) for row in result.owners)
    return table(("owner", "reached by"), cells, result.owners_total)


def _tests(result: TestsResult) -> list[str]:
    cells = (
        (row["tier"], code(row["test"]), code(text.why_chosen(row, in_full=False)))
        for row in result.rows
    )
    return [f"{text.selection(result)}.", "", *table(("tier", "test", "why"), cells, result.total)]


def _dependents(result: ReachResult) -> list[str]:
    if not result.total:
        return ["No known dependents.", ""]
    packages = [f"{code(corpus)} {count:,}" for corpus, count in result.packages.items()]
    summary = f"{counted(result.total, 'dependent')}: {', '.join(packages[:_MOST_PACKAGES])}."
    cells = (
        (
            f"{row['hop']} (may)" if row["certainty"] == MAY else str(row["hop"]),
            code(row["dotted"]),
            code(place(row)),
            code(chain(row["chain"][:-1][::-1], in_full=False)),
        )
        for row in result.rows
    )
    return [summary, "", *table(("hop", "dependent", "place", "through"), cells, result.total)]


def _leads(result: ReachResult) -> list[str]:
    if not result.leads:
        return []
    uses = counted(result.leads_total, "unresolved use")
    summary = f"{uses} of the same names may be dependents too."
    return [summary, "", *_uses(result.leads[:_MOST_LEADS], result.leads_total)]


def _uses(rows: Sequence[LabelRow], total: int) -> list[str]:
    cells = ((code(place(row)), code(row["text"]), code(short(row["id"]))) for row in rows)
    return table(("place", "use", "in"), cells, total)
