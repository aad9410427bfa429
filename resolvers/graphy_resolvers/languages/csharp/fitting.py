"""How one overload takes the arguments of a call: with what type arguments, and how well.

For `Add<T>(List<T> items, long count)` and `Add(carts, 1)`, `T` is inferred to be `Cart`. The
first argument then has the rank SAME, and the second WIDENED.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp.terms import ArgumentKind
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Function, Instance, Parameter, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER, SAME, WIDENED, Rank
from graphy_resolvers.languages.csharp import (
    conversions,
    delegates,
    inference,
    passing,
    types,
    wrappers,
)
from graphy_resolvers.languages.csharp.arguments import VALUELESS, Argument, Placement, place
from graphy_resolvers.languages.csharp.signatures import signature_of
from graphy_resolvers.languages.csharp.types import ANY

# A receiver converts to these without deriving from them.
_CONVERTED_RECEIVERS = (*types.VIEWS_OF_ARRAYS, c.NULLABLE, c.OBJECT)


class Fit(NamedTuple):
    function: Function  # with its type arguments
    declared: list[Value]  # for each argument, as the signature has it
    wanted: list[Value]  # and with the type arguments put in
    ranks: list[Rank]
    is_expanded: bool  # arguments are collected for `params`
    omitted: int  # how many parameters keep their defaults
    is_in_bounds: bool = True  # for certain

    @property
    def is_sure(self) -> bool:
        return self.is_in_bounds and MAYBE not in self.ranks

    @property
    def is_in_prelude(self) -> bool:
        return self.function.definition.unit.is_prelude


def fit(
    ev: OverloadSemantics,
    function: Function,
    arguments: Sequence[Argument],
    type_arguments: Sequence[Value] = (),
    is_forced: bool = False,
) -> Fit | None:
    """`is_forced` says that there is no other overload, so that no argument rules it out."""
    found = None
    for expands in (False, True):
        if placement := place(ev, function, arguments, len(type_arguments), expands):
            found = _fit(ev, function, arguments, type_arguments, placement, is_forced)
            if NEVER not in found.ranks:
                return found
    return found if is_forced else None


def fits(
    ev: OverloadSemantics,
    functions: Iterable[Function],
    arguments: Sequence[Argument],
    type_arguments: Sequence[Value] = (),
    is_forced: bool = False,
) -> list[Fit]:
    """Of those that apply."""
    tried = [fit(ev, function, arguments, type_arguments, is_forced) for function in functions]
    return [found for found in tried if found]


def _fit(
    ev: OverloadSemantics,
    function: Function,
    arguments: Sequence[Argument],
    type_arguments: Sequence[Value],
    placement: Placement,
    is_forced: bool,
) -> Fit:
    unit, signature = function.definition.unit, signature_of(ev, function)
    parameters = signature.parameters
    declared = _declared_types(ev, unit, parameters, placement)
    sought = generics.listed(ev, unit, signature.type_parameters)
    # Even the only overload has two forms to choose from, if it has `params`.
    is_judged = not is_forced or (bool(parameters) and parameters[-1].passing == f.REST)
    known = dict(function.bindings)
    bounds_rank = SAME
    if sought:
        pairs = zip(declared, arguments, strict=True)
        if is_judged and not all(_may_pass(ev, generic, argument) for generic, argument in pairs):
            return Fit(function, declared, declared, [NEVER], placement.is_expanded, omitted=0)
        if type_arguments:
            solved = dict(zip(sought, type_arguments, strict=True))
        else:
            solved = inference.Inference(ev, sought, known).solve(declared, arguments)
        known |= {parameter: solved.get(parameter, ANY) for parameter in sought}
        if len(solved) == len(sought):
            bounds_rank = max(_within_bounds(ev, parameter, known) for parameter in sought)
        else:
            bounds_rank = NEVER
        function = function._replace(bindings=tuple(known.items()))
    wanted = [generics.substitute(generic, known) for generic in declared] if known else declared
    ranks = [NEVER] if is_judged and bounds_rank == NEVER else []
    for target, argument in zip(wanted, arguments, strict=True):
        is_open = is_judged and NEVER not in ranks
        ranks.append(passing.rank_of(ev, target, argument) if is_open else WIDENED)
    filled = set(placement.positions)
    if placement.is_expanded:
        filled.add(len(parameters) - 1)
    omitted = len(parameters) - len(filled)
    return Fit(
        function, declared, wanted, ranks, placement.is_expanded, omitted, bounds_rank < MAYBE
    )


def _declared_types(
    ev: OverloadSemantics, unit: Unit, parameters: Sequence[f.Parameter], placement: Placement
) -> list[Value]:
    declared = []
    for position in placement.positions:
        value = ev.value(unit, parameters[position].value)
        is_collected = placement.is_expanded and position == len(parameters) - 1
        declared.append(wrappers.items(ev, value) if is_collected else value)
    return declared


def _may_pass(ev: OverloadSemantics, declared: Value, argument: Argument) -> bool:
    """A cheap test that spares inference: whatever `T` is, a `Cart` is no `IEnumerable<T>`."""
    wanted = declared[0] if len(declared) == 1 else None
    if not isinstance(wanted, Instance):
        return True
    if argument.kind in VALUELESS or argument.kind is ArgumentKind.COLLECTION:
        return True
    value = argument.value()
    invoked = wrappers.invoked(ev, wanted._replace(bindings=()))
    given = value[0] if len(value) == 1 else None
    if isinstance(given, Instance):
        is_strict = argument.is_receiver and path_in_prelude(wanted) not in _CONVERTED_RECEIVERS
        is_all_read = not members.has_unread_base(ev, given.definition)
        if is_all_read and (is_strict or invoked):
            return members.ancestor(ev, given.definition, wanted.definition) is not None
    elif isinstance(given, Function) and invoked and not given.definition.fact.name:
        return delegates.takes_so_many(ev, given, len(signature_of(ev, invoked[0]).parameters))
    return True


def _within_bounds(ev: OverloadSemantics, parameter: Def, known: dict[Def, Value]) -> Rank:
    given = known[parameter]
    if any(_is_wrong_sort(atom, parameter.fact.flags) for atom in given):
        return NEVER
    bound = ev.value(parameter.unit, ev.body(parameter).value)
    if not v.is_known(bound):
        return SAME
    return conversions.standard(ev, generics.substitute(bound, known), given)


def _is_wrong_sort(atom: Atom, constraints: int) -> bool:
    """For `where T : struct` or `where T : class`. No type argument is ever `void`."""
    path, is_value_type = path_in_prelude(atom), types.is_value_type(atom)
    if path == c.VOID or (is_value_type and constraints & c.REFERENCE_TYPE):
        return True
    if constraints & c.VALUE_TYPE and isinstance(atom, Instance | Parameter):
        return not is_value_type or path == c.NULLABLE
    return False
