"""What a build could not see. The manifest keeps it, so that an answer can say it at no cost."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from graphy.build import languages, plugins
from graphy.build.checkouts import Checkout
from graphy.build.state import Layout, Record
from graphy.store.generation import FAILED_FILE, FAILED_PLUGIN, FALLBACK_ENVIRONMENT, KeptBlindSpot
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.layout import OWN, RING, NoModule

_OF_DEPENDENCIES = (reasons.NOT_INSTALLED, reasons.COMPILED)


def noted(layout: Layout, checkouts: Mapping[str, Checkout]) -> Layout:
    """`checkouts` are by member. A single repo's has the empty name."""
    spots = [*_fallback_environment(layout, checkouts)]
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
