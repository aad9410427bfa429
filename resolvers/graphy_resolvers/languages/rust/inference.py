"""Calls: which impl each goes to, and its type parameters, from its arguments and from what its context expects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import methods, names, traits, unread
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.traits import instantiated
from graphy_resolvers.languages.rust.types import Solution, one

Callee = Function | Class
# Of a type that we cannot read, these give a value. That names labels, and finds the impls that are written for it.
_CONSTRUCTORS = frozenset({"default", "from", "new", "now", "with_capacity"})
_TRIED = ("std.option.Option", "std.result.Result")


class Call(NamedTuple):
    """Each part is evaluated only if it matters."""

    size: int
    argument: Callable[[int], Value]
    expected: Callable[[], Value] = lambda: UNKNOWN
    types: Sequence[Value] = ()
    home: str = ""

    @staticmethod
    def of(*values: Value) -> Call:
        return Call(len(values), values.__getitem__)


class Signature(NamedTuple):
    parameters: list[Value]  # without a receiver that is already given
    result: Value
    own: list[Def]


def signature(ev: ObjectSemantics, callee: Callee) -> Signature:
    unit = callee.definition.unit
    for declared in ev.body(callee.definition).signatures:
        skipped = isinstance(callee, Function) and callee.receiver is not None
        values = [ev.value(unit, each.value) for each in declared.parameters[skipped:]]
        return Signature(
            values,
            ev.value(unit, declared.result),
            generics.listed(ev, unit, declared.type_parameters),
        )
    return Signature([], names.entry(ev, callee.definition, r.SELF_TYPE) or UNKNOWN, [])


def is_open(value: Value, solution: Solution) -> bool:
    return any(not t.is_whole(solution.get(each, UNKNOWN)) for each in generics.free(value))


def solved(
    ev: ObjectSemantics, callee: Callee, declared: Signature, call: Call, goal: Value
) -> Solution:
    """As much as the goal needs."""
    solution = dict(callee.bindings)
    solution.update(zip(declared.own, call.types, strict=False))
    if not is_open(goal, solution):
        return solution
    parent = ev.parent(callee.definition) if isinstance(callee, Function) else None
    bounded = [
        *declared.own,
        *(generics.parameters(ev, parent) if parent and parent.fact.flags & f.IS_PART else ()),
    ]
    for position, parameter in enumerate(declared.parameters[: call.size]):
        if is_open(parameter, solution):
            infer(ev, parameter, call.argument(position), solution)
    _apply_bounds(ev, bounded, solution)
    if is_open(goal, solution) and is_open(declared.result, solution):
        infer(ev, declared.result, call.expected(), solution)
        _apply_bounds(ev, bounded, solution)
    return solution


def _apply_bounds(ev: ObjectSemantics, parameters: Sequence[Def], solution: Solution) -> None:
    for parameter in parameters:
        for bound in (
            traits.declared_bounds(ev, parameter) if v.is_known(solution.get(parameter, ())) else ()
        ):
            if t.shaped(bound, v.CALLABLE):
                infer(ev, (bound,), solution[parameter], solution)
            elif is_open((bound, Parameter(parameter)), solution):
                traits.constrain(ev, parameter, bound, solution)


def infer(ev: ObjectSemantics, declared: Value, given: Value, solution: Solution) -> None:
    """Solves parameters by laying a declared type over a given one, which may have been coerced to it."""
    wanted, atom = one(declared), one(given)
    if type(atom) is v.Unknown:
        return
    if type(wanted) is Parameter:
        if not t.shaped(atom, r.TRIED):
            solution[wanted.definition] = t.merged(solution.get(wanted.definition, UNKNOWN), given)
    elif parts := t.shaped(wanted, v.CALLABLE):
        if isinstance(atom, Callee):
            passed = [instantiated(ev, each, solution) for each in parts[1:]]
            infer(ev, parts[0], result(ev, given, Call.of(*passed)), solution)
        elif function := traits.signature_of(ev, atom):
            _infer_each(ev, parts, function.parts, solution)
    elif parts := t.shaped(atom, r.TRIED):
        _infer_each(ev, t.inner(wanted) if t.standard(wanted) in _TRIED else [], parts, solution)
    elif parts := t.shaped(wanted, v.BOTH):
        _infer_each(ev, parts, [given] * len(parts), solution)
    elif t.is_trait(wanted):
        traits.holds(ev, given, wanted, solution)
    elif (parts := t.shaped(wanted, *t.REFERENCES, r.POINTER)) and t.shaped(
        atom, *t.REFERENCES, r.POINTER
    ):
        target = t.inner(atom)[0]
        if (head := t.head(one(parts[0]))) and not t.is_abstract(one(parts[0])):
            target = tuple(
                [each for each in methods.deref_chain(ev, one(target)) if t.head(each) == head][:1]
            )
        infer(ev, parts[0], target, solution)
    elif t.head(wanted) == t.head(atom) and not t.shaped(wanted, t.PROJECTION):
        _infer_each(ev, t.inner(wanted), t.inner(atom), solution)


def _infer_each(
    ev: ObjectSemantics, declared: Sequence[Value], given: Sequence[Value], solution: Solution
) -> None:
    for ours, theirs in zip(declared, given, strict=False):
        infer(ev, ours, theirs, solution)


def targets(ev: ObjectSemantics, candidates: Value, call: Call) -> Value:
    """Each member of a trait is replaced by that of the impl, where the type is known."""
    return v.union(
        [
            _selected(ev, atom, call)
            if isinstance(atom, methods.Member)
            else _of_unread_trait(ev, atom, call)
            for atom in candidates
        ]
    )


def _of_unread_trait(ev: ObjectSemantics, atom: Atom, call: Call) -> Value:
    """`Trait::method(..)` goes to the impl for its receiver, or else for the `Self` that it is expected to give."""
    if not isinstance(atom, External) or atom.is_instance or atom.is_opaque:
        return (atom,)
    trait, _, name = atom.literal.rpartition(".")
    if not unread.is_implemented(ev, call.home, trait):
        return (atom,)
    if call.size and (found := unread.taking(ev, call.home, trait, call.argument(0), name)):
        return tuple(found)
    made = [
        each
        for each in unread.members_for(ev, call.home, trait, call.expected(), name)
        if isinstance(each, Function)
        and not each.definition.fact.flags & f.RECEIVES
        and t.head(one(signature(ev, each).result)) == t.head(one(call.expected()))
    ]
    return tuple(made) or (atom,)


def _selected(ev: ObjectSemantics, member: methods.Member, call: Call) -> Value:
    if not (asked := methods.trait_of(ev, member)):
        return (member,)
    subject, trait = asked
    found = traits.witnesses(ev, one(subject), trait, call.home)
    if isinstance(member, Function) and (len(found) != 1 or trait.bindings):
        goal = tuple([Parameter(each) for each, _ in member.bindings])
        solution = solved(ev, member, signature(ev, member), call, goal)
        member = member._replace(
            bindings=tuple([(each, solution[each]) for each, _ in member.bindings])
        )
        subject, trait = methods.trait_of(ev, member) or asked
        exact = traits.witnesses(ev, one(subject), trait, call.home)
        found = exact or _coerced(ev, member, subject, trait, found, call)
    found = [each for each in found if each.is_sure] or found
    if len(found) > 1 and t.is_any_integer(one(subject)):
        found = [each for each in found if t.standard(one(each.subject)) == "i32"] or found
    return v.distinct(
        [each for witness in found for each in methods.supplied(ev, member, witness)]
    ) or (member,)


def _coerced(
    ev: ObjectSemantics,
    member: Function,
    subject: Value,
    trait: Instance,
    earlier: list[traits.Witness],
    call: Call,
) -> list[traits.Witness]:
    """No impl takes the arguments as they are. A reference may have been dereferenced on the way."""
    if len(earlier) == 1 and not trait.definition.unit.is_prelude:
        return earlier
    for step in (
        list(methods.deref_chain(ev, one(subject)))[1:]
        if member.receiver is None and not earlier
        else ()
    ):
        if found := traits.witnesses(ev, step, trait, call.home):
            return found if member.definition.fact.flags & f.RECEIVES else []
    return []


def result(ev: ObjectSemantics, callees: Value, call: Call) -> Value:
    results = list(dict.fromkeys(_result(ev, atom, call) for atom in targets(ev, callees, call)))
    known = [each for each in results if v.is_known(each)] or results or [UNKNOWN]
    if len(known) > 1 and len(callees) == 1:  # one of several impls, which need not agree
        return _result(ev, callees[0], call)
    return v.trimmed(v.union(known), t.MAX_NESTING)


def _result(ev: ObjectSemantics, atom: Atom, call: Call) -> Value:
    if isinstance(atom, Callee):
        declared = signature(ev, atom)
        return instantiated(ev, declared.result, solved(ev, atom, declared, call, declared.result))
    if isinstance(atom, External):
        owner, _, name = atom.literal.rpartition(".")
        is_made = (
            name in _CONSTRUCTORS and not atom.is_opaque and owner.rpartition(".")[2][:1].isupper()
        )
        return (External(owner, atom.reason, is_instance=True),) if is_made else UNKNOWN
    function = traits.signature_of(ev, one(ev.held((atom,))))
    return function.parts[0] if function else UNKNOWN


def expected(ev: ObjectSemantics, callees: Value, call: Call, position: int) -> Value:
    """What the callee declares for an argument, judged by those before it."""
    earlier = call._replace(size=position)
    found = targets(ev, callees, earlier)
    callee = one(found if len(found) == 1 else callees)
    if not isinstance(callee, Callee):
        function = traits.signature_of(ev, one(ev.held((callee,))))
        return (
            function.parts[position + 1]
            if function and position + 1 < len(function.parts)
            else UNKNOWN
        )
    declared = signature(ev, callee)
    if position >= len(declared.parameters):
        return UNKNOWN
    wanted = _as_function(ev, declared.parameters[position])
    goal = v.union(t.shaped(one(wanted), v.CALLABLE)[1:]) or wanted
    return v.trimmed(
        instantiated(ev, wanted, solved(ev, callee, declared, earlier, goal)), t.MAX_NESTING
    )


def _as_function(ev: ObjectSemantics, declared: Value) -> Value:
    """A type parameter that is bounded by a function type is best described by that."""
    atom = one(declared)
    if isinstance(atom, Composite) and atom.shape in t.REFERENCES:
        return (Composite(atom.shape, (_as_function(ev, atom.parts[0]),)),)
    functions = [each for each in traits.bounds(ev, atom) if t.shaped(each, v.CALLABLE)]
    return tuple(functions[:1]) or declared


def filled(ev: ObjectSemantics, callees: Value, call: Call) -> Value:
    """The receiver of a method, with the type arguments that the method's own arguments show."""
    callee = one(callees)
    parent = ev.parent(callee.definition) if isinstance(callee, Function) else None
    if not parent or not isinstance(callee, Function):
        return UNKNOWN
    receiver = names.entry(ev, parent, r.SELF_TYPE)
    return instantiated(ev, receiver, solved(ev, callee, signature(ev, callee), call, receiver))
