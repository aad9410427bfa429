"""What a build could not see. The manifest keeps it, so that an answer can say it at no cost."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from graphy.build import languages, plugins
from graphy.build.checkouts import Checkout
from graphy.build.state import SKIPPED, Layout, Record
from graphy.store.generation import (
    FAILED_FILE,
    FAILED_PLUGIN,
    FALLBACK_ENVIRONMENT,
    UNREAD_FILE,
    UNRESOLVED_IMPORT,
    KeptBlindSpot,
)
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, RING, NoModule
from graphy_resolvers.binding.roles import GENERATED, VENDORED

_OF_DEPENDENCIES = (reasons.NOT_INSTALLED, reasons.COMPILED)
_LEADING_NOWHERE = (reasons.NOT_INSTALLED, reasons.NO_SUCH_MODULE)


def noted(layout: Layout, checkouts: Mapping[str, Checkout]) -> Layout:
    """`checkouts` are by member. A single repo's has the empty name."""
    spots = [
        *_fallback_environment(layout, checkouts),
        *_unread_files(layout, checkouts),
        *_skipped_files(layout),
        *_stray_imports(layout),
    ]
    return layout._replace(findings=layout.findings._replace(blind_spots=spots))


def of_bound(layout: Layout) -> list[KeptBlindSpot]:
    """All of them, once binding has shown which files fail. A failure can hide any answer."""
    failures = {
        FAILED_FILE: [
            record.place.file for record in layout.records.values() if record.content.is_our_failure
        ],
        FAILED_PLUGIN: [*filter(plugins.is_about_plugin, layout.findings.problems)],
    }
    spots = [
        KeptBlindSpot(reason=reason, count=len(found), example=min(found), languages=[])
        for reason, found in failures.items()
        if found
    ]
    return [*spots, *layout.findings.blind_spots]


def _fallback_environment(
    layout: Layout, checkouts: Mapping[str, Checkout]
) -> Iterator[KeptBlindSpot]:
    """Counts the packages that were looked for among graphy's own dependencies."""
    importers: dict[str, str] = {}
    dialects = set()
    for _, record in sorted(layout.records.items()):
        place = record.place
        if place.origin != OWN:
            continue
        checkout, platform = checkouts[place.member], languages.named(place.language).platform
        environment = checkout.environments[platform.name]
        file = place.file.removeprefix(f"{place.member}/")
        if checkout.ring == "none" or not environment.is_fallback_for(file):
            continue
        dialects.add(place.language)
        for specifier in _third_party_imports(layout, record):
            package = languages.package_of(place.language, specifier)
            if package.isidentifier():  # the others are not written in the file
                importers.setdefault(package, place.file)
    if importers:
        package = min(importers)
        yield KeptBlindSpot(
            reason=FALLBACK_ENVIRONMENT,
            count=len(importers),
            example=f"{package} in {importers[package]}",
            languages=sorted(dialects),
        )


def _third_party_imports(layout: Layout, record: Record) -> Iterator[str]:
    for specifier, target in record.links.items():
        if isinstance(target, str):
            files = layout.modules[target].files
            is_third_party = any(layout.records[key].place.origin == RING for key in files)
        else:
            is_third_party = NoModule.of(target).reason in _OF_DEPENDENCIES
        if is_third_party:
            yield specifier


def _unread_files(layout: Layout, checkouts: Mapping[str, Checkout]) -> Iterator[KeptBlindSpot]:
    """One for each language that is not read. Vendored and generated files are nobody's concern."""
    from graphy_resolvers.languages import unread

    by_title: dict[str, list[str]] = {}
    for member, checkout in checkouts.items():
        for path, title in checkout.unread_files.items():
            if (file := f"{member}/{path}" if member else path) in layout.others:
                by_title.setdefault(title, []).append(file)
    has_code = any(record.place.origin == OWN for record in layout.records.values())
    for title, files in sorted(by_title.items()):
        if has_code and title in unread.GLUE:
            continue
        # One of a language that is installed has a suffix in the wrong case, or a broken plugin.
        meant = unread.IMPORTS_FROM.get(title) or languages.language_of(min(files).lower())
        reached = _on_platform_of(meant) if meant else []
        # With no language that it reaches, it bears only on answers about the whole repo.
        yield KeptBlindSpot(
            reason=UNREAD_FILE, count=len(files), example=min(files), languages=reached or [title]
        )


def _skipped_files(layout: Layout) -> Iterator[KeptBlindSpot]:
    by_language: dict[str, list[str]] = {}
    for record in layout.records.values():
        place, content = record.place, record.content
        is_lost = place.origin == OWN and content.status == SKIPPED and not content.is_our_failure
        if is_lost and place.role not in (GENERATED, VENDORED):
            by_language.setdefault(place.language, []).append(place.file)
    for language, files in sorted(by_language.items()):
        reached = _on_platform_of(language)
        yield KeptBlindSpot(
            reason=UNREAD_FILE, count=len(files), example=min(files), languages=reached
        )


def _on_platform_of(dialect: str) -> list[str]:
    """The dialects whose definitions this one can import."""
    installed = languages.installed()
    platforms = {
        language.platform.name
        for language in installed
        if any(each.name == dialect for each in language.all_dialects)
    }
    on_them = [language for language in installed if language.platform.name in platforms]
    return sorted(each.name for language in on_them for each in language.all_dialects)


def _stray_imports(layout: Layout) -> Iterator[KeptBlindSpot]:
    """Imports that lead nowhere, though the path of one of the repo's files ends as they do.

    An alias or a change to the search path may well lead `@/lib/tide` to `src/lib/tide.js`.
    """
    own = [record for record in layout.records.values() if record.place.origin == OWN]
    importers: dict[tuple[str, str], list[str]] = {}
    for record in own:
        for specifier, target in record.links.items():
            if isinstance(target, str) or specifier.startswith("."):
                continue
            if NoModule.of(target).reason in _LEADING_NOWHERE:
                platform = languages.named(record.place.language).platform.name
                importers.setdefault((platform, specifier), []).append(record.place.file)
    if not importers:
        return
    by_last_name: dict[tuple[str, str], dict[str, str]] = {}
    for record in own:
        language, file = languages.named(record.place.language), record.place.file
        path = "/" + language.spelling.imported_path_of(file)
        by_last_name.setdefault((language.platform.name, path.rpartition("/")[2]), {})[file] = path
    for (platform, specifier), files in sorted(importers.items()):
        ending = _as_ending(specifier)
        paths = by_last_name.get((platform, ending.rpartition("/")[2]), {})
        if meant := [file for file in paths if paths[file].endswith(ending) and file not in files]:
            example = f"{specifier} in {min(files)}"
            yield KeptBlindSpot(
                reason=UNRESOLVED_IMPORT,
                count=len(files),
                example=example,
                languages=[],
                files=sorted(meant),
            )


def _as_ending(specifier: str) -> str:
    """`/lib/tide`, for `lib.tide` and for `@/lib/tide.js`."""
    if "/" not in specifier:
        return "/" + specifier.replace(".", "/")
    first, _, rest = specifier.partition("/")
    path = specifier if first[:1].isalnum() else rest
    return "/" + (path.rpartition(".")[0] if languages.of_file(path) else path)
