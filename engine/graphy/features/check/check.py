"""The verb `check`: is the estate whole, does it match the code, and do the rules hold. It trusts no timestamp."""

from __future__ import annotations

from collections.abc import Iterator

from graphy.build import inspection
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.check.results import CheckResult, FaultRow
from graphy.features.check.settings import Rule, Settings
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
    rows = list(_of_estate(home, current))
    is_whole, is_stale = (
        all(row["reason"] != "damaged" for row in rows),
        any(row["reason"] == "stale" for row in rows),
    )
    written, tolerated, outgrown = [], 0, 0
    if (update or update_baseline) and rows and is_whole and not is_stale:
        raise GraphyError(
            "refused", f"nothing is written, since {rows[0]['file']} {rows[0]['change']}"
        )
    if (update or update_baseline) and rows:
        raise GraphyError(
            "stale", "the estate changed while it was checked, so nothing is written; try again"
        )
    if current and is_whole and settings.rules:
        from graphy.features.check import records, violations
        from graphy.store.own import own_rows

        own = own_rows(current)
        found = [
            (r, each)
            for r in settings.rules
            if r.kind != "snapshot"
            for each in violations.of(own, r)
        ]
        snapshots = [rule for rule in settings.rules if rule.kind == "snapshot"]
        lines = [records.baseline_line(rule, violation) for rule, violation in found]
        for rule in snapshots if update else ():
            records.write(home.root / rule.value, records.SNAPSHOT, records.module_lines(own))
            written.append(rule.value)
        if update_baseline:
            records.write(home.root / settings.baseline, records.BASELINE, set(lines))
            written.append(settings.baseline)
        baseline = records.read(home.root / settings.baseline, records.BASELINE) or set()
        tolerated, outgrown = len(baseline.intersection(lines)), len(baseline.difference(lines))
        new = [each for each, line in zip(found, lines, strict=True) if line not in baseline]
        new += [
            (rule, violation)
            for rule in snapshots
            for violation in records.against_snapshot(own, rule)
        ]
        shown: dict[tuple[str, object], FaultRow] = {}
        for rule, (_, group, file, line, message, chain) in new:
            shown.setdefault(
                (rule.name, group), _broken(rule, file or settings.file, line, message, chain)
            )
        rows += shown.values()
    if (update and not any(rule.kind == "snapshot" for rule in settings.rules)) or (
        update_baseline and not written
    ):
        wanted = "a `snapshot` rule" if update else "rules"
        raise GraphyError(
            "bad-setting",
            f"there is nothing to write: {settings.file} needs {wanted} under `[[rules]]`",
        )
    return CheckResult(
        rows=first(rows, limit),
        total=len(rows),
        truncated=0 < limit < len(rows),
        generation=current.id if current else None,
        stale=is_stale,
        reasons=list(dict.fromkeys(row["reason"] for row in rows)),
        rules=[rule.name for rule in settings.rules] if is_whole else [],
        baselined=tolerated,
        outgrown=outgrown,
        written=written,
        blind_spots=blind_spots.of_estate(current) if current and settings.rules else [],
        notes=_notes(home),
    )


def _notes(home: Home) -> list[str]:
    try:
        outgrown = shard.outgrown(home)
    except GraphyError as error:
        if error.code != "no-git":
            raise
        return [error.message]
    return [
        f"{each} has outgrown the history shard; `graphy history` updates it" for each in outgrown
    ]


def _of_estate(home: Home, current: Generation | None) -> Iterator[FaultRow]:
    if not current:
        yield _damaged(
            home,
            home.from_root(home.manifest.name),
            ", as after an upgrade of graphy or if it came with the repo",
        )
        return
    damage = inspection.damage(current, trust_stamps=False)
    yield from (_damaged(home, path) for path in damage)
    if home.from_root(current.manifest["blobs"]["layout"]) in damage:
        return
    differences = inspection.differences(current, trust_stamps=False)
    yield from (_fault("stale", *difference) for difference in differences)
    if not differences:
        yield from (_fault("failed", *failure) for failure in inspection.failures(current))


def _fault(reason: str, file: str, change: str, origin: str) -> FaultRow:
    return FaultRow(
        reason=reason, file=file, line=None, change=change, origin=origin, rule=None, chain=[]
    )


def _damaged(home: Home, path: str, or_else: str = "") -> FaultRow:
    change = f"is not as it was written{or_else}" if (home.root / path).exists() else "is missing"
    return _fault("damaged", path, change, "estate")


def _broken(rule: Rule, file: str, line: int | None, message: str, chain: list[str]) -> FaultRow:
    reason = "snapshot" if rule.kind == "snapshot" else "rule"
    return FaultRow(
        reason=reason,
        file=file,
        line=line,
        change=message,
        origin="own",
        rule=rule.name,
        chain=chain,
    )
