"""Types that are computed from other types: lookups, conditionals and intersections.

One that waits for a type argument is a deferred value. It is worked out once the argument is known, or from the
parameter's bound when a member is wanted of it.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, External, Function, Instance, Parameter, Value
from graphy_resolvers.kits import generics, members, unify
from graphy_resolvers.kits.calls import Solution
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import objects
from graphy_resolvers.languages.typescript.fitting import fits

_AWAITED = "Awaited"
_PROVEN = "Proven"  # what a type guard proves, if the test was one
_MAX_DISTRIBUTED = v.MAX_ARMS


def named_type(ev: ObjectSemantics, atom: Atom, arguments: Sequence[Value]) -> Value:
    if isinstance(atom, Class):
        if objects.builtin_name(atom) in (_AWAITED, _PROVEN) and arguments:
            return computed(ev, objects.builtin_name(atom), arguments)
        if atom.definition.fact.sort == f.NAMESPACE:  # an enumeration
            return UNKNOWN
        return ev.instances((objects.applied(ev, atom, arguments),))
    if isinstance(atom, Composite) and atom.shape == generics.GENERIC:
        meaning, *own = atom.parts
        bindings = generics.matched(ev, [*generics.free(v.union(own))], arguments)
        return generics.substitute(meaning, dict(bindings))
    if isinstance(atom, Function) and atom.definition.id:  # JSDoc names a constructor function
        return (Instance(atom.definition),)
    return ev.instances((atom,))


def intersection(ev: ObjectSemantics, parts: Sequence[Value]) -> Value:
    parts = [part for part in parts if v.is_known(part)] if all(parts) else []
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
        for name in ev.names(tagged.definition.unit, tagged.definition.key)[:2]:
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


def computed(ev: ObjectSemantics, operation: str, operands: Sequence[Value]) -> Value:
    return ev.held((Composite(v.DEFERRED, ((v.Literal(operation),), *operands)),))


def reduce(ev: ObjectSemantics, atom: Composite, by_bounds: bool = False) -> Value:
    (tag,), *operands = atom.parts
    operation = tag.value if isinstance(tag, v.Literal) else ""
    deciding = 2 if operation == t.LOOKUP else 1
    operands[:deciding] = [ev.held(each) for each in operands[:deciding]]
    if by_bounds:
        operands[:deciding] = [settled(ev, each) for each in operands[:deciding]]
    elif any(_is_open(each) for operand in operands[:deciding] for each in operand):
        return (atom,)
    subject, *others = operands
    if operation == t.LOOKUP:
        found = [lookup(ev, each, key) for each in subject for key in others[0]]
    elif operation == t.CONDITIONAL:
        found = [_branch(ev, each, subject, others, by_bounds) for each in subject]
    elif operation == _PROVEN:
        found = [subject if v.is_known(subject) else v.union(others)]
    else:
        found = (
            [objects.awaited(ev, each) for each in subject] if operation == _AWAITED else [UNKNOWN]
        )
    return ev.held(v.trimmed(v.union(found)))


def settled(ev: ObjectSemantics, value: Value) -> Value:
    """With each type parameter and deferred type replaced by the most that is known of it."""
    return (
        v.union(
            [
                ev.get(ev.memos, ("settled", atom, None), UNKNOWN, _settled, ev, atom)
                for atom in value
            ]
        )
        if any(isinstance(atom, Parameter | Composite) for atom in value)
        else value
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
    return isinstance(atom, Parameter) or objects.is_shaped(atom, v.DEFERRED)


def lookup(ev: ObjectSemantics, atom: Atom, key: Atom) -> Value:
    if isinstance(atom, v.Unknown | External):
        return UNKNOWN
    if isinstance(key, v.Literal) and isinstance(key.value, str) and not key.value.startswith("<"):
        return ev.held(ev.member((atom,), key.value))
    if objects.is_shaped(atom, v.TUPLE):
        return objects.element(
            ev,
            atom,
            key.value if isinstance(key, v.Literal) and isinstance(key.value, int) else None,
        )
    return objects.indexed(ev, atom)


def _branch(
    ev: ObjectSemantics, atom: Atom, checked: Value, operands: Sequence[Value], is_unsure: bool
) -> Value:
    pattern, then, otherwise, *inferred = operands
    verdict = fits(ev, pattern, atom)
    if is_unsure and verdict is False:  # the argument may be narrower than the bound
        verdict = None
    # A branch that is the checked type itself stands for one arm of it, as in `Exclude`.
    then, otherwise = ((atom,) if branch == checked else branch for branch in (then, otherwise))
    if verdict is False:
        return otherwise
    if inferred:
        solution: Solution = {}
        unify.solve(ev, pattern, (atom,), solution)
        wanted = generics.free(v.union(inferred))
        then = generics.substitute(
            then, {each: solution.get(each) or generics.fallback(ev, each) for each in wanted}
        )
    return then if verdict else v.union([then, otherwise])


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
