"""What a build and the cache report."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy.build import languages
from graphy.query import blind_spots
from graphy.query.layout import counted, listed, some

if TYPE_CHECKING:
    from graphy.features.eat.results import CacheRow, EatResult
    from graphy.query.results import Result

_MAX_NOTES = 5
_MAX_TROUBLED_FILES = 5


def eat(result: EatResult) -> list[str]:
    return [
        _what_was_read(result),
        *_members(result),
        *_options(result),
        *_dependencies(result),
        _graph(result),
        *_what_was_not_read(result),
        *blind_spots.text(result.blind_spots),
        *_notes(result.problems),
        *_suggestions(result.suggestions),
    ]


def _what_was_read(result: EatResult) -> str:
    counts = [f"{count:,} {languages.title_of(name)}" for name, count in result.files.items()]
    noun = "file" if sum(result.files.values()) == 1 else "files"
    return f"Read {listed(counts) or 'no source'} {noun} in {result.root}"


def _members(result: EatResult) -> Iterator[str]:
    if not result.members:
        return
    names = [member["repo"] for member in result.members]
    changed = [member["repo"] for member in result.members if member["changed"]]
    with_files = sum(member["files"] > 0 for member in result.members)
    updated = f"; updated {some(changed)}" if 0 < len(changed) < with_files else ""
    yield f"{counted(len(names), 'repo')}: {some(names)}{updated}"
    for member in result.members:
        if not member["problem"]:
            continue
        if member["files"]:
            kept = "Its last good shards are kept; `graphy eat --force` drops them"
        else:
            kept = "It has no shards"
        yield f"Failed: {member['repo']}: {member['problem']}. {kept}"


def _options(result: EatResult) -> Iterator[str]:
    if not result.options:
        return
    flags = [f"--package {name}" for name in result.options.get("packages", ())]
    if ring := result.options.get("ring"):
        flags.append(f"--ring {ring}")
    yield f"Narrowed by {' '.join(flags)}; `graphy eat --reset` forgets the flags of earlier eats"


def _dependencies(result: EatResult) -> Iterator[str]:
    source = f", from {result.environment}" if result.environment else ""
    if result.dependencies:
        packages = counted(len(result.dependencies), "package")
        cached = f" ({result.cached:,} from the cache)" if result.cached else ""
        yield f"Dependencies: {packages}, {counted(result.ring_files, 'file')}{cached}{source}"
    elif result.environment:
        yield f"Dependencies: none{source}"


def _graph(result: EatResult) -> str:
    all_files = sum(result.files.values()) + result.ring_files
    if len(result.parsed) + result.cached == all_files:  # a first build
        work = ""
    elif result.started_from:
        work = f"started from {result.started_from}, {len(result.parsed):,} read, "
    elif result.changed:
        work = f"{len(result.parsed):,} read again, {len(result.rebound):,} bound, "
    else:
        work = "nothing changed, "
    return (
        f"Graph: {counted(result.nodes, 'definition')}, {counted(result.edges, 'edge')}, "
        f"{counted(result.labels, 'use')} of builtins, the stdlib or unresolved names; "
        f"{work}{result.seconds:.1f} s"
    )


def _what_was_not_read(result: EatResult) -> Iterator[str]:
    bundles = [row["file"] for row in result.rows if row["problem"].startswith("minified")]
    if len(bundles) > 1:
        yield f"Skipped {len(bundles):,} minified files, such as {bundles[0]}"
    others = [row for row in result.rows if len(bundles) < 2 or row["file"] not in bundles]
    for status, title in {"skipped": "Skipped", "partial": "Read in part"}.items():
        rows = [row for row in others if row["status"] == status]
        if rows:
            files = [f"{row['file']} ({row['problem']})" for row in rows]
            hint = "; see the `files` view" if len(files) > _MAX_TROUBLED_FILES else ""
            yield f"{title}: {some(files, _MAX_TROUBLED_FILES, '; ')}{hint}"
    if result.unread:
        counts = [f"{count:,} {language}" for language, count in result.unread.items()]
        yield f"Files in languages that graphy does not read: {some(counts)}"
    if result.not_installed:
        remedies = (_remedy(name, result.provisioned) for name in result.not_installed_for)
        distinct = dict.fromkeys(filter(None, remedies))
        yield "; ".join([f"Not installed: {some(result.not_installed)}", *distinct])


def _remedy(language: str, is_provisioned: bool) -> str:
    remedies = languages.named(language).platform.remedies
    if is_provisioned and remedies.not_provisioned:
        return remedies.not_provisioned
    return remedies.not_installed


def _notes(problems: list[str]) -> Iterator[str]:
    for problem in problems[:_MAX_NOTES]:
        yield f"Note: {problem}"
    if len(problems) > _MAX_NOTES:
        yield f"{len(problems) - _MAX_NOTES} more notes; --json shows all"


def _suggestions(commands: list[str]) -> Iterator[str]:
    for position, command in enumerate(commands):
        yield f"Try: {command}" if position == 0 else f"     {command}"


def cache(result: Result[CacheRow]) -> list[str]:
    (row,) = result.rows
    size = f"{row['bytes'] / 1e6:,.1f} MB of at most {row['cap'] // 10**6:,} (GRAPHY_CACHE_MB)"
    return [f"{row['path']}: {counted(row['entries'], 'entry', 'entries')}, {size}"]
