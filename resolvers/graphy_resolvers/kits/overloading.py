"""The semantics of a language in which each overload is a definition, as in Java and C#."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from graphy_producers import facts as f
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import Atom, Class, Function, Instance, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import namesakes, overloads, overrides
from graphy_resolvers.kits.many_overloads import Many
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.objects import ObjectSemantics


def _chosen(ev: OverloadSemantics, unit: Unit, term: f.Chosen) -> Value:
    arguments = Arguments.at(ev, unit, f.Call(term.candidates, term.arguments))
    naming = unit.terms[term.candidates]
    if type(naming) is f.Member:
        many = Many.of_generic(ev, ev.value(unit, naming.base), naming.name)
        if many and (found := overloads.chosen_by_sieve(ev, unit, many, arguments)):
            return found
    candidates = ev.denoted(unit, term.candidates)
    return overloads.chosen(ev, unit, candidates, arguments)


class OverloadSemantics(ObjectSemantics):
    forms: ClassVar[Mapping[type[f.Term], Form]] = {**ObjectSemantics.forms, f.Chosen: _chosen}
    imports_files = True

    @abstractmethod
    def conversion(self, wanted: Atom, given: Atom | None) -> overloads.Rank:
        """The rank of passing a value or null where this type is wanted."""

    @abstractmethod
    def can_override(self, source: Def, target: Def) -> bool:
        """Whether this member replaces that namesake in an ancestor, if their parameters agree."""

    def have_same_parameters(self, a: Function, b: Function) -> bool:
        return overloads.have_same_erased_parameters(self, a, b)

    def passing_of(self, parameter: f.Parameter) -> object:
        """All besides its type by which `have_same_parameters` tells a parameter from another."""
        return parameter.passing

    def hides_alike(self, method: Atom) -> bool:
        """Whether a call never means an ancestor's method that has this one's parameters."""
        return True

    def rivals_among(
        self, targets: Sequence[overrides.Member]
    ) -> Callable[[overrides.Member], Sequence[overrides.Member]]:
        return namesakes.alike_among(self, targets)

    def replaces(self, source: overrides.Member, target: overrides.Member) -> bool:
        if not self.can_override(source.definition, target.definition):
            return False
        if isinstance(source, Function) and isinstance(target, Function):
            return self.have_same_parameters(source, target)
        return True

    def inherited_overloads(
        self, cls: Def, name: str, receiver: Class | Instance, nearest: Ancestor, known: list[Atom]
    ) -> Sequence[Atom]:
        if name == f.CONSTRUCTORS or not any(isinstance(atom, Function) for atom in known):
            return ()
        return overloads.inherited(self, cls, name, receiver, nearest, known)

    def contributing(self, owners: Sequence[Def]) -> Sequence[Def]:
        """A class can get the overloads of one name from several ancestors."""
        return owners

    def is_function_value(self, given: Atom) -> bool:
        """A class stands for its constructor, as in `Cart::new`."""
        return isinstance(given, (Function, Class))

    def may_be_function_type(self, wanted: Instance) -> bool:
        """A function's type is a named one: an interface with one method, or a delegate."""
        return True
