"""Scopes with many globs, and which of those are worth following.

A crate's root may have `pub use m::*` for each of 500 modules, which all have `use super::*`. A
search that tried each glob would visit every module for every name. So what lies behind such a hub
is mapped once, and a search follows only the globs that lead to a scope which has what it wants.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

import graphy_resolvers.languages.rust.names as names  # it imports this module too
from graphy_producers import rust as r
from graphy_producers.rust import terms
from graphy_resolvers.kits.objects import ObjectSemantics

if TYPE_CHECKING:
    from graphy_resolvers.languages.rust.names import Audience, Scope

_MANY_GLOBS: Final = 8


class Hub:
    """The scopes that a hub reaches through the globs which it may see."""

    def __init__(self) -> None:
        self.importers: dict[Scope, list[Scope]] = {}  # of each, besides the hub
        self.positions: dict[Scope, list[int]] = {}  # of the hub's own globs that name it
        self.declarers: dict[str, list[Scope]] = {}  # by name
        self.crate_roots: list[Scope] = []
        # Those with a glob that the hub may not see, by who may.
        self.with_hidden_globs: dict[Audience, list[Scope]] = {}

    def toward(self, targets: Iterable[Scope]) -> list[int]:
        """The positions of the hub's globs that lead to any of these."""
        seen = set(targets)
        pending = list(seen)
        while pending:
            importers = set(self.importers[pending.pop()]) - seen
            seen |= importers
            pending += importers
        return sorted({position for scope in seen for position in self.positions.get(scope, ())})


def is_hub(ev: ObjectSemantics, scope: Scope) -> bool:
    return len(names.listed(ev, scope.unit, scope.key, r.GLOBS)) >= _MANY_GLOBS


def at(ev: ObjectSemantics, scope: Scope) -> Hub | None:
    """None if it is no hub, or if a glob leads through a cycle, so that scopes may be missing."""
    if not is_hub(ev, scope):
        return None
    return ev.get(scope.unit.lookups, (scope.key, "as a hub"), None, _mapped, ev, scope)


def toward_name(ev: ObjectSemantics, scope: Scope, name: str) -> list[int] | None:
    """The positions of the scope's globs that may bring the name. None for all."""
    hub = at(ev, scope)
    if hub is None:
        return None
    key = (scope.key, "globs toward", name)
    return ev.get(scope.unit.lookups, key, None, _toward_name, ev, scope, hub, name)


def _toward_name(ev: ObjectSemantics, scope: Scope, hub: Hub, name: str) -> list[int]:
    ev.watch_name(name)
    declarers = [
        each
        for each in hub.declarers.get(name, ())
        if names.is_visible(ev, names.reach_of(ev, each, name), each, scope)
    ]
    if name.startswith(r.MACRO_SPACE):
        declarers += hub.crate_roots  # an exported macro is there, wherever it is written
    return hub.toward(declarers)


def _mapped(ev: ObjectSemantics, start: Scope) -> Hub | None:
    hub = Hub()
    scopes = [start]
    for scope in scopes:  # which grows
        for position, term in enumerate(names.listed(ev, scope.unit, scope.key, r.GLOBS)):
            glob = scope.unit.term(term, terms.Glob)
            if not names.is_visible(ev, glob.reach, scope, start) and scope != start:
                audience = names.audience(ev, glob.reach, scope)
                hub.with_hidden_globs.setdefault(audience, []).append(scope)
                continue
            for atom in ev.denoted(scope.unit, glob.module):
                source = names.scope_of(ev, atom)
                if source is None or source == start:
                    continue
                if source not in hub.importers:
                    _add(ev, hub, source)
                    scopes.append(source)
                if scope == start:
                    hub.positions.setdefault(source, []).append(position)
                else:
                    hub.importers[source].append(scope)
    return None if ev.has_met_cycle() else hub


def _add(ev: ObjectSemantics, hub: Hub, scope: Scope) -> None:
    hub.importers[scope] = []
    for name in ev.unwatched_names(scope.unit, scope.key):
        hub.declarers.setdefault(name, []).append(scope)
    if names.crate_root(ev, scope) == scope:
        hub.crate_roots.append(scope)
