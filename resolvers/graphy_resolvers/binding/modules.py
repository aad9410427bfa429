"""Names at the top of a file, and the members that importers see in a module.

`shop.rate` is the entry `rate` in the top scope of a file of `shop`, or else what one of its star
imports brings, or else its submodule `rate`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons, star_index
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
    return [unit for file in ev.module(key).files if (unit := ev.unit(file))]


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
    # In a package, `from . import part` means the submodule, though it also binds that name there.
    if asker and (child := ev.child(key, name)) is not None and asker.key in ev.module(key).files:
        return targeted(child)
    return ev.get(ev.memos, (key, name), NOTHING, _member, ev, key, name)


def missing(ev: Semantics, key: str, name: str) -> Value:
    """What stands for a member that the module does not have."""
    # A package's star import may lead to a file that imports this submodule from the package.
    if (child := ev.child(key, name)) is not None:
        return targeted(child)
    module = ev.module(key)
    readable = ev.holders(key, name)
    for unit in readable:
        if found := _from_unread_star(ev, unit, name):
            return found
    is_skipped = not readable and module.files and not any(map(ev.unit, module.files))
    reason = reasons.UNREADABLE if is_skipped else reasons.NOT_EXPORTED
    literal = f"{module.name}.{f.written_name(name)}".removeprefix(".")
    return (External(literal, reason, is_opaque=True),)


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
                for atom in ev.value(unit, star):
                    if isinstance(atom, ModuleValue) and atom.key not in seen:
                        seen.add(atom.key)
                        pending.append(atom.key)
    return [name for name in sorted(names) if ev.is_star_exported(key, name)]


class _Declaration(NamedTuple):
    unit: Unit
    term: int


def _member(ev: Semantics, key: str, name: str) -> Value:
    feeders = ev.holders(key, name)
    found = [
        _Declaration(unit, term)
        for unit in feeders
        if (term := ev.entry(unit, f.TOP, name)) is not None
    ]
    if len(found) > 1 and found[0].unit.place.implementation:
        stub, *sources = found
        # A stub has the better types. But if its source imports the name, it is defined elsewhere.
        imported = [each for each in sources if type(each.unit.terms[each.term]) is f.Member]
        found = imported or [stub]
    if value := v.union([ev.denoted(each.unit, each.term) for each in found]):
        return value
    for unit in feeders:
        if value := _from_stars(ev, unit, name):
            return value
    child = ev.child(key, name)
    return NOTHING if child is None else targeted(child)


def _from_stars(ev: Semantics, unit: Unit, name: str) -> Value:
    for star in star_index.worth_asking(ev, unit, name):
        if found := starred(ev, ev.value(unit, star), name):
            return found
    return NOTHING


def _from_unread_star(ev: Semantics, unit: Unit, name: str) -> Value:
    """A name found nowhere else comes from the file's one star import that we cannot read."""
    if not ev.stars(unit):
        return NOTHING
    unread: list[External] = ev.get(unit.lookups, ("unread stars",), [], _unread_stars, ev, unit)
    if len(unread) != 1:
        return NOTHING
    (module,) = unread
    return (External(f"{module.literal}.{f.written_name(name)}", module.reason),)


def _unread_stars(ev: Semantics, unit: Unit) -> list[External]:
    modules = [atom for star in ev.stars(unit) for atom in ev.value(unit, star)]
    return [atom for atom in modules if isinstance(atom, External)]
