"""A generic method's type arguments: first from its plain arguments, then from each lambda's result in turn."""

from __future__ import annotations

from collections.abc import Sequence

import graphy_resolvers.languages.csharp.fitting as fitting  # it imports this module too
from graphy_producers import csharp as c
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import conversions, wrappers
from graphy_resolvers.languages.csharp.conversions import ANY, declared_in

_EXACT, _LOWER, _UPPER = range(
    3
)  # what an argument says of a type parameter, the most telling first


class Inference:
    def __init__(self, ev: OverloadSemantics, own: list[Def], outer: dict[Def, Value]) -> None:
        self.ev, self.own, self.outer = ev, own, outer
        self.bounds: dict[Def, list[tuple[int, Value]]] = {}

    def solve(
        self, declared: list[Value], arguments: Sequence[fitting.Argument]
    ) -> dict[Def, Value]:
        """A parameter of which no argument says anything is left out."""
        functions, mentioned = [], set[Def]()
        for wanted, argument in zip(declared, arguments, strict=True):
            own = [each for each in generics.free(wanted) if each in self.own]
            given = argument.value() if own and argument.kind not in fitting.VALUELESS else ()
            if argument.kind == c.COLLECTION and any(
                isinstance(each, Parameter) for each in wanted
            ):
                continue  # `[a, b]` has no type of its own
            if given and isinstance(given[0], Function):
                functions.append((wanted, given, argument.is_pending))
            elif argument.kind == c.COLLECTION:
                self._infer(wrappers.items(self.ev, wanted), wrappers.items(self.ev, given), _LOWER)
            else:
                self._infer(wanted, given, _EXACT if argument.mode else _LOWER)
            mentioned.update(own if given else ())
        for wanted, given, is_pending in functions:
            for atom in wanted:
                self._from_function(
                    atom, [each for each in given if isinstance(each, Function)], is_pending
                )
        return {each: self._fixed(each) for each in self.own if each in mentioned}

    def _fixed(self, parameter: Def) -> Value:
        known = [
            (how, value)
            for how, value in self.bounds.get(parameter, ())
            if any(map(conversions.is_type, value))
        ]
        if not known:
            return ANY
        best = min(how for how, _ in known)
        values = [value for how, value in known if how == best]
        found = conversions.common(self.ev, values) if best == _LOWER else UNKNOWN
        return found if v.is_known(found) else conversions.opened(values[0])

    def _infer(self, declared: Value, given: Value, how: int, depth: int = v.MAX_NESTING) -> None:
        ev, wanted = self.ev, declared[0] if declared and depth else None
        if isinstance(wanted, Parameter):
            self.bounds.setdefault(wanted.definition, []).append((how, given))
        for atom in given[:1]:
            if isinstance(wanted, Composite) and isinstance(atom, Composite):
                for ours, theirs in zip(wanted.parts, atom.parts, strict=False):
                    self._infer(ours, theirs, how, depth - 1)
            elif isinstance(wanted, Instance) and wanted.bindings:
                found = conversions.instantiations(ev, atom, wanted.definition)
                if not found and path_in_prelude(wanted) in fitting.SPANS:
                    found = [[wrappers.items(ev, given)]]
                for parameter, ours, theirs in zip(
                    generics.parameters(ev, wanted.definition),
                    conversions.arguments_of(ev, wanted),
                    found[0] if found else (),
                    strict=False,
                ):
                    flags = 0 if how == _EXACT else parameter.fact.flags
                    self._infer(
                        ours,
                        theirs,
                        how
                        if flags & c.COVARIANT
                        else _UPPER
                        if flags & c.CONTRAVARIANT
                        else _EXACT,
                        depth - 1,
                    )

    def _from_function(self, wanted: Atom, functions: list[Function], is_pending: bool) -> None:
        ev, first = self.ev, functions[0]
        for invoked in wrappers.invoked(ev, wanted):
            *passed, result = declared_in(ev, invoked)
            parameters = ev.body(first.definition).signatures[0].parameters
            flags = first.definition.fact.flags
            if first.definition.fact.name:
                known = self.outer | {each: self._fixed(each) for each in self.own}
                for found in fitting.referred(
                    ev, functions, [generics.substitute(each, known) for each in passed]
                )[:1]:
                    self._infer(result, declared_in(ev, found.function)[-1], _LOWER)
                continue
            for ours, parameter in zip(
                passed, parameters if flags & c.TYPED_PARAMETERS else (), strict=False
            ):
                self._infer(ours, ev.value(first.definition.unit, parameter.value), _EXACT)
            if not is_pending and any(each in self.own for each in generics.free(result)):
                given = fitting.result_of(ev, first)
                if flags & c.ASYNC and result and isinstance(result[0], Instance):
                    result = wrappers.awaited(ev, result[0])
                elif flags & c.ASYNC:
                    given = (
                        ev.builtin(c.TASK)
                        if wrappers.is_void(given)
                        else ev.builtin(f"{c.TASK}%231", given)
                    )
                self._infer(result, given, _LOWER)
