"""Operators and conversions: those that types declare, and what the built-in ones give."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Class, Function, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE
from graphy_resolvers.languages.csharp import choice, conversions, fitting, membership, preference

_TESTS = ("==", "!=", "<", ">", "<=", ">=", "!")
_PROMOTED = tuple(
    f"System.{name}"
    for name in ("Decimal", "Double", "Single", "UInt64", "Int64", "UIntPtr", "IntPtr", "UInt32")
)


def declared(ev: OverloadSemantics, name: str, operands: Sequence[Value]) -> Value:
    values = [conversions.present(ev, each) for each in operands]
    holders = [
        Class(e.definition, e.bindings)
        for value in values
        for e in value
        if isinstance(e, Instance)
    ]
    found = {
        e.definition: e
        for holder in holders
        for e in membership.declared(ev, holder, name)
        if isinstance(e, Function)
    }
    arguments = [fitting.Argument.of(each) for each in values]
    fits = [fit for each in found.values() if (fit := fitting.fit(ev, each, arguments, ()))]
    best = preference.best(ev, fits, arguments)
    doubt = (
        UNKNOWN
        if best and not any(each.is_sure for each in best) and name.endswith("quality")
        else NOTHING
    )
    return (*[each.function for each in best], *doubt)


def computed(ev: OverloadSemantics, sign: str, chosen: Value, operands: Sequence[Value]) -> Value:
    if functions := tuple([each for each in chosen if isinstance(each, Function)]):
        return calls.result(ev, functions, calls.Arguments.of())
    if sign in _TESTS:
        return ev.builtin(c.BOOLEAN)
    values = [
        conversions.present(ev, each)
        for each in (operands[:1] if sign[:2] in ("<<", ">>") else operands)
    ]
    paths = [path_in_prelude(value[0]) if len(value) == 1 else "" for value in values]
    if sign == "+" and c.STRING in paths:
        return ev.builtin(c.STRING)
    if sign in ("++", "--") or paths[0] in (c.BOOLEAN, c.POINTER):
        return conversions.opened(operands[0])
    if all(path in conversions.NUMBERS for path in paths):
        return ev.builtin(next((path for path in _PROMOTED if path in paths), c.INT))
    enums = [
        each
        for value in values
        for each in value
        if isinstance(each, Instance) and each.definition.fact.kind == "enum"
    ]
    return tuple(enums[:1]) if enums and (sign != "-" or len(enums) == 1) else UNKNOWN


def converting(ev: OverloadSemantics, wanted: Value, given: Value, is_cast: bool) -> Value:
    if (
        len(wanted) != 1
        or len(given) != 1
        or not any(
            isinstance(e, Instance) and not e.definition.unit.is_prelude
            for e in conversions.present(ev, (*wanted, *given))
        )
    ):
        return NOTHING
    if not is_cast and conversions.conversion(ev, wanted[0], given[0]) != CONVERTED:
        return NOTHING
    if (
        is_cast
        and min(conversions.standard(ev, wanted, given), conversions.standard(ev, given, wanted))
        < MAYBE
    ):
        return NOTHING
    return tuple(conversions.operators(ev, wanted[0], given[0], is_cast))


def converting_arguments(ev: OverloadSemantics, unit: Unit, call: int) -> Value:
    chosen = unit.term(call, f.Special)
    data, operands = chosen.data, chosen.operands
    (_, shape), fits = data, choice.choice(ev, unit, data, operands).fits
    if len(fits) != 1:
        return NOTHING
    triples = zip(fits[0].wanted[-len(shape) :], shape, operands[3:], strict=False)
    plain = [
        (wanted, term)
        for wanted, (_, _, kind), term in triples
        if kind in (c.PLAIN, c.ZERO, c.SMALL, c.LARGE, c.INTERPOLATED)
    ]
    return v.union([converting(ev, wanted, ev.value(unit, term), False) for wanted, term in plain])
