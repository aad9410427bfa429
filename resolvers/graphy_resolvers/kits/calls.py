"""What a call returns: overload choice, and type parameters solved from the arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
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
from graphy_resolvers.kits import generics, members, unify

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def, Unit
    from graphy_resolvers.kits.objects import ObjectSemantics

Solution = dict["Def", Value]


class Arguments(NamedTuple):
    """A call's arguments. Each is evaluated only if the callee's signature makes it matter."""

    size: int
    keywords: tuple[str, ...]  # of the last ones
    value: Callable[[int], Value]
    callbacks: frozenset[int] = (
        frozenset()
    )  # functions written in place, whose parameters the callee types
    types: tuple[Value, ...] = ()  # the type arguments that are written
    expected: Callable[[], Value] | None = None  # what the call's context wants of it
    is_in_context: bool = False  # that is settled, and does not wait for this call
    in_context: Callable[[int, Value], Value] = (
        lambda position, wanted: ()
    )  # an argument that is a call, given that

    @staticmethod
    def of(*values: Value) -> Arguments:
        return Arguments(len(values), (), values.__getitem__)

    @staticmethod
    def at(ev: ObjectSemantics, unit: Unit, call: f.Call) -> Arguments:
        terms, keywords = call.arguments, call.keywords
        expected = partial(ev.value, unit, call.expected) if call.expected else None
        types = tuple([ev.value(unit, term) for term in call.type_arguments])
        callbacks = set()
        for position, term in enumerate(terms):
            if type(argument := unit.terms[term]) is f.Defined:
                fact = ev.definition(unit, argument.key).fact
                if fact.sort == f.FUNCTION and not fact.kind:
                    callbacks.add(position)
        return Arguments(
            len(terms),
            keywords,
            lambda position: ev.value(unit, terms[position]),
            frozenset(callbacks),
            types,
            expected,
            False,
            lambda at, wanted: ev.get(
                unit.lookups, (terms[at], wanted), (), _in_context, ev, unit, terms[at], wanted
            ),
        )

    @property
    def positional(self) -> int:
        return self.size - len(self.keywords)


def _in_context(ev: ObjectSemantics, unit: Unit, term: int, wanted: Value) -> Value:
    """Memoised, since each open overload of each call around it asks."""
    call = unit.terms[term]
    if type(call) is not f.Call:
        return ()
    arguments = Arguments.at(ev, unit, call)._replace(expected=lambda: wanted, is_in_context=True)
    return v.trimmed(result(ev, ev.value(unit, call.callee), arguments))


ANY_ARGUMENTS = Arguments(1, (f.SPREAD,), lambda position: UNKNOWN)


class Match(NamedTuple):
    """One signature, with each argument's position beside the term that declares its parameter."""

    signature: f.Signature
    pairs: list[tuple[int, int]]
    receiver_term: int
    fits: bool

    @property
    def rest_start(self) -> int | None:
        """The position of the first argument that a parameter for all the rest would take."""
        declared = self.signature.parameters
        return next((at for at, each in enumerate(declared) if each.passing == f.REST), None)


def result(ev: ObjectSemantics, callees: Value, arguments: Arguments) -> Value:
    return v.union([ev.call_result(atom, arguments) for atom in callees])


def result_by_signature(ev: ObjectSemantics, atom: Atom, arguments: Arguments) -> Value:
    if isinstance(atom, Function):
        return function_result(ev, atom, arguments)
    if isinstance(atom, Class):
        return (_built(ev, atom, arguments),)
    if isinstance(atom, Parameter) and atom.is_class:
        return (Parameter(atom.definition),)
    if isinstance(atom, Composite) and atom.shape == v.CALLABLE:
        returned, *parameters = atom.parts
        solution: Solution = {}
        if next(generics.free(returned), None):
            for position, declared in enumerate(parameters[: arguments.positional]):
                unify.solve(ev, declared, arguments.value(position), solution)
        return generics.substitute(returned, solution)
    if isinstance(atom, External):
        # By convention a capitalised name is a class. This only ever names a label, never an edge.
        is_class = (
            not atom.is_instance
            and not atom.is_opaque
            and atom.literal.rpartition(".")[2][:1].isupper()
        )
        return (atom._replace(is_instance=True),) if is_class else UNKNOWN
    return (
        v.union([function_result(ev, each, arguments) for each in ev.functions_of(atom)]) or UNKNOWN
    )


def functions_by_member(ev: ObjectSemantics, atom: Atom) -> list[Function]:
    """The functions whose signatures describe a call of this atom."""
    if isinstance(atom, Function):
        return [atom]
    if isinstance(atom, Class):
        found = ev.constructors(atom)[-1:]
    elif isinstance(atom, Parameter):
        found = generics.bound(ev, atom)
    else:
        found = ()
    if isinstance(atom, Instance | Parameter) or (
        isinstance(atom, Composite) and atom.shape == v.BOTH
    ):
        found += ev.held(ev.member((atom,), ev.call_method_name))
    if isinstance(atom, Composite) and atom.shape == v.BOTH:
        found += v.union(atom.parts)
    return [each for each in found if isinstance(each, Function)]


def function_result(ev: ObjectSemantics, function: Function, arguments: Arguments) -> Value:
    results = [
        _signature_result(ev, function, match, arguments)
        for match in _chosen(ev, function, arguments)
    ]
    return v.union(results) if results else UNKNOWN


def _signature_result(
    ev: ObjectSemantics, function: Function, match: Match, arguments: Arguments
) -> Value:
    value = ev.value(function.definition.unit, match.signature.result)
    return _specialised(ev, function, match, arguments, value, arguments.size)


def _specialised(
    ev: ObjectSemantics,
    function: Function,
    match: Match,
    arguments: Arguments,
    value: Value,
    callbacks_before: int,
) -> Value:
    """A value from the signature, with the receiver and the arguments put in."""
    known = dict(function.bindings)
    own = generics.listed(ev, function.definition.unit, match.signature.type_parameters)
    wanted = [
        parameter
        for parameter in generics.free(value)
        if parameter not in known or parameter in own
    ]
    wanted = [parameter for parameter in wanted if not parameter.fact.flags & f.INFERRED]
    if own and _captures(value):
        wanted += own
    if wanted:
        solution = ev.solve(function, match, arguments, callbacks_before)
        for parameter in wanted:
            if parameter in solution:
                known[parameter] = solution[parameter]
            elif not _stays_generic(value):
                known[parameter] = generics.substitute(generics.fallback(ev, parameter), solution)
    if not known and not function.receiver:
        return value
    return generics.substitute(value, known, function.receiver)


def _captures(value: Value) -> bool:
    for atom in value:
        if isinstance(atom, Composite) and any(map(_captures, atom.parts)):
            return True
        if isinstance(atom, Class | Instance | Function) and (
            atom.definition.fact.flags & f.CAPTURES
            or any(_captures(argument) for _, argument in atom.bindings)
        ):
            return True
    return False


def _stays_generic(value: Value) -> bool:
    """A decorator factory's `Callable[[F], F]` is solved by the call after this one."""
    return len(value) == 1 and isinstance(value[0], Composite) and value[0].shape == v.CALLABLE


def _built(ev: ObjectSemantics, cls: Class, arguments: Arguments) -> Instance:
    own = generics.parameters(ev, cls.definition)
    bindings = cls.bindings
    if own and not bindings:
        solution: Solution = {}
        for constructor in ev.functions_of(
            cls._replace(bindings=generics.identity(ev, cls.definition))
        ):
            for match in _chosen(ev, constructor, arguments)[:1]:
                solution = ev.solve(constructor, match, arguments, arguments.size)
        bindings = tuple(
            [(each, solution.get(each) or generics.fallback(ev, each)) for each in own]
        )
    return Instance(cls.definition, bindings, cls.mode)


def callback_parameter(
    ev: ObjectSemantics, callees: Value, arguments: Arguments, position: int, index: int
) -> Value:
    """The value that the callee passes as parameter `index` to its argument at `position`."""
    found = []
    for atom in callees:
        for function in ev.functions_of(atom):
            for match in _chosen(ev, function, arguments)[:1]:
                for term in (term for at, term in match.pairs if at == position):
                    declared = ev.value(function.definition.unit, term)
                    if any(_stands_for_a_type(each) for each in declared):
                        declared = ev.held(
                            _specialised(ev, function, match, arguments, declared, position)
                        )
                    for expected in generics.as_seen_by(ev, declared, function):
                        passed = parameter_of(ev, expected, index)
                        if passed is not None:
                            plain = function._replace(bindings=tuple(_still_open(function, passed)))
                            found.append(
                                _specialised(ev, plain, match, arguments, passed, position)
                            )
    return v.trimmed(v.union(found)) or UNKNOWN


def _stands_for_a_type(atom: Atom) -> bool:
    return isinstance(atom, Parameter) or (isinstance(atom, Composite) and atom.shape == v.DEFERRED)


def expected_argument(
    ev: ObjectSemantics, callees: Value, arguments: Arguments, position: int
) -> Value:
    """What the callee declares for one argument, judged by the arguments before it alone."""
    earlier = arguments._replace(value=lambda at: arguments.value(at) if at < position else ())
    found = []
    for function in (function for atom in callees for function in ev.functions_of(atom)):
        for match in _chosen(ev, function, earlier):
            for term in (term for at, term in match.pairs if at == position):
                declared = ev.value(function.definition.unit, term)
                found.append(_specialised(ev, function, match, earlier, declared, position))
    return v.trimmed(v.union(found)) or UNKNOWN


def _still_open(function: Function, passed: Value) -> list[tuple[Def, Value]]:
    """The receiver's arguments are in `passed` already. What they mention is not this call's to solve."""
    mentioned = {
        parameter for _, argument in function.bindings for parameter in generics.free(argument)
    }
    return [
        (parameter, (Parameter(parameter),))
        for parameter in generics.free(passed)
        if parameter in mentioned
    ]


def parameter_of(ev: ObjectSemantics, callback: Atom, index: int) -> Value | None:
    if isinstance(callback, Composite) and callback.shape == v.CALLABLE:
        _, *parameters = callback.parts
        return parameters[index] if index < len(parameters) else None
    for function in ev.functions_of(callback) if not isinstance(callback, Class) else ():
        for signature in ev.body(function.definition).signatures[-1:]:
            for position, parameter in enumerate(signature.parameters[_skipped(function) :]):
                passing, term = parameter.passing, parameter.value
                if passing == f.RECEIVER_ONLY:
                    position = f.RECEIVER_POSITION
                is_in_rest = passing == f.REST and position < index
                if is_in_rest or (
                    position == index and passing not in (f.KEYWORD_ONLY, f.REST_KEYWORDS)
                ):
                    return generics.as_seen_by(
                        ev, ev.value(function.definition.unit, term), function
                    )
    return None


def declared_result(ev: ObjectSemantics, callables: Value) -> Value:
    """What a function of this type must return."""
    found = [
        each for atom in callables if not isinstance(atom, Class) for each in ev.functions_of(atom)
    ]
    results = [
        generics.as_seen_by(ev, ev.value(function.definition.unit, signature.result), function)
        for function in found
        for signature in ev.body(function.definition).signatures[-1:]
    ]
    return v.union(results) or UNKNOWN


def _skipped(function: Function) -> int:
    """How many parameters the receiver fills."""
    flags = function.definition.fact.flags
    if not flags & f.RECEIVES or function.receiver is None:
        return 0
    return int(
        not isinstance(function.receiver, Class) or bool(flags & (f.RECEIVES_CLASS | f.PROPERTY))
    )


def _chosen(ev: ObjectSemantics, function: Function, arguments: Arguments) -> list[Match]:
    """The first overload that the arguments surely fit, with those before it that they may fit."""
    matches = [
        matched(function, signature, arguments)
        for signature in ev.body(function.definition).signatures
    ]
    if len(matches) < 2:
        return matches
    fitting = [match for match in matches if match.fits]
    if len(fitting) == 1:
        return fitting
    chosen = []
    for match in fitting:
        unit = function.definition.unit
        verdicts = [
            _accepts(ev, ev.value(unit, term), arguments.value(position))
            for position, term in match.pairs
            if position not in arguments.callbacks or ev.judges_callbacks
        ]
        if False not in verdicts:
            chosen.append(match)
            if None not in verdicts:
                break
    return chosen or matches[-1:]


def takes(ev: ObjectSemantics, function: Function, arguments: Arguments) -> bool:
    """Whether some signature has room for just these arguments."""
    return any(
        matched(function, signature, arguments).fits
        for signature in ev.body(function.definition).signatures
    )


def matched(function: Function, signature: f.Signature, arguments: Arguments) -> Match:
    declared = signature.parameters
    skipped = _skipped(function)
    receiver_terms = [each.value for each in declared[:skipped]]
    receiver_terms += [each.value for each in declared[-1:] if each.passing == f.RECEIVER_ONLY]
    free = {each.name: each for each in declared[skipped:]}
    in_order = [name for name, each in free.items() if each.passing == f.POSITIONAL]
    rest = {each.passing: each.value for each in free.values() if each.passing >= f.REST}
    pairs, fits = [], True
    for position in range(arguments.size):
        is_positional = position < arguments.positional
        keyword = "" if is_positional else arguments.keywords[position - arguments.positional]
        name = in_order[position] if is_positional and position < len(in_order) else keyword
        if name in free:
            pairs.append((position, free.pop(name).value))
        elif (
            overflow := rest.get(f.REST if is_positional else f.REST_KEYWORDS)
        ) is not None and keyword != f.SPREAD:
            pairs.append((position, overflow))
        elif keyword != f.SPREAD:
            fits = False
    if f.SPREAD not in arguments.keywords:
        fits = fits and all(each.is_optional or each.passing >= f.REST for each in free.values())
    return Match(signature, pairs, receiver_terms[0] if receiver_terms else f.NO_TERM, fits)


def _accepts(ev: ObjectSemantics, declared: Value, given: Value) -> bool | None:
    """None where we cannot tell."""
    if not v.is_known(declared) and declared:
        return True
    if not declared or not given:  # only null is known to fit null
        return (
            None
            if not given and declared
            else not given or (None if not v.is_known(given) else False)
        )
    verdicts = [ev.accepts(wanted, atom) for wanted in declared for atom in given]
    return True if True in verdicts else None if None in verdicts else False


def accepts_by_descent(ev: ObjectSemantics, wanted: Atom, given: Atom) -> bool | None:
    if isinstance(wanted, v.Unknown | Parameter):
        return True
    if isinstance(wanted, v.Literal) and isinstance(given, v.Literal):
        return wanted == given
    is_callable = isinstance(wanted, Function) or (
        isinstance(wanted, Composite) and wanted.shape == v.CALLABLE
    )
    if is_callable and isinstance(given, Function | Class | Instance):
        return isinstance(given, Class) or bool(ev.functions_of(given))
    if isinstance(wanted, Class) and isinstance(given, Instance | Function):
        return False
    if isinstance(wanted, Instance) and isinstance(given, v.Literal | Composite):
        given = ev.as_object(given) or given
    if (
        isinstance(wanted, Class | Instance)
        and isinstance(given, Class | Instance)
        and type(wanted) is type(given)
    ):
        if members.ancestor(ev, given.definition, wanted.definition):
            return True
        return None if _may_fit_by_shape(ev, wanted.definition, given.definition) else False
    return None


def _may_fit_by_shape(ev: ObjectSemantics, wanted: Def, given: Def) -> bool:
    if any(not each.definition for each in members.lineage(ev, given)):
        return True
    if not wanted.fact.flags & f.STRUCTURAL:
        return False
    return given.unit.is_prelude or all(
        members.find(ev, given, name).owner for name in ev.names(wanted.unit, wanted.key)
    )


def solve_by_unifying(
    ev: ObjectSemantics,
    function: Function,
    match: Match,
    arguments: Arguments,
    callbacks_before: int,
) -> Solution:
    unit = function.definition.unit
    solution: Solution = {}
    # Solving may ask what a method of the receiver returns. That question must not solve the receiver again.
    if function.receiver and match.receiver_term != f.NO_TERM and arguments is not ANY_ARGUMENTS:
        unify.solve(ev, ev.value(unit, match.receiver_term), (function.receiver,), solution)
    for position, term in match.pairs:
        if position >= callbacks_before and position in arguments.callbacks:
            continue  # its result may depend on the very parameter that is being asked for
        declared = ev.value(unit, term)
        if function.definition.fact.flags & f.CONSTRUCTOR:
            declared = generics.substitute(declared, dict(function.bindings))
        if next(generics.free(declared), None) or _captures(declared):
            unify.solve(ev, declared, arguments.value(position), solution)
    if arguments.types or arguments.expected:
        own = generics.listed(ev, unit, match.signature.type_parameters)
        solution.update(zip(own, arguments.types, strict=False))
        if (
            arguments.expected
            and callbacks_before < arguments.size
            and any(each not in solution for each in own)
        ):
            by_context: Solution = {}
            unify.solve(
                ev, ev.value(unit, match.signature.result), arguments.expected(), by_context
            )
            solution = {**by_context, **solution}
    return solution
