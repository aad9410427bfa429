"""What `health` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.query import blind_spots
from graphy.query.layout import aligned, in_file
from graphy.store.views import FINDINGS

if TYPE_CHECKING:
    from graphy.features.health.results import HealthResult


def health(result: HealthResult) -> list[str]:
    lines = blind_spots.text(result.blind_spots)
    for kind, total in result.counts.items():
        rows = [
            (f"{r['file']}:{r['line']}", in_file(r["subject"], r["file"]), r["detail"])
            for r in result.rows
            if r["finding"] == kind
        ]
        lines.append(f"{kind}: {total:,} ({FINDINGS[kind].about})" if total else f"{kind}: none")
        lines += aligned(rows, "  ") + [
            f"  {len(rows)} of {total:,}; `graphy health {kind} --limit 0` shows all"
        ] * (len(rows) < total)
    return lines
