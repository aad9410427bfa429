"""What class tests and assignments add to a declared type.

If `pet` is a `Cat | Dog`, then under `if isinstance(pet, Cat):` it is a `Cat`, and under the
`else` a `Dog`. If it is an `Animal`, it is a `Cat` under the `if` and stays an `Animal` otherwise.
"""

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
    if type(call) is f.Call and not any(map(_is_guard, ev.value(unit, call.callee))):
        return None
    guards = [
        atom.parts[0]
        for atom in ev.value(unit, test)
        if isinstance(atom, Composite) and atom.shape == v.GUARD
    ]
    return v.union(guards) if guards else None


def _is_guard(callee: Atom) -> bool:
    return isinstance(callee, Function) and bool(callee.definition.fact.flags & f.IS_GUARD)


def narrow(ev: ObjectSemantics, subject: Value, tested: Value, held: bool) -> Value:
    """The subject, after a test for any of the `tested` classes held or failed."""
    if not held:
        rest = [atom for atom in subject if not any(_is_a(ev, atom, cls) for cls in tested)]
        return tuple(rest) or subject
    atoms: list[Atom] = []
    for cls in tested:
        atoms += _known_to_be(ev, subject, cls)
    return v.distinct(atoms)


def _known_to_be(ev: ObjectSemantics, subject: Value, cls: Atom) -> list[Atom]:
    narrower = [atom for atom in subject if _is_a(ev, atom, cls)]
    wider = [atom for atom in subject if not isinstance(atom, Instance) or _is_a(ev, cls, atom)]
    if isinstance(cls, v.Unknown):
        return [*subject, cls]
    if narrower:
        return narrower
    if wider or len(subject) != 1:
        return [cls]
    # Neither class derives from the other, so the object is of a class that derives from both.
    return [Composite(v.BOTH, ((cls,), subject))]


def after_assignment(ev: ObjectSemantics, unit: Unit, declared: int, assigned: Value) -> Value:
    """The assigned value, unless the declaration says more, as in `users: list[User] = []`."""
    if assigned and all(map(_is_complete, assigned)):
        return assigned
    value = ev.value(unit, declared)
    if all(isinstance(atom, v.Unknown) for atom in value):
        return assigned or value
    return value


def _is_complete(atom: Atom) -> bool:
    """Whether no declaration could say more of it."""
    if isinstance(atom, Composite):
        return atom.shape == v.HOLDING
    if not isinstance(atom, Instance):
        return isinstance(atom, (v.Class, v.ModuleValue, Function))
    if atom.definition.unit.is_prelude:
        return False
    return all(v.is_known(argument) for _, argument in atom.bindings)


def _is_a(ev: ObjectSemantics, atom: Atom, cls: Atom) -> bool:
    if isinstance(atom, v.Parameter):
        return all(
            not isinstance(each, v.Parameter) and _is_a(ev, each, cls)
            for each in generics.bound(ev, atom)
        )
    if isinstance(atom, (Composite, v.Literal)):
        atom = ev.as_object(atom) or atom
    if isinstance(atom, (Instance, v.Class)) and isinstance(cls, type(atom)):
        return members.ancestor(ev, atom.definition, cls.definition) is not None
    if isinstance(atom, Instance) and isinstance(cls, v.External):
        return any(each.outside == cls for each in members.lineage(ev, atom.definition))
    return isinstance(atom, v.External) and atom == cls
