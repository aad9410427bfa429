"""What `check` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.query import blind_spots
from graphy.query.layout import aligned, counted, dotted, rest, some

if TYPE_CHECKING:
    from graphy.features.check.results import CheckResult, FaultRow


def check(result: CheckResult) -> list[str]:
    rows = (
        (
            r["reason"],
            f"{':'.join(map(str, filter(None, (r['file'], r['line']))))}  [{r['rule']}] {fault(r)}",
        )
        if r["rule"]
        else (r["reason"], f"{r['file']} {r['change']}{'  (dependency)' * (r['origin'] == 'ring')}")
        for r in result.rows
    )
    return [*aligned(rows), *rest(len(result.rows), result.total), *verdict(result)]


def fault(row: FaultRow) -> str:
    return row["change"] + (f": {' -> '.join(map(dotted, row['chain']))}" if row["chain"] else "")


def verdict(result: CheckResult) -> list[str]:
    lines = [f"Wrote {path}" for path in result.written]
    if result.stale or "damaged" in result.reasons:
        judged = "; the rules were checked against it as it is" * bool(result.rules)
        lines.append(f"Run `graphy eat` to bring the estate up to date{judged}")
    elif "failed" in result.reasons:
        lines.append(
            "That is a bug in graphy, and may hide a broken rule. `GRAPHY_DEBUG=1 graphy eat` shows its traceback"
        )
    else:
        lines.append(f"The estate is whole and matches the code (generation {result.generation})")
    if "snapshot" in result.reasons:
        lines.append(
            "If the change of dependencies is meant, run `graphy check --update` and commit the snapshot"
        )
    if result.rules and not {"rule", "snapshot", "failed"} & {*result.reasons}:
        lines.append(
            f"{counted(len(result.rules), 'rule holds', 'rules hold')}: {some(result.rules)}"
        )
    if result.baselined:
        lines.append(f"The baseline lets {counted(result.baselined, 'old violation')} pass")
    if result.outgrown:
        lines.append(
            f"{counted(result.outgrown, 'line')} of the baseline can go; `graphy check --update-baseline` drops them"
        )
    lines += blind_spots.text(result.blind_spots)
    return lines + [f"Note: {note}" for note in result.notes]
