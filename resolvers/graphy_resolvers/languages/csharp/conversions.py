"""Which values C# passes as which types, and how well. A rank is one of those in `overloads`.

A `List<Cart>` is SAME as a `List<Cart>`, and WIDENED as an `IEnumerable<object>`. It is CONVERTED
as a type that declares an `implicit operator` from it. A `given` of None is `null`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    UNKNOWN,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED, Rank, rank
from graphy_resolvers.kits.sieve import Answers, Demand
from graphy_resolvers.languages.csharp import membership, numbers, types, wrappers
from graphy_resolvers.languages.csharp.sameness import identity
from graphy_resolvers.languages.csharp.signatures import types_of
from graphy_resolvers.languages.csharp.types import ANY, FOREIGN

_STRUCTS_THAT_TAKE_NULL = (c.NULLABLE, c.POINTER, c.READ_ONLY_SPAN, c.SPAN)


class _Distance(NamedTuple):
    """How far an operator's types are from those of a conversion. The lesser is the closer."""

    from_result: Rank
    to_parameter: Rank


def conversion(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> Rank:
    return ev.get(ev.memos, (wanted, given), MAYBE, _conversion, ev, wanted, given)


def _conversion(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> Rank:
    found = _standard(ev, wanted, given)
    if found < MAYBE:
        return found
    if given is None or not types.is_vague(given):
        return CONVERTED if declared_operators(ev, wanted, given) else found
    for target in types.not_null(ev, (wanted,)):
        if isinstance(target, Instance) and membership.declared(ev, target, "op_Implicit"):
            return MAYBE
    return found


def demands(ev: OverloadSemantics, wanted: Atom) -> list[Demand]:
    """Without which the rank is NEVER."""
    if not isinstance(wanted, Instance) or not types.has_source(wanted) or _converts(ev, wanted):
        return []
    return [Demand("class", (members.key_of(wanted.definition),))]


def answers(ev: OverloadSemantics, given: Atom) -> Answers:
    """Its ancestors, unless it may be passed as some other class with source."""
    if not isinstance(given, Instance) or path_in_prelude(given) == c.NULLABLE:
        return None
    for ancestor in members.partly_read(ev, given.definition):
        base = ancestor.outside
        is_named = isinstance(base, External) and base.is_instance and not base.is_opaque
        if base and (not is_named or base.reason == reasons.EXCLUDED):
            return None
    return None if _converts(ev, given) else members.ancestor_keys(ev, given.definition)


def _converts(ev: OverloadSemantics, atom: Instance) -> bool:
    return any(_methods_of(ev, (atom,), ("op_Implicit",)))


def common(ev: OverloadSemantics, arms: Sequence[Value]) -> Value:
    """The one type among these that all the others convert to: `long`, for `int` and `long`."""
    atoms = v.union([types.opened(arm) for arm in arms])
    typed = [atom for atom in atoms if types.is_typed(atom)]
    if not typed:
        # `default` and `throw` are literals, and say the least.
        return tuple(sorted(atoms, key=lambda atom: isinstance(atom, v.Literal))[:1])
    for atom in typed:
        if all(other is atom or conversion(ev, atom, other) < MAYBE for other in typed):
            return (atom,)
    return UNKNOWN


def declared_operators(
    ev: OverloadSemantics, wanted: Atom, given: Atom | None, is_cast: bool = False
) -> list[Function]:
    """The closest of the operators of either type that convert the one to the other."""
    target = types.not_null(ev, (wanted,))
    source = types.not_null(ev, (given,)) if given else NOTHING
    names = ("op_Implicit", "op_Explicit") if is_cast else ("op_Implicit",)
    distances: dict[Function, _Distance] = {}
    for operator in _methods_of(ev, (*source, *target), names):
        parameters, result = types_of(ev, operator)
        if len(parameters) != 1:
            continue
        to_parameter = standard(ev, parameters[0], source)
        to_target = standard(ev, target, result)
        from_result = standard(ev, (wanted,), result)
        if to_parameter < MAYBE and min(to_target, from_result) < MAYBE:
            distances[operator] = _Distance(from_result, to_parameter)
    least = min(distances.values(), default=None)
    return [operator for operator, distance in distances.items() if distance == least]


def _methods_of(ev: OverloadSemantics, values: Value, names: Sequence[str]) -> Iterator[Function]:
    for atom in values:
        if isinstance(atom, Instance):
            for name in names:
                found = membership.declared(ev, Class(atom.definition, atom.bindings), name)
                yield from (member for member in found if isinstance(member, Function))


def standard(ev: OverloadSemantics, wanted: Value, given: Value) -> Rank:
    """The rank without the operators that types declare."""
    ranks = {
        min([_standard(ev, target, source) for target in wanted], default=MAYBE)
        for source in given or (None,)
    }
    return MAYBE if NEVER in ranks and len(ranks) > 1 else max(ranks)


def _standard(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> Rank:
    if given is None:
        return _of_null(wanted)
    if isinstance(given, v.Literal):  # `default` or `throw`
        return WIDENED
    if isinstance(given, Function) and wrappers.is_delegate(wanted):  # one that a lambda returns
        return WIDENED
    same = identity(ev, (wanted,), (given,))
    wanted_path, given_path = path_in_prelude(wanted), path_in_prelude(given)
    if same < MAYBE or given_path == c.VOID:
        return same
    if wanted_path == c.OBJECT:
        return WIDENED
    if isinstance(wanted, Composite) and wanted.shape == v.BOTH:
        return max([WIDENED, *(standard(ev, part, (given,)) for part in wanted.parts)])
    if isinstance(wanted, Instance) and wanted_path == c.NULLABLE:
        unwrapped = standard(ev, types.not_null(ev, (wanted,)), types.not_null(ev, (given,)))
        return max(WIDENED, unwrapped)
    if isinstance(given, Parameter):
        return ev.get(ev.memos, ("bound", wanted, given), NEVER, _of_bound, ev, wanted, given)
    if isinstance(given, Composite):
        return _of_composite(ev, wanted, given, same)
    if (given,) == FOREIGN and types.has_source(wanted):
        return NEVER
    if wanted_path in numbers.WIDER.get(given_path, ()):
        return WIDENED
    if isinstance(given, Instance) and isinstance(wanted, Instance):
        return _of_instance(ev, wanted, given)
    if isinstance(given, Instance) and isinstance(wanted, External):
        return _as_outside_type(ev, wanted, given)
    if isinstance(given, External) and not given.is_opaque:
        return _of_outside_value(wanted, given)
    return same


def _of_null(wanted: Atom) -> Rank:
    if types.is_value_type(wanted):
        return WIDENED if path_in_prelude(wanted) in _STRUCTS_THAT_TAKE_NULL else NEVER
    return WIDENED if isinstance(wanted, Instance | Parameter) or (wanted,) == ANY else MAYBE


def _of_bound(ev: OverloadSemantics, wanted: Atom, given: Parameter) -> Rank:
    return max(WIDENED, standard(ev, (wanted,), generics.bound(ev, given)))


def _of_composite(ev: OverloadSemantics, wanted: Atom, given: Composite, otherwise: Rank) -> Rank:
    if given.shape == v.BOTH:
        return max(WIDENED, min(standard(ev, (wanted,), part) for part in given.parts))
    if isinstance(wanted, Composite) and len(wanted.parts) == len(given.parts):
        pairs = zip(wanted.parts, given.parts, strict=True)
        return max([WIDENED, *(rank(ev, target, item) for target, item in pairs)])
    return MAYBE if isinstance(wanted, External) else otherwise


def _of_instance(ev: OverloadSemantics, wanted: Instance, given: Instance) -> Rank:
    lineage = members.lineage(ev, given.definition)
    if found := types.instantiations(ev, given, wanted.definition):
        return max(WIDENED, min(_with_variance(ev, wanted, arguments) for arguments in found))
    if path_in_prelude(wanted) == path_in_prelude(given) == c.POINTER:
        return WIDENED
    return _through_unread_bases(ev, wanted, lineage)


def _as_outside_type(ev: OverloadSemantics, wanted: External, given: Instance) -> Rank:
    lineage = members.lineage(ev, given.definition)
    is_interface = membership.is_named_as_interface(wanted)
    is_framework = wanted.reason == reasons.STDLIB
    if not is_framework and not types.has_source(given) and path_in_prelude(given) != c.OBJECT:
        return NEVER if is_interface else MAYBE  # a package's type may convert from it
    found = _through_unread_bases(ev, wanted, lineage)
    if is_framework:
        # The prelude may leave out some of the bases of a type that it lists in part.
        partly_read = [each for each in lineage if each.definition and each.is_partly_read]
        if any(is_interface or not _has_all_base_classes(each) for each in partly_read):
            return min(found, MAYBE)
    return found


def _through_unread_bases(ev: OverloadSemantics, wanted: Atom, lineage: Sequence[Ancestor]) -> Rank:
    ranks = [standard(ev, (wanted,), (each.outside,)) for each in lineage if each.outside]
    return max(WIDENED, min(ranks, default=NEVER))


def _has_all_base_classes(ancestor: Ancestor) -> bool:
    """Whether the prelude surely names them all."""
    is_sealed = bool(ancestor.definition and ancestor.definition.fact.flags & f.FINAL)
    return is_sealed or membership.is_interface(ancestor)


def _with_variance(ev: OverloadSemantics, wanted: Instance, given: list[Value]) -> Rank:
    """A sequence of strings is one of objects, as the parameter of `IEnumerable` is `out T`."""
    parameters = generics.parameters(ev, wanted.definition)
    worst = SAME
    for parameter, target, source in zip(
        parameters, types.type_arguments(ev, wanted), given, strict=False
    ):
        found = identity(ev, target, source)
        if path_in_prelude(wanted) == c.POINTER and types.is_void(target[:1]):
            found = WIDENED
        elif found >= MAYBE and not any(map(types.is_value_type, (*target, *source))):
            if parameter.fact.flags & c.COVARIANT:
                found = standard(ev, target, source)
            elif parameter.fact.flags & c.CONTRAVARIANT:
                found = standard(ev, source, target)
        worst = max(worst, found)
    return worst


def _of_outside_value(wanted: Atom, given: External) -> Rank:
    """A library cannot derive from the code that uses it, nor an interface from a class."""
    is_framework = given.reason == reasons.STDLIB
    if not given.is_instance:
        # It is a static member, which only a generic type could give one of the repo's types.
        return NEVER if types.has_source(wanted) and is_framework else MAYBE
    if types.has_source(wanted):
        return MAYBE if given.reason == reasons.EXCLUDED else NEVER
    is_interface = membership.is_named_as_interface(given)
    if isinstance(wanted, Instance):
        fact = wanted.definition.fact
        is_sealed = fact.flags & f.FINAL
        return NEVER if is_sealed or (is_interface and fact.kind != "interface") else MAYBE
    if isinstance(wanted, External):
        if is_framework and wanted.reason != reasons.STDLIB:
            return NEVER
        return NEVER if is_interface and not membership.is_named_as_interface(wanted) else MAYBE
    return MAYBE if isinstance(wanted, Unknown) else NEVER
