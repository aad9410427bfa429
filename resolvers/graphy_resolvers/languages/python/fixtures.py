"""Finds a pytest fixture as pytest does: the class, the module, each conftest.py above it, then plugins."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_producers import facts as f
from graphy_producers.python import AUTOUSE, CONFTEST, FIXTURE, FIXTURE_SPACE, INSTALLED_PLUGINS, PLUGINS
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, Function, Instance, ModuleValue, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits import calls, members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python import objects
from graphy_resolvers.languages.python.library import path_of


def request(ev: ObjectSemantics, unit: Unit, name: str, asker_key: str, wants_value: bool) -> Value:
    asker = ev.definition(unit, asker_key)
    found = _nearest(ev, unit, ev.parent(asker), name, asker)
    if wants_value:
        return v.union([_provided(ev, each) for each in found]) if found else v.UNKNOWN
    return found or (v.Unknown(reasons.UNKNOWN_FIXTURE),)


def autoused(ev: ObjectSemantics, unit: Unit, scope_key: str) -> Value:
    """What every test in this class, or at the top of this file, gets without asking."""
    owner = ev.definition(unit, scope_key) if scope_key else None
    names: list[str] = []
    for where, scope in _scopes(ev, unit, owner):
        if (term := ev.entry(where, scope, AUTOUSE)) is not None:
            names += [
                str(atom.value) for atom in ev.denoted(where, term) if isinstance(atom, v.Literal)
            ]
    return (
        v.Composite(
            v.EACH, tuple([_nearest(ev, unit, owner, name, None) for name in dict.fromkeys(names)])
        ),
    )


def _nearest(
    ev: ObjectSemantics, unit: Unit, owner: Def | None, name: str, asker: Def | None
) -> tuple[Function, ...]:
    for where, scope in _scopes(ev, unit, owner):
        # A fixture that asks for its own name gets the one that it overrides.
        if found := [
            each for each in _offered(ev, where, scope, name) if each.definition is not asker
        ]:
            return tuple(found)
    return ()


def _scopes(ev: ObjectSemantics, unit: Unit, owner: Def | None) -> Iterator[tuple[Unit, str]]:
    while owner:
        yield from (
            (each.definition.unit, each.definition.key)
            for each in members.lineage(ev, owner)
            if each.definition
        )
        owner = ev.parent(owner)
    files: list[Unit] = ev.get(unit.lookups, CONFTEST, [], _files, ev, unit)
    yield from ((file, f.TOP) for file in files)


def _files(ev: ObjectSemantics, unit: Unit) -> list[Unit]:
    chain = [unit]
    while isinstance(above := ev.link(chain[-1], CONFTEST), str) and (
        found := modules.units(ev, above)[-1:]
    ):
        chain += found
    for each in chain:  # it grows: a plugin may name more plugins
        if (term := ev.entry(each, f.TOP, PLUGINS)) is not None:
            keys = [atom.key for atom in ev.value(each, term) if isinstance(atom, ModuleValue)]
            chain += [
                plugin for key in keys for plugin in modules.units(ev, key) if plugin not in chain
            ]
    if isinstance(installed := ev.link(unit, INSTALLED_PLUGINS), str):
        chain += modules.units(ev, installed)
    return chain


def _offered(ev: ObjectSemantics, unit: Unit, scope: str, name: str) -> list[Function]:
    return ev.get(unit.lookups, (FIXTURE_SPACE, scope, name), [], _look_up, ev, unit, scope, name)


def _look_up(ev: ObjectSemantics, unit: Unit, scope: str, name: str) -> list[Function]:
    term = ev.entry(unit, scope, FIXTURE_SPACE + name)
    if term is not None:
        found = ev.denoted(unit, term)
    else:  # importing a fixture offers it too
        found = modules.name_in_file(ev, unit, name) if scope == f.TOP else NOTHING
        found = tuple(
            [
                atom
                for atom in found
                if isinstance(atom, Function) and atom.definition.unit is not unit
            ]
        )
    return [
        atom
        for atom in found
        if isinstance(atom, Function) and atom.definition.fact.flags & FIXTURE
    ]


def _provided(ev: ObjectSemantics, fixture: Function) -> Value:
    """What the fixture returns or yields."""
    values = []
    for atom in calls.function_result(ev, fixture, calls.ANY_ARGUMENTS):
        path = path_of(atom) if isinstance(atom, Instance) else ""
        if path in ("typing.Generator", "typing.Iterator", "typing.Iterable"):
            values.append(objects.element(ev, atom, None))
        elif path in ("typing.AsyncGenerator", "typing.AsyncIterator", "typing.AsyncIterable"):
            values.append(objects.async_element(ev, atom, None))
        else:
            values.append(objects.awaited(ev, atom) if path == "typing.Coroutine" else (atom,))
    return v.union(values)
