"""The type arguments of a call of a generic method.

For `<T, R> List<R> map(List<T> items, Function<T, R> f)` and `map(carts, Cart::total)`, the plain
argument says that `T` is `Cart`. Then the context may say more, as `List<Price> prices = ...`
does. Last come the arguments that needed those answers: given a `Cart`, `total` says what `R` is.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Class, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import descent, expectations, generics, members, overloads, unify
from graphy_resolvers.kits.generics import Solution
from graphy_resolvers.kits.matching import Arguments, Match
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.java import conversions, functional, primitives, references

# The forms of a lambda's parameter whose type is not written.
_UNTYPED = (f.CallbackParameter, f.Passed, f.Unknown)


class _Argument(NamedTuple):
    position: int
    declared: Value
    given: Value


def solve(
    ev: OverloadSemantics,
    function: Function,
    match: Match,
    arguments: Arguments,
    callbacks_before: int,
) -> Solution:
    unit = function.definition.unit
    sought = generics.listed(ev, unit, match.signature.type_parameters)
    if arguments.types:
        return dict(zip(sought, arguments.types, strict=False))
    is_diamond = function.definition.fact.flags & f.CONSTRUCTOR and not function.bindings
    if is_diamond and (cls := ev.parent(function.definition)):
        sought += generics.parameters(ev, cls)
    inference = _Inference(ev, sought, dict(function.bindings))
    telling = inference.from_arguments(unit, match, arguments)
    # The context of a plain call may be an overload that waits for its result.
    if arguments.expected and (callbacks_before < arguments.size or arguments.is_in_context):
        result = ev.value(unit, match.signature.result)
        inference.by_context |= _required_by(ev, result, arguments.expected())
    for position, declared, given in telling:
        if position in arguments.callbacks:
            # A later lambda's result may depend on the very parameter that is asked for.
            if position < callbacks_before:
                inference.add(declared, given)
        elif _is_function(given):
            inference.from_reference(declared, given)
        elif not _is_complete(given):
            read_again = arguments.in_context(position, inference.so_far(declared))
            if read_again:
                inference.add(declared, read_again)
    return inference.finished()


class _Inference:
    def __init__(self, ev: OverloadSemantics, sought: list[Def], known: Solution) -> None:
        self.ev = ev
        self.sought = sought
        self.known = known  # the type arguments of the receiver
        self.by_arguments: Solution = {}
        self.by_context: Solution = {}  # only upper bounds, so an argument says more

    def add(self, declared: Value, given: Value) -> None:
        unify.solve(self.ev, declared, primitives.boxed(self.ev, given), self.by_arguments)

    def from_arguments(self, unit: Unit, match: Match, arguments: Arguments) -> list[_Argument]:
        """Takes what each says by itself. Gives those whose type mentions a sought parameter."""
        telling = []
        for position, term in match.parameter_terms.items():
            declared = self.ev.value(unit, term)
            if not any(parameter in self.sought for parameter in generics.free(declared)):
                continue
            given = arguments.value(position)
            if position == match.rest_start == arguments.size - 1:  # an array may be all the rest
                given = v.union(
                    [conversions.array_items(self.ev, atom) or (atom,) for atom in given]
                )
            if _is_function(given):
                self._from_parameters(declared, given)
            else:
                self.add(declared, given)
            telling.append(_Argument(position, declared, given))
        return telling

    def _from_parameters(self, declared: Value, given: Value) -> None:
        """Those of a lambda that writes their types, or of a method that has no overloads."""
        if len(given) != 1 or not isinstance(given[0], Function):
            return
        taken = _parameter_types(self.ev, given[0])
        if taken is None:
            return
        passed = functional.passed_to(self.ev, declared)
        if len(passed) != len(taken):
            return
        solved: Solution = {}
        for generic, written in zip(passed, taken, strict=True):
            if _is_complete(written):
                unify.solve(self.ev, generic, primitives.boxed(self.ev, written), solved)
        self.by_context |= solved

    def from_reference(self, declared: Value, given: Value) -> None:
        passed = [self.so_far(each) for each in functional.passed_to(self.ev, declared)]
        referents = references.fitting(self.ev, given, passed) or given
        results = [references.result_of(self.ev, referent, passed) for referent in referents]
        self.add(expectations.declared_result(self.ev, declared), v.union(results))

    def _solution(self) -> Solution:
        found = {
            parameter: value
            for parameter, value in self.by_context.items()
            if parameter in self.sought and v.is_known(value)
        }
        for parameter, value in self.by_arguments.items():
            if parameter in self.sought and (v.is_known(value) or parameter not in found):
                common = _common(self.ev, value)
                found[parameter] = _completed(self.ev, common, found.get(parameter, ()))
        return found

    def so_far(self, declared: Value) -> Value:
        unsolved = dict.fromkeys(self.sought, UNKNOWN)
        return generics.substitute(declared, {**self.known, **unsolved, **self._solution()})

    def finished(self) -> Solution:
        """In `<T, C extends Collection<T>>`, each may say what the other is."""
        for parameter, value in self._solution().items():
            bound = generics.bound(self.ev, Parameter(parameter))
            others = [other for other in generics.free(bound) if other is not parameter]
            if any(other in self.sought for other in others):
                self.by_arguments[parameter] = _completed(self.ev, value, self.so_far(bound))
                solved: Solution = {}
                unify.solve(self.ev, bound, value, solved)
                self.by_context = {**solved, **self._solution()}
        return self._solution()


def _is_function(value: Value) -> bool:
    return any(isinstance(atom, Function | Class) for atom in value)


def _parameter_types(ev: OverloadSemantics, function: Function) -> list[Value] | None:
    """None unless they are the same for every call of it."""
    unit, signature = function.definition.unit, functional.signature_of(ev, function)
    if signature.type_parameters:
        return None
    for parameter in signature.parameters:
        if parameter.passing == f.REST or type(unit.terms[parameter.value]) in _UNTYPED:
            return None
    types = [
        generics.as_seen_by(ev, ev.value(unit, parameter.value), function)
        for parameter in signature.parameters
    ]
    if receiver := references.implied_receiver(function):
        types.insert(0, (receiver,))
    return types


def _common(ev: OverloadSemantics, value: Value) -> Value:
    """An argument that was read again in its context replaces what it was without."""
    complete = tuple([atom for atom in primitives.boxed(ev, value) if _is_complete((atom,))])
    latest_first = tuple([atom for atom in reversed(value) if isinstance(atom, Instance)])
    return descent.common(ev, complete or latest_first or value)


def _is_complete(value: Value) -> bool:
    """Whether its type is known, with all its type arguments."""
    for atom in value:
        if isinstance(atom, Instance):
            is_raw = len(atom.bindings) < len(atom.definition.fact.type_parameters)
            if is_raw or not all(_is_complete(argument) for _, argument in atom.bindings):
                return False
        elif isinstance(atom, v.Unknown) and atom != overloads.IF_HIDDEN:
            return False
    return True


def _required_by(ev: OverloadSemantics, declared: Value, wanted: Value) -> Solution:
    """For an `ArrayList<T>` to be a `List<Cart>`, `T` must be `Cart`."""
    solved: Solution = {}
    for atom, goal in product(declared, wanted):
        if isinstance(atom, Instance) and isinstance(goal, Instance):
            ancestor = members.ancestor(ev, atom.definition, goal.definition)
            if ancestor:
                bindings = generics.rebound(ancestor.bindings, dict(atom.bindings))
                atom = Instance(goal.definition, bindings)
        unify.solve(ev, (atom,), (goal,), solved)
    return {
        parameter: known
        for parameter, value in solved.items()
        if (known := tuple([atom for atom in value if not isinstance(atom, v.Unknown)]))
    }


def _completed(ev: OverloadSemantics, value: Value, wanted: Value) -> Value:
    """A `new ArrayList<>()` that must be a `List<Cart>` is an `ArrayList<Cart>`."""
    atom = value[0] if len(value) == 1 else None
    if not isinstance(atom, Instance) or not wanted or _is_complete(value):
        return value
    generic = Instance(atom.definition, generics.identity(ev, atom.definition))
    solved = _required_by(ev, (generic,), wanted)
    solved |= {parameter: given for parameter, given in atom.bindings if v.is_known(given)}
    parameters = generics.parameters(ev, atom.definition)
    bindings = tuple([(parameter, solved.get(parameter, UNKNOWN)) for parameter in parameters])
    return (atom._replace(bindings=bindings),)
