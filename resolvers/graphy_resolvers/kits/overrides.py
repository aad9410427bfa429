"""Which members override which. Walks follow these edges, so a new subclass rebinds no caller."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding.outcomes import targets
from graphy_resolvers.binding.values import Class, Composite, Function, Instance, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import members

if TYPE_CHECKING:
    from graphy_resolvers.kits.objects import ObjectSemantics

Member = Function | Variable | Class


def of_class(ev: ObjectSemantics, cls: Def) -> Iterator[tuple[str, str, str]]:
    """Each overriding member's id, the id that it overrides, and the rule."""
    if not cls.id and not cls.fact.flags & f.IS_PART:
        yield from _of_literal(ev, cls)
        return
    ancestors = [each.definition for each in members.lineage(ev, cls)[1:] if each.definition]
    ancestors = [each for each in ancestors if not each.unit.is_prelude and not each.is_same(cls)]
    for name in ev.names(cls.unit, cls.key):
        owners = [each for each in ancestors if ev.entry(each.unit, each.key, name) is not None]
        if owners and not name.startswith("<"):
            yield from _pairs(ev, cls, cls, name, owners, "inheritance")
    if len(cls.fact.bases) > 1:
        yield from _by_mixins(ev, cls, ancestors)


def _of_literal(ev: ObjectSemantics, literal: Def) -> Iterator[tuple[str, str, str]]:
    """The functions of an object that is written where some type is expected implement that type's members."""
    unit = literal.unit
    names = [name for name in ev.names(unit, literal.key) if not name.startswith("<")]
    functions = {name: found for name in names if (found := _own_functions(ev, literal, name))}
    for expected in ev.value(unit, ev.body(literal).value) if functions else ():
        for name, sources in (
            functions.items() if isinstance(expected, (Instance, Composite)) else ()
        ):
            for target in targets(ev, ev.member((expected,), name)):
                yield from ((source, target, "literal") for source in sources if source != target)


def _own_functions(ev: ObjectSemantics, literal: Def, name: str) -> list[str]:
    term = ev.entry(literal.unit, literal.key, name)
    if term is None or type(literal.unit.terms[term]) is not f.Defined:
        return []
    return targets(
        ev, tuple([atom for atom in ev.denoted(literal.unit, term) if isinstance(atom, Function)])
    )


def _by_mixins(
    ev: ObjectSemantics, cls: Def, ancestors: list[Def]
) -> Iterator[tuple[str, str, str]]:
    """In `class C(Mixin, Base)`, the mixin's member takes the calls meant for the base's."""
    owners: dict[str, list[Def]] = {}
    for each in ancestors:
        for name in ev.names(each.unit, each.key):
            owners.setdefault(name, []).append(each)
    for name, having in owners.items():
        for at, first in enumerate(ev.contributing(having)):
            strangers = [each for each in having[at + 1 :] if not members.ancestor(ev, first, each)]
            if strangers and not name.startswith("<"):
                yield from _pairs(ev, cls, first, name, strangers, "mixin")


def _pairs(
    ev: ObjectSemantics, cls: Def, owner: Def, name: str, bases: list[Def], rule: str
) -> Iterator[tuple[str, str, str]]:
    """From each of the owner's members of this name to those that it replaces in the nearest of these bases."""
    for source in _members(ev, cls, owner, name):
        replaced = [
            (base, t)
            for base in bases
            for t in _members(ev, cls, base, name)
            if ev.replaces(source, t)
        ]
        for base, target in replaced:
            is_nearest = not any(
                other is not base and members.ancestor(ev, other, base) for other, _ in replaced
            )
            if is_nearest and target.definition.id != source.definition.id:
                yield source.definition.id, target.definition.id, rule


def _members(ev: ObjectSemantics, cls: Def, owner: Def, name: str) -> list[Member]:
    """With the type arguments that `cls` gives their owner, which it may do more than once."""
    term = ev.entry(owner.unit, owner.key, name)
    given = [each.bindings for each in members.lineage(ev, cls) if each.definition is owner]
    return [
        atom._replace(bindings=bindings)
        for bindings in given or [()]
        for atom in (() if term is None else ev.denoted(owner.unit, term))
        if isinstance(atom, Member) and atom.definition.id and not atom.definition.unit.is_prelude
        # A constructor replaces its base's for no caller: each call names the class that it builds.
        if not (isinstance(atom, Function) and atom.definition.fact.flags & f.CONSTRUCTOR)
    ]
