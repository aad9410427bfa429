"""The verb `health`: what is worth a look in the repo's own code."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from graphy.build.freshness import View
from graphy.errors import GraphyError
from graphy.features.health import findings
from graphy.features.health.results import FindingRow, HealthResult
from graphy.query import blind_spots, conventions
from graphy.query.layout import counted, dotted, some
from graphy.query.results import envelope, first
from graphy.store.views import FINDINGS

_GROUPED_BY = {"cycles": "cycle", "clones": "clone"}
_GAPS = {"undeclared": "imported, and not declared", "unused": "declared, and never imported"}
_ROUTE_GAPS = {"unserved": "no route serves it", "unrequested": "nothing is seen to request it"}
_DETAILS = {
    "hotspots": "changed by {commits} commits, used by {users} definitions",
    "unused_exports": "{kind}",
    "hubs": "used by {users} modules",
    "oversized": "{lines:,} lines, {definitions} definitions",
}


def health(view: View, kinds: Sequence[str], limit: int) -> HealthResult:
    """`limit` holds for each kind. A cycle, or a set of clones, is one finding."""
    if unknown := [kind for kind in kinds if kind not in FINDINGS]:
        raise GraphyError(
            "bad-option",
            f"there are no findings called {unknown[0]}; there are {', '.join(FINDINGS)}",
        )
    rows: list[FindingRow] = []
    counts = {}
    for kind in dict.fromkeys(kinds or FINDINGS):
        found = findings.rows_of(view.generation, kind)
        key = _GROUPED_BY.get(kind)
        groups = (
            [list(group) for _, group in groupby(found, itemgetter(key))]
            if key
            else [[row] for row in found]
        )
        counts[kind] = len(groups)
        rows += [_finding(kind, group) for group in first(groups, limit)]
    total = sum(counts.values())
    spots = conventions.with_failures(blind_spots.of_estate(view.generation))
    if "hotspots" in counts:
        from graphy.features.history import shard

        history = shard.as_far_as_readable(view.generation, with_links=True)
        spots += blind_spots.of_history(history.gap)
    return HealthResult(
        rows=rows,
        counts=counts,
        blind_spots=spots,
        **envelope(view, total, 0) | {"truncated": len(rows) < total},
    )


def _finding(kind: str, group: list[dict[str, Any]]) -> FindingRow:
    row, others = group[0], group[1:]
    return FindingRow(
        finding=kind,
        id=row.get("id"),
        subject=row.get("dotted") or row.get("package") or f"{row['method']} {row['path']}",
        file=row["file"],
        line=row["line"],
        detail=_detail(kind, row, others),
        others=[other["id"] for other in others],
    )


def _detail(kind: str, row: dict[str, Any], others: list[dict[str, Any]]) -> str:
    if kind == "cycles":
        return _detail_of_cycle(row, others)
    if kind == "clones":
        places = [f"{other['file']}:{other['line']}" for other in others]
        return f"{row['lines']} lines, like {some(places, most=3)}"
    if kind == "dependency_gaps":
        gap = _GAPS[row["problem"]]
        return gap if row["certainty"] == "sure" else f"{gap} [may]"
    if kind == "route_gaps":
        return _ROUTE_GAPS[row["problem"]]
    if kind == "deprecated_uses":
        return f"{row['edge_type']} {dotted(row['target'])}"
    if kind == "dead_code":
        kind = "file" if row["kind"] == "module" else row["kind"]
        size = f"{kind}, {counted(row['lines'], 'line')}"
        return f"{size}; only dead code uses it" if row["used_by_dead"] else size
    return _DETAILS[kind].format_map(row)


def _detail_of_cycle(row: dict[str, Any], others: list[dict[str, Any]]) -> str:
    is_eager = any(each["on_import"] for each in (row, *others))
    # Where no imports are needed, the order of loading is no concern.
    if is_eager or not conventions.of_file(row["file"]).needs_imports:
        return f"{row['size']} modules: {row['chain']}"
    return f"{row['size']} modules, closed only by lazy imports: {row['chain']}"
