"""Turns terms into values, on demand. It asks only which definition a member reaches, and never checks types."""

from __future__ import annotations

from typing import Any

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.forms import FORMS
from graphy_resolvers.binding.layout import prelude_key
from graphy_resolvers.binding.memo import Entry
from graphy_resolvers.binding.reasons import UNKNOWN_RECEIVER
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.values import (
    NOTHING,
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
from graphy_resolvers.binding.world import Def, Library, Unit, World
from graphy_resolvers.kits import calls, generics, members

_UNKNOWN_RECEIVER: Value = (v.Unknown(UNKNOWN_RECEIVER),)


class Evaluator(World):
    """Serves the files of one family of languages."""

    def __init__(self, library: Library, rules: Rules) -> None:
        super().__init__(library)
        self.rules = rules
        self.memos: dict[Any, Entry] = {}
        self.outcomes: dict[Any, Entry] = {}
        self._members: dict[tuple[Atom, str], Entry] = {}
        self._held: dict[Atom, Entry] = {}
        self.prelude = self.unit(prelude_key(rules.family))

    def denoted(self, unit: Unit, index: int) -> Value:
        """What a term names. A variable is still that variable, not what it holds."""
        entry = unit.values.get(index)
        if entry is not None and not entry.is_cyclic:  # as `get` does, without its cost on the hottest path
            if entry.reads:
                self.reads.append(entry)
            answer: Value = entry.answer
            return answer
        form, payload, *operands = unit.terms[index]
        if form == f.UNKNOWN:
            return (v.Unknown(payload),) if payload else UNKNOWN
        return self.get(unit.values, index, NOTHING, FORMS[form], self, unit, index, payload, operands)

    def value(self, unit: Unit, index: int) -> Value:
        value = self.denoted(unit, index)
        return value if len(value) == 1 and type(value[0]) in _NEVER_READ else self.held(value)

    def held(self, value: Value) -> Value:
        """Replaces variables and properties by what reading them gives."""
        if len(value) != 1:
            return v.union([self.held((atom,)) for atom in value])
        (atom,) = value
        if type(atom) in _READ or (type(atom) is Composite and atom.shape == v.DEFERRED):
            return self.get(self._held, atom, NOTHING, self._read, atom)
        return value

    def member(self, value: Value, name: str) -> Value:
        if len(value) != 1:
            return v.union([self.member((atom,), name) for atom in value])
        (atom,) = value
        if type(atom) is v.Unknown:
            return _UNKNOWN_RECEIVER
        return self.get(self._members, (atom, name), NOTHING, members.member, self, atom, name)

    def call_member(self, value: Value, name: str, *arguments: Value) -> Value:
        return calls.result(self, self.held(self.member(value, name)), calls.Arguments.of(*arguments))

    def named(self, definition: Def) -> Value:
        sort = definition.fact.sort
        if sort == f.FUNCTION:
            return (Function(definition),)
        return (Class(definition),) if sort in (f.CLASS, f.NAMESPACE) else (Variable(definition),)

    def library_class(self, path: str) -> Def | None:
        return self.rules.library_class(self, path) or (self.find(self.prelude, path) if self.prelude else None)

    def builtin(self, path: str, *arguments: Value) -> Value:
        """An instance of one of the prelude's classes."""
        definition = self.library_class(path)
        if not definition:
            return UNKNOWN
        bindings = tuple(zip(generics.parameters(self, definition), arguments, strict=False)) if arguments else ()
        return (Instance(definition, bindings, v.EXACT),)

    def instances(self, types: Value) -> Value:
        """The values of these types."""
        atoms: list[Atom] = []
        for atom in types:
            if isinstance(atom, Class):
                atoms.append(
                    Instance(atom.definition, atom.bindings, v.RECEIVER if atom.mode == v.RECEIVER else v.OPEN)
                )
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
            elif isinstance(atom, v.Literal) or (isinstance(atom, Function) and not atom.definition.id):
                atoms.append(atom)  # a literal type or a function type is its own value
            else:
                atoms += UNKNOWN
        return v.distinct(atoms)

    def _read(self, atom: Function | Variable | Class | External | Composite) -> Value:
        if isinstance(atom, Composite):
            reduced = self.rules.reduce(self, atom)
            return (atom,) if reduced is None else reduced
        if isinstance(atom, External):
            return self.rules.declaration(self, atom) or (atom,)
        seen = self.rules.see_through(self, atom)
        return self.read_plainly(atom) if seen is None else seen

    def read_plainly(self, atom: Function | Variable | Class) -> Value:
        definition = atom.definition
        if isinstance(atom, Variable):
            if definition.fact.sort == f.TYPE_PARAMETER:
                return v.type_of((v.Parameter(definition),))
            value = self.value(definition.unit, self.body(definition).value)
            if definition.fact.sort == f.ALIAS:
                return generics.alias(self, definition, value)
            return self._reduced(generics.as_seen_by(self, value, atom))
        if isinstance(atom, Function) and atom.receiver and self.rules.is_getter(self, atom):
            return self._reduced(calls.result(self, (atom,), calls.Arguments.of()))
        return (atom,)

    def _reduced(self, value: Value) -> Value:
        """Type arguments that were just put in may be what a deferred value waited for."""
        if not any(type(atom) is Composite and atom.shape == v.DEFERRED for atom in value):
            return value
        return v.union([self.held((atom,)) if type(atom) is Composite else (atom,) for atom in value])


_READ = frozenset({Function, Variable, Class, External})
_NEVER_READ = frozenset({Instance, v.Unknown, v.ModuleValue, v.Literal})
