"""Type parameters: binding them to arguments, and substituting what they were bound to.

For `class Box[T]`, the type `Box[Cart]` has the bindings `T = Cart`. Substituting them into
`list[T]`, which a method declares, gives `list[Cart]`. Until then, `T` is free in `list[T]`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Bindings,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def, Unit
    from graphy_resolvers.kits.objects import ObjectSemantics

Solution: TypeAlias = dict["Def", Value]  # what each type parameter was found to stand for

GENERIC = "generic"  # the shape of an alias with parameters: its meaning, then each parameter
_MAX_CAPTURED = 12


def listed(ev: ObjectSemantics, unit: Unit, terms: Sequence[int]) -> list[Def]:
    """The type parameters that a definition lists, as in `<K, V>`."""
    return [
        atom.definition
        for term in terms
        for atom in ev.denoted(unit, term)
        if isinstance(atom, Variable)
    ]


def parameters(ev: ObjectSemantics, cls: Def) -> Sequence[Def]:
    return ev.get(cls.memos, "parameters", (), _parameters, ev, cls)


def _parameters(ev: ObjectSemantics, cls: Def) -> Sequence[Def]:
    return listed(ev, cls.unit, cls.fact.type_parameters) or ev.unlisted_type_parameters(cls)


def identity(ev: ObjectSemantics, cls: Def) -> Bindings:
    """The class's bindings as its own methods see them."""
    return tuple([(parameter, (Parameter(parameter),)) for parameter in parameters(ev, cls)])


def bound(ev: ObjectSemantics, atom: Parameter) -> Value:
    """All that is known of a parameter that has no argument: `Item`, for `T extends Item`."""
    definition = atom.definition
    declared = ev.value(definition.unit, ev.body(definition).value)
    others = [
        each
        for each in declared
        if not isinstance(each, Parameter) or each.definition is not definition
    ]
    if atom.is_class:
        return classes_of(tuple(others)) or UNKNOWN
    return tuple(others) or UNKNOWN


def fallback(ev: ObjectSemantics, parameter: Def) -> Value:
    """What a parameter stands for when it is left out: its default, else its bound."""
    defaults = [ev.value(parameter.unit, term) for term in parameter.fact.bases]
    return v.union(defaults) or bound(ev, Parameter(parameter))


def classes_of(value: Value) -> Value:
    """The class `Cart`, for an instance of it."""
    atoms: list[Atom] = []
    for atom in value:
        if isinstance(atom, Instance):
            atoms.append(Class(atom.definition, atom.bindings, atom.mode))
        elif isinstance(atom, Parameter) and not atom.is_class:
            atoms.append(Parameter(atom.definition, is_class=True))
        elif isinstance(atom, External) and atom.is_instance:
            atoms.append(atom._replace(is_instance=False))
        else:
            atoms += UNKNOWN
    return v.distinct(atoms)


def free(value: Value) -> Iterator[Def]:
    """The type parameters that a value mentions, in order, with repeats."""
    for atom in value:
        if isinstance(atom, Parameter):
            yield atom.definition
        elif isinstance(atom, Composite):
            parts = atom.parts
            if atom.shape == v.CALLABLE:  # its result is kept first, but written last
                parts = (*parts[1:], *parts[:1])
            for part in parts:
                yield from free(part)
        elif isinstance(atom, (Class, Instance, Function)):
            for _, argument in atom.bindings:
                yield from free(argument)


def is_open(value: Value) -> bool:
    """Whether it mentions a type parameter."""
    return next(free(value), None) is not None


def captures(value: Value) -> bool:
    """Whether it holds a lambda or an object literal, which may mention any parameter around it."""
    for atom in value:
        if isinstance(atom, Composite):
            if any(map(captures, atom.parts)):
                return True
        elif isinstance(atom, (Class, Instance, Function)):
            if atom.definition.fact.flags & f.CAPTURES:
                return True
            if any(captures(argument) for _, argument in atom.bindings):
                return True
    return False


def alias(ev: ObjectSemantics, definition: Def, meaning: Value) -> Value:
    """The value of `Pair`, given `type Pair<T> = [T, T]`."""
    own = listed(ev, definition.unit, definition.fact.type_parameters)
    if not own:
        return meaning
    placeholders = [(Parameter(parameter),) for parameter in own]
    return (Composite(GENERIC, (ev.instances(meaning), *placeholders)),)


def unapplied(ev: ObjectSemantics, atom: Composite) -> Value:
    """The values of a generic alias that is used without arguments."""
    return ev.instances(apply(ev, atom, ()))


def apply(ev: ObjectSemantics, atom: Atom, arguments: Sequence[Value]) -> Value:
    """`Base[arguments]`, where the base is a type."""
    given = [ev.instances(argument) for argument in arguments]
    if isinstance(atom, Class) and not atom.bindings:
        return (atom._replace(bindings=matched(ev, parameters(ev, atom.definition), given)),)
    if isinstance(atom, Composite) and atom.shape == GENERIC:
        meaning, *own = atom.parts
        bindings = matched(ev, list(free(v.union(own))), given)
        return v.type_of(substitute(meaning, dict(bindings)))
    if isinstance(atom, Class) or (isinstance(atom, Composite) and atom.shape == v.TYPE):
        # After `Pairs = list[tuple[K, V]]`, `Pairs[str, int]` binds them in the order of mention.
        meaning = ev.instances((atom,))
        mentioned = dict.fromkeys(free(meaning))
        applied = substitute(meaning, dict(zip(mentioned, given, strict=False)))
        return classes_of(applied) if isinstance(atom, Class) else v.type_of(applied)
    return (atom,) if isinstance(atom, External) and not atom.is_instance else UNKNOWN


def matched(ev: ObjectSemantics, own: Sequence[Def], given: Sequence[Value]) -> Bindings:
    """Each parameter with its argument or, if that is left out, with its fallback."""
    found = dict(zip(own, given, strict=False))
    for parameter in own[len(given) :]:
        found[parameter] = substitute(fallback(ev, parameter), found)
    return tuple(found.items())


def rebound(bindings: Bindings, arguments: Mapping[Def, Value]) -> Bindings:
    """`E = list[T]` with `T = Cart` becomes `E = list[Cart]`."""
    if not arguments:
        return bindings
    return tuple([(parameter, substitute(value, arguments)) for parameter, value in bindings])


def as_seen_by(ev: ObjectSemantics, value: Value, member: Function | Variable) -> Value:
    """A member's declared value, with the receiver's class and type arguments put in."""
    if not member.receiver and not member.bindings:
        return value
    return v.trimmed(substitute(value, dict(member.bindings), member.receiver))


def substitute(value: Value, arguments: Mapping[Def, Value], receiver: Atom | None = None) -> Value:
    """Puts arguments in place of type parameters, and the receiver in place of `Self`."""
    if isinstance(receiver, Instance) and not receiver.definition.id:
        # An object literal has no `Self` type: one that it mentions is the enclosing class's.
        receiver = None
    atoms: list[Atom] = []
    for atom in value:
        if type(atom) is v.Unknown:
            atoms.append(atom)
        elif isinstance(atom, Parameter):
            argument = arguments.get(atom.definition)
            if argument is None:
                atoms.append(atom)
            elif atom.is_class:
                atoms += classes_of(argument)
            else:
                atoms += argument
        elif isinstance(atom, Composite):
            parts = [substitute(part, arguments, receiver) for part in atom.parts]
            atoms.append(Composite(atom.shape, tuple(parts)))
        elif (
            isinstance(atom, (Class, Instance))
            and atom.mode == v.RECEIVER
            and isinstance(receiver, (Class, Instance))
        ):
            atoms.append(type(atom)(receiver.definition, receiver.bindings, receiver.mode))
        elif isinstance(atom, (Class, Instance, Function)):
            bindings = [(key, substitute(old, arguments, receiver)) for key, old in atom.bindings]
            if atom.definition.fact.flags & f.CAPTURES:
                # It lists no parameters of its own, so it keeps whatever is bound around it.
                captured = {**arguments, **dict(bindings)}
                bindings = list(captured.items())[-_MAX_CAPTURED:]
            atoms.append(atom._replace(bindings=tuple(bindings)) if bindings else atom)
        else:
            atoms.append(atom)
    return v.distinct(atoms)
