"""Why a type has no member of some name: the label that stands in place of an edge."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import rust as r
from graphy_producers.ids import split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Composite, External, Instance, Unknown
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import macros, traits, unread
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope

UNKNOWN_RECEIVER = Unknown(reasons.UNKNOWN_RECEIVER)
_SHAPE_NAMES = {
    r.SLICE: "slice",
    r.ARRAY: "array",
    r.POINTER: "pointer",
    v.TUPLE: "tuple",
    v.CALLABLE: "fn",
}


def missing(ev: ObjectSemantics, chain: Sequence[Atom], name: str) -> Atom:
    """`Vec<u8>` lacks `dedup`, which is then the library's. Our `Cart` has no such member.

    The chain holds the types that were tried, each of which dereferences to the next.
    """
    tried = [atom for atom in chain if not t.shaped(atom, *t.REFERENCES)]
    if not tried or type(last := tried[-1]) is Unknown:
        return UNKNOWN_RECEIVER
    if isinstance(last, External):
        return UNKNOWN_RECEIVER if last.is_opaque else _outside(ev, last, name)
    if isinstance(last, Composite) and last.shape in _SHAPE_NAMES and len(tried) == 1:
        return _outside(ev, last, name)
    if t.is_abstract(last) and (by_bounds := _by_bounds(ev, last, name)):
        return by_bounds
    if isinstance(last, Instance) and not last.definition.unit.is_prelude:
        is_touched = macros.is_touched(ev, last.definition)
        reason = reasons.GENERATED if is_touched else reasons.NO_SUCH_MEMBER
        _, _, dotted = split_id(last.definition.id)
        return Unknown(reason, literal=f"{dotted}.{name}")
    return _outside(ev, next(filter(t.standard, tried), last), name)


def missing_in_scope(ev: ObjectSemantics, scope: Scope, chain: Sequence[Atom], name: str) -> Atom:
    """As `missing`, but a trait in scope that we cannot read may supply what a type lacks."""
    absent = missing(ev, chain, name)
    if not isinstance(absent, Unknown) or absent.reason != reasons.NO_SUCH_MEMBER:
        return absent
    is_open = any(unread.may_inherit(ev, scope, atom) for atom in chain)
    return Unknown(reasons.EXTERNAL_BASE) if is_open else absent


def _by_bounds(ev: ObjectSemantics, abstract: Atom, name: str) -> Atom | None:
    """None for one of our traits, if we can read all its supertraits."""
    bounds = traits.bounds(ev, abstract)
    outside = [bound for bound in bounds if isinstance(bound, External) or t.standard(bound)]
    if t.standard(abstract):
        return _outside(ev, abstract, name)
    if len(outside) == 1 and isinstance(outside[0], External):
        return _outside(ev, outside[0], name)
    if outside:
        return Unknown(reasons.EXTERNAL_BASE)
    return None if isinstance(abstract, Instance) else Unknown(reasons.NO_SUCH_MEMBER)


def _outside(ev: ObjectSemantics, owner: Atom, name: str) -> Atom:
    """The member of a type whose source is not here."""
    if isinstance(owner, Instance):
        outside = ev.outside_name(owner.definition)
        literal = outside.literal.replace(".Adapter", ".Iterator")
        return External(f"{literal}.{name}", outside.reason, is_opaque=True)
    if isinstance(owner, Composite) and owner.shape in _SHAPE_NAMES:
        return External(f"{_SHAPE_NAMES[owner.shape]}.{name}", reasons.BUILTIN, is_opaque=True)
    if isinstance(owner, External):
        return External(f"{owner.literal}.{name}", owner.reason, is_opaque=True)
    return UNKNOWN_RECEIVER
