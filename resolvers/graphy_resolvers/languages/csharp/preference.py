"""Which of the overloads that apply is the best."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import csharp as c
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Composite, Function, Instance, Parameter, Value
from graphy_resolvers.kits import members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, SAME, rank
from graphy_resolvers.languages.csharp import conversions, wrappers
from graphy_resolvers.languages.csharp.conversions import declared_in, identity
from graphy_resolvers.languages.csharp.fitting import Argument, Fit

_SIGNED = ("System.SByte", "System.Int16", c.INT, "System.IntPtr", "System.Int64")
_SPANS = ("System.ReadOnlySpan%231", "System.Span%231")


def most_derived(ev: OverloadSemantics, fits: list[Fit]) -> list[Fit]:
    """A method that applies hides all those of its bases. An override counts as its base's method."""
    return (
        [b for b in fits if not any(a is not b and _hides(ev, a, b) for a in fits)]
        if len(fits) > 1
        else fits
    )


def _hides(ev: OverloadSemantics, a: Fit, b: Fit) -> bool:
    ours, theirs = ev.parent(a.function.definition), ev.parent(b.function.definition)
    if (
        not ours
        or not theirs
        or a.function.definition.fact.flags & c.OVERRIDE
        or not _applies_with(ev, a, b)
    ):
        return False
    if ours.is_same(theirs):
        return bool(b.function.definition.fact.flags & c.OVERRIDE)
    return members.ancestor(ev, ours, theirs) is not None


def best(ev: OverloadSemantics, fits: list[Fit], arguments: Sequence[Argument]) -> list[Fit]:
    """Less each that another surely beats."""
    if len(fits) < 2:
        return fits
    return [
        b for b in fits if not any(a is not b and _beats(ev, a, b, arguments) for a in fits)
    ] or fits


def _applies_with(ev: OverloadSemantics, a: Fit, b: Fit) -> bool:
    """Whether `a` applies whenever `b` does."""
    triples = zip(a.ranks, a.wanted, b.wanted, strict=False)
    is_open = any(
        mine == MAYBE and not _is_alike(ev, x, y) and not _is_wider(ev, x, y)
        for mine, x, y in triples
    )
    return not is_open and (a.is_in_bounds or not b.is_in_bounds)


def _is_wider(ev: OverloadSemantics, x: Value, y: Value) -> bool:
    return conversions.standard(ev, x, y) < MAYBE


def _is_alike(ev: OverloadSemantics, x: Value, y: Value) -> bool:
    return x == y or max(identity(ev, x, y), identity(ev, y, x)) < MAYBE


def _beats(ev: OverloadSemantics, a: Fit, b: Fit, arguments: Sequence[Argument]) -> bool:
    if not _applies_with(ev, a, b):
        return False
    verdicts = [
        _compared(ev, x, y, mine, other, argument)
        for x, y, mine, other, argument in zip(
            a.wanted, b.wanted, a.ranks, b.ranks, arguments, strict=False
        )
        if not _is_alike(ev, x, y)
    ]
    if None in verdicts or -1 in verdicts:
        return False
    if 1 in verdicts:
        return True
    if verdicts:
        return not a.omitted and bool(b.omitted or (b.is_expanded and not a.is_expanded))
    ours, theirs = _plainness(ev, a), _plainness(ev, b)
    if ours != theirs:
        return ours < theirs
    return _specificity(list(zip(a.declared, b.declared, strict=False))) > 0


def _span_rank(value: Value) -> int:
    """Items are collected in a span sooner than in anything else."""
    return min(
        [_SPANS.index(path) for each in value if (path := path_in_prelude(each)) in _SPANS],
        default=len(_SPANS),
    )


def _plainness(ev: OverloadSemantics, fit: Fit) -> tuple[bool, bool, int, bool, int, int]:
    signature = ev.body(fit.function.definition).signatures[0]
    parameters, own = signature.parameters, signature.type_parameters
    by_reference = sum(each.name.startswith("in ") for each in parameters)
    collected = _span_rank(declared_in(ev, fit.function)[-2]) if fit.is_expanded else 0
    return (
        bool(own),
        fit.is_expanded,
        -len(parameters) * fit.is_expanded,
        fit.omitted > 0,
        by_reference,
        collected,
    )


def _compared(
    ev: OverloadSemantics, x: Value, y: Value, mine: int, other: int, argument: Argument
) -> int | None:
    """1 if passing the argument as `x` is better, -1 if as `y`, 0 if neither is, and None if we cannot tell."""
    if argument.is_pending:
        return 0 if argument.kind == c.TYPELESS else _of_delegates(ev, x, y, False)
    if SAME in (mine, other) and mine != other:
        return 1 if mine == SAME else -1
    ours, theirs = _span_rank(x), _span_rank(y)
    if ours != theirs and (
        argument.kind == c.COLLECTION or (mine < MAYBE and len(_SPANS) in (ours, theirs))
    ):
        return 1 if ours < theirs else -1
    is_function = argument.kind not in (c.TYPELESS, c.NEW) and any(
        isinstance(e, Function) for e in argument.value()
    )
    if (
        is_function
        and any(wrappers.invoked(ev, e) for e in x)
        and any(wrappers.invoked(ev, e) for e in y)
    ):
        return _of_delegates(ev, x, y, True)
    return _of_targets(ev, x, y)


def _of_delegates(ev: OverloadSemantics, x: Value, y: Value, is_read: bool) -> int | None:
    results = [
        declared_in(ev, invoked)[-1]
        for each in (x, y)
        for atom in each[:1]
        for invoked in wrappers.invoked(ev, atom)
    ]
    if len(results) != 2 or not is_read:
        return 0
    ours, theirs = results
    if wrappers.is_void(ours) or wrappers.is_void(theirs):
        return wrappers.is_void(theirs) - wrappers.is_void(ours)
    return 0 if _is_alike(ev, ours, theirs) else _of_targets(ev, ours, theirs)


def _of_targets(ev: OverloadSemantics, x: Value, y: Value) -> int | None:
    if not v.is_known(x) or not v.is_known(y):
        is_root = [any(path_in_prelude(atom) == c.OBJECT for atom in each) for each in (x, y)]
        return is_root[1] - is_root[0] or None
    forth, back = rank(ev, y, x), rank(ev, x, y)
    if (forth < MAYBE) != (back < MAYBE):
        return 1 if forth < MAYBE else -1
    ours, theirs = (path_in_prelude(conversions.present(ev, each)[0]) for each in (x, y))
    if ours in conversions.NUMBERS and theirs in conversions.NUMBERS:
        return (ours in _SIGNED) - (theirs in _SIGNED)
    return None if MAYBE in (forth, back) else 0


def _specificity(pairs: list[tuple[Value, Value]]) -> int:
    """Of declared types. A type parameter is less specific than any other type."""
    verdicts = set()
    for x, y in pairs:
        for a, b in zip(x[:1], y[:1], strict=False):
            if isinstance(a, Instance) and isinstance(b, Instance):
                verdicts.add(
                    _specificity(
                        [(p, q) for (_, p), (_, q) in zip(a.bindings, b.bindings, strict=False)]
                    )
                )
            elif isinstance(a, Composite) and isinstance(b, Composite):
                verdicts.add(_specificity(list(zip(a.parts, b.parts, strict=False))))
            else:
                verdicts.add(isinstance(b, Parameter) - isinstance(a, Parameter))
    return (1 in verdicts) - (-1 in verdicts)
