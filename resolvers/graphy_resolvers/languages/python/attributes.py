"""What reading a variable of a class gives: its value, an inherited one, or a descriptor's."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python.library import is_enumeration, path_of


def read(ev: ObjectSemantics, variable: Variable, receiver: Class | Instance) -> Value:
    fact, owner = variable.definition.fact, ev.parent(variable.definition)
    if not owner or owner.fact.sort != f.CLASS:
        return ev.read_plainly(variable)
    is_field = fact.flags & f.FIELD
    if fact.flags & f.ANNOTATED:
        value = ev.read_plainly(variable)
    elif not is_field and is_enumeration(ev, owner) and not fact.name.startswith("_"):
        return (Instance(owner, mode=v.EXACT),)
    else:
        value = _unannotated(ev, variable, owner, receiver)
    if is_field:
        return value
    return v.union([_from_class_body(ev, atom, variable, receiver) for atom in value])


def _unannotated(
    ev: ObjectSemantics, variable: Variable, owner: Def, receiver: Class | Instance
) -> Value:
    """`items = []` in a subclass says less than `items: list[Item]` in its base, which wins."""
    inherited: list[Variable] = []
    if owner.fact.bases:
        above = ev.member((v.Super(owner, receiver),), variable.definition.fact.name)
        inherited = [atom for atom in above if isinstance(atom, Variable)]
    value = ev.read_plainly(variable)
    is_declared = any(each.definition.fact.flags & f.ANNOTATED for each in inherited)
    if is_declared and (not value or _says_little(value)):
        return ev.held(tuple(inherited))
    if not v.is_known(value):
        return v.union([ev.held(tuple(inherited)), value])
    return value


def _says_little(value: Value) -> bool:
    return any(isinstance(atom, v.Unknown) or bool(path_of(atom)) for atom in value)


def _from_class_body(
    ev: ObjectSemantics, atom: Atom, variable: Variable, receiver: Class | Instance
) -> Value:
    """A function that the class body holds is bound, and a descriptor's `__get__` runs."""
    if isinstance(atom, Function) and atom.receiver is None:
        return ev.held((Function(atom.definition, receiver, variable.bindings),))
    if isinstance(atom, Instance) and members.find(ev, atom.definition, "__get__").owner:
        instance = (receiver,) if isinstance(receiver, Instance) else NOTHING
        got = ev.call_member(
            (atom,), "__get__", instance, generics.classes_of(instance) or (receiver,)
        )
        # An unannotated `__get__` returns the descriptor itself when read from the class.
        others = [
            each
            for each in got
            if not (isinstance(each, Instance) and each.definition is atom.definition)
        ]
        return (tuple(others) or UNKNOWN) if instance else got
    return (atom,)
