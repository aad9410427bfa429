"""Which member replaces which. In a class only `override` does; an interface's is met by its signature."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import UNKNOWN, Function, Instance, Parameter, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import conversions, membership


def can_override(ev: OverloadSemantics, source: Def, target: Def) -> bool:
    owner, base, flags = ev.parent(source), ev.parent(target), source.fact.flags
    if (
        not owner
        or not base
        or f.CLASS in (source.fact.sort, target.fact.sort)
        or owner.fact.kind == "interface"
    ):
        return False
    if base.fact.kind != "interface":
        return bool(flags & c.OVERRIDE) and not target.fact.flags & (c.HIDDEN | f.STATIC)
    if not flags & c.PUBLIC or (flags ^ target.fact.flags) & f.STATIC:
        return False
    if any(
        each.is_same(target)
        for part in _parts(ev, owner)
        for _, each in _explicit(ev, part.unit, part.key)
    ):
        return False
    # What a base class has implemented stays so, unless this class names the interface again.
    inherited = [
        each.definition for each in membership.base_of(ev, owner) if isinstance(each, Instance)
    ]
    named = [
        atom.definition
        for part in _parts(ev, owner)
        for term in part.fact.bases
        for atom in ev.instances(ev.value(part.unit, term))
        if isinstance(atom, Instance) and atom.definition.fact.kind == "interface"
    ]
    return not any(members.ancestor(ev, e, base) for e in inherited) or any(
        members.ancestor(ev, e, base) for e in named
    )


def _parts(ev: OverloadSemantics, cls: Def) -> list[Def]:
    return membership.parts(ev, cls) or [cls]


def _explicit(ev: OverloadSemantics, unit: Unit, scope: str) -> Iterator[tuple[Def, Def]]:
    """Each member that names its interface, with the member that it implements."""
    for source in ev.denoted(unit, ev.entry(unit, scope, c.IMPLEMENTATIONS) or f.NOTHING):
        if isinstance(source, Function):
            fact = ev.body(source.definition)
            for target in ev.member(ev.value(unit, fact.value), fact.name):
                if isinstance(target, Variable) or (
                    isinstance(target, Function) and conversions.same_parameters(ev, source, target)
                ):
                    yield source.definition, target.definition
                    break


def inherited_bound(
    ev: OverloadSemantics, unit: Unit, position: int, operands: Sequence[int]
) -> Value:
    (method,) = [each for each in ev.denoted(unit, operands[0]) if isinstance(each, Function)]
    fact, owner = ev.body(method.definition), ev.parent(method.definition)
    holders = (
        ev.value(unit, fact.value)
        if fact.flags & c.EXPLICIT or not owner
        else membership.base_of(ev, owner)
    )
    for base in ev.member(holders, fact.name):
        if isinstance(base, Function) and conversions.same_parameters(ev, method, base):
            ours, theirs = (
                generics.listed(ev, each.unit, ev.body(each).signatures[0].type_parameters)
                for each in (method.definition, base.definition)
            )
            known = dict(base.bindings) | {
                old: (Parameter(new),) for old, new in zip(theirs, ours, strict=True)
            }
            return (
                generics.substitute(generics.bound(ev, Parameter(theirs[position])), known)
                if theirs[position:]
                else UNKNOWN
            )
    return UNKNOWN


def derived(ev: OverloadSemantics, unit: Unit) -> Iterator[Derived]:
    for scope, entries in unit.summary.scopes.items():
        for source, target in _explicit(ev, unit, scope) if c.IMPLEMENTATIONS in entries else ():
            if target.id and not target.unit.is_prelude:
                yield Derived(source.id, target.id, f.OVERRIDES, "inheritance")
