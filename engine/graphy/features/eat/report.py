"""What an eat tells its user."""

from __future__ import annotations

import shlex
from collections import Counter

from graphy.build.languages import family_of
from graphy.build.options import Options
from graphy.build.state import OK
from graphy.build.update import Update
from graphy.features.eat.results import EatResult, FileRow, MemberRow
from graphy.query import blind_spots
from graphy.store.home import FOLDER
from graphy.store.index import Index, Node
from graphy_resolvers.binding.layout import OWN, PRELUDE, RING
from graphy_resolvers.binding.reasons import NOT_INSTALLED

_BY_FILE = "SELECT file, count(*) AS definitions FROM nodes WHERE origin = 'own' GROUP BY 1 ORDER BY 2 DESC"
_CROSSINGS = "SELECT a.corpus, n.corpus, count(*) FROM adj a JOIN nodes n ON a.dst = n.id WHERE a.corpus <> n.corpus GROUP BY ALL ORDER BY 3 DESC"


def report(done: Update, options: Options, problems: list[str], seconds: float) -> EatResult:
    layout, manifest = done.layout, done.generation.manifest
    records = [record for record in layout.records.values() if record.place.origin != PRELUDE]
    own = [record for record in records if record.place.origin == OWN]
    absent = [
        (target[1], record.place.language)
        for record in own
        for target in record.links.values()
        if not isinstance(target, str) and target[0] == NOT_INSTALLED
    ]
    missing = Counter(_package_of(*each) for each in absent)
    totals: Counter[str] = Counter()
    for part in manifest["parts"].values():
        totals.update(part["rows"])
    dependencies = [shard.corpus for shard in layout.shards if shard.origin == RING]
    narrowing = {"packages": list(options.packages), "ring": options.ring}
    troubled = [
        FileRow(
            file=place.file, origin=place.origin, status=content.status, problem=content.problem
        )
        for _, place, content, _, _ in records
        if content.status != OK
    ]
    counts = Counter(record.place.member for record in own)
    touched = {layout.records[key].place.member for key in done.parsed | done.rebound}
    return EatResult(
        root=str(done.generation.home.root),
        generation=done.generation.id,
        total=len(troubled),
        truncated=False,
        stale=bool(done.generation.failed),
        changed=done.is_changed,
        files=dict(Counter(record.place.language for record in own).most_common()),
        ring_files=len(records) - len(own),
        dependencies=dependencies,
        environment=layout.findings.environment
        if any(r.place.language == "python" for r in own)
        else "",
        options={name: value for name, value in narrowing.items() if value not in ("all", [])},
        nodes=totals["nodes"],
        edges=totals["adj"],
        labels=totals["labels"],
        parsed=done.parsed,
        rebound=done.rebound,
        cached=done.cached,
        rows=sorted(troubled, key=lambda row: (row["origin"], row["file"])),
        not_installed=sorted(missing, key=lambda name: (-missing[name], name)),
        not_installed_for=[
            language for language, _ in Counter(language for _, language in absent).most_common()
        ],
        provisioned=any(
            any((root / FOLDER / "env").glob("*")) for root in done.generation.repos.values()
        ),
        unread=layout.findings.unread,
        problems=[*problems, *done.problems, *layout.findings.problems],
        suggestions=_suggestions(done.generation.index, bool(dependencies)) if own else [],
        blind_spots=blind_spots.of_estate(done.generation),
        seconds=seconds,
        members=[
            MemberRow(
                repo=name,
                path=path,
                files=counts[name],
                changed=name in touched,
                problem=problem or None,
            )
            for name, (path, problem, _) in layout.members.items()
        ],
    )


def _package_of(literal: str, language: str) -> str:
    if language == "python":
        return literal.partition(".")[0]
    if family_of(language) != "typescript":
        return literal
    return "/".join(literal.split("/")[: 2 if literal.startswith("@") else 1])


def _suggestions(index: Index, has_ring: bool) -> list[str]:
    def is_telling(node: Node) -> bool:
        return node.origin == OWN and not node.is_test and not node.name.startswith("__")

    used = [node for node in index.most_used(2000) if node.origin == OWN]
    telling = [node for node in used if is_telling(node)] or used
    functions = [node for node in telling if node.kind in ("func", "method")] or telling
    classes = [node for node in telling if node.kind == "class"] or functions[1:] or functions
    commands = [
        f"graphy {verb} {_spelled(index, nodes[0])}"
        for verb, nodes in (("blast", functions), ("explain", classes))
        if nodes
    ]
    return [
        *(commands or ["graphy estate", "graphy check"]),
        f'graphy estate "{_CROSSINGS if has_ring else _BY_FILE}"',
    ]


def _spelled(index: Index, node: Node) -> str:
    namesakes = [
        other
        for other in index.named(node.dotted.rpartition(".")[2])
        if f".{other.dotted}".endswith(f".{node.dotted}")
    ]
    return shlex.quote(node.dotted if len(namesakes) == 1 else node.id)
