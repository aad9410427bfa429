"""Types that are computed from other types: lookups, conditionals and intersections.

`T["id"]` cannot be worked out while `T` is a type parameter, so it is a deferred value. It is
reduced once `T` is known, or by the bound of `T` when a member is wanted of it.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from itertools import product
from math import prod

from graphy_producers import facts as f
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
from graphy_resolvers.kits import generics, members, unify
from graphy_resolvers.kits.generics import Solution
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES
from graphy_resolvers.languages.typescript import construction, iteration, objects
from graphy_resolvers.languages.typescript.atoms import builtin_name, is_shaped
from graphy_resolvers.languages.typescript.fitting import fits

_MAX_DISTRIBUTED = v.MAX_ARMS
_MAX_TAGS = 2  # only the first members of an object type are tried as its tags


class Computation(StrEnum):
    """A deferred value's first part names one of these. Its other parts are the operands."""

    LOOKUP = "lookup"  # container, key
    CONDITIONAL = "conditional"  # checked, pattern, then, otherwise, and the parameters to infer
    AWAITED = "Awaited"  # awaitable
    PROVEN = "Proven"  # what a type guard proves, and the fallback if the test was none


_COMPUTED_BUILTINS = frozenset({Computation.AWAITED, Computation.PROVEN})  # the prelude's names


def named_type(ev: ObjectSemantics, atom: Atom, arguments: Sequence[Value]) -> Value:
    if isinstance(atom, Class):
        if builtin_name(atom) in _COMPUTED_BUILTINS and arguments:
            return computed(ev, Computation(builtin_name(atom)), arguments)
        if atom.definition.fact.sort == f.NAMESPACE:  # an enumeration
            return UNKNOWN
        return ev.instances((construction.applied(ev, atom, arguments),))
    if isinstance(atom, Composite) and atom.shape == generics.GENERIC:
        meaning, *own = atom.parts
        bindings = generics.matched(ev, [*generics.free(v.union(own))], arguments)
        return generics.substitute(meaning, dict(bindings))
    if isinstance(atom, Function) and atom.definition.id:  # JSDoc names a constructor function
        return (Instance(atom.definition),)
    return ev.instances((atom,))


def intersection(ev: ObjectSemantics, parts: Sequence[Value]) -> Value:
    """`(A | B) & C` is `A & C | B & C`, less the arms that contradict themselves."""
    if not all(parts):
        return UNKNOWN
    parts = [part for part in parts if v.is_known(part)]
    if len(parts) < 2:
        return parts[0] if parts else UNKNOWN
    if prod(map(len, parts)) > _MAX_DISTRIBUTED:
        return (Composite(v.BOTH, tuple(parts)),)
    arms = list(product(*parts))
    arms = [arm for arm in arms if len(arms) == 1 or not _is_contradictory(ev, arm)] or arms
    return tuple([Composite(v.BOTH, _flattened(arm)) for arm in arms])


def _is_contradictory(ev: ObjectSemantics, atoms: Sequence[Atom]) -> bool:
    """`Shape & { kind: "circle" }` leaves out the shapes of other kinds."""
    for tagged in (atom for atom in atoms if isinstance(atom, Instance) and not atom.definition.id):
        for name in ev.names(tagged.definition.unit, tagged.definition.key)[:_MAX_TAGS]:
            tags = [ev.held(ev.member((atom,), name)) for atom in atoms]
            literals = [
                set(tag) for tag in tags if tag and all(isinstance(each, v.Literal) for each in tag)
            ]
            if literals and not set.intersection(*literals):
                return True
    return False


def _flattened(atoms: Sequence[Atom]) -> tuple[Value, ...]:
    parts: list[Value] = []
    for atom in atoms:
        parts += atom.parts if isinstance(atom, Composite) and atom.shape == v.BOTH else [(atom,)]
    return tuple(dict.fromkeys(parts))


def computed(ev: ObjectSemantics, operation: Computation, operands: Sequence[Value]) -> Value:
    return ev.held((Composite(v.DEFERRED, ((v.Literal(operation),), *operands)),))


def reduce(ev: ObjectSemantics, deferred: Composite, by_bounds: bool = False) -> Value:
    """Works a deferred type out. It stays as it is while an operand that decides it is open."""
    (tag,), *operands = deferred.parts
    if not isinstance(tag, v.Literal):  # it was nested so deep that it was trimmed
        return UNKNOWN
    count = 2 if tag.value == Computation.LOOKUP else 1
    deciding = [ev.held(each) for each in operands[:count]]
    if by_bounds:
        deciding = [settled(ev, each) for each in deciding]
    elif any(_is_open(atom) for operand in deciding for atom in operand):
        return (deferred,)
    subject, *others = deciding + operands[count:]
    if tag.value == Computation.LOOKUP:
        (keys,) = others
        found = [lookup(ev, each, key) for each in subject for key in keys]
    elif tag.value == Computation.CONDITIONAL:
        found = [_branch(ev, each, subject, others, by_bounds) for each in subject]
    elif tag.value == Computation.PROVEN:
        found = [subject if v.is_known(subject) else v.union(others)]
    else:
        found = [iteration.awaited(ev, each) for each in subject]
    return ev.held(v.trimmed(v.union(found)))


def settled(ev: ObjectSemantics, value: Value) -> Value:
    """With each type parameter and deferred type replaced by the most that is known of it."""
    if not any(isinstance(atom, (Parameter, Composite)) for atom in value):
        return value
    return v.union(
        [ev.get(ev.memos, ("settled", atom, None), UNKNOWN, _settled, ev, atom) for atom in value]
    )


def _settled(ev: ObjectSemantics, atom: Atom) -> Value:
    if isinstance(atom, Parameter):
        return settled(ev, generics.bound(ev, atom))
    if isinstance(atom, Composite) and atom.shape == v.DEFERRED:
        return settled(ev, reduce(ev, atom, by_bounds=True))
    return (atom,)


def _is_open(atom: Atom) -> bool:
    if isinstance(atom, Instance):
        return atom.mode == v.RECEIVER
    return isinstance(atom, Parameter) or is_shaped(atom, v.DEFERRED)


def lookup(ev: ObjectSemantics, atom: Atom, key: Atom) -> Value:
    if isinstance(atom, v.Unknown | External):
        return UNKNOWN
    if isinstance(key, v.Literal) and isinstance(key.value, str) and not key.value.startswith("<"):
        return ev.held(ev.member((atom,), key.value))
    if is_shaped(atom, v.TUPLE):
        if isinstance(key, v.Literal) and isinstance(key.value, int):
            return iteration.element(ev, atom, key.value)
        return iteration.element(ev, atom, None)
    return objects.under_computed_keys(ev, atom) or objects.indexed(ev, atom)


def _branch(
    ev: ObjectSemantics, atom: Atom, checked: Value, operands: Sequence[Value], is_unsure: bool
) -> Value:
    """The branch of a conditional type that one arm of the checked type takes, or both."""
    pattern, then, otherwise, *inferred = operands
    verdict = fits(ev, pattern, atom)
    if is_unsure and verdict is NO:  # the argument may be narrower than the bound
        verdict = MAYBE
    # A branch that is the checked type itself stands for one arm of it, as in `Exclude`.
    then, otherwise = ((atom,) if branch == checked else branch for branch in (then, otherwise))
    if verdict is NO:
        return otherwise
    if inferred:
        solution: Solution = {}
        unify.solve(ev, pattern, (atom,), solution)
        wanted = generics.free(v.union(inferred))
        then = generics.substitute(
            then, {each: solution.get(each) or generics.fallback(ev, each) for each in wanted}
        )
    return then if verdict is YES else v.union([then, otherwise])


def nearest_named(ev: ObjectSemantics, types: Value) -> Value:
    """For `Object.create(Base.prototype)`, that is `Base`."""
    found: list[Atom] = []
    for atom in ev.instances(types):
        if isinstance(atom, Instance):
            named = [
                each.definition for each in members.lineage(ev, atom.definition) if each.definition
            ]
            found += [Class(definition) for definition in named if definition.id][:1]
    return tuple(found)
