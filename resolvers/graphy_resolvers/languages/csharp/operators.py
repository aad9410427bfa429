"""Operators and conversions: those that types declare, and what the built-in ones give."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import ArgumentKind
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Class, Function, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE
from graphy_resolvers.languages.csharp import (
    choice,
    conversions,
    fitting,
    membership,
    numbers,
    preference,
    types,
)
from graphy_resolvers.languages.csharp.arguments import Argument

_TESTS = ("==", "!=", "<", ">", "<=", ">=", "!")
_SHIFTS = ("<<", ">>", ">>>")
_CONVERTIBLE = (
    ArgumentKind.PLAIN,
    ArgumentKind.ZERO,
    ArgumentKind.SMALL,
    ArgumentKind.LARGE,
    ArgumentKind.INTERPOLATED,
)


def declared(ev: OverloadSemantics, unit: Unit, term: t.Operator) -> Value:
    """`price + tax` may run an `operator +` of either's type."""
    operands = [types.not_null(ev, ev.value(unit, operand)) for operand in term.operands]
    holders = [
        Class(atom.definition, atom.bindings)
        for operand in operands
        for atom in operand
        if isinstance(atom, Instance)
    ]
    candidates = {
        member.definition: member
        for holder in holders
        for member in membership.declared(ev, holder, term.name)
        if isinstance(member, Function)
    }
    arguments = [Argument.of(operand) for operand in operands]
    best = preference.best(ev, fitting.fits(ev, candidates.values(), arguments), arguments)
    functions = tuple([fit.function for fit in best])
    is_in_doubt = best and not any(fit.is_sure for fit in best)
    if is_in_doubt and term.name in ("op_Equality", "op_Inequality"):
        return (*functions, *UNKNOWN)  # any two objects can be compared without one
    return functions


def result(ev: OverloadSemantics, unit: Unit, term: t.Operation) -> Value:
    functions = tuple(
        [atom for atom in ev.value(unit, term.operator) if isinstance(atom, Function)]
    )
    operands = [ev.value(unit, operand) for operand in term.operands]
    if functions:
        return calls.result(ev, functions, Arguments.of())
    if term.sign in _TESTS:
        return ev.builtin(c.BOOLEAN)
    return _built_in_result(ev, term.sign, operands[:1] if term.sign in _SHIFTS else operands)


def _built_in_result(ev: OverloadSemantics, sign: str, operands: list[Value]) -> Value:
    values = [types.not_null(ev, operand) for operand in operands]
    paths = [path_in_prelude(value[0]) if len(value) == 1 else "" for value in values]
    if sign == "+" and c.STRING in paths:
        return ev.builtin(c.STRING)
    if sign in ("++", "--") or paths[0] in (c.BOOLEAN, c.POINTER):
        return types.opened(operands[0])
    if all(path in numbers.ALL for path in paths):
        return ev.builtin(numbers.promoted(paths))
    enums = [atom for value in values for atom in value if types.is_enum(atom)]
    is_difference = sign == "-" and len(enums) > 1  # which is a number
    return (enums[0],) if enums and not is_difference else UNKNOWN


def conversion(ev: OverloadSemantics, unit: Unit, term: t.Conversion) -> Value:
    return _converting(ev, ev.value(unit, term.wanted), ev.value(unit, term.given), term.is_cast)


def argument_conversions(ev: OverloadSemantics, unit: Unit, term: t.ArgumentConversions) -> Value:
    call = unit.term(term.overload, t.Overload)
    fits = choice.choose(ev, unit, call).fits
    if len(fits) != 1:
        return NOTHING
    wanted = fits[0].wanted[-len(call.arguments) :]  # without an extension's receiver
    found = [
        _converting(ev, target, ev.value(unit, argument.value), is_cast=False)
        for target, argument in zip(wanted, call.arguments, strict=False)
        if argument.kind in _CONVERTIBLE
    ]
    return v.union(found)


def _converting(ev: OverloadSemantics, wanted: Value, given: Value, is_cast: bool) -> Value:
    """The declared operators that run, if no built-in conversion will do."""
    if len(wanted) != 1 or len(given) != 1:
        return NOTHING
    if not any(map(types.has_source, types.not_null(ev, (*wanted, *given)))):
        return NOTHING
    if is_cast:
        upward = conversions.standard(ev, wanted, given)
        downward = conversions.standard(ev, given, wanted)
        if min(upward, downward) < MAYBE:
            return NOTHING
    elif conversions.conversion(ev, wanted[0], given[0]) != CONVERTED:
        return NOTHING
    return tuple(conversions.declared_operators(ev, wanted[0], given[0], is_cast))
