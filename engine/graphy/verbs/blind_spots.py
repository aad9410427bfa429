"""What could hide part of an answer. A build finds these, and each answer takes those that bear on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from graphy.eat.languages import language_of
from graphy.verbs.results import BlindSpot

if TYPE_CHECKING:
    from graphy.store.generation import Generation

FALLBACK_ENVIRONMENT: Final = "fallback-environment"


def of_estate(generation: Generation) -> list[BlindSpot]:
    kept = generation.manifest.get("blind_spots", [])
    return [BlindSpot(reason=e["reason"], count=e["count"], example=e["example"]) for e in kept]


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
