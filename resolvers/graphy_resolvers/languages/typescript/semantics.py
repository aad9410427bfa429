"""How TypeScript and JavaScript differ from the other languages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.ids import package_of
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Readable
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Value,
)
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import fitting, linking, objects, typelevel


def _special(
    ev: ObjectSemantics, unit: Unit, operation: str, data: Any, operands: Sequence[int]
) -> Value:
    if operation == t.IMPORTED:
        return linking.imported(ev, [ev.denoted(unit, operand) for operand in operands])
    if operation == t.IN_MODULE:
        module, otherwise = operands
        found = ev.member(ev.value(unit, module), data)
        return (
            found
            if any(isinstance(atom, Class | Function | v.Variable) for atom in found)
            else ev.denoted(unit, otherwise)
        )
    if operation == t.ASSIGNED:
        return _assigned(ev, unit, *operands)
    if operation == t.NAMED_TYPE and not v.is_known(ev.value(unit, operands[0])):
        return UNKNOWN
    first, *others = values = [ev.value(unit, operand) for operand in operands]
    if operation in fitting.TESTS:
        return fitting.split(ev, first, operation, data, v.union(others))
    match operation:
        case t.NAMED_TYPE:
            return v.trimmed(v.union([typelevel.named_type(ev, atom, others) for atom in first]))
        case t.PREFERRED:
            return first if v.is_known(typelevel.settled(ev, first)) else v.union(others)
        case t.QUERY:
            return tuple(
                [atom._replace(mode=v.OPEN) if isinstance(atom, Class) else atom for atom in first]
            )
        case t.INTERSECTION:
            return typelevel.intersection(ev, values)
        case t.LOOKUP if data and all(fitting.has_member(ev, atom, data) for atom in first):
            return ev.member(first, data)
        case t.LOOKUP | t.CONDITIONAL:
            return typelevel.computed(ev, operation, values)
        case t.CONSTRUCTED:
            return v.union(
                [objects.constructed(ev, atom, others) for atom in typelevel.settled(ev, first)]
            )
        case t.EXTENDED:
            return v.type_of(objects.instances_made(ev, first, others))
        case t.BASE:
            return typelevel.nearest_named(ev, first)
        case t.REQUIRED:
            return linking.required(ev, first, data)
        case t.INVOKED:
            return tuple([atom for atom in first if isinstance(atom, Function)])
        case t.DELEGATED:
            return v.union([objects.delegated(ev, atom) for atom in first])
        case t.PARAMETER:
            passed = [calls.parameter_of(ev, atom, data) for atom in typelevel.settled(ev, first)]
            return v.union([each for each in passed if each]) or UNKNOWN
    return UNKNOWN


def _assigned(ev: ObjectSemantics, unit: Unit, declared_term: int, assigned_term: int) -> Value:
    """A variable has its declared type. Of a union, it has the arms that the assigned value fits."""
    declared = ev.value(unit, declared_term)
    if len(declared) < 2:
        return declared
    assigned = ev.value(unit, assigned_term)
    fitting_arms = [
        arm
        for arm in declared
        if any(fitting.accepts(ev, arm, each) is not False for each in assigned)
    ]
    return tuple(fitting_arms) or declared


def _member(ev: ObjectSemantics, atom: Atom, name: str) -> Value | None:
    if isinstance(atom, Function):
        return objects.function_member(ev, atom, name)
    if isinstance(atom, External):
        return linking.outside_member(ev, atom, name)
    if isinstance(atom, Composite) and atom.shape == v.DEFERRED:
        return ev.member(typelevel.settled(ev, (atom,)), name)
    return None


def _call(ev: ObjectSemantics, atom: Atom, arguments: calls.Arguments) -> Value | None:
    if objects.is_shaped(atom, v.DEFERRED):
        return calls.result(ev, typelevel.settled(ev, (atom,)), arguments)
    return objects.call(ev, atom, arguments)


def _element(ev: ObjectSemantics, atom: Atom, position: int | None) -> Value:
    if isinstance(atom, v.Parameter) and any(map(objects.is_array, typelevel.settled(ev, (atom,)))):
        index = ev.builtin("Number") if position is None else (v.Literal(position),)
        return typelevel.computed(
            ev, t.LOOKUP, [(atom,), index]
        )  # its argument will say more than its bound
    return v.union([objects.element(ev, each, position) for each in typelevel.settled(ev, (atom,))])


class TypeScriptSemantics(ObjectSemantics):
    family = "typescript"
    call_method_name = t.CALL
    static_space = f.STATIC_SPACE
    calls_fallbacks = False
    judges_callbacks = True

    def global_name(self, name: str) -> Value:
        return linking.global_name(self, name)

    def is_star_exported(self, module_key: str, name: str) -> bool:
        return linking.star_exports(self, module_key, name)

    def prelude_reason(self, path: str) -> str:
        return reasons.BUILTIN

    def find_member(self, atom: Atom, name: str) -> Value:
        found = _member(self, atom, name)
        return super().find_member(atom, name) if found is None else found

    def read(self, atom: Readable) -> Value:
        if isinstance(atom, Composite) and (reduced := typelevel.reduce(self, atom)) is not None:
            return reduced
        return super().read(atom)

    def special(self, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
        return _special(self, unit, operation, data, operands)

    def constructors(self, cls: Class) -> Value:
        return objects.constructors(self, cls)

    def functions_of(self, callee: Atom) -> list[Function]:
        found = objects.described_by(self, callee)
        return super().functions_of(callee) if found is None else found

    def missing_member(self, atom: Atom, name: str) -> Value | None:
        return objects.missing_member(self, atom, name)

    def as_object(self, atom: Atom) -> Atom | None:
        return objects.as_object(self, atom)

    def element(self, container: Atom, position: int | None) -> Value:
        return _element(self, container, position)

    def awaited(self, awaitable: Atom) -> Value:
        return objects.awaited(self, awaitable)

    def qualified_name(self, definition: Def) -> str:
        """A dotted name starts inside its package, so the package's name goes before it."""
        name = super().qualified_name(definition)
        if definition.unit.is_prelude:
            return name
        return f"{package_of(definition.unit.place.corpus).removeprefix('@types/')}.{name}"

    def call_result(self, callee: Atom, arguments: calls.Arguments) -> Value:
        found = _call(self, callee, arguments)
        return super().call_result(callee, arguments) if found is None else found

    def accepts(self, wanted: Atom, given: Atom) -> bool | None:
        return fitting.accepts(self, wanted, given)


SEMANTICS = TypeScriptSemantics
