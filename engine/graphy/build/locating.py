"""Runs one locator to its end: every file that comes into view is read, and each of its imports is followed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from graphy.build import languages
from graphy.build.checkouts import Checkout
from graphy.build.state import SKIPPED, Content, Record
from graphy.store import parts
from graphy_resolvers.binding.layout import PRELUDE, Locator, Place, Request, Source, prelude_key

Contents = Callable[
    [Sequence[Source]], Mapping[str, Content]
]  # by producing each file, or from an earlier build


def request(
    checkout: Checkout, family: languages.Family, contents: Contents, report: Callable[[str], None]
) -> Request:
    def declared(sources: Sequence[Source]) -> dict[str, tuple[str, ...]]:
        return {key: content.declares for key, content in contents(sources).items()}

    disk, name, sources, manifests, _, settings, sites = checkout
    files, project_files = sources[family.name], manifests.get(family.name, [])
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


def prelude(family: languages.Family, contents: Contents) -> dict[str, Record]:
    if not family.prelude_suffix:
        return {}
    language = family.languages[languages.suffix_of(family.prelude_suffix)]
    place = Place(PRELUDE, language, f"prelude{family.prelude_suffix}", "prelude", "prelude")
    key, path = prelude_key(family.name), languages.prelude_path(family)
    return {key: Record(path, place, contents([Source(key, path, place)])[key], {})}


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
