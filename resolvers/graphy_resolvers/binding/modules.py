"""Names at the top of a file, and the members that importers see in a module."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import NoModule, Target
from graphy_resolvers.binding.values import NOTHING, External, ModuleValue, Value

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Unit


def targeted(target: Target) -> Value:
    if isinstance(target, str):
        return (ModuleValue(target),)
    missing = NoModule.of(target)
    return (External(missing.name, missing.reason),)


def units(ev: Semantics, key: str) -> list[Unit]:
    _, files = ev.module(key)
    return [unit for file in files if (unit := ev.unit(file))]


def name_in_file(ev: Semantics, unit: Unit, name: str) -> Value:
    term = ev.entry(unit, f.TOP, name)
    if term is not None:
        return ev.denoted(unit, term)
    if found := _from_stars(ev, unit, name):
        return found
    found = global_name(ev, unit, name)
    return found if v.is_known(found) else _from_unread_star(ev, unit, name) or found


def global_name(ev: Semantics, unit: Unit, name: str) -> Value:
    """What one member of a tenant declares for all files is not for the files of another."""
    found = ev.global_name(name)
    if not unit.place.member:
        return found
    homes = ("", unit.place.member)
    named = (v.Class, v.Function, v.Variable)
    visible = [
        atom
        for atom in found
        if not isinstance(atom, named) or atom.definition.unit.place.member in homes
    ]
    return tuple(visible) or (v.Unknown(reasons.UNDEFINED),)


def member(ev: Semantics, key: str, name: str, asker: Unit | None = None) -> Value:
    """Nothing, if the module has no such member."""
    # A package's `from . import part` means its child, though it also binds that name in the package.
    if asker and (child := ev.child(key, name)) is not None and asker.key in ev.module(key)[1]:
        return targeted(child)
    return ev.get(ev.memos, (key, name), NOTHING, _member, ev, key, name)


def missing(ev: Semantics, key: str, name: str) -> Value:
    module_name, files = ev.module(key)
    readable = ev.holders(key, name)
    for unit in readable:
        if found := _from_unread_star(ev, unit, name):
            return found
    reason = (
        reasons.UNREADABLE
        if not readable and files and not any(map(ev.unit, files))
        else reasons.NOT_EXPORTED
    )
    return (
        External(f"{module_name}.{f.written_name(name)}".removeprefix("."), reason, is_opaque=True),
    )


def starred(ev: Semantics, modules: Value, name: str) -> Value:
    """What star imports of these modules bind to the name, if anything."""
    keys = [atom.key for atom in modules if isinstance(atom, ModuleValue)]
    return v.union([member(ev, key, name) for key in keys if ev.is_star_exported(key, name)])


def exports(ev: Semantics, key: str) -> list[str]:
    """Every name that a star import of the module binds."""
    names: set[str] = set()
    seen, pending = {key}, [key]
    while pending:
        for unit in units(ev, pending.pop()):
            names.update(ev.names(unit, f.TOP))
            for star in ev.stars(unit):
                fresh = [
                    a.key
                    for a in ev.value(unit, star)
                    if isinstance(a, ModuleValue) and a.key not in seen
                ]
                seen.update(fresh)
                pending += fresh
    return [name for name in sorted(names) if ev.is_star_exported(key, name)]


def _member(ev: Semantics, key: str, name: str) -> Value:
    feeders = ev.holders(key, name)
    found = [(unit, term) for unit in feeders if (term := ev.entry(unit, f.TOP, name)) is not None]
    if len(found) > 1 and found[0][0].place.implementation:
        # A stub has the better types, but where its source imports the name, the definition lies elsewhere.
        imported = [(unit, term) for unit, term in found[1:] if type(unit.terms[term]) is f.Member]
        found = imported or found[:1]
    if value := v.union([ev.denoted(unit, term) for unit, term in found]):
        return value
    for unit in feeders:
        if value := _from_stars(ev, unit, name):
            return value
    child = ev.child(key, name)
    return NOTHING if child is None else targeted(child)


def _from_stars(ev: Semantics, unit: Unit, name: str) -> Value:
    for star in ev.stars(unit):
        if found := starred(ev, ev.value(unit, star), name):
            return found
    return NOTHING


def _from_unread_star(ev: Semantics, unit: Unit, name: str) -> Value:
    """A name found nowhere else comes from the file's one star import that we cannot read."""
    unread = [
        atom
        for star in ev.stars(unit)
        for atom in ev.value(unit, star)
        if isinstance(atom, External)
    ]
    return (
        (External(f"{unread[0].literal}.{f.written_name(name)}", unread[0].reason),)
        if len(unread) == 1
        else NOTHING
    )
