"""Which traits are in scope at a place: `file.read(..)` needs a `use std::io::Read` around it."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import External, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import library, names
from graphy_resolvers.languages.rust.names import Scope
from graphy_resolvers.languages.rust.types import traits_among


def readable(ev: ObjectSemantics, scope: Scope) -> list[Def]:
    """Those whose source is here, or in the prelude."""
    return ev.get(scope.unit.lookups, ("traits", scope.key), [], _readable, ev, scope)


def _readable(ev: ObjectSemantics, scope: Scope) -> list[Def]:
    unit, key = scope
    fact = ev.definition(unit, key).fact if key else None
    if fact is None or fact.sort == f.NAMESPACE:
        found = _named_in(ev, scope, scope, set())
    elif fact.flags & f.IS_PART:  # an impl has its own trait in scope
        found = traits_among(v.union([ev.denoted(unit, term) for term in fact.bases]))
    else:
        found = []
    if fact is None or (fact.sort == f.NAMESPACE and not fact.flags & r.IS_BLOCK):
        around = library.usual_traits(ev)  # a module sees nothing of its parent
    else:
        around = readable(ev, Scope(unit, fact.parent))
    return list(dict.fromkeys([*found, *around])) if found else around


def _named_in(ev: ObjectSemantics, scope: Scope, viewer: Scope, seen: set[Scope]) -> list[Def]:
    """The traits that a scope defines or imports, as far as the viewer may see them."""
    seen.add(scope)
    found: list[Def] = []
    for name in _possible_traits(ev, scope):
        traits = traits_among(names.own(ev, scope, name))
        if traits and names.is_visible(ev, names.reach_of(ev, scope, name), scope, viewer):
            found += traits
    for glob in names.globs(ev, scope):
        if names.is_visible(ev, glob.reach, scope, viewer):
            for source in names.unseen_scopes(ev, glob.modules, seen):
                found += _named_in(ev, source, viewer, seen)
    return found


def _possible_traits(ev: ObjectSemantics, scope: Scope) -> Iterator[str]:
    """A name in lower case is a module's, and is not worth evaluating."""
    for name in ev.names(scope.unit, scope.key):
        if name.startswith(f.TYPE_SPACE) and not name[len(f.TYPE_SPACE)].islower():
            yield name


def unread(ev: ObjectSemantics, scope: Scope) -> list[str]:
    """The names of what may be traits in scope, but whose members we cannot list."""
    return ev.get(scope.unit.lookups, ("unread", scope.key), [], _unread, ev, scope)


def _unread(ev: ObjectSemantics, start: Scope) -> list[str]:
    found = [trait.fact.name for trait in readable(ev, start) if trait.unit.is_prelude]
    for value in _named_around(ev, start):
        found += [atom.literal.rpartition(".")[2] for atom in value if isinstance(atom, External)]
    return list(dict.fromkeys(found))


def _named_around(ev: ObjectSemantics, start: Scope) -> Iterator[Value]:
    """An impl's own trait, and each possible trait of the scopes around it and of their globs."""
    unit, key = start
    if key:
        for term in ev.definition(unit, key).fact.bases:
            yield ev.denoted(unit, term)
    scopes = list(names.outward(ev, start))
    seen = set(scopes)
    for scope in scopes:
        for name in _possible_traits(ev, scope):
            yield names.own(ev, scope, name)
        for glob in names.globs(ev, scope):
            sources = names.unseen_scopes(ev, glob.modules, seen)
            scopes += [source for source in sources if not source.unit.is_prelude]
