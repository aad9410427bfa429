"""Which members override which. Walks follow these edges, so a new subclass rebinds no caller."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_resolvers import members
from graphy_resolvers.evaluator import Evaluator
from graphy_resolvers.outcomes import targets
from graphy_resolvers.values import Composite, Function, Instance
from graphy_resolvers.world import Def


def of_class(ev: Evaluator, cls: Def) -> Iterator[tuple[str, str, str]]:
    """Each overriding member's id, the id that it overrides, and the rule."""
    if not cls.id:
        yield from _of_literal(ev, cls)
        return
    ancestors = [each.definition for each in members.lineage(ev, cls)[1:] if each.definition]
    ancestors = [each for each in ancestors if not each.unit.is_prelude]
    for name in ev.names(cls.unit, cls.key):
        owners = [each for each in ancestors if ev.entry(each.unit, each.key, name) is not None]
        if owners and not name.startswith("<"):
            yield from _pairs(ev, cls, name, _nearest(ev, owners), "inheritance")
    if len(cls.fact.bases) > 1:
        yield from _by_mixins(ev, ancestors)


def _of_literal(ev: Evaluator, literal: Def) -> Iterator[tuple[str, str, str]]:
    """The functions of an object that is written where some type is expected implement that type's members."""
    unit = literal.unit
    names = [name for name in ev.names(unit, literal.key) if not name.startswith("<")]
    functions = {name: found for name in names if (found := _own_functions(ev, literal, name))}
    for expected in ev.value(unit, ev.body(literal).value) if functions else ():
        for name, sources in functions.items() if isinstance(expected, (Instance, Composite)) else ():
            for target in targets(ev, ev.member((expected,), name)):
                yield from ((source, target, "literal") for source in sources if source != target)


def _own_functions(ev: Evaluator, literal: Def, name: str) -> list[str]:
    term = ev.entry(literal.unit, literal.key, name)
    if term is None or literal.unit.terms[term][0] != f.DEFINED:
        return []
    return targets(ev, tuple([atom for atom in ev.denoted(literal.unit, term) if isinstance(atom, Function)]))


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
