"""How Python differs from the other languages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from mypy_extensions import mypyc_attr

from graphy_producers import facts as f
from graphy_producers.python import TRUTH_VALUES
from graphy_resolvers.binding import reasons, rulebook
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form, Readable
from graphy_resolvers.binding.outcomes import Closures
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import signatures
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.languages.python import (
    attributes,
    containers,
    decorators,
    deprecations,
    iteration,
    library,
    objects,
    star_exports,
)
from graphy_resolvers.languages.python.forms import FORMS
from graphy_resolvers.languages.python.stdlib import BUILTINS

_LOCAL_FORMS = frozenset({f.Join, f.Narrow, f.Declared, f.Element, f.Tuple, f.Builtin})
_NAMING_FORMS = _LOCAL_FORMS | {f.Defined}
_NO_CLOSURES: Closures = frozenset()


def _named_in_place(unit: Unit, term: int) -> frozenset[tuple[str, str]]:
    """The definitions that a term names through locals alone, by their file's key and theirs."""
    named, seen, pending = set(), {term}, [term]
    while pending:
        found = unit.terms[pending.pop()]
        if type(found) is f.Defined:
            named.add((unit.key, found.key))
        elif type(found) in _LOCAL_FORMS:
            pending += (fresh := set(f.parts_of(found).operands) - seen)
            seen |= fresh
    return frozenset(named)


@mypyc_attr(allow_interpreted_subclasses=True)
class PythonSemantics(ObjectSemantics):
    family = "python"
    forms: ClassVar[Mapping[type[f.Term], Form]] = {**ObjectSemantics.forms, **FORMS}
    call_method_name = "__call__"

    def global_name(self, name: str) -> Value:
        if name in BUILTINS:
            return (External(f"builtins.{name}", reasons.BUILTIN),)
        return super().global_name(name)

    def is_star_exported(self, module_key: str, name: str) -> bool:
        return star_exports.is_exported(self, module_key, name)

    def declaration(self, outside: External) -> Value | None:
        return library.declaration(self, outside)

    def prelude_reason(self, path: str) -> Reason:
        return reasons.BUILTIN if path.startswith("builtins.") else reasons.STDLIB

    def is_deprecated(self, unit: Unit, key: str) -> bool:
        return deprecations.is_deprecated(self, unit, key)

    def read(self, atom: Readable) -> Value:
        if not isinstance(atom, (Function, Variable, Class)):
            return super().read(atom)
        fact, found = atom.definition.fact, None
        if atom.definition.unit.place.dotted == "typing_extensions" and not fact.parent:
            found = self.declaration(External(f"typing.{fact.name}", reasons.STDLIB))
        elif isinstance(atom, Function) and fact.decorators:
            found = decorators.decorated(self, atom)
        elif isinstance(atom, Variable) and isinstance(atom.receiver, (Class, Instance)):
            found = rulebook.of_file(self, atom.definition.unit).attribute(self, atom)
            if found is None:
                found = attributes.read(self, atom, atom.receiver)
        return super().read(atom) if found is None else found

    def find_member(self, atom: Atom, name: str) -> Value:
        if isinstance(atom, Composite) and atom.shape == v.HOLDING:
            return containers.member(self, atom, name)
        return super().find_member(atom, name)

    def constructors(self, cls: Class) -> Value:
        return objects.constructors(self, cls)

    def is_getter(self, function: Function) -> bool:
        flags = function.definition.fact.flags
        if isinstance(function.receiver, Class) and not flags & f.RECEIVES_CLASS:
            return False
        return bool(flags & f.PROPERTY) or decorators.makes_getter(self, function.definition)

    def closures_in_reach(self, unit: Unit, callee_term: int) -> Closures:
        """Most nested functions that a factory hands out only wrap another function.

        So a call of one depends on the factory, and only through that on the closure.
        """
        if type(unit.terms[callee_term]) in _NAMING_FORMS:
            return _named_in_place(unit, callee_term)
        return _NO_CLOSURES

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        return objects.missing_member(self, atom, name)

    def as_object(self, atom: Atom) -> Atom | None:
        if isinstance(atom, Composite) and atom.shape == v.TUPLE:
            return self.builtin("builtins.tuple", v.union(atom.parts))[0]
        if isinstance(atom, Composite) and atom.shape == v.HOLDING:
            return self.builtin("typing.Iterable", atom.parts[1])[0]
        if isinstance(atom, v.Literal):
            cls = "bool" if atom.value in TRUTH_VALUES.values() else type(atom.value).__name__
            return self.builtin(f"builtins.{cls}")[0]
        return None

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        return objects.c3(lineages)

    def unlisted_type_parameters(self, cls: Def) -> Sequence[Def]:
        return library.class_parameters(self, cls)

    def element(self, container: Atom, position: int | None) -> Value:
        return iteration.element(self, container, position)

    def awaited(self, awaitable: Atom) -> Value:
        return iteration.awaited(self, awaitable)

    def subscript(self, atom: Atom, arguments: Sequence[Value]) -> Value:
        if isinstance(atom, Composite) and atom.shape == v.HOLDING:
            return containers.subscript(atom, arguments)
        found = library.subscript(self, atom, arguments)
        return super().subscript(atom, arguments) if found is None else found

    def demands(self, wanted: Atom) -> list[Demand]:
        return signatures.demands_by_descent(wanted)

    def answers(self, given: Atom, question: str) -> Answers:
        return signatures.answers_by_descent(self, given, question)

    def call_result(self, callee: Atom, arguments: Arguments) -> Value:
        found = library.call(self, callee, arguments)
        if found is None:
            found = decorators.call_result(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found


SEMANTICS = PythonSemantics
