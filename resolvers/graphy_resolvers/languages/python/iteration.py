"""What iterating and awaiting give."""

from __future__ import annotations

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Instance,
    Value,
)
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python.library import as_tuple, is_enumeration, item_at, path_of


def element(ev: ObjectSemantics, atom: Atom, position: int | None) -> Value:
    atom = as_tuple(ev, atom)
    if isinstance(atom, Composite) and atom.shape == v.TUPLE:
        if position is None:
            return v.union(atom.parts)
        return item_at(atom, position)
    if isinstance(atom, Composite) and atom.shape == v.HOLDING:
        return atom.parts[1]
    if isinstance(atom, Class):
        cls = atom.definition
        return (Instance(cls, mode=v.EXACT),) if is_enumeration(ev, cls) else UNKNOWN
    if isinstance(atom, (v.Unknown, External)):
        return UNKNOWN
    return ev.call_member(ev.call_member((atom,), "__iter__"), "__next__")


def async_element(ev: ObjectSemantics, atom: Atom) -> Value:
    if isinstance(atom, Composite) and atom.shape == v.HOLDING:
        return atom.parts[1]
    steps = ev.call_member(ev.call_member((atom,), "__aiter__"), "__anext__")
    return v.union([awaited(ev, each) for each in steps])


def awaited(ev: ObjectSemantics, atom: Atom) -> Value:
    return v.union([_returned_by(each) for each in ev.call_member((atom,), "__await__")])


def _returned_by(generator: Atom) -> Value:
    """The last type argument of `Generator[Yielded, Sent, Returned]`."""
    if not isinstance(generator, Instance) or path_of(generator) != "typing.Generator":
        return UNKNOWN
    arguments = [argument for _, argument in generator.bindings]
    return arguments[-1] if len(arguments) == 3 else UNKNOWN
