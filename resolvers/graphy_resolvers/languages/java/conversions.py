"""Which values Java passes as which types, and how well. A rank is one of those in `overloads`."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_producers import java as j
from graphy_resolvers.binding.values import UNKNOWN, Atom, Class, Function, Instance, Value
from graphy_resolvers.kits import descent, generics, members, overloads
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import CONVERTED, MAYBE, NEVER, SAME, WIDENED, Rank
from graphy_resolvers.languages.java import functional, primitives


def conversion(ev: OverloadSemantics, wanted: Atom, given: Atom | None) -> Rank:
    """An `int` is SAME as an `int`, WIDENED as a `long` and CONVERTED as an `Object`."""
    if primitive := primitives.name_of(wanted):
        return primitives.conversion(primitive, given)
    if given is None:
        return WIDENED
    if isinstance(given, Function | Class):
        return functional.conversion(ev, wanted, given)
    if primitives.name_of(given):
        return max(CONVERTED, overloads.rank(ev, (wanted,), primitives.boxed(ev, (given,))))
    if path_in_prelude(wanted) == path_in_prelude(given) == f.ARRAY:
        return _between_arrays(ev, wanted, given)
    rank = descent.conversion(ev, wanted, given, j.OBJECT)
    return NEVER if rank <= WIDENED and _arguments_clash(ev, wanted, given) else rank


def array_items(ev: OverloadSemantics, atom: Atom) -> Value | None:
    arguments = descent.arguments_for(ev, atom, f.ARRAY)
    return arguments[0] if arguments else None


def _between_arrays(ev: OverloadSemantics, wanted: Atom, given: Atom) -> Rank:
    """A `String[]` is an `Object[]`, but an `int[]` is no `long[]`."""
    wanted_items = array_items(ev, wanted) or UNKNOWN
    given_items = array_items(ev, given) or UNKNOWN
    rank = overloads.rank(ev, wanted_items, given_items)
    if rank not in (SAME, MAYBE) and primitives.has_primitive(wanted_items + given_items):
        return NEVER
    return rank


def _arguments_clash(ev: OverloadSemantics, wanted: Atom, given: Atom) -> bool:
    """Whether no wildcard could make them agree, as with `List<String>` and `List<Path>`."""
    if not isinstance(wanted, Instance) or not isinstance(given, Instance) or not wanted.bindings:
        return False
    ancestor = members.ancestor(ev, given.definition, wanted.definition)
    if not ancestor:
        return False
    given_arguments = dict(generics.rebound(ancestor.bindings, dict(given.bindings)))
    return any(
        _are_unrelated(ev, argument, given_arguments.get(parameter, ()))
        for parameter, argument in wanted.bindings
    )


def _are_unrelated(ev: OverloadSemantics, wanted: Value, given: Value) -> bool:
    if len(wanted) != 1 or len(given) != 1:
        return False
    if not isinstance(wanted[0], Instance) or not isinstance(given[0], Instance):
        return False
    wanted_type, given_type = wanted[0].definition.fact, given[0].definition.fact
    # An inferred argument names only one of the interfaces that its values share.
    if "interface" in (wanted_type.kind, given_type.kind) and not given_type.flags & f.FINAL:
        return False
    return overloads.rank(ev, wanted, given) == overloads.rank(ev, given, wanted) == NEVER
