"""A generic method's type arguments: from its plain arguments, from its context, then from what needs a context."""

from __future__ import annotations

from itertools import product

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import calls, descent, generics, members, overloads, unify
from graphy_resolvers.kits.calls import Arguments, Solution
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.java import conversions

_UNWRITTEN = (
    f.CallbackParameter,
    f.Passed,
    f.Unknown,
)  # the forms of a lambda's parameter that has no type of its own


def solve(
    ev: OverloadSemantics,
    function: Function,
    match: calls.Match,
    arguments: Arguments,
    callbacks_before: int,
) -> Solution:
    unit, result = function.definition.unit, match.signature.result
    own = generics.listed(ev, unit, match.signature.type_parameters)
    if arguments.types:
        return dict(zip(own, arguments.types, strict=False))
    is_diamond = function.definition.fact.flags & f.CONSTRUCTOR and not function.bindings
    if is_diamond and (cls := ev.parent(function.definition)):
        own += generics.parameters(ev, cls)
    inference = _Inference(ev, own, dict(function.bindings))
    waiting = []
    for position, term in match.pairs:
        declared = ev.value(unit, term)
        if any(each in own for each in generics.free(declared)):
            given = arguments.value(position)
            if position == match.rest_start == arguments.size - 1:
                given = v.union([conversions.items(ev, atom) or (atom,) for atom in given])
            if any(isinstance(atom, Function | Class) for atom in given):
                inference.from_parameters(declared, given)
            else:
                inference.add(declared, given)
            waiting.append((position, declared, given))
    # The context of a plain call may be an overload that waits for its result.
    if arguments.expected and (callbacks_before < arguments.size or arguments.is_in_context):
        inference.by_context |= _lifted(ev, ev.value(unit, result), arguments.expected())
    for position, declared, given in waiting:
        if position in arguments.callbacks:
            if (
                position < callbacks_before
            ):  # else its result may depend on the very parameter that is asked for
                inference.add(declared, given)
        elif any(isinstance(atom, Function | Class) for atom in given):
            inference.from_reference(declared, given)
        elif not _is_whole(given) and (
            again := arguments.in_context(position, inference.so_far(declared))
        ):
            inference.add(declared, again)
    return inference.finished()


class _Inference:
    def __init__(self, ev: OverloadSemantics, own: list[Def], outer: Solution) -> None:
        self.ev, self.own, self.outer = ev, own, outer
        self.by_arguments: Solution = {}
        self.by_context: Solution = {}

    def add(self, declared: Value, given: Value) -> None:
        unify.solve(self.ev, declared, _boxed(self.ev, given), self.by_arguments)

    def solution(self) -> Solution:
        found = {
            each: value
            for each, value in self.by_context.items()
            if each in self.own and v.is_known(value)
        }
        for each, value in self.by_arguments.items():
            if each in self.own and (v.is_known(value) or each not in found):
                found[each] = _completed(self.ev, _common(self.ev, value), found.get(each, ()))
        return found

    def so_far(self, declared: Value) -> Value:
        return generics.substitute(
            declared, {**self.outer, **dict.fromkeys(self.own, UNKNOWN), **self.solution()}
        )

    def finished(self) -> Solution:
        """In `<T, C extends Collection<T>>`, each may say what the other is."""
        for each, value in self.solution().items():
            bound = generics.bound(self.ev, Parameter(each))
            if any(other is not each and other in self.own for other in generics.free(bound)):
                self.by_arguments[each] = _completed(self.ev, value, self.so_far(bound))
                solved: Solution = {}
                unify.solve(self.ev, bound, value, solved)
                self.by_context = {**solved, **self.solution()}
        return self.solution()

    def from_parameters(self, declared: Value, given: Value) -> None:
        """Those of a lambda that writes their types, or of the only method that a reference can mean."""
        if len(given) != 1 or not isinstance(function := given[0], Function):
            return
        fact, unit = self.ev.body(function.definition), function.definition.unit
        (signature,) = fact.signatures
        if signature.type_parameters or any(
            each.passing == f.REST or type(unit.terms[each.value]) in _UNWRITTEN
            for each in signature.parameters
        ):
            return
        taken = [
            generics.as_seen_by(self.ev, self.ev.value(unit, each.value), function)
            for each in signature.parameters
        ]
        if (
            (bound := on_any_instance(function)) != function
            and isinstance(bound, Function)
            and bound.receiver
        ):
            taken.insert(0, (bound.receiver,))
        wanted, solved = passed_to(self.ev, declared), Solution()
        for ours, theirs in zip(wanted, taken, strict=True) if len(wanted) == len(taken) else ():
            if _is_whole(theirs):
                unify.solve(self.ev, ours, _boxed(self.ev, theirs), solved)
        self.by_context |= solved  # only an upper bound, so anything else says more

    def from_reference(self, declared: Value, given: Value) -> None:
        passed = [self.so_far(each) for each in passed_to(self.ev, declared)]
        results = [
            _result_of(self.ev, atom, passed) for atom in _fitting(self.ev, given, passed) or given
        ]
        self.add(calls.declared_result(self.ev, declared), v.union(results))


def _boxed(ev: OverloadSemantics, value: Value) -> Value:
    return v.union([conversions.boxed(ev, atom) for atom in value])


def _common(ev: OverloadSemantics, value: Value) -> Value:
    """An argument that was read again in its context replaces what it was without."""
    whole = tuple([atom for atom in _boxed(ev, value) if _is_whole((atom,))])
    partial = tuple([atom for atom in value if isinstance(atom, Instance)])
    return descent.common(ev, whole or partial[::-1] or value)


def _is_whole(value: Value) -> bool:
    for atom in value:
        if isinstance(atom, Instance):
            is_raw = len(atom.bindings) < len(atom.definition.fact.type_parameters)
            if is_raw or not all(_is_whole(argument) for _, argument in atom.bindings):
                return False
        elif isinstance(atom, v.Unknown) and atom != overloads.IF_HIDDEN:
            return False
    return True


def _lifted(ev: OverloadSemantics, declared: Value, wanted: Value) -> Solution:
    """What the parameters of a type must be for it to be of a wider one."""
    solved: Solution = {}
    for atom, goal in product(declared, wanted):
        if isinstance(atom, Instance) and isinstance(goal, Instance):
            above = members.ancestor(ev, atom.definition, goal.definition)
            atom = (
                Instance(goal.definition, generics.rebound(above.bindings, dict(atom.bindings)))
                if above
                else atom
            )
        unify.solve(ev, (atom,), (goal,), solved)
    known = {
        each: tuple([atom for atom in value if not isinstance(atom, v.Unknown)])
        for each, value in solved.items()
    }
    return {each: value for each, value in known.items() if value}


def _completed(ev: OverloadSemantics, value: Value, wanted: Value) -> Value:
    """With the type arguments that it lacks taken from a wider type that it must have."""
    if (
        len(value) != 1
        or not isinstance(atom := value[0], Instance)
        or not wanted
        or _is_whole(value)
    ):
        return value
    solved = _lifted(
        ev, (Instance(atom.definition, generics.identity(ev, atom.definition)),), wanted
    )
    solved |= {each: argument for each, argument in atom.bindings if v.is_known(argument)}
    own = generics.parameters(ev, atom.definition)
    return (atom._replace(bindings=tuple([(each, solved.get(each, UNKNOWN)) for each in own])),)


def passed_to(ev: OverloadSemantics, interface: Value) -> list[Value]:
    """What a function is given when it stands for this."""
    methods = [method for atom in interface for method in ev.functions_of(atom)]
    if len(methods) != 1:
        return []
    declared = ev.body(methods[0].definition).signatures[0].parameters
    return [calls.parameter_of(ev, methods[0], at) or UNKNOWN for at in range(len(declared))]


def referred(ev: OverloadSemantics, named: Value, expected: Value) -> Value:
    found = (
        _fitting(ev, named, passed_to(ev, expected))
        if any(ev.functions_of(each) for each in expected)
        else ()
    )
    return tuple(map(on_any_instance, found or named))


def _fitting(ev: OverloadSemantics, named: Value, passed: list[Value]) -> Value:
    """`Type::method` takes its receiver from the first argument, unless the method is static."""
    functions = [atom for atom in named if isinstance(atom, Function)]
    unbound = [each for each in functions if each != on_any_instance(each)]
    found: list[Function] = []
    for group, given in (
        (unbound if passed else [], passed[1:]),
        ([e for e in functions if e not in unbound], passed),
    ):
        arguments = Arguments.of(*given)
        found += overloads.best_of(
            ev, [each for each in group if calls.takes(ev, each, arguments)], arguments
        )
    return tuple(found)


def on_any_instance(atom: Atom) -> Atom:
    if not isinstance(atom, Function) or atom.definition.fact.flags & (f.STATIC | f.CONSTRUCTOR):
        return atom
    cls = atom.receiver
    return (
        atom._replace(receiver=Instance(cls.definition, cls.bindings))
        if isinstance(cls, Class)
        else atom
    )


def _result_of(ev: OverloadSemantics, atom: Atom, passed: list[Value]) -> Value:
    if isinstance(atom, Class):
        built = [
            _result_of(ev, each, passed)
            for each in _fitting(ev, ev.member((atom,), f.CONSTRUCTORS), passed)
        ]
        same = [
            each
            for each in v.union(built)
            if isinstance(each, Instance) and each.definition is atom.definition
        ]
        return tuple(same[:1]) or (Instance(atom.definition, atom.bindings),)
    if not isinstance(atom, Function):
        return UNKNOWN
    if isinstance(cls := atom.receiver, Class) and atom != on_any_instance(atom) and passed:
        receiver, *passed = passed
        whole = Instance(cls.definition, generics.identity(ev, cls.definition))
        solved: Solution = dict.fromkeys(generics.parameters(ev, cls.definition), ())
        unify.solve(ev, (whole,), receiver, solved)
        owner = ev.parent(atom.definition)
        above = members.ancestor(ev, cls.definition, owner) if owner and not cls.bindings else None
        if above:
            atom = atom._replace(
                bindings=generics.rebound(
                    above.bindings, {k: x or UNKNOWN for k, x in solved.items()}
                )
            )
    return calls.function_result(ev, atom, Arguments.of(*passed))
