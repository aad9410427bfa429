"""Solves type parameters by laying a declared type over the value that was passed for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import graphy_resolvers.kits.calls as calls  # it imports this module too
from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.kits import generics, members

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.calls import Solution
    from graphy_resolvers.kits.objects import ObjectSemantics

_MAX_DEPTH = 5  # of the declared type's structure


def solve(
    ev: ObjectSemantics, declared: Value, given: Value, solution: Solution, depth: int = _MAX_DEPTH
) -> None:
    if depth <= 0 or not given:
        return
    bare = [atom for atom in declared if isinstance(atom, Parameter) and not atom.is_class]
    shaped = [atom for atom in declared if atom not in bare]
    for atom in given:
        # Of `T | list[T]`, a list goes to the second arm and anything else to the first.
        if not [
            wanted for wanted in shaped if _unify_shaped(ev, wanted, atom, solution, depth - 1)
        ]:
            for parameter in bare[:1]:
                _add(solution, parameter.definition, (atom,))


def _add(solution: Solution, parameter: Def, value: Value) -> None:
    solution[parameter] = v.union([solution.get(parameter, ()), value])


def _unify_shaped(
    ev: ObjectSemantics, wanted: Atom, given: Atom, solution: Solution, depth: int
) -> bool:
    if isinstance(wanted, Parameter):
        _add(solution, wanted.definition, ev.instances((given,)))
        return isinstance(given, Class)
    if isinstance(given, Parameter) and not given.is_class:
        return depth > 0 and any(
            _unify_shaped(ev, wanted, a, solution, depth - 1) for a in generics.bound(ev, given)
        )
    if isinstance(wanted, Function) or (
        isinstance(wanted, Composite) and wanted.shape == v.CALLABLE
    ):
        return _unify_callable(ev, wanted, given, solution, depth)
    if isinstance(wanted, Composite):
        if wanted.shape == v.BOTH:
            return (
                sum(
                    _unify_shaped(ev, atom, given, solution, depth)
                    for atom in v.union(wanted.parts)
                )
                > 0
            )
        if not isinstance(given, Composite) or given.shape != wanted.shape:
            return False
        for part, given_part in zip(wanted.parts, given.parts, strict=False):
            solve(ev, part, given_part, solution, depth)
        return True
    if not isinstance(wanted, Class | Instance):
        return False
    is_function = ev.is_function_value(given)
    if isinstance(wanted, Instance) and is_function and ev.may_be_function_type(wanted):
        return any(
            _unify_callable(ev, each, given, solution, depth)
            for each in ev.functions_of(wanted)[-1:]
        )
    if isinstance(given, Composite) and given.shape == v.BOTH:
        return any(
            _unify_shaped(ev, wanted, atom, solution, depth) for atom in v.union(given.parts)
        )
    actual = given if isinstance(given, Class | Instance) else ev.as_object(given)
    if not isinstance(actual, Class | Instance) or type(actual) is not type(wanted):
        return False
    common = members.ancestor(ev, actual.definition, wanted.definition)
    if common:
        own = actual.definition is common.definition
        arguments = dict(
            actual.bindings if own else generics.rebound(common.bindings, dict(actual.bindings))
        )
        for parameter, value in wanted.bindings:
            solve(ev, value, arguments.get(parameter, ()), solution, depth)
        return True
    if not wanted.definition.fact.flags & f.STRUCTURAL or depth <= 0:
        return False
    if wider := members.ancestor(ev, wanted.definition, actual.definition):
        arguments = dict(actual.bindings)
        for parameter, value in generics.rebound(wider.bindings, dict(wanted.bindings)):
            solve(ev, value, arguments.get(parameter, ()), solution, depth)
        return True
    # An object literal has few members, and may be given for an interface that inherits most of its own.
    listed, other = (wanted.definition, actual.definition)[:: 1 if actual.definition.id else -1]
    names = [
        name for name in ev.names(listed.unit, listed.key) if members.find(ev, other, name).owner
    ]
    for name in names:
        solve(
            ev,
            ev.held(ev.member((wanted,), name)),
            ev.held(ev.member((actual,), name)),
            solution,
            depth,
        )
    return bool(names)


def _unify_callable(
    ev: ObjectSemantics, wanted: Atom, given: Atom, solution: Solution, depth: int
) -> bool:
    if not isinstance(given, Function | Class | Composite) and not ev.functions_of(given):
        return False
    if isinstance(wanted, Function):
        results = [each.result for each in ev.body(wanted.definition).signatures[-1:]]
        declared = generics.as_seen_by(
            ev, v.union([ev.value(wanted.definition.unit, t) for t in results]), wanted
        )
    else:
        declared = wanted.parts[0] if isinstance(wanted, Composite) else ()
    if next(generics.free(declared), None):
        solve(ev, declared, calls.result(ev, (given,), calls.ANY_ARGUMENTS), solution, depth)
    return True
