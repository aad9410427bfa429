"""Works out the layout: which files there are, what each is called, and where each import leads."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from graphy.eat import environment, languages, options
from graphy.eat.discovery import discover
from graphy.eat.disk import Disk
from graphy.eat.state import SKIPPED, Content, Findings, Layout, Record
from graphy.store import parts
from graphy_resolvers import bridges
from graphy_resolvers.layout import PRELUDE, Place, Request, Source, prelude_key

Contents = Callable[[Sequence[Source]], Mapping[str, Content]]


def survey(disk: Disk, chosen: dict[str, Any], contents: Contents) -> Layout:
    """`contents` says what each file holds, by producing it or from an earlier build."""
    problems: dict[str, None] = {}
    report = problems.setdefault
    settings = options.resolve(disk, chosen, report)
    sites = environment.choose(disk, settings, report)
    tree = discover(disk, set(sites.site_packages), report)
    for path in tree.outside:
        report(f"{path} is a link that leaves the repo, and is not read")
    layout = Layout({}, {}, [], Findings("", dict(tree.unread.most_common()), []))
    disk.variables = dict(each.partition("=")[::2] for each in settings.variables)

    def declared(sources: Sequence[Source]) -> dict[str, tuple[str, ...]]:
        return {key: content.declares for key, content in contents(sources).items()}

    for family in (family for family in languages.FAMILIES if family.name in tree.sources):
        files, manifests = tree.sources[family.name], tree.manifests.get(family.name, [])
        given = (settings.ring, settings.packages, sites.site_packages, report, disk.root.name, declared)
        locator = languages.locator(family, Request(disk, files, manifests, *given))
        wave = [*locator.take(), _prelude(family)] if family.prelude_suffix else locator.take()
        while wave:
            known = contents(wave)
            for key, path, place in wave:
                imports = () if place.origin == PRELUDE else known[key].imports
                layout.records[key] = Record(
                    path, place, known[key], {each: locator.link(key, each) for each in imports}
                )
            wave = locator.take()
        layout.modules.update(locator.modules)
        layout.shards.extend(locator.shards())
    layout.modules.update(bridges.endpoints({key: record.place for key, record in layout.records.items()}))
    layout.shards.sort(key=lambda shard: (shard.origin, shard.corpus, shard.root))
    described = "" if settings.ring == "none" else sites.description
    findings = layout.findings._replace(environment=described, problems=list(problems))
    return layout._replace(records=in_parts(layout.records), findings=findings)


def revise(previous: Layout, changed: Sequence[str], disk: Disk, contents: Contents) -> Layout | None:
    """The layout after edits inside known files, or None if they may have changed what leads where."""
    paths = set(changed)
    edited = [Source(key, r.path, r.place) for key, r in previous.records.items() if r.path in paths]
    names = [os.path.basename(source.path) for source in edited]
    is_gone = not all(os.path.isfile(disk.full(path)) for path in paths)
    if len(edited) != len(paths) or is_gone or any(map(languages.is_manifest, names)):
        return None
    known, records = contents(edited), dict(previous.records)
    for source in edited:
        record = records[source.key]
        now = known[source.key]
        if set(now.imports) != set(record.content.imports) or now.declares != record.content.declares:
            return None
        records[source.key] = record._replace(content=now)
    is_dealt = _part_counts(records) == _part_counts(previous.records)
    return previous._replace(records=records if is_dealt else in_parts(records))


def _part_counts(records: dict[str, Record]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for _, place, content, _, _ in records.values():
        group = parts.group_of(place.origin, place.corpus)
        sizes[group] = sizes.get(group, 0) + (content.size if content.status != SKIPPED else 0)
    return {group: parts.count_for(size) for group, size in sizes.items()}


def in_parts(records: dict[str, Record]) -> dict[str, Record]:
    counts, dealt = _part_counts(records), {}
    for key in sorted(records):
        place = records[key].place
        group = parts.group_of(place.origin, place.corpus)
        dealt[key] = records[key]._replace(part=parts.name_of(group, place.file, counts[group]))
    return dealt


def _prelude(family: languages.Family) -> Source:
    language = family.languages[languages.suffix_of(family.prelude_suffix)]
    place = Place(PRELUDE, language, f"prelude{family.prelude_suffix}", "prelude", "prelude")
    return Source(prelude_key(family.name), languages.prelude_path(family), place)
