"""What `x.name` selects: the one field or method at the shallowest depth of embedding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from graphy_producers import go as g
from graphy_producers.ids import split_id
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import OF_UNKNOWN_RECEIVER
from graphy_resolvers.binding.values import (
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
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.go import embedding, types
from graphy_resolvers.languages.go.embedding import Holder

KEY = "key"  # the shape of a literal that has no fields: its one part is what the key means


class Package(NamedTuple):
    """The files that share unexported members."""

    corpus: str
    scope: str | None


class _Viewer(NamedTuple):
    """What decides which members a file sees."""

    package: Package | None  # None where the name is exported
    tested: str | None  # in a test, its folder: it sees the methods that the tests there declare


def package_of(unit: Unit) -> Package:
    place = unit.place
    if place.scope == place.dotted:  # a script, which is run with the files beside it
        return Package(place.corpus, place.dotted.rpartition(".")[0])
    return Package(place.corpus, place.scope)


def _tested_folder(unit: Unit) -> str | None:
    return unit.key.rpartition("/")[0] if unit.key.endswith("_test.go") else None


def select(ev: ObjectSemantics, unit: Unit, value: Value, name: str) -> Value:
    viewer = _Viewer(None if g.is_exported(name) else package_of(unit), _tested_folder(unit))
    found: list[Value] = []
    for atom in value:
        found.append(ev.get(ev.memos, (atom, name, viewer), (), _select, ev, atom, name, viewer))
    return v.union(found)


def _select(ev: ObjectSemantics, atom: Atom, name: str, viewer: _Viewer) -> Value:
    if isinstance(atom, Composite) and atom.shape == KEY:
        return atom.parts[0]
    if types.is_type(atom):
        found = _select(ev, types.only(ev.instances((atom,))), name, viewer)
        return tuple([_through_type(member) for member in found])
    atom = types.pointed_at(atom)
    if isinstance(atom, v.Parameter):
        atom = types.pointed_at(types.only(generics.bound(ev, atom)))
    if isinstance(atom, Instance):
        return _member(ev, atom, name, viewer)
    if not isinstance(atom, External):
        return OF_UNKNOWN_RECEIVER
    if not atom.is_opaque:
        return ev.member((atom,), name)
    taken = types.taken_from(atom)
    return taken if v.is_known(taken) else OF_UNKNOWN_RECEIVER


def _through_type(member: Atom) -> Atom:
    """`Cart.Total` is a function that still wants its receiver."""
    if isinstance(member, Function) and isinstance(receiver := member.receiver, Instance):
        return member._replace(receiver=Class(receiver.definition, receiver.bindings, v.OPEN))
    return member


def _member(ev: ObjectSemantics, atom: Instance, name: str, viewer: _Viewer) -> Value:
    unread: list[Atom] = []  # at the levels passed so far, where they may have the name too
    for level in embedding.levels(ev, atom):
        found = [member for holders in level.types if (member := _first(ev, holders, name, viewer))]
        if len(found) > 1:  # Go rejects an ambiguous selector
            return (_no_such_member(atom, name),)
        if found:
            may_be_hidden = unread and not found[0].definition.unit.is_prelude
            return (found[0], Unknown(reasons.EXTERNAL_BASE)) if may_be_hidden else (found[0],)
        if g.is_exported(name):
            unread += level.unread
    if atom.definition.unit.is_prelude:
        outside = ev.outside_name(atom.definition)
        return (External(f"{outside.literal}.{name}", outside.reason, is_opaque=True),)
    if len(unread) == 1 and isinstance(base := unread[0], External):
        return (External(f"{base.literal}.{name}", reasons.EXTERNAL_BASE, is_opaque=True),)
    return (Unknown(reasons.EXTERNAL_BASE) if unread else _no_such_member(atom, name),)


def _no_such_member(atom: Instance, name: str) -> Unknown:
    if not atom.definition.id:
        return Unknown(reasons.NO_SUCH_MEMBER)
    _, _, dotted = split_id(atom.definition.id)
    return Unknown(reasons.NO_SUCH_MEMBER, literal=f"{dotted}.{name}")


def _first(
    ev: ObjectSemantics, holders: Sequence[Holder], name: str, viewer: _Viewer
) -> Function | Variable | None:
    for holder in holders:
        if _is_visible(holder, viewer) and (member := holder.member(ev, name)):
            return member
    return None


def _is_visible(holder: Holder, viewer: _Viewer) -> bool:
    unit = holder.scope.unit
    if viewer.package is not None and viewer.package != package_of(unit):
        return False
    # The methods that a test adds to another file's type are only for the tests beside it.
    is_added = unit is not holder.receiver.definition.unit
    return not is_added or _tested_folder(unit) in (None, viewer.tested)
