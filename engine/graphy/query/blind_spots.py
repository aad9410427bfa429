"""What could hide part of an answer. Of what a build found, each takes what bears on it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final

from graphy.build.languages import language_of
from graphy.query.layout import counted
from graphy.query.results import BlindSpot
from graphy.store.generation import FAILED_FILE, FAILED_PLUGIN, FALLBACK_ENVIRONMENT

if TYPE_CHECKING:
    from graphy.store.generation import Generation, KeptBlindSpot

PARTIAL_HISTORY: Final = "partial-history"


def of_estate(generation: Generation) -> list[BlindSpot]:
    return [_without_languages(spot) for spot in generation.manifest.get("blind_spots", [])]


def of_history(gap: str) -> list[BlindSpot]:
    """`gap` says why a clone cannot tell all of its history, if it cannot."""
    return [BlindSpot(reason=PARTIAL_HISTORY, count=1, example=gap)] if gap else []


def around(generation: Generation, files: Iterable[str]) -> list[BlindSpot]:
    """For an answer that begins in these files, or passes through them."""
    kept = generation.manifest.get("blind_spots", [])
    if not kept:
        return []
    languages = set(map(language_of, files))
    return [
        _without_languages(spot)
        for spot in kept
        if not spot["languages"] or languages.intersection(spot["languages"])
    ]


def _without_languages(spot: KeptBlindSpot) -> BlindSpot:
    return BlindSpot(reason=spot["reason"], count=spot["count"], example=spot["example"])


def files_of(generation: Generation, ids: Iterable[str]) -> Iterable[str]:
    """Lazy, since most estates have no blind spot."""
    return (node.file for id in ids if (node := generation.index.node(id)))


def text(spots: Sequence[BlindSpot]) -> list[str]:
    """One line, or none."""
    if not spots:
        return []
    return [f"Blind spot: {'. '.join(_WORDING[spot['reason']](spot) for spot in spots)}"]


def _fallback_environment(spot: BlindSpot) -> str:
    return (
        "no environment was found for some of the code, so graphy's own stands in for "
        f"{counted(spot['count'], 'package')} ({spot['example']}); "
        "make one, or `graphy eat --provision` or `--site-packages DIR`"
    )


def _partial_history(spot: BlindSpot) -> str:
    return f"hotspots count only part of the history: {spot['example']}"


def _failed_file(spot: BlindSpot) -> str:
    return (
        f"a bug left out {counted(spot['count'], 'file')} ({spot['example']}); "
        "`graphy eat` names the cause"
    )


def _failed_plugin(spot: BlindSpot) -> str:
    return spot["example"]


_WORDING = {
    FALLBACK_ENVIRONMENT: _fallback_environment,
    FAILED_FILE: _failed_file,
    FAILED_PLUGIN: _failed_plugin,
    PARTIAL_HISTORY: _partial_history,
}
