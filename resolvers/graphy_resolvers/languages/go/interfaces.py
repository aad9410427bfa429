"""Which interfaces a type satisfies: those whose every method it has, with the same signature.

A method's name only finds the interfaces that are worth trying.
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
from graphy_resolvers.languages.go import selectors, types
from graphy_resolvers.languages.go.selectors import Package


class MethodSet(NamedTuple):
    members: dict[
        tuple[str, Package | None], Function | None
    ]  # None for a field, or where a name is ambiguous
    unread: list[Atom]  # what it embeds that may have more


class Satisfied(NamedTuple):
    interface: Def
    pairs: list[tuple[Function, Function]]  # the type's method, and the interface's
    is_sure: bool


def derived(ev: ObjectSemantics, unit: Unit) -> Iterator[Derived]:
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
    for _, pairs, is_sure in _satisfied(ev, cls):
        for method, wanted in pairs:
            is_here = (
                method.definition.unit is block.unit and method.definition.fact.parent == block.key
            )
            if is_here and not wanted.definition.unit.is_prelude and wanted.definition.id:
                yield Derived(
                    method.definition.id, wanted.definition.id, f.OVERRIDES, METHOD_SET, is_sure
                )


def _of_type(ev: ObjectSemantics, cls: Def) -> Iterator[Derived]:
    for interface, pairs, is_sure in _satisfied(ev, cls):
        if interface.id:
            yield Derived(cls.id, interface.id, f.INHERITS, METHOD_SET, is_sure)
        for method, wanted in pairs:
            owner = method.receiver.definition if isinstance(method.receiver, Instance) else cls
            ends = (method.definition, wanted.definition)
            if (
                owner is cls
                or ends[0].is_same(ends[1])
                or any(end.unit.is_prelude or not end.id for end in ends)
            ):
                continue
            # An embedded type that satisfies the interface by itself has the edge already.
            if not any(each.interface is interface for each in _satisfied(ev, owner)):
                yield Derived(
                    method.definition.id, wanted.definition.id, f.OVERRIDES, PROMOTION, is_sure
                )


def _satisfied(ev: ObjectSemantics, cls: Def) -> Sequence[Satisfied]:
    return ev.get(cls.memos, "satisfied", (), lambda: list(_find_satisfied(ev, cls)))


def _find_satisfied(ev: ObjectSemantics, cls: Def) -> Iterator[Satisfied]:
    atom = _instance(ev, cls)
    if cls.unit.is_prelude or types.is_interface(types.underlying(ev, atom)):
        return
    had = _method_set(ev, cls)
    keys = [g.ASKS + name for (name, _), method in had.members.items() if method]
    tried: set[Def] = set()
    for key in keys:
        fresh = [each for each in _candidates(ev, cls.unit, key) if each not in tried]
        tried.update(fresh)
        for interface in fresh:
            found = None if interface.fact.sort == f.ALIAS else _check(ev, atom, had, interface)
            if found or interface.fact.sort == f.ALIAS:
                keys.append(g.EMBEDS + interface.fact.name)
            if found and _is_usable(interface, cls.unit):
                yield found


def _candidates(ev: ObjectSemantics, unit: Unit, key: str) -> list[Def]:
    units = [unit, ev.prelude] if ev.prelude else [unit]
    return [found for each in units for found in selectors.in_scope(ev, each, g.INTERFACES, key)]


def _is_usable(interface: Def, unit: Unit) -> bool:
    """What a dependency keeps to itself is none of the repo's concern."""
    is_near = interface.unit.place.origin == unit.place.origin
    return not interface.unit.is_prelude and (is_near or g.is_exported(interface.fact.name))


def _check(ev: ObjectSemantics, atom: Instance, had: MethodSet, interface: Def) -> Satisfied | None:
    if not interface.fact.flags & f.STRUCTURAL and not types.is_interface(
        types.underlying(ev, _instance(ev, interface))
    ):
        return None
    wanted = _method_set(ev, interface)
    missing = [key for key in wanted.members if key not in had.members]
    if not all(_may_supply(ev, had.unread, wanted.members[key]) for key in missing):
        return None
    pairs = []
    for key, method in wanted.members.items():
        if method and key in had.members:
            if not (own := had.members[key]):
                return None
            pairs.append((own, method))
    chosen: dict[Atom, Atom] = {}
    signatures = (
        ((types.of_function(ev, one),), (types.of_function(ev, other),)) for one, other in pairs
    )
    verdict = types.all_hold(types.is_same(ev, *both, chosen) for both in signatures)
    if not pairs or verdict is False or not types.admits(ev, _instance(ev, interface), atom):
        return None
    return Satisfied(interface, pairs, bool(verdict) and not wanted.unread and not missing)


def _may_supply(ev: ObjectSemantics, unread: list[Atom], method: Function | None) -> bool:
    """A dependency has no method that mentions the repo's types, nor has the standard library any but its own."""
    if not unread or not method or not g.is_exported(method.definition.fact.name):
        return False
    named = [*types.mentioned(types.of_function(ev, method))]
    if all(map(types.is_standard, unread)):
        return all(map(types.is_standard, named))
    return not any(
        isinstance(each, Instance) and each.definition.unit.place.origin == OWN for each in named
    )


def _instance(ev: ObjectSemantics, cls: Def) -> Instance:
    return Instance(cls, generics.identity(ev, cls))


def _method_set(ev: ObjectSemantics, cls: Def) -> MethodSet:
    """That of a pointer to the type, which has all that the type has."""
    return ev.get(cls.memos, "method set", MethodSet({}, []), _find_method_set, ev, cls)


def _find_method_set(ev: ObjectSemantics, cls: Def) -> MethodSet:
    found: dict[tuple[str, Package | None], Function | None] = {}
    atom = _instance(ev, cls)
    levels = selectors.levels(ev, atom)
    for level in levels:
        here: dict[tuple[str, Package | None], Function | None] = {}
        for holders in level.types:
            of_type: dict[tuple[str, Package | None], Function | Variable | None] = {}
            for holder in holders:
                unit = holder.scope.unit
                for name in ev.names(unit, holder.scope.key):
                    key = (name, None if g.is_exported(name) else selectors.package_of(unit))
                    if key not in of_type:
                        of_type[key] = selectors.declared(ev, holder, name)
            here |= {
                k: each if isinstance(each, Function) and k not in here else None
                for k, each in of_type.items()
            }
        found = here | found
    # A type that is defined as one which we cannot read takes none of its methods.
    open_levels = levels if types.is_interface(types.underlying(ev, atom)) else levels[1:]
    return MethodSet(found, [each for level in open_levels for each in level.unread])
