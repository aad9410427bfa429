"""What a diff changed, which opens the answer of `blast --diff`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphy.query.layout import aligned, counted, dotted, in_file, place, rest, short, some
from graphy_resolvers.binding.reasons import Fault

if TYPE_CHECKING:
    from graphy.features.walks.results import ChangeRow, LabelRow, PackageRow


_MAX_CHANGES = 15
_MAX_UNBOUNDED = 5


def changes(diff: str, rows: Sequence[ChangeRow], in_full: bool) -> list[str]:
    since = f"in {diff}" if ".." in diff else f"since {diff}"
    if not rows:
        return [f"No definition changed {since}"]
    shown = rows if in_full else rows[:_MAX_CHANGES]
    cells = ((row["change"], what_changed(row), place(row)) for row in shown)
    return [
        f"{counted(len(rows), 'definition')} changed {since}:",
        *aligned(cells, "  "),
        *rest(len(shown), len(rows), " changes"),
    ]


def packages(rows: Sequence[PackageRow], in_full: bool) -> list[str]:
    if not rows:
        return []
    shown = rows if in_full else rows[:_MAX_CHANGES]
    cells = ((row["package"], versions(row), row["file"]) for row in shown)
    return ["Packages changed:", *aligned(cells, "  "), *rest(len(shown), len(rows), " changes")]


def versions(row: PackageRow) -> str:
    if row["old"] == row["new"]:
        return f"{row['new'] or 'its entry'}, otherwise changed"
    return f"{row['old'] or 'none'} -> {row['new'] or 'none'}"


def unbounded(files: Sequence[str], in_full: bool) -> list[str]:
    if not files:
        return []
    listed = some(files, len(files) if in_full else _MAX_UNBOUNDED)
    return [f"The change to {listed} cannot be bounded by a graph of code: run all tests"]


def broken(rows: Sequence[LabelRow], total: int) -> list[str]:
    if not rows:
        return []
    cause = "" if any(map(fault_of, rows)) else ", by using what is gone"
    cells = (
        (place(use), f"{use['edge_type']} {use['text']}", f"in {short(use['id'])}", _note(use))
        for use in rows
    )
    heading = f"Broken now{cause} ({total:,}):"
    return [heading, *aligned(cells, "  "), *rest(len(rows), total, " uses"), ""]


def fault_of(use: LabelRow) -> str:
    """What is wrong with a call's arguments. Nothing, for a use of what is gone."""
    return use["reason"] if use["reason"] in list(Fault) else ""


def _note(use: LabelRow) -> str:
    return f"[{fault_of(use)}]" if fault_of(use) else ""


def what_changed(row: ChangeRow) -> str:
    name = in_file(row["dotted"], row["file"])
    return f"{name} -> {dotted(row['to'])}" if row["to"] else name
