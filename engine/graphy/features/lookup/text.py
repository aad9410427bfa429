"""The definitions that were found, and what one of them is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.features.memory.passages import conversations
from graphy.query import blind_spots
from graphy.query.layout import aligned, as_symbol, counted, in_file, place, rest
from graphy_producers.edges import MAY

if TYPE_CHECKING:
    from graphy.features.lookup.results import (
        DefinitionRow,
        ExplainResult,
        HuntResult,
        NeighbourRow,
    )

_SOURCE_LINES = 40
_WIDEST_ID = 90


def hunt(result: HuntResult) -> list[str]:
    if not result.rows:
        near = f"; near: {', '.join(result.near)}" if result.near else ""
        return [f"No definition goes by {result.text}{near}"]
    cells = (
        (as_symbol(row["id"]), place(row), "" if row["origin"] == "own" else "(dependency)")
        for row in result.rows
    )
    return [*aligned(cells, widest=_WIDEST_ID), *rest(len(result.rows), result.total)]


def explain(result: ExplainResult, limit: int) -> list[str]:
    (row,) = result.rows
    in_full = not limit
    remark = "  deprecated" if row["deprecated"] else ""
    return [
        f"{as_symbol(row['id'])}  {place(row)}-{row['end_line']}{remark}",
        *blind_spots.text(result.blind_spots),
        *_signature_and_doc(row, in_full),
        *_notes(result),
        *_source(row, in_full),
        *_members(result),
        *_neighbours("Used by", result.callers, result.callers_total),
        *_neighbours("Uses", result.callees, result.callees_total),
        *_leads(row["name"], result.leads_total),
        *conversations(result.conversations, result.conversations_total, in_full),
    ]


def _signature_and_doc(row: DefinitionRow, in_full: bool) -> list[str]:
    doc = row["doc"] or ""
    if not in_full:
        doc = doc.partition("\n\n")[0]
    lines = [f"    {line}" for line in doc.splitlines()]
    return [row["signature"], *lines] if row["signature"] else lines


def _notes(result: ExplainResult) -> list[str]:
    lines = []
    if result.notes_problem:
        lines.append(f"Notes may be missing: {result.notes_problem}")
    for note in result.notes:
        since = "; the code has changed since" if note["changed"] else ""
        lines.append(f"Note {note['id']} ({note['time'][:10]}{since}):")
        lines += [f"    {line}" for line in note["text"].split("\n")]
    return lines


def _source(row: DefinitionRow, in_full: bool) -> list[str]:
    if not row["source"] or (row["kind"] == "module" and not in_full):
        return []
    decorators = row["decorators"].split("\n") if row["decorators"] else []
    source = [*decorators, *row["source"].split("\n")]
    first = row["line"] - len(decorators)
    shown = source if in_full else source[:_SOURCE_LINES]
    numbered = (f"{number:>5}  {line}" for number, line in enumerate(shown, first))
    return ["", *numbered, *rest(len(shown), len(source), " lines")]


def _members(result: ExplainResult) -> list[str]:
    if not result.members:
        return []
    cells = ((member["kind"], member["name"], place(member)) for member in result.members)
    return [
        "",
        f"Members ({result.members_total:,}):",
        *aligned(cells, "  "),
        *rest(len(result.members), result.members_total),
    ]


def _neighbours(title: str, rows: list[NeighbourRow], total: int) -> list[str]:
    if not total:
        return ["", f"{title}: nothing that graphy could bind"]
    cells = map(_neighbour, rows)
    return ["", f"{title} ({total:,}):", *aligned(cells, "  "), *rest(len(rows), total)]


def _neighbour(row: NeighbourRow) -> list[str]:
    evidence = [row["rule"]]
    if row["implicit"]:
        evidence.append("implicit")
    if row["certainty"] == MAY:
        evidence.append("may")
    return [
        row["edge_type"],
        in_file(row["dotted"], row["file"]),
        f"{row['site_file']}:{row['site_line']}",
        f"[{', '.join(evidence)}]",
    ]


def _leads(name: str, total: int) -> list[str]:
    if not total:
        return []
    uses = counted(total, "unresolved use")
    return ["", f"{uses} of the name `{name}` may mean it too; `graphy blast` lists them as leads"]
