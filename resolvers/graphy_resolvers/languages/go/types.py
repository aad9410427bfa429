"""What Go's types are made of."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics

CHANNELS = (g.CHANNEL, g.SENDER, g.RECEIVER)
_MAX_STEPS = 20  # through named types, which broken code may declare in a circle

_MAX_TYPE_SET = 200

# A value that the standard library made. Its type is unknown, but is none of the repo's.
FROM_LIBRARY = External("", reasons.STDLIB, is_instance=True, is_opaque=True)
# These hand back what they were given, which may well be the repo's.
GENERIC_PACKAGES = ("slices.", "maps.", "iter.", "cmp.", "unique.", "weak.")


def taken_from(atom: Atom) -> Value:
    """A result, an element or a field of something whose declaration we cannot read."""
    if not isinstance(atom, External) or atom.reason != reasons.STDLIB:
        return UNKNOWN
    return UNKNOWN if atom.literal.startswith(GENERIC_PACKAGES) else (FROM_LIBRARY,)


def is_type(atom: Atom) -> bool:
    return isinstance(atom, Class) or has_shape(atom, v.TYPE, generics.GENERIC)


def is_interface(atom: Atom) -> bool:
    return isinstance(atom, Instance) and bool(atom.definition.fact.flags & f.STRUCTURAL)


def has_shape(atom: Atom, *shapes: str) -> bool:
    return isinstance(atom, Composite) and atom.shape in shapes


def only(value: Value) -> Atom:
    """An expression has one type."""
    return value[0] if value else UNKNOWN[0]


def part(atom: Atom, position: int, *shapes: str) -> Value:
    """One of the types that a type of these shapes is made of, such as the `V` of `map[K]V`."""
    if isinstance(atom, Composite) and atom.shape in shapes:
        count = len(atom.parts)
        if -count <= position < count:
            return atom.parts[position]
    return taken_from(atom)


def pointed_at(atom: Atom) -> Atom:
    """The `T` of `*T`. Any other type is itself."""
    return _unwrapped(atom, g.POINTER)


def without_tilde(atom: Atom) -> Atom:
    """The `T` of `~T`. Any other type is itself."""
    return _unwrapped(atom, g.APPROXIMATE)


def _unwrapped(atom: Atom, shape: str) -> Atom:
    if isinstance(atom, Composite) and atom.shape == shape and atom.parts:
        return only(atom.parts[0])
    return atom


def arguments(atom: Instance) -> list[Value]:
    return [argument for _, argument in atom.bindings]


def underlying(ev: ObjectSemantics, atom: Atom) -> Atom:
    """After `type IDs []int`, that of `IDs` is `[]int`.

    A struct or an interface stands for itself, and so does a predeclared type.
    """
    for _ in range(_MAX_STEPS):
        if not isinstance(atom, Instance) or not (term := ev.body(atom.definition).value):
            return atom
        atom = only(generics.substitute(ev.value(atom.definition.unit, term), dict(atom.bindings)))
    return UNKNOWN[0]


def embedded(ev: ObjectSemantics, atom: Instance) -> list[Atom]:
    return [pointed_at(base) for base in _bases(ev, atom)]


def _bases(ev: ObjectSemantics, atom: Instance) -> list[Atom]:
    unit = atom.definition.unit
    bindings = dict(atom.bindings)
    bases = [ev.instances(ev.value(unit, term)) for term in atom.definition.fact.bases]
    return [only(generics.substitute(base, bindings)) for base in bases]


def core(ev: ObjectSemantics, atom: Atom) -> Atom:
    """The underlying type, or the one that a parameter's types share: `[]E` for `S ~[]E`."""
    if not isinstance(atom, Parameter):
        return underlying(ev, atom)
    listed = type_set(ev, only(generics.bound(ev, atom)))
    shared = {underlying(ev, without_tilde(each)) for each in listed}
    return shared.pop() if len(shared) == 1 else UNKNOWN[0]


def type_set(ev: ObjectSemantics, constraint: Atom) -> list[Atom]:
    """`~int` and `string` for `interface{ ~int | string }`. Empty if it asks only for methods."""
    found: list[Atom] = []
    pending = [constraint]
    for atom in pending:
        if len(pending) > _MAX_TYPE_SET:
            return []
        if isinstance(atom, Composite) and atom.shape == g.UNION:
            pending += map(only, atom.parts)
        elif isinstance(below := underlying(ev, atom), Instance) and is_interface(below):
            pending += _bases(ev, below)
        elif not isinstance(atom, (External, v.Unknown)):
            found.append(atom)
    return found


def of_function(ev: ObjectSemantics, function: Function) -> Composite:
    """Its type. A method that is named through its type takes the receiver first."""
    unit, bindings = function.definition.unit, dict(function.bindings)
    (signature,) = ev.body(function.definition).signatures
    declared = [each.value for each in signature.parameters]
    parts = [ev.value(unit, term) for term in (signature.result, *declared)]
    if bindings:
        parts = [generics.substitute(part, bindings) for part in parts]
    if isinstance(function.receiver, Class):
        parts.insert(1, UNKNOWN)
    return Composite(g.FUNCTION, tuple(parts))


def is_standard(atom: Atom) -> bool:
    if isinstance(atom, External):
        return atom.reason == reasons.STDLIB
    return isinstance(atom, Instance) and atom.definition.unit.is_prelude


def mentioned(atom: Atom) -> Iterator[Instance | External]:
    """The named types that a type is made of."""
    if isinstance(atom, Composite):
        yield from (each for part in atom.parts for each in mentioned(only(part)))
    elif isinstance(atom, External) or (isinstance(atom, Instance) and atom.definition.id):
        yield atom
