"""Questions about the type of one value. A type is always spoken of through a value of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from graphy_producers import csharp as c
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import named_items

# A type argument that was inferred from something unknown. Whatever it is, that something fits it.
ANY: Final[Value] = (Unknown(reasons.UNKNOWN_VALUE, tag=-1),)
# What a property gives whose class is the framework's and not generic: none of the repo's types.
FOREIGN: Final[Value] = (Unknown(reasons.UNKNOWN_VALUE, tag=-2),)
VIEWS_OF_ARRAYS: Final = (
    c.SPAN,
    c.READ_ONLY_SPAN,
    "System.Memory%231",
    "System.ReadOnlyMemory%231",
)
_MAX_BOUNDS = 4  # broken code may bound a type parameter by itself


def is_vague(atom: Atom) -> bool:
    if isinstance(atom, External):
        return not atom.is_instance
    return isinstance(atom, (Unknown, Class, v.Super, v.Literal))


def is_typed(atom: Atom) -> bool:
    """Whether this is a value whose type we can name."""
    return not is_vague(atom) and not isinstance(atom, Function)


def is_value_type(atom: Atom) -> bool:
    if isinstance(atom, Composite):
        return named_items.is_tuple(atom)
    return isinstance(atom, (Instance, Parameter)) and bool(
        atom.definition.fact.flags & c.VALUE_TYPE
    )


def is_enum(atom: Atom) -> bool:
    return isinstance(atom, Instance) and atom.definition.fact.kind == "enum"


def is_void(value: Value) -> bool:
    return len(value) == 1 and path_in_prelude(value[0]) == c.VOID


def has_source(atom: Atom) -> bool:
    """Whether its type is declared in code that was read, and not in the prelude."""
    return isinstance(atom, Instance) and not atom.definition.unit.is_prelude


def opened(value: Value) -> Value:
    """As a type: it no longer matters that it was `this`, or newly built."""
    return in_mode(value, v.OPEN)


def in_mode(value: Value, mode: v.Mode) -> Value:
    return tuple(
        [atom._replace(mode=mode) if isinstance(atom, Instance) else atom for atom in value]
    )


def not_null(ev: OverloadSemantics, value: Value) -> Value:
    """An `int` for an `int?`."""
    arms: list[Value] = []
    for atom in value:
        if isinstance(atom, Instance) and path_in_prelude(atom) == c.NULLABLE:
            arms.append(type_arguments(ev, atom)[0])
        else:
            arms.append((atom,))
    return v.union(arms)


def type_arguments(ev: OverloadSemantics, atom: Instance) -> list[Value]:
    known = dict(atom.bindings)
    return [known.get(parameter, UNKNOWN) for parameter in generics.parameters(ev, atom.definition)]


def instantiations(
    ev: OverloadSemantics, atom: Atom, generic: Def, depth: int = _MAX_BOUNDS
) -> list[list[Value]]:
    """Each list of type arguments with which a value is of a generic type.

    A class that is both an `IHandler<Paid>` and an `IHandler<Sent>` has two for `IHandler`.
    """
    if isinstance(atom, Instance):
        if atom.definition.is_same(generic):
            return [type_arguments(ev, atom)]
        found = []
        key = members.key_of(generic)
        for ancestor in members.lineage(ev, atom.definition):
            if ancestor.definition and ancestor.key == key:
                bindings = generics.rebound(ancestor.bindings, dict(atom.bindings))
                found.append(type_arguments(ev, Instance(ancestor.definition, bindings)))
        return found
    bounds = _bounds(ev, atom)
    if not depth:
        return []
    return [each for bound in bounds for each in instantiations(ev, bound, generic, depth - 1)]


def _bounds(ev: OverloadSemantics, atom: Atom) -> Value:
    if isinstance(atom, Parameter):
        return generics.bound(ev, atom)
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        return v.union(atom.parts)
    return NOTHING


def argument_for(ev: OverloadSemantics, atom: Atom, paths: Sequence[str]) -> Value | None:
    """The type argument with which a value is of one of these types of the prelude."""
    for path in paths:
        generic = ev.library_class(path)
        if generic and (found := instantiations(ev, atom, generic)):
            return found[0][0]
    return None
