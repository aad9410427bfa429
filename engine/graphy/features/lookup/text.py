"""The definitions that were found, and what one of them is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.features.memory.passages import conversations
from graphy.query import blind_spots
from graphy.query.layout import aligned, counted, in_file, place, rest

if TYPE_CHECKING:
    from graphy.features.lookup.results import ExplainResult, HuntResult, NeighbourRow

_SOURCE_LINES = 40


def hunt(result: HuntResult) -> list[str]:
    if not result.rows:
        return [
            f"No definition goes by {result.text}"
            + (f"; near: {', '.join(result.near)}" if result.near else "")
        ]
    rows = (
        (row["id"], place(row), "" if row["origin"] == "own" else "(dependency)")
        for row in result.rows
    )
    return [*aligned(rows, widest=90), *rest(len(result.rows), result.total)]


def explain(result: ExplainResult, limit: int) -> list[str]:
    (row,) = result.rows
    lines = [f"{row['id']}  {place(row)}-{row['end_line']}", *blind_spots.text(result.blind_spots)]
    lines += filter(None, [row["signature"]])
    doc = (row["doc"] or "").partition("\n\n")[0] if limit else row["doc"] or ""
    lines += [f"    {line}" for line in doc.splitlines()]
    if result.notes_problem:
        lines.append(f"Notes may be missing: {result.notes_problem}")
    for note in result.notes:
        since = "; the code has changed since" * note["changed"]
        lines += [
            f"Note {note['id']} ({note['time'][:10]}{since}):",
            *(f"    {line}" for line in note["text"].split("\n")),
        ]
    source = (
        row["source"].split("\n")
        if row["source"] and (row["kind"] != "module" or not limit)
        else []
    )
    shown = source[:_SOURCE_LINES] if limit else source
    lines += (
        ["", *(f"{number:>5}  {line}" for number, line in enumerate(shown, row["line"]))]
        if shown
        else []
    )
    lines += rest(len(shown), len(source), " lines")
    if result.members:
        lines += ["", f"Members ({result.members_total:,}):"]
        lines += aligned(
            ((member["kind"], member["name"], place(member)) for member in result.members), "  "
        )
        lines += rest(len(result.members), result.members_total)
    for title, neighbours, total in (
        ("Used by", result.callers, result.callers_total),
        ("Uses", result.callees, result.callees_total),
    ):
        lines += [
            "",
            f"{title} ({total:,}):" if total else f"{title}: nothing that graphy could bind",
        ]
        lines += [*aligned(map(_neighbour, neighbours), "  "), *rest(len(neighbours), total)]
    if result.leads_total:
        uses = counted(result.leads_total, "unresolved use")
        lines += [
            "",
            f"{uses} of the name `{row['name']}` may mean it too; `graphy blast` lists them as leads",
        ]
    return lines + conversations(result.conversations, result.conversations_total, not limit)


def _neighbour(row: NeighbourRow) -> tuple[str, ...]:
    evidence = [
        row["rule"],
        *(["implicit"] * row["implicit"]),
        *(["may"] * (row["certainty"] == "may")),
    ]
    return (
        row["edge_type"],
        in_file(row["dotted"], row["file"]),
        f"{row['site_file']}:{row['site_line']}",
        f"[{', '.join(evidence)}]",
    )
