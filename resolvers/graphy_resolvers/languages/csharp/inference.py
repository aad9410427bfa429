"""The type arguments of a call of a generic method.

For `Select<T, R>(IEnumerable<T> items, Func<T, R> f)` and `carts.Select(x => x.Total)`, the plain
argument says that `T` is `Cart`. Then each lambda is read in turn, and its result says what `R` is.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers.csharp.terms import ArgumentKind
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, Composite, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import conversions, delegates, types, wrappers
from graphy_resolvers.languages.csharp.arguments import VALUELESS, Argument
from graphy_resolvers.languages.csharp.signatures import result_of, signature_of, types_of
from graphy_resolvers.languages.csharp.types import ANY


class _Bound(IntEnum):
    """What an argument says of a type parameter. The least is the most telling."""

    EXACT = 0
    LOWER = 1  # the parameter is this type, or a wider one
    UPPER = 2


class _Clue(NamedTuple):
    bound: _Bound
    value: Value


class _FunctionArgument(NamedTuple):
    wanted: Value
    functions: list[Function]
    is_pending: bool


class Inference:
    def __init__(self, ev: OverloadSemantics, sought: list[Def], known: dict[Def, Value]) -> None:
        self._ev = ev
        self._sought = sought
        self._known = known  # the type arguments of the receiver
        self._clues: dict[Def, list[_Clue]] = {}

    def solve(self, declared: list[Value], arguments: Sequence[Argument]) -> dict[Def, Value]:
        """A parameter of which no argument says anything is left out."""
        postponed = []
        mentioned: set[Def] = set()
        for wanted, argument in zip(declared, arguments, strict=True):
            parameters = self._sought_in(wanted)
            given = argument.value() if parameters and argument.kind not in VALUELESS else NOTHING
            is_collection = argument.kind is ArgumentKind.COLLECTION
            if is_collection and any(isinstance(atom, Parameter) for atom in wanted):
                continue  # `[a, b]` has no type of its own
            if given and isinstance(given[0], Function):
                functions = [atom for atom in given if isinstance(atom, Function)]
                postponed.append(_FunctionArgument(wanted, functions, argument.is_pending))
            elif is_collection:
                wanted_items = wrappers.items(self._ev, wanted)
                self._infer(wanted_items, wrappers.items(self._ev, given), _Bound.LOWER)
            else:
                self._infer(wanted, given, _Bound.EXACT if argument.mode else _Bound.LOWER)
            if given:
                mentioned.update(parameters)
        for function_argument in postponed:
            self._from_function(function_argument)
        return {each: self._answer(each) for each in self._sought if each in mentioned}

    def _sought_in(self, declared: Value) -> list[Def]:
        return [parameter for parameter in generics.free(declared) if parameter in self._sought]

    def _answer(self, parameter: Def) -> Value:
        clues = [
            clue for clue in self._clues.get(parameter, ()) if any(map(types.is_typed, clue.value))
        ]
        if not clues:
            return ANY
        best = min(clue.bound for clue in clues)
        values = [clue.value for clue in clues if clue.bound is best]
        if best is _Bound.LOWER and v.is_known(common := conversions.common(self._ev, values)):
            return common
        return types.opened(values[0])

    def _infer(
        self, declared: Value, given: Value, bound: _Bound, depth: int = v.MAX_NESTING
    ) -> None:
        """Walks two types side by side, and notes what stands opposite each type parameter."""
        if not declared or not given or not depth:
            return
        wanted, atom = declared[0], given[0]
        if isinstance(wanted, Parameter):
            self._clues.setdefault(wanted.definition, []).append(_Clue(bound, given))
        elif isinstance(wanted, Composite) and isinstance(atom, Composite):
            for wanted_part, given_part in zip(wanted.parts, atom.parts, strict=False):
                self._infer(wanted_part, given_part, bound, depth - 1)
        elif isinstance(wanted, Instance) and wanted.bindings:
            given_arguments = self._arguments_as(wanted, given)
            parameters = generics.parameters(self._ev, wanted.definition)
            wanted_arguments = types.type_arguments(self._ev, wanted)
            for parameter, generic, actual in zip(
                parameters, wanted_arguments, given_arguments, strict=False
            ):
                self._infer(generic, actual, _through(parameter, bound), depth - 1)

    def _arguments_as(self, wanted: Instance, given: Value) -> list[Value]:
        if found := types.instantiations(self._ev, given[0], wanted.definition):
            return found[0]
        return (
            [wrappers.items(self._ev, given)]
            if path_in_prelude(wanted) in types.VIEWS_OF_ARRAYS
            else []
        )

    def _from_function(self, argument: _FunctionArgument) -> None:
        first = argument.functions[0]
        for delegate in argument.wanted:
            for invoked in wrappers.invoked(self._ev, delegate):
                passed, result = types_of(self._ev, invoked)
                if first.definition.fact.name:
                    self._from_group(argument.functions, passed, result)
                    continue
                if first.definition.fact.flags & c.TYPED_PARAMETERS:
                    self._from_lambda_parameters(first, passed)
                if not argument.is_pending and self._sought_in(result):
                    self._from_lambda_result(first, result)

    def _from_group(self, methods: list[Function], passed: list[Value], result: Value) -> None:
        so_far = self._known | {parameter: self._answer(parameter) for parameter in self._sought}
        passed = [generics.substitute(value, so_far) for value in passed]
        if fits := delegates.group_fits(self._ev, methods, passed):
            self._infer(result, types_of(self._ev, fits[0].function).result, _Bound.LOWER)

    def _from_lambda_parameters(self, function: Function, passed: list[Value]) -> None:
        parameters = signature_of(self._ev, function).parameters
        for generic, parameter in zip(passed, parameters, strict=False):
            written = self._ev.value(function.definition.unit, parameter.value)
            self._infer(generic, written, _Bound.EXACT)

    def _from_lambda_result(self, function: Function, wanted: Value) -> None:
        ev = self._ev
        given = result_of(ev, function)
        if function.definition.fact.flags & c.ASYNC:
            if wanted and isinstance(wanted[0], Instance):
                wanted = wrappers.awaited(ev, wanted[0])
            elif types.is_void(given):
                given = ev.builtin(c.TASK)
            else:
                given = ev.builtin(f"{c.TASK}%231", given)
        self._infer(wanted, given, _Bound.LOWER)


def _through(parameter: Def, bound: _Bound) -> _Bound:
    """What a bound on a generic type says of one of its arguments."""
    if bound is _Bound.EXACT or parameter.fact.flags & c.COVARIANT:
        return bound
    return _Bound.UPPER if parameter.fact.flags & c.CONTRAVARIANT else _Bound.EXACT
