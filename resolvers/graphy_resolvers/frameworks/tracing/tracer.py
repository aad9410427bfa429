"""The walk from a term back to what a framework made. A subclass says what each step gives."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.semantics import Semantics
from graphy_resolvers.binding.values import Atom, Class, Function, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.frameworks.tracing import steps

Thing = TypeVar("Thing", bound=Hashable)


class Tracer(Generic[Thing]):
    """It changes no value of the language's, and falls back on those where it knows no better."""

    def __init__(self, ev: Semantics, key: Hashable) -> None:
        """Tracers with one key share their answers."""
        self.ev = ev
        self._key = key

    def of_term(self, unit: Unit, index: int) -> tuple[Thing, ...]:
        if not f.is_value(index):
            return ()
        return self.ev.get(unit.values, (self._key, index), (), self._traced, unit, index)

    def of_value(self, unit: Unit, denoted: Value) -> tuple[Thing, ...]:
        """`unit` is the file that has the value."""
        return _distinct(thing for atom in denoted for thing in self._of_denoted(unit, atom))

    # What a framework says

    def of_atom(self, unit: Unit, atom: Atom) -> Iterable[Thing]:
        """What one of the language's own values is."""
        return ()

    def of_name(self, unit: Unit, index: int) -> Iterable[Thing]:
        """What a term is that neither a step nor the language explains."""
        return ()

    def member(self, unit: Unit, thing: Thing, name: str) -> Iterable[Thing]:
        return ()

    def result(self, unit: Unit, call: steps.Invocation) -> Iterable[Thing]:
        return ()

    def content(self, thing: Thing) -> Iterable[Thing]:
        return ()

    def generic(self, unit: Unit, step: steps.Generic) -> Iterable[Thing]:
        return self.of_term(unit, step.type)

    def passed(self, unit: Unit, step: steps.Passed) -> Iterable[Thing]:
        return ()

    def stored(self, thing: Thing) -> Thing:
        """The same, once it has been through a variable or a `return`."""
        return thing

    # The walk

    def _traced(self, unit: Unit, index: int) -> tuple[Thing, ...]:
        step = steps.of_term(unit, index)
        if isinstance(step, steps.Same):
            return _distinct(thing for term in step.terms for thing in self.of_term(unit, term))
        if step and (found := _distinct(self._by_step(unit, step))):
            return found
        found = self.of_value(unit, self.ev.denoted(unit, index))
        return found or _distinct(self.of_name(unit, index))

    def _by_step(self, unit: Unit, step: steps.Step) -> Iterable[Thing]:
        match step:
            case steps.Access(base, name):
                things, name = self.of_term(unit, base), f.written_name(name)
                return [each for thing in things for each in self.member(unit, thing, name)]
            case steps.Invocation():
                return [*self.result(unit, step)] or self._returned_by(unit, step.callee)
            case steps.Content(container):
                things = self.of_term(unit, container)
                return [each for thing in things for each in self.content(thing)]
            case steps.Generic():
                return self.generic(unit, step)
            case steps.Passed():
                return self.passed(unit, step)
        return ()

    def _returned_by(self, unit: Unit, callee: int) -> list[Thing]:
        functions = [atom for atom in self.ev.value(unit, callee) if isinstance(atom, Function)]
        return [thing for each in functions for thing in self._results_of(each.definition)]

    def _results_of(self, function: Def) -> list[Thing]:
        if function.unit.place.origin != OWN:
            return []
        results = [each.result for each in self.ev.body(function).signatures]
        return [self.stored(each) for term in results for each in self.of_term(function.unit, term)]

    def _of_denoted(self, unit: Unit, atom: Atom) -> Iterable[Thing]:
        if isinstance(atom, v.Unknown):
            return ()
        if found := [*self.of_atom(unit, atom)]:
            return found
        if isinstance(atom, Function) and self.ev.is_getter(atom):
            return self._results_of(atom.definition)
        if not isinstance(atom, Variable):
            return ()
        variable = atom.definition
        if variable.unit.place.origin == OWN:
            found += self.of_term(variable.unit, self.ev.body(variable).value)
        if not found:  # its type may be an argument of its class
            found += [each for held in self.ev.held((atom,)) for each in self.of_atom(unit, held)]
        return map(self.stored, found)


def is_read(value: Value) -> bool:
    """Whether the language has found a definition for a name."""
    return any(isinstance(atom, Class | Function | Variable | v.Instance) for atom in value)


def _distinct(things: Iterable[Thing]) -> tuple[Thing, ...]:
    return tuple(dict.fromkeys(things))[: v.MAX_ARMS]
