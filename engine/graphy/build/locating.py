"""Runs one locator to its end: every file that comes into view is read, and each of its imports is followed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from graphy.build import languages
from graphy.build.checkouts import Checkout
from graphy.build.state import SKIPPED, Content, Record
from graphy.store import parts
from graphy_resolvers.binding.layout import PRELUDE, Locator, Place, Request, Source, prelude_key
from graphy_resolvers.plugins.language import Platform

Contents = Callable[
    [Sequence[Source]], Mapping[str, Content]
]  # by producing each file, or from an earlier build


def request(
    checkout: Checkout, platform: Platform, contents: Contents, report: Callable[[str], None]
) -> Request:
    def declared(sources: Sequence[Source]) -> dict[str, tuple[str, ...]]:
        return {key: content.declares for key, content in contents(sources).items()}

    disk, name, sources, manifests, _, settings, sites = checkout
    files, project_files = sources[platform.name], manifests.get(platform.name, [])
    return Request(
        disk,
        files,
        project_files,
        settings.ring,
        settings.packages,
        sites.site_packages,
        report,
        name,
        declared,
        environments=sites.by_project,
    )


def located(locator: Locator, contents: Contents) -> dict[str, Record]:
    records = {}
    while wave := locator.take():
        known = contents(wave)
        for key, path, place in wave:
            links = {each: locator.link(key, each) for each in known[key].imports}
            records[key] = Record(path, place, known[key], links)
    return records


def preludes(platform: Platform, files: Iterable[str], contents: Contents) -> dict[str, Record]:
    """That of the language which brings the platform, and those of the files' languages."""
    dialects = {languages.language_of(file) for file in files}
    names = {platform.name, *(languages.named(dialect).name for dialect in dialects if dialect)}
    records = {}
    for language in languages.installed():
        if language.name in names and (prelude := language.prelude):
            folder = Path(import_module(prelude.package).__file__ or "").parent
            key, path = prelude_key(language.name), (folder / "prelude.txt").as_posix()
            place = Place(PRELUDE, language.name, f"prelude{prelude.suffix}", "prelude", "prelude")
            records[key] = Record(path, place, contents([Source(key, path, place)])[key], {})
    return records


def part_counts(records: dict[str, Record]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for _, place, content, _, _ in records.values():
        group = parts.group_of(place.origin, place.corpus, place.member)
        sizes[group] = sizes.get(group, 0) + (content.size if content.status != SKIPPED else 0)
    return {group: parts.count_for(size) for group, size in sizes.items()}


def in_parts(records: dict[str, Record]) -> dict[str, Record]:
    counts, dealt = part_counts(records), {}
    for key in sorted(records):
        place = records[key].place
        group = parts.group_of(place.origin, place.corpus, place.member)
        dealt[key] = records[key]._replace(part=parts.name_of(group, place.file, counts[group]))
    return dealt
