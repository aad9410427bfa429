"""Impls of traits that we cannot read in full.

Without serde's source, `impl Serialize for Cart { fn serialize(..) }` still shows that the trait
has a `serialize`. So `cart.serialize(..)` reaches that method wherever the trait is in scope.
"""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import rust as r
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, External, Function, Instance, Value, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.rust import names, trait_scope, traits
from graphy_resolvers.languages.rust import types as t
from graphy_resolvers.languages.rust.names import Scope, entry
from graphy_resolvers.languages.rust.types import Solution, one

# The prelude lists only some of their methods.
_LARGE_TRAITS = ("std.iter.", "std.io.", "std.hash.Hasher")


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
        """Whether its trait may have default methods that we do not see."""
        return isinstance(self.trait, External) or t.standard(self.trait).startswith(_LARGE_TRAITS)


class _Implemented(NamedTuple):
    """One type's impls of the traits of one name. An error type may have hundreds of `From`."""

    crate: str
    trait_name: str
    subject: Atom
    may_inherit: bool  # some impl may


def _in_scope(ev: ObjectSemantics, scope: Scope, atom: Atom) -> list[_Implemented]:
    """For a type that is a node, or a reference to one."""
    subject = one(t.peeled((atom,)))
    if not isinstance(subject, Instance) or subject.definition.unit.is_prelude:
        return []
    crate = names.crate_of(ev, subject.definition.unit)
    key = (scope.key, atom, "unread")
    return ev.get(scope.unit.lookups, key, [], _find_in_scope, ev, scope, crate, atom)


def _find_in_scope(ev: ObjectSemantics, scope: Scope, crate: str, atom: Atom) -> list[_Implemented]:
    found, head = [], t.head(atom)
    for name in trait_scope.unread(ev, scope):
        if head in traits.impls(ev, crate, r.IMPL_SPACE + name):
            key = ("may inherit", crate, name, atom)
            inherits = ev.get(ev.memos, key, False, _any_may_inherit, ev, crate, name, atom)
            found.append(_Implemented(crate, name, atom, inherits))
    return found


def _any_may_inherit(ev: ObjectSemantics, crate: str, trait_name: str, atom: Atom) -> bool:
    return any(impl.may_inherit for impl in _of_trait(ev, crate, trait_name, atom))


def may_inherit(ev: ObjectSemantics, scope: Scope, atom: Atom) -> bool:
    """Whether a trait in scope may give the type default methods that we do not see."""
    return any(each.may_inherit for each in _in_scope(ev, scope, atom))


def _of_trait(ev: ObjectSemantics, crate: str, trait_name: str, atom: Atom) -> list[Impl]:
    found = []
    for impl in traits.impls(ev, crate, r.IMPL_SPACE + trait_name).get(t.head(atom), ()):
        trait = one(entry(ev, impl, r.TRAIT))
        is_unread = isinstance(trait, External) or t.standard(trait)
        solution: Solution = {}
        if is_unread and t.match(entry(ev, impl, r.SELF_TYPE), (atom,), solution):
            found.append(Impl(impl, trait, tuple(solution.items())))
    return found


def unlisted(ev: ObjectSemantics, scope: Scope, atom: Atom, name: str) -> list[Function | Variable]:
    """The members of this name that only the impls declare."""
    found: list[Function | Variable] = []
    for each in _in_scope(ev, scope, atom):
        found += ev.get(ev.memos, ("unlisted", each, name), [], _unlisted, ev, each, name)
    return found


def _unlisted(ev: ObjectSemantics, of: _Implemented, name: str) -> list[Function | Variable]:
    return [
        member
        for impl in _of_trait(ev, of.crate, of.trait_name, of.subject)
        if not (isinstance(impl.trait, Instance) and entry(ev, impl.trait.definition, name))
        for member in impl.members(ev, name)
    ]


def is_implemented(ev: ObjectSemantics, crate: str, trait: str) -> bool:
    return bool(traits.impls(ev, crate, r.IMPL_SPACE + trait.rpartition(".")[2]))


def members_for(
    ev: ObjectSemantics, crate: str, trait: str, subject: Value, name: str
) -> list[Function | Variable]:
    """`<subject as trait>::name`. One trait may have several paths, but all in one crate."""
    library = trait.partition(".")[0]
    found = []
    for impl in _of_trait(ev, crate, trait.rpartition(".")[2], one(subject)):
        if isinstance(impl.trait, External) and impl.trait.literal.partition(".")[0] == library:
            found += impl.members(ev, name)
    return found


def taking(
    ev: ObjectSemantics, crate: str, trait: str, receiver: Value, name: str
) -> list[Function | Variable]:
    """`trait::name(&cart)` is a method of `&Cart` that takes `self`, or of `Cart` with `&self`."""
    parts = t.shaped(one(receiver), *t.REFERENCES)
    referent = parts[0] if parts else v.UNKNOWN
    found = []
    for subject, must_borrow in ((receiver, False), (referent, True)):
        for member in members_for(ev, crate, trait, subject, name):
            flags = member.definition.fact.flags
            borrows = bool(flags & (r.BY_REFERENCE | r.BY_MUTABLE))
            if flags & f.RECEIVES and borrows == must_borrow:
                found.append(member)
    return found
