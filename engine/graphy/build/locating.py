"""Runs one locator to its end: each file that comes into view is read, and its imports followed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from graphy.build import languages, plugins, state
from graphy.build.checkouts import Checkout
from graphy.build.problems import Report
from graphy.build.state import SKIPPED, Content, Layout, Record
from graphy.store import parts
from graphy.store.mentions import TEMPLATE
from graphy_resolvers.binding.layout import PRELUDE, Locator, Place, Request, Source, prelude_key
from graphy_resolvers.plugins.language import Platform

# By key. It comes from producing each file, or from an earlier build.
Contents = Callable[[Sequence[Source]], Mapping[str, Content]]


def request(checkout: Checkout, platform: Platform, contents: Contents, report: Report) -> Request:
    def declared(sources: Sequence[Source]) -> dict[str, tuple[str, ...]]:
        known = contents([_in_its_language(source) for source in sources])
        return {key: content.declares for key, content in known.items()}

    return Request(
        disk=checkout.disk,
        files=checkout.sources[platform.name],
        manifests=checkout.manifests.get(platform.name, []),
        ring=checkout.ring,
        packages=checkout.packages,
        environment=checkout.environments[platform.name],
        report=report,
        repo_name=checkout.name,
        declared=declared,
        templates=sorted(path for path, kind in checkout.others.items() if kind == TEMPLATE),
    )


def located(locator: Locator, contents: Contents) -> dict[str, Record]:
    records = {}
    while sources := [_in_its_language(source) for source in locator.take()]:
        known = contents(sources)
        for source in sources:
            content = known[source.key]
            links = {each: locator.link(source.key, each) for each in content.imports}
            records[source.key] = Record(source.path, source.place, content, links)
    return records


def _in_its_language(source: Source) -> Source:
    """A locator need not know of the languages that have joined its platform."""
    dialect = languages.language_of(source.place.file)
    if not dialect or dialect == source.place.language:
        return source
    language, supposed = languages.named(dialect), languages.named(source.place.language)
    if language is supposed or language.platform.name != supposed.platform.name:
        return source
    return source._replace(place=source.place._replace(language=dialect))


@contextmanager
def guarded(
    platform: Platform, files: Iterable[str], layout: Layout, report: Report
) -> Iterator[None]:
    """If a plugin's locator fails, all that it added is taken back, and its files are unread."""
    bringer = languages.bringer_of(platform)
    if plugins.is_built_in(bringer):
        yield
        return
    records, modules, shards = dict(layout.records), dict(layout.modules), list(layout.shards)
    with plugins.contained(bringer, report):
        yield
        state.dump(layout)  # fails now, and not later, unless the locator gave plain data
        return
    layout.records.clear()
    layout.records.update(records)
    layout.modules.clear()
    layout.modules.update(modules)
    layout.shards[:] = shards
    unread = layout.findings.unread
    for title in filter(None, map(languages.title_of_file, files)):
        unread[title] = unread.get(title, 0) + 1


def preludes(platform: Platform, files: Iterable[str], contents: Contents) -> dict[str, Record]:
    """That of the language which brings the platform, and those of the files' languages."""
    names = {language.name for language in map(languages.of_file, files) if language}
    names.add(languages.bringer_of(platform).name)
    records = {}
    for language in languages.installed():
        if language.name in names and (prelude := language.prelude):
            folder = Path(import_module(prelude.package).__file__ or "").parent
            key, path = prelude_key(language.name), (folder / "prelude.txt").as_posix()
            place = Place(PRELUDE, language.name, f"prelude{prelude.suffix}", "prelude", "prelude")
            records[key] = Record(path, place, contents([Source(key, path, place)])[key], {})
    return records


def part_counts(records: dict[str, Record]) -> dict[str, int]:
    """Into how many parts each group of files is divided."""
    sizes: Counter[str] = Counter()
    for record in records.values():
        is_read = record.content.status != SKIPPED
        sizes[_group_of(record.place)] += record.content.size if is_read else 0
    return {group: parts.count_for(size) for group, size in sizes.items()}


def in_parts(records: dict[str, Record]) -> dict[str, Record]:
    """The records in the order of their keys, each with the name of its part."""
    counts, assigned = part_counts(records), {}
    for key in sorted(records):
        place = records[key].place
        group = _group_of(place)
        assigned[key] = records[key]._replace(part=parts.name_of(group, place.file, counts[group]))
    return assigned


def _group_of(place: Place) -> str:
    return parts.group_of(place.origin, place.corpus, place.member)
