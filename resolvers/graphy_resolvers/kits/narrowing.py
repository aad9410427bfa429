"""What class tests and assignments add to a declared type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Composite, Function, Instance, Value
from graphy_resolvers.kits import generics, members

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Unit
    from graphy_resolvers.kits.objects import ObjectSemantics


def proven(ev: ObjectSemantics, unit: Unit, test: int) -> Value | None:
    """What the test proves its subject to be, or None if it is no guard."""
    call = unit.terms[test]
    # Most calls in conditions are no guards. Their flags say so, and no body is evaluated.
    if type(call) is f.Call and not any(
        isinstance(a, Function) and a.definition.fact.flags & f.IS_GUARD
        for a in ev.value(unit, call.callee)
    ):
        return None
    guards = [
        atom.parts[0]
        for atom in ev.value(unit, test)
        if isinstance(atom, Composite) and atom.shape == v.GUARD
    ]
    return v.union(guards) if guards else None


def narrow(ev: ObjectSemantics, subject: Value, tested: Value, held: bool) -> Value:
    if not held:
        return (
            tuple([atom for atom in subject if not any(_is_a(ev, atom, each) for each in tested)])
            or subject
        )
    atoms: list[Atom] = []
    for each in tested:
        fitting = [atom for atom in subject if _is_a(ev, atom, each)]
        wider = [
            atom for atom in subject if not isinstance(atom, Instance) or _is_a(ev, each, atom)
        ]
        if not v.is_known((each,)):
            atoms += [*subject, each]
        elif fitting or wider:
            atoms += fitting or [each]
        else:  # neither class derives from the other, so the object is of a class that derives from both
            atoms.append(Composite(v.BOTH, ((each,), subject)) if len(subject) == 1 else each)
    return v.distinct(atoms)


def after_assignment(ev: ObjectSemantics, unit: Unit, declared: int, assigned: Value) -> Value:
    """The assigned value, unless the declaration says more, as in `users: list[User] = []`."""
    if assigned and all(map(_is_complete, assigned)):
        return assigned
    value = ev.value(unit, declared)
    if all(isinstance(atom, v.Unknown) for atom in value):
        return assigned or value
    return value


def _is_complete(atom: Atom) -> bool:
    if isinstance(atom, Instance):
        return (
            all(v.is_known(argument) for _, argument in atom.bindings)
            and not atom.definition.unit.is_prelude
        )
    return isinstance(atom, (v.Class, v.ModuleValue, Function))


def _is_a(ev: ObjectSemantics, atom: Atom, cls: Atom) -> bool:
    if isinstance(atom, v.Parameter):
        return all(
            not isinstance(each, v.Parameter) and _is_a(ev, each, cls)
            for each in generics.bound(ev, atom)
        )
    if isinstance(atom, (Composite, v.Literal)):
        atom = ev.as_object(atom) or atom
    if (
        isinstance(atom, (Instance, v.Class))
        and isinstance(cls, (Instance, v.Class))
        and type(atom) is type(cls)
    ):
        return members.ancestor(ev, atom.definition, cls.definition) is not None
    if isinstance(atom, Instance) and isinstance(cls, v.External):
        return any(each.outside == cls for each in members.lineage(ev, atom.definition))
    return isinstance(atom, v.External) and atom == cls
