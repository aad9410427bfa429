"""The types that a method declares. In C#, each function has just one signature."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding.values import UNKNOWN, Function, Value
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.overloading import OverloadSemantics


class Types(NamedTuple):
    parameters: list[Value]
    result: Value


_IN_CYCLE = Types([], UNKNOWN)


def signature_of(ev: OverloadSemantics, function: Function) -> f.Signature:
    return ev.body(function.definition).signatures[0]


def result_of(ev: OverloadSemantics, function: Function) -> Value:
    """As it is declared, without its type arguments. Of a lambda, what its body gives."""
    return ev.value(function.definition.unit, signature_of(ev, function).result)


def types_of(ev: OverloadSemantics, function: Function) -> Types:
    """With its type arguments put in: the `Add` of a `List<Cart>` takes a `Cart`."""
    return ev.get(function.definition.memos, function.bindings, _IN_CYCLE, _types_of, ev, function)


def _types_of(ev: OverloadSemantics, function: Function) -> Types:
    unit, signature = function.definition.unit, signature_of(ev, function)
    parameters = [ev.value(unit, parameter.value) for parameter in signature.parameters]
    result = ev.value(unit, signature.result)
    if known := dict(function.bindings):
        parameters = [generics.substitute(parameter, known) for parameter in parameters]
        result = generics.substitute(result, known)
    return Types(parameters, result)
