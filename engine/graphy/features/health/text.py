"""What `health` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.query import blind_spots
from graphy.query.layout import aligned, in_file, place
from graphy.store.views import FINDINGS

if TYPE_CHECKING:
    from graphy.features.health.results import HealthResult


def health(result: HealthResult) -> list[str]:
    lines = blind_spots.text(result.blind_spots)
    for kind, total in result.counts.items():
        rows = [row for row in result.rows if row["finding"] == kind]
        cells = ((place(row), in_file(row["subject"], row["file"]), row["detail"]) for row in rows)
        lines.append(f"{kind}: {total:,} ({FINDINGS[kind].about})" if total else f"{kind}: none")
        lines += aligned(cells, "  ")
        if len(rows) < total:
            lines.append(f"  {len(rows)} of {total:,}; `graphy health {kind} --limit 0` shows all")
    return lines
