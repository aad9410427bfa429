"""What each form of term in `facts` evaluates to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from graphy_producers import facts as f
from graphy_resolvers.binding import modules, scoping
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Atom, Class, Composite, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls, generics, narrowing, overloads

if TYPE_CHECKING:
    from graphy_resolvers.binding.evaluator import Evaluator

Operands = Sequence[int]


def _name(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    return ev.get(unit.lookups, name, NOTHING, modules.name_in_file, ev, unit, name)


def _global(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    return modules.global_name(ev, unit, name)


def _defined(ev: Evaluator, unit: Unit, index: int, key: str, operands: Operands) -> Value:
    return ev.named(ev.definition(unit, key))


def _import(ev: Evaluator, unit: Unit, index: int, specifier: str, operands: Operands) -> Value:
    return modules.targeted(ev.link(unit, specifier))


def _member(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    (base,) = operands
    value = ev.value(unit, base)
    if len(value) == 1 and isinstance(value[0], v.ModuleValue):
        return modules.member(ev, value[0].key, name, unit) or ev.member(value, name)
    return ev.rules.select(ev, unit, value, name) if ev.rules.select else ev.member(value, name)


def _call(ev: Evaluator, unit: Unit, index: int, keywords: tuple[str, ...], operands: Operands) -> Value:
    callee, *arguments = operands
    return v.trimmed(calls.result(ev, ev.value(unit, callee), calls.Arguments.at(ev, unit, arguments, keywords)))


def _apply(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    base, *rest = operands
    bases = ev.value(unit, base)
    if not v.is_known(bases):
        return bases and UNKNOWN
    arguments = [ev.value(unit, operand) for operand in rest]
    results = []
    for atom in bases:
        result = ev.rules.subscript(ev, atom, arguments)
        results.append(generics.apply(ev, atom, arguments) if result is None else result)
    return v.trimmed(v.union(results))


def _self(ev: Evaluator, unit: Unit, index: int, key: str, operands: Operands) -> Value:
    definition = ev.definition(unit, key)
    return (Class(definition, generics.identity(ev, definition), v.RECEIVER),)


def _super(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    receivers, starts = (ev.value(unit, operand) for operand in operands)
    supers: list[Atom] = []
    for start in starts:
        if isinstance(start, Class):
            known = [atom for atom in receivers if isinstance(atom, (Class, Instance))]
            supers += [v.Super(start.definition, atom) for atom in known or [Instance(start.definition)]]
    return tuple(supers) or UNKNOWN


def _element(ev: Evaluator, unit: Unit, index: int, position: int | None, operands: Operands) -> Value:
    (container,) = operands
    return v.union([ev.rules.element(ev, atom, position) for atom in ev.value(unit, container)])


def _await(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (awaitable,) = operands
    return v.union([ev.rules.awaited(ev, atom) for atom in ev.value(unit, awaitable)])


def _join(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    # An arm that comes round a loop to this join sees the arms before it.
    entry, value = unit.values[index], NOTHING
    for operand in operands:
        entry.answer = value = v.distinct([*value, *ev.denoted(unit, operand)])
    return value


def _typed(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (annotation,) = operands
    return ev.instances(ev.value(unit, annotation))


def _narrow(ev: Evaluator, unit: Unit, index: int, held: bool, operands: Operands) -> Value:
    subject, test = operands
    if unit.terms[test][0] == f.SPECIAL:
        for atom in ev.value(unit, test):
            if isinstance(atom, Composite) and atom.shape == v.SPLIT:
                if_held, if_failed = atom.parts
                return if_held if held else if_failed
    proven = narrowing.proven(ev, unit, test)
    return ev.denoted(unit, subject) if proven is None else narrowing.narrow(ev, ev.value(unit, subject), proven, held)


def _declared(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    declared, assigned = operands
    return narrowing.after_assignment(ev, unit, declared, ev.value(unit, assigned))


def _builtin(ev: Evaluator, unit: Unit, index: int, path: str, operands: Operands) -> Value:
    return ev.builtin(path, *[v.trimmed(ev.value(unit, operand), v.MAX_NESTING - 1) for operand in operands])


def _tuple(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    return v.trimmed((Composite(v.TUPLE, tuple([ev.value(unit, operand) for operand in operands])),))


def _literal(ev: Evaluator, unit: Unit, index: int, value: str | int, operands: Operands) -> Value:
    return (v.Literal(value),)


def _argument(ev: Evaluator, unit: Unit, index: int, positions: tuple[int, int], operands: Operands) -> Value:
    (call,) = operands
    _, keywords, callee, *arguments = unit.terms[call]
    callees = ev.value(unit, callee)
    return calls.callback_parameter(ev, callees, calls.Arguments.at(ev, unit, arguments, keywords), *positions)


def _star(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    module, fallback = operands
    return modules.starred(ev, ev.value(unit, module), name) or ev.denoted(unit, fallback)


def _guard(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (proven,) = operands
    return (Composite(v.GUARD, (ev.value(unit, proven),)),)


def _first(ev: Evaluator, unit: Unit, index: int, unread_counts: bool, operands: Operands) -> Value:
    _, value = scoping.first(ev, unit, operands, unread_counts)
    return value


def _chosen(ev: Evaluator, unit: Unit, index: int, keywords: tuple[str, ...], operands: Operands) -> Value:
    candidates, *arguments = operands
    return overloads.chosen(ev, unit, ev.denoted(unit, candidates), calls.Arguments.at(ev, unit, arguments, keywords))


def _variable(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (initial,) = operands
    value = ev.value(unit, initial)
    return v.distinct([atom._replace(mode=v.OPEN) if isinstance(atom, Instance) else atom for atom in value])


def _instance(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    name, *rest = operands
    types = ev.value(unit, name)
    if rest and v.is_known(types):
        arguments = [v.type_of(ev.value(unit, operand)) for operand in rest]
        types = v.union([generics.apply(ev, atom, arguments) for atom in types])
    return v.trimmed(ev.instances(types)) if rest else ev.instances(types)


def _type_of(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (value,) = operands
    return v.type_of(ev.value(unit, value))


def _expected(ev: Evaluator, unit: Unit, index: int, position: int, operands: Operands) -> Value:
    (call,) = operands
    _, keywords, callee, *arguments = unit.terms[call]
    return calls.expected_argument(
        ev, ev.value(unit, callee), calls.Arguments.at(ev, unit, arguments, keywords), position
    )


def _passed(ev: Evaluator, unit: Unit, index: int, position: int, operands: Operands) -> Value:
    (function,) = operands
    return v.union([calls.parameter_of(ev, atom, position) or () for atom in ev.value(unit, function)]) or UNKNOWN


def _returned(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (function,) = operands
    return calls.declared_result(ev, ev.value(unit, function))


def _both(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    return (Composite(v.BOTH, tuple([ev.value(unit, operand) for operand in operands])),)


def _special(ev: Evaluator, unit: Unit, index: int, payload: tuple[str, Any], operands: Operands) -> Value:
    operation, data = payload
    value = ev.rules.special(ev, unit, operation, data, operands)
    return UNKNOWN if value is None else value


FORMS: dict[int, Callable[[Evaluator, Unit, int, Any, Operands], Value]] = {
    f.NAME: _name,
    f.GLOBAL: _global,
    f.DEFINED: _defined,
    f.IMPORT: _import,
    f.MEMBER: _member,
    f.CALL: _call,
    f.APPLY: _apply,
    f.SELF: _self,
    f.SUPER: _super,
    f.ELEMENT: _element,
    f.AWAIT: _await,
    f.JOIN: _join,
    f.TYPED: _typed,
    f.NARROW: _narrow,
    f.DECLARED: _declared,
    f.BUILTIN: _builtin,
    f.TUPLE: _tuple,
    f.LITERAL: _literal,
    f.ARGUMENT: _argument,
    f.STAR: _star,
    f.GUARD: _guard,
    f.SPECIAL: _special,
    f.FIRST: _first,
    f.CHOSEN: _chosen,
    f.HELD: _variable,
    f.INSTANCE: _instance,
    f.TYPE_OF: _type_of,
    f.EXPECTED: _expected,
    f.PASSED: _passed,
    f.RETURNED: _returned,
    f.BOTH: _both,
}
