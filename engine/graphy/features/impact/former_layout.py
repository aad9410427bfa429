"""Where imports led before a diff that adds or deletes files, by running the locators again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from graphy.build import checkouts, languages, layouts, locating
from graphy.build.disk import Disk
from graphy.build.problems import ignore
from graphy.build.state import NOT_READ, SKIPPED, Content, Layout, Library
from graphy.build.stored_layout import layout_of
from graphy.features.impact.libraries import FormerLibrary
from graphy.store.generation import Generation
from graphy_resolvers.binding.layout import Source

# A package that only the old code imported was never read.
_NEVER_READ = NOT_READ._replace(status=SKIPPED)


def library_before(
    generation: Generation, current: Library, former_data: Mapping[str, bytes | None]
) -> FormerLibrary:
    """Of a single repo. `former_data` has the old bytes of each changed file, or None."""
    stored = layout_of(generation)
    layout = stored._replace(records=dict(stored.records), modules=dict(stored.modules))
    former = FormerLibrary(current, former_data, layout)

    def contents(sources: Sequence[Source]) -> dict[str, Content]:
        return {each.key: _content(stored, former, former_data, each) for each in sources}

    disk = Disk(generation.home.root, {})
    checkout = checkouts.look(disk, generation.manifest["options"], ignore, set())
    for platform in languages.platforms():
        changed = {key for key in former_data if _platform_of(key) == platform.name}
        if not changed or platform.name not in checkout.sources:
            continue
        files = {
            key
            for key in (*checkout.sources[platform.name], *changed)
            if former_data.get(key, b"") is not None
        }
        request = locating.request(checkout, platform, contents, ignore)._replace(
            files=sorted(files)
        )
        locator = platform.locator.load()(request)
        for key, record in locating.located(locator, contents).items():
            known = stored.records.get(key)
            layout.records[key] = (
                known._replace(links=record.links) if known and key not in former_data else record
            )
        layout.modules.update(locator.modules)
    layouts.add_frameworks(layout, ignore)
    return former


def _platform_of(path: str) -> str:
    language = languages.of_file(path)
    return language.platform.name if language else ""


def _content(
    stored: Layout, former: FormerLibrary, former_data: Mapping[str, bytes | None], source: Source
) -> Content:
    if source.key not in former_data:
        return stored.records[source.key].content if source.key in stored.records else _NEVER_READ
    facts = former.facts_of(source.key, source.place)
    return (
        NOT_READ._replace(imports=facts.imports, declares=facts.declares) if facts else _NEVER_READ
    )
