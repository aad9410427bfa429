"""Turns terms into values, on demand. It asks only which definition a member reaches, and never checks types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_resolvers import calls, generics, members, modules, narrowing, overloads, scoping
from graphy_resolvers import values as v
from graphy_resolvers.layout import prelude_key
from graphy_resolvers.memo import Entry
from graphy_resolvers.reasons import UNKNOWN_RECEIVER
from graphy_resolvers.rules import Rules
from graphy_resolvers.values import (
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
from graphy_resolvers.world import Def, Library, Unit, World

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
        return self.get(unit.values, index, NOTHING, _FORMS[form], self, unit, index, payload, operands)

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

    def builtin(self, path: str, *arguments: Value) -> Value:
        """An instance of one of the prelude's classes."""
        definition = self.find(self.prelude, path) if self.prelude else None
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
Operands = Sequence[int]


def _name(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    return ev.get(unit.lookups, name, NOTHING, modules.name_in_file, ev, unit, name)


def _global(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    return modules.global_name(ev, unit, name)


def _defined(ev: Evaluator, unit: Unit, index: int, key: str, operands: Operands) -> Value:
    return ev.named(ev.definition(unit, key))


def _import(ev: Evaluator, unit: Unit, index: int, specifier: str, operands: Operands) -> Value:
    return modules.targeted(ev.link(unit, specifier))


def _member(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    (base,) = operands
    value = ev.value(unit, base)
    if len(value) == 1 and isinstance(value[0], v.ModuleValue):
        return modules.member(ev, value[0].key, name, unit) or ev.member(value, name)
    return ev.rules.select(ev, unit, value, name) if ev.rules.select else ev.member(value, name)


def _call(ev: Evaluator, unit: Unit, index: int, keywords: tuple[str, ...], operands: Operands) -> Value:
    callee, *arguments = operands
    return v.trimmed(calls.result(ev, ev.value(unit, callee), calls.Arguments.at(ev, unit, arguments, keywords)))


def _apply(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    base, *rest = operands
    bases = ev.value(unit, base)
    if not v.is_known(bases):
        return bases and UNKNOWN
    arguments = [ev.value(unit, operand) for operand in rest]
    results = []
    for atom in bases:
        result = ev.rules.subscript(ev, atom, arguments)
        results.append(generics.apply(ev, atom, arguments) if result is None else result)
    return v.trimmed(v.union(results))


def _self(ev: Evaluator, unit: Unit, index: int, key: str, operands: Operands) -> Value:
    definition = ev.definition(unit, key)
    return (Class(definition, generics.identity(ev, definition), v.RECEIVER),)


def _super(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    receivers, starts = (ev.value(unit, operand) for operand in operands)
    supers: list[Atom] = []
    for start in starts:
        if isinstance(start, Class):
            known = [atom for atom in receivers if isinstance(atom, (Class, Instance))]
            supers += [v.Super(start.definition, atom) for atom in known or [Instance(start.definition)]]
    return tuple(supers) or UNKNOWN


def _element(ev: Evaluator, unit: Unit, index: int, position: int | None, operands: Operands) -> Value:
    (container,) = operands
    return v.union([ev.rules.element(ev, atom, position) for atom in ev.value(unit, container)])


def _await(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (awaitable,) = operands
    return v.union([ev.rules.awaited(ev, atom) for atom in ev.value(unit, awaitable)])


def _join(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    # An arm that comes round a loop to this join sees the arms before it.
    entry, value = unit.values[index], NOTHING
    for operand in operands:
        entry.answer = value = v.distinct([*value, *ev.denoted(unit, operand)])
    return value


def _typed(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (annotation,) = operands
    return ev.instances(ev.value(unit, annotation))


def _narrow(ev: Evaluator, unit: Unit, index: int, held: bool, operands: Operands) -> Value:
    subject, test = operands
    if unit.terms[test][0] == f.SPECIAL:
        for atom in ev.value(unit, test):
            if isinstance(atom, Composite) and atom.shape == v.SPLIT:
                if_held, if_failed = atom.parts
                return if_held if held else if_failed
    proven = narrowing.proven(ev, unit, test)
    return ev.denoted(unit, subject) if proven is None else narrowing.narrow(ev, ev.value(unit, subject), proven, held)


def _declared(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    declared, assigned = operands
    return narrowing.after_assignment(ev, unit, declared, ev.value(unit, assigned))


def _builtin(ev: Evaluator, unit: Unit, index: int, path: str, operands: Operands) -> Value:
    return ev.builtin(path, *[v.trimmed(ev.value(unit, operand), v.MAX_NESTING - 1) for operand in operands])


def _tuple(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    return v.trimmed((Composite(v.TUPLE, tuple([ev.value(unit, operand) for operand in operands])),))


def _literal(ev: Evaluator, unit: Unit, index: int, value: str | int, operands: Operands) -> Value:
    return (v.Literal(value),)


def _argument(ev: Evaluator, unit: Unit, index: int, positions: tuple[int, int], operands: Operands) -> Value:
    (call,) = operands
    _, keywords, callee, *arguments = unit.terms[call]
    callees = ev.value(unit, callee)
    return calls.callback_parameter(ev, callees, calls.Arguments.at(ev, unit, arguments, keywords), *positions)


def _star(ev: Evaluator, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    module, fallback = operands
    return modules.starred(ev, ev.value(unit, module), name) or ev.denoted(unit, fallback)


def _guard(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (proven,) = operands
    return (Composite(v.GUARD, (ev.value(unit, proven),)),)


def _first(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    _, value = scoping.first(ev, unit, operands)
    return value


def _chosen(ev: Evaluator, unit: Unit, index: int, keywords: tuple[str, ...], operands: Operands) -> Value:
    candidates, *arguments = operands
    return overloads.chosen(ev, unit, ev.denoted(unit, candidates), calls.Arguments.at(ev, unit, arguments, keywords))


def _variable(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (initial,) = operands
    value = ev.value(unit, initial)
    return v.distinct([atom._replace(mode=v.OPEN) if isinstance(atom, Instance) else atom for atom in value])


def _instance(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    name, *rest = operands
    types = ev.value(unit, name)
    if rest and v.is_known(types):
        arguments = [v.type_of(ev.value(unit, operand)) for operand in rest]
        types = v.union([generics.apply(ev, atom, arguments) for atom in types])
    return v.trimmed(ev.instances(types)) if rest else ev.instances(types)


def _type_of(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (value,) = operands
    return v.type_of(ev.value(unit, value))


def _expected(ev: Evaluator, unit: Unit, index: int, position: int, operands: Operands) -> Value:
    (call,) = operands
    _, keywords, callee, *arguments = unit.terms[call]
    return calls.expected_argument(
        ev, ev.value(unit, callee), calls.Arguments.at(ev, unit, arguments, keywords), position
    )


def _passed(ev: Evaluator, unit: Unit, index: int, position: int, operands: Operands) -> Value:
    (function,) = operands
    return v.union([calls.parameter_of(ev, atom, position) or () for atom in ev.value(unit, function)]) or UNKNOWN


def _returned(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    (function,) = operands
    return calls.declared_result(ev, ev.value(unit, function))


def _both(ev: Evaluator, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    return (Composite(v.BOTH, tuple([ev.value(unit, operand) for operand in operands])),)


def _special(ev: Evaluator, unit: Unit, index: int, payload: tuple[str, Any], operands: Operands) -> Value:
    operation, data = payload
    value = ev.rules.special(ev, unit, operation, data, operands)
    return UNKNOWN if value is None else value


_FORMS: dict[int, Callable[[Evaluator, Unit, int, Any, Operands], Value]] = {
    f.NAME: _name,
    f.GLOBAL: _global,
    f.DEFINED: _defined,
    f.IMPORT: _import,
    f.MEMBER: _member,
    f.CALL: _call,
    f.APPLY: _apply,
    f.SELF: _self,
    f.SUPER: _super,
    f.ELEMENT: _element,
    f.AWAIT: _await,
    f.JOIN: _join,
    f.TYPED: _typed,
    f.NARROW: _narrow,
    f.DECLARED: _declared,
    f.BUILTIN: _builtin,
    f.TUPLE: _tuple,
    f.LITERAL: _literal,
    f.ARGUMENT: _argument,
    f.STAR: _star,
    f.GUARD: _guard,
    f.SPECIAL: _special,
    f.FIRST: _first,
    f.CHOSEN: _chosen,
    f.HELD: _variable,
    f.INSTANCE: _instance,
    f.TYPE_OF: _type_of,
    f.EXPECTED: _expected,
    f.PASSED: _passed,
    f.RETURNED: _returned,
    f.BOTH: _both,
}
