"""What Go's types are made of, and when two are the same."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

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

# A value that the standard library made. Its type is unknown, but cannot be one that the library has never heard of.
FROM_LIBRARY = External("", reasons.STDLIB, is_instance=True, is_opaque=True)
_GENERIC_PACKAGES = ("slices.", "maps.", "iter.", "cmp.", "unique.", "weak.")


def taken_from(atom: Atom) -> Value:
    """A result, an element or a field of something whose declaration we cannot read."""
    if (
        isinstance(atom, External)
        and atom.reason == reasons.STDLIB
        and not atom.literal.startswith(_GENERIC_PACKAGES)
    ):
        return (FROM_LIBRARY,)
    return UNKNOWN


def is_type(atom: Atom) -> bool:
    return isinstance(atom, Class) or (
        isinstance(atom, Composite) and atom.shape in (v.TYPE, generics.GENERIC)
    )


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
    return (
        only(atom.parts[0])
        if isinstance(atom, Composite) and atom.shape == g.POINTER and atom.parts
        else atom
    )


def underlying(ev: ObjectSemantics, atom: Atom) -> Atom:
    """A struct or an interface stands for itself, and so does a predeclared type."""
    for _ in range(_MAX_STEPS):
        if not isinstance(atom, Instance) or not (term := ev.body(atom.definition).value):
            return atom
        atom = only(generics.substitute(ev.value(atom.definition.unit, term), dict(atom.bindings)))
    return UNKNOWN[0]


def embedded(ev: ObjectSemantics, atom: Instance) -> list[Atom]:
    unit, bindings = atom.definition.unit, dict(atom.bindings)
    bases = [ev.instances(ev.value(unit, term)) for term in atom.definition.fact.bases]
    return [pointed_at(only(generics.substitute(base, bindings))) for base in bases]


def core(ev: ObjectSemantics, atom: Atom) -> Atom:
    """The underlying type, or for a type parameter the one that all its types share."""
    if isinstance(atom, Parameter):
        arms = {
            underlying(ev, _exactly(each)) for each in type_set(ev, only(generics.bound(ev, atom)))
        }
        return arms.pop() if len(arms) == 1 else UNKNOWN[0]
    return underlying(ev, atom)


def _exactly(atom: Atom) -> Atom:
    """The `T` of `~T`."""
    return (
        only(atom.parts[0])
        if isinstance(atom, Composite) and atom.shape == g.APPROXIMATE and atom.parts
        else atom
    )


def type_set(ev: ObjectSemantics, constraint: Atom) -> list[Atom]:
    """The types that a constraint lists. Empty if it asks only for methods."""
    found: list[Atom] = []
    pending = [constraint]
    for atom in pending:
        if len(pending) > 10 * _MAX_STEPS:
            return []
        if isinstance(atom, Composite) and atom.shape == g.UNION:
            pending += map(only, atom.parts)
        elif isinstance(below := underlying(ev, atom), Instance) and is_interface(below):
            bases = [
                ev.instances(ev.value(below.definition.unit, term))
                for term in below.definition.fact.bases
            ]
            pending += [only(generics.substitute(base, dict(below.bindings))) for base in bases]
        elif not isinstance(atom, (External, v.Unknown)):
            found.append(atom)
    return found


def admits(ev: ObjectSemantics, constraint: Atom, atom: Instance) -> bool:
    """Whether a type, or a pointer to it, is among those that a constraint lists, if it lists any."""
    listed = type_set(ev, constraint)
    pairs = (
        (_exactly(each), underlying(ev, atom))
        if has_shape(each, g.APPROXIMATE)
        else (pointed_at(each), atom)
        for each in listed
    )
    return not listed or any(
        is_same(ev, (wanted,), (given,), {}) is not False for wanted, given in pairs
    )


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


def all_hold(verdicts: Iterable[bool | None]) -> bool | None:
    is_sure = True
    for verdict in verdicts:
        if verdict is False:
            return False
        is_sure = is_sure and verdict is True
    return True if is_sure else None


def is_same(
    ev: ObjectSemantics, left: Value, right: Value, chosen: dict[Atom, Atom], depth: int = 0
) -> bool | None:
    """None if we cannot tell. A type parameter may stand for any one type, which is noted in `chosen`."""
    one, other = _chosen(only(left), chosen), _chosen(only(right), chosen)
    if isinstance(one, v.Unknown) or isinstance(other, v.Unknown) or depth > _MAX_STEPS:
        return None
    if one == other and not isinstance(one, Composite):
        return True
    if isinstance(one, Parameter) or isinstance(other, Parameter):
        parameter, argument = (one, other) if isinstance(one, Parameter) else (other, one)
        if isinstance(parameter, Parameter) and parameter.definition in generics.free((argument,)):
            return False
        chosen[parameter] = argument
        return True
    if isinstance(one, Composite) and isinstance(other, Composite):
        if one.shape != other.shape or len(one.parts) != len(other.parts):
            return False
        return all_hold(
            is_same(ev, a, b, chosen, depth + 1)
            for a, b in zip(one.parts, other.parts, strict=True)
        )
    if isinstance(one, Instance) and isinstance(other, Instance):
        a, b = one.definition, other.definition
        if not a.id and not b.id:  # both are written in place
            return None if ev.names(a.unit, a.key) == ev.names(b.unit, b.key) else False
        pairs = zip(one.bindings, other.bindings, strict=False)
        return a.is_same(b) and all_hold(
            is_same(ev, x, y, chosen, depth + 1) for (_, x), (_, y) in pairs
        )
    # What we cannot read may be an alias, but then nearly always of a type that has the same name.
    is_unread = External in (type(one), type(other)) and not (
        is_standard(one) and is_standard(other)
    )
    return None if is_unread and _name(one) == _name(other) else False


def _chosen(atom: Atom, chosen: dict[Atom, Atom]) -> Atom:
    while isinstance(atom, Parameter) and atom in chosen:
        atom = chosen[atom]
    return atom


def _name(atom: Atom) -> str:
    if isinstance(atom, External):
        return atom.literal.rpartition(".")[2]
    return atom.definition.fact.name if isinstance(atom, Instance) else ""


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
