"""Tells a file's outline from the bodies of its functions.

A table of routes reads decorators and the top of each file. It need not be made again when only a
body is edited, unless that body has a call such as `include_router`.
"""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f


class UsedNames(NamedTuple):
    anywhere: frozenset[str]
    in_bodies: frozenset[str]


class Scopes:
    """Whose code each site of a file is. A decorator is code of the scope around its function."""

    def __init__(self, summary: f.Summary, positions: f.Positions) -> None:
        self._definitions = summary.definitions
        self._lines = {
            summary.definitions[span.key].path: span.line for span in positions.spans if span.key
        }
        self._are_in_body = {f.TOP: False}

    def of(self, site: f.Site) -> str:
        fact = self._definitions.get(site.owner)
        if not fact:
            return f.TOP
        is_decorator = site.line < self._lines.get(fact.path, 0) or site.edge_type is f.DECORATES
        return fact.parent if is_decorator or fact.sort == f.VARIABLE else site.owner

    def is_in_body(self, scope: str) -> bool:
        if scope not in self._are_in_body:
            fact = self._definitions[scope]
            self._are_in_body[scope] = fact.sort == f.FUNCTION or self.is_in_body(fact.parent)
        return self._are_in_body[scope]


def used_names(summary: f.Summary, positions: f.Positions) -> UsedNames:
    if not positions.outline:
        return UsedNames(frozenset(), frozenset())
    scopes = Scopes(summary, positions)
    outside: set[str] = set()
    inside: set[str] = set()
    for site in positions.sites:
        name = f"@{site.name}" if site.edge_type is f.DECORATES else site.name
        if name not in inside:
            (inside if scopes.is_in_body(scopes.of(site)) else outside).add(name)
    return UsedNames(frozenset(outside | inside), frozenset(inside))
