"""Impls of traits that we cannot read in full. Such an impl still shows that its trait has the members it writes."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import names, traits
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope, entry
from graphy_resolvers.languages.rust.types import Solution, one

_LARGE_TRAITS = (
    "std.iter.",
    "std.io.",
    "std.hash.Hasher",
)  # the prelude lists only some of their methods


class Impl(NamedTuple):
    definition: Def
    trait: Atom
    bindings: v.Bindings

    def members(self, ev: ObjectSemantics, name: str) -> list[Function | Variable]:
        found = entry(ev, self.definition, name)
        return [
            each._replace(bindings=self.bindings)
            for each in found
            if isinstance(each, Function | Variable)
        ]

    @property
    def may_inherit(self) -> bool:
        return isinstance(self.trait, External) or t.standard(self.trait).startswith(_LARGE_TRAITS)


def in_scope(ev: ObjectSemantics, scope: Scope, atom: Atom) -> list[Impl]:
    """For a type that is a node, or a reference to one."""
    subject = one(t.peeled((atom,)))
    if not isinstance(subject, Instance) or subject.definition.unit.is_prelude:
        return []
    crate = names.crate_of(ev, subject.definition.unit)
    return ev.get(
        scope.unit.lookups, (scope.key, atom, "unread"), [], _in_scope, ev, scope, crate, atom
    )


def _in_scope(ev: ObjectSemantics, scope: Scope, crate: str, atom: Atom) -> list[Impl]:
    return [
        impl
        for trait in names.unread_in_scope(ev, scope)
        for impl in _of_trait(ev, crate, trait, atom)
    ]


def _of_trait(ev: ObjectSemantics, crate: str, trait: str, atom: Atom) -> list[Impl]:
    found = []
    for impl in traits.impls(ev, crate, r.IMPL_SPACE + trait).get(t.head(atom), ()):
        header = one(entry(ev, impl, r.TRAIT))
        solution: Solution = {}
        if (isinstance(header, External) or t.standard(header)) and t.match(
            entry(ev, impl, r.SELF_TYPE), (atom,), solution
        ):
            found.append(Impl(impl, header, tuple(solution.items())))
    return found


def unlisted(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Function | Variable]:
    """The members of this name that only the impls declare."""
    return [
        member
        for impl in in_scope(ev, scope, atom)
        if not (isinstance(impl.trait, Instance) and entry(ev, impl.trait.definition, name))
        for member in impl.members(ev, name)
    ]


def is_implemented(ev: ObjectSemantics, crate: str, trait: str) -> bool:
    return bool(traits.impls(ev, crate, r.IMPL_SPACE + trait.rpartition(".")[2]))


def members_for(
    ev: ObjectSemantics, crate: str, trait: str, subject: Value, name: str
) -> list[Function | Variable]:
    """`<subject as trait>::name`. A library may have one trait under several paths, but not in several crates."""
    return [
        member
        for impl in _of_trait(ev, crate, trait.rpartition(".")[2], one(subject))
        if isinstance(impl.trait, External)
        and impl.trait.literal.partition(".")[0] == trait.partition(".")[0]
        for member in impl.members(ev, name)
    ]


def taking(
    ev: ObjectSemantics, crate: str, trait: str, receiver: Value, name: str
) -> list[Function | Variable]:
    """`trait::name(receiver, ..)`."""
    borrowed = (t.shaped(one(receiver), *t.REFERENCES) or [v.UNKNOWN])[0]
    return [
        member
        for subject, is_borrowed in ((receiver, False), (borrowed, True))
        for member in members_for(ev, crate, trait, subject, name)
        if (flags := member.definition.fact.flags) & f.RECEIVES
        and bool(flags & (r.BY_REFERENCE | r.BY_MUTABLE)) == is_borrowed
    ]
