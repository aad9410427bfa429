"""What a call gives, with the type arguments that Go would infer."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.calls import Arguments, Solution
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import selectors, types

_MAX_DEPTH = 6


def own_parameters(ev: ObjectSemantics, function: Function) -> list[Def]:
    (signature,) = ev.body(function.definition).signatures
    return generics.listed(ev, function.definition.unit, signature.type_parameters)


def result(ev: ObjectSemantics, callee: Atom, arguments: Arguments) -> Value:
    if types.is_type(callee):
        return ev.instances((callee,))
    if not isinstance(callee, Function):
        shape = types.core(ev, callee)
        return (
            shape.parts[0]
            if isinstance(shape, Composite) and shape.shape == g.FUNCTION
            else types.taken_from(shape)
        )
    definition = callee.definition
    if definition.unit.is_prelude and definition.key in ("make", "new") and arguments.size:
        given = arguments.value(0)
        is_type = types.is_type(first := types.only(given)) or (
            isinstance(first, v.External) and not first.is_instance
        )
        made = ev.instances(given) if is_type else given
        return made if definition.key == "make" else (Composite(g.POINTER, (made,)),)
    (signature,) = ev.body(definition).signatures
    value, known = ev.value(definition.unit, signature.result), dict(callee.bindings)
    own = own_parameters(ev, callee)
    if own and any(each not in known for each in own):
        parameters = [ev.value(definition.unit, each.value) for each in signature.parameters]
        known = _Solver(ev, own, known).solve(parameters, arguments)
    return generics.substitute(value, known) if known else value


class _Solver:
    def __init__(self, ev: ObjectSemantics, own: list[Def], written: Solution) -> None:
        self._ev = ev
        self._own = own
        self._solution = written

    def solve(self, parameters: list[Value], arguments: Arguments) -> Solution:
        ev, solution = self._ev, self._solution
        given = [arguments.value(position) for position in range(arguments.size)]
        if (
            len(given) == 1
            and isinstance(first := types.only(given[0]), Composite)
            and first.shape == v.TUPLE
        ):
            given = list(first.parts)
        for position, value in enumerate(given if parameters else ()):
            wanted = types.only(parameters[min(position, len(parameters) - 1)])
            if isinstance(wanted, Composite) and wanted.shape == g.VARIADIC:
                is_spread = f.SPREAD in arguments.keywords
                wanted = (
                    Composite(g.SLICE, wanted.parts) if is_spread else types.only(wanted.parts[0])
                )
            self._unify(wanted, types.only(value))
        # A constraint may say how one parameter follows from another, as `S ~[]E` does.
        for _ in self._own:
            if all(each in solution for each in self._own):
                break
            for parameter in [each for each in self._own if each in solution]:
                self._by_constraint(parameter, types.only(solution[parameter]))
        for parameter in self._own:
            if parameter not in solution:
                shape = types.core(ev, Parameter(parameter))
                solution[parameter] = generics.substitute(
                    (shape,), dict.fromkeys(self._own, UNKNOWN) | solution
                )
        return solution

    def _by_constraint(self, parameter: Def, argument: Atom) -> None:
        shape = types.core(self._ev, Parameter(parameter))
        bound = types.only(generics.bound(self._ev, Parameter(parameter)))
        self._unify(shape if isinstance(shape, Composite) else bound, argument)

    def _unify(self, wanted: Atom, given: Atom, depth: int = _MAX_DEPTH) -> None:
        ev = self._ev
        if isinstance(given, Function):
            unsolved = dict.fromkeys(own_parameters(ev, given), UNKNOWN)
            given = types.only(generics.substitute((types.of_function(ev, given),), unsolved))
        if (
            depth == 0
            or isinstance(given, (v.Unknown, v.Literal))
            or next(generics.free((wanted,)), None) is None
        ):
            return
        if isinstance(wanted, Parameter):
            if wanted.definition in self._own:
                self._solution.setdefault(wanted.definition, (given,))
        elif isinstance(wanted, Composite):
            shape = given if isinstance(given, Composite) else types.core(ev, given)
            if isinstance(shape, Composite) and _are_alike(wanted.shape, shape.shape):
                for part, given_part in zip(wanted.parts, shape.parts, strict=False):
                    self._unify(types.only(part), types.only(given_part), depth - 1)
        elif isinstance(wanted, Instance):
            self._unify_named(wanted, given, depth - 1)

    def _unify_named(self, wanted: Instance, given: Atom, depth: int) -> None:
        ev = self._ev
        if isinstance(given, Instance) and given.definition.is_same(wanted.definition):
            for (_, argument), (_, given_argument) in zip(
                wanted.bindings, given.bindings, strict=False
            ):
                self._unify(types.only(argument), types.only(given_argument), depth)
        elif not types.is_interface(shape := types.underlying(ev, wanted)):
            self._unify(shape, given, depth)
        else:
            for holder in (
                holder
                for level in selectors.levels(ev, wanted)
                for each in level.types
                for holder in each
            ):
                for name in ev.names(holder.scope.unit, holder.scope.key):
                    asked = selectors.declared(ev, holder, name)
                    had = types.only(selectors.select(ev, holder.scope.unit, (given,), name))
                    if isinstance(asked, Function) and isinstance(had, Function):
                        self._unify(types.of_function(ev, asked), had, depth)


def _are_alike(one: str, other: str) -> bool:
    return one == other or (one in types.CHANNELS and other in types.CHANNELS)
