"""Evaluates each form of term that only TypeScript and JavaScript have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from graphy_producers import facts as f
from graphy_producers.typescript import terms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import UNKNOWN, Class, Function, Value, Variable
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import expectations
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import NO, YES
from graphy_resolvers.languages.typescript import (
    construction,
    fitting,
    iteration,
    linking,
    narrowing,
    typelevel,
)
from graphy_resolvers.languages.typescript.typelevel import Computation


def _values(ev: ObjectSemantics, unit: Unit, indexes: Sequence[int]) -> list[Value]:
    return [ev.value(unit, index) for index in indexes]


def _named_type(ev: ObjectSemantics, unit: Unit, term: terms.NamedType) -> Value:
    named = ev.value(unit, term.name)
    if not v.is_known(named):
        return UNKNOWN
    arguments = _values(ev, unit, term.arguments)
    return v.trimmed(v.union([typelevel.named_type(ev, atom, arguments) for atom in named]))


def _type_query(ev: ObjectSemantics, unit: Unit, term: terms.TypeQuery) -> Value:
    """`typeof Cart` takes the subclasses of `Cart` too."""
    subject = ev.value(unit, term.subject)
    return tuple([a._replace(mode=v.OPEN) if isinstance(a, Class) else a for a in subject])


def _intersection(ev: ObjectSemantics, unit: Unit, term: terms.Intersection) -> Value:
    return typelevel.intersection(ev, _values(ev, unit, term.parts))


def _lookup(ev: ObjectSemantics, unit: Unit, term: terms.Lookup) -> Value:
    container, key = ev.value(unit, term.container), ev.value(unit, term.key)
    name = term.computed_name
    if name and all(fitting.has_member(ev, atom, name) is YES for atom in container):
        return ev.member(container, name)
    return typelevel.computed(ev, Computation.LOOKUP, [container, key])


def _conditional(ev: ObjectSemantics, unit: Unit, term: terms.Conditional) -> Value:
    operands = (term.checked, term.pattern, term.then, term.otherwise, *term.inferred)
    return typelevel.computed(ev, Computation.CONDITIONAL, _values(ev, unit, operands))


def _assigned(ev: ObjectSemantics, unit: Unit, term: terms.Assigned) -> Value:
    declared = ev.value(unit, term.declared)
    if len(declared) < 2:
        return declared
    assigned = ev.value(unit, term.assigned)
    fitting_arms = [
        arm
        for arm in declared
        if any(fitting.accepts(ev, arm, each) is not NO for each in assigned)
    ]
    return tuple(fitting_arms) or declared


def _preferred(ev: ObjectSemantics, unit: Unit, term: terms.Preferred) -> Value:
    first, fallback = ev.value(unit, term.first), ev.value(unit, term.fallback)
    return first if v.is_known(typelevel.settled(ev, first)) else fallback


def _constructed(ev: ObjectSemantics, unit: Unit, term: terms.Constructed) -> Value:
    callee, arguments = ev.value(unit, term.callee), _values(ev, unit, term.type_arguments)
    callee = typelevel.settled(ev, callee)
    return v.union([construction.constructed(ev, atom, arguments) for atom in callee])


def _extended(ev: ObjectSemantics, unit: Unit, term: terms.Extended) -> Value:
    constructor = ev.value(unit, term.constructor)
    arguments = _values(ev, unit, term.type_arguments)
    return v.type_of(construction.instances_made(ev, constructor, arguments))


def _nearest_named(ev: ObjectSemantics, unit: Unit, term: terms.NearestNamed) -> Value:
    return typelevel.nearest_named(ev, ev.value(unit, term.type))


def _invoked(ev: ObjectSemantics, unit: Unit, term: terms.Invoked) -> Value:
    return tuple([atom for atom in ev.value(unit, term.subject) if isinstance(atom, Function)])


def _parameter_of(ev: ObjectSemantics, unit: Unit, term: terms.ParameterOf) -> Value:
    functions = typelevel.settled(ev, ev.value(unit, term.function))
    declared = [expectations.parameter_of(ev, atom, term.position) for atom in functions]
    return v.union([each for each in declared if each]) or UNKNOWN


def _delegated(ev: ObjectSemantics, unit: Unit, term: terms.Delegated) -> Value:
    return v.union([iteration.delegated(ev, atom) for atom in ev.value(unit, term.iterable)])


def _required(ev: ObjectSemantics, unit: Unit, term: terms.Required) -> Value:
    return linking.required(ev, ev.value(unit, term.module), term.space)


def _imported(ev: ObjectSemantics, unit: Unit, term: terms.Imported) -> Value:
    return linking.imported(ev, [ev.denoted(unit, meaning) for meaning in term.meanings])


def _in_module(ev: ObjectSemantics, unit: Unit, term: terms.InModule) -> Value:
    exported = ev.member(ev.value(unit, term.module), term.name)
    if any(isinstance(atom, Class | Function | Variable) for atom in exported):
        return exported
    return ev.denoted(unit, term.fallback)


FORMS: Mapping[type[f.Term], Form] = {
    terms.NamedType: _named_type,
    terms.TypeQuery: _type_query,
    terms.Intersection: _intersection,
    terms.Lookup: _lookup,
    terms.Conditional: _conditional,
    terms.Assigned: _assigned,
    terms.Erased: lambda ev, unit, term: UNKNOWN,
    terms.Preferred: _preferred,
    terms.Constructed: _constructed,
    terms.Extended: _extended,
    terms.NearestNamed: _nearest_named,
    terms.Invoked: _invoked,
    terms.ParameterOf: _parameter_of,
    terms.Delegated: _delegated,
    terms.Required: _required,
    terms.Imported: _imported,
    terms.InModule: _in_module,
    terms.HasValue: narrowing.has_value,
    terms.HasMember: narrowing.has_member,
    terms.IsTruthy: narrowing.is_truthy,
    terms.HasTypeName: narrowing.has_type_name,
}
