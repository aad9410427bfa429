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


class Code(NamedTuple):
    """What stands for the positions in one function."""

    checksums: list[int]
    terms: list[int]  # of its sites


class Scopes:
    """Whose code each site of a file is. A decorator is code of the scope around its function."""

    def __init__(self, summary: f.Summary, positions: f.Positions) -> None:
        self._definitions = summary.definitions
        spans = [span for span in positions.spans if span.key in summary.definitions]
        self._lines = {summary.definitions[span.key].path: span.line for span in spans}
        self._skips_lambdas = positions.bodies is not None
        self._outermost = {f.TOP: f.TOP}

    def of(self, site: f.Site) -> str:
        fact = self._definitions.get(site.owner)
        if not fact:
            return f.TOP
        if self._skips_lambdas:
            return self._nearest_node(fact.parent if site.edge_type is f.DECORATES else site.owner)
        is_decorator = site.line < self._lines.get(fact.path, 0) or site.edge_type is f.DECORATES
        return fact.parent if is_decorator or fact.sort == f.VARIABLE else site.owner

    def _nearest_node(self, key: str) -> str:
        while key and (not (fact := self._definitions[key]).kind or fact.sort == f.VARIABLE):
            key = fact.parent
        return key

    def outermost_function(self, scope: str) -> str:
        """The path of the one around it. Empty if it is in none."""
        if scope not in self._outermost:
            fact = self._definitions[scope]
            is_function = fact.sort == f.FUNCTION and fact.path in self._lines and fact.name
            own = fact.path if is_function else f.TOP
            self._outermost[scope] = self.outermost_function(fact.parent) or own
        return self._outermost[scope]

    def is_in_body(self, scope: str) -> bool:
        return bool(self.outermost_function(scope))


def code_of_functions(summary: f.Summary, positions: f.Positions) -> dict[str, Code]:
    """By the path of each outermost one. Namesakes share a span, so no checksum covers them."""
    scopes = Scopes(summary, positions)
    checksums = {span.key: span.checksum for span in positions.spans}
    found: dict[str, Code] = {}
    for key, fact in summary.definitions.items():
        if fact.sort == f.FUNCTION and fact.name and scopes.outermost_function(key) == fact.path:
            found.setdefault(fact.path, Code([], [])).checksums.append(checksums.get(key, 0))
    for site in positions.sites:
        if code := found.get(scopes.outermost_function(scopes.of(site))):
            code.terms.append(site.term)
    return found


def used_names(summary: f.Summary, positions: f.Positions) -> UsedNames:
    scopes = Scopes(summary, positions)
    outside: set[str] = set()
    inside: set[str] = set()
    for site in positions.sites:
        name = f"@{site.name}" if site.edge_type is f.DECORATES else site.name
        if name not in inside:
            (inside if scopes.is_in_body(scopes.of(site)) else outside).add(name)
    return UsedNames(frozenset(outside | inside), frozenset(inside))
