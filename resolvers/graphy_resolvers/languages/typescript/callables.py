"""Functions as objects: their members, their declared types, and what calling them gives."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    Composite,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.kits import calls, generics, matching
from graphy_resolvers.kits.matching import ANY_ARGUMENTS, Arguments
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import iteration
from graphy_resolvers.languages.typescript.atoms import builtin_name, is_found


def function_member(ev: ObjectSemantics, function: Function, name: str) -> Value:
    """A function has the members that were assigned to it, and those of its declared type."""
    found = ev.member((Class(function.definition),), name)
    if not is_found(found) and (declared := declared_type(ev, function)):
        return ev.member(declared, name)
    if (
        name in ("call", "apply", "bind")
        and isinstance(found[0], Function)
        and builtin_name(found[0])
    ):
        return (found[0]._replace(receiver=function),)
    return found


def declared_type(ev: ObjectSemantics, function: Function) -> Value:
    """In `const f: F = ...`, callers see `F`."""
    definition = function.definition
    if not definition.fact.flags & f.ANNOTATED:
        return NOTHING
    value = ev.value(definition.unit, ev.body(definition).value)
    value = ev.held(generics.as_seen_by(ev, value, function))
    return tuple([atom for atom in value if _is_type(atom)])


def _is_type(atom: Atom) -> bool:
    if isinstance(atom, Function):
        return not atom.definition.fact.flags & f.ANNOTATED
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        # No part may lead back to the function.
        return all(_is_type(each) for each in v.union(atom.parts) if isinstance(each, Function))
    return isinstance(atom, Instance)


def result(ev: ObjectSemantics, callee: Atom, arguments: Arguments) -> Value | None:
    """What a call gives, or None where the callee's own signature says that."""
    if isinstance(callee, Composite) and callee.shape == v.BOTH:
        return _result_of_intersection(ev, callee, arguments)
    if not isinstance(callee, Function):
        return None
    name = builtin_name(callee)
    if name == "Function.bind":
        return (callee.receiver,) if callee.receiver else UNKNOWN
    if name == "Function.call" and callee.receiver:
        return calls.result(ev, (callee.receiver,), _without_this(arguments))
    if name == "Function.apply" and callee.receiver:
        return calls.result(ev, (callee.receiver,), ANY_ARGUMENTS)
    if name == "Promise.all" and arguments.size == 1:
        lists = [iteration.all_awaited(ev, each) for each in arguments.value(0)]
        return ev.builtin("Promise", v.union(lists))
    declared = [each for each in declared_type(ev, callee) if ev.functions_of(each)]
    return calls.result(ev, tuple(declared), arguments) if declared else None


def _result_of_intersection(ev: ObjectSemantics, callee: Composite, arguments: Arguments) -> Value:
    """A mixin makes an instance of all its classes. Any other parts are overloads."""
    if all(isinstance(part, Class) for part in v.union(callee.parts)):
        made = [calls.result(ev, part, arguments) for part in callee.parts]
        return (Composite(v.BOTH, tuple(made)),)
    overloads = ev.functions_of(callee)
    fitting = [each for each in overloads if matching.takes(ev, each, arguments)] or overloads
    return calls.function_result(ev, fitting[0], arguments) if fitting else UNKNOWN


def _without_this(arguments: Arguments) -> Arguments:
    """`f.call(receiver, a, b)` passes `a, b`."""
    if not arguments.size or arguments.keywords:
        return ANY_ARGUMENTS
    return Arguments(arguments.size - 1, (), lambda position: arguments.value(position + 1))
