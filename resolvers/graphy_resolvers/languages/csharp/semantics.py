"""How C# differs from the other languages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import Rank
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.languages.csharp import (
    conversions,
    evidence,
    membership,
    named_items,
    namespaces,
    overriding,
    sameness,
    wrappers,
)
from graphy_resolvers.languages.csharp.forms import FORMS
from graphy_resolvers.languages.csharp.signatures import result_of
from graphy_resolvers.languages.csharp.types import FOREIGN


class CSharpSemantics(OverloadSemantics):
    family = "csharp"
    forms = FORMS

    # Names

    def global_name(self, name: str) -> Value:
        return UNKNOWN

    def declaration(self, outside: External) -> Value | None:
        """What little is known of a member that the prelude does not list."""
        if not outside.is_opaque or outside.reason != reasons.STDLIB:
            return None
        holder_path = outside.literal.rpartition(".")[0]
        holder = self.library_class(holder_path)
        if holder and holder.fact.kind == "enum":
            return (Instance(holder),)
        return FOREIGN if namespaces.is_plain_type(holder_path) else None

    def prelude_reason(self, path: str) -> Reason:
        if namespaces.is_framework(path):
            return reasons.STDLIB
        is_in_namespace = "." in path.removeprefix(c.ARRAY + ".").removeprefix(c.GRID + ".")
        return reasons.COMPILED if is_in_namespace else reasons.BUILTIN

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        return evidence.rule_of(self, unit, term)

    # Members

    def select(self, asker: Unit, value: Value, name: str) -> Value:
        return membership.select(self, asker, value, name)

    def find_member(self, atom: Atom, name: str) -> Value:
        if isinstance(atom, (Class, Instance)):
            return membership.member(self, atom, name)
        if not isinstance(atom, Composite) or atom.shape == v.BOTH:
            return super().find_member(atom, name)
        if atom.shape == v.TYPE:
            return self.member(atom.parts[0], name)
        return named_items.member(self, atom, name)

    def element(self, container: Atom, position: int | None) -> Value:
        if position is None:
            return wrappers.element(self, container)
        return wrappers.piece(self, container, position)

    def awaited(self, awaitable: Atom) -> Value:
        return wrappers.awaited(self, awaitable)

    # Classes

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        """Heirs first. An interface is there once for each list of type arguments it is given."""
        from_the_end = {
            (ancestor.identity, ancestor.bindings): ancestor
            for lineage in reversed(lineages)
            for ancestor in reversed(lineage)
        }
        return list(reversed(from_the_end.values()))

    def parts(self, cls: Def) -> Sequence[Def]:
        """Every declaration of a `partial` type in its project."""
        project = self.link(cls.unit, c.PROJECT) if cls.fact.flags & f.IS_PART else None
        if not isinstance(project, str):
            return []
        dotted = cls.unit.place.dotted_of(cls.fact.path)
        found = []
        for unit in self.holders(project, c.PART_SPACE + dotted):
            part = self.entry(unit, c.PROJECT, c.PART_SPACE + unit.place.path_of(dotted))
            atoms = self.denoted(unit, part or f.NOTHING)
            found += [atom.definition for atom in atoms if isinstance(atom, Class)]
        return found

    def can_override(self, source: Def, target: Def) -> bool:
        return overriding.can_override(self, source, target)

    def derived_edges(self, unit: Unit) -> Iterable[Derived]:
        return overriding.explicit_edges(self, unit)

    # Calls

    def functions_of(self, callee: Atom) -> list[Function]:
        return [callee] if isinstance(callee, Function) else wrappers.invoked(self, callee)

    def call_result(self, callee: Atom, arguments: Arguments) -> Value:
        if isinstance(callee, Function):
            result = result_of(self, callee)
            # The choice of an overload has inferred its type arguments already.
            return generics.substitute(result, dict(callee.bindings)) if callee.bindings else result
        if isinstance(callee, External | Class):
            return UNKNOWN
        return super().call_result(callee, arguments)

    def conversion(self, wanted: Atom, given: Atom | None) -> Rank:
        return conversions.conversion(self, wanted, given)

    def demands(self, wanted: Atom) -> list[Demand]:
        return conversions.demands(self, wanted)

    def answers(self, given: Atom, question: str) -> Answers:
        return conversions.answers(self, given)

    def passing_of(self, parameter: f.Parameter) -> object:
        return c.mode_of(parameter)

    def hides_alike(self, method: Atom) -> bool:
        return isinstance(method, Function) and bool(method.definition.fact.flags & c.OVERRIDE)

    def have_same_parameters(self, a: Function, b: Function) -> bool:
        return sameness.have_same_parameters(self, a, b)


SEMANTICS = CSharpSemantics
