"""Method references: which overloads `Cart::add` means, and what they give."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Function, Instance, Value
from graphy_resolvers.kits import calls, generics, matching, members, overloads, unify
from graphy_resolvers.kits.generics import Solution
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.java import functional


def referred(ev: OverloadSemantics, candidates: Value, expected: Value) -> Value:
    """Those that can stand for the expected interface, or all if that rules nothing in."""
    if any(ev.functions_of(atom) for atom in expected):
        candidates = fitting(ev, candidates, functional.passed_to(ev, expected)) or candidates
    return tuple(map(_on_any_instance, candidates))


def fitting(ev: OverloadSemantics, candidates: Value, passed: list[Value]) -> Value:
    """Given a cart and an item, `Cart::add` may be `cart.add(item)` or `Cart.add(cart, item)`."""
    functions = [atom for atom in candidates if isinstance(atom, Function)]
    found: list[Function] = []
    if passed:
        found += _best(ev, [each for each in functions if implied_receiver(each)], passed[1:])
    found += _best(ev, [each for each in functions if not implied_receiver(each)], passed)
    return tuple(found)


def _best(ev: OverloadSemantics, functions: list[Function], passed: list[Value]) -> list[Function]:
    arguments = Arguments.of(*passed)
    applicable = [function for function in functions if matching.takes(ev, function, arguments)]
    return list(overloads.best_of(ev, applicable, arguments))


def implied_receiver(function: Function) -> Instance | None:
    """The `Cart` that `Cart::total` takes as its first argument, unless the method is static."""
    cls = function.receiver
    if isinstance(cls, Class) and not function.definition.fact.flags & (f.STATIC | f.CONSTRUCTOR):
        return Instance(cls.definition, cls.bindings)
    return None


def _on_any_instance(atom: Atom) -> Atom:
    if isinstance(atom, Function) and (receiver := implied_receiver(atom)):
        return atom._replace(receiver=receiver)
    return atom


def result_of(ev: OverloadSemantics, referent: Atom, passed: list[Value]) -> Value:
    """What a reference gives when it is called with these values."""
    if isinstance(referent, Class):
        return _constructed(ev, referent, passed)
    if not isinstance(referent, Function):
        return UNKNOWN
    if passed and (implied := implied_receiver(referent)):
        receiver, *passed = passed
        referent = _with_type_arguments_of(ev, referent, implied, receiver)
    return calls.function_result(ev, referent, Arguments.of(*passed))


def _constructed(ev: OverloadSemantics, cls: Class, passed: list[Value]) -> Value:
    constructors = fitting(ev, ev.member((cls,), f.CONSTRUCTORS), passed)
    for atom in v.union([result_of(ev, constructor, passed) for constructor in constructors]):
        if isinstance(atom, Instance) and atom.definition is cls.definition:
            return (atom,)
    return (Instance(cls.definition, cls.bindings),)


def _with_type_arguments_of(
    ev: OverloadSemantics, method: Function, written: Instance, receiver: Value
) -> Function:
    """`Optional::get` gives a `Cart` if its receiver is an `Optional<Cart>`."""
    cls = written.definition
    generic = Instance(cls, generics.identity(ev, cls))
    solved: Solution = dict.fromkeys(generics.parameters(ev, cls), ())
    unify.solve(ev, (generic,), receiver, solved)
    owner = ev.parent(method.definition)
    ancestor = members.ancestor(ev, cls, owner) if owner and not written.bindings else None
    if not ancestor:
        return method
    arguments = {parameter: value or UNKNOWN for parameter, value in solved.items()}
    return method._replace(bindings=generics.rebound(ancestor.bindings, arguments))
