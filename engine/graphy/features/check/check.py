"""The verb `check`: is the estate whole, does it match the code, and do the rules hold.

It trusts no timestamp.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

from graphy.build import inspection
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.check.results import CheckResult, FaultRow, Reason, Verdict
from graphy.features.check.settings import Kind, Settings
from graphy.features.history import shard
from graphy.query import blind_spots
from graphy.query.results import first
from graphy.store import generation
from graphy.store.generation import Generation
from graphy.store.home import Home


@in_bulk()
def check(
    home: Home, settings: Settings, update: bool, update_baseline: bool, limit: int
) -> CheckResult:
    current = generation.current(home)
    rows = list(_faults_of_estate(home, current))
    is_whole = all(row["reason"] != Reason.DAMAGED for row in rows)
    is_stale = any(row["reason"] == Reason.STALE for row in rows)
    if rows and (update or update_baseline):
        _refuse_to_write(rows[0], has_changed=is_stale or not is_whole)

    verdict = Verdict()
    if current and is_whole and settings.rules:
        from graphy.features.check import rules

        verdict = rules.judge(current, settings, update, update_baseline)
    rows += verdict.faults

    has_snapshot_rule = any(rule.kind == Kind.SNAPSHOT for rule in settings.rules)
    if (update and not has_snapshot_rule) or (update_baseline and not verdict.written):
        wanted = "a `snapshot` rule" if update else "rules"
        message = f"there is nothing to write: {settings.file} needs {wanted} under `[[rules]]`"
        raise GraphyError("bad-setting", message)
    return CheckResult(
        rows=first(rows, limit),
        total=len(rows),
        truncated=0 < limit < len(rows),
        generation=current.id if current else None,
        stale=is_stale,
        reasons=list(dict.fromkeys(row["reason"] for row in rows)),
        rules=[rule.name for rule in settings.rules] if is_whole else [],
        baselined=verdict.baselined,
        outgrown=verdict.outgrown,
        written=verdict.written,
        blind_spots=blind_spots.of_estate(current) if current and settings.rules else [],
        notes=settings.notes + (_notes_on_history(current) if current else []),
    )


def _refuse_to_write(fault: FaultRow, has_changed: bool) -> NoReturn:
    """A snapshot or a baseline is committed, so it must come from an estate without faults."""
    if has_changed:
        message = "the estate changed while it was checked, so nothing is written; try again"
        raise GraphyError("stale", message)
    raise GraphyError("refused", f"nothing is written, since {fault['file']} {fault['change']}")


def _notes_on_history(current: Generation) -> list[str]:
    try:
        outgrown = shard.outgrown(current)
    except GraphyError as error:
        if error.code != "no-git":
            raise
        return [error.message]
    return [
        f"{each} has outgrown the history shard; `graphy history` updates it" for each in outgrown
    ]


def _faults_of_estate(home: Home, current: Generation | None) -> Iterator[FaultRow]:
    if not current:
        likely_cause = ", as after an upgrade of graphy or if it came with the repo"
        yield _damaged(home, home.from_root(home.manifest.name), likely_cause)
        return
    damaged_paths = inspection.damage(current, trust_stamps=False)
    for path in damaged_paths:
        yield _damaged(home, path)
    if home.from_root(current.manifest["blobs"]["layout"]) in damaged_paths:
        return  # the layout is what the code would be compared with
    if differences := inspection.differences(current, trust_stamps=False):
        for difference in differences:
            yield _fault(Reason.STALE, difference)
    else:
        for failure in inspection.failures(current):
            yield _fault(Reason.FAILED, failure)


def _damaged(home: Home, path: str, likely_cause: str = "") -> FaultRow:
    if (home.root / path).exists():
        change = f"is not as it was written{likely_cause}"
    else:
        change = "is missing"
    return _fault(Reason.DAMAGED, inspection.Difference(file=path, change=change, origin="estate"))


def _fault(reason: Reason, difference: inspection.Difference) -> FaultRow:
    return FaultRow(
        reason=reason.value,
        file=difference.file,
        line=None,
        change=difference.change,
        origin=difference.origin,
        rule=None,
        chain=[],
    )
