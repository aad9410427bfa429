"""The last eat's report, kept so that an eat with nothing to do need not load the layout."""

from __future__ import annotations

import os
from typing import Any

from graphy.features.eat.results import EatResult
from graphy.store.generation import Generation

_NAME = "report"


def keep(generation: Generation, result: EatResult) -> None:
    generation.home.note(_NAME, {generation.name: vars(result)})


def again(current: Generation, seconds: float) -> EatResult | None:
    """None unless it was about this generation, and left nothing to clean up."""
    home = current.home
    kept = home.recall(_NAME)
    fields = kept.get(current.name) if isinstance(kept, dict) else None
    if not fields or len(os.listdir(home.path / "generations")) > 1:
        return None
    of_this_eat: dict[str, Any] = {
        "root": str(home.root),
        "seconds": seconds,
        "changed": False,
        "parsed": frozenset(),
        "rebound": frozenset(),
        "cached": 0,
        "started_from": "",
        "members": [member | {"changed": False} for member in fields["members"]],
    }
    return EatResult(**fields | of_this_eat)
