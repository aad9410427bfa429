"""Whether a value is of a class or an interface, in a language where each type names its bases."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import Atom, Composite, External, Instance, Parameter, Value
from graphy_resolvers.kits import generics, members, overloads
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER, SAME, WIDENED


def conversion(ev: OverloadSemantics, wanted: Atom, given: Atom, root: str) -> int:
    """`root` is the path in the prelude of the class that all others derive from."""
    if wanted == given and not isinstance(given, v.Unknown):
        return SAME
    if isinstance(wanted, Parameter):
        return max(WIDENED, overloads.rank(ev, generics.bound(ev, wanted), (given,)))
    if isinstance(wanted, Composite) and wanted.shape == v.BOTH:
        return max([WIDENED, *(overloads.rank(ev, part, (given,)) for part in wanted.parts)])
    if path_in_prelude(wanted) == root:
        return SAME if path_in_prelude(given) == root else WIDENED
    if isinstance(given, Parameter):
        return max(WIDENED, overloads.rank(ev, (wanted,), generics.bound(ev, given)))
    if isinstance(given, Composite) and given.shape == v.BOTH:
        return max(WIDENED, min(overloads.rank(ev, (wanted,), part) for part in given.parts))
    if isinstance(given, Instance):
        return _of_instance(ev, wanted, given)
    if not isinstance(given, External) or not given.is_instance or given.is_opaque:
        return MAYBE
    if isinstance(wanted, External):
        return MAYBE if given.reason != reasons.STDLIB or wanted.reason == reasons.STDLIB else NEVER
    if not isinstance(wanted, Instance):
        return MAYBE
    if wanted.definition.unit.is_prelude:
        return NEVER if wanted.definition.fact.flags & f.FINAL else MAYBE
    # A library cannot derive from the code that uses it.
    is_below = given.reason == reasons.STDLIB or wanted.definition.unit.place.origin == OWN
    return NEVER if is_below and given.reason in reasons.SETTLED else MAYBE


def _of_instance(ev: OverloadSemantics, wanted: Atom, given: Instance) -> int:
    lineage = members.lineage(ev, given.definition)
    outside = [each.outside for each in lineage if each.outside]
    if isinstance(wanted, Instance):
        if members.ancestor(ev, given.definition, wanted.definition):
            return SAME if given.definition.is_same(wanted.definition) else WIDENED
    elif not isinstance(wanted, External):
        return MAYBE
    elif wanted in outside:
        return WIDENED
    elif any(_may_have_base(ev, each, wanted) for each in lineage):
        return (
            NEVER
            if given.definition.fact.flags & f.FINAL and given.definition.unit.is_prelude
            else MAYBE
        )
    return (
        MAYBE if any(overloads.rank(ev, (wanted,), (each,)) != NEVER for each in outside) else NEVER
    )


def _may_have_base(ev: OverloadSemantics, ancestor: members.Ancestor, base: External) -> bool:
    """Whether the prelude may leave out that this class derives from that one."""
    if not ancestor.definition or not members.is_partly_read(ancestor):
        return False
    return (
        base.reason == reasons.STDLIB
        or ev.outside_name(ancestor.definition).reason != reasons.STDLIB
    )


def path_in_prelude(atom: Atom | None) -> str:
    return (
        atom.definition.fact.path
        if isinstance(atom, Instance) and atom.definition.unit.is_prelude
        else ""
    )


def arguments_for(ev: OverloadSemantics, atom: Atom, path: str) -> list[Value] | None:
    """The type arguments with which a value is of one of the prelude's classes. None if it is not."""
    if isinstance(atom, Parameter):
        return next(
            filter(None, (arguments_for(ev, each, path) for each in generics.bound(ev, atom))), None
        )
    wanted = ev.library_class(path)
    if (
        not isinstance(atom, Instance)
        or not wanted
        or not (found := members.ancestor(ev, atom.definition, wanted))
    ):
        return None
    known = dict(atom.bindings)
    given = {each: known.get(each, v.UNKNOWN) for each in generics.parameters(ev, atom.definition)}
    bindings = dict(generics.rebound(found.bindings, given))
    return [bindings.get(each, v.UNKNOWN) for each in generics.parameters(ev, wanted)]


def common(ev: OverloadSemantics, value: Value) -> Value:
    """The nearest class that all the arms are of. An expression has one type, and its members are that type's."""
    instances = [atom for atom in value if isinstance(atom, Instance)]
    if len(value) < 2 or len(instances) < len(value):
        return value
    first, *others = instances
    shared = [
        each
        for each in members.lineage(ev, first.definition)
        if each.definition
        and all(members.ancestor(ev, other.definition, each.definition) for other in others)
    ]
    nearest = next(
        (each for each in shared if each.definition and not each.definition.unit.is_prelude), None
    )
    if not (nearest := nearest or next(iter(shared), None)) or not nearest.definition:
        return value
    if nearest.definition is first.definition:
        return (Instance(first.definition, first.bindings),)
    return (Instance(nearest.definition, generics.rebound(nearest.bindings, dict(first.bindings))),)
