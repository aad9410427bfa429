"""How C# differs from the other languages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, External, Function, Instance, Unknown, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls, generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import choice, conversions, fitting, lookup, membership, namespaces, operators, overriding, wrappers


def _special(
    ev: OverloadSemantics, unit: Unit, operation: str, data: Any, operands: Sequence[int]
) -> Value:
    if operation in _OF_TERMS:
        return _OF_TERMS[operation](ev, unit, data, operands)
    values = [ev.value(unit, operand) for operand in operands]
    if operation == c.EITHER:
        return conversions.common(ev, values)
    if operation == c.RECORD:
        return v.trimmed((Composite(" ".join(data), tuple(values)),))
    if operation == c.OPERATOR:
        return operators.declared(ev, data, values)
    first, *others = values
    if operation == c.PIECE:
        return v.union([wrappers.piece(ev, atom, *data) for atom in first])
    if operation == c.COMPUTED:
        return operators.computed(ev, data, first, others)
    if operation == c.CONVERSION:
        return operators.converting(ev, first, others[0], data)
    if operation == c.OPTIONAL:
        return v.union([_optional(ev, atom) for atom in first])
    if operation == c.BUILT:
        made = v.union(
            [membership.base_of(ev, e.after) if isinstance(e, v.Super) else (e,) for e in first]
        )
        made = tuple(
            [atom._replace(mode=v.EXACT) if isinstance(atom, Instance) else atom for atom in made]
        )
        return generics.classes_of(made) if data else made
    return (
        wrappers.range_variable(ev, first)
        if operation == c.RANGE
        else conversions.present(ev, first)
    )


def _optional(ev: OverloadSemantics, atom: Atom) -> Value:
    is_wrapped = conversions.is_value_type(atom) and path_in_prelude(atom) not in (
        c.NULLABLE,
        c.VOID,
        c.POINTER,
    )
    return ev.builtin(c.NULLABLE, conversions.opened((atom,))) if is_wrapped else (atom,)


def _accessed(ev: OverloadSemantics, unit: Unit, name: str, operands: Sequence[int]) -> Value:
    receiver, context = operands
    receivers = ev.value(unit, receiver)
    found = membership.select(ev, unit, receivers, name)
    if all(isinstance(each, Unknown | External) for each in found) and any(
        map(conversions.is_type, receivers)
    ):
        return (
            choice.extension_member(ev, unit, name, conversions.opened(receivers), context) or found
        )
    return found


def _group(ev: OverloadSemantics, unit: Unit, data: None, operands: Sequence[int]) -> Value:
    group, expected = operands
    named = ev.denoted(unit, group)
    if len(named) < 2 or len(methods := [each for each in named if isinstance(each, Function)]) < 2:
        return named
    passed = [
        conversions.declared_in(ev, e)[:-1]
        for atom in ev.value(unit, expected)
        for e in wrappers.invoked(ev, atom)
    ]
    fits = [each for types in passed for each in fitting.referred(ev, methods, types)]
    return (
        tuple(
            [
                each.function
                for each in (fits[:1] if len(passed) == 1 and fits and fits[0].is_sure else fits)
            ]
        )
        or named
    )


def _mentioned(ev: OverloadSemantics, unit: Unit, data: None, operands: Sequence[int]) -> Value:
    """Without a receiver, a property is not read."""
    return tuple(
        [
            Function(e.definition) if isinstance(e, Function) else e
            for e in ev.denoted(unit, operands[0])
        ]
    )


def _types_used(ev: OverloadSemantics, unit: Unit, data: None, operands: Sequence[int]) -> Value:
    found: dict[Def, None] = {}
    for operand in operands:
        written = unit.terms[operand]
        operation = written.operation if type(written) is f.Special else ""
        for atom in ev.denoted(unit, operand) if operation in (c.NAMED, c.CHOSEN) else ():
            if isinstance(atom, Class):
                found[atom.definition] = None
            elif (
                isinstance(atom, Function)
                and atom.definition.fact.flags & c.EXTENSION
                and not atom.receiver
            ):
                found[ev.parent(atom.definition) or atom.definition] = None
    return (
        Composite(v.EACH, tuple([(Class(each),) for each in found if not each.unit.is_prelude])),
    )


def _imported(ev: OverloadSemantics, unit: Unit, data: None, operands: Sequence[int]) -> Value:
    target, used = operands
    named = ev.denoted(unit, target)
    for atom in named:
        if isinstance(atom, External) and atom.reason == reasons.NAMESPACE_PACKAGE:
            types = [
                e
                for each in ev.denoted(unit, used)
                if isinstance(each, Composite)
                for part in each.parts
                for e in part
            ]
            inside = [
                e
                for e in types
                if isinstance(e, Class)
                and e.definition.fact.path.rpartition(".")[0] == atom.literal
            ]
            if inside:
                return (Composite(v.EACH, tuple([(each,) for each in inside])),)
            return (
                (atom._replace(reason=reasons.STDLIB),)
                if namespaces.is_framework(atom.literal)
                else named
            )
    return named


def _named(
    ev: OverloadSemantics, unit: Unit, data: tuple[str, int, str], operands: Sequence[int]
) -> Value:
    return lookup.named(ev, unit, *data, operands[0])


_OF_TERMS: dict[str, Callable[[OverloadSemantics, Unit, Any, Sequence[int]], Value]] = {
    c.NAMED: _named,
    c.ACCESSED: _accessed,
    c.CHOSEN: lambda ev, unit, data, operands: choice.choice(ev, unit, data, operands).value,
    c.WANTED: lambda ev, unit, position, operands: choice.wanted(ev, unit, operands[0], position),
    c.CONVERSIONS: lambda ev, unit, data, operands: operators.converting_arguments(
        ev, unit, operands[0]
    ),
    c.GROUP: _group,
    c.INHERITED_BOUND: overriding.inherited_bound,
    c.MENTIONED: _mentioned,
    c.TYPES_USED: _types_used,
    c.IMPORTED: _imported,
}


def _rule_of(ev: OverloadSemantics, unit: Unit, term: int) -> str:
    first = next(iter(ev.denoted(unit, term)), None)
    if (
        isinstance(first, Function)
        and first.definition.fact.flags & c.EXTENSION
        and not isinstance(first.receiver, Class)
    ):
        return "extension"
    while type(naming := unit.terms[term]) is f.Special and naming.operation in (
        c.CHOSEN,
        c.GROUP,
        c.MENTIONED,
    ):
        term = naming.operands[0]
    if type(naming) is f.Member:
        first = next(iter(ev.value(unit, naming.base)), None)
    elif type(naming) is f.Special and naming.operation == c.ACCESSED:
        first = next(iter(ev.value(unit, naming.operands[0])), None)
    elif isinstance(first, Function | Variable) and first.receiver:
        first = first.receiver
    else:
        return "scope"
    if isinstance(first, Instance):
        return "self" if first.mode == v.RECEIVER else "receiver"
    if isinstance(first, External):
        return "scope"
    return (
        "super"
        if isinstance(first, v.Super)
        else "class"
        if isinstance(first, Class)
        else "receiver"
    )


def _call(ev: OverloadSemantics, atom: Atom, arguments: calls.Arguments) -> Value | None:
    """The choice of an overload has inferred its type arguments already."""
    if isinstance(atom, Function):
        result = ev.value(atom.definition.unit, ev.body(atom.definition).signatures[0].result)
        return generics.substitute(result, dict(atom.bindings)) if atom.bindings else result
    return UNKNOWN if isinstance(atom, External | Class) else None


def _declaration(ev: OverloadSemantics, atom: External) -> Value | None:
    """What little is known of a member that the prelude does not list."""
    if not atom.is_opaque or atom.reason != reasons.STDLIB:
        return None
    path = atom.literal.rpartition(".")[0]
    holder = ev.find(ev.prelude, path) if ev.prelude else None
    if holder and holder.fact.kind == "enum":
        return (Instance(holder),)
    return conversions.FOREIGN if namespaces.is_plain_type(path) else None


class CSharpSemantics(OverloadSemantics):
    family = "csharp"

    def global_name(self, name: str) -> Value:
        return UNKNOWN

    def declaration(self, outside: External) -> Value | None:
        return _declaration(self, outside)

    def prelude_reason(self, path: str) -> str:
        if namespaces.is_framework(path):
            return reasons.STDLIB
        is_in_namespace = "." in path.removeprefix(c.ARRAY + ".").removeprefix(c.GRID + ".")
        return reasons.COMPILED if is_in_namespace else reasons.BUILTIN

    def select(self, asker: Unit, value: Value, name: str) -> Value:
        return membership.select(self, asker, value, name)

    def find_member(self, atom: Atom, name: str) -> Value:
        found = None
        if isinstance(atom, (Class, Instance)):
            found = membership.member(self, atom, name)
        elif isinstance(atom, Composite) and atom.shape != v.BOTH:
            found = membership.of_record(self, atom, name)
        return super().find_member(atom, name) if found is None else found

    def special(self, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
        return _special(self, unit, operation, data, operands)

    def rule_of_special(self, unit: Unit, term: int) -> str:
        return _rule_of(self, unit, term)

    def functions_of(self, callee: Atom) -> list[Function]:
        return [callee] if isinstance(callee, Function) else wrappers.invoked(self, callee)

    def derived_edges(self, unit: Unit) -> Iterable[Derived]:
        return overriding.derived(self, unit)

    def linearize(self, lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
        return membership.linearize(lineages)

    def parts(self, cls: Def) -> Sequence[Def]:
        return membership.parts(self, cls)

    def element(self, container: Atom, position: int | None) -> Value:
        return wrappers.element(self, container, position)

    def awaited(self, awaitable: Atom) -> Value:
        return wrappers.awaited(self, awaitable)

    def call_result(self, callee: Atom, arguments: calls.Arguments) -> Value:
        found = _call(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found

    def conversion(self, wanted: Atom, given: Atom | None) -> int:
        return conversions.conversion(self, wanted, given)

    def can_override(self, source: Def, target: Def) -> bool:
        return overriding.can_override(self, source, target)

    def have_same_parameters(self, a: Function, b: Function) -> bool:
        return conversions.same_parameters(self, a, b)


SEMANTICS = CSharpSemantics
