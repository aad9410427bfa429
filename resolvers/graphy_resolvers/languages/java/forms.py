"""What the forms of term evaluate to that only Java has."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers.java import terms as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import NOTHING, Atom, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import descent
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.java import primitives, references


def _method_reference(ev: OverloadSemantics, unit: Unit, term: t.MethodReference) -> Value:
    candidates = ev.denoted(unit, term.candidates)
    expected = ev.value(unit, term.expected) if len(candidates) > 1 else NOTHING
    return references.referred(ev, candidates, expected)


def _arithmetic(ev: OverloadSemantics, unit: Unit, term: t.Arithmetic) -> Value:
    operands = [ev.value(unit, operand) for operand in term.operands]
    return primitives.promoted(ev, operands, term.may_concatenate)


def _either(ev: OverloadSemantics, unit: Unit, term: t.Either) -> Value:
    arms = v.union([ev.value(unit, arm) for arm in term.arms])
    if len(arms) > 1 and primitives.has_primitive(arms):
        promoted = primitives.promoted(ev, [(arm,) for arm in arms], may_concatenate=False)
        arms = promoted if v.is_known(promoted) else primitives.boxed(ev, arms)
    return descent.common(ev, arms)


def _wildcards(ev: OverloadSemantics, unit: Unit, term: t.Wildcards) -> Value:
    return tuple([_within_bounds(atom, term.positions) for atom in ev.value(unit, term.value)])


def _within_bounds(atom: Atom, positions: tuple[int, ...]) -> Atom:
    """Given `class Box<T extends Item>`, a `Box<?>` still holds an `Item`."""
    if not isinstance(atom, Instance):
        return atom
    bindings = []
    for position, (parameter, argument) in enumerate(atom.bindings):
        if position in positions and any(parameter.fact.bases):
            argument = (v.Parameter(parameter),)
        bindings.append((parameter, argument))
    return atom._replace(bindings=tuple(bindings))


def _built(ev: OverloadSemantics, unit: Unit, term: t.Built) -> Value:
    written = ev.value(unit, term.value)
    inferred = ev.value(unit, term.inferring_call) if term.inferring_call else NOTHING
    return tuple([_exact(atom, inferred) for atom in written])


def _exact(written: Atom, inferred: Value) -> Atom:
    if not isinstance(written, Instance):
        return written
    for atom in inferred:
        if isinstance(atom, Instance) and atom.definition is written.definition:
            return atom._replace(mode=v.EXACT)
    return written._replace(mode=v.EXACT)


FORMS: dict[type[f.Term], Form] = {
    **OverloadSemantics.forms,
    t.MethodReference: _method_reference,
    t.Arithmetic: _arithmetic,
    t.Either: _either,
    t.Wildcards: _wildcards,
    t.Built: _built,
}
