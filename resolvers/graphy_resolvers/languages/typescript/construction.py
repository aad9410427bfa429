"""What `new` calls, and the objects that it makes."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import typescript as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Value,
)
from graphy_resolvers.kits import calls, generics, members
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics


def constructed(ev: ObjectSemantics, atom: Atom, arguments: Sequence[Value]) -> Value:
    """What `new` calls: a class, a function that serves as one, or a construct signature."""
    if isinstance(atom, Class):
        return (applied(ev, atom, arguments) if arguments and not atom.bindings else atom,)
    if isinstance(atom, Function):
        return (atom,) if atom.definition.fact.flags & t.CONSTRUCTS else (Class(atom.definition),)
    if isinstance(atom, v.Parameter):
        bounds = [each for each in generics.bound(ev, atom) if not isinstance(each, v.Parameter)]
        return v.union([constructed(ev, each, arguments) for each in bounds])
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        parts = [constructed(ev, each, arguments) for each in v.union(atom.parts)]
        found = [part for part in parts if v.is_known(part)]
        if len(found) > 1 and all(isinstance(each, Class) for each in v.union(found)):  # a mixin
            return (Composite(v.BOTH, tuple(found)),)
        return found[0] if found else UNKNOWN
    if isinstance(atom, Instance):
        signatures = [each for each in ev.member((atom,), t.NEW) if isinstance(each, Function)]
        return tuple(signatures) or UNKNOWN
    return (atom,) if isinstance(atom, External) else UNKNOWN


def described_instances(ev: ObjectSemantics, interface: Instance) -> Value:
    """The `T` of `interface Maker<T> { new (): T }`, or of `{ prototype: T }`."""
    for signature in ev.member((interface,), t.NEW):
        if isinstance(signature, Function):
            definition = signature.definition
            result = ev.value(definition.unit, ev.body(definition).signatures[-1].result)
            return generics.as_seen_by(ev, result, signature)
    if members.find(ev, interface.definition, "prototype").owner:
        return ev.held(ev.member((interface,), "prototype"))
    return ()


def applied(ev: ObjectSemantics, cls: Class, arguments: Sequence[Value]) -> Class:
    """The class with its type arguments."""
    parameters = generics.parameters(ev, cls.definition)
    return cls._replace(bindings=generics.matched(ev, parameters, arguments))


def instances_made(ev: ObjectSemantics, value: Value, arguments: Sequence[Value]) -> Value:
    """The objects that these constructors make, for `extends` and `instanceof`."""
    callees = v.union([constructed(ev, each, ()) for each in value])
    return ev.held(v.union([_made_by(ev, callee, arguments) for callee in callees]))


def _made_by(ev: ObjectSemantics, callee: Atom, arguments: Sequence[Value]) -> Value:
    if isinstance(callee, Composite):
        return (Composite(v.BOTH, tuple([instances_made(ev, part, ()) for part in callee.parts])),)
    if isinstance(callee, Function):
        given = ANY_ARGUMENTS._replace(types=tuple(arguments))
        return calls.function_result(ev, callee, given)
    if isinstance(callee, Class) and not callee.bindings:
        callee = applied(ev, callee, arguments)
    return ev.instances((callee,))
