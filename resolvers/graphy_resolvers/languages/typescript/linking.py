"""The ways in which ES modules and CommonJS meet."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_producers.ids import package_of
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.outcomes import targets
from graphy_resolvers.binding.values import (
    NOTHING,
    Class,
    Composite,
    External,
    Function,
    ModuleValue,
    Value,
    Variable,
)
from graphy_resolvers.kits import members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import ambient
from graphy_resolvers.languages.typescript.atoms import is_found

_GLOBAL_OBJECTS = frozenset({"globalThis", "window", "global", "self"})

_NO_NODE: Value = (v.Literal(""),)  # known, so that it makes neither an edge nor a label


def required(ev: ObjectSemantics, module: Value, space: str) -> Value:
    """What `require` gives: the module, unless that has put something in its own place."""
    found: list[Value] = []
    for atom in module:
        if not isinstance(atom, ModuleValue):
            found.append((atom,))
        elif not (replacement := _replacement(ev, atom, space)) and space != f.TYPE_SPACE:
            found.append(_ambient_scope(ev, atom) or (atom,))
        else:
            found.append(replacement)
    return v.union(found)


def _replacement(ev: ObjectSemantics, module: ModuleValue, space: str) -> Value:
    """In JavaScript, the value of `module.exports` serves as a type and as a namespace too."""
    for name in dict.fromkeys((space + t.EXPORTS, t.EXPORTS)):
        if found := modules.member(ev, module.key, name):
            return found
        for scope in _ambient_scope(ev, module):
            if is_found(found := ev.member((scope,), name)):
                return found
    return NOTHING


def _ambient_scope(ev: ObjectSemantics, module: ModuleValue) -> Value:
    """Some packages wrap all their declarations in `declare module "name"`."""
    units = modules.units(ev, module.key)
    if not units or ev.entry(units[0], f.TOP, t.GLOBALS) is None:
        return NOTHING
    package = package_of(units[0].place.corpus).removeprefix("@types/")
    return tuple(ambient.declared(ev, t.AMBIENT + package, module.key))


def missing_export(ev: ObjectSemantics, module: ModuleValue, name: str) -> Value | None:
    """A name that no `export` gives may be a member of `module.exports`, or declared elsewhere."""
    if t.is_internal(name):
        return None
    written = f.written_name(name)
    space = name.removesuffix(written)
    if written == "default":
        return _missing_default(ev, module, space)
    holder = _replacement(ev, module, t.qualifier_space(space)) or _ambient_scope(ev, module)
    holder = tuple([atom for atom in ev.held(holder) if atom != module])
    found = ev.member(holder, name) if holder else NOTHING
    if not is_found(found) and space == f.TYPE_SPACE:
        # CommonJS exports a class as a value, and it is a type too.
        values = ev.member((module,), written)
        found = tuple([atom for atom in values if _makes_instances(ev, atom)])
    return found if is_found(found) else ambient.added_export(ev, module, name)


def _missing_default(ev: ObjectSemantics, module: ModuleValue, space: str) -> Value | None:
    """The default export of a CommonJS module is all that `require` gives."""
    is_commonjs = modules.member(ev, module.key, t.COMMONJS)
    scope = _ambient_scope(ev, module)
    if scope and is_found(found := ev.member(scope, space + "default")):
        return found
    if is_commonjs:
        return required(ev, (module,), space) or None
    return None


def _makes_instances(ev: ObjectSemantics, atom: v.Atom) -> bool:
    if isinstance(atom, Function):
        return bool(ev.names(atom.definition.unit, atom.definition.key))
    return isinstance(atom, Class) and atom.definition.fact.sort == f.CLASS


def outside_member(ev: ObjectSemantics, outside: External, name: str) -> Value | None:
    """A member of a package that is not read. The repo may declare what it has."""
    if outside.reason == reasons.BUILTIN and (outside.is_instance or outside.literal == "window"):
        for part in ambient.added_to_builtin(ev, outside.literal.replace("window", "Window")):
            if members.find(ev, part.definition, name).owner:
                return ev.member(ev.instances((part,)), name)
    if outside.is_instance or outside.is_opaque:
        return None
    if outside.reason == reasons.NOT_INSTALLED:
        for scope in ambient.declared(ev, t.AMBIENT + outside.literal):
            if is_found(found := ev.member((scope,), name)):
                return found
    if outside.literal in _GLOBAL_OBJECTS and outside.reason == reasons.BUILTIN:
        return found if is_found(found := ambient.global_name(ev, name)) else None
    return (outside,) if f.written_name(name) == "default" else None


def imported(ev: ObjectSemantics, meanings: Sequence[Value]) -> Value:
    """One name may import a value, a type and a namespace, which need not be one node."""
    nodes = {tuple(ids): value for value in reversed(meanings) if (ids := targets(value))}
    if len(nodes) > 1:
        return (Composite(v.EACH, tuple(reversed(nodes.values()))),)
    if nodes:
        return next(iter(nodes.values()))
    found = next((value for value in meanings if is_found(value)), meanings[0])
    # A member of an exported object may be no node. The import then depends on its module alone.
    kept = [a for a in found if not isinstance(a, Variable | Function) or a.definition.id]
    return tuple(kept) or _NO_NODE
