"""`upgrade`: gets the other version, compares, and follows what it finds to routes and tests."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from graphy.build.deep_stack import with_deep_stack
from graphy.build.freshness import View
from graphy.build.state import Record
from graphy.bulk import in_bulk
from graphy.errors import GraphyError
from graphy.features.impact.tests import tests
from graphy.features.upgrade import planning, wanted
from graphy.features.upgrade.comparison import Comparison
from graphy.features.upgrade.findings import Change, Finding
from graphy.features.upgrade.results import PackageRow, UpgradeResult, UpgradeRow
from graphy.features.upgrade.state import State
from graphy.features.upgrade.swapped_disk import Mounts, SwappedDisk
from graphy.features.walks import reach
from graphy.features.walks.seeds import Seeds, of_symbols
from graphy.query import blind_spots
from graphy.query.dependencies import package_of_corpus
from graphy.query.layout import counted
from graphy.query.narrowing import EVERYTHING
from graphy.query.results import envelope, first
from graphy.query.steps import Steps
from graphy.query.verbs import UsageError
from graphy.store import stamps
from graphy.store.generation import Generation
from graphy.store.index import Label
from graphy_producers.edges import REFERENCES
from graphy_resolvers.plugins.releases import Conflict, Plan

_ORDER = {change: position for position, change in enumerate(Change)}
_HARMLESS_HERE = (Change.BREAKS_PACKAGE, Change.CONFLICT, Change.DEPRECATED)


@in_bulk()
def upgrade(view: View, specs: Sequence[str], limit: int) -> UpgradeResult:
    if not specs:
        raise UsageError("give at least one PACKAGE==VERSION.")
    if view.is_stale:
        raise GraphyError("stale", "the estate is stale; run `graphy eat` first")
    generation = view.generation
    with tempfile.TemporaryDirectory(prefix="graphy-upgrade-") as folder:
        requests = [wanted.parse(spec, Path(folder)) for spec in specs]
        plan = planning.plan_for(generation, requests, Path(folder))
        comparison = _comparison(generation, plan)
        findings = with_deep_stack(comparison.findings)
    rows = _rows([*findings, *map(_of_conflict, plan.conflicts)])
    seeds = _seeds(findings)
    routes = reach.routes_among(
        generation.index, reach.of_seeds(Steps(generation.index), seeds, None), EVERYTHING
    )
    chosen = tests(view, seeds, None, None, "reached", limit) if seeds.ids else None
    return UpgradeResult(
        rows=first(rows, limit),
        packages=[
            PackageRow(package=x.package, old=x.old or None, new=x.new or None, asked=x.is_asked)
            for x in plan.swaps
        ],
        breaking=sum(row["breaks"] for row in rows),
        uses=len(comparison.uses),
        broken_packages=sorted({x.detail for x in findings if x.change is Change.BREAKS_PACKAGE}),
        caveats=[*plan.caveats, *_caveats(comparison)],
        routes=first(routes, limit),
        routes_total=len(routes),
        tests=chosen.rows if chosen else [],
        tests_total=chosen.total if chosen else 0,
        blind_spots=blind_spots.around(generation, (file for file, _line in comparison.uses)),
        **envelope(view, len(rows), limit),
    )


def _comparison(generation: Generation, plan: Plan) -> Comparison:
    root, (_, hints) = generation.home.root, stamps.load(generation.home)
    ignored = dict.fromkeys(plan.ignored)
    as_installed = SwappedDisk(root, hints, Mounts(ignored))
    upgraded = SwappedDisk(root, hints, Mounts(plan.mounts | ignored))
    old = State.stored(generation, as_installed)
    if ignored or not old.has_whole_ring:
        old = old.located_on(as_installed, generation)
    packages = {each.package for each in plan.swaps}

    def is_swapped(record: Record) -> bool:
        """Another package may hold its declarations."""
        is_for_one = package_of_corpus(record.place.corpus) in packages
        return is_for_one or upgraded.is_swapped(record.path)

    return Comparison(old, old.located_on(upgraded, generation), is_swapped)


def _caveats(comparison: Comparison) -> Iterator[str]:
    if comparison.unfollowed:
        file, line = min(comparison.unfollowed)
        lines = counted(len(comparison.unfollowed), "line")
        yield f"the new version gives no known type to {lines} (as at {file}:{line})"


def _of_conflict(conflict: Conflict) -> Finding:
    detail = f"{conflict.package} requires {conflict.versions}"
    return Finding("", conflict.file, 1, "", conflict.needs, Change.CONFLICT, False, detail)


def _rows(findings: Sequence[Finding]) -> list[UpgradeRow]:
    """What breaks comes first. The first place of each change comes before the second of any,
    so that a limit hides places before it hides changes."""
    groups: dict[Finding, list[Finding]] = defaultdict(list)
    for each in sorted(findings, key=lambda x: (_ORDER[x.change], x.target, x.file, x.line)):
        groups[each._replace(id="", file="", line=0, text="")].append(each)
    ranks = {each: rank for group in groups.values() for rank, each in enumerate(group)}
    sizes = {each: len(group) for group in groups.values() for each in group}
    return [
        UpgradeRow(
            id=each.id or None,
            file=each.file,
            line=each.line,
            text=each.text,
            target=each.target,
            change=each.change.value,
            breaks=each.breaks,
            detail=each.detail or None,
            replacement=each.replacement or None,
            alike=sizes[each],
        )
        for each in sorted(ranks, key=lambda each: (not each.breaks, ranks[each]))
    ]


def _seeds(findings: Sequence[Finding]) -> Seeds:
    """Each target is taken for a name from outside the estate, with these uses."""
    uses: dict[str, list[Label]] = defaultdict(list)
    for x in findings:
        if x.change not in _HARMLESS_HERE:
            label = Label(x.id, "", x.target, x.change, REFERENCES.value, x.text, x.file, x.line)
            uses[x.target].append(label)
    return of_symbols([], dict(uses))
