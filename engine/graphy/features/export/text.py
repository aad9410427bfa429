"""What an export reports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.query.layout import counted

if TYPE_CHECKING:
    from graphy.features.export.results import ExportResult


def export(result: ExportResult) -> list[str]:
    files = counted(sum(row["files"] for row in result.rows), "file")
    rows = counted(sum(row["rows"] for row in result.rows), "row")
    if result.sent:
        work = f"sent {result.sent:,} ({result.bytes_sent / 1e6:.1f} MB)"
    else:
        work = "none had changed"
    if result.removed:
        work += f", removed {result.removed:,}"
    return [f"Exported {rows} in {files} to {result.location}: {work}"]
