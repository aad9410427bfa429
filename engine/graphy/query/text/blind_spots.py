"""What could hide part of an answer, in one line."""

from __future__ import annotations

from collections.abc import Sequence

from graphy.query.blind_spots import FALLBACK_ENVIRONMENT, PARTIAL_HISTORY
from graphy.query.results import BlindSpot
from graphy.query.text.layout import counted


def blind_spots(spots: Sequence[BlindSpot]) -> list[str]:
    if not spots:
        return []
    return [f"Blind spot: {'. '.join(_WORDING[spot['reason']](spot) for spot in spots)}"]


def _fallback_environment(spot: BlindSpot) -> str:
    return (
        f"no Python environment was found for some of the code, so graphy's own stands in for "
        f"{counted(spot['count'], 'package')} ({spot['example']}); "
        "make one, or `graphy eat --provision` or `--site-packages DIR`"
    )


def _partial_history(spot: BlindSpot) -> str:
    return f"hotspots count only part of the history: {spot['example']}"


_WORDING = {FALLBACK_ENVIRONMENT: _fallback_environment, PARTIAL_HISTORY: _partial_history}
