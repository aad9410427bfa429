"""The names that a framework offers to a project's files without an import, as Nuxt does.

The locator gives each such project a module that has no files. Its children say where each name
leads: `component AccountAvatar` to a file's module, and `preset ref` to the package `vue`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Final

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import NOTHING, Atom, External, Function, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.kits.matching import ANY_ARGUMENTS
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript.atoms import is_found

NAME: Final = "#imports"  # of every such module
# The kinds of child, besides `t.COMPONENT` and its like. Each is followed by a space and a name.
LISTED: Final = "listed"  # the module exports it under this name, and the settings say so
DEFAULT: Final = "default"  # the module exports it by default
PRESET: Final = "preset"  # as `LISTED`, but the project's own exports come first
# These are followed by a number, from 0.
SCANNED: Final = "scanned"  # all the exports of the module's files
PACKAGE: Final = "package"  # likewise, and weaker than all others
PLUGIN: Final = "plugin"


def child_key(kind: str, name: str | int) -> str:
    return f"{kind} {name}"


def scope_of(ev: ObjectSemantics, unit: Unit) -> str | None:
    """The key of the file's project's module."""
    if unit.place.origin != OWN:
        return None
    return ev.get(unit.lookups, (scope_of,), None, _scope_of, ev, unit)


def _scope_of(ev: ObjectSemantics, unit: Unit) -> str | None:
    target = ev.link(unit, t.PROJECT_SCOPE)
    return target if isinstance(target, str) else None


def auto_imported(ev: ObjectSemantics, scope: str, name: str) -> Value:
    """Nothing, if the project offers no such name."""
    return ev.get(ev.memos, (auto_imported, scope, name), NOTHING, _auto_imported, ev, scope, name)


def _auto_imported(ev: ObjectSemantics, scope: str, name: str) -> Value:
    written = f.written_name(name)
    if module := _child(ev, scope, LISTED, written):
        return ev.member(module, name)
    for module in _numbered(ev, scope, SCANNED):
        if is_found(found := modules.starred(ev, module, name)):
            return found
    module = _child(ev, scope, DEFAULT, written)
    if module and is_found(found := ev.member(module, name.replace(written, "default"))):
        return found
    if module := _child(ev, scope, PRESET, written):
        return _of_package(ev, module, name)
    offered = (modules.starred(ev, package, name) for package in _numbered(ev, scope, PACKAGE))
    return next(filter(is_found, offered), NOTHING)


def _of_package(ev: ObjectSemantics, package: Value, name: str) -> Value:
    """An installed one may lack the name, which is then a macro, or of another version."""
    found = ev.member(package, name)
    if is_found(found) or not isinstance(missing := found[0], External):
        return found
    return (External(missing.literal, reasons.FRAMEWORK),)


def export(ev: ObjectSemantics, scope: str, name: str) -> Value:
    """Of `#imports` or `#components`. What is not found is of some module of Nuxt."""
    found = auto_imported(ev, scope, name)
    if not found and name == f.written_name(name):
        found = registered(ev, scope, t.COMPONENT, name)
    return found or (External(f"{NAME}.{f.written_name(name)}", reasons.FRAMEWORK),)


def registered(ev: ObjectSemantics, scope: str, kind: str, name: str) -> Value:
    """Nuxt offers each component under `Lazy` and its name too."""
    module = _child(ev, scope, kind, name)
    if not module and kind == t.COMPONENT:
        module = _child(ev, scope, kind, name.removeprefix("Lazy"))
    if module and isinstance(module[0], External):
        return ev.member(module, name)
    return ev.member(module, "default")


def _child(ev: ObjectSemantics, scope: str, kind: str, name: str | int) -> Value:
    target = ev.child(scope, child_key(kind, name))
    return NOTHING if target is None else modules.targeted(target)


def _numbered(ev: ObjectSemantics, scope: str, kind: str) -> Iterator[Value]:
    for number in count():
        if not (module := _child(ev, scope, kind, number)):
            return
        yield module


def provided(ev: ObjectSemantics, scope: str, name: str) -> Value:
    """`$api`, where a Nuxt plugin provides `api`. Its user depends on the plugin."""
    return ev.get(ev.memos, (provided, scope, name), NOTHING, _provided, ev, scope, name)


def _provided(ev: ObjectSemantics, scope: str, name: str) -> Value:
    for module in _numbered(ev, scope, PLUGIN):
        plugin = ev.member(module, "default")
        found = _returned(ev, plugin, name[1:]) or _injected(ev, module[0], name[1:])
        if not found:
            continue
        is_node = all(isinstance(atom, Function) and atom.definition.id for atom in found)
        return found if is_node else v.standing_for(plugin, ev.held(found))
    return NOTHING


def _returned(ev: ObjectSemantics, plugin: Value, name: str) -> Value:
    """As by `return { provide: { api } }`. The value may be unknown."""
    setups = tuple([atom for each in plugin for atom in _setups(ev, each)])
    results = v.union([ev.awaited(each) for each in calls.result(ev, setups, ANY_ARGUMENTS)])
    for offer in ev.held(ev.member(results, "provide")):
        if isinstance(offer, Instance):
            definition = offer.definition
            if ev.entry(definition.unit, definition.key, name) is not None:
                return ev.member((offer,), name) or v.UNKNOWN
    return NOTHING


def _setups(ev: ObjectSemantics, plugin: Atom) -> list[Function]:
    """The function that `defineNuxtPlugin` is given, by itself or as `setup`."""
    given: Value = (plugin,)
    if isinstance(plugin, v.Variable):
        unit = plugin.definition.unit
        made = unit.terms[ev.body(plugin.definition).value]
        if isinstance(made, f.Call) and made.arguments:
            given = ev.value(unit, made.arguments[0])
    return [atom for atom in (*given, *ev.member(given, "setup")) if isinstance(atom, Function)]


def _injected(ev: ObjectSemantics, module: Atom, name: str) -> Value:
    """As by `nuxtApp.provide("api", api)`, or by Nuxt 2's `inject("api", api)`."""
    if not isinstance(module, v.ModuleValue):
        return NOTHING
    for unit in modules.units(ev, module.key):
        for site in ev.positions(unit).sites:
            if site.name not in ("provide", "inject") or len(site.arguments) != 2:
                continue
            key, value = site.arguments
            is_vues = any(map(_is_of_vue, ev.denoted(unit, site.term)))
            if key.text == name and not is_vues and "vueApp" not in site.text:
                return ev.denoted(unit, value.term) or v.UNKNOWN
    return NOTHING


def _is_of_vue(callee: Atom) -> bool:
    """Vue has a `provide` and an `inject` of its own, which are no methods and no parameters."""
    if isinstance(callee, External):
        return callee.reason != reasons.FRAMEWORK and not callee.is_opaque
    return isinstance(callee, Function) and not callee.definition.fact.parent
