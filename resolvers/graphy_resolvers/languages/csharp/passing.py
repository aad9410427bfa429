"""How well one argument passes as a type. That may depend on its syntax, as for `0` or `[a, b]`."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers.csharp.terms import ArgumentKind
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Function, Instance, Parameter, Value
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, WIDENED, Rank, rank
from graphy_resolvers.languages.csharp import conversions, delegates, numbers, types, wrappers
from graphy_resolvers.languages.csharp.arguments import VALUELESS, Argument
from graphy_resolvers.languages.csharp.sameness import identity
from graphy_resolvers.languages.csharp.types import ANY

_FORMATTABLE = ("System.FormattableString", "System.IFormattable")


def rank_of(ev: OverloadSemantics, wanted: Value, argument: Argument) -> Rank:
    if argument.kind in VALUELESS:
        return WIDENED
    if argument.kind is ArgumentKind.COLLECTION:
        return _of_collection(ev, wanted, argument)
    given = argument.value()
    if functions := [atom for atom in given if isinstance(atom, Function)]:
        ranks = [delegates.rank_of(ev, target, functions, argument.is_pending) for target in wanted]
        return min(ranks, default=MAYBE)
    if argument.mode:
        return identity(ev, wanted, given)
    if argument.is_receiver:
        return _of_receiver(ev, wanted, given)
    by_type = rank(ev, wanted, given)
    if by_type <= WIDENED or argument.kind is ArgumentKind.PLAIN:
        return by_type
    return _of_literal(types.not_null(ev, wanted), argument.kind, by_type)


def _of_receiver(ev: OverloadSemantics, wanted: Value, given: Value) -> Rank:
    """An extension's receiver is never widened as a number, nor converted, unless to a span."""
    paths = [path_in_prelude(atom) for atom in wanted]
    if all(path in numbers.ALL or path == c.NULLABLE for path in paths):
        found = identity(ev, wanted, given)
    else:
        found = conversions.standard(ev, wanted, given)
    if found == NEVER and (c.SPAN in paths or c.READ_ONLY_SPAN in paths):
        return rank(ev, wanted, given)
    return found


def _of_literal(wanted: Value, kind: ArgumentKind, by_type: Rank) -> Rank:
    """`7` is an `int`, but also a `byte`."""
    for target in wanted:
        path = path_in_prelude(target)
        if kind is ArgumentKind.INTERPOLATED:
            return CONVERTED if path in _FORMATTABLE else by_type
        is_integer = kind in (ArgumentKind.ZERO, ArgumentKind.SMALL, ArgumentKind.LARGE)
        if is_integer and path in numbers.ALL and path != "System.Char":
            return NEVER if kind is ArgumentKind.LARGE and path.endswith("Byte") else WIDENED
        if kind is ArgumentKind.ZERO and types.is_enum(target):
            return WIDENED
    return by_type


def _of_collection(ev: OverloadSemantics, wanted: Value, argument: Argument) -> Rank:
    wanted_items = wrappers.items(ev, wanted)
    if not v.is_known(wanted_items) and wanted_items != ANY:
        return NEVER if all(isinstance(atom, Instance | Parameter) for atom in wanted) else MAYBE
    given_items = wrappers.items(ev, argument.value())
    if any(path_in_prelude(atom) == c.STRING for atom in wanted):
        return NEVER
    return max(WIDENED, rank(ev, wanted_items, given_items)) if given_items else WIDENED
