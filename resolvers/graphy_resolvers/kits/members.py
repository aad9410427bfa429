"""The order of a class's ancestors, and which of them supplies a member."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_producers.ids import split_id
from graphy_resolvers.binding import reasons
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
from graphy_resolvers.kits import generics, unify

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.objects import ObjectSemantics

_MAX_ANCESTORS = 200


class Ancestor(NamedTuple):
    definition: Def | None  # None for a base that we cannot read
    bindings: v.Bindings = ()  # in terms of the descendant's own type parameters
    outside: External | Unknown | None = None

    @property
    def identity(self) -> object:
        if not self.definition:
            return self.outside
        return (
            self.definition
            if self.definition.fact.flags & f.IS_PART
            else self.definition.id or self.definition
        )


class Found(NamedTuple):
    value: Value
    owner: Ancestor | None
    passed: tuple[
        Ancestor, ...
    ]  # bases that come first in the order and that may have the member too


_NOT_FOUND = Found(NOTHING, None, ())


def nearest_base_first(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """For `class D(B, C)`, where both extend `A`: B, A, C."""
    order: dict[object, Ancestor] = {}
    for lineage in lineages:
        for ancestor in lineage:
            order.setdefault(ancestor.identity, ancestor)
    return list(order.values())


def heirs_first(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """For the same class: B, C, A. An ancestor that several bases share comes after all of them."""
    return nearest_base_first([lineage[::-1] for lineage in reversed(lineages)])[::-1]


def lineage(ev: ObjectSemantics, cls: Def) -> Sequence[Ancestor]:
    """The class and its ancestors, in the order in which members are looked up."""
    return ev.get(cls.memos, "lineage", [Ancestor(cls)], _lineage, ev, cls)


def ancestor(ev: ObjectSemantics, cls: Def, wanted: Def) -> Ancestor | None:
    for each in lineage(ev, cls):
        if each.definition and each.definition.is_same(wanted):
            return each
    return None


def find(ev: ObjectSemantics, cls: Def, name: str, after: Def | None = None) -> Found:
    return ev.get(cls.memos, (name, after), _NOT_FOUND, _find, ev, cls, name, after)


def is_partly_read(ancestor: Ancestor) -> bool:
    """The prelude lists few members of a class, unless it marks the class complete."""
    return not ancestor.definition or (
        ancestor.definition.unit.is_prelude and not ancestor.definition.fact.decorators
    )


def extended(ev: ObjectSemantics, part: Def) -> list[Instance]:
    """The types that a block adds members to."""
    return [atom for atom in ev.value(part.unit, ev.body(part).value) if isinstance(atom, Instance)]


def _parts(ev: ObjectSemantics, cls: Def) -> list[Ancestor]:
    """Each has type parameters of its own, which stand for those of the class."""
    found = []
    for part in ev.parts(cls):
        whole = Instance(cls, generics.identity(ev, cls))
        if part is not cls and part.is_same(cls):
            arguments = [argument for _, argument in whole.bindings]
            found.append(
                Ancestor(part, generics.matched(ev, generics.parameters(ev, part), arguments))
            )
        for target in extended(ev, part):
            if target.definition.is_same(cls):
                solution: dict[Def, Value] = {}
                unify.solve(ev, (target,), (whole,), solution)
                found.append(Ancestor(part, tuple(solution.items())))
    return found


def _lineage(ev: ObjectSemantics, cls: Def) -> list[Ancestor]:
    own = [Ancestor(cls, generics.identity(ev, cls)), *_parts(ev, cls)]
    lineages = [each for part in own for each in _of_bases(ev, cls, part)]
    return [*own, *ev.linearize(lineages)[:_MAX_ANCESTORS]]


def _of_bases(ev: ObjectSemantics, cls: Def, part: Ancestor) -> list[Sequence[Ancestor]]:
    assert part.definition
    lineages: list[Sequence[Ancestor]] = []
    for term in part.definition.fact.bases:
        bases = ev.instances(ev.value(part.definition.unit, term))
        if part.definition is not cls:
            bases = generics.substitute(bases, dict(part.bindings))
        # Of `Base = A if checking else object`, the class that we can read says the most.
        readable = [atom for atom in _flattened(bases) if isinstance(atom, Instance)]
        ours = [atom for atom in readable if not atom.definition.unit.is_prelude]
        for base in ours or readable:
            if base.definition is not cls:
                own = dict(base.bindings)
                lineages.append(
                    [
                        each._replace(bindings=generics.rebound(each.bindings, own))
                        for each in lineage(ev, base.definition)
                        if each.definition is not cls
                    ]
                )
        if bases and not readable:
            outside = next(
                (atom for atom in bases if isinstance(atom, External)),
                Unknown(reasons.EXTERNAL_BASE),
            )
            lineages.append([Ancestor(None, (), outside)])
    return lineages


def _flattened(value: Value) -> list[Atom]:
    atoms: list[Atom] = []
    for atom in value:
        atoms += (
            _flattened(v.union(atom.parts))
            if isinstance(atom, Composite) and atom.shape == v.BOTH
            else [atom]
        )
    return atoms


def _find(ev: ObjectSemantics, cls: Def, name: str, after: Def | None) -> Found:
    passed: list[Ancestor] = []
    for each in lineage(ev, cls):
        definition = each.definition
        if after:
            after = None if definition and definition.is_same(after) else after
        elif definition and (term := ev.entry(definition.unit, definition.key, name)) is not None:
            return Found(ev.denoted(definition.unit, term), each, tuple(passed))
        elif is_partly_read(each):
            passed.append(each)
    return Found(NOTHING, None, tuple(passed))


def of_class(
    ev: ObjectSemantics, cls: Def, name: str, receiver: Class | Instance, after: Def | None = None
) -> Value:
    value, owner, passed = find(ev, cls, name, after)
    if not owner:
        return ev.missing_member(receiver, name) or not_found(ev, cls, name, passed)
    atoms = received(value, owner, receiver, cls)
    atoms += ev.inherited_overloads(cls, name, receiver, owner, atoms)
    if (
        owner.definition
        and not owner.definition.unit.is_prelude
        and any(not each.definition for each in passed)
    ):
        atoms.append(
            Unknown(reasons.EXTERNAL_BASE)
        )  # an unreadable base comes first, and may have it too
    return tuple(atoms)


def received(value: Value, owner: Ancestor, receiver: Class | Instance, cls: Def) -> list[Atom]:
    """An ancestor's members, as this receiver has them."""
    is_own = owner.definition is cls
    bindings = (
        receiver.bindings if is_own else generics.rebound(owner.bindings, dict(receiver.bindings))
    )
    return [
        type(atom)(atom.definition, receiver, bindings)
        if isinstance(atom, (Function, Variable)) and atom.receiver is None
        else atom
        for atom in value
    ]


def not_found(ev: ObjectSemantics, cls: Def, name: str, passed: tuple[Ancestor, ...]) -> Value:
    """A member that no readable class has."""
    name = f.written_name(name)
    if cls.unit.is_prelude:
        outside = ev.outside_name(cls)
        return (External(f"{outside.literal}.{name}", outside.reason, is_opaque=True),)
    if not passed:
        sought = f"{split_id(cls.id)[2]}.{name}" if cls.id else None
        return (Unknown(reasons.NO_SUCH_MEMBER, literal=sought),)
    first = passed[0]
    if first.definition:
        return (
            External(f"{first.definition.fact.path}.{name}", reasons.EXTERNAL_BASE, is_opaque=True),
        )
    if isinstance(first.outside, External) and sum(not each.definition for each in passed) == 1:
        return (External(f"{first.outside.literal}.{name}", reasons.EXTERNAL_BASE, is_opaque=True),)
    return (Unknown(reasons.EXTERNAL_BASE),)
