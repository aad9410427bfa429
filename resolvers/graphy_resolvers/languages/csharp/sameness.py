"""Whether two types, or two lists of parameters, are the same."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import csharp as c
from graphy_resolvers.binding.values import (
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Value,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER, SAME, WIDENED, Rank
from graphy_resolvers.languages.csharp import types
from graphy_resolvers.languages.csharp.signatures import signature_of, types_of
from graphy_resolvers.languages.csharp.types import ANY


def identity(ev: OverloadSemantics, wanted: Value, given: Value) -> Rank:
    """SAME, MAYBE or NEVER; WIDENED if only ANY makes them agree.

    `List<int>` is NEVER a `List<long>`, and MAYBE a list of something unknown.
    """
    if wanted == ANY:
        return WIDENED
    if len(wanted) != 1 or len(given) != 1:
        return MAYBE
    (a,), (b,) = wanted, given
    if isinstance(a, Instance) and isinstance(b, Instance) and a.definition.is_same(b.definition):
        if not a.definition.fact.type_parameters:
            return SAME
        return _worst_of_pairs(ev, types.type_arguments(ev, a), types.type_arguments(ev, b))
    if isinstance(a, Composite) and isinstance(b, Composite) and len(a.parts) == len(b.parts):
        return _worst_of_pairs(ev, a.parts, b.parts)
    if isinstance(a, Parameter) and isinstance(b, Parameter):
        return SAME if _is_same_type_parameter(a.definition, b.definition) else NEVER
    if types.is_vague(a) or types.is_vague(b):
        return MAYBE
    if isinstance(a, External) and isinstance(b, External):
        # Which namespace each is from may be a guess.
        return SAME if _last_name(a) == _last_name(b) else NEVER
    return NEVER


def _worst_of_pairs(ev: OverloadSemantics, wanted: Sequence[Value], given: Sequence[Value]) -> Rank:
    return max([identity(ev, a, b) for a, b in zip(wanted, given, strict=False)], default=SAME)


def _is_same_type_parameter(a: Def, b: Def) -> bool:
    """Each part of a type declares them again."""
    return a is b or (a.fact.path == b.fact.path and a.unit.place.corpus == b.unit.place.corpus)


def _last_name(atom: External) -> str:
    return atom.literal.rpartition(".")[2]


def have_same_parameters(ev: OverloadSemantics, a: Function, b: Function) -> bool:
    """`Add<T>(T item)` has those of `Add<U>(U other)`, and not those of `Add<T>(ref T item)`."""
    first, second = signature_of(ev, a), signature_of(ev, b)
    if len(first.type_parameters) != len(second.type_parameters):
        return False
    if list(map(c.mode_of, first.parameters)) != list(map(c.mode_of, second.parameters)):
        return False
    b = b._replace(bindings=(*b.bindings, *renaming(ev, b, a).items()))
    for ours, theirs in zip(types_of(ev, a).parameters, types_of(ev, b).parameters, strict=False):
        if identity(ev, ours, theirs) != NEVER:
            continue
        # An override does not repeat `where T : struct`, which is what makes `T?` a `Nullable`.
        if not first.type_parameters or identity(ev, ours, types.not_null(ev, theirs)) == NEVER:
            return False
    return True


def renaming(ev: OverloadSemantics, source: Function, target: Function) -> dict[Def, Value]:
    """From each type parameter of one method to that of another at the same position."""
    old = generics.listed(ev, source.definition.unit, signature_of(ev, source).type_parameters)
    new = generics.listed(ev, target.definition.unit, signature_of(ev, target).type_parameters)
    return {before: (Parameter(after),) for before, after in zip(old, new, strict=False)}
