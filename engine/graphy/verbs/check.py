"""The verb `check`: is the estate whole, and does it match the code. It trusts no timestamp and writes nothing."""

from __future__ import annotations

from graphy.eat import inspection
from graphy.store import generation
from graphy.store.home import FOLDER, Home
from graphy.verbs.results import CheckResult, FaultRow, first


def check(home: Home, limit: int) -> CheckResult:
    current = generation.current(home)
    if current:
        rows = [_damaged(home, path) for path in inspection.damage(current, trust_stamps=False)]
    else:
        rows = [_damaged(home, f"{FOLDER}/{home.manifest.name}", ", or from another version of graphy")]
    if current and f"{FOLDER}/{current.manifest['blobs']['layout']}" not in {row["file"] for row in rows}:
        differences = inspection.differences(current, trust_stamps=False)
        rows += [
            FaultRow(reason="stale", file=file, change=change, origin=origin) for file, change, origin in differences
        ]
    return CheckResult(
        rows=first(rows, limit),
        total=len(rows),
        truncated=0 < limit < len(rows),
        generation=current.id if current else None,
        stale=any(row["reason"] == "stale" for row in rows),
    )


def _damaged(home: Home, path: str, or_else: str = "") -> FaultRow:
    change = f"is not as it was written{or_else}" if (home.root / path).exists() else "is missing"
    return FaultRow(reason="damaged", file=path, change=change, origin="estate")
