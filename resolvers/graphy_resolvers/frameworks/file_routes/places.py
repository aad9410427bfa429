"""The files of projects whose framework serves files by where they lie."""

from __future__ import annotations

from collections.abc import Mapping

from graphy_resolvers.binding.layout import Module, Place

SCOPE = "/file-routes"  # its holders are by member


def scopes(places: Mapping[str, Place]) -> dict[str, Module]:
    by_member: dict[str, list[str]] = {}
    for key, place in places.items():
        if place.served_as:
            by_member.setdefault(place.member, []).append(key)
    holders = {member: tuple(sorted(keys)) for member, keys in by_member.items()}
    return {SCOPE: Module(SCOPE, (), {}, holders)} if holders else {}
