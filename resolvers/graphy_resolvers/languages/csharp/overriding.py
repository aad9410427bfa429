"""Which member replaces which.

In a class only `override` does. A member of an interface is met by a public one with its signature,
or by one that names the interface, as `void IDisposable.Dispose()` does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Function,
    Instance,
    Parameter,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, members, namesakes
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import membership, sameness


class _Implementation(NamedTuple):
    source: Def
    target: Def


def can_override(ev: OverloadSemantics, source: Def, target: Def) -> bool:
    owner, base = ev.parent(source), ev.parent(target)
    if not owner or not base or owner.fact.kind == "interface":
        return False
    if f.CLASS in (source.fact.sort, target.fact.sort):
        return False
    flags, target_flags = source.fact.flags, target.fact.flags
    if base.fact.kind != "interface":
        return bool(flags & c.OVERRIDE) and not target_flags & (c.HIDDEN | f.STATIC)
    if not flags & c.PUBLIC or (flags & f.STATIC) != (target_flags & f.STATIC):
        return False
    return not _is_met_explicitly(ev, owner, target) and _implements_anew(ev, owner, base)


def _is_met_explicitly(ev: OverloadSemantics, cls: Def, member: Def) -> bool:
    met: set[object] = ev.get(cls.memos, ("met explicitly",), set(), _met_explicitly, ev, cls)
    return members.key_of(member) in met


def _met_explicitly(ev: OverloadSemantics, cls: Def) -> set[object]:
    return {
        members.key_of(implementation.target)
        for part in ev.parts(cls) or [cls]
        for implementation in _explicit(ev, part.unit, part.key)
    }


def _implements_anew(ev: OverloadSemantics, cls: Def, interface: Def) -> bool:
    """What a base class has implemented stays so, unless this class names the interface again."""
    bases = [atom.definition for atom in membership.base_of(ev, cls) if isinstance(atom, Instance)]
    named = [
        atom.definition
        for part in ev.parts(cls) or [cls]
        for term in part.fact.bases
        for atom in ev.instances(ev.value(part.unit, term))
        if isinstance(atom, Instance) and atom.definition.fact.kind == "interface"
    ]
    is_inherited = any(members.ancestor(ev, base, interface) for base in bases)
    return not is_inherited or any(members.ancestor(ev, each, interface) for each in named)


def _explicit(ev: OverloadSemantics, unit: Unit, scope: str) -> Iterator[_Implementation]:
    """Each member that names its interface, with the member that it implements."""
    alike: dict[object, Callable[[Atom], Sequence[Atom]]] = {}  # by interface and name
    for source in ev.denoted(unit, ev.entry(unit, scope, c.IMPLEMENTATIONS) or f.NOTHING):
        if not isinstance(source, Function):
            continue
        fact = ev.body(source.definition)
        interface = ev.value(source.definition.unit, fact.value)
        if (key := (interface, fact.name)) not in alike:
            alike[key] = namesakes.alike_among(ev, ev.member(interface, fact.name))
        if target := _implemented_by(ev, source, alike[key](source)):
            yield _Implementation(source.definition, target)


def _implemented_by(ev: OverloadSemantics, source: Function, targets: Sequence[Atom]) -> Def | None:
    for target in targets:
        if isinstance(target, Variable):  # an event
            return target.definition
        if isinstance(target, Function) and ev.have_same_parameters(source, target):
            return target.definition
    return None


def explicit_edges(ev: OverloadSemantics, unit: Unit) -> Iterator[Derived]:
    for scope, entries in unit.summary.scopes.items():
        if c.IMPLEMENTATIONS not in entries:
            continue
        for source, target in _explicit(ev, unit, scope):
            if target.id and not target.unit.is_prelude:
                yield Derived(source.id, target.id, f.OVERRIDES, "inheritance")


def inherited_bound(ev: OverloadSemantics, unit: Unit, term: t.InheritedBound) -> Value:
    """The `T` of `override void Save<T>(T item)` has the bound that the base's `Save` gives it."""
    (method,) = [atom for atom in ev.denoted(unit, term.method) if isinstance(atom, Function)]
    fact, owner = ev.body(method.definition), ev.parent(method.definition)
    if fact.flags & c.EXPLICIT or not owner:
        holders = ev.value(unit, fact.value)
    else:
        holders = membership.base_of(ev, owner)
    for base in ev.member(holders, fact.name):
        if isinstance(base, Function) and ev.have_same_parameters(method, base):
            renaming = sameness.renaming(ev, base, method)
            if term.position >= len(renaming):
                break
            bound = generics.bound(ev, Parameter(list(renaming)[term.position]))
            return generics.substitute(bound, dict(base.bindings) | renaming)
    return UNKNOWN
