"""The files that may hold a handler. With global usings, that is any file in C#."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from graphy_resolvers.binding.layout import OWN, Module, Place

ALL: Final = "/mediatr"  # the key of a module whose holders are the files of each member


def scopes(places: Mapping[str, Place]) -> dict[str, Module]:
    files: dict[str, list[str]] = {}
    for key, place in sorted(places.items()):
        if place.origin == OWN and place.language == "csharp":
            files.setdefault(place.member, []).append(key)
    return {ALL: Module(ALL, (), {}, {member: tuple(keys) for member, keys in files.items()})}
