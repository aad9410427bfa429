"""Which members override which. Walks follow these edges, so a new subclass rebinds no caller."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers import members
from graphy_resolvers.evaluator import Evaluator
from graphy_resolvers.outcomes import targets
from graphy_resolvers.values import Function
from graphy_resolvers.world import Def


def of_class(ev: Evaluator, cls: Def) -> Iterator[tuple[str, str, str]]:
    """Each overriding member's id, the id that it overrides, and the rule."""
    if not cls.fact.bases:
        return
    ancestors = [each.definition for each in members.lineage(ev, cls)[1:] if each.definition]
    ancestors = [each for each in ancestors if not each.unit.is_prelude]
    for name in ev.names(cls.unit, cls.key):
        owners = [each for each in ancestors if ev.entry(each.unit, each.key, name) is not None]
        if owners and not name.startswith("<"):
            yield from _pairs(ev, cls, name, _nearest(ev, owners), "inheritance")
    if len(cls.fact.bases) > 1:
        yield from _by_mixins(ev, ancestors)


def _by_mixins(ev: Evaluator, ancestors: list[Def]) -> Iterator[tuple[str, str, str]]:
    """In `class C(Mixin, Base)`, the mixin's member takes the calls meant for the base's."""
    owners: dict[str, list[Def]] = {}
    for each in ancestors:
        for name in ev.names(each.unit, each.key):
            owners.setdefault(name, []).append(each)
    for name, (first, *others) in owners.items():
        strangers = [each for each in others if not members.ancestor(ev, first, each)]
        if strangers and not name.startswith("<"):
            yield from _pairs(ev, first, name, _nearest(ev, strangers), "mixin")


def _nearest(ev: Evaluator, owners: list[Def]) -> list[Def]:
    return [a for a in owners if not any(b is not a and members.ancestor(ev, b, a) for b in owners)]


def _pairs(ev: Evaluator, cls: Def, name: str, bases: list[Def], rule: str) -> Iterator[tuple[str, str, str]]:
    for source in _members(ev, cls, name):
        for base in bases:
            yield from ((source, target, rule) for target in _members(ev, base, name) if target != source)


def _members(ev: Evaluator, cls: Def, name: str) -> list[str]:
    term = ev.entry(cls.unit, cls.key, name)
    value = () if term is None else ev.denoted(cls.unit, term)
    # A constructor replaces its base's for no caller: each call names the class that it builds.
    return targets(
        ev, tuple([a for a in value if not (isinstance(a, Function) and a.definition.fact.flags & f.CONSTRUCTOR)])
    )
