"""What a diff changed, which opens the answer of `blast --diff`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphy.query.layout import aligned, counted, dotted, in_file, place, rest, some

if TYPE_CHECKING:
    from graphy.features.walks.results import ChangeRow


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


def unbounded(files: Sequence[str], in_full: bool) -> list[str]:
    if not files:
        return []
    listed = some(files, len(files) if in_full else _MAX_UNBOUNDED)
    return [f"The change to {listed} cannot be bounded by a graph of code: run all tests"]


def what_changed(row: ChangeRow) -> str:
    name = in_file(row["dotted"], row["file"])
    return f"{name} -> {dotted(row['to'])}" if row["to"] else name
