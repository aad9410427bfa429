"""Which of one function's signatures a call means, where they are tried in the order written.

    @overload
    def load(key: str) -> Item: ...
    @overload
    def load(key: list[str]) -> Batch: ...

`load("a")` surely fits the first, so the search stops there. `load(x)` with an unknown `x` may fit
either, so it means both. For overloads that are definitions of their own, see `overloads`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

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
from graphy_resolvers.kits import members
from graphy_resolvers.kits.matching import Arguments, Match, matched
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.objects import ObjectSemantics


def chosen(ev: ObjectSemantics, function: Function, arguments: Arguments) -> list[Match]:
    """The first that the arguments surely fit, with those before it that they may fit."""
    signatures = ev.body(function.definition).signatures
    matches = [matched(function, signature, arguments) for signature in signatures]
    if len(matches) < 2:
        return matches
    with_room = [match for match in matches if match.fits]
    if len(with_room) == 1:
        return with_room
    possible = []
    for match in with_room:
        verdict = _accepts_all(ev, function, match, arguments)
        if verdict is not NO:
            possible.append(match)
        if verdict is YES:
            break
    return possible or matches[-1:]  # the last is usually the most general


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


def is_function_type(atom: Atom) -> bool:
    return isinstance(atom, Function) or (isinstance(atom, Composite) and atom.shape == v.CALLABLE)


def _may_fit_by_shape(ev: ObjectSemantics, wanted: Def, given: Def) -> bool:
    has_unread_base = any(not each.definition for each in members.lineage(ev, given))
    if has_unread_base:
        return True
    if not wanted.fact.flags & f.STRUCTURAL:
        return False
    if given.unit.is_prelude:
        return True  # the prelude lists only some of its members
    return all(members.find(ev, given, name).owner for name in ev.names(wanted.unit, wanted.key))
