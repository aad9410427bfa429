"""Supabase serves the folder `supabase/functions/NAME` as the function NAME."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from graphy_resolvers.binding.layout import OWN, Module, Place, Target

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import World

_SCOPE = "/endpoints"
_FOLDER = "supabase/functions/"
_ENTRY_POINT = re.compile(r"(?:^|/)supabase/functions/(?P<name>[^/_][^/]*)/index\.[jt]sx?$")


def scopes(places: Mapping[str, Place]) -> dict[str, Module]:
    """One scope, in which each function's name leads to the keys of its files, a line for each."""
    own = [key for key, place in places.items() if place.origin == OWN and "supabase/" in key]
    files: dict[str, list[str]] = {}
    for key in sorted(own):
        if match := _ENTRY_POINT.search(key):
            files.setdefault(match["name"], []).append(key)
    children: dict[str, Target] = {name: "\n".join(keys) for name, keys in files.items()}
    return {_SCOPE: Module(_SCOPE, (), children)} if files else {}


def entry_points(world: World, caller: str, name: str) -> list[Place]:
    """Where several projects have a function of this name, it is the one around the caller."""
    keys = world.child(_SCOPE, name)
    if not isinstance(keys, str):
        return []
    readable = [key for key in keys.split("\n") if world.unit(key)]
    around = [key for key in readable if caller.startswith(key.rpartition(_FOLDER)[0])]
    chosen = [max(around, key=len)] if around else readable
    return [world.place(key) for key in chosen]
