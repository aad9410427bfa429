"""Which interfaces a type satisfies: those whose every method it has, with the same signature.

For a `File` with the method `Read`, the interfaces that list a `Read` are tried. If it satisfies
`Reader`, those that embed a `Reader` are tried too. A name only finds what is worth trying.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_producers import go as g
from graphy_resolvers.binding.edge_rules import METHOD_SET, PROMOTION
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.semantics import Derived
from graphy_resolvers.binding.values import Atom, Function, Instance, Variable
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import NO, YES
from graphy_resolvers.languages.go import embedding, identity, selectors, types
from graphy_resolvers.languages.go.embedding import Holder
from graphy_resolvers.languages.go.selectors import Package


class _MemberName(NamedTuple):
    name: str
    package: Package | None  # unless it is exported: two packages' `close` are different names


class _MethodSet(NamedTuple):
    members: dict[_MemberName, Function | None]  # None for a field, or an ambiguous name
    unread: list[Atom]  # what it embeds that may have more


class _Match(NamedTuple):
    method: Function  # the type's
    wanted: Function  # the interface's


class _Satisfied(NamedTuple):
    interface: Def
    matches: list[_Match]
    is_sure: bool


def derived(ev: ObjectSemantics, unit: Unit) -> Iterator[Derived]:
    """The edges from this file's types and methods to the interfaces that they satisfy."""
    for key, fact in unit.summary.definitions.items():
        if fact.sort != f.CLASS or fact.flags & f.STRUCTURAL:
            continue
        definition = ev.definition(unit, key)
        if fact.flags & f.IS_PART:
            for extended in members.extended(ev, definition):
                yield from _of_methods(ev, extended.definition, definition)
        elif definition.id:
            yield from _of_type(ev, definition)


def _of_methods(ev: ObjectSemantics, cls: Def, block: Def) -> Iterator[Derived]:
    for satisfied in _satisfied(ev, cls):
        for match in satisfied.matches:
            method = match.method.definition
            wanted = match.wanted.definition
            if method.unit is block.unit and method.fact.parent == block.key and _is_node(wanted):
                yield Derived(method.id, wanted.id, f.OVERRIDES, METHOD_SET, satisfied.is_sure)


def _of_type(ev: ObjectSemantics, cls: Def) -> Iterator[Derived]:
    for satisfied in _satisfied(ev, cls):
        interface = satisfied.interface
        if interface.id:
            yield Derived(cls.id, interface.id, f.INHERITS, METHOD_SET, satisfied.is_sure)
        for match in satisfied.matches:
            if _is_due_to_promotion(ev, cls, interface, match):
                source = match.method.definition.id
                target = match.wanted.definition.id
                yield Derived(source, target, f.OVERRIDES, PROMOTION, satisfied.is_sure)


def _is_due_to_promotion(ev: ObjectSemantics, cls: Def, interface: Def, match: _Match) -> bool:
    """Whether an embedded type's method serves the interface only because `cls` embeds it."""
    receiver = match.method.receiver
    if not isinstance(receiver, Instance) or receiver.definition is cls:
        return False
    method = match.method.definition
    wanted = match.wanted.definition
    if method.is_same(wanted) or not _is_node(method) or not _is_node(wanted):
        return False
    return not any(each.interface is interface for each in _satisfied(ev, receiver.definition))


def _is_node(definition: Def) -> bool:
    return bool(definition.id) and not definition.unit.is_prelude


def library_methods(ev: ObjectSemantics, cls: Def) -> dict[Def, dict[str, Function]]:
    """For each interface of the standard library that the type satisfies, its methods by name."""
    return {
        each.interface: {
            match.method.definition.fact.name: match.method
            for match in each.matches
            if _is_node(match.method.definition)
        }
        for each in _with_unusable(ev, cls)
        if each.interface.unit.is_prelude and not _method_set(ev, each.interface).unread
    }


def _satisfied(ev: ObjectSemantics, cls: Def) -> Sequence[_Satisfied]:
    return [each for each in _with_unusable(ev, cls) if _is_usable(each.interface, cls.unit)]


def _with_unusable(ev: ObjectSemantics, cls: Def) -> Sequence[_Satisfied]:
    return ev.get(cls.memos, "satisfied", (), lambda: list(_find_satisfied(ev, cls)))


def _find_satisfied(ev: ObjectSemantics, cls: Def) -> Iterator[_Satisfied]:
    atom = _instance(ev, cls)
    if cls.unit.is_prelude or types.is_interface(types.underlying(ev, atom)):
        return
    had = _method_set(ev, cls)
    entries = [g.ASKS + key.name for key, method in had.members.items() if method]
    tried: set[Def] = set()
    for entry in entries:
        fresh = [each for each in _candidates(ev, cls.unit, entry) if each not in tried]
        tried.update(fresh)
        for interface in fresh:
            if interface.fact.sort == f.ALIAS:
                entries.append(g.EMBEDS + interface.fact.name)
            elif found := _check(ev, atom, had, interface):
                entries.append(g.EMBEDS + interface.fact.name)
                yield found


def _candidates(ev: ObjectSemantics, unit: Unit, entry: str) -> list[Def]:
    found = embedding.in_scope(ev, unit, g.INTERFACES, entry)
    if ev.prelude:
        found += embedding.in_scope(ev, ev.prelude, g.INTERFACES, entry)
    return found


def _is_usable(interface: Def, unit: Unit) -> bool:
    """What a dependency keeps to itself is none of the repo's concern."""
    is_near = interface.unit.place.origin == unit.place.origin
    return not interface.unit.is_prelude and (is_near or g.is_exported(interface.fact.name))


def _is_interface(ev: ObjectSemantics, cls: Def) -> bool:
    if cls.fact.flags & f.STRUCTURAL:
        return True
    return types.is_interface(types.underlying(ev, _instance(ev, cls)))


def _check(
    ev: ObjectSemantics, atom: Instance, had: _MethodSet, interface: Def
) -> _Satisfied | None:
    if not _is_interface(ev, interface):
        return None
    wanted = _method_set(ev, interface)
    missing = [key for key in wanted.members if key not in had.members]
    if not all(_may_supply(ev, had.unread, wanted.members[key]) for key in missing):
        return None
    matches = []
    for key, method in wanted.members.items():
        if method and key in had.members:
            if not (own := had.members[key]):
                return None
            matches.append(_Match(own, method))
    signatures = (
        ((types.of_function(ev, match.method),), (types.of_function(ev, match.wanted),))
        for match in matches
    )
    verdict = identity.Comparison(ev).all_same(signatures)
    if not matches or verdict is NO or not identity.admits(ev, _instance(ev, interface), atom):
        return None
    is_sure = verdict is YES and not wanted.unread and not missing
    return _Satisfied(interface, matches, is_sure)


def _may_supply(ev: ObjectSemantics, unread: list[Atom], method: Function | None) -> bool:
    """Whether an embedded type that we cannot read may have this method.

    A dependency's methods never mention the repo's types, and the library's mention only its own.
    """
    if not unread or not method or not g.is_exported(method.definition.fact.name):
        return False
    mentioned = list(types.mentioned(types.of_function(ev, method)))
    if all(map(types.is_standard, unread)):
        return all(map(types.is_standard, mentioned))
    units = [atom.definition.unit for atom in mentioned if isinstance(atom, Instance)]
    return all(unit.place.origin != OWN for unit in units)


def _instance(ev: ObjectSemantics, cls: Def) -> Instance:
    return Instance(cls, generics.identity(ev, cls))


def _method_set(ev: ObjectSemantics, cls: Def) -> _MethodSet:
    """That of a pointer to the type, which has all that the type has."""
    return ev.get(cls.memos, "method set", _MethodSet({}, []), _find_method_set, ev, cls)


def _find_method_set(ev: ObjectSemantics, cls: Def) -> _MethodSet:
    found: dict[_MemberName, Function | None] = {}
    atom = _instance(ev, cls)
    levels = embedding.levels(ev, atom)
    for level in levels:
        here: dict[_MemberName, Function | None] = {}
        for holders in level.types:
            for key, member in _members_of_type(ev, holders).items():
                here[key] = member if isinstance(member, Function) and key not in here else None
        found = here | found  # a shallower member hides a deeper one
    # A type that is defined as one which we cannot read takes none of its methods.
    open_levels = levels if types.is_interface(types.underlying(ev, atom)) else levels[1:]
    return _MethodSet(found, [unread for level in open_levels for unread in level.unread])


def _members_of_type(
    ev: ObjectSemantics, holders: list[Holder]
) -> dict[_MemberName, Function | Variable | None]:
    found: dict[_MemberName, Function | Variable | None] = {}
    for holder in holders:
        package = selectors.package_of(holder.scope.unit)
        for name in holder.names(ev):
            key = _MemberName(name, None if g.is_exported(name) else package)
            if key not in found:
                found[key] = holder.member(ev, name)
    return found
