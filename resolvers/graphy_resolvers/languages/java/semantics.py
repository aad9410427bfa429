"""How Java differs from the other languages."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import descent, generics, members, overloads
from graphy_resolvers.kits.generics import Solution
from graphy_resolvers.kits.matching import Arguments, Match
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import Rank
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.languages.java import conversions, functional, inference, platform, primitives
from graphy_resolvers.languages.java.forms import FORMS


class JavaSemantics(OverloadSemantics):
    family = "java"
    forms = FORMS

    # Names

    def global_name(self, name: str) -> Value:
        if name.startswith(f.TYPE_SPACE):
            path = f.written_name(name)  # the platform's own types name one another in full
            if declared := self._library_type(path if "." in path else f"java.lang.{path}"):
                return declared
        return (v.Unknown(reasons.UNDEFINED),)

    def declaration(self, outside: External) -> Value | None:
        # The prelude's own imports lead nowhere, so they have no settled reason.
        has_no_source = outside.reason in reasons.SETTLED or outside.literal.startswith("java.")
        if has_no_source and not outside.is_instance:
            return self._library_type(outside.literal)
        return None

    def _library_type(self, path: str) -> Value | None:
        found = self.library_class(path)
        return self.named(found) if found and found.fact.sort == f.CLASS else None

    def library_class(self, path: str) -> Def | None:
        return platform.library_class(self, path) or super().library_class(path)

    def prelude_reason(self, path: str) -> Reason:
        if platform.PACKAGES.match(path):
            return reasons.STDLIB
        # Where a library's sources are installed, they are read instead of the prelude.
        return reasons.NOT_INSTALLED if path.startswith(("org.", "com.")) else reasons.BUILTIN

    def rule_of_own_term(self, unit: Unit, term: int) -> str:
        return "receiver"

    # Members

    def find_member(self, atom: Atom, name: str) -> Value:
        if isinstance(atom, (Class, Instance)) and name.startswith(f.METHOD_SPACE):
            return self._methods(atom, name) or (v.Unknown(reasons.NO_SUCH_MEMBER),)
        return super().find_member(atom, name)

    def _methods(self, receiver: Class | Instance, name: str) -> Value:
        cls = receiver.definition
        found = members.of_class(self, cls, name, receiver)
        inherited = [atom for atom in found if not self._is_static_in_other_interface(atom, cls)]
        return tuple([self._with_source(atom, receiver, name) for atom in inherited])

    def _is_static_in_other_interface(self, atom: Atom, cls: Def) -> bool:
        """An interface's static methods are not inherited."""
        if not isinstance(atom, Function) or not atom.definition.fact.flags & f.STATIC:
            return False
        owner = self.parent(atom.definition)
        return bool(owner and owner is not cls and owner.fact.kind == "interface")

    def _with_source(self, method: Atom, receiver: Class | Instance, name: str) -> Atom:
        """For an abstract method of the prelude, a namesake with source that is inherited too.

        A class may get `close()` from both `Closeable` and the repo's `Resource`. A call means
        both, and only the repo's is a node.
        """
        if not isinstance(method, Function) or not method.definition.unit.is_prelude:
            return method
        if not method.definition.fact.flags & f.ABSTRACT:
            return method
        for ancestor in members.searched(self, members.lineage(self, receiver.definition), name):
            owner = ancestor.definition
            if not owner or owner.unit.is_prelude:
                continue
            term = self.entry(owner.unit, owner.key, name)
            if term is None:
                continue
            namesakes = self.denoted(owner.unit, term)
            for other in members.received(namesakes, ancestor, receiver, receiver.definition):
                if isinstance(other, Function) and self.have_same_parameters(other, method):
                    return other
        return method

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        """Whatever an unread base is, it is an Object."""
        root = self.library_class(j.OBJECT)
        if not isinstance(atom, Instance) or not root or not name.startswith(f.METHOD_SPACE):
            return None
        if self.entry(root.unit, root.key, name) is None:
            return None
        return self.member((Instance(root),), name)

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        return members.heirs_first(lineages)

    def can_override(self, source: Def, target: Def) -> bool:
        return all(
            fact.sort == f.FUNCTION and not fact.flags & (f.STATIC | f.PRIVATE)
            for fact in (source.fact, target.fact)
        )

    def element(self, container: Atom, position: int | None) -> Value:
        if isinstance(container, v.Parameter):
            bounds = generics.bound(self, container)
            return v.union([self.element(bound, position) for bound in bounds])
        if arguments := descent.arguments_for(self, container, "java.lang.Iterable"):
            return arguments[0]
        return conversions.array_items(self, container) or UNKNOWN

    # Calls

    def functions_of(self, callee: Atom) -> list[Function]:
        if isinstance(callee, Instance):
            return functional.abstract_method(self, callee)
        return super().functions_of(callee)

    def call_result(self, callee: Atom, arguments: Arguments) -> Value:
        if callee == overloads.IF_HIDDEN:
            return (callee,)
        if isinstance(callee, External):
            return UNKNOWN
        return super().call_result(callee, arguments)

    def solve(
        self,
        function: Function,
        match: Match,
        arguments: Arguments,
        callbacks_before: int,
    ) -> Solution:
        return inference.solve(self, function, match, arguments, callbacks_before)

    def conversion(self, wanted: Atom, given: Atom | None) -> Rank:
        return conversions.conversion(self, wanted, given)

    def demands(self, wanted: Atom) -> list[Demand]:
        return descent.demands(wanted)

    def answers(self, given: Atom, question: str) -> Answers:
        is_boxed = primitives.name_of(given)
        return None if is_boxed else descent.answers(self, given, question)


SEMANTICS = JavaSemantics
