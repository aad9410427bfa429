"""What could hide part of an answer. Of what a build found, each takes what bears on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from graphy.build.languages import language_of
from graphy.query.results import BlindSpot

if TYPE_CHECKING:
    from graphy.store.generation import Generation

FALLBACK_ENVIRONMENT: Final = "fallback-environment"
PARTIAL_HISTORY: Final = "partial-history"


def of_estate(generation: Generation) -> list[BlindSpot]:
    kept = generation.manifest.get("blind_spots", [])
    return [BlindSpot(reason=e["reason"], count=e["count"], example=e["example"]) for e in kept]


def of_history(generation: Generation) -> list[BlindSpot]:
    from graphy.features.history import shard

    gap = shard.as_far_as_readable(generation, with_links=True).gap
    return [BlindSpot(reason=PARTIAL_HISTORY, count=1, example=gap)] if gap else []


def around(generation: Generation, files: Iterable[str]) -> list[BlindSpot]:
    """For an answer that begins in these files, or passes through them."""
    kept = generation.manifest.get("blind_spots", [])
    if not kept:
        return []
    languages = set(map(language_of, files))
    spots = zip(of_estate(generation), kept, strict=True)
    return [spot for spot, each in spots if not languages.isdisjoint(each["languages"])]


def files_of(generation: Generation, ids: Iterable[str]) -> Iterable[str]:
    """Lazy, since most estates have no blind spot."""
    return (node.file for id in ids if (node := generation.index.node(id)))
