"""Which of one function's signatures a call means, where they are tried in the order written.

    @overload
    def load(key: str) -> Item: ...
    @overload
    def load(key: list[str]) -> Batch: ...

`load("a")` surely fits the first, so the search stops there. `load(x)` with an unknown `x` may fit
either, so it means both. For overloads that are definitions of their own, see `overloads`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.kits import members, sieve
from graphy_resolvers.kits.matching import Arguments, Match, filled_by_receiver, matched
from graphy_resolvers.kits.sieve import MANY_OVERLOADS, Answers, Demand, Sieve
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.objects import ObjectSemantics

_LITERAL: Final = "literal"
_CLASS: Final = "class"


class _Sieved(NamedTuple):
    """A function's signatures, for all calls with so many arguments and these keywords."""

    with_room: list[Match]
    sieve: Sieve


def chosen(ev: ObjectSemantics, function: Function, arguments: Arguments) -> list[Match]:
    """The first that the arguments surely fit, with those before it that they may fit."""
    signatures = ev.body(function.definition).signatures
    if len(signatures) < 2:
        return [matched(function, signature, arguments) for signature in signatures]
    if len(signatures) > MANY_OVERLOADS and (sieved := _sieved(ev, function, arguments)):
        with_room = _passing(ev, sieved, arguments)
    else:
        with_room = _with_room(ev, function, arguments)
        if len(with_room) == 1:
            return with_room
    possible = []
    for match in with_room:
        verdict = _accepts_all(ev, function, match, arguments)
        if verdict is not NO:
            possible.append(match)
        if verdict is YES:
            break
    # The last is usually the most general.
    return possible or [matched(function, signatures[-1], arguments)]


def _with_room(ev: ObjectSemantics, function: Function, arguments: Arguments) -> list[Match]:
    signatures = ev.body(function.definition).signatures
    matches = [matched(function, signature, arguments) for signature in signatures]
    return [match for match in matches if match.fits]


def _sieved(ev: ObjectSemantics, function: Function, arguments: Arguments) -> _Sieved | None:
    key = ("sieve", filled_by_receiver(function), arguments.size, arguments.keywords)
    return ev.get(function.definition.memos, key, None, _make_sieve, ev, function, arguments)


def _make_sieve(ev: ObjectSemantics, function: Function, arguments: Arguments) -> _Sieved | None:
    """None if few have room, or if a type leads through a cycle and so may be known in part."""
    with_room = _with_room(ev, function, arguments)
    if len(with_room) <= MANY_OVERLOADS:
        return None
    unit = function.definition.unit
    demands = [
        {
            position: sieve.demands_of(ev.value(unit, term), ev.demands)
            for position, term in match.parameter_terms.items()
        }
        for match in with_room
    ]
    return None if ev.has_met_cycle() else _Sieved(with_room, Sieve(demands))


def _passing(ev: ObjectSemantics, sieved: _Sieved, arguments: Arguments) -> list[Match]:
    def ask(position: int, question: str) -> Answers:
        if position in arguments.callbacks:
            return None
        return sieve.answers_of(arguments.value(position), question, ev.answers)

    return [sieved.with_room[index] for index in sieved.sieve.passing(ask)]


def _accepts_all(
    ev: ObjectSemantics, function: Function, match: Match, arguments: Arguments
) -> Verdict:
    unit = function.definition.unit
    verdicts = [
        _accepts(ev, ev.value(unit, term), arguments.value(position))
        for position, term in match.parameter_terms.items()
        if position not in arguments.callbacks or ev.judges_callbacks
    ]
    return min(verdicts, default=YES)


def _accepts(ev: ObjectSemantics, declared: Value, given: Value) -> Verdict:
    """An empty value is null."""
    if not declared:
        if not given:
            return YES
        return NO if v.is_known(given) else MAYBE
    if not v.is_known(declared):
        return YES
    if not given:
        return MAYBE  # a value does not record whether its type allows null
    return max([ev.accepts(wanted, atom) for wanted in declared for atom in given])


def accepts_by_descent(ev: ObjectSemantics, wanted: Atom, given: Atom) -> Verdict:
    """A parameter of the class `Item` takes an `Item`, or an instance of a subclass."""
    if isinstance(wanted, (v.Unknown, Parameter)):
        return YES
    if isinstance(wanted, v.Literal) and isinstance(given, v.Literal):
        return Verdict.of(wanted == given)
    if is_function_type(wanted) and isinstance(given, (Function, Class, Instance)):
        return Verdict.of(isinstance(given, Class) or bool(ev.functions_of(given)))
    if isinstance(wanted, Class) and isinstance(given, (Instance, Function)):
        return NO
    if isinstance(wanted, Instance) and isinstance(given, (v.Literal, Composite)):
        given = ev.as_object(given) or given
    if not isinstance(given, (Class, Instance)) or not isinstance(wanted, type(given)):
        return MAYBE
    if members.ancestor(ev, given.definition, wanted.definition):
        return YES
    return MAYBE if _may_fit_by_shape(ev, wanted.definition, given.definition) else NO


def demands_by_descent(wanted: Atom) -> list[Demand]:
    """Without which `accepts_by_descent` says no."""
    if isinstance(wanted, v.Literal):
        return [Demand(_LITERAL, (wanted,))]
    if isinstance(wanted, Instance) and not wanted.definition.fact.flags & f.STRUCTURAL:
        return [Demand(_CLASS, (members.key_of(wanted.definition),))]
    return []


def answers_by_descent(ev: ObjectSemantics, given: Atom, question: str) -> Answers:
    if question == _LITERAL:
        return (given,) if isinstance(given, v.Literal) else None
    instance = ev.as_object(given) or given
    if not isinstance(instance, Instance) or members.has_unread_base(ev, instance.definition):
        return None
    return members.ancestor_keys(ev, instance.definition)


def is_function_type(atom: Atom) -> bool:
    return isinstance(atom, Function) or (isinstance(atom, Composite) and atom.shape == v.CALLABLE)


def _may_fit_by_shape(ev: ObjectSemantics, wanted: Def, given: Def) -> bool:
    if members.has_unread_base(ev, given):
        return True
    if not wanted.fact.flags & f.STRUCTURAL:
        return False
    if given.unit.is_prelude:
        return True  # the prelude lists only some of its members
    return all(members.find(ev, given, name).owner for name in ev.names(wanted.unit, wanted.key))
