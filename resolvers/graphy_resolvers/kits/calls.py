"""What a call returns.

For `def first(items: list[T]) -> T` and `first(carts)`, there are three steps: `signatures` chooses
the signature, `unify` finds that `T` is `Cart`, and that is put into the declared result.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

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
from graphy_resolvers.kits import generics, signatures, unify
from graphy_resolvers.kits.matching import Arguments, Match

if TYPE_CHECKING:
    from graphy_resolvers.kits.generics import Solution
    from graphy_resolvers.kits.objects import ObjectSemantics


def result(ev: ObjectSemantics, callees: Value, arguments: Arguments) -> Value:
    return v.union([ev.call_result(atom, arguments) for atom in callees])


def result_by_signature(ev: ObjectSemantics, callee: Atom, arguments: Arguments) -> Value:
    if isinstance(callee, Function):
        return function_result(ev, callee, arguments)
    if isinstance(callee, Class):
        return (_constructed(ev, callee, arguments),)
    if isinstance(callee, Parameter) and callee.is_class:
        return (Parameter(callee.definition),)
    if isinstance(callee, Composite) and callee.shape == v.CALLABLE:
        return _callable_result(ev, callee, arguments)
    if isinstance(callee, External):
        return _external_result(callee)
    results = [function_result(ev, each, arguments) for each in ev.functions_of(callee)]
    return v.union(results) or UNKNOWN


def functions_by_member(ev: ObjectSemantics, callee: Atom) -> list[Function]:
    """The functions whose signatures describe a call of this atom."""
    if isinstance(callee, Function):
        return [callee]
    method = ev.call_method_name
    if isinstance(callee, Class):
        found = ev.constructors(callee)[-1:]
    elif isinstance(callee, Instance):
        found = ev.held(ev.member((callee,), method))
    elif isinstance(callee, Parameter):
        found = generics.bound(ev, callee) + ev.held(ev.member((callee,), method))
    elif isinstance(callee, Composite) and callee.shape == v.BOTH:
        found = ev.held(ev.member((callee,), method)) + v.union(callee.parts)
    else:
        return []
    return [each for each in found if isinstance(each, Function)]


def function_result(ev: ObjectSemantics, function: Function, arguments: Arguments) -> Value:
    if (plain := _plain_result(ev, function)) is not None:
        return plain
    results = []
    for match in signatures.chosen(ev, function, arguments):
        declared = ev.value(function.definition.unit, match.signature.result)
        results.append(specialised(ev, function, match, arguments, declared, arguments.size))
    return v.union(results) if results else UNKNOWN


def _plain_result(ev: ObjectSemantics, function: Function) -> Value | None:
    """Most functions have one signature and no type to solve, so their arguments do not matter."""
    declared = ev.body(function.definition).signatures
    if len(declared) != 1 or declared[0].type_parameters:
        return None
    result = ev.value(function.definition.unit, declared[0].result)
    if generics.is_open(result):
        return None
    if function.bindings or function.receiver:
        return generics.substitute(result, dict(function.bindings), function.receiver)
    return v.union((result,))


def specialised(
    ev: ObjectSemantics,
    function: Function,
    match: Match,
    arguments: Arguments,
    declared: Value,
    callbacks_before: int,
) -> Value:
    """A type from the signature, with the receiver and the call's type arguments put in.

    Of the callbacks among the arguments, only those before `callbacks_before` are consulted.
    """
    known = dict(function.bindings)
    own = generics.listed(ev, function.definition.unit, match.signature.type_parameters)
    unsolved = [
        parameter
        for parameter in generics.free(declared)
        if (parameter not in known or parameter in own) and not parameter.fact.flags & f.INFERRED
    ]
    if own and generics.captures(declared):
        unsolved += own
    if unsolved:
        solution = ev.solve(function, match, arguments, callbacks_before)
        for parameter in unsolved:
            if parameter in solution:
                known[parameter] = solution[parameter]
            elif not _stays_generic(declared):
                known[parameter] = generics.substitute(generics.fallback(ev, parameter), solution)
    if not known and not function.receiver:
        return declared
    return generics.substitute(declared, known, function.receiver)


def _stays_generic(value: Value) -> bool:
    """A decorator factory's `Callable[[F], F]` is solved by the call after this one."""
    return len(value) == 1 and isinstance(value[0], Composite) and value[0].shape == v.CALLABLE


def _constructed(ev: ObjectSemantics, cls: Class, arguments: Arguments) -> Instance:
    """`Box(cart)` is a `Box[Cart]`, if the constructor takes a `T`."""
    own = generics.parameters(ev, cls.definition)
    if not own or cls.bindings:
        return Instance(cls.definition, cls.bindings, cls.mode)
    solution: Solution = {}
    unsolved = cls._replace(bindings=generics.identity(ev, cls.definition))
    for constructor in ev.functions_of(unsolved):
        if matches := signatures.chosen(ev, constructor, arguments):
            solution = ev.solve(constructor, matches[0], arguments, arguments.size)
    bindings = [(each, solution.get(each) or generics.fallback(ev, each)) for each in own]
    return Instance(cls.definition, tuple(bindings), cls.mode)


def _callable_result(ev: ObjectSemantics, callee: Composite, arguments: Arguments) -> Value:
    returned, *parameters = callee.parts
    solution: Solution = {}
    if generics.is_open(returned):
        for position, declared in enumerate(parameters[: arguments.positional]):
            unify.solve(ev, declared, arguments.value(position), solution)
    return generics.substitute(returned, solution)


def _external_result(callee: External) -> Value:
    """By convention a capitalised name is a class. This only ever names a label, never an edge."""
    if callee.is_instance or callee.is_opaque:
        return UNKNOWN
    name = callee.literal.rpartition(".")[2]
    return (callee._replace(is_instance=True),) if name[:1].isupper() else UNKNOWN
