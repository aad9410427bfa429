"""Walks over the graph, hop by hop."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from graphy.features.memory.passages import conversations
from graphy.features.walks.changes_text import changes, unbounded
from graphy.query import blind_spots
from graphy.query.layout import (
    MAX_LISTED,
    aligned,
    chain,
    counted,
    dotted,
    in_file,
    place,
    rest,
    short,
    some,
)

if TYPE_CHECKING:
    from graphy.features.walks.results import ReachResult, TraversalsResult, WalkResult
    from graphy.query.results import HopRow

_VERBS = {"decorates": "is decorated by"}
_FROM_STORE = ["(from the store of kept walks)"]
_MAX_LEADS = 5


def blast(result: ReachResult, limit: int) -> list[str]:
    return reach(result, inward=True, in_full=not limit)


def descend(result: ReachResult, limit: int) -> list[str]:
    return reach(result, inward=False, in_full=not limit)


def reach(result: ReachResult, inward: bool, in_full: bool) -> list[str]:
    seeds = "the changes" if result.diff else some([dotted(seed) for seed in result.seeds])
    nouns = ("dependent", "dependents") if inward else ("dependency", "dependencies")
    within = f" within {counted(result.depth, 'hop')}" if result.depth else ""
    if result.total:
        uncertain = f" ({result.uncertain:,} uncertain, marked may)" if result.uncertain else ""
        packages = some(
            [f"{corpus} {count:,}" for corpus, count in result.packages.items()],
            10**6 if in_full else 12,
        )
        lines = [f"{counted(result.total, *nouns)} of {seeds}{within}{uncertain}: {packages}"]
    elif result.leads_total:
        lines = [
            f"No known {nouns[1]} of {seeds}, but {counted(result.leads_total, 'lead')} below may use it"
        ]
    else:
        lines = [f"No {nouns[1]} of {seeds}"]
    lines += blind_spots.text(result.blind_spots)
    if result.diff:
        opening = changes(result.diff, result.changes, in_full)
        opening += unbounded(result.unbounded, in_full)
        if not result.changes:
            return opening + lines if result.seeds else opening
        lines = [*opening, "", *_broken(result), *lines]
    crossings = result.crossings if in_full else result.crossings[:MAX_LISTED]
    if crossings:
        lines += ["", "Package crossings:"]
        for crossing in crossings:
            ends, ids = [crossing["from_corpus"], crossing["to_corpus"]], crossing["chain"]
            user, used = ends[::-1] if inward else ends
            lines.append(
                f"  {user} uses {used} ({crossing['count']:,}): {chain(ids[::-1] if inward else ids, True)}"
            )
            lines[-1] += " [may]" * (crossing["certainty"] == "may")
        lines += rest(len(crossings), result.crossings_total, " crossings")
    if result.rows:
        rows = (
            (str(r["hop"]), in_file(r["dotted"], r["file"]), place(r), _how(r, inward, in_full))
            for r in result.rows
        )
        lines += ["", *aligned(rows), *rest(len(result.rows), result.total)]
    leads = result.leads if in_full else result.leads[:_MAX_LEADS]
    if leads:
        lines += [
            "",
            f"Leads ({result.leads_total:,}): unresolved uses of the same name, not known to be dependents",
        ]
        lines += aligned(
            (
                (f"{x['file']}:{x['line']}", x["text"], f"in {short(x['id'])}", f"[{x['reason']}]")
                for x in leads
            ),
            "  ",
        )
        lines += rest(len(leads), result.leads_total, " leads")
    return (
        lines
        + conversations(result.conversations, result.conversations_total, in_full)
        + _FROM_STORE * result.from_store
    )


def _broken(result: ReachResult) -> list[str]:
    rows = (
        (f"{x['file']}:{x['line']}", f"{x['edge_type']} {x['text']}", f"in {short(x['id'])}")
        for x in result.broken
    )
    lines = [*aligned(rows, "  "), *rest(len(result.broken), result.broken_total, " uses"), ""]
    return (
        [f"Broken now, by using what is gone ({result.broken_total:,}):", *lines]
        if result.broken
        else []
    )


def _how(row: HopRow, inward: bool, in_full: bool) -> str:
    *before, _ = row["chain"]
    edge_type = row["edge_type"] or ""
    if inward:
        return f"{_VERBS.get(edge_type, edge_type)} {chain(before[::-1], in_full)}{_evidence(row, row['file'])}"
    return f"{chain(before, in_full)} {_VERBS.get(edge_type, edge_type)} it{_evidence(row, None)}"


def _evidence(row: HopRow, file: str | None) -> str:
    site = (
        f"line {row['site_line']}"
        if row["site_file"] == file
        else f"{row['site_file']}:{row['site_line']}"
    )
    notes = [site] if row["site_file"] else []
    notes += [f"as {short(row['through'])}"] if row["through"] else []
    notes += ["may"] if row["certainty"] == "may" else []
    return f" [{', '.join(notes)}]" if notes else ""


def walk(result: WalkResult) -> list[str]:
    seed, target = dotted(result.seed), dotted(result.target)
    if not result.rows:
        reverse = f"graphy walk {shlex.quote(result.target)} {shlex.quote(result.seed)}"
        return [
            f"No path from {seed} to {target}. Walks are directed; the other way is `{reverse}`",
            *blind_spots.text(result.blind_spots),
            *_FROM_STORE * result.from_store,
        ]
    rows = (
        (
            _VERBS.get(r["edge_type"] or "", r["edge_type"] or ""),
            r["id"],
            place(r),
            _evidence(r, None).strip(),
        )
        for r in result.rows
    )
    return [
        f"{seed} reaches {target} in {counted(len(result.rows) - 1, 'hop')}",
        *blind_spots.text(result.blind_spots),
        *aligned(rows, "  ", 90),
        *_FROM_STORE * result.from_store,
    ]


def traversals(result: TraversalsResult) -> list[str]:
    if not result.rows:
        return ["No walks are kept; `walk`, `blast` and `descend` keep theirs"]
    rows = (
        (
            row["verb"],
            " ".join(
                [
                    *map(dotted, row["seed"].split()),
                    *(["->", dotted(row["target"])] if row["target"] else []),
                ]
            ),
            counted(row["hops"], "hop") + (f" within depth {row['depth']}" if row["depth"] else ""),
            "current" if row["current"] else f"from generation {row['generation']}",
            ""
            if row["broken"] is None
            else f"{row['broken']:,} broken"
            if row["broken"]
            else "all hold",
        )
        for row in result.rows
    )
    lines = [*aligned(rows), *rest(len(result.rows), result.total)]
    if result.broken:
        lines += ["", "Hops that no longer hold:"]
    for hop in result.broken:
        user, used = (
            (hop["node"], hop["via"]) if hop["verb"] == "blast" else (hop["via"], hop["node"])
        )
        step = f"{dotted(user)} {_VERBS.get(hop['edge_type'], hop['edge_type'])} {dotted(used)}"
        place = f" (was at {hop['file']}:{hop['line']})" if hop["file"] else ""
        lines.append(
            f"  {hop['verb']} {short(hop['seed'])}, hop {hop['hop']}: {step}{place}: {hop['reason']}"
        )
    return lines + rest(len(result.broken), result.broken_total, " hops")
