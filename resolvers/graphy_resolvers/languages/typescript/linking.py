"""Globals, and the ways in which ES modules and CommonJS meet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.outcomes import targets
from graphy_resolvers.binding.values import NOTHING, Class, Composite, External, Function, ModuleValue, Value, Variable
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import GLOBAL_MODULE
from graphy_resolvers.languages.typescript.platform import is_builtin

_UNDEFINED: Value = (v.Unknown(reasons.UNDEFINED),)


def global_name(ev: ObjectSemantics, name: str) -> Value:
    return ev.get(ev.memos, ("global", name, None), NOTHING, _global_name, ev, name)


def _global_name(ev: ObjectSemantics, name: str) -> Value:
    if ev.prelude and (term := ev.entry(ev.prelude, f.TOP, name)) is not None:
        return ev.denoted(ev.prelude, term)
    written = f.written_name(name)
    for scope in _declared(ev, t.GLOBALS):
        if is_found(found := _entry(ev, scope, name)) and not (
            name.startswith(f.TYPE_SPACE) and is_builtin(written)
        ):
            return found
    is_in_prelude = ev.prelude is not None and ev.find(ev.prelude, written) is not None
    return (
        (External(written, reasons.BUILTIN),)
        if is_in_prelude or is_builtin(written)
        else _UNDEFINED
    )


def _declared(ev: ObjectSemantics, entry: str, key: str = GLOBAL_MODULE) -> list[v.Atom]:
    found = [
        (unit, term)
        for unit in modules.units(ev, key)
        if (term := ev.entry(unit, f.TOP, entry)) is not None
    ]
    return [atom for unit, term in found for atom in ev.denoted(unit, term)]


def augmentations(ev: ObjectSemantics, interface: Def) -> Sequence[Class]:
    """The parts that other files add to an interface, by `declare module` or `declare global`."""
    return ev.get(interface.memos, "augmentations", (), _augmentations, ev, interface)


def _augmentations(ev: ObjectSemantics, interface: Def) -> Sequence[Class]:
    own = f.TYPE_SPACE + interface.fact.name
    parent = ev.parent(interface)
    paths = [[own]]
    if parent and parent.fact.sort == f.NAMESPACE:
        paths.append([f.QUALIFIER_SPACE + parent.fact.name, own])
    found: list[Class] = []
    for path in paths:
        shared = [
            part for scope in _declared(ev, t.GLOBALS) for part in _classes_at(ev, scope, path)
        ]
        found += shared if any(part.definition is interface for part in shared) else ()
        for module, scopes in _additions(ev).items():
            parts = [part for scope in scopes for part in _classes_at(ev, scope, path)]
            originals = (
                [*reduce(ev.member, path, modules.targeted(module)), *parts] if parts else ()
            )
            if any(
                isinstance(atom, Class) and atom.definition.is_same(interface) for atom in originals
            ):
                found += parts
    return tuple([part for part in dict.fromkeys(found) if part.definition is not interface])


def added_to_builtin(ev: ObjectSemantics, name: str) -> list[Class]:
    """Such as `interface Window { ... }`, which extends the platform's type and is not that type."""
    return ev.get(ev.memos, ("added", name, None), [], _added_to_builtin, ev, name)


def _added_to_builtin(ev: ObjectSemantics, name: str) -> list[Class]:
    return [
        part
        for scope in _declared(ev, t.GLOBALS)
        for part in _classes_at(ev, scope, [f.TYPE_SPACE + name])
    ]


def _classes_at(ev: ObjectSemantics, scope: v.Atom, path: list[str]) -> list[Class]:
    first, *rest = path
    return [
        atom
        for atom in reduce(ev.member, rest, _entry(ev, scope, first))
        if isinstance(atom, Class)
    ]


def _entry(ev: ObjectSemantics, scope: v.Atom, name: str) -> Value:
    """What a file or a namespace itself declares."""
    if isinstance(scope, Class):
        return members.find(ev, scope.definition, name).value
    return tuple(_declared(ev, name, scope.key)) if isinstance(scope, ModuleValue) else NOTHING


def _additions(ev: ObjectSemantics) -> dict[str, list[v.Atom]]:
    """The `declare module` blocks of all files, by the module that each adds to."""
    return ev.get(ev.memos, ("additions", None, None), {}, _find_additions, ev)


def _find_additions(ev: ObjectSemantics) -> dict[str, list[v.Atom]]:
    found: dict[str, list[v.Atom]] = {}
    for unit in modules.units(ev, GLOBAL_MODULE):
        for name in (name for name in ev.names(unit, f.TOP) if name.startswith(t.AMBIENT)):
            module, term = ev.link(unit, name.removeprefix(t.AMBIENT)), ev.entry(unit, f.TOP, name)
            if isinstance(module, str) and term is not None:
                found.setdefault(module, []).extend(ev.denoted(unit, term))
    return found


def is_found(value: Value) -> bool:
    return any(not _is_miss(atom) for atom in value)


def _is_miss(atom: v.Atom) -> bool:
    return isinstance(atom, v.Unknown) or (
        isinstance(atom, External) and atom.reason not in reasons.SETTLED
    )


def star_exports(ev: ObjectSemantics, key: str, name: str) -> bool:
    return "<" not in name and f.written_name(name) != "default"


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
    name = units[0].place.corpus.partition("+")[2].removeprefix("@types/")
    return tuple(_declared(ev, t.AMBIENT + (name.rpartition("@")[0] or name), module.key))


def missing_export(ev: ObjectSemantics, module: ModuleValue, name: str) -> Value | None:
    written = f.written_name(name)
    space = name.removesuffix(written)
    if "<" in name:
        return None
    if written == "default":
        is_commonjs = modules.member(ev, module.key, t.COMMONJS)
        scope = _ambient_scope(ev, module)
        if scope and is_found(found := ev.member(scope, name)):
            return found
        return (required(ev, (module,), space) or None) if is_commonjs else None
    holder = ev.held(
        _replacement(ev, module, space and f.QUALIFIER_SPACE) or _ambient_scope(ev, module)
    )
    holder = tuple([atom for atom in holder if atom != module])
    found = ev.member(holder, name) if holder else NOTHING
    if (
        not is_found(found) and space == f.TYPE_SPACE
    ):  # CommonJS exports a class as a value, and it is a type too
        found = tuple(
            [atom for atom in ev.member((module,), written) if _makes_instances(ev, atom)]
        )
    if is_found(found):
        return found
    additions = (_entry(ev, scope, name) for scope in _additions(ev).get(module.key, ()))
    return next(filter(is_found, additions), None)


def _makes_instances(ev: ObjectSemantics, atom: v.Atom) -> bool:
    if isinstance(atom, Function):
        return bool(ev.names(atom.definition.unit, atom.definition.key))
    return isinstance(atom, Class) and atom.definition.fact.sort == f.CLASS


def outside_member(ev: ObjectSemantics, outside: External, name: str) -> Value | None:
    """A member of a package that is not read. The repo may declare what it has."""
    if outside.reason == reasons.BUILTIN and (outside.is_instance or outside.literal == "window"):
        for part in added_to_builtin(ev, outside.literal.replace("window", "Window")):
            if members.find(ev, part.definition, name).owner:
                return ev.member(ev.instances((part,)), name)
    if outside.is_instance or outside.is_opaque:
        return None
    if outside.reason == reasons.NOT_INSTALLED:
        for scope in _declared(ev, t.AMBIENT + outside.literal):
            if is_found(found := ev.member((scope,), name)):
                return found
    if (
        outside.literal in ("globalThis", "window", "global", "self")
        and outside.reason == reasons.BUILTIN
    ):
        return found if is_found(found := global_name(ev, name)) else None
    return (outside,) if f.written_name(name) == "default" else None


def imported(ev: ObjectSemantics, meanings: Sequence[Value]) -> Value:
    """One name may import a value, a type and a namespace, which need not be one node."""
    nodes = {tuple(ids): value for value in reversed(meanings) if (ids := targets(ev, value))}
    if len(nodes) > 1:
        return (Composite(v.EACH, tuple(reversed(nodes.values()))),)
    if nodes:
        return next(iter(nodes.values()))
    found = next((value for value in meanings if is_found(value)), meanings[0])
    # A member of an exported object may be no node. The import then depends on its module alone.
    return tuple(
        [atom for atom in found if not isinstance(atom, Variable | Function) or atom.definition.id]
    ) or (v.Literal(""),)
