"""What a build and the cache report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy.build import languages
from graphy.query import blind_spots
from graphy.query.layout import counted, some

if TYPE_CHECKING:
    from graphy.features.eat.results import CacheRow, EatResult
    from graphy.query.results import Result

_MAX_NOTES = 5


def eat(result: EatResult) -> list[str]:
    read = [f"{count:,} {languages.title_of(language)}" for language, count in result.files.items()]
    files = "file" if sum(result.files.values()) == 1 else "files"
    listed = " and ".join(filter(None, (", ".join(read[:-1]), *read[-1:])))
    lines = [f"Read {listed or 'no source'} {files} in {result.root}"]
    if result.members:
        changed = [member["repo"] for member in result.members if member["changed"]]
        is_partly = 0 < len(changed) < sum(member["files"] > 0 for member in result.members)
        listing = some([member["repo"] for member in result.members])
        lines.append(
            f"{counted(len(result.members), 'repo')}: {listing}"
            + f"; updated {some(changed)}" * is_partly
        )
    for member in (member for member in result.members if member["problem"]):
        kept = (
            "Its last good shards are kept; `graphy eat --force` drops them"
            if member["files"]
            else "It has no shards"
        )
        lines.append(f"Failed: {member['repo']}: {member['problem']}. {kept}")
    if result.options:
        flags = [f"--package {name}" for name in result.options.get("packages", ())]
        flags += [f"--ring {ring}"] if (ring := result.options.get("ring")) else []
        lines.append(
            f"Narrowed by {' '.join(flags)}; `graphy eat --reset` forgets the flags of earlier eats"
        )
    if result.dependencies or result.environment:
        packages = (
            f"{counted(len(result.dependencies), 'package')}, {counted(result.ring_files, 'file')}"
        )
        packages += f" ({result.cached:,} from the cache)" if result.cached else ""
        source = f", from {result.environment}" if result.environment else ""
        lines.append(f"Dependencies: {packages if result.dependencies else 'none'}{source}")
    work = (
        f"{len(result.parsed):,} read again, {len(result.rebound):,} bound"
        if result.changed
        else "nothing changed"
    )
    is_first = len(result.parsed) + result.cached == sum(result.files.values()) + result.ring_files
    lines.append(
        f"Graph: {counted(result.nodes, 'definition')}, {counted(result.edges, 'edge')}, "
        f"{counted(result.labels, 'use')} of builtins, the stdlib or unresolved names; "
        f"{'' if is_first else work + ', '}{result.seconds:.1f} s"
    )
    for status, title in (("skipped", "Skipped"), ("partial", "Read in part")):
        troubled = [
            f"{row['file']} ({row['problem']})" for row in result.rows if row["status"] == status
        ]
        if troubled:
            hint = "; see the `files` view" if len(troubled) > 5 else ""
            lines.append(f"{title}: {some(troubled, 5, '; ')}{hint}")
    if result.unread:
        unread = [f"{count:,} {language}" for language, count in result.unread.items()]
        lines.append(f"Files in languages that graphy does not read: {some(unread)}")
    if result.not_installed:
        remedies = dict.fromkeys(
            _remedy(language, result.provisioned) for language in result.not_installed_for
        )
        lines.append(
            "; ".join([f"Not installed: {some(result.not_installed)}", *filter(None, remedies)])
        )
    lines += blind_spots.text(result.blind_spots)
    lines += [f"Note: {problem}" for problem in result.problems[:_MAX_NOTES]]
    lines += [f"{len(result.problems) - _MAX_NOTES} more notes; --json shows all"] * (
        len(result.problems) > _MAX_NOTES
    )
    return lines + [
        f"{'    ' if position else 'Try:'} {command}"
        for position, command in enumerate(result.suggestions)
    ]


def cache(result: Result[CacheRow]) -> list[str]:
    (row,) = result.rows
    size = f"{row['bytes'] / 1e6:,.1f} MB of at most {row['cap'] // 10**6:,} (GRAPHY_CACHE_MB)"
    return [f"{row['path']}: {counted(row['entries'], 'entry', 'entries')}, {size}"]


def _remedy(language: str, is_provisioned: bool) -> str:
    remedies = languages.named(language).platform.remedies
    if is_provisioned and remedies.not_provisioned:
        return remedies.not_provisioned
    return remedies.not_installed
