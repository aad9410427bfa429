"""Works out the layout: which files there are, what each is called, and where each import leads."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any

from graphy.build import checkouts, languages, locating, options, plugins
from graphy.build.completion import completed
from graphy.build.disk import Disk
from graphy.build.locating import Contents, in_parts, part_counts
from graphy.build.other_files import OtherFile
from graphy.build.problems import Report
from graphy.build.state import SKIPPED, Findings, Layout
from graphy.build.tenancy import Tenancy
from graphy.store.mentions import STRING
from graphy_resolvers.binding import frameworks_in_use
from graphy_resolvers.binding.layout import Source


def work_out(disk: Disk, chosen: dict[str, Any], contents: Contents, tenancy: Tenancy) -> Layout:
    """From nothing, though `contents` may remember files."""
    problems: list[str] = []
    in_force = options.resolve(disk, chosen, problems.append)
    if in_force.repos or tenancy.must_keep_members:
        layout = tenancy.layout(in_force, chosen, contents, problems.append)
    else:
        layout = _of_repo(disk, chosen, contents, problems.append)
    add_frameworks(layout, problems.append)
    _add_documents(layout, disk, problems.append)
    layout.shards.sort(key=lambda shard: (shard.origin, shard.corpus, shard.root))
    findings = layout.findings._replace(
        environment="" if in_force.ring == "none" else layout.findings.environment,
        problems=list(dict.fromkeys([*plugins.problems(), *problems])),
    )
    return layout._replace(records=in_parts(layout.records), findings=findings)


def _of_repo(disk: Disk, chosen: dict[str, Any], contents: Contents, report: Report) -> Layout:
    checkout = checkouts.look(disk, chosen, report, set())
    layout = Layout.empty(Findings(checkout.environment_description, checkout.unread, []))
    for platform in languages.platforms():
        if platform.name not in checkout.sources:
            continue
        request = locating.request(checkout, platform, contents, report)
        with locating.guarded(platform, request.files, layout, report):
            locator = platform.locator.load()(request)
            layout.records.update(locating.located(locator, contents))
            layout.modules.update(locator.modules)
            layout.shards.extend(locator.shards())
            layout.records.update(locating.preludes(platform, request.files, contents))
    return completed(layout, {"": checkout}, disk)


def add_frameworks(layout: Layout, report: Report) -> None:
    """Which of them the repo uses, and the scopes that they make."""
    _add_scopes_of_frameworks(layout, report)
    _add_frameworks_in_use(layout)


def _add_scopes_of_frameworks(layout: Layout, report: Report) -> None:
    places = {key: record.place for key, record in layout.records.items()}
    dialects = {place.language for place in places.values()}
    for language in sorted({languages.named(dialect).name for dialect in dialects}):
        for framework in plugins.usable_frameworks(language, report):
            for scopes_of in framework.scopes:
                with plugins.contained(framework, report):
                    layout.modules.update(scopes_of.load()(places))


def _add_documents(layout: Layout, disk: Disk, report: Report) -> None:
    for framework in languages.frameworks():
        if not framework.documents or plugins.problem_with(framework):
            continue
        files = sorted(filter(re.compile(framework.documents.paths).search, layout.others))
        if texts := {file: disk.text(layout.others[file].path) or "" for file in files}:
            with plugins.contained(framework, report):
                layout.modules.update(framework.documents.scopes.load()(texts, report))


def _add_frameworks_in_use(layout: Layout) -> None:
    importers = [
        frameworks_in_use.Importer(key, record.place, record.content.imports, record.links)
        for key, record in layout.records.items()
    ]
    in_use = frameworks_in_use.modules(importers, layout.modules, languages.frameworks_of)
    layout.modules.update(in_use)


def revise(
    previous: Layout, changed: Sequence[str], disk: Disk, contents: Contents
) -> Layout | None:
    """The layout after edits inside known files. None if they may have changed what leads where."""
    paths = set(changed)
    edited = [
        Source(key, record.path, record.place)
        for key, record in previous.records.items()
        if record.path in paths
    ]
    others = {
        file: other._replace(sha256=disk.digest(other.path))
        for file, other in previous.others.items()
        if other.path in paths
    }
    if any(_may_shape_layout(file, other) for file, other in others.items()):
        return None
    known = {each.path for each in edited} | {each.path for each in others.values()}
    if known != paths or any(map(languages.platforms_of_project_file, paths)):
        return None
    if any("." not in each.path.rpartition("/")[2] for each in edited):
        return None  # a script may change its language
    if any(map(languages.of_file_name, paths)):
        return None  # its content says whether it is read
    if not all(os.path.isfile(disk.full(path)) for path in paths):
        return None
    records = dict(previous.records)
    for key, now in contents(edited).items():
        before = records[key].content
        if set(now.imports) != set(before.imports) or now.declares != before.declares:
            return None
        if now.mark != before.mark or (now.status == SKIPPED) != (before.status == SKIPPED):
            return None  # its role or the blind spots may change
        records[key] = records[key]._replace(content=now)
    if part_counts(records) != part_counts(previous.records):
        records = in_parts(records)
    return previous._replace(records=records, others=previous.others | others)


def _may_shape_layout(file: str, other: OtherFile) -> bool:
    """A locator may have read any configuration, and a script's first line says what it is."""
    return other.kind == STRING or "." not in file.rpartition("/")[2]
