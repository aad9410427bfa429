"""What an export reports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.query.layout import counted

if TYPE_CHECKING:
    from graphy.features.export.results import ExportResult


def export(result: ExportResult) -> list[str]:
    files, rows = (sum(row[name] for row in result.rows) for name in ("files", "rows"))
    sent = (
        f"sent {result.sent:,} ({result.bytes_sent / 1e6:.1f} MB)"
        if result.sent
        else "none had changed"
    )
    removed = f", removed {result.removed:,}" if result.removed else ""
    return [
        f"Exported {counted(rows, 'row')} in {counted(files, 'file')} to {result.location}: {sent}{removed}"
    ]
