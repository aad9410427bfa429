"""Which traits are in scope at a place: `file.read(..)` needs a `use std::io::Read` around it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple, TypeAlias

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import External, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import hubs, library, names
from graphy_resolvers.languages.rust.names import Audience, Scope
from graphy_resolvers.languages.rust.types import traits_among

# What may be sought besides the traits that have a member of some name.
EVERY: Final = "<every>"
_OF_PRELUDE: Final = "<prelude>"

# By what may be sought, and by who may see it: the scopes behind a hub that have such a trait.
_Offers: TypeAlias = dict[str, dict[Audience, list[Scope]]]


class _Named(NamedTuple):
    trait: Def
    reach: str


def readable(ev: ObjectSemantics, scope: Scope, sought: str) -> list[Def]:
    """Those that have a member of this name, if their source is here or in the prelude."""
    key = (scope.key, "traits having", sought)
    return ev.get(scope.unit.lookups, key, [], _readable, ev, scope, sought)


def _readable(ev: ObjectSemantics, scope: Scope, sought: str) -> list[Def]:
    unit, key = scope
    fact = ev.definition(unit, key).fact if key else None
    if fact is None or fact.sort == f.NAMESPACE:
        found = _named_in(ev, scope, scope, sought, set())
    elif fact.flags & f.IS_PART:  # an impl has its own trait in scope
        own = traits_among(v.union([ev.denoted(unit, term) for term in fact.bases]))
        found = [trait for trait in own if _is_sought(ev, trait, sought)]
    else:
        found = []
    if fact is None or (fact.sort == f.NAMESPACE and not fact.flags & r.IS_BLOCK):
        # A module sees nothing of its parent.
        around: list[Def] = ev.get(ev.memos, ("usual traits", sought), [], _usual, ev, sought)
    else:
        around = readable(ev, Scope(unit, fact.parent), sought)
    return list(dict.fromkeys([*found, *around])) if found else around


def _usual(ev: ObjectSemantics, sought: str) -> list[Def]:
    return [trait for trait in library.usual_traits(ev) if _is_sought(ev, trait, sought)]


def _is_sought(ev: ObjectSemantics, trait: Def, sought: str) -> bool:
    if sought == _OF_PRELUDE:
        return trait.unit.is_prelude
    return sought == EVERY or ev.entry(trait.unit, trait.key, sought) is not None


def _named_in(
    ev: ObjectSemantics, scope: Scope, viewer: Scope, sought: str, seen: set[Scope]
) -> list[Def]:
    """The traits that a scope defines or imports, as far as the viewer may see them."""
    seen.add(scope)
    found = [
        named.trait
        for named in _own_traits(ev, scope)
        if _is_sought(ev, named.trait, sought) and names.is_visible(ev, named.reach, scope, viewer)
    ]
    for glob in names.globs(ev, scope, _globs_toward(ev, scope, viewer, sought)):
        if names.is_visible(ev, glob.reach, scope, viewer):
            for source in names.unseen_scopes(ev, glob.modules, seen):
                found += _named_in(ev, source, viewer, sought, seen)
    return found


def _own_traits(ev: ObjectSemantics, scope: Scope) -> list[_Named]:
    return ev.get(scope.unit.lookups, (scope.key, "own traits"), [], _find_own, ev, scope)


def _find_own(ev: ObjectSemantics, scope: Scope) -> list[_Named]:
    return [
        _Named(trait, names.reach_of(ev, scope, name))
        for name in _possible_traits(ev, scope)
        for trait in traits_among(names.own(ev, scope, name))
    ]


def _globs_toward(
    ev: ObjectSemantics, scope: Scope, viewer: Scope, sought: str
) -> list[int] | None:
    """The positions of the scope's globs that may bring the viewer such a trait. None for all."""
    hub = hubs.at(ev, scope)
    if hub is None:
        return None
    offers = ev.get(scope.unit.lookups, (scope.key, "traits behind"), None, _offers, ev, hub)
    if offers is None:
        return None
    ev.watch_name(sought)
    targets: list[Scope] = []
    for audience in names.audiences_of(ev, viewer):
        targets += offers.get(sought, {}).get(audience, ())
        targets += hub.with_hidden_globs.get(audience, ())  # the map ends there
    return hub.toward(targets)


def _offers(ev: ObjectSemantics, hub: hubs.Hub) -> _Offers | None:
    """None if an import leads through a cycle, so that some may be missing."""
    offers: _Offers = {}
    for scope in hub.importers:
        for trait, reach in _own_traits(ev, scope):
            audience = names.audience(ev, reach, scope)
            offered = [EVERY, *ev.unwatched_names(trait.unit, trait.key)]
            if trait.unit.is_prelude:
                offered.append(_OF_PRELUDE)
            for each in offered:
                offers.setdefault(each, {}).setdefault(audience, []).append(scope)
    return None if ev.has_met_cycle() else offers


def _possible_traits(ev: ObjectSemantics, scope: Scope) -> Iterator[str]:
    """A name in lower case is a module's, and is not worth evaluating."""
    for name in ev.names(scope.unit, scope.key):
        if name.startswith(f.TYPE_SPACE) and not name[len(f.TYPE_SPACE)].islower():
            yield name


def unread(ev: ObjectSemantics, scope: Scope) -> list[str]:
    """The names of what may be traits in scope, but whose members we cannot list."""
    return ev.get(scope.unit.lookups, ("unread", scope.key), [], _unread, ev, scope)


def _unread(ev: ObjectSemantics, start: Scope) -> list[str]:
    """An impl's own trait, and each possible trait of the scopes around it and of their globs."""
    found = [trait.fact.name for trait in readable(ev, start, _OF_PRELUDE)]
    unit, key = start
    if key:
        for term in ev.definition(unit, key).fact.bases:
            found += _outside_names(ev.denoted(unit, term))
    found += _imported_from_outside(ev, list(names.outward(ev, start)), uses_hubs=True)
    return list(dict.fromkeys(found))


def _imported_from_outside(ev: ObjectSemantics, scopes: list[Scope], uses_hubs: bool) -> list[str]:
    found: list[str] = []
    seen = set(scopes)
    for scope in scopes:  # which grows
        if uses_hubs and hubs.is_hub(ev, scope):
            key = (scope.key, "from outside")
            behind = ev.get(scope.unit.lookups, key, None, _behind_hub, ev, scope)
            if behind is not None:
                found += behind
                continue
        for name in _possible_traits(ev, scope):
            found += _outside_names(names.own(ev, scope, name))
        for glob in names.globs(ev, scope):
            sources = names.unseen_scopes(ev, glob.modules, seen)
            scopes += [source for source in sources if not source.unit.is_prelude]
    return found


def _behind_hub(ev: ObjectSemantics, hub: Scope) -> list[str] | None:
    found = _imported_from_outside(ev, [hub], uses_hubs=False)
    return None if ev.has_met_cycle() else list(dict.fromkeys(found))


def _outside_names(value: Value) -> list[str]:
    return [atom.literal.rpartition(".")[2] for atom in value if isinstance(atom, External)]
