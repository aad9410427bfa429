"""How well a lambda, or a group of methods that is named and not called, passes as a type."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    UNKNOWN,
    Atom,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED, Rank, rank
from graphy_resolvers.languages.csharp import (
    conversions,
    fitting,
    membership,
    numbers,
    types,
    wrappers,
)
from graphy_resolvers.languages.csharp.arguments import Argument
from graphy_resolvers.languages.csharp.sameness import identity
from graphy_resolvers.languages.csharp.signatures import result_of, signature_of, types_of
from graphy_resolvers.languages.csharp.types import ANY

_TAKE_ANY_FUNCTION = (
    c.OBJECT,
    "System.Delegate",
    "System.Linq.Expressions.Expression",
    "System.Linq.Expressions.LambdaExpression",
)


def rank_of(
    ev: OverloadSemantics, wanted: Atom, functions: list[Function], is_pending: bool
) -> Rank:
    """`functions` is one lambda, or the overloads of one name."""
    invoked = wrappers.invoked(ev, wanted)
    if not invoked:
        return _as_other_type(ev, wanted, functions[0])
    passed, result = types_of(ev, invoked[0])
    if functions[0].definition.fact.name:
        return _of_group(ev, functions, passed, result)
    if not _takes(ev, functions[0], passed):
        return NEVER
    return _of_lambda_result(ev, functions[0], result, is_pending)


def _as_other_type(ev: OverloadSemantics, wanted: Atom, function: Function) -> Rank:
    """`(int x) => x` is an `object`. `x => x` is not, as nothing says what `x` is."""
    fact = function.definition.fact
    is_typed = (
        fact.name or fact.flags & c.TYPED_PARAMETERS or not signature_of(ev, function).parameters
    )
    if path_in_prelude(wanted) in _TAKE_ANY_FUNCTION or (wanted,) == ANY:
        return CONVERTED if is_typed else NEVER
    if isinstance(wanted, External) and membership.is_named_as_interface(wanted):
        return NEVER
    return NEVER if isinstance(wanted, Instance | Parameter | Composite) else MAYBE


def _of_group(
    ev: OverloadSemantics, methods: list[Function], passed: list[Value], result: Value
) -> Rank:
    fits = group_fits(ev, methods, passed)
    if not fits:
        return NEVER
    closest = fits[0]
    given = types_of(ev, closest.function).result
    if types.is_void(result) != types.is_void(given):
        return NEVER
    by_result = WIDENED if types.is_void(result) else conversions.standard(ev, result, given)
    by_parameters = SAME if closest.is_sure or len(methods) == 1 else MAYBE
    return max(by_result, by_parameters)


def takes_so_many(ev: OverloadSemantics, function: Function, count: int) -> bool:
    """Of a lambda."""
    takes_any = bool(function.definition.fact.flags & c.ANY_PARAMETERS)
    return takes_any or len(signature_of(ev, function).parameters) == count


def _takes(ev: OverloadSemantics, function: Function, passed: list[Value]) -> bool:
    if not takes_so_many(ev, function, len(passed)):
        return False
    if not function.definition.fact.flags & c.TYPED_PARAMETERS:
        return True
    unit = function.definition.unit
    written = [ev.value(unit, each.value) for each in signature_of(ev, function).parameters]
    return all(identity(ev, a, b) != NEVER for a, b in zip(passed, written, strict=True))


def _of_lambda_result(
    ev: OverloadSemantics, function: Function, wanted: Value, is_pending: bool
) -> Rank:
    flags = function.definition.fact.flags
    if flags & c.ASYNC and wanted != ANY and not types.is_void(wanted):
        if not any(path_in_prelude(atom).startswith((c.TASK, c.VALUE_TASK)) for atom in wanted):
            return NEVER if v.is_known(wanted) else MAYBE
        wanted = wrappers.awaited(ev, wanted[0])
    if types.is_void(wanted):
        return NEVER if flags & f.GIVES_VALUE else WIDENED
    may_give_task = flags & c.ASYNC and wanted == ANY
    if flags & c.GIVES_NOTHING and not may_give_task:
        return NEVER
    if is_pending:
        return WIDENED
    given = result_of(ev, function)
    if types.is_void(given):
        return NEVER
    if given and not v.is_known(given) and not flags & f.GIVES_VALUE:
        return MAYBE  # its body is a call, which may give nothing
    found = rank(ev, wanted, given)
    if found == NEVER and all(path_in_prelude(atom) in numbers.ALL for atom in wanted):
        # An `int` may be a constant, which is also a value of the narrower types.
        return MAYBE if given == ev.builtin(c.INT) else NEVER
    return found


def group_fits(
    ev: OverloadSemantics, methods: Sequence[Function], passed: Sequence[Value]
) -> list[fitting.Fit]:
    """Those of a group that can stand for a delegate with these parameters, the closest first."""
    fits = []
    for method in methods:
        modes = [c.mode_of(parameter) for parameter in signature_of(ev, method).parameters]
        if len(modes) != len(passed):
            continue
        arguments = [Argument.of(value, mode) for value, mode in zip(passed, modes, strict=True)]
        if fit := fitting.fit(ev, method, arguments) or _with_any_types(ev, method, modes):
            fits.append(fit)
    return sorted(fits, key=lambda fit: sum(fit.ranks))


def _with_any_types(
    ev: OverloadSemantics, method: Function, modes: list[str]
) -> fitting.Fit | None:
    """The facts do not keep the type arguments after a group's name, as in `Select(Parse<int>)`."""
    count = len(signature_of(ev, method).type_parameters)
    if not count:
        return None
    return fitting.fit(ev, method, [Argument.of(UNKNOWN, mode) for mode in modes], [ANY] * count)
