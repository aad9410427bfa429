"""How TypeScript and JavaScript differ from the other languages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Evaluator
from graphy_resolvers.binding.rules import Rules, no_opinion
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Composite, External, Function, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.languages.typescript import fitting, linking, objects, typelevel


def _special(ev: Evaluator, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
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
            return tuple([atom._replace(mode=v.OPEN) if isinstance(atom, Class) else atom for atom in first])
        case t.INTERSECTION:
            return typelevel.intersection(ev, values)
        case t.LOOKUP if data and all(fitting.has_member(ev, atom, data) for atom in first):
            return ev.member(first, data)
        case t.LOOKUP | t.CONDITIONAL:
            return typelevel.computed(ev, operation, values)
        case t.CONSTRUCTED:
            return v.union([objects.constructed(ev, atom, others) for atom in typelevel.settled(ev, first)])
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


def _assigned(ev: Evaluator, unit: Unit, declared_term: int, assigned_term: int) -> Value:
    """A variable has its declared type. Of a union, it has the arms that the assigned value fits."""
    declared = ev.value(unit, declared_term)
    if len(declared) < 2:
        return declared
    assigned = ev.value(unit, assigned_term)
    fitting_arms = [arm for arm in declared if any(fitting.accepts(ev, arm, each) is not False for each in assigned)]
    return tuple(fitting_arms) or declared


def _member(ev: Evaluator, atom: Atom, name: str) -> Value | None:
    if isinstance(atom, Function):
        return objects.function_member(ev, atom, name)
    if isinstance(atom, External):
        return linking.outside_member(ev, atom, name)
    if isinstance(atom, Composite) and atom.shape == v.DEFERRED:
        return ev.member(typelevel.settled(ev, (atom,)), name)
    return None


def _call(ev: Evaluator, atom: Atom, arguments: calls.Arguments) -> Value | None:
    if objects.is_shaped(atom, v.DEFERRED):
        return calls.result(ev, typelevel.settled(ev, (atom,)), arguments)
    return objects.call(ev, atom, arguments)


def _element(ev: Evaluator, atom: Atom, position: int | None) -> Value:
    if isinstance(atom, v.Parameter) and any(map(objects.is_array, typelevel.settled(ev, (atom,)))):
        index = ev.builtin("Number") if position is None else (v.Literal(position),)
        return typelevel.computed(ev, t.LOOKUP, [(atom,), index])  # its argument will say more than its bound
    return v.union([objects.element(ev, each, position) for each in typelevel.settled(ev, (atom,))])


RULES = Rules(
    family="typescript",
    global_name=linking.global_name,
    star_exports=linking.star_exports,
    constructors=objects.constructors,
    element=_element,
    awaited=objects.awaited,
    subscript=no_opinion,
    as_object=objects.as_object,
    call_member=t.CALL,
    prelude_reason=lambda path: reasons.BUILTIN,
    special=_special,
    call=_call,
    missing_member=objects.missing_member,
    own_member=_member,
    described_by=objects.described_by,
    accepts=fitting.accepts,
    reduce=typelevel.reduce,
    calls_fallbacks=False,
    static_space=f.STATIC_SPACE,
    special_rule="value",
)
