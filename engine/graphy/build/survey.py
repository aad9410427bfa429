"""Works out the layout: which files there are, what each is called, and where each import leads."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

from graphy.build import blind_spots, checkouts, languages, locating, options
from graphy.build.disk import Disk
from graphy.build.locating import Contents, in_parts, part_counts
from graphy.build.state import Findings, Layout
from graphy.build.tenancy import Tenancy
from graphy_resolvers.binding import bridges
from graphy_resolvers.binding.layout import Source


def survey(disk: Disk, chosen: dict[str, Any], contents: Contents, tenancy: Tenancy) -> Layout:
    problems: dict[str, None] = {}
    report = problems.setdefault
    settings = options.resolve(disk, chosen, report)
    if settings.repos or tenancy.must_keep_members:
        layout = tenancy.survey(settings, chosen, contents, report)
    else:
        layout = _of_repo(disk, chosen, contents, report)
    layout.modules.update(
        bridges.endpoints({key: record.place for key, record in layout.records.items()})
    )
    layout.shards.sort(key=lambda shard: (shard.origin, shard.corpus, shard.root))
    described = "" if settings.ring == "none" else layout.findings.environment
    findings = layout.findings._replace(environment=described, problems=list(problems))
    return layout._replace(records=in_parts(layout.records), findings=findings)


def _of_repo(
    disk: Disk, chosen: dict[str, Any], contents: Contents, report: Callable[[str], None]
) -> Layout:
    checkout = checkouts.look(disk, chosen, report, set())
    layout = Layout({}, {}, [], Findings(checkout.sites.description, checkout.unread, []), {})
    for platform in languages.platforms():
        if platform.name not in checkout.sources:
            continue
        request = locating.request(checkout, platform, contents, report)
        locator = platform.locator.load()(request)
        layout.records.update(locating.located(locator, contents))
        layout.records.update(locating.preludes(platform, request.files, contents))
        layout.modules.update(locator.modules)
        layout.shards.extend(locator.shards())
    return blind_spots.noted(layout, {"": checkout})


def revise(
    previous: Layout, changed: Sequence[str], disk: Disk, contents: Contents
) -> Layout | None:
    """The layout after edits inside known files, or None if they may have changed what leads where."""
    paths = set(changed)
    edited = [
        Source(key, r.path, r.place) for key, r in previous.records.items() if r.path in paths
    ]
    is_gone = not all(os.path.isfile(disk.full(path)) for path in paths)
    if len(edited) != len(paths) or is_gone or any(map(languages.platforms_of_project_file, paths)):
        return None
    known, records = contents(edited), dict(previous.records)
    for source in edited:
        record = records[source.key]
        now = known[source.key]
        if (
            set(now.imports) != set(record.content.imports)
            or now.declares != record.content.declares
        ):
            return None
        records[source.key] = record._replace(content=now)
    is_dealt = part_counts(records) == part_counts(previous.records)
    return previous._replace(records=records if is_dealt else in_parts(records))
