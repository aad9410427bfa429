"""Members of types: `value.field`, `value.method()` and `Type::item`."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    NOTHING,
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Unknown,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import absence, names, trait_scope, traits, unread
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.absence import UNKNOWN_RECEIVER
from graphy_resolvers.languages.rust.names import Scope, entry
from graphy_resolvers.languages.rust.traits import Witness
from graphy_resolvers.languages.rust.types import Solution, one

Member = Function | Variable
_MAX_DEREFS = 12
_BY_VALUE = 0
_RECEIVER_FLAGS = f.RECEIVES | r.BY_REFERENCE | r.BY_MUTABLE | r.BY_POINTER
_WITHOUT_AN_IMPL = frozenset({*traits.BLANKET, "Clone"})


class Rank(IntEnum):
    """Where a member comes from. The lowest hides the others."""

    INHERENT = 0
    BOUND = 1
    TRAIT_IN_SCOPE = 2
    PRIVATE = 3  # inherent, but not seen from here


class Candidate(NamedTuple):
    member: Member
    rank: Rank
    is_sure: bool = True


class AsTrait(NamedTuple):
    """`<subject as trait>`."""

    subject: Value
    trait: Instance


def deref_chain(ev: ObjectSemantics, atom: Atom) -> Iterator[Atom]:
    """The types to try for `x.m()`, in order. For `Box<Rc<Cart>>`: itself, `Rc<Cart>`, `Cart`."""
    for _ in range(_MAX_DEREFS):
        yield atom
        parts = t.shaped(atom, r.ARRAY)
        target = (Composite(r.SLICE, parts),) if parts else traits.dereferenced(ev, atom)
        if not target:
            return
        atom = target[0]


def field(ev: ObjectSemantics, receiver: Atom, name: str) -> Value:
    """`receiver.name`."""
    tried = []
    for step in deref_chain(ev, receiver):
        tried.append(step)
        if isinstance(step, Instance):
            if found := fields_of(ev, step.definition, name, step.bindings):
                return found
        elif name.isdigit() and int(name) < len(parts := t.shaped(step, v.TUPLE)):
            return parts[int(name)]
    return (absence.missing(ev, tried, name),)


def fields_of(ev: ObjectSemantics, struct: Def, name: str, bindings: v.Bindings) -> Value:
    """There are several only where `cfg` chooses among them."""
    return tuple(_members(ev, struct, r.FIELD_SPACE + name, bindings))


def method(ev: ObjectSemantics, scope: Scope, receiver: Atom, name: str) -> Value:
    """`cart.total()` on a `Box<Cart>` tries `Box<Cart>`, `&Box<Cart>`, `&mut Box<Cart>`, `Cart`...

    The first that surely has the method wins. Failing that, the first that may have it does.
    """
    tried: list[Atom] = []
    doubtful: list[Candidate] = []
    for step in deref_chain(ev, receiver):
        tried.append(step)
        if type(step) is Unknown:
            break
        for found in _by_borrowing(ev, scope, step, name):
            if sure := [candidate for candidate in found if candidate.is_sure]:
                return _with_receiver(_best(sure), step)
            doubtful = doubtful or found
    if doubtful:
        best = _best(doubtful)
        called = _with_receiver(best, tried[-1])
        is_standard = all(member.definition.unit.is_prelude for member in best)
        return called if is_standard else (*called, UNKNOWN_RECEIVER)
    if blanket := _blanket_method(ev, scope, receiver, name):
        return blanket
    return (absence.missing_in_scope(ev, scope, tried, name),)


def _blanket_method(ev: ObjectSemantics, scope: Scope, receiver: Atom, name: str) -> Value:
    """One such as `into` or `to_string`, which a type has though no impl names the type."""
    referent = t.peeled((receiver,))
    if not v.is_known(referent):
        return NOTHING
    for trait in trait_scope.readable(ev, scope, name):
        if trait.unit.is_prelude and trait.fact.name in _WITHOUT_AN_IMPL and entry(ev, trait, name):
            subject = (receiver,) if trait.fact.name.endswith("Into") else referent
            members = declared(ev, subject, traits.applied(ev, trait), name)
            return _with_receiver(members, UNKNOWN_RECEIVER)
    return NOTHING


def _by_borrowing(
    ev: ObjectSemantics, scope: Scope, step: Atom, name: str
) -> Iterator[list[Candidate]]:
    """The methods whose `self` is a `T`, then those where it is a `&T`, then a `&mut T`."""
    own = _candidates(ev, scope, step, name)
    as_it_is = []
    if isinstance(step, Composite) and step.shape in t.REFERENCES:
        way = r.BY_REFERENCE if step.shape == r.REFERENCE else r.BY_MUTABLE
        for referent in step.parts[0]:
            as_it_is += _taking(_candidates(ev, scope, referent, name), way)
    yield as_it_is + _taking(own, _BY_VALUE)
    of_reference = _candidates(ev, scope, Composite(r.REFERENCE, ((step,),)), name)
    yield _taking(own, r.BY_REFERENCE) + _taking(of_reference, _BY_VALUE)
    of_mutable = _candidates(ev, scope, Composite(r.MUTABLE, ((step,),)), name)
    yield _taking(own, r.BY_MUTABLE, r.BY_POINTER) + _taking(of_mutable, _BY_VALUE)


def _taking(found: list[Candidate], *ways: int) -> list[Candidate]:
    """Those that take `self` in one of these ways."""
    wanted = [f.RECEIVES | way for way in ways]
    return [each for each in found if each.member.definition.fact.flags & _RECEIVER_FLAGS in wanted]


def _best(found: list[Candidate]) -> list[Member]:
    rank = min(candidate.rank for candidate in found)
    return [candidate.member for candidate in found if candidate.rank == rank]


def _with_receiver(members: list[Member], step: Atom) -> Value:
    """Each as a method that has its receiver. Only a type that is a node is of use to a walk."""
    referent = one(t.peeled((step,)))
    receiver: Atom = UNKNOWN_RECEIVER
    if isinstance(referent, Instance) and not t.standard(referent) and not t.is_trait(referent):
        receiver = Instance(referent.definition, (), v.EXACT)
    return v.distinct([member._replace(receiver=receiver) for member in members])


def _candidates(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Candidate]:
    if type(atom) is Unknown:
        return []
    return _own(ev, scope, atom, name) + _by_traits(ev, scope, atom, name)


def _own(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Candidate]:
    """Inherent members, and those of bounds. Neither needs an import."""
    key = (atom, name, "inherent")
    inherent: list[Candidate] = ev.get(ev.memos, key, [], _inherent, ev, atom, name)
    found = []
    for candidate in inherent:
        if _is_visible(ev, scope, candidate.member.definition, name):
            found.append(candidate)
        else:
            found.append(Candidate(candidate.member, Rank.PRIVATE, is_sure=False))
    for bound in traits.bounds(ev, atom):
        if isinstance(bound, Instance):
            found += [Candidate(each, Rank.BOUND) for each in declared(ev, (atom,), bound, name)]
    return found


def _by_traits(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Candidate]:
    found: list[Candidate] = []
    for trait in trait_scope.readable(ev, scope, name):
        wanted = traits.applied(ev, trait)
        if witnesses := traits.witnesses(ev, atom, wanted, names.crate_of(ev, scope.unit)):
            is_for_integers = len(witnesses) > 1 and t.is_integer(atom)
            is_sure = is_for_integers or any(witness.is_sure for witness in witnesses)
            for member in declared(ev, (atom,), wanted, name):
                found.append(Candidate(member, Rank.TRAIT_IN_SCOPE, is_sure))
    for member in unread.unlisted(ev, scope, atom, name):
        found.append(Candidate(member, Rank.TRAIT_IN_SCOPE))
    return found


def _is_visible(ev: ObjectSemantics, viewer: Scope, member: Def, name: str) -> bool:
    if member.unit.is_prelude:
        return True
    holder = Scope(member.unit, member.fact.parent)
    return names.is_visible(ev, names.reach_of(ev, holder, name), holder, viewer)


def _inherent(ev: ObjectSemantics, atom: Atom, name: str) -> list[Candidate]:
    principal = t.principal(atom)
    crate = names.crate_of(ev, principal.definition.unit) if isinstance(principal, Instance) else ""
    by_head = traits.impls(ev, crate, r.INHERENT_SPACE + name)
    head = t.head(atom)
    impls = by_head.get(head, []) if head else []
    if t.is_integer(atom):  # the prelude has one generic impl for all the integers
        impls = impls + by_head.get("", [])
    found = []
    for impl in impls:
        solution: Solution = {}
        if t.match(entry(ev, impl, r.SELF_TYPE), (atom,), solution):
            is_met = bool(traits.satisfied(ev, impl, solution))
            for member in _members(ev, impl, name, tuple(solution.items())):
                found.append(Candidate(member, Rank.INHERENT, is_met))
    return found


def _members(ev: ObjectSemantics, holder: Def, name: str, bindings: v.Bindings) -> list[Member]:
    found = entry(ev, holder, name)
    return [atom._replace(bindings=bindings) for atom in found if isinstance(atom, Member)]


def declared(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> list[Member]:
    """A trait's own member, for this type."""
    definition = trait.definition
    if ev.entry(definition.unit, definition.key, name) is None:
        return []
    bindings = ((traits.implementer(ev, definition), subject), *t.trait_arguments(trait))
    return _members(ev, definition, name, bindings)


def trait_of(ev: ObjectSemantics, member: Member) -> AsTrait | None:
    """None unless the member is a trait's own."""
    parent = ev.parent(member.definition)
    if not parent or not parent.fact.flags & r.IS_TRAIT:
        return None
    known = dict(member.bindings)
    unsolved = traits.applied(ev, parent).bindings
    arguments = tuple([(parameter, known.get(parameter, value)) for parameter, value in unsolved])
    subject = known.get(traits.implementer(ev, parent), v.UNKNOWN)
    return AsTrait(subject, Instance(parent, arguments))


def supplied(ev: ObjectSemantics, member: Member, witness: Witness) -> list[Member]:
    """What a witness has for a trait's member: the impl's own, or else the trait's."""
    fact = member.definition.fact
    name = f.TYPE_SPACE + fact.name if fact.sort == f.ALIAS else fact.name
    found = _members(ev, witness.impl, name, witness.bindings) if witness.impl else []
    found = found or declared(ev, witness.subject, witness.trait, name)
    return [each._replace(receiver=member.receiver) for each in found]


def item(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> Value:
    """`Type::name`: a variant, else an inherent member or a bound's, else a trait's."""
    if isinstance(atom, Instance) and not t.is_trait(atom):
        own = entry(ev, atom.definition, name)
        if own:
            variants = [each for each in own if isinstance(each, (Class, Variable))]
            return tuple([variant._replace(bindings=atom.bindings) for variant in variants])
    found = _own(ev, scope, atom, name)
    if not any(candidate.is_sure for candidate in found):
        found = _candidates(ev, scope, atom, name)
    if found:
        sure = [candidate for candidate in found if candidate.is_sure]
        best = v.distinct([*_best(sure or found)])
        is_standard = found[0].member.definition.unit.is_prelude
        return best if sure or is_standard else (*best, UNKNOWN_RECEIVER)
    if owner := _unwitnessed_trait(ev, scope, atom, name):
        return tuple(declared(ev, (atom,), owner, name))
    absent = absence.missing_in_scope(ev, scope, [atom], f.written_name(name))
    return (absent._replace(is_opaque=False) if isinstance(absent, External) else absent,)


def _unwitnessed_trait(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> Instance | None:
    """The trait that must supply an item, though no impl of a trait in scope was seen to."""
    if type(atom) in (Unknown, External):
        return None
    is_type = name.startswith(f.TYPE_SPACE)
    for trait in trait_scope.readable(ev, scope, trait_scope.EVERY if is_type else name):
        if is_type:  # `Self::Item` in the impl of a subtrait
            owner = traits.owner_of(ev, (atom,), traits.applied(ev, trait), name)
            if owner and traits.witnesses(ev, atom, owner):
                return owner
        elif trait.unit.is_prelude and entry(ev, trait, name):
            has_unlisted_impls = not isinstance(atom, Instance) or t.standard(atom)
            if has_unlisted_impls or trait.fact.name in ("From", "TryFrom"):
                return traits.applied(ev, trait)
    return None
