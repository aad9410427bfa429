"""Solves type parameters by laying a declared type over the value that was passed for it.

`dict[K, list[V]]` over a `dict[str, list[Cart]]` gives `K = str` and `V = Cart`. A parameter that
is met twice becomes the union of both. What does not line up is passed over: nothing is an error.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    Atom,
    Bindings,
    Class,
    Composite,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.matching import ANY_ARGUMENTS, Arguments, Match

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.generics import Solution
    from graphy_resolvers.kits.objects import ObjectSemantics

_MAX_DEPTH = 5  # of the declared type's structure


def solve_call(
    ev: ObjectSemantics,
    function: Function,
    match: Match,
    arguments: Arguments,
    callbacks_before: int,
) -> Solution:
    """A call's type arguments: as written, else from its arguments, else from its context."""
    unit = function.definition.unit
    solution: Solution = {}
    # Solving may ask what a method of the receiver returns, with ANY_ARGUMENTS. That question must
    # not solve the receiver again.
    if function.receiver and match.receiver_term != f.NO_TERM and arguments is not ANY_ARGUMENTS:
        solve(ev, ev.value(unit, match.receiver_term), (function.receiver,), solution)
    for position, term in match.parameter_terms.items():
        if position >= callbacks_before and position in arguments.callbacks:
            continue  # its result may depend on the very parameter that is being asked for
        declared = ev.value(unit, term)
        if function.definition.fact.flags & f.CONSTRUCTOR:
            declared = generics.substitute(declared, dict(function.bindings))
        if generics.is_open(declared) or generics.captures(declared):
            solve(ev, declared, arguments.value(position), solution)
    if not arguments.types and not arguments.expected:
        return solution
    own = generics.listed(ev, unit, match.signature.type_parameters)
    solution.update(zip(own, arguments.types, strict=False))
    is_for_an_argument = callbacks_before < arguments.size
    if arguments.expected and is_for_an_argument and any(each not in solution for each in own):
        by_context: Solution = {}
        solve(ev, ev.value(unit, match.signature.result), arguments.expected(), by_context)
        return by_context | solution
    return solution


def solve(
    ev: ObjectSemantics, declared: Value, given: Value, solution: Solution, depth: int = _MAX_DEPTH
) -> None:
    """Adds to the solution what `given` tells of the type parameters in `declared`."""
    if depth <= 0 or not given:
        return
    bare = [atom for atom in declared if isinstance(atom, Parameter) and not atom.is_class]
    shaped = [atom for atom in declared if atom not in bare]
    for atom in given:
        # Of `T | list[T]`, a list goes to the second arm and anything else to the first.
        is_taken = False
        for wanted in shaped:
            is_taken |= _unify(ev, wanted, atom, solution, depth - 1)
        if bare and not is_taken:
            _add(solution, bare[0].definition, (atom,))


def _add(solution: Solution, parameter: Def, value: Value) -> None:
    solution[parameter] = v.union([solution.get(parameter, NOTHING), value])


def _unify(ev: ObjectSemantics, wanted: Atom, given: Atom, solution: Solution, depth: int) -> bool:
    """Lays one arm over another, and says whether they have the same shape."""
    if isinstance(wanted, Parameter):  # as in `type[T]`
        _add(solution, wanted.definition, ev.instances((given,)))
        return isinstance(given, Class)
    if isinstance(given, Parameter) and not given.is_class:
        if depth <= 0:
            return False
        bounds = generics.bound(ev, given)
        return any(_unify(ev, wanted, bound, solution, depth - 1) for bound in bounds)
    if isinstance(wanted, Function):
        return _unify_callable(ev, wanted, given, solution, depth)
    if isinstance(wanted, Composite):
        return _unify_composite(ev, wanted, given, solution, depth)
    if isinstance(wanted, (Class, Instance)):
        return _unify_object(ev, wanted, given, solution, depth)
    return False


def _unify_composite(
    ev: ObjectSemantics, wanted: Composite, given: Atom, solution: Solution, depth: int
) -> bool:
    if wanted.shape == v.CALLABLE:
        return _unify_callable(ev, wanted, given, solution, depth)
    if wanted.shape == v.BOTH:
        # A list, since each part may add to the solution.
        fitting = [_unify(ev, part, given, solution, depth) for part in v.union(wanted.parts)]
        return any(fitting)
    if not isinstance(given, Composite) or given.shape != wanted.shape:
        return False
    for part, given_part in zip(wanted.parts, given.parts, strict=False):
        solve(ev, part, given_part, solution, depth)
    return True


def _unify_callable(
    ev: ObjectSemantics, wanted: Function | Composite, given: Atom, solution: Solution, depth: int
) -> bool:
    """`(item: T) => U` over `cart => cart.owner` gives `U = User`. Only results are compared."""
    if not isinstance(given, (Function, Class, Composite)) and not ev.functions_of(given):
        return False
    if isinstance(wanted, Composite):
        declared = wanted.parts[0]
    elif signatures := ev.body(wanted.definition).signatures:
        returned = ev.value(wanted.definition.unit, signatures[-1].result)
        declared = generics.as_seen_by(ev, v.union([returned]), wanted)
    else:
        return True
    if generics.is_open(declared):
        solve(ev, declared, v.union([ev.call_result(given, ANY_ARGUMENTS)]), solution, depth)
    return True


def _unify_object(
    ev: ObjectSemantics, wanted: Class | Instance, given: Atom, solution: Solution, depth: int
) -> bool:
    """`Iterable[T]` over a `list[Cart]` gives `T = Cart`, by way of the list's ancestors."""
    is_function = ev.is_function_value(given)
    if is_function and isinstance(wanted, Instance) and ev.may_be_function_type(wanted):
        functions = ev.functions_of(wanted)
        return bool(functions) and _unify_callable(ev, functions[-1], given, solution, depth)
    if isinstance(given, Class) and isinstance(wanted, Instance) and (made := ev.made_by(wanted)):
        solve(ev, made, ev.instances((given,)), solution, depth)
        return True
    if isinstance(given, Composite) and given.shape == v.BOTH:
        return any(_unify(ev, wanted, part, solution, depth) for part in v.union(given.parts))
    actual = given if isinstance(given, (Class, Instance)) else ev.as_object(given)
    if not isinstance(actual, (Class, Instance)) or type(actual) is not type(wanted):
        return False
    if ancestor := members.ancestor(ev, actual.definition, wanted.definition):
        bindings = actual.bindings
        if ancestor.definition is not actual.definition:
            bindings = generics.rebound(ancestor.bindings, dict(bindings))
        _solve_bindings(ev, wanted.bindings, bindings, solution, depth)
        return True
    if wanted.definition.fact.flags & f.STRUCTURAL and depth > 0:
        return _unify_structure(ev, wanted, actual, solution, depth)
    return False


def _unify_structure(
    ev: ObjectSemantics,
    wanted: Class | Instance,
    given: Class | Instance,
    solution: Solution,
    depth: int,
) -> bool:
    """`interface Box<T> { item: T }` over `{ item: cart }` gives `T = Cart`, member by member."""
    if wider := members.ancestor(ev, wanted.definition, given.definition):
        declared = generics.rebound(wider.bindings, dict(wanted.bindings))
        _solve_bindings(ev, declared, given.bindings, solution, depth)
        return True
    listed, other = wanted.definition, given.definition
    if not given.definition.id:
        # An object literal lists all its members, while an interface may inherit most of its own.
        listed, other = other, listed
    names = ev.names(listed.unit, listed.key)
    shared = [name for name in names if members.find(ev, other, name).owner]
    for name in shared:
        member = ev.held(ev.member((wanted,), name))
        solve(ev, member, ev.held(ev.member((given,), name)), solution, depth)
    return bool(shared)


def _solve_bindings(
    ev: ObjectSemantics, declared: Bindings, given: Bindings, solution: Solution, depth: int
) -> None:
    arguments = dict(given)
    for parameter, value in declared:
        solve(ev, value, arguments.get(parameter, NOTHING), solution, depth)
