"""What `x.name` selects: the field or method at the shallowest depth of embedding, if only one is there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_producers.ids import bare, split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Class, Composite, External, Function, Instance, Unknown, Value, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import types

KEY = "key"  # the shape of a literal that has no fields: its one part is what the key means
_UNKNOWN_RECEIVER: Value = (Unknown(reasons.UNKNOWN_RECEIVER),)
_MAX_EMBEDDED = 200

Package = tuple[str, str | None]


class Viewer(NamedTuple):
    """What decides which members a file sees."""

    package: Package | None  # None where the name is exported
    tested: str | None  # in a test, its folder: it sees the methods that the tests there declare


class Holder(NamedTuple):
    """A scope that gives a type members."""

    scope: Def
    receiver: Instance
    bindings: v.Bindings


class Level(NamedTuple):
    """All that lies at one depth."""

    types: list[list[Holder]]  # the scopes of each type
    unread: list[Atom]


def package_of(unit: Unit) -> Package:
    """A script's names lie below its file, but it shares unexported members with the files that are run with it."""
    place = unit.place
    return place.corpus, place.dotted.rpartition(".")[
        0
    ] if place.scope == place.dotted else place.scope


def tested_folder(unit: Unit) -> str | None:
    return unit.key.rpartition("/")[0] if unit.key.endswith("_test.go") else None


def select(ev: ObjectSemantics, unit: Unit, value: Value, name: str) -> Value:
    viewer = Viewer(None if g.is_exported(name) else package_of(unit), tested_folder(unit))
    return v.union(
        [
            ev.get(ev.memos, (atom, name, viewer), (), _select, ev, atom, name, viewer)
            for atom in value
        ]
    )


def _select(ev: ObjectSemantics, atom: Atom, name: str, viewer: Viewer) -> Value:
    if isinstance(atom, Composite) and atom.shape == KEY:
        return atom.parts[0]
    if types.is_type(atom):
        found = _select(ev, types.only(ev.instances((atom,))), name, viewer)
        return tuple([_through_type(each) for each in found])
    atom = types.pointed_at(atom)
    if isinstance(atom, v.Parameter):
        atom = types.pointed_at(types.only(generics.bound(ev, atom)))
    if isinstance(atom, External):
        if atom.is_opaque:
            return (
                types.taken_from(atom) if v.is_known(types.taken_from(atom)) else _UNKNOWN_RECEIVER
            )
        return ev.member((atom,), name)
    return find(ev, atom, name, viewer) if isinstance(atom, Instance) else _UNKNOWN_RECEIVER


def _through_type(atom: Atom) -> Atom:
    if isinstance(atom, Function) and isinstance(receiver := atom.receiver, Instance):
        return atom._replace(receiver=Class(receiver.definition, receiver.bindings, v.OPEN))
    return atom


def find(ev: ObjectSemantics, atom: Instance, name: str, viewer: Viewer) -> Value:
    unread: list[Atom] = []
    for level in levels(ev, atom):
        found = [member for holders in level.types if (member := _first(ev, holders, name, viewer))]
        if len(found) > 1:
            return (_no_such_member(atom, name),)
        if found:
            may_be_hidden = unread and not found[0].definition.unit.is_prelude
            return (found[0], Unknown(reasons.EXTERNAL_BASE)) if may_be_hidden else (found[0],)
        unread += level.unread if g.is_exported(name) else ()
    if atom.definition.unit.is_prelude:
        outside = ev.outside_name(atom.definition)
        return (External(f"{outside.literal}.{name}", outside.reason, is_opaque=True),)
    if len(unread) == 1 and isinstance(base := unread[0], External):
        return (External(f"{base.literal}.{name}", reasons.EXTERNAL_BASE, is_opaque=True),)
    return (Unknown(reasons.EXTERNAL_BASE) if unread else _no_such_member(atom, name),)


def _no_such_member(atom: Instance, name: str) -> Unknown:
    id = atom.definition.id
    return Unknown(reasons.NO_SUCH_MEMBER, literal=f"{split_id(id)[2]}.{name}" if id else None)


def _first(
    ev: ObjectSemantics, holders: Sequence[Holder], name: str, viewer: Viewer
) -> Function | Variable | None:
    for holder in holders:
        unit = holder.scope.unit
        if viewer.package not in (None, package_of(unit)):
            continue
        # A test's own types reach no other file. The methods that it adds to the package's types would.
        is_added = unit is not holder.receiver.definition.unit and tested_folder(unit) not in (
            None,
            viewer.tested,
        )
        if not is_added and (member := declared(ev, holder, name)):
            return member
    return None


def declared(ev: ObjectSemantics, holder: Holder, name: str) -> Function | Variable | None:
    term = ev.entry(holder.scope.unit, holder.scope.key, name)
    member = None if term is None else types.only(ev.denoted(holder.scope.unit, term))
    if not isinstance(member, (Function, Variable)):
        return None
    return type(member)(member.definition, holder.receiver, holder.bindings)


def levels(ev: ObjectSemantics, atom: Instance) -> Sequence[Level]:
    return ev.get(
        atom.definition.memos, ("levels", atom.bindings), (), lambda: list(_levels(ev, atom))
    )


def _levels(ev: ObjectSemantics, start: Instance) -> Iterator[Level]:
    seen: set[Def] = set()
    current: list[Atom] = [start]
    while current:
        level, below = Level([], []), list[Atom]()
        for atom in current[:_MAX_EMBEDDED]:
            if not isinstance(atom, Instance):
                level.unread.append(atom)
            elif atom.definition not in seen:
                level.types.append(_holders(ev, atom, level.unread, below))
        seen.update(atom.definition for atom in current if isinstance(atom, Instance))
        yield level
        current = below


def _holders(
    ev: ObjectSemantics, atom: Instance, unread: list[Atom], below: list[Atom]
) -> list[Holder]:
    """A named type has its own methods, and the fields of its underlying type but not that type's methods."""
    holders = [Holder(block, atom, atom.bindings) for block in method_blocks(ev, atom.definition)]
    shape = types.underlying(ev, atom)
    if types.has_shape(shape, g.POINTER):
        shape = types.underlying(ev, types.pointed_at(shape))
    if isinstance(shape, (External, Unknown)):
        unread.append(shape)
    elif isinstance(shape, Instance) and not types.is_interface(shape):
        holders.append(Holder(shape.definition, shape, shape.bindings))
        for base in types.embedded(ev, shape):
            if _is_rest(base):
                _note(ev, shape, unread)
            else:
                below.append(base)
    elif isinstance(shape, Instance):
        interfaces = [shape]  # what an interface embeds is as much its own as what it lists
        for each in interfaces:
            holders.append(Holder(each.definition, atom, each.bindings))
            for base in (types.underlying(ev, base) for base in types.embedded(ev, each)):
                if _is_rest(base):
                    _note(ev, each, unread)
                elif isinstance(base, (External, Unknown)):
                    unread.append(base)
                elif isinstance(base, Instance) and types.is_interface(base):
                    interfaces += (
                        []
                        if any(base.definition is other.definition for other in interfaces)
                        else [base]
                    )
    return holders


def _is_rest(atom: Atom) -> bool:
    """The prelude embeds `more` in a type whose members it lists only in part."""
    return (
        isinstance(atom, Instance)
        and atom.definition.unit.is_prelude
        and atom.definition.key == "more"
    )


def _note(ev: ObjectSemantics, atom: Instance, unread: list[Atom]) -> None:
    unread.append(ev.outside_name(atom.definition)._replace(is_instance=True))


def method_blocks(ev: ObjectSemantics, cls: Def) -> list[Def]:
    if (
        not cls.id or cls.fact.parent or bare(cls.fact.path) != cls.fact.path
    ):  # only a package's types have any
        return []
    names = [cls.fact.path if cls.unit.is_prelude else cls.fact.name]
    names += [
        alias.fact.name for alias in in_scope(ev, cls.unit, f.OWN_SCOPE, g.ALIASES + names[0])
    ]
    return [
        block for name in names for block in in_scope(ev, cls.unit, f.OWN_SCOPE, g.METHODS + name)
    ]


def in_scope(ev: ObjectSemantics, unit: Unit, specifier: str, name: str) -> list[Def]:
    """What the files of a scope put under a name."""
    scope = None if unit.is_prelude else ev.link(unit, specifier)
    found = []
    for holder in ev.holders(scope, name) if isinstance(scope, str) else [unit]:
        if (term := ev.entry(holder, f.TOP, name)) is not None:
            entry = holder.terms[term]  # not evaluated, since a value has room for few arms
            arms = entry.arms if type(entry) is f.Join else (term,)
            found += [ev.definition(holder, holder.term(arm, f.Defined).key) for arm in arms]
    return found
