"""Each result as short, plain lines."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from graphy.errors import GraphyError
from graphy.store.views import FINDINGS

if TYPE_CHECKING:
    from graphy.export.results import ExportResult
    from graphy.health.results import HealthResult
    from graphy.impact.results import ObserveResult, TestRow, TestsResult
    from graphy.rules.results import CheckResult, FaultRow
    from graphy.verbs.results import (
        CacheRow,
        ChangeRow,
        EatResult,
        ExplainResult,
        HopRow,
        HuntResult,
        NeighbourRow,
        NodeRow,
        PassageRow,
        ReachResult,
        Result,
        TraversalsResult,
        WalkResult,
    )

_LANGUAGES = {"typescript": "TypeScript", "javascript": "JavaScript", "csharp": "C#", "sql": "SQL"}
_PROVISIONED = frozenset({"python", "typescript", "javascript"})
_VERBS = {"decorates": "is decorated by"}
_FROM_STORE = ["(from the store of kept walks)"]
_MAX_LISTED = 8
_MAX_LEADS = 5
_MAX_CONVERSATIONS = 3
_MAX_CHANGES = 15
_MAX_CHAIN = 6
_MAX_CELL = 100
_SOURCE_LINES = 40
_UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"  # slow to compile, and seldom needed


def printable(lines: Iterable[str]) -> str:
    """Text from a repo must not drive the terminal, so control characters are spelled out."""
    text = "".join(f"{line.rstrip()}\n" for line in lines)
    return text if text.replace("\n", "").isprintable() else re.sub(_UNPRINTABLE, lambda m: ascii(m[0])[1:-1], text)


def error(refusal: GraphyError) -> list[str]:
    return [f"graphy: {refusal.message}", *aligned(zip(refusal.candidates, refusal.places, strict=True), "  ", 90)]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], most: int = _MAX_LISTED, separator: str = ", ") -> str:
    return separator.join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def rest(shown: int, total: int, noun: str = "") -> list[str]:
    return [f"{shown:,} of {total:,}{noun}; --limit 0 shows all"] if shown < total else []


def aligned(rows: Iterable[Sequence[str]], indent: str = "", widest: int = 60) -> list[str]:
    rows = list(rows)
    widths = [min(widest, max(map(len, column))) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _place(row: NodeRow) -> str:
    return f"{row['file']}:{row['line']}"


def dotted(id: str) -> str:
    return id.partition("://")[2].partition("/")[2] or id


def short(id: str) -> str:
    """A name with its class or module, which is enough to follow a chain."""
    return dotted(id) if "://module/" in id else ".".join(dotted(id).split(".")[-2:])


def chain(ids: Sequence[str], in_full: bool) -> str:
    names = [short(id) for id in ids]
    if len(names) > _MAX_CHAIN and not in_full:
        names[2:-2] = [f"({len(names) - 4} more)"]
    return " -> ".join(names)


def eat(result: EatResult) -> list[str]:
    read = [f"{count:,} {_LANGUAGES.get(language, language.title())}" for language, count in result.files.items()]
    files = "file" if sum(result.files.values()) == 1 else "files"
    listed = " and ".join(filter(None, (", ".join(read[:-1]), *read[-1:])))
    lines = [f"Read {listed or 'no source'} {files} in {result.root}"]
    if result.members:
        changed = [member["repo"] for member in result.members if member["changed"]]
        is_partly = 0 < len(changed) < sum(member["files"] > 0 for member in result.members)
        listing = some([member["repo"] for member in result.members])
        lines.append(f"{counted(len(result.members), 'repo')}: {listing}" + f"; updated {some(changed)}" * is_partly)
    for member in (member for member in result.members if member["problem"]):
        kept = (
            "Its last good shards are kept; `graphy eat --force` drops them" if member["files"] else "It has no shards"
        )
        lines.append(f"Failed: {member['repo']}: {member['problem']}. {kept}")
    if result.options:
        flags = [f"--package {name}" for name in result.options.get("packages", ())]
        flags += [f"--ring {ring}"] if (ring := result.options.get("ring")) else []
        lines.append(f"Narrowed by {' '.join(flags)}; `graphy eat --reset` forgets the flags of earlier eats")
    if result.dependencies or result.environment:
        packages = f"{counted(len(result.dependencies), 'package')}, {counted(result.ring_files, 'file')}"
        packages += f" ({result.cached:,} from the cache)" if result.cached else ""
        source = f", from {result.environment}" if result.environment else ""
        lines.append(f"Dependencies: {packages if result.dependencies else 'none'}{source}")
    work = f"{len(result.parsed):,} read again, {len(result.rebound):,} bound" if result.changed else "nothing changed"
    is_first = len(result.parsed) + result.cached == sum(result.files.values()) + result.ring_files
    lines.append(
        f"Graph: {counted(result.nodes, 'definition')}, {counted(result.edges, 'edge')}, "
        f"{counted(result.labels, 'use')} of builtins, the stdlib or unresolved names; "
        f"{'' if is_first else work + ', '}{result.seconds:.1f} s"
    )
    for status, title in (("skipped", "Skipped"), ("partial", "Read in part")):
        troubled = [f"{row['file']} ({row['problem']})" for row in result.rows if row["status"] == status]
        if troubled:
            hint = "; see the `files` view" if len(troubled) > 5 else ""
            lines.append(f"{title}: {some(troubled, 5, '; ')}{hint}")
    if result.unread:
        unread = [f"{count:,} {language}" for language, count in result.unread.items()]
        lines.append(f"Files in languages that graphy does not read: {some(unread)}")
    if result.not_installed:
        remedy = "`graphy eat --provision` installs what is declared"
        if _PROVISIONED.isdisjoint(result.files):
            remedy = "their sources are not on this disk, so uses of them stay unresolved"
        elif result.provisioned:
            remedy = "they were not provisioned; declare them and `graphy eat --provision` again, or install them"
        lines.append(f"Not installed: {some(result.not_installed)}; {remedy}")
    lines += [f"Note: {problem}" for problem in result.problems[:_MAX_LEADS]]
    lines += [f"{len(result.problems) - _MAX_LEADS} more notes; --json shows all"] * (len(result.problems) > _MAX_LEADS)
    return lines + [
        f"{'    ' if position else 'Try:'} {command}" for position, command in enumerate(result.suggestions)
    ]


def hunt(result: HuntResult) -> list[str]:
    if not result.rows:
        return [f"No definition goes by {result.text}" + (f"; near: {', '.join(result.near)}" if result.near else "")]
    rows = ((row["id"], _place(row), "" if row["origin"] == "own" else "(dependency)") for row in result.rows)
    return [*aligned(rows, widest=90), *rest(len(result.rows), result.total)]


def explain(result: ExplainResult, limit: int) -> list[str]:
    (row,) = result.rows
    lines = [f"{row['id']}  {_place(row)}-{row['end_line']}", *filter(None, [row["signature"]])]
    doc = (row["doc"] or "").partition("\n\n")[0] if limit else row["doc"] or ""
    lines += [f"    {line}" for line in doc.splitlines()]
    for note in result.notes:
        since = "; the code has changed since" * note["changed"]
        lines += [
            f"Note {note['id']} ({note['time'][:10]}{since}):",
            *(f"    {line}" for line in note["text"].split("\n")),
        ]
    source = row["source"].split("\n") if row["source"] and (row["kind"] != "module" or not limit) else []
    shown = source[:_SOURCE_LINES] if limit else source
    lines += ["", *(f"{number:>5}  {line}" for number, line in enumerate(shown, row["line"]))] if shown else []
    lines += rest(len(shown), len(source), " lines")
    if result.members:
        lines += ["", f"Members ({result.members_total:,}):"]
        lines += aligned(((member["kind"], member["name"], _place(member)) for member in result.members), "  ")
        lines += rest(len(result.members), result.members_total)
    for title, neighbours, total in (
        ("Used by", result.callers, result.callers_total),
        ("Uses", result.callees, result.callees_total),
    ):
        lines += ["", f"{title} ({total:,}):" if total else f"{title}: nothing that graphy could bind"]
        lines += [*aligned(map(_neighbour, neighbours), "  "), *rest(len(neighbours), total)]
    if result.leads_total:
        uses = counted(result.leads_total, "unresolved use")
        lines += ["", f"{uses} of the name `{row['name']}` may mean it too; `graphy blast` lists them as leads"]
    return lines + _conversations(result, not limit)


def _conversations(result: ExplainResult | ReachResult, in_full: bool) -> list[str]:
    shown, total = (
        result.conversations if in_full else result.conversations[:_MAX_CONVERSATIONS],
        result.conversations_total,
    )
    lines = [f"  {line}" for row in shown for line in passage(row)] + rest(len(shown), total, " exchanges")
    return ["", f"Conversations that mention it ({total:,}), newest first:", *lines] if shown else []


def passage(row: PassageRow, more: str = "") -> list[str]:
    when, (first, *others) = row["time"][:16].replace("T", " "), row["text"].split("\n")
    if row["kind"] == "commit":
        return [
            f"{when}  commit {row['id'].rpartition('/')[2][:10]}  {row['author']}: {first}",
            *(f"    > {line}" for line in others),
        ]
    return [
        f"{when}  {row['author']}  {row['file']}:{row['line']}  {more}",
        *(f"    > {line}" for line in (first, *others)),
    ]


def _neighbour(row: NeighbourRow) -> tuple[str, ...]:
    evidence = [row["rule"], *(["implicit"] * row["implicit"]), *(["may"] * (row["certainty"] == "may"))]
    return row["edge_type"], row["dotted"], f"{row['site_file']}:{row['site_line']}", f"[{', '.join(evidence)}]"


def reach(result: ReachResult, inward: bool, in_full: bool) -> list[str]:
    seeds = "the changes" if result.diff else some([dotted(seed) for seed in result.seeds])
    nouns = ("dependent", "dependents") if inward else ("dependency", "dependencies")
    within = f" within {counted(result.depth, 'hop')}" if result.depth else ""
    if result.total:
        uncertain = f" ({result.uncertain:,} uncertain, marked may)" if result.uncertain else ""
        packages = some([f"{corpus} {count:,}" for corpus, count in result.packages.items()], 10**6 if in_full else 12)
        lines = [f"{counted(result.total, *nouns)} of {seeds}{within}{uncertain}: {packages}"]
    elif result.leads_total:
        lines = [f"No known {nouns[1]} of {seeds}, but {counted(result.leads_total, 'lead')} below may use it"]
    else:
        lines = [f"No {nouns[1]} of {seeds}"]
    if result.diff and not result.changes:
        return changes(result, in_full) + (lines if result.seeds else [])
    lines = [*changes(result, in_full), "", *_broken(result), *lines] if result.diff else lines
    crossings = result.crossings if in_full else result.crossings[:_MAX_LISTED]
    if crossings:
        lines += ["", "Package crossings:"]
        for crossing in crossings:
            ends, ids = [crossing["from_corpus"], crossing["to_corpus"]], crossing["chain"]
            user, used = ends[::-1] if inward else ends
            lines.append(f"  {user} uses {used} ({crossing['count']:,}): {chain(ids[::-1] if inward else ids, True)}")
            lines[-1] += " [may]" * (crossing["certainty"] == "may")
        lines += rest(len(crossings), result.crossings_total, " crossings")
    if result.rows:
        rows = ((str(r["hop"]), r["dotted"], _place(r), _how(r, inward, in_full)) for r in result.rows)
        lines += ["", *aligned(rows), *rest(len(result.rows), result.total)]
    leads = result.leads if in_full else result.leads[:_MAX_LEADS]
    if leads:
        lines += ["", f"Leads ({result.leads_total:,}): unresolved uses of the same name, not known to be dependents"]
        lines += aligned(
            ((f"{x['file']}:{x['line']}", x["text"], f"in {short(x['id'])}", f"[{x['reason']}]") for x in leads), "  "
        )
        lines += rest(len(leads), result.leads_total, " leads")
    return lines + _conversations(result, in_full) + _FROM_STORE * result.from_store


def changes(result: ReachResult | TestsResult, in_full: bool) -> list[str]:
    since = f"in {result.diff}" if ".." in (result.diff or "") else f"since {result.diff}"
    total, shown = len(result.changes), result.changes if in_full else result.changes[:_MAX_CHANGES]
    lines = [f"{counted(total, 'definition')} changed {since}:" if total else f"No definition changed {since}"]
    lines += aligned(((row["change"], what_changed(row), f"{row['file']}:{row['line']}") for row in shown), "  ")
    lines += rest(len(shown), total, " changes")
    if result.unbounded:
        files = some(result.unbounded, len(result.unbounded) if in_full else 5)
        lines.append(f"The change to {files} cannot be bounded by a graph of code: run all tests")
    return lines


def what_changed(row: ChangeRow) -> str:
    return row["dotted"] + (f" -> {dotted(row['to'])}" if row["to"] else "")


def _broken(result: ReachResult) -> list[str]:
    rows = (
        (f"{x['file']}:{x['line']}", f"{x['edge_type']} {x['text']}", f"in {short(x['id'])}") for x in result.broken
    )
    lines = [*aligned(rows, "  "), *rest(len(result.broken), result.broken_total, " uses"), ""]
    return [f"Broken now, by using what is gone ({result.broken_total:,}):", *lines] if result.broken else []


def tests(result: TestsResult, in_full: bool) -> list[str]:
    lines = [*changes(result, in_full), ""] if result.diff else []
    rows = ((row["tier"], row["test"], f"{row['file']}:{row['line']}", why_chosen(row, in_full)) for row in result.rows)
    return [*lines, selection(result), *aligned(rows, widest=80), *rest(len(result.rows), result.total)]


def selection(result: TestsResult) -> str:
    if not result.suite:
        return "No tests were found: graphy knows those of pytest, JavaScript, Go, JUnit, TestNG, Cargo and .NET"
    tiers = ", ".join(f"{count:,} {tier}" for tier, count in result.tiers.items() if count)
    observed = f"; {result.observed:,} have a current record from `graphy observe`" if result.observed else ""
    if not result.total:
        return f"None of the {counted(result.suite, 'test')} is seen to reach this{observed}"
    return f"Run {result.total:,} of {counted(result.suite, 'test')}: {tiers}{observed}"


def why_chosen(row: TestRow, in_full: bool) -> str:
    *before, _ = row["chain"]
    if row["tier"] == "observed":
        return f"ran {chain(before[::-1], in_full)}" if before else "changed"
    way = chain(before[::-1], in_full)
    note = row["reason"] if row["tier"] == "possible" or not way else "may" * (row["certainty"] == "may")
    return f"{way} [{note}]" if way and note else way or note


def export(result: ExportResult) -> list[str]:
    files, rows = (sum(row[name] for row in result.rows) for name in ("files", "rows"))
    sent = f"sent {result.sent:,} ({result.bytes_sent / 1e6:.1f} MB)" if result.sent else "none had changed"
    removed = f", removed {result.removed:,}" if result.removed else ""
    return [f"Exported {counted(rows, 'row')} in {counted(files, 'file')} to {result.location}: {sent}{removed}"]


def observe(result: ObserveResult) -> list[str]:
    if not result.total:
        return ["No observed runs are kept"]
    lines = [
        f"Observed {result.total:,} of {counted(result.suite, 'test')}: "
        f"{counted(result.links, 'link')} to the functions that they ran"
    ]
    if result.unmatched:
        lines.append(
            f"{counted(result.unmatched, 'context')} named no test; what ran in them stays with the static tiers"
        )
    if result.edited:
        lines.append(f"Edited after the run, so their tests stay with the static tiers: {some(result.edited)}")
    return lines


def _how(row: HopRow, inward: bool, in_full: bool) -> str:
    *before, _ = row["chain"]
    edge_type = row["edge_type"] or ""
    if inward:
        return f"{_VERBS.get(edge_type, edge_type)} {chain(before[::-1], in_full)}{_evidence(row, row['file'])}"
    return f"{chain(before, in_full)} {_VERBS.get(edge_type, edge_type)} it{_evidence(row, None)}"


def _evidence(row: HopRow, file: str | None) -> str:
    site = f"line {row['site_line']}" if row["site_file"] == file else f"{row['site_file']}:{row['site_line']}"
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
            *_FROM_STORE * result.from_store,
        ]
    rows = (
        (_VERBS.get(r["edge_type"] or "", r["edge_type"] or ""), r["id"], _place(r), _evidence(r, None).strip())
        for r in result.rows
    )
    return [
        f"{seed} reaches {target} in {counted(len(result.rows) - 1, 'hop')}",
        *aligned(rows, "  ", 90),
        *_FROM_STORE * result.from_store,
    ]


def traversals(result: TraversalsResult) -> list[str]:
    if not result.rows:
        return ["No walks are kept; `walk`, `blast` and `descend` keep theirs"]
    rows = (
        (
            row["verb"],
            " ".join([*map(dotted, row["seed"].split()), *(["->", dotted(row["target"])] if row["target"] else [])]),
            counted(row["hops"], "hop") + (f" within depth {row['depth']}" if row["depth"] else ""),
            "current" if row["current"] else f"from generation {row['generation']}",
            "" if row["broken"] is None else f"{row['broken']:,} broken" if row["broken"] else "all hold",
        )
        for row in result.rows
    )
    lines = [*aligned(rows), *rest(len(result.rows), result.total)]
    if result.broken:
        lines += ["", "Hops that no longer hold:"]
    for hop in result.broken:
        user, used = (hop["node"], hop["via"]) if hop["verb"] == "blast" else (hop["via"], hop["node"])
        step = f"{dotted(user)} {_VERBS.get(hop['edge_type'], hop['edge_type'])} {dotted(used)}"
        place = f" (was at {hop['file']}:{hop['line']})" if hop["file"] else ""
        lines.append(f"  {hop['verb']} {short(hop['seed'])}, hop {hop['hop']}: {step}{place}: {hop['reason']}")
    return lines + rest(len(result.broken), result.broken_total, " hops")


def cache(result: Result[CacheRow]) -> list[str]:
    (row,) = result.rows
    size = f"{row['bytes'] / 1e6:,.1f} MB of at most {row['cap'] // 10**6:,} (GRAPHY_CACHE_MB)"
    return [f"{row['path']}: {counted(row['entries'], 'entry', 'entries')}, {size}"]


def check(result: CheckResult) -> list[str]:
    rows = (
        (r["reason"], f"{':'.join(map(str, filter(None, (r['file'], r['line']))))}  [{r['rule']}] {fault(r)}")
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
    else:
        lines.append(f"The estate is whole and matches the code (generation {result.generation})")
    if "snapshot" in result.reasons:
        lines.append("If the change of dependencies is meant, run `graphy check --update` and commit the snapshot")
    if result.rules and not {"rule", "snapshot"} & {*result.reasons}:
        lines.append(f"{counted(len(result.rules), 'rule holds', 'rules hold')}: {some(result.rules)}")
    if result.baselined:
        lines.append(f"The baseline lets {counted(result.baselined, 'old violation')} pass")
    if result.outgrown:
        lines.append(
            f"{counted(result.outgrown, 'line')} of the baseline can go; `graphy check --update-baseline` drops them"
        )
    return lines + [f"Note: {note}" for note in result.notes]


def health(result: HealthResult) -> list[str]:
    lines = []
    for kind, total in result.counts.items():
        rows = [(f"{r['file']}:{r['line']}", r["subject"], r["detail"]) for r in result.rows if r["finding"] == kind]
        lines.append(f"{kind}: {total:,} ({FINDINGS[kind].about})" if total else f"{kind}: none")
        lines += aligned(rows, "  ") + [f"  {len(rows)} of {total:,}; `graphy health {kind} --limit 0` shows all"] * (
            len(rows) < total
        )
    return lines


def cell(value: Any) -> str:
    text = "NULL" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    text = text.replace("\n", "\\n")
    # An id or a path is worth nothing once cut, and has no space in it.
    return f"{text[: _MAX_CELL - 1]}…" if len(text) > _MAX_CELL and (" " in text or len(text) > 400) else text


def table(result: Mapping[str, Any]) -> list[str]:
    rows = [result["columns"], *([cell(value) for value in row.values()] for row in result["rows"])]
    more = rest(len(result["rows"]), result["total"], " rows") if result["total"] else ["(no rows)"]
    return [*aligned(rows, widest=_MAX_CELL), *more]


def views(rows: Sequence[Mapping[str, Any]], examples: Mapping[str, str]) -> list[str]:
    lines = []
    for row in rows:
        size = (
            ("table macro" if "(" in row["view"] else "worked out on demand")
            if row["count"] is None
            else counted(row["count"], "row")
        )
        lines += [f"{row['view']}: {row['about']} ({size})", f"    {', '.join(row['columns'])}"]
    for title, query in examples.items():
        lines += ["", f"# {title}", f'graphy estate "{query}"']
    return lines
