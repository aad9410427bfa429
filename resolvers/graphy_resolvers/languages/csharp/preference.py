"""Which of the overloads that apply is the best.

For `Write(1)`, `Write(int)` beats `Write(long)`, which beats `Write(object)`. One overload is
dropped only if another surely beats it, so several remain where the type of an argument is unknown.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers.csharp.terms import ArgumentKind
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Composite, Function, Instance, Parameter, Value
from graphy_resolvers.kits import members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, SAME, rank
from graphy_resolvers.languages.csharp import conversions, numbers, types, wrappers
from graphy_resolvers.languages.csharp.arguments import VALUELESS, Argument
from graphy_resolvers.languages.csharp.fitting import Fit
from graphy_resolvers.languages.csharp.sameness import identity
from graphy_resolvers.languages.csharp.signatures import signature_of, types_of

_SPANS_BEST_FIRST = (c.READ_ONLY_SPAN, c.SPAN)
_NO_SPAN = len(_SPANS_BEST_FIRST)


class _Better(Enum):
    FIRST = auto()
    SECOND = auto()
    NEITHER = auto()
    UNKNOWN = auto()


class _TieBreak(NamedTuple):
    """Between overloads with the same types for the arguments, the lesser of these wins."""

    is_generic: bool
    is_expanded: bool
    minus_expanded_parameters: int  # the more parameters stand before `params`, the better
    uses_defaults: bool
    in_parameters: int
    params_span_rank: int


def most_derived(ev: OverloadSemantics, fits: list[Fit]) -> list[Fit]:
    """A method that applies hides those of its bases. An override counts as its base's method."""
    return [b for b in fits if not any(a is not b and _hides(ev, a, b) for a in fits)]


def best(ev: OverloadSemantics, fits: list[Fit], arguments: Sequence[Argument]) -> list[Fit]:
    if len(fits) < 2:
        return fits
    unbeaten = [
        b for b in fits if not any(a is not b and _beats(ev, a, b, arguments) for a in fits)
    ]
    return unbeaten or fits


def _hides(ev: OverloadSemantics, a: Fit, b: Fit) -> bool:
    heir, base = ev.parent(a.function.definition), ev.parent(b.function.definition)
    if not heir or not base or _is_override(a) or not _applies_whenever(ev, a, b):
        return False
    if heir.is_same(base):
        return _is_override(b)
    return members.ancestor(ev, heir, base) is not None


def _is_override(fit: Fit) -> bool:
    return bool(fit.function.definition.fact.flags & c.OVERRIDE)


def _applies_whenever(ev: OverloadSemantics, a: Fit, b: Fit) -> bool:
    """Whether `a` applies whenever `b` does."""
    for a_rank, a_type, b_type in zip(a.ranks, a.wanted, b.wanted, strict=False):
        is_in_doubt = a_rank == MAYBE and not _are_alike(ev, a_type, b_type)
        if is_in_doubt and conversions.standard(ev, a_type, b_type) >= MAYBE:
            return False
    return a.is_in_bounds or not b.is_in_bounds


def _are_alike(ev: OverloadSemantics, a: Value, b: Value) -> bool:
    return a == b or max(identity(ev, a, b), identity(ev, b, a)) < MAYBE


def _beats(ev: OverloadSemantics, a: Fit, b: Fit, arguments: Sequence[Argument]) -> bool:
    if not _applies_whenever(ev, a, b):
        return False
    verdicts = [
        _for_argument(ev, a, b, position, argument)
        for position, argument in enumerate(arguments)
        if not _are_alike(ev, a.wanted[position], b.wanted[position])
    ]
    if _Better.UNKNOWN in verdicts or _Better.SECOND in verdicts:
        return False
    if _Better.FIRST in verdicts:
        return True
    if verdicts:
        return not a.omitted and bool(b.omitted or (b.is_expanded and not a.is_expanded))
    a_tie_break, b_tie_break = _tie_break(ev, a), _tie_break(ev, b)
    if a_tie_break != b_tie_break:
        return a_tie_break < b_tie_break
    return _more_specific(a.declared, b.declared) is _Better.FIRST


def _tie_break(ev: OverloadSemantics, fit: Fit) -> _TieBreak:
    signature = signature_of(ev, fit.function)
    span_rank = _span_rank(types_of(ev, fit.function).parameters[-1]) if fit.is_expanded else 0
    return _TieBreak(
        is_generic=bool(signature.type_parameters),
        is_expanded=fit.is_expanded,
        minus_expanded_parameters=-len(signature.parameters) if fit.is_expanded else 0,
        uses_defaults=fit.omitted > 0,
        in_parameters=sum(c.mode_of(parameter) == "in" for parameter in signature.parameters),
        params_span_rank=span_rank,
    )


def _span_rank(value: Value) -> int:
    """Items are collected in a span sooner than in anything else."""
    paths = [path_in_prelude(atom) for atom in value]
    return next((at for at, span in enumerate(_SPANS_BEST_FIRST) if span in paths), _NO_SPAN)


def _whichever(first: bool, second: bool, otherwise: _Better = _Better.NEITHER) -> _Better:
    """The one of which something holds, if it does not hold of the other."""
    if first == second:
        return otherwise
    return _Better.FIRST if first else _Better.SECOND


def _for_argument(
    ev: OverloadSemantics, a: Fit, b: Fit, position: int, argument: Argument
) -> _Better:
    if argument.is_pending:
        return _Better.NEITHER
    a_type, a_rank = a.wanted[position], a.ranks[position]
    b_type, b_rank = b.wanted[position], b.ranks[position]
    if SAME in (a_rank, b_rank) and a_rank != b_rank:
        return _whichever(a_rank == SAME, b_rank == SAME)
    a_span, b_span = _span_rank(a_type), _span_rank(b_type)
    if a_span != b_span:
        is_span_against_other = a_rank < MAYBE and _NO_SPAN in (a_span, b_span)
        if is_span_against_other or argument.kind is ArgumentKind.COLLECTION:
            return _Better.FIRST if a_span < b_span else _Better.SECOND
    if _is_function(argument) and _is_invocable(ev, a_type) and _is_invocable(ev, b_type):
        return _of_delegates(ev, a_type[0], b_type[0])
    return _of_types(ev, a_type, b_type)


def _is_function(argument: Argument) -> bool:
    if argument.kind in VALUELESS:
        return False
    return any(isinstance(atom, Function) for atom in argument.value())


def _is_invocable(ev: OverloadSemantics, value: Value) -> bool:
    return any(wrappers.invoked(ev, atom) for atom in value)


def _of_delegates(ev: OverloadSemantics, a: Atom, b: Atom) -> _Better:
    """By their results. A `Func<int>` is better than an `Action`."""
    methods = [*wrappers.invoked(ev, a), *wrappers.invoked(ev, b)]
    if len(methods) != 2:
        return _Better.NEITHER
    a_result, b_result = (types_of(ev, method).result for method in methods)
    if types.is_void(a_result) or types.is_void(b_result):
        return _whichever(not types.is_void(a_result), not types.is_void(b_result))
    if _are_alike(ev, a_result, b_result):
        return _Better.NEITHER
    return _of_types(ev, a_result, b_result)


def _of_types(ev: OverloadSemantics, a: Value, b: Value) -> _Better:
    """The narrower is the better, and of two numbers that are as wide, the signed one."""
    if not v.is_known(a) or not v.is_known(b):
        return _whichever(not _is_object(a), not _is_object(b), _Better.UNKNOWN)
    a_to_b, b_to_a = rank(ev, b, a), rank(ev, a, b)
    if (a_to_b < MAYBE) != (b_to_a < MAYBE):
        return _Better.FIRST if a_to_b < MAYBE else _Better.SECOND
    a_path = path_in_prelude(types.not_null(ev, a)[0])
    b_path = path_in_prelude(types.not_null(ev, b)[0])
    if a_path in numbers.ALL and b_path in numbers.ALL:
        return _whichever(a_path in numbers.SIGNED, b_path in numbers.SIGNED)
    return _Better.UNKNOWN if MAYBE in (a_to_b, b_to_a) else _Better.NEITHER


def _is_object(value: Value) -> bool:
    return any(path_in_prelude(atom) == c.OBJECT for atom in value)


def _more_specific(a_types: Sequence[Value], b_types: Sequence[Value]) -> _Better:
    """Of declared types. `List<int>` is more specific than `List<T>`, and that more than `T`."""
    verdicts = [
        _more_specific_type(a[0], b[0]) for a, b in zip(a_types, b_types, strict=False) if a and b
    ]
    return _whichever(_Better.FIRST in verdicts, _Better.SECOND in verdicts)


def _more_specific_type(a: Atom, b: Atom) -> _Better:
    if isinstance(a, Instance) and isinstance(b, Instance):
        return _more_specific(
            [value for _, value in a.bindings], [value for _, value in b.bindings]
        )
    if isinstance(a, Composite) and isinstance(b, Composite):
        return _more_specific(a.parts, b.parts)
    return _whichever(not isinstance(a, Parameter), not isinstance(b, Parameter))
