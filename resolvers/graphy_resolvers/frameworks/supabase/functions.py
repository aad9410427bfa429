"""Supabase serves the folder `supabase/functions/NAME` as the function NAME."""

from __future__ import annotations

import re
from collections.abc import Mapping

from graphy_resolvers.binding.bridges import ENDPOINTS
from graphy_resolvers.binding.layout import OWN, Module, Place, Target

_ENTRY_POINT = re.compile(r"(?:^|/)supabase/functions/(?P<name>[^/_][^/]*)/index\.[jt]sx?$")


def scopes(places: Mapping[str, Place]) -> dict[str, Module]:
    """One scope, in which each function's name leads to the keys of its files, a line for each."""
    own = [key for key, place in places.items() if place.origin == OWN and "supabase/" in key]
    files: dict[str, list[str]] = {}
    for key in sorted(own):
        if match := _ENTRY_POINT.search(key):
            files.setdefault(match["name"], []).append(key)
    children: dict[str, Target] = {name: "\n".join(keys) for name, keys in files.items()}
    return {ENDPOINTS: Module(ENDPOINTS, (), children)} if files else {}
