"""Calls: which impl each goes to, and what its type parameters are.

In `let port: u16 = text.parse()?`, the context expects a `u16`, so that is the `F` of `parse<F>`.
Arguments are asked first, then bounds, then the context, and each only while something is open.
"""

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
# Of a type that we cannot read, these are taken to give a value of it. That names labels, and
# finds the impls that are written for the type.
_CONSTRUCTORS = frozenset({"default", "from", "new", "now", "with_capacity"})
_TRIED = (t.OPTION, t.RESULT)
_POINTERS = (*t.REFERENCES, r.POINTER)


class Call(NamedTuple):
    """Each part is evaluated only if it matters."""

    size: int
    argument: Callable[[int], Value]
    expected: Callable[[], Value] = lambda: UNKNOWN
    types: Sequence[Value] = ()  # the type arguments that are written
    home: str = ""  # the crate that it is in

    @staticmethod
    def of(*values: Value) -> Call:
        return Call(len(values), values.__getitem__)


class Signature(NamedTuple):
    parameters: list[Value]  # without a receiver that is already given
    result: Value
    type_parameters: list[Def]


def signature(ev: ObjectSemantics, callee: Callee) -> Signature:
    unit = callee.definition.unit
    signatures = ev.body(callee.definition).signatures
    if not signatures:  # a struct or a variant that is no tuple
        return Signature([], names.entry(ev, callee.definition, r.SELF_TYPE) or UNKNOWN, [])
    declared = signatures[0]
    parameters = declared.parameters
    if isinstance(callee, Function) and callee.receiver is not None:
        parameters = parameters[1:]
    return Signature(
        [ev.value(unit, parameter.value) for parameter in parameters],
        ev.value(unit, declared.result),
        generics.listed(ev, unit, declared.type_parameters),
    )


def is_open(value: Value, solution: Solution) -> bool:
    """Whether it mentions a type parameter that is not wholly solved."""
    return any(not t.is_whole(solution.get(each, UNKNOWN)) for each in generics.free(value))


def _solved(
    ev: ObjectSemantics, callee: Callee, declared: Signature, call: Call, goal: Value
) -> Solution:
    """The callee's type parameters, as far as the goal mentions them."""
    solution = dict(callee.bindings)
    solution.update(zip(declared.type_parameters, call.types, strict=False))
    if not is_open(goal, solution):
        return solution
    bounded = list(declared.type_parameters)
    parent = ev.parent(callee.definition) if isinstance(callee, Function) else None
    if parent and parent.fact.flags & f.IS_PART:
        bounded += generics.parameters(ev, parent)
    for position, parameter in enumerate(declared.parameters[: call.size]):
        if is_open(parameter, solution):
            infer(ev, parameter, call.argument(position), solution)
    _apply_bounds(ev, bounded, solution)
    if is_open(goal, solution) and is_open(declared.result, solution):
        infer(ev, declared.result, call.expected(), solution)
        _apply_bounds(ev, bounded, solution)
    return solution


def _apply_bounds(ev: ObjectSemantics, parameters: Sequence[Def], solution: Solution) -> None:
    """With `F: Fn(T) -> U`, knowing `F` tells `U`."""
    for parameter in parameters:
        if not v.is_known(solution.get(parameter, ())):
            continue
        for bound in traits.declared_bounds(ev, parameter):
            if t.shaped(bound, v.CALLABLE):
                infer(ev, (bound,), solution[parameter], solution)
            elif is_open((bound, Parameter(parameter)), solution):
                traits.constrain(ev, parameter, bound, solution)


def infer(ev: ObjectSemantics, declared: Value, given: Value, solution: Solution) -> None:
    """Laying `&[T]` over `&Vec<u8>` solves `T` as `u8`: the given type may have been coerced."""
    wanted, atom = one(declared), one(given)
    if type(atom) is v.Unknown:
        return
    if type(wanted) is Parameter:
        if not t.shaped(atom, r.TRIED):
            solution[wanted.definition] = t.merged(solution.get(wanted.definition, UNKNOWN), given)
    elif parts := t.shaped(wanted, v.CALLABLE):
        _infer_function(ev, parts, given, solution)
    elif parts := t.shaped(atom, r.TRIED):
        if t.standard(wanted) in _TRIED:
            _infer_each(ev, t.inner(wanted), parts, solution)
    elif parts := t.shaped(wanted, v.BOTH):
        for bound in parts:
            infer(ev, bound, given, solution)
    elif t.is_trait(wanted):
        traits.holds(ev, given, wanted, solution)
    elif (parts := t.shaped(wanted, *_POINTERS)) and (given_parts := t.shaped(atom, *_POINTERS)):
        infer(ev, parts[0], _coerced_to(ev, one(parts[0]), given_parts[0]), solution)
    elif t.head(wanted) == t.head(atom) and not t.shaped(wanted, t.PROJECTION):
        _infer_each(ev, t.inner(wanted), t.inner(atom), solution)


def _infer_function(
    ev: ObjectSemantics, declared: Sequence[Value], given: Value, solution: Solution
) -> None:
    """A named function may itself be generic, so it is called with what it will be passed."""
    atom = one(given)
    if isinstance(atom, Callee):
        declared_result, *parameters = declared
        passed = [instantiated(ev, parameter, solution) for parameter in parameters]
        infer(ev, declared_result, result(ev, given, Call.of(*passed)), solution)
    elif function := traits.signature_of(ev, atom):
        _infer_each(ev, declared, function.parts, solution)


def _coerced_to(ev: ObjectSemantics, wanted: Atom, referent: Value) -> Value:
    """The `[u8]` that a `Vec<u8>` dereferences to, where a slice is wanted."""
    head = t.head(wanted)
    if not head or t.is_abstract(wanted):
        return referent
    for step in methods.deref_chain(ev, one(referent)):
        if t.head(step) == head:
            return (step,)
    return UNKNOWN


def _infer_each(
    ev: ObjectSemantics, declared: Sequence[Value], given: Sequence[Value], solution: Solution
) -> None:
    for ours, theirs in zip(declared, given, strict=False):
        infer(ev, ours, theirs, solution)


def targets(ev: ObjectSemantics, candidates: Value, call: Call) -> Value:
    """Each member of a trait is replaced by that of the impl, where the type is known."""
    found = []
    for atom in candidates:
        if isinstance(atom, methods.Member):
            found.append(_selected(ev, atom, call))
        else:
            found.append(_of_unread_trait(ev, atom, call))
    return v.union(found)


def _of_unread_trait(ev: ObjectSemantics, atom: Atom, call: Call) -> Value:
    """`Trait::method(..)` goes to the impl for its receiver, or else for the expected `Self`."""
    if not isinstance(atom, External) or atom.is_instance or atom.is_opaque:
        return (atom,)
    trait, _, name = atom.literal.rpartition(".")
    if not unread.is_implemented(ev, call.home, trait):
        return (atom,)
    if call.size and (found := unread.taking(ev, call.home, trait, call.argument(0), name)):
        return tuple(found)
    wanted = call.expected()
    members = unread.members_for(ev, call.home, trait, wanted, name)
    return tuple([member for member in members if _constructs(ev, member, wanted)]) or (atom,)


def _constructs(ev: ObjectSemantics, member: methods.Member, wanted: Value) -> bool:
    if not isinstance(member, Function) or member.definition.fact.flags & f.RECEIVES:
        return False
    return t.head(one(signature(ev, member).result)) == t.head(one(wanted))


def _selected(ev: ObjectSemantics, member: methods.Member, call: Call) -> Value:
    """`Error::from(io_error)` goes to the `from` of `impl From<io::Error> for Error`."""
    asked = methods.trait_of(ev, member)
    if not asked:
        return (member,)
    found = traits.witnesses(ev, one(asked.subject), asked.trait, call.home)
    if isinstance(member, Function) and (len(found) != 1 or asked.trait.bindings):
        member = _with_arguments(ev, member, call)
        asked = methods.trait_of(ev, member) or asked
        exact = traits.witnesses(ev, one(asked.subject), asked.trait, call.home)
        found = exact or _coerced(ev, member, asked, found, call)
    found = [witness for witness in found if witness.is_sure] or found
    if len(found) > 1 and t.is_any_integer(one(asked.subject)):  # Rust falls back on `i32`
        found = [witness for witness in found if t.standard(one(witness.subject)) == "i32"] or found
    supplied: list[Atom] = []
    for witness in found:
        supplied += methods.supplied(ev, member, witness)
    return v.distinct(supplied) or (member,)


def _with_arguments(ev: ObjectSemantics, method: Function, call: Call) -> Function:
    """A trait's method, with `Self` and the trait's arguments as this call shows them."""
    parameters = [parameter for parameter, _ in method.bindings]
    goal = tuple([Parameter(parameter) for parameter in parameters])
    solution = _solved(ev, method, signature(ev, method), call, goal)
    bindings = tuple([(parameter, solution[parameter]) for parameter in parameters])
    return method._replace(bindings=bindings)


def _coerced(
    ev: ObjectSemantics,
    member: Function,
    asked: methods.AsTrait,
    earlier: list[traits.Witness],
    call: Call,
) -> list[traits.Witness]:
    """No impl takes the arguments as they are, but a reference may have been dereferenced."""
    if len(earlier) == 1 and not asked.trait.definition.unit.is_prelude:
        return earlier
    if earlier or member.receiver is not None:
        return []
    _, *dereferenced = methods.deref_chain(ev, one(asked.subject))
    for step in dereferenced:
        if found := traits.witnesses(ev, step, asked.trait, call.home):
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
        return instantiated(ev, declared.result, _solved(ev, atom, declared, call, declared.result))
    if isinstance(atom, External):
        owner, _, name = atom.literal.rpartition(".")
        is_type = owner.rpartition(".")[2][:1].isupper()
        if is_type and name in _CONSTRUCTORS and not atom.is_opaque:
            return (External(owner, atom.reason, is_instance=True),)
        return UNKNOWN
    return t.result_of(traits.signature_of(ev, one(ev.held((atom,)))))


def expected(ev: ObjectSemantics, callees: Value, call: Call, position: int) -> Value:
    """What the callee declares for an argument, judged by those before it."""
    earlier = call._replace(size=position)
    found = targets(ev, callees, earlier)
    callee = one(found if len(found) == 1 else callees)
    if not isinstance(callee, Callee):
        return t.parameter_of(traits.signature_of(ev, one(ev.held((callee,)))), position)
    declared = signature(ev, callee)
    if position >= len(declared.parameters):
        return UNKNOWN
    wanted = _as_function(ev, declared.parameters[position])
    # Of a closure only the parameters are needed, since its own body tells its result.
    goal = v.union(t.shaped(one(wanted), v.CALLABLE)[1:]) or wanted
    solution = _solved(ev, callee, declared, earlier, goal)
    return v.trimmed(instantiated(ev, wanted, solution), t.MAX_NESTING)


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
    return instantiated(ev, receiver, _solved(ev, callee, signature(ev, callee), call, receiver))
