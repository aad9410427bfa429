"""Which parameter takes each argument of a call. No type is looked at.

For `def pay(cart, *extras, coupon=None)`, the call `pay(a, b, c, coupon=d)` gives `a` to `cart`,
`b` and `c` to `extras`, and `d` to `coupon`. It fits. `pay()` and `pay(a, tip=e)` do not.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Class, Function, Value

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Unit
    from graphy_resolvers.kits.objects import ObjectSemantics


class Arguments(NamedTuple):
    """A call's arguments. Each is evaluated only if the callee's signature makes it matter."""

    size: int
    keywords: tuple[str, ...]
    """The names of the last ones."""
    value: Callable[[int], Value]
    """The value of the one at a position."""
    callbacks: frozenset[int] = frozenset()
    """The positions of functions that are written in place, whose parameters the callee types."""
    types: tuple[Value, ...] = ()
    """The type arguments that are written."""
    expected: Callable[[], Value] | None = None
    """What the call's context wants of it."""
    is_in_context: bool = False
    """Whether `expected` is settled, and does not wait for this call."""
    in_context: Callable[[int, Value], Value] = lambda position, wanted: NOTHING
    """What the argument at a position gives if it is itself a call, and this type is wanted."""

    @staticmethod
    def of(*values: Value) -> Arguments:
        return Arguments(len(values), (), values.__getitem__)

    @staticmethod
    def at(ev: ObjectSemantics, unit: Unit, call: f.Call) -> Arguments:
        terms = call.arguments
        expected = partial(ev.value, unit, call.expected) if call.expected else None
        types = tuple([ev.value(unit, term) for term in call.type_arguments])
        callbacks = set()
        for position, term in enumerate(terms):
            if type(argument := unit.terms[term]) is f.Defined:
                fact = ev.definition(unit, argument.key).fact
                if fact.sort == f.FUNCTION and not fact.kind:
                    callbacks.add(position)

        def in_context(position: int, wanted: Value) -> Value:
            # Memoised, since each open overload of each call around it asks.
            term = terms[position]
            return ev.get(
                unit.lookups, (term, wanted), NOTHING, _in_context, ev, unit, term, wanted
            )

        return Arguments(
            size=len(terms),
            keywords=call.keywords,
            value=lambda position: ev.value(unit, terms[position]),
            callbacks=frozenset(callbacks),
            types=types,
            expected=expected,
            in_context=in_context,
        )

    @property
    def positional(self) -> int:
        """How many have no name."""
        return self.size - len(self.keywords)


def _in_context(ev: ObjectSemantics, unit: Unit, term: int, wanted: Value) -> Value:
    call = unit.terms[term]
    if type(call) is not f.Call:
        return NOTHING
    arguments = Arguments.at(ev, unit, call)._replace(expected=lambda: wanted, is_in_context=True)
    results = [ev.call_result(callee, arguments) for callee in ev.value(unit, call.callee)]
    return v.trimmed(v.union(results))


# As in `f(*anything)`, which every signature has room for.
ANY_ARGUMENTS = Arguments(size=1, keywords=(f.SPREAD,), value=lambda position: UNKNOWN)


class Match(NamedTuple):
    """One signature, laid over one call."""

    signature: f.Signature
    parameter_terms: dict[int, int]
    """By an argument's position, the term that declares the type of its parameter."""
    receiver_term: int
    """The term that declares the receiver's type, or `NO_TERM`."""
    fits: bool
    """Whether each argument has a parameter, and each required parameter an argument."""

    @property
    def rest_start(self) -> int | None:
        """The position of the first argument that a parameter for all the rest would take."""
        for position, parameter in enumerate(self.signature.parameters):
            if parameter.passing == f.REST:
                return position
        return None


def takes(ev: ObjectSemantics, function: Function, arguments: Arguments) -> bool:
    """Whether some signature has room for just these arguments."""
    signatures = ev.body(function.definition).signatures
    return any(matched(function, signature, arguments).fits for signature in signatures)


def matched(function: Function, signature: f.Signature, arguments: Arguments) -> Match:
    skipped = filled_by_receiver(function)
    unfilled = {each.name: each for each in signature.parameters[skipped:]}
    in_order = [name for name, each in unfilled.items() if each.passing == f.POSITIONAL]
    collectors = {each.passing: each.value for each in unfilled.values() if each.passing >= f.REST}
    positional = arguments.positional
    terms: dict[int, int] = {}
    fits = True
    for position in range(arguments.size):
        if position < positional:
            name = in_order[position] if position < len(in_order) else ""
            collector = f.REST
        else:
            name = arguments.keywords[position - positional]
            collector = f.REST_KEYWORDS
        if name in unfilled:
            terms[position] = unfilled.pop(name).value
        elif position >= positional and name == f.SPREAD:
            continue  # it may fill any parameter, or none
        elif collector in collectors:
            terms[position] = collectors[collector]
        else:
            fits = False
    if fits and f.SPREAD not in arguments.keywords:
        fits = all(each.is_optional or each.passing >= f.REST for each in unfilled.values())
    return Match(signature, terms, _receiver_term(signature, skipped), fits)


def filled_by_receiver(function: Function) -> int:
    """How many parameters the receiver fills: one in `cart.total()`, none in `Cart.total(cart)`."""
    flags = function.definition.fact.flags
    if not flags & f.RECEIVES or function.receiver is None:
        return 0
    if isinstance(function.receiver, Class) and not flags & (f.RECEIVES_CLASS | f.PROPERTY):
        return 0
    return 1


def _receiver_term(signature: f.Signature, skipped: int) -> int:
    parameters = signature.parameters
    if not parameters:
        return f.NO_TERM
    if skipped:
        return parameters[0].value
    last = parameters[-1]
    return last.value if last.passing == f.RECEIVER_ONLY else f.NO_TERM
