"""Holds the code to the repo's rules, and lets pass what the baseline accepts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphy.features.check import linter_contracts, records, route_rules, violations
from graphy.features.check.results import FaultRow, Reason, Verdict
from graphy.features.check.settings import Kind, Rule, Settings
from graphy.features.check.violations import Violation
from graphy.store.generation import Generation
from graphy.store.own import Own, own_rows

_FINDERS = {
    Kind.LAYERS: violations.of_layers,
    Kind.FORBID: violations.of_forbid,
    Kind.INDEPENDENT: violations.of_independent,
    Kind.REQUIRE: route_rules.of_require,
    Kind.ACYCLIC: violations.of_acyclic,
    Kind.SQL: violations.of_sql,
    Kind.CONTRACT: linter_contracts.of_contract,
}


class _Breach(NamedTuple):
    rule: Rule
    violation: Violation

    @property
    def baseline_line(self) -> str:
        return records.baseline_line(self.rule, self.violation)


def judge(current: Generation, settings: Settings, update: bool, update_baseline: bool) -> Verdict:
    """What is to be written is written first, so the code is judged by the new files."""
    own, root = own_rows(current), current.home.root
    snapshot_rules = [rule for rule in settings.rules if rule.kind == Kind.SNAPSHOT]
    other_rules = [rule for rule in settings.rules if rule.kind != Kind.SNAPSHOT]
    breaches = [_Breach(rule, each) for rule in other_rules for each in _violations(own, rule)]
    lines = {breach.baseline_line for breach in breaches}

    written = []
    if update:
        for rule in snapshot_rules:
            records.write(root / rule.value, records.SNAPSHOT, records.module_lines(own))
            written.append(rule.value)
    if update_baseline:
        records.write(root / settings.baseline, records.BASELINE, lines)
        written.append(settings.baseline)

    baseline = records.read(root / settings.baseline, records.BASELINE) or set()
    new = [breach for breach in breaches if breach.baseline_line not in baseline]
    for rule in snapshot_rules:
        new += [_Breach(rule, each) for each in records.against_snapshot(own, rule)]
    new.sort(key=lambda breach: breach.rule.only_warns)
    return Verdict(
        faults=[_fault(breach, settings) for breach in _first_of_each_group(new)],
        baselined=len(baseline & lines),
        outgrown=len(baseline - lines),
        written=written,
    )


def _violations(own: Own, rule: Rule) -> Iterable[Violation]:
    return _FINDERS[rule.kind](own, rule)


def _first_of_each_group(breaches: Iterable[_Breach]) -> Iterable[_Breach]:
    firsts: dict[tuple[str, object], _Breach] = {}
    for breach in breaches:
        firsts.setdefault((breach.rule.name, breach.violation.group), breach)
    return firsts.values()


def _fault(breach: _Breach, settings: Settings) -> FaultRow:
    rule, violation = breach.rule, breach.violation
    reason = Reason.SNAPSHOT if rule.kind == Kind.SNAPSHOT else Reason.RULE
    return FaultRow(
        reason=(Reason.WARNING if rule.only_warns else reason).value,
        file=violation.file or settings.file,
        line=violation.line,
        change=violation.message,
        origin="own",
        rule=rule.name,
        chain=violation.chain,
    )
