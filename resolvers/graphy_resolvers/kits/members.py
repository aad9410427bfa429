"""The order of a class's ancestors, and which of them supplies a member.

For `class Carts(Repo[Cart], lib.Base)`, the lineage is `Carts`, `Repo` with `T = Cart`, and the
unread `lib.Base`. `carts.get` is the first `get` along it, with those bindings. If no readable
class has one, the answer is a label for `lib.Base.get`, never a guess.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import graphy_resolvers.kits.unify as unify  # it imports this module too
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
from graphy_resolvers.kits import generics

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.objects import ObjectSemantics

_MAX_ANCESTORS = 200
_MANY_ANCESTORS = 16


class Ancestor(NamedTuple):
    definition: Def | None  # None for a base that we cannot read
    bindings: v.Bindings  # in terms of the descendant's own type parameters
    outside: External | Unknown | None
    # The rest follows from those. It is worked out once, since every heir's searches ask for it.
    key: Hashable
    """As `key_of` gives it."""
    identity: Hashable
    """What is equal for one ancestor that is reached through two bases."""
    is_partly_read: bool
    names: Collection[str]
    """Of its own members. No answer may depend on them unless `searched` has recorded that."""

    @staticmethod
    def of(ev: ObjectSemantics, cls: Def, bindings: v.Bindings = ()) -> Ancestor:
        key = key_of(cls)
        identity = cls if cls.fact.flags & f.IS_PART else key  # the parts of a class share its id
        # The prelude lists few members of a class, unless a decorator marks the class complete.
        is_partly_read = cls.unit.is_prelude and not cls.fact.decorators
        names = ev.unwatched_names(cls.unit, cls.key)
        return Ancestor(cls, bindings, None, key, identity, is_partly_read, names)

    @staticmethod
    def unread(outside: External | Unknown) -> Ancestor:
        return Ancestor(None, (), outside, outside, outside, is_partly_read=True, names=())


def key_of(cls: Def) -> Hashable:
    """Equal for two definitions just if `is_same` holds."""
    return cls.id or cls


class Found(NamedTuple):
    value: Value
    owner: Ancestor | None
    passed: tuple[Ancestor, ...]
    """Partly read ancestors that come before the owner, and may have the member too."""


_NOT_FOUND = Found(NOTHING, None, ())


def nearest_base_first(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """For `class D(B, C)`, where both extend `A`: B, A, C."""
    order: dict[object, Ancestor] = {}
    for lineage in lineages:
        for ancestor in lineage:
            if ancestor.identity not in order:
                order[ancestor.identity] = ancestor
    return list(order.values())


def heirs_first(lineages: Sequence[Sequence[Ancestor]]) -> list[Ancestor]:
    """For the same class: B, C, A. An ancestor that several bases share comes after all of them."""
    backwards = [lineage[::-1] for lineage in reversed(lineages)]
    return nearest_base_first(backwards)[::-1]


def lineage(ev: ObjectSemantics, cls: Def) -> Sequence[Ancestor]:
    """The class and its ancestors, in the order in which members are looked up."""
    found = ev.get(cls.memos, "lineage", None, _lineage, ev, cls)
    return [Ancestor.of(ev, cls)] if found is None else found


def ancestor(ev: ObjectSemantics, cls: Def, wanted: Def) -> Ancestor | None:
    key = key_of(wanted)
    for each in lineage(ev, cls):
        if each.key == key:
            return each
    return None


def ancestor_keys(ev: ObjectSemantics, cls: Def) -> set[object]:
    """Of the class and all its ancestors."""
    return {each.key for each in lineage(ev, cls)}


def partly_read(ev: ObjectSemantics, cls: Def) -> list[Ancestor]:
    """The ancestors that may have members which we do not see."""
    return [each for each in lineage(ev, cls) if each.is_partly_read]


def has_unread_base(ev: ObjectSemantics, cls: Def) -> bool:
    return any(not each.definition for each in partly_read(ev, cls))


def is_long(order: Sequence[Ancestor]) -> bool:
    """What is worked out from one level to the next of such a lineage should pack its reads."""
    return len(order) >= _MANY_ANCESTORS


def searched(
    ev: ObjectSemantics, order: Sequence[Ancestor], name: str, alias: str = ""
) -> Sequence[Ancestor]:
    """A lineage, or if it is long, only those in it that may have a member of the name or alias.

    Asking each would record a read for each, in every file that uses a class so deep.
    """
    if not is_long(order):
        return order
    ev.watch_name(name)
    if not alias:
        return [each for each in order if name in each.names or each.is_partly_read]
    ev.watch_name(alias)
    return [
        each for each in order if name in each.names or alias in each.names or each.is_partly_read
    ]


def find(ev: ObjectSemantics, cls: Def, name: str, after: Def | None = None) -> Found:
    """The first ancestor that has the name. For `super()`, the search begins past `after`."""
    return ev.get(cls.memos, (name, after), _NOT_FOUND, _find, ev, cls, name, after)


def extended(ev: ObjectSemantics, part: Def) -> list[Instance]:
    """The types that a block adds members to."""
    return [atom for atom in ev.value(part.unit, ev.body(part).value) if isinstance(atom, Instance)]


def _parts(ev: ObjectSemantics, cls: Def) -> list[Ancestor]:
    """The blocks that add to a class. In `impl<U> Box<U>`, the block's `U` is the class's `T`."""
    found = []
    for part in ev.parts(cls):
        whole = Instance(cls, generics.identity(ev, cls))
        if part is not cls and part.is_same(cls):
            arguments = [argument for _, argument in whole.bindings]
            bindings = generics.matched(ev, generics.parameters(ev, part), arguments)
            found.append(Ancestor.of(ev, part, bindings))
        for target in extended(ev, part):
            if target.definition.is_same(cls):
                solution: generics.Solution = {}
                unify.solve(ev, (target,), (whole,), solution)
                found.append(Ancestor.of(ev, part, tuple(solution.items())))
    return found


def _lineage(ev: ObjectSemantics, cls: Def) -> list[Ancestor]:
    own = [Ancestor.of(ev, cls, generics.identity(ev, cls)), *_parts(ev, cls)]
    lineages = [each for part in own for each in _of_bases(ev, cls, part)]
    inherited = ev.linearize(lineages)[:_MAX_ANCESTORS]
    if is_long(inherited):
        ev.pack_reads()
    return [*own, *inherited]


def _of_bases(ev: ObjectSemantics, cls: Def, part: Ancestor) -> list[Sequence[Ancestor]]:
    """The lineage of each base that this part of the class names."""
    assert part.definition
    lineages: list[Sequence[Ancestor]] = []
    for term in part.definition.fact.bases:
        bases = ev.instances(ev.value(part.definition.unit, term))
        if part.definition is not cls:
            bases = generics.substitute(bases, dict(part.bindings))
        # Of `Base = A if checking else object`, the class that we can read says the most.
        readable = [atom for atom in _flattened(bases) if isinstance(atom, Instance)]
        with_source = [atom for atom in readable if not atom.definition.unit.is_prelude]
        for base in with_source or readable:
            if base.definition is not cls:
                lineages.append(_inherited_through(ev, cls, base))
        if bases and not readable:
            named = (atom for atom in bases if isinstance(atom, External))
            outside = next(named, Unknown(reasons.EXTERNAL_BASE))
            lineages.append([Ancestor.unread(outside)])
    return lineages


def _inherited_through(ev: ObjectSemantics, cls: Def, base: Instance) -> list[Ancestor]:
    """The base's lineage, with the type arguments that `cls` gives it."""
    arguments = dict(base.bindings)
    return [
        each._replace(bindings=generics.rebound(each.bindings, arguments))
        if each.bindings and arguments
        else each
        for each in lineage(ev, base.definition)
        if each.definition is not cls  # broken code may inherit from itself
    ]


def _flattened(value: Value) -> list[Atom]:
    """`A & B` as `A` and `B`."""
    atoms: list[Atom] = []
    for atom in value:
        if isinstance(atom, Composite) and atom.shape == v.BOTH:
            atoms += _flattened(v.union(atom.parts))
        else:
            atoms.append(atom)
    return atoms


def _find(ev: ObjectSemantics, cls: Def, name: str, after: Def | None) -> Found:
    order = lineage(ev, cls)
    if after:
        keys, key = [each.key for each in order], key_of(after)
        order = order[keys.index(key) + 1 :] if key in keys else ()
    passed: list[Ancestor] = []
    for each in searched(ev, order, name):
        definition = each.definition
        if definition and (term := ev.entry(definition.unit, definition.key, name)) is not None:
            return Found(ev.denoted(definition.unit, term), each, tuple(passed))
        if each.is_partly_read:
            passed.append(each)
    return Found(NOTHING, None, tuple(passed))


def of_class(
    ev: ObjectSemantics, cls: Def, name: str, receiver: Class | Instance, after: Def | None = None
) -> Value:
    """`receiver.name`, looked up along the lineage of `cls`."""
    found = find(ev, cls, name, after)
    owner = found.owner
    if not owner:
        return ev.missing_member(receiver, name) or not_found(ev, cls, name, found.passed)
    atoms = received(found.value, owner, receiver, cls)
    atoms += ev.inherited_overloads(cls, name, receiver, owner, atoms)
    has_source = owner.definition and not owner.definition.unit.is_prelude
    if has_source and any(not each.definition for each in found.passed):
        # An unread base comes first, and may have it too.
        atoms.append(Unknown(reasons.EXTERNAL_BASE))
    return tuple(atoms)


def received(value: Value, owner: Ancestor, receiver: Class | Instance, cls: Def) -> list[Atom]:
    """An ancestor's members, as this receiver has them."""
    bindings = receiver.bindings
    if owner.definition is not cls:
        bindings = generics.rebound(owner.bindings, dict(bindings))
    atoms = []
    for atom in value:
        if isinstance(atom, (Function, Variable)) and atom.receiver is None:
            atom = type(atom)(atom.definition, receiver, bindings)
        atoms.append(atom)
    return atoms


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
    is_only_unread = sum(not each.definition for each in passed) == 1
    if first.definition:
        base = first.definition.fact.path
    elif isinstance(first.outside, External) and is_only_unread:
        base = first.outside.literal
    else:
        return (Unknown(reasons.EXTERNAL_BASE),)
    return (External(f"{base}.{name}", reasons.EXTERNAL_BASE, is_opaque=True),)
