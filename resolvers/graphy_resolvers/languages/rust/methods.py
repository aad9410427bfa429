"""Members of types: fields, `value.method()` and `Type::item`. Inherent members come before those of traits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_producers.ids import split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, Composite, External, Function, Instance, Unknown, Value, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import macros, names, traits, unread
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope, entry
from graphy_resolvers.languages.rust.traits import Witness
from graphy_resolvers.languages.rust.types import Solution, one

Member = Function | Variable
_UNKNOWN_RECEIVER = Unknown(reasons.UNKNOWN_RECEIVER)
_MAX_DEREFS = 12
_TAKING = r.BY_REFERENCE | r.BY_MUTABLE | r.BY_POINTER
_SHAPE_NAMES = {
    r.SLICE: "slice",
    r.ARRAY: "array",
    r.POINTER: "pointer",
    v.TUPLE: "tuple",
    v.CALLABLE: "fn",
}


class Candidate(NamedTuple):
    member: Member
    rank: int  # 0 for an inherent member, 1 for a bound's, 2 for one of a trait in scope
    is_sure: bool = True


def steps(ev: ObjectSemantics, atom: Atom) -> Iterator[Atom]:
    """A type, and those that it dereferences to."""
    for _ in range(_MAX_DEREFS):
        yield atom
        parts = t.shaped(atom, r.ARRAY)
        target = (Composite(r.SLICE, parts),) if parts else traits.dereferenced(ev, atom)
        if not target:
            return
        atom = target[0]


def field(ev: ObjectSemantics, atom: Atom, name: str) -> Value:
    passed = []
    for step in steps(ev, atom):
        passed.append(step)
        if isinstance(step, Instance) and (
            found := entry(ev, step.definition, r.FIELD_SPACE + name)
        ):
            return tuple(
                [
                    each._replace(bindings=step.bindings)
                    for each in found
                    if isinstance(each, Variable)
                ]
            )
        if name.isdigit() and int(name) < len(parts := t.shaped(step, v.TUPLE)):
            return parts[int(name)]
    return (missing(ev, passed, name),)


def method(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> Value:
    """Tries each type that the receiver dereferences to: as it is, then borrowed, then borrowed mutably."""
    passed: list[Atom] = []
    doubtful: list[Candidate] = []
    for step in steps(ev, atom):
        passed.append(step)
        if type(step) is Unknown:
            break
        for found in _rounds(ev, scope, step, name):
            if sure := [each for each in found if each.is_sure]:
                return _called(_best(sure), passed)
            doubtful = doubtful or found
    if doubtful:
        best = _best(doubtful)
        is_ours = any(not each.member.definition.unit.is_prelude for each in best)
        return (*_called(best, passed), *[_UNKNOWN_RECEIVER] * is_ours)
    subject = t.peeled((atom,))
    for trait in names.traits_in_scope(ev, *scope) if v.is_known(subject) else ():
        if (
            trait.unit.is_prelude
            and trait.fact.name in (*traits.BLANKET, "Clone")
            and entry(ev, trait, name)
        ):
            subject = (atom,) if trait.fact.name.endswith("Into") else subject
            return _called(
                [
                    Candidate(each, 2)
                    for each in declared(ev, subject, traits.applied(ev, trait), name)
                ],
                [],
            )
    return (_unless_inherited(ev, scope, passed, missing(ev, passed, name)),)


def _unless_inherited(ev: ObjectSemantics, scope: Scope, passed: list[Atom], absent: Atom) -> Atom:
    """A trait that we cannot read may supply what a type lacks."""
    if not isinstance(absent, Unknown) or absent.reason != reasons.NO_SUCH_MEMBER:
        return absent
    is_open = any(impl.may_inherit for atom in passed for impl in unread.in_scope(ev, scope, atom))
    return Unknown(reasons.EXTERNAL_BASE) if is_open else absent


def _rounds(ev: ObjectSemantics, scope: Scope, step: Atom, name: str) -> Iterator[list[Candidate]]:
    def taking(atom: Atom, *ways: int) -> list[Candidate]:
        wanted = [f.RECEIVES | way for way in ways]
        found = own if atom is step else _candidates(ev, scope, atom, name)
        return [
            each
            for each in found
            if each.member.definition.fact.flags & (f.RECEIVES | _TAKING) in wanted
        ]

    own = _candidates(ev, scope, step, name)
    if isinstance(step, Composite) and step.shape in t.REFERENCES:
        way = r.BY_REFERENCE if step.shape == r.REFERENCE else r.BY_MUTABLE
        yield [*(each for atom in step.parts[0] for each in taking(atom, way)), *taking(step, 0)]
    else:
        yield taking(step, 0)
    yield [*taking(step, r.BY_REFERENCE), *taking(Composite(r.REFERENCE, ((step,),)), 0)]
    yield [*taking(step, r.BY_MUTABLE, r.BY_POINTER), *taking(Composite(r.MUTABLE, ((step,),)), 0)]


def _best(found: list[Candidate]) -> list[Candidate]:
    rank = min(each.rank for each in found)
    return [each for each in found if each.rank == rank]


def _called(found: list[Candidate], passed: list[Atom]) -> Value:
    """Each as a method that has its receiver. Only a type that is a node is of use to a walk."""
    last = one(t.peeled(tuple(passed[-1:])))
    is_node = (
        isinstance(last, Instance) and not last.definition.unit.is_prelude and not t.is_trait(last)
    )
    receiver = (
        Instance(last.definition, (), v.EXACT)
        if is_node and isinstance(last, Instance)
        else _UNKNOWN_RECEIVER
    )
    return v.distinct([each.member._replace(receiver=receiver) for each in found])


def _candidates(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Candidate]:
    return (
        []
        if type(atom) is Unknown
        else [*_own(ev, scope, atom, name), *_by_traits(ev, scope, atom, name)]
    )


def _own(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Candidate]:
    """Inherent members, and those of bounds. Neither needs an import."""
    inherent: list[Candidate] = ev.get(
        ev.memos, (atom, name, "inherent"), [], _inherent, ev, atom, name
    )
    found = [
        each
        if _is_visible(ev, scope, each.member.definition, name)
        else each._replace(rank=3, is_sure=False)
        for each in inherent
    ]
    for bound in traits.bounds(ev, atom):
        if isinstance(bound, Instance):
            found += [Candidate(each, 1) for each in declared(ev, (atom,), bound, name)]
    return found


def _by_traits(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Candidate]:
    having: list[Def] = ev.get(
        scope.unit.lookups, (scope.key, name, "having"), [], _having, ev, scope, name
    )
    found: list[Candidate] = []
    for trait in having:
        home = names.crate_of(ev, scope.unit)
        if every := traits.witnesses(ev, atom, wanted := traits.applied(ev, trait), home):
            is_sure = any(each.is_sure for each in every) or (len(every) > 1 and t.is_integer(atom))
            found += [Candidate(each, 2, is_sure) for each in declared(ev, (atom,), wanted, name)]
    return found + [Candidate(each, 2) for each in unread.unlisted(ev, scope, atom, name)]


def _having(ev: ObjectSemantics, scope: Scope, name: str) -> list[Def]:
    return [
        each
        for each in names.traits_in_scope(ev, *scope)
        if ev.entry(each.unit, each.key, name) is not None
    ]


def _is_visible(ev: ObjectSemantics, scope: Scope, member: Def, name: str) -> bool:
    holder = Scope(member.unit, member.fact.parent)
    return member.unit.is_prelude or names.is_visible(
        ev, names.reach_of(ev, holder, name), holder, scope
    )


def _inherent(ev: ObjectSemantics, atom: Atom, name: str) -> list[Candidate]:
    found = []
    principal = one((t.shaped(atom, v.BOTH) or [(atom,)])[0])
    crate = names.crate_of(ev, principal.definition.unit) if isinstance(principal, Instance) else ""
    by_head = traits.impls(ev, crate, r.INHERENT_SPACE + name)
    for impl in (
        *by_head.get(t.head(atom) or "-", ()),
        *(by_head.get("", ()) if t.is_integer(atom) else ()),
    ):
        solution: Solution = {}
        if t.match(entry(ev, impl, r.SELF_TYPE), (atom,), solution):
            is_met = traits.satisfied(ev, impl, solution)
            found += [
                Candidate(each, 0, bool(is_met))
                for each in _members(ev, impl, name, tuple(solution.items()))
            ]
    return found


def _members(ev: ObjectSemantics, holder: Def, name: str, bindings: v.Bindings) -> list[Member]:
    return [
        each._replace(bindings=bindings)
        for each in entry(ev, holder, name)
        if isinstance(each, Member)
    ]


def declared(ev: ObjectSemantics, subject: Value, trait: Instance, name: str) -> list[Member]:
    """A trait's own member, for this type."""
    if ev.entry(trait.definition.unit, trait.definition.key, name) is None:
        return []
    own = [(key, value) for key, value in trait.bindings if key.fact.sort != f.ALIAS]
    return _members(
        ev, trait.definition, name, ((traits.implementer(ev, trait.definition), subject), *own)
    )


def trait_of(ev: ObjectSemantics, member: Member) -> tuple[Value, Instance] | None:
    """The type and the trait, if the member is a trait's own."""
    parent = ev.parent(member.definition)
    if not parent or not parent.fact.flags & r.IS_TRAIT:
        return None
    known = dict(member.bindings)
    trait = traits.applied(ev, parent)
    arguments = tuple([(key, known.get(key, value)) for key, value in trait.bindings])
    return known.get(traits.implementer(ev, parent), v.UNKNOWN), Instance(parent, arguments)


def supplied(ev: ObjectSemantics, member: Member, witness: Witness) -> list[Member]:
    """What a witness has for a trait's member: the impl's own, or else the trait's."""
    fact = member.definition.fact
    name = f.TYPE_SPACE * (fact.sort == f.ALIAS) + fact.name
    found = _members(ev, witness.impl, name, witness.bindings) if witness.impl else []
    found = found or declared(ev, witness.subject, witness.trait, name)
    return [each._replace(receiver=member.receiver) for each in found]


def item(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> Value:
    """`Type::name`."""
    if (
        isinstance(atom, Instance)
        and not t.is_trait(atom)
        and (own := entry(ev, atom.definition, name))
    ):
        return tuple(
            [
                each._replace(bindings=atom.bindings)
                for each in own
                if isinstance(each, (Class, Variable))
            ]
        )
    found = _own(ev, scope, atom, name)
    if (
        found := found
        if any(each.is_sure for each in found)
        else _candidates(ev, scope, atom, name)
    ):
        sure = [each for each in found if each.is_sure]
        best = v.distinct([each.member for each in _best(sure or found)])
        return (
            best
            if sure or found[0].member.definition.unit.is_prelude
            else (*best, _UNKNOWN_RECEIVER)
        )
    for trait in names.traits_in_scope(ev, *scope) if type(atom) not in (Unknown, External) else ():
        if name.startswith(f.TYPE_SPACE):  # `Self::Item` in the impl of a subtrait
            owner = traits.owner_of(ev, (atom,), traits.applied(ev, trait), name)
            if owner and traits.witnesses(ev, atom, owner):
                return tuple(declared(ev, (atom,), owner, name))
        elif trait.unit.is_prelude and entry(ev, trait, name):
            is_unlisted = not isinstance(atom, Instance) or t.standard(atom)
            if is_unlisted or trait.fact.name in ("From", "TryFrom"):
                return tuple(declared(ev, (atom,), traits.applied(ev, trait), name))
    absent = _unless_inherited(ev, scope, [atom], missing(ev, [atom], f.written_name(name)))
    return (absent._replace(is_opaque=False) if isinstance(absent, External) else absent,)


def missing(ev: ObjectSemantics, passed: list[Atom], name: str) -> Atom:
    """Why none of the types that were tried has a member."""
    tried = [atom for atom in passed if not t.shaped(atom, *t.REFERENCES)]
    if not tried or type(last := tried[-1]) is Unknown:
        return _UNKNOWN_RECEIVER
    if isinstance(last, External):
        return (
            _UNKNOWN_RECEIVER
            if last.is_opaque
            else External(f"{last.literal}.{name}", last.reason, is_opaque=True)
        )
    if isinstance(last, Composite) and last.shape in _SHAPE_NAMES and len(tried) == 1:
        return External(f"{_SHAPE_NAMES[last.shape]}.{name}", reasons.BUILTIN, is_opaque=True)
    if t.is_abstract(last):
        outside = [
            each
            for each in traits.bounds(ev, last)
            if isinstance(each, External) or t.standard(each)
        ]
        if t.standard(last) or (len(outside) == 1 and isinstance(outside[0], External)):
            return _outside(ev, last if t.standard(last) else outside[0], name)
        if outside or not isinstance(last, Instance):
            return Unknown(reasons.EXTERNAL_BASE if outside else reasons.NO_SUCH_MEMBER)
    if isinstance(last, Instance) and not last.definition.unit.is_prelude:
        sought = f"{split_id(last.definition.id)[2]}.{name}"
        return Unknown(
            reasons.GENERATED if macros.is_touched(ev, last.definition) else reasons.NO_SUCH_MEMBER,
            literal=sought,
        )
    return _outside(ev, next((atom for atom in tried if t.standard(atom)), last), name)


def _outside(ev: ObjectSemantics, atom: Atom, name: str) -> Atom:
    if isinstance(atom, Instance):
        outside = ev.outside_name(atom.definition)
        return External(
            f"{outside.literal.replace('.Adapter', '.Iterator')}.{name}",
            outside.reason,
            is_opaque=True,
        )
    if isinstance(atom, Composite) and atom.shape in _SHAPE_NAMES:
        return External(f"{_SHAPE_NAMES[atom.shape]}.{name}", reasons.BUILTIN, is_opaque=True)
    return (
        External(f"{atom.literal}.{name}", atom.reason, is_opaque=True)
        if isinstance(atom, External)
        else _UNKNOWN_RECEIVER
    )
