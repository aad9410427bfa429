"""Walks over the graph, hop by hop."""

from __future__ import annotations

import shlex
from collections import Counter
from typing import TYPE_CHECKING

from graphy.features.memory.passages import conversations
from graphy.features.walks.changes_text import broken, changes, packages, unbounded
from graphy.features.walks.folding import Group
from graphy.query import blind_spots
from graphy.query.layout import (
    MAX_LISTED,
    aligned,
    as_symbol,
    chain,
    counted,
    dotted,
    in_file,
    place,
    rest,
    short,
    some,
)
from graphy_producers.edges import DECORATES, MAY

if TYPE_CHECKING:
    from graphy.features.walks.results import (
        BrokenHop,
        KeptWalk,
        OwnerRow,
        ReachResult,
        TraversalsResult,
        WalkResult,
    )
    from graphy.query.results import HopRow

_FROM_STORE = "(from the store of kept walks)"
_MAX_LEADS = 5
_MAX_ROUTES = 6
_MAX_OWNERS = 8
_MAX_PACKAGES = 12
_WIDEST_ID = 90
_MEANING_OF_LEADS = "unresolved uses of the same name, not known to be dependents"
_GROUPS = {
    Group.SURE: "more that are sure",
    Group.MAY: "that are only may",
    Group.TESTS: "in tests",
    Group.BESIDE: "in examples, generated or vendored code",
    Group.DEPENDENCIES: "in dependencies",
}


def blast(result: ReachResult, limit: int) -> list[str]:
    in_full = not limit
    noun, plural = ("use", "uses") if result.sites else ("dependent", "dependents")
    summary = [*_summary(result, noun, plural, in_full), *routes(result, in_full)]
    owners = _owners(result, in_full)
    if result.diff:
        changed = changes(result.diff, result.changes, in_full)
        changed += packages(result.changed_packages, in_full)
        changed += unbounded(result.unbounded, in_full)
        if not result.changes and not (result.changed_packages and result.seeds):
            return changed + summary + owners if result.seeds else changed + owners
        summary = [*changed, "", *broken(result.broken, result.broken_total), *summary]
    return summary + owners + _details(result, inward=True, in_full=in_full)


def _owners(result: ReachResult, in_full: bool) -> list[str]:
    if not result.owners:
        return []
    shown = result.owners if in_full else result.owners[:_MAX_OWNERS]
    cells = ((row["owner"], concern_of(row)) for row in shown)
    lines = ["", f"Owners reached ({result.owners_total:,}):", *aligned(cells, "  ")]
    return lines + rest(len(shown), result.owners_total, " owners")


def concern_of(row: OwnerRow) -> str:
    """Such as "1 changed file, 5 dependents (2 may)"."""
    parts = []
    if row["changed_files"]:
        parts.append(counted(row["changed_files"], "changed file"))
    if row["dependents"]:
        doubt = f" ({row['uncertain']:,} may)" if row["uncertain"] else ""
        parts.append(counted(row["dependents"], "dependent") + doubt)
    return ", ".join(parts)


def routes(result: ReachResult, in_full: bool) -> list[str]:
    if not result.routes:
        return []
    shown = result.routes if in_full else result.routes[:_MAX_ROUTES]
    cells = (
        (
            r["method"],
            r["path"],
            "(inline)" if r["inline"] else short(r["handler"] or ""),
            "[may]" if r["certainty"] == MAY else "",
        )
        for r in shown
    )
    lines = ["", f"Routes affected ({result.routes_total:,}):", *aligned(cells, "  ")]
    return lines + rest(len(shown), result.routes_total, " routes")


def descend(result: ReachResult, limit: int) -> list[str]:
    in_full = not limit
    summary = _summary(result, "dependency", "dependencies", in_full)
    return summary + _details(result, inward=False, in_full=in_full)


def _summary(result: ReachResult, noun: str, plural: str, in_full: bool) -> list[str]:
    seeds = "the changes" if result.diff else some([dotted(seed) for seed in result.seeds])
    if result.total:
        line = f"{counted(result.total, noun, plural)} of {seeds}"
        if result.depth:
            line += f" within {counted(result.depth, 'hop')}"
        if result.uncertain:
            line += f" ({result.uncertain:,} uncertain, marked may)"
        packages = [f"{corpus} {count:,}" for corpus, count in result.packages.items()]
        line += f": {some(packages, len(packages) if in_full else _MAX_PACKAGES)}"
    else:
        line = _nothing(result, plural, seeds)
    return [line, *blind_spots.text(result.blind_spots)]


def _nothing(result: ReachResult, plural: str, seeds: str) -> str:
    """A plain "No dependents" is kept for when nothing was left out, and nothing is in doubt."""
    sought = result.narrowing.described(plural, seeds)
    if result.leads_total:
        return f"No known {sought}, but {counted(result.leads_total, 'lead')} below may use it"
    return f"No known {sought}" if result.blind_spots else f"No {sought}"


def _details(result: ReachResult, inward: bool, in_full: bool) -> list[str]:
    lines = [
        *_crossings(result, inward, in_full),
        *_hops(result, inward, in_full),
        *_leads(result, _MEANING_OF_LEADS, in_full),
        *conversations(result.conversations, result.conversations_total, in_full),
    ]
    if result.from_store:
        lines.append(_FROM_STORE)
    return lines


def _crossings(result: ReachResult, inward: bool, in_full: bool) -> list[str]:
    shown = result.crossings if in_full else result.crossings[:MAX_LISTED]
    if not shown:
        return []
    lines = ["", "Package crossings:"]
    for crossing in shown:
        user, used, ids = crossing["from_corpus"], crossing["to_corpus"], crossing["chain"]
        if inward:  # the walk went from what is used to its user
            user, used, ids = used, user, ids[::-1]
        line = f"  {user} uses {used} ({crossing['count']:,}): {chain(ids, in_full=True)}"
        lines.append(f"{line} [may]" if crossing["certainty"] == MAY else line)
    return lines + rest(len(shown), result.crossings_total, " crossings")


def _hops(result: ReachResult, inward: bool, in_full: bool) -> list[str]:
    shown = result.foremost[: len(result.rows)]  # a reply's budget may have cut the rows
    if not shown:
        return []
    cells = (
        (str(r["hop"]), in_file(r["dotted"], r["file"]), place(r), _how(r, inward, in_full))
        for r in shown
    )
    lines = ["", *aligned(cells)]
    left_out = Counter(result.groups[len(shown) :])
    if left_out.keys() - {Group.SURE}:
        counts = [f"{count:,} {_GROUPS[group]}" for group, count in left_out.items()]
        lines.append(f"Not shown: {', '.join(counts)}")
    return lines + rest(len(shown), result.total)


def _leads(result: ReachResult | WalkResult, meaning: str, in_full: bool) -> list[str]:
    shown = result.leads if in_full else result.leads[:_MAX_LEADS]
    if not shown:
        return []
    cells = (
        (place(use), use["text"], use["id"] and f"in {short(use['id'])}", f"[{use['reason']}]")
        for use in shown
    )
    lines = ["", f"Leads ({result.leads_total:,}): {meaning}", *aligned(cells, "  ")]
    return lines if in_full else lines + rest(len(shown), result.leads_total, " leads")


def _how(row: HopRow, inward: bool, in_full: bool) -> str:
    """A dependent `calls Cart.total -> tax.rate`. Of a dependency, `buy -> Cart.total calls it`."""
    before = row["chain"][:-1]
    verb = _as_verb(row["edge_type"])
    if inward:
        return f"{verb} {chain(before[::-1], in_full)}{_evidence(row, file_shown=row['file'])}"
    return f"{chain(before, in_full)} {verb} it{_evidence(row)}"


def _as_verb(edge_type: str | None) -> str:
    """Like every edge, `decorates` leads from the dependent, which is what is decorated."""
    return "is decorated by" if edge_type == DECORATES else edge_type or ""


def _evidence(row: HopRow, file_shown: str | None = None) -> str:
    notes = []
    if row["site_file"] and row["site_file"] == file_shown:
        notes.append(f"line {row['site_line']}")
    elif row["site_file"]:
        notes.append(f"{row['site_file']}:{row['site_line']}")
    if row["through"]:
        notes.append(f"as {short(row['through'])}")
    if row["certainty"] == MAY:
        notes.append("may")
    return f" [{', '.join(notes)}]" if notes else ""


def walk(result: WalkResult) -> list[str]:
    seed, target = dotted(result.seed), dotted(result.target)
    if result.rows:
        summary = f"{seed} reaches {target} in {counted(len(result.rows) - 1, 'hop')}"
    elif result.leads:
        summary = f"No path is known from {seed} to {target}, but a lead below may continue one"
    else:
        back = f"graphy walk {shlex.quote(result.target)} {shlex.quote(result.seed)}"
        summary = f"No path from {seed} to {target}. Walks are directed; the other way is `{back}`"
    cells = (
        (_as_verb(row["edge_type"]), as_symbol(row["id"]), place(row), _evidence(row).strip())
        for row in result.rows
    )
    lines = [summary, *blind_spots.text(result.blind_spots), *aligned(cells, "  ", _WIDEST_ID)]
    lines += _leads(result, "where the trail is lost, at a name that leads on", in_full=True)
    if result.from_store:
        lines.append(_FROM_STORE)
    return lines


def traversals(result: TraversalsResult) -> list[str]:
    if not result.rows:
        return ["No walks are kept; `walk`, `blast` and `descend` keep theirs"]
    lines = [*aligned(map(_kept_walk, result.rows)), *rest(len(result.rows), result.total)]
    if result.broken:
        lines += ["", "Hops that no longer hold:", *map(_broken_hop, result.broken)]
    return lines + rest(len(result.broken), result.broken_total, " hops")


def _kept_walk(row: KeptWalk) -> list[str]:
    subject = " ".join(map(dotted, row["seed"].split()))
    if row["target"]:
        subject += f" -> {dotted(row['target'])}"
    size = counted(row["hops"], "hop")
    if row["depth"]:
        size += f" within depth {row['depth']}"
    age = "current" if row["current"] else f"from generation {row['generation']}"
    replayed = ""
    if row["broken"] is not None:
        replayed = f"{row['broken']:,} broken" if row["broken"] else "all hold"
    return [row["verb"], subject, size, age, replayed]


def _broken_hop(hop: BrokenHop) -> str:
    user, used = hop["via"], hop["node"]
    if hop["verb"] == "blast":
        user, used = used, user
    step = f"{dotted(user)} {_as_verb(hop['edge_type'])} {dotted(used)}"
    if hop["file"]:
        step += f" (was at {hop['file']}:{hop['line']})"
    return f"  {hop['verb']} {short(hop['seed'])}, hop {hop['hop']}: {step}: {hop['reason']}"
