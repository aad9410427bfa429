"""What a call gives, with the type arguments that Go would infer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Composite,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.generics import Solution
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import embedding, selectors, types

_MAX_DEPTH = 6


def own_parameters(ev: ObjectSemantics, function: Function) -> list[Def]:
    (signature,) = ev.body(function.definition).signatures
    return generics.listed(ev, function.definition.unit, signature.type_parameters)


def result(ev: ObjectSemantics, callee: Atom, arguments: Arguments) -> Value:
    if types.is_type(callee):  # a conversion
        return ev.instances((callee,))
    if not isinstance(callee, Function):
        return types.part(types.core(ev, callee), 0, g.FUNCTION)
    definition = callee.definition
    if definition.unit.is_prelude and definition.key in ("make", "new") and arguments.size:
        made = _allocated(ev, arguments.value(0))
        return made if definition.key == "make" else (Composite(g.POINTER, (made,)),)
    (signature,) = ev.body(definition).signatures
    value = ev.value(definition.unit, signature.result)
    known = dict(callee.bindings)
    own = own_parameters(ev, callee)
    if any(parameter not in known for parameter in own):
        parameters = [ev.value(definition.unit, each.value) for each in signature.parameters]
        known = _Solver(ev, own, known).solve(parameters, arguments)
    return generics.substitute(value, known) if known else value


def _allocated(ev: ObjectSemantics, argument: Value) -> Value:
    """`make` takes a type, and `new` a type or a value."""
    atom = types.only(argument)
    is_unread_name = isinstance(atom, v.External) and not atom.is_instance
    return ev.instances(argument) if is_unread_name or types.is_type(atom) else argument


class _Solver:
    """For `func First[S ~[]E, E any](s S) E`, the call `First(carts)` gives a `Cart`.

    The argument tells that `S` is `[]Cart`, and then the constraint of `S` tells what `E` is.
    """

    def __init__(self, ev: ObjectSemantics, own: list[Def], written: Solution) -> None:
        self._ev = ev
        self._own = own
        self._solution = written

    def solve(self, parameters: list[Value], arguments: Arguments) -> Solution:
        self._by_arguments(parameters, arguments)
        self._by_constraints()
        for parameter in self._own:
            if parameter not in self._solution:  # its core type is the most that can be said
                core = types.core(self._ev, Parameter(parameter))
                known = dict.fromkeys(self._own, UNKNOWN) | self._solution
                self._solution[parameter] = generics.substitute((core,), known)
        return self._solution

    def _by_arguments(self, parameters: list[Value], arguments: Arguments) -> None:
        given = [arguments.value(position) for position in range(arguments.size)]
        if not parameters:
            return
        sole = types.only(given[0]) if len(given) == 1 else None
        if isinstance(sole, Composite) and sole.shape == v.TUPLE:  # `f(g())` passes all of g's
            given = list(sole.parts)
        for position, value in enumerate(given):
            wanted = types.only(parameters[min(position, len(parameters) - 1)])
            if isinstance(wanted, Composite) and wanted.shape == g.VARIADIC:
                if f.SPREAD in arguments.keywords:
                    wanted = Composite(g.SLICE, wanted.parts)
                else:
                    wanted = types.only(wanted.parts[0])
            self._unify(wanted, types.only(value))

    def _by_constraints(self) -> None:
        """A round may solve one more parameter, so there are as many rounds as parameters."""
        for _ in self._own:
            solved = [parameter for parameter in self._own if parameter in self._solution]
            if len(solved) == len(self._own):
                return
            for parameter in solved:
                core = types.core(self._ev, Parameter(parameter))
                bound = types.only(generics.bound(self._ev, Parameter(parameter)))
                wanted = core if isinstance(core, Composite) else bound
                self._unify(wanted, types.only(self._solution[parameter]))

    def _unify(self, wanted: Atom, given: Atom, depth: int = _MAX_DEPTH) -> None:
        ev = self._ev
        if isinstance(given, Function):
            unsolved = dict.fromkeys(own_parameters(ev, given), UNKNOWN)
            given = types.only(generics.substitute((types.of_function(ev, given),), unsolved))
        if depth == 0 or isinstance(given, (v.Unknown, v.Literal)):
            return
        if not any(generics.free((wanted,))):
            return
        if isinstance(wanted, Parameter):
            if wanted.definition in self._own:
                self._solution.setdefault(wanted.definition, (given,))
        elif isinstance(wanted, Composite):
            core = given if isinstance(given, Composite) else types.core(ev, given)
            if isinstance(core, Composite) and _are_alike(wanted.shape, core.shape):
                self._unify_each(wanted.parts, core.parts, depth - 1)
        elif isinstance(wanted, Instance):
            self._unify_named(wanted, given, depth - 1)

    def _unify_each(self, wanted: Sequence[Value], given: Sequence[Value], depth: int) -> None:
        for wanted_part, given_part in zip(wanted, given, strict=False):
            self._unify(types.only(wanted_part), types.only(given_part), depth)

    def _unify_named(self, wanted: Instance, given: Atom, depth: int) -> None:
        if isinstance(given, Instance) and given.definition.is_same(wanted.definition):
            self._unify_each(types.arguments(wanted), types.arguments(given), depth)
            return
        underlying = types.underlying(self._ev, wanted)
        if not types.is_interface(underlying):
            self._unify(underlying, given, depth)
            return
        for level in embedding.levels(self._ev, wanted):
            for holder in chain.from_iterable(level.types):
                self._unify_methods(holder, given, depth)

    def _unify_methods(self, interface: embedding.Holder, given: Atom, depth: int) -> None:
        """What is passed as a `Source[T]` tells `T` by the signatures of its methods."""
        ev = self._ev
        for name in interface.names(ev):
            wanted = interface.member(ev, name)
            method = types.only(selectors.select(ev, interface.scope.unit, (given,), name))
            if isinstance(wanted, Function) and isinstance(method, Function):
                self._unify(types.of_function(ev, wanted), method, depth)


def _are_alike(one: str, other: str) -> bool:
    return one == other or (one in types.CHANNELS and other in types.CHANNELS)
