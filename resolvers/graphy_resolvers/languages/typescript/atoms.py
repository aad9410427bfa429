"""What sort of JavaScript value an atom is."""

from __future__ import annotations

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
)


def builtin_name(atom: Atom | None) -> str:
    """Its path in the prelude, such as `Promise.all`, or nothing if it is not from there."""
    if isinstance(atom, (Class, Instance, Function)) and atom.definition.unit.is_prelude:
        return atom.definition.fact.path
    return ""


def is_array(atom: Atom) -> bool:
    return builtin_name(atom) == "Array" or is_shaped(atom, v.TUPLE)


def is_shaped(atom: Atom, shape: str) -> bool:
    return isinstance(atom, Composite) and atom.shape == shape


def is_found(value: Value) -> bool:
    return any(not _is_miss(atom) for atom in value)


def _is_miss(atom: v.Atom) -> bool:
    if isinstance(atom, External):
        return atom.reason not in reasons.SETTLED
    return isinstance(atom, v.Unknown)
