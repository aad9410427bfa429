"""Evaluates each form of term that only Python has."""

from __future__ import annotations

from collections.abc import Mapping

from graphy_producers import facts as f
from graphy_producers.python.terms import AsyncElement, Operation, Operator, Sent
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    Composite,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python import iteration


def _async_element(ev: ObjectSemantics, unit: Unit, term: AsyncElement) -> Value:
    return v.union([iteration.async_element(ev, atom) for atom in ev.value(unit, term.iterable)])


def _sent(ev: ObjectSemantics, unit: Unit, term: Sent) -> Value:
    return ev.call_member(ev.value(unit, term.generator), "_sent")


def _operator(ev: ObjectSemantics, unit: Unit, term: Operator, gives_result: bool = False) -> Value:
    """The method that a binary operator runs, or what that returns."""
    left = ev.value(unit, term.left)
    if left and not v.is_known(left):
        return UNKNOWN
    right = ev.value(unit, term.right)
    if "__or__" in term.methods and any(_is_type(atom) for atom in (*left, *right)):
        return v.type_of(ev.instances((*left, *right))) if gives_result else NOTHING

    def apply(receiver: Atom, method: str, other: Value) -> Value:
        if gives_result:
            return ev.call_member((receiver,), method, other)
        return ev.member((receiver,), method)

    found = []
    for atom in left:
        method = next((name for name in term.methods if _has(ev, atom, name)), None)
        if not isinstance(atom, (Instance, Composite)):
            found.append(UNKNOWN)
        elif method:
            found.append(apply(atom, method, right))
        elif reflecting := [each for each in right if _has(ev, each, term.reflected)]:
            found += [apply(each, term.reflected, (atom,)) for each in reflecting]
        else:
            found.append(UNKNOWN)
    return v.union(found)


def _operation(ev: ObjectSemantics, unit: Unit, term: Operation) -> Value:
    return _operator(ev, unit, term.operator, gives_result=True)


def _has(ev: ObjectSemantics, atom: Atom, name: str) -> bool:
    return any(isinstance(each, (Function, Variable)) for each in ev.member((atom,), name))


def _is_type(atom: Atom) -> bool:
    return isinstance(atom, Class) or (isinstance(atom, Composite) and atom.shape == v.TYPE)


FORMS: Mapping[type[f.Term], Form] = {
    AsyncElement: _async_element,
    Operation: _operation,
    Operator: _operator,
    Sent: _sent,
}
