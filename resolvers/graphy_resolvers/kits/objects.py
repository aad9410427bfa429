"""The semantics of a language with classes, instances, generic types and calls that return values.

A language overrides the steps in which it differs, and calls `super()` for the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from mypy_extensions import mypyc_attr

from graphy_producers import facts as f
from graphy_resolvers.binding import modules
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import OF_UNKNOWN_RECEIVER, Form, Readable
from graphy_resolvers.binding.semantics import Derived, Semantics
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls, generics, members, overrides, signatures, unify
from graphy_resolvers.kits.forms import FORMS
from graphy_resolvers.kits.generics import Solution
from graphy_resolvers.kits.matching import Arguments, Match
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.kits.verdicts import Verdict


@mypyc_attr(allow_interpreted_subclasses=True)
class ObjectSemantics(Semantics):
    forms: ClassVar[Mapping[type[f.Term], Form]] = FORMS
    call_method_name: ClassVar[str] = "<call>"
    """The member that calling an object runs."""
    static_space: ClassVar[str] = ""
    """The namespace of the members that are read from a class, if instances do not share them."""
    judges_callbacks: ClassVar[bool] = False
    """Whether a function that is written as an argument can rule a signature out."""

    # Members

    def find_member(self, atom: Atom, name: str) -> Value:
        if isinstance(atom, Instance):
            return members.of_class(self, atom.definition, name, atom)
        if isinstance(atom, Class):
            is_shared = atom.definition.fact.sort == f.NAMESPACE or name.startswith(f.TYPE_SPACE)
            space = "" if is_shared else self.static_space
            return members.of_class(self, atom.definition, space + name, atom)
        if isinstance(atom, v.ModuleValue):
            found = modules.member(self, atom.key, name) or self.missing_member(atom, name)
            return found or modules.missing(self, atom.key, name)
        if isinstance(atom, v.Super) and isinstance(receiver := atom.receiver, (Class, Instance)):
            is_heir = members.ancestor(self, receiver.definition, atom.after)
            cls = receiver.definition if is_heir else atom.after
            space = self.static_space if isinstance(receiver, Class) else ""
            return members.of_class(self, cls, space + name, receiver, atom.after)
        if isinstance(atom, External):
            return super().find_member(atom, name)
        if isinstance(atom, v.Parameter):
            return self.member(generics.bound(self, atom), name)
        if isinstance(atom, Composite) and atom.shape == v.BOTH:
            found_in = [self.member(part, name) for part in atom.parts]
            return next((found for found in found_in if _is_found(found)), found_in[0])
        stand_in = self.as_object(atom)
        return self.member((stand_in,), name) if stand_in else OF_UNKNOWN_RECEIVER

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        """A last chance, such as `__getattr__`, for a member that a module or class lacks."""
        return None

    def as_object(self, atom: Atom) -> Atom | None:
        """The prelude's instance that has the members of a tuple, a literal or a function."""
        return None

    def inherited_overloads(
        self, cls: Def, name: str, receiver: Class | Instance, nearest: Ancestor, known: list[Atom]
    ) -> Sequence[Atom]:
        """Namesakes beyond the nearest ancestor that has the name. By default it hides them all."""
        return ()

    # Classes

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        """The order in which a class's ancestors are searched, given that of each base."""
        return members.nearest_base_first(lineages)

    def ancestors(self, cls: Def) -> Value:
        atoms: list[Atom] = []
        for each in members.lineage(self, cls):
            if each.definition:
                atoms.append(Class(each.definition))
            else:
                atoms.append(each.outside or UNKNOWN[0])
        return tuple(atoms)

    def parts(self, cls: Def) -> Sequence[Def]:
        """The blocks, here or in other files, that may add members and bases to a class."""
        return ()

    def unlisted_type_parameters(self, cls: Def) -> Sequence[Def]:
        """Those of a class that lists none, such as the `T` of `class Box(Generic[T])`."""
        return ()

    def library_class(self, path: str) -> Def | None:
        return self.find(self.prelude, path) if self.prelude else None

    def extended_by(self, part: Def) -> Sequence[Def]:
        return [each.definition for each in members.extended(self, part)]

    def overrides_in(self, cls: Def) -> Iterable[Derived]:
        return overrides.of_class(self, cls)

    def replaces(self, source: overrides.Member, target: overrides.Member) -> bool:
        """Whether this member of a class overrides that namesake in an ancestor."""
        return True

    def rivals_among(
        self, targets: Sequence[overrides.Member]
    ) -> Callable[[overrides.Member], Sequence[overrides.Member]]:
        """A quick way from a member to those of these namesakes that it may replace."""
        return lambda source: targets

    def contributing(self, owners: Sequence[Def]) -> Sequence[Def]:
        """Of the ancestors that have a name, nearest first, those whose members a class gets."""
        return owners[:1]

    # Operations on values

    def element(self, container: Atom, position: int | None) -> Value:
        """What iterating gives, or unpacking at this position."""
        return UNKNOWN

    def awaited(self, awaitable: Atom) -> Value:
        return UNKNOWN

    def subscript(self, atom: Atom, arguments: Sequence[Value]) -> Value:
        """`atom[arguments]`."""
        return generics.apply(self, atom, arguments)

    def read(self, atom: Readable) -> Value:
        if isinstance(atom, (Function, Variable, Class)):
            return self.read_plainly(atom)
        return super().read(atom)

    def read_plainly(self, atom: Function | Variable | Class) -> Value:
        definition = atom.definition
        if isinstance(atom, Variable):
            if definition.fact.sort == f.TYPE_PARAMETER:
                return v.type_of((v.Parameter(definition),))
            value = self.value(definition.unit, self.body(definition).value)
            if definition.fact.sort == f.ALIAS:
                return generics.alias(self, definition, value)
            return self._reduced(generics.as_seen_by(self, value, atom))
        if isinstance(atom, Function) and atom.receiver and self.is_getter(atom):
            return self._reduced(calls.result(self, (atom,), Arguments.of()))
        return (atom,)

    def _reduced(self, value: Value) -> Value:
        """Type arguments that were just put in may be what a deferred value waited for."""
        if not any(type(atom) is Composite and atom.shape == v.DEFERRED for atom in value):
            return value
        return v.union(
            [self.held((atom,)) if type(atom) is Composite else (atom,) for atom in value]
        )

    def builtin(self, path: str, *arguments: Value) -> Value:
        """An instance of one of the prelude's classes."""
        definition = self.library_class(path)
        if not definition:
            return UNKNOWN
        if not arguments:
            return (Instance(definition, (), v.EXACT),)
        bindings = zip(generics.parameters(self, definition), arguments, strict=False)
        return (Instance(definition, tuple(bindings), v.EXACT),)

    def instances(self, types: Value) -> Value:
        """The values of these types."""
        atoms: list[Atom] = []
        for atom in types:
            if isinstance(atom, Class):
                mode = v.RECEIVER if atom.mode == v.RECEIVER else v.OPEN
                atoms.append(Instance(atom.definition, atom.bindings, mode))
            elif isinstance(atom, Composite) and atom.shape == v.TYPE:
                atoms += atom.parts[0]
            elif isinstance(atom, Composite) and atom.shape == generics.GENERIC:
                atoms += generics.unapplied(self, atom)
            elif isinstance(atom, Composite) and atom.shape == v.TUPLE:  # as in `except (A, B)`
                atoms += self.instances(v.union(atom.parts))
            elif isinstance(atom, External) and not atom.is_instance and not atom.is_opaque:
                atoms.append(atom._replace(is_instance=True))
            elif isinstance(atom, v.Parameter) and atom.is_class:
                atoms.append(v.Parameter(atom.definition))
            elif isinstance(atom, v.Literal) or (
                isinstance(atom, Function) and not atom.definition.id
            ):
                atoms.append(atom)  # a literal type or a function type is its own value
            else:
                atoms += UNKNOWN
        return v.distinct(atoms)

    # Calls

    def call_result(self, callee: Atom, arguments: Arguments) -> Value:
        return calls.result_by_signature(self, callee, arguments)

    def call_member(self, value: Value, name: str, *arguments: Value) -> Value:
        methods = self.held(self.member(value, name))
        return calls.result(self, methods, Arguments.of(*arguments))

    def functions_of(self, callee: Atom) -> list[Function]:
        return calls.functions_by_member(self, callee)

    def accepts(self, wanted: Atom, given: Atom) -> Verdict:
        """Whether a parameter takes an argument."""
        return signatures.accepts_by_descent(self, wanted, given)

    def demands(self, wanted: Atom) -> list[Demand]:
        """What an argument must be to fit this type. It only speeds up a choice among many."""
        return []

    def answers(self, given: Atom, question: str) -> Answers:
        """What an argument says to the question of a demand."""
        return None

    def solve(
        self,
        function: Function,
        match: Match,
        arguments: Arguments,
        callbacks_before: int,
    ) -> Solution:
        """A call's type arguments, without the results of the callbacks from that position on."""
        return unify.solve_call(self, function, match, arguments, callbacks_before)

    def made_by(self, wanted: Instance) -> Value:
        """For a type that describes a class, what its instances must be. Else nothing."""
        return ()

    def is_function_value(self, given: Atom) -> bool:
        """Whether an argument can stand where a function is wanted."""
        return isinstance(given, Function)

    def may_be_function_type(self, wanted: Instance) -> bool:
        """Whether a function could be passed for a parameter of this class."""
        return bool(wanted.definition.fact.flags & f.STRUCTURAL)


def _is_found(value: Value) -> bool:
    return any(not isinstance(atom, (v.Unknown, External)) for atom in value)
