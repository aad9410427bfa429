"""Whether a value is of a class or an interface, in a language where each type names its bases.

A `Book` that extends `Item` is passed as a `Book` with the rank SAME, as an `Item` with WIDENED,
and as a `Cart` NEVER. If it also extends a library's class that we cannot read, that may be a
`Serializable`, so for that the rank is MAYBE.
"""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import Atom, Composite, External, Instance, Parameter, Value
from graphy_resolvers.kits import generics, members, overloads
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.kits.overloads import MAYBE, NEVER, SAME, WIDENED, Rank
from graphy_resolvers.kits.sieve import Answers, Demand

# What a sieve asks of an argument.
_OWN_CLASS = "own class"
_LIBRARY_CLASS = "library class"


def conversion(ev: OverloadSemantics, wanted: Atom, given: Atom, root: str) -> Rank:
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
    if isinstance(given, External) and given.is_instance and not given.is_opaque:
        return _of_unread_instance(wanted, given)
    return MAYBE


def _of_unread_instance(wanted: Atom, given: External) -> Rank:
    """A library cannot derive from the code that uses it, nor the standard one from any other."""
    is_standard = given.reason == reasons.STDLIB
    if isinstance(wanted, External):
        return NEVER if is_standard and wanted.reason != reasons.STDLIB else MAYBE
    if not isinstance(wanted, Instance):
        return MAYBE
    cls = wanted.definition
    if cls.unit.is_prelude:
        return NEVER if cls.fact.flags & f.FINAL else MAYBE
    is_library = given.reason in reasons.SETTLED
    return NEVER if is_standard or (is_library and cls.unit.place.origin == OWN) else MAYBE


def _of_instance(ev: OverloadSemantics, wanted: Atom, given: Instance) -> Rank:
    cls = given.definition
    partly_read = members.partly_read(ev, cls)
    unread_bases = [each.outside for each in partly_read if each.outside]
    if isinstance(wanted, Instance):
        if members.ancestor(ev, cls, wanted.definition):
            return SAME if cls.is_same(wanted.definition) else WIDENED
    elif isinstance(wanted, External):
        if wanted in unread_bases:
            return WIDENED
        if any(_may_have_base(ev, each, wanted) for each in partly_read):
            return NEVER if cls.fact.flags & f.FINAL and cls.unit.is_prelude else MAYBE
    else:
        return MAYBE
    may_inherit = any(overloads.rank(ev, (wanted,), (base,)) != NEVER for base in unread_bases)
    return MAYBE if may_inherit else NEVER


def _may_have_base(ev: OverloadSemantics, ancestor: members.Ancestor, base: External) -> bool:
    """Whether the prelude may leave out that this class derives from that one."""
    if not ancestor.definition:
        return False
    return (
        base.reason == reasons.STDLIB
        or ev.outside_name(ancestor.definition).reason != reasons.STDLIB
    )


def demands(wanted: Atom) -> list[Demand]:
    """Without which the rank is NEVER."""
    if not isinstance(wanted, Instance) or wanted.definition.unit.is_prelude:
        return []
    cls = wanted.definition
    question = _OWN_CLASS if cls.unit.place.origin == OWN else _LIBRARY_CLASS
    return [Demand(question, (members.key_of(cls),))]


def answers(ev: OverloadSemantics, given: Atom, question: str) -> Answers:
    """Its ancestors, unless it may have others through a base that we cannot read."""
    if not isinstance(given, Instance):
        return None
    unable = reasons.SETTLED if question == _OWN_CLASS else (reasons.STDLIB,)
    for ancestor in members.partly_read(ev, given.definition):
        base = ancestor.outside
        is_named = isinstance(base, External) and base.is_instance and not base.is_opaque
        if base and not (is_named and base.reason in unable):
            return None
    return members.ancestor_keys(ev, given.definition)


def path_in_prelude(atom: Atom | None) -> str:
    """The name of an instance's class, if the prelude declares it."""
    if isinstance(atom, Instance) and atom.definition.unit.is_prelude:
        return atom.definition.fact.path
    return ""


def arguments_for(ev: OverloadSemantics, atom: Atom, path: str) -> list[Value] | None:
    """`[Cart]`, for an `ArrayList<Cart>` as the prelude's `Iterable`. None if it is not one."""
    if isinstance(atom, Parameter):
        for bound in generics.bound(ev, atom):
            if arguments := arguments_for(ev, bound, path):
                return arguments
        return None
    wanted = ev.library_class(path)
    if not wanted or not isinstance(atom, Instance):
        return None
    found = members.ancestor(ev, atom.definition, wanted)
    if not found:
        return None
    known = dict(atom.bindings)
    given = {each: known.get(each, v.UNKNOWN) for each in generics.parameters(ev, atom.definition)}
    bindings = dict(generics.rebound(found.bindings, given))
    return [bindings.get(each, v.UNKNOWN) for each in generics.parameters(ev, wanted)]


def common(ev: OverloadSemantics, value: Value) -> Value:
    """`Animal`, for `Cat | Dog`: an expression has one type, and its members are that type's."""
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
    if not shared:
        return value
    with_source = (
        each for each in shared if each.definition and not each.definition.unit.is_prelude
    )
    nearest = next(with_source, shared[0])
    assert nearest.definition
    if nearest.definition is first.definition:
        return (Instance(first.definition, first.bindings),)
    return (Instance(nearest.definition, generics.rebound(nearest.bindings, dict(first.bindings))),)
