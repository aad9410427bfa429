"""What a callee expects of an argument, which gives types to code that declares none.

In `carts.map(cart => cart.total())`, `map` declares its argument as `(item: T) => U`, and the
receiver says that `T` is `Cart`. So `cart` is a `Cart`, and `total` can be bound.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Bindings,
    Class,
    Composite,
    Function,
    Parameter,
    Value,
)
from graphy_resolvers.kits import generics, signatures
from graphy_resolvers.kits.calls import specialised
from graphy_resolvers.kits.matching import Arguments, filled_by_receiver

if TYPE_CHECKING:
    from graphy_resolvers.kits.objects import ObjectSemantics


def callback_parameter(
    ev: ObjectSemantics, callees: Value, arguments: Arguments, position: int, index: int
) -> Value:
    """The value that the callee passes as parameter `index` to its argument at `position`."""
    found = []
    for callee in callees:
        for function in ev.functions_of(callee):
            found += _passed_by(ev, function, arguments, position, index)
    return v.trimmed(v.union(found)) or UNKNOWN


def _passed_by(
    ev: ObjectSemantics, function: Function, arguments: Arguments, position: int, index: int
) -> list[Value]:
    matches = signatures.chosen(ev, function, arguments)
    if not matches or position not in matches[0].parameter_terms:
        return []
    match = matches[0]
    declared = ev.value(function.definition.unit, match.parameter_terms[position])
    if any(map(_stands_for_a_type, declared)):
        declared = ev.held(specialised(ev, function, match, arguments, declared, position))
    found = []
    for callback in generics.as_seen_by(ev, declared, function):
        passed = parameter_of(ev, callback, index)
        if passed is not None:
            unbound = function._replace(bindings=_still_open(function, passed))
            found.append(specialised(ev, unbound, match, arguments, passed, position))
    return found


def _stands_for_a_type(atom: Atom) -> bool:
    return isinstance(atom, Parameter) or (isinstance(atom, Composite) and atom.shape == v.DEFERRED)


def _still_open(function: Function, passed: Value) -> Bindings:
    """Binds to itself each type parameter that came into `passed` with the receiver's arguments.

    Inside `class Shelf<T>`, `this.items.map(...)` passes that `T`, which is not `map`'s to solve.
    """
    mentioned = {each for _, argument in function.bindings for each in generics.free(argument)}
    still_open = [each for each in generics.free(passed) if each in mentioned]
    return tuple([(each, (Parameter(each),)) for each in still_open])


def expected_argument(
    ev: ObjectSemantics, callees: Value, arguments: Arguments, position: int
) -> Value:
    """What the callee declares for one argument, judged by the arguments before it alone."""
    earlier = arguments._replace(value=lambda at: arguments.value(at) if at < position else NOTHING)
    found = []
    for callee in callees:
        for function in ev.functions_of(callee):
            for match in signatures.chosen(ev, function, earlier):
                if (term := match.parameter_terms.get(position)) is not None:
                    declared = ev.value(function.definition.unit, term)
                    found.append(specialised(ev, function, match, earlier, declared, position))
    return v.trimmed(v.union(found)) or UNKNOWN


def parameter_of(ev: ObjectSemantics, callback: Atom, index: int) -> Value | None:
    """The type of a function type's parameter. None if it has no such parameter."""
    if isinstance(callback, Composite) and callback.shape == v.CALLABLE:
        parameters = callback.parts[1:]
        return parameters[index] if index < len(parameters) else None
    if isinstance(callback, Class):
        return None
    for function in ev.functions_of(callback):
        if parameter := _parameter_at(ev, function, index):
            declared = ev.value(function.definition.unit, parameter.value)
            return generics.as_seen_by(ev, declared, function)
    return None


def _parameter_at(ev: ObjectSemantics, function: Function, index: int) -> f.Parameter | None:
    """In the function's last signature, which is the most general."""
    declared = ev.body(function.definition).signatures
    if not declared:
        return None
    for position, parameter in enumerate(declared[-1].parameters[filled_by_receiver(function) :]):
        if parameter.passing == f.RECEIVER_ONLY:
            takes_it = index == f.RECEIVER_POSITION
        elif parameter.passing == f.REST:
            takes_it = index >= position
        else:
            takes_it = parameter.passing == f.POSITIONAL and index == position
        if takes_it:
            return parameter
    return None


def declared_result(ev: ObjectSemantics, callables: Value) -> Value:
    """What a function of this type must return."""
    functions = []
    for atom in callables:
        if not isinstance(atom, Class):
            functions += ev.functions_of(atom)
    results = []
    for function in functions:
        if declared := ev.body(function.definition).signatures:
            returned = ev.value(function.definition.unit, declared[-1].result)
            results.append(generics.as_seen_by(ev, returned, function))
    return v.union(results) or UNKNOWN
