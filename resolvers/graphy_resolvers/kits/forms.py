"""What the forms of term evaluate to that involve classes, calls and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import forms, rulebook
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls, expectations, generics, narrowing
from graphy_resolvers.kits.matching import Arguments

if TYPE_CHECKING:
    from graphy_resolvers.kits.objects import ObjectSemantics


def _call(ev: ObjectSemantics, unit: Unit, term: f.Call) -> Value:
    callees = ev.value(unit, term.callee)
    rules = rulebook.of_file(ev, unit)
    if rules.has_results and (given := rules.result(ev, unit, term)) is not None:
        return given
    if len(callees) == 1 and type(callees[0]) is v.Unknown and not term.type_arguments:
        return UNKNOWN
    return v.trimmed(calls.result(ev, callees, Arguments.at(ev, unit, term)))


def _apply(ev: ObjectSemantics, unit: Unit, term: f.Apply) -> Value:
    bases = ev.value(unit, term.base)
    if not v.is_known(bases):
        return UNKNOWN if bases else v.NOTHING
    arguments = [ev.value(unit, argument) for argument in term.arguments]
    return v.trimmed(v.union([ev.subscript(atom, arguments) for atom in bases]))


def _self_type(ev: ObjectSemantics, unit: Unit, term: f.SelfType) -> Value:
    definition = ev.definition(unit, term.key)
    return (Class(definition, generics.identity(ev, definition), v.RECEIVER),)


def _super(ev: ObjectSemantics, unit: Unit, term: f.Super) -> Value:
    receivers = ev.value(unit, term.receiver)
    objects = [atom for atom in receivers if isinstance(atom, (Class, Instance))]
    supers: list[Atom] = []
    for after in ev.value(unit, term.after):
        if isinstance(after, Class):
            for receiver in objects or [Instance(after.definition)]:
                supers.append(v.Super(after.definition, receiver))
    return tuple(supers) or UNKNOWN


def _element(ev: ObjectSemantics, unit: Unit, term: f.Element) -> Value:
    return v.union([ev.element(atom, term.position) for atom in ev.value(unit, term.container)])


def _await(ev: ObjectSemantics, unit: Unit, term: f.Await) -> Value:
    return v.union([ev.awaited(atom) for atom in ev.value(unit, term.awaitable)])


def _typed(ev: ObjectSemantics, unit: Unit, term: f.Typed) -> Value:
    if type(unit.terms[term.annotation]) is not f.SelfType:
        rules = rulebook.of_file(ev, unit)
        if rules.annotations and (given := rules.annotated(ev, unit, term.annotation)):
            return given
    return ev.instances(ev.value(unit, term.annotation))


def _narrow(ev: ObjectSemantics, unit: Unit, term: f.Narrow) -> Value:
    if isinstance(unit.terms[term.test], f.LanguageTerm):
        for atom in ev.value(unit, term.test):
            if isinstance(atom, Composite) and atom.shape == v.SPLIT:
                if_held, if_failed = atom.parts
                return if_held if term.held else if_failed
    proven = narrowing.proven(ev, unit, term.test)
    if proven is None:
        return ev.denoted(unit, term.subject)
    return narrowing.narrow(ev, ev.value(unit, term.subject), proven, term.held)


def _declared(ev: ObjectSemantics, unit: Unit, term: f.Declared) -> Value:
    return narrowing.after_assignment(ev, unit, term.declared, ev.value(unit, term.assigned))


def _builtin(ev: ObjectSemantics, unit: Unit, term: f.Builtin) -> Value:
    arguments = [v.trimmed(ev.value(unit, each), v.MAX_NESTING - 1) for each in term.arguments]
    return ev.builtin(term.path, *arguments)


def _callback_parameter(ev: ObjectSemantics, unit: Unit, term: f.CallbackParameter) -> Value:
    call = unit.term(term.call, f.Call)
    rules = rulebook.of_file(ev, unit)
    if rules.callbacks and (given := rules.passed(ev, unit, call, term.parameter_position)):
        return given
    callees = ev.value(unit, call.callee)
    arguments = Arguments.at(ev, unit, call)
    return expectations.callback_parameter(
        ev, callees, arguments, term.argument_position, term.parameter_position
    )


def _guard(ev: ObjectSemantics, unit: Unit, term: f.Guard) -> Value:
    return (Composite(v.GUARD, (ev.value(unit, term.proven),)),)


def _held(ev: ObjectSemantics, unit: Unit, term: f.Held) -> Value:
    initial = ev.value(unit, term.initial)
    return v.distinct(
        [atom._replace(mode=v.OPEN) if isinstance(atom, Instance) else atom for atom in initial]
    )


def _instance(ev: ObjectSemantics, unit: Unit, term: f.Instance) -> Value:
    types = ev.value(unit, term.type)
    if not term.arguments:
        return ev.instances(types)
    if v.is_known(types):
        arguments = [v.type_of(ev.value(unit, argument)) for argument in term.arguments]
        types = v.union([generics.apply(ev, atom, arguments) for atom in types])
    return v.trimmed(ev.instances(types))


def _type_of(ev: ObjectSemantics, unit: Unit, term: f.TypeOf) -> Value:
    return v.type_of(ev.value(unit, term.value))


def _expected(ev: ObjectSemantics, unit: Unit, term: f.Expected) -> Value:
    call = unit.term(term.call, f.Call)
    callees = ev.value(unit, call.callee)
    return expectations.expected_argument(ev, callees, Arguments.at(ev, unit, call), term.position)


def _passed(ev: ObjectSemantics, unit: Unit, term: f.Passed) -> Value:
    functions = ev.value(unit, term.function)
    given = [expectations.parameter_of(ev, atom, term.position) or () for atom in functions]
    return v.union(given) or UNKNOWN


def _returned(ev: ObjectSemantics, unit: Unit, term: f.Returned) -> Value:
    return expectations.declared_result(ev, ev.value(unit, term.function))


def _both(ev: ObjectSemantics, unit: Unit, term: f.Both) -> Value:
    return (Composite(v.BOTH, tuple([ev.value(unit, each) for each in term.values])),)


FORMS: dict[type[f.Term], Form] = {
    **forms.FORMS,
    f.Call: _call,
    f.Apply: _apply,
    f.SelfType: _self_type,
    f.Super: _super,
    f.Element: _element,
    f.Await: _await,
    f.Typed: _typed,
    f.Narrow: _narrow,
    f.Declared: _declared,
    f.Builtin: _builtin,
    f.CallbackParameter: _callback_parameter,
    f.Guard: _guard,
    f.Held: _held,
    f.Instance: _instance,
    f.TypeOf: _type_of,
    f.Expected: _expected,
    f.Passed: _passed,
    f.Returned: _returned,
    f.Both: _both,
}
