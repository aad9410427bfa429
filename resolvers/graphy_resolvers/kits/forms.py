"""What the forms of term evaluate to that involve classes, calls and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import forms
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.forms import Operands
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls, generics, narrowing

if TYPE_CHECKING:
    from graphy_resolvers.kits.objects import ObjectSemantics


def _call(
    ev: ObjectSemantics, unit: Unit, index: int, keywords: tuple[str, ...], operands: Operands
) -> Value:
    callee, *arguments = operands
    return v.trimmed(
        calls.result(ev, ev.value(unit, callee), calls.Arguments.at(ev, unit, arguments, keywords))
    )


def _apply(ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    base, *rest = operands
    bases = ev.value(unit, base)
    if not v.is_known(bases):
        return bases and UNKNOWN
    arguments = [ev.value(unit, operand) for operand in rest]
    return v.trimmed(v.union([ev.subscript(atom, arguments) for atom in bases]))


def _self(ev: ObjectSemantics, unit: Unit, index: int, key: str, operands: Operands) -> Value:
    definition = ev.definition(unit, key)
    return (Class(definition, generics.identity(ev, definition), v.RECEIVER),)


def _super(ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    receivers, starts = (ev.value(unit, operand) for operand in operands)
    supers: list[Atom] = []
    for start in starts:
        if isinstance(start, Class):
            known = [atom for atom in receivers if isinstance(atom, (Class, Instance))]
            supers += [
                v.Super(start.definition, atom) for atom in known or [Instance(start.definition)]
            ]
    return tuple(supers) or UNKNOWN


def _element(
    ev: ObjectSemantics, unit: Unit, index: int, position: int | None, operands: Operands
) -> Value:
    (container,) = operands
    return v.union([ev.element(atom, position) for atom in ev.value(unit, container)])


def _await(ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (awaitable,) = operands
    return v.union([ev.awaited(atom) for atom in ev.value(unit, awaitable)])


def _typed(ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (annotation,) = operands
    return ev.instances(ev.value(unit, annotation))


def _narrow(ev: ObjectSemantics, unit: Unit, index: int, held: bool, operands: Operands) -> Value:
    subject, test = operands
    if unit.terms[test][0] == f.SPECIAL:
        for atom in ev.value(unit, test):
            if isinstance(atom, Composite) and atom.shape == v.SPLIT:
                if_held, if_failed = atom.parts
                return if_held if held else if_failed
    proven = narrowing.proven(ev, unit, test)
    return (
        ev.denoted(unit, subject)
        if proven is None
        else narrowing.narrow(ev, ev.value(unit, subject), proven, held)
    )


def _declared(
    ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands
) -> Value:
    declared, assigned = operands
    return narrowing.after_assignment(ev, unit, declared, ev.value(unit, assigned))


def _builtin(ev: ObjectSemantics, unit: Unit, index: int, path: str, operands: Operands) -> Value:
    return ev.builtin(
        path, *[v.trimmed(ev.value(unit, operand), v.MAX_NESTING - 1) for operand in operands]
    )


def _argument(
    ev: ObjectSemantics, unit: Unit, index: int, positions: tuple[int, int], operands: Operands
) -> Value:
    (call,) = operands
    _, keywords, callee, *arguments = unit.terms[call]
    callees = ev.value(unit, callee)
    return calls.callback_parameter(
        ev, callees, calls.Arguments.at(ev, unit, arguments, keywords), *positions
    )


def _guard(ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (proven,) = operands
    return (Composite(v.GUARD, (ev.value(unit, proven),)),)


def _variable(
    ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands
) -> Value:
    (initial,) = operands
    value = ev.value(unit, initial)
    return v.distinct(
        [atom._replace(mode=v.OPEN) if isinstance(atom, Instance) else atom for atom in value]
    )


def _instance(
    ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands
) -> Value:
    name, *rest = operands
    types = ev.value(unit, name)
    if rest and v.is_known(types):
        arguments = [v.type_of(ev.value(unit, operand)) for operand in rest]
        types = v.union([generics.apply(ev, atom, arguments) for atom in types])
    return v.trimmed(ev.instances(types)) if rest else ev.instances(types)


def _type_of(
    ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands
) -> Value:
    (value,) = operands
    return v.type_of(ev.value(unit, value))


def _expected(
    ev: ObjectSemantics, unit: Unit, index: int, position: int, operands: Operands
) -> Value:
    (call,) = operands
    _, keywords, callee, *arguments = unit.terms[call]
    return calls.expected_argument(
        ev, ev.value(unit, callee), calls.Arguments.at(ev, unit, arguments, keywords), position
    )


def _passed(
    ev: ObjectSemantics, unit: Unit, index: int, position: int, operands: Operands
) -> Value:
    (function,) = operands
    return (
        v.union([calls.parameter_of(ev, atom, position) or () for atom in ev.value(unit, function)])
        or UNKNOWN
    )


def _returned(
    ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands
) -> Value:
    (function,) = operands
    return calls.declared_result(ev, ev.value(unit, function))


def _both(ev: ObjectSemantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    return (Composite(v.BOTH, tuple([ev.value(unit, operand) for operand in operands])),)


FORMS: dict[int, Form] = {
    **forms.FORMS,
    f.CALL: _call,
    f.APPLY: _apply,
    f.SELF: _self,
    f.SUPER: _super,
    f.ELEMENT: _element,
    f.AWAIT: _await,
    f.TYPED: _typed,
    f.NARROW: _narrow,
    f.DECLARED: _declared,
    f.BUILTIN: _builtin,
    f.ARGUMENT: _argument,
    f.GUARD: _guard,
    f.HELD: _variable,
    f.INSTANCE: _instance,
    f.TYPE_OF: _type_of,
    f.EXPECTED: _expected,
    f.PASSED: _passed,
    f.RETURNED: _returned,
    f.BOTH: _both,
}
