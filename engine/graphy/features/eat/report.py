"""What an eat tells its user."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from graphy.build import languages
from graphy.build.options import Options
from graphy.build.state import OK, Record
from graphy.build.update import Update
from graphy.features.eat.refusals import absent_packages
from graphy.features.eat.results import EatResult, FileRow, MemberRow
from graphy.features.eat.suggestions import suggestions
from graphy.query import blind_spots
from graphy.store import finding
from graphy_resolvers.binding.layout import OWN, PRELUDE, RING, NoModule
from graphy_resolvers.binding.reasons import NOT_INSTALLED
from graphy_resolvers.plugins.provisioning import PROVISIONED


class _Missing(NamedTuple):
    """One import of a package that is not installed."""

    package: str
    language: str


def report(done: Update, options: Options, problems: list[str], seconds: float) -> EatResult:
    layout, generation = done.layout, done.generation
    records = [record for record in layout.records.values() if record.place.origin != PRELUDE]
    own = [record for record in records if record.place.origin == OWN]
    missing = list(_missing(own))
    importers = Counter(each.package for each in missing)
    totals: Counter[str] = Counter()
    for part in generation.manifest["parts"].values():
        totals.update(part["rows"])
    dependencies = [shard.corpus for shard in layout.shards if shard.origin == RING]
    troubled = _troubled(records)
    return EatResult(
        root=str(generation.home.root),
        generation=generation.id,
        total=len(troubled),
        truncated=False,
        stale=bool(generation.failed),
        changed=done.is_changed,
        files=_most_first(Counter(record.place.language for record in own)),
        ring_files=len(records) - len(own),
        dependencies=dependencies,
        environment=layout.findings.environment,
        options=_narrowing(options),
        nodes=totals["nodes"],
        edges=totals["adj"],
        labels=totals["labels"],
        parsed=done.parsed,
        rebound=done.rebound,
        cached=done.cached,
        started_from=done.started_from,
        rows=troubled,
        not_installed=sorted(importers, key=lambda name: (-importers[name], name)),
        not_installed_for=list(_most_first(Counter(each.language for each in missing))),
        provisioned=any(any((root / PROVISIONED).glob("*")) for root in generation.repos.values()),
        unread=layout.findings.unread,
        problems=[*problems, *done.problems, *layout.findings.problems],
        suggestions=suggestions(generation.index, bool(dependencies)) if own else [],
        blind_spots=blind_spots.of_build(generation),
        seconds=seconds,
        members=_members(done, own),
    )


def lasting_notes(done: Update, options: Options, unconfirmed: Sequence[str]) -> Iterator[str]:
    """Those that hold until the repo or the options change."""
    home = done.generation.home
    for name in absent_packages(done.layout, options.packages):
        yield f"the repo has no package {name}"
    if cause := finding.why_elsewhere(home.root):
        yield f"{cause}, so the estate, with its own options, is in {home.path}"
    if unconfirmed:
        command = shlex.join(["graphy", "eat", *dict.fromkeys([*options.repos, *unconfirmed])])
        yield (
            f"{', '.join(unconfirmed)} is not fetched, since the `.graphy/` that names it may be "
            f"a stranger's; to confirm it, run `{command}`"
        )


def _missing(own: Sequence[Record]) -> Iterator[_Missing]:
    for record in own:
        language = record.place.language
        for target in record.links.values():
            # Most imports that lead nowhere are of a standard library, and not worth unpacking.
            if isinstance(target, str) or NOT_INSTALLED not in target:
                continue
            missing = NoModule.of(target)
            if missing.reason is NOT_INSTALLED:
                yield _Missing(languages.package_of(language, missing.name), language)


def _troubled(records: Sequence[Record]) -> list[FileRow]:
    rows = [
        FileRow(
            file=record.place.file,
            origin=record.place.origin,
            status=record.content.status,
            problem=record.content.problem,
        )
        for record in records
        if record.content.status != OK
    ]
    return sorted(rows, key=lambda row: (row["origin"], row["file"]))


def _narrowing(options: Options) -> dict[str, Any]:
    narrowing: dict[str, Any] = {}
    if options.packages:
        narrowing["packages"] = list(options.packages)
    if options.ring != "all":
        narrowing["ring"] = options.ring
    return narrowing


def _members(done: Update, own: Sequence[Record]) -> list[MemberRow]:
    counts = Counter(record.place.member for record in own)
    touched = {done.layout.records[key].place.member for key in done.parsed | done.rebound}
    return [
        MemberRow(
            repo=name,
            path=standing.path,
            files=counts[name],
            changed=name in touched,
            problem=standing.problem or None,
        )
        for name, standing in done.layout.members.items()
    ]


def _most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(counts.most_common())
