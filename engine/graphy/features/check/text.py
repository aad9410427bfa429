"""What `check` found."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy.query import blind_spots
from graphy.query.layout import aligned, counted, dotted, rest, some

if TYPE_CHECKING:
    from graphy.features.check.results import CheckResult, FaultRow


def check(result: CheckResult) -> list[str]:
    cells = ((row["reason"], _what_and_where(row)) for row in result.rows)
    return [*aligned(cells), *rest(len(result.rows), result.total), *verdict(result)]


def _what_and_where(row: FaultRow) -> str:
    if row["rule"]:
        place = ":".join(str(part) for part in (row["file"], row["line"]) if part)
        return f"{place}  [{row['rule']}] {fault(row)}"
    line = f"{row['file']} {row['change']}"
    return f"{line}  (dependency)" if row["origin"] == "ring" else line


def fault(row: FaultRow) -> str:
    if not row["chain"]:
        return row["change"]
    return f"{row['change']}: {' -> '.join(map(dotted, row['chain']))}"


def verdict(result: CheckResult) -> list[str]:
    return [
        *(f"Wrote {path}" for path in result.written),
        _of_the_estate(result),
        *_of_the_rules(result),
        *blind_spots.text(result.blind_spots),
        *(f"Note: {note}" for note in result.notes),
    ]


def _of_the_estate(result: CheckResult) -> str:
    if result.stale or "damaged" in result.reasons:
        judged = "; the rules were checked against it as it is" if result.rules else ""
        return f"Run `graphy eat` to bring the estate up to date{judged}"
    if "failed" in result.reasons:
        return (
            "That is a bug in graphy, or in a plugin that it names, and may hide a broken rule. "
            "`GRAPHY_DEBUG=1 graphy eat` shows its traceback"
        )
    return f"The estate is whole and matches the code (generation {result.generation})"


def _of_the_rules(result: CheckResult) -> Iterator[str]:
    if "snapshot" in result.reasons:
        yield (
            "If the change of dependencies is meant, "
            "run `graphy check --update` and commit the snapshot"
        )
    if result.rules and {"rule", "snapshot", "failed", "warning"}.isdisjoint(result.reasons):
        yield f"{counted(len(result.rules), 'rule holds', 'rules hold')}: {some(result.rules)}"
    if result.reasons == ["warning"]:
        yield f"{counted(result.total, 'warning')}, and no other rule is broken"
    if result.baselined:
        yield f"The baseline lets {counted(result.baselined, 'old violation')} pass"
    if result.outgrown:
        lines = counted(result.outgrown, "line")
        yield f"{lines} of the baseline can go; `graphy check --update-baseline` drops them"
