"""What files declare for all others: globals, and the blocks of `declare module`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import NOTHING, Class, External, ModuleValue, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.kits import members
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.typescript import GLOBAL_MODULE
from graphy_resolvers.languages.typescript.atoms import is_found
from graphy_resolvers.languages.typescript.platform import is_builtin

_UNDEFINED: Value = (v.Unknown(reasons.UNDEFINED),)


def global_name(ev: ObjectSemantics, name: str) -> Value:
    return ev.get(ev.memos, ("global", name, None), NOTHING, _global_name, ev, name)


def _global_name(ev: ObjectSemantics, name: str) -> Value:
    if ev.prelude and (term := ev.entry(ev.prelude, f.TOP, name)) is not None:
        return ev.denoted(ev.prelude, term)
    written = f.written_name(name)
    # A file's `interface Window` adds to the platform's type, and does not replace it.
    is_platform_type = name.startswith(f.TYPE_SPACE) and is_builtin(written)
    for scope in declared(ev, t.GLOBALS):
        if is_found(found := _entry(ev, scope, name)) and not is_platform_type:
            return found
    is_in_prelude = ev.prelude is not None and ev.find(ev.prelude, written) is not None
    if is_in_prelude or is_builtin(written):
        return (External(written, reasons.BUILTIN),)
    return _UNDEFINED


def declared(ev: ObjectSemantics, entry: str, key: str = GLOBAL_MODULE) -> list[v.Atom]:
    """What the files of a module have under this entry of their top scopes."""
    found: list[v.Atom] = []
    for unit in modules.units(ev, key):
        if (term := ev.entry(unit, f.TOP, entry)) is not None:
            found += ev.denoted(unit, term)
    return found


def parts_added_to(ev: ObjectSemantics, interface: Def) -> Sequence[Class]:
    """The parts that other files add to an interface, by `declare module` or `declare global`."""
    if interface.unit.is_prelude:
        return added_to_builtin(ev, interface.fact.path)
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
            part for scope in declared(ev, t.GLOBALS) for part in _classes_at(ev, scope, path)
        ]
        if any(part.definition is interface for part in shared):
            found += shared
        for module, scopes in _additions(ev).items():
            parts = [part for scope in scopes for part in _classes_at(ev, scope, path)]
            if not parts:
                continue
            originals = reduce(ev.member, path, modules.targeted(module))
            classes = [atom for atom in (*originals, *parts) if isinstance(atom, Class)]
            if any(cls.definition.is_same(interface) for cls in classes):
                found += parts
    return tuple([part for part in dict.fromkeys(found) if part.definition is not interface])


def added_to_builtin(ev: ObjectSemantics, name: str) -> list[Class]:
    """The parts that files add to a type of the platform, as with `interface Window { ... }`."""
    return ev.get(ev.memos, ("added", name, None), [], _added_to_builtin, ev, name)


def _added_to_builtin(ev: ObjectSemantics, name: str) -> list[Class]:
    return [
        part
        for scope in declared(ev, t.GLOBALS)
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
    return tuple(declared(ev, name, scope.key)) if isinstance(scope, ModuleValue) else NOTHING


def added_export(ev: ObjectSemantics, module: ModuleValue, name: str) -> Value | None:
    """An export that some file's `declare module` block gives to this module."""
    entries = (_entry(ev, scope, name) for scope in _additions(ev).get(module.key, ()))
    return next(filter(is_found, entries), None)


def _additions(ev: ObjectSemantics) -> dict[str, list[v.Atom]]:
    """The `declare module` blocks of all files, by the module that each adds to."""
    return ev.get(ev.memos, ("additions", None, None), {}, _find_additions, ev)


def _find_additions(ev: ObjectSemantics) -> dict[str, list[v.Atom]]:
    found: dict[str, list[v.Atom]] = {}
    for unit in modules.units(ev, GLOBAL_MODULE):
        for name in ev.names(unit, f.TOP):
            if not name.startswith(t.AMBIENT):
                continue
            module = ev.link(unit, name.removeprefix(t.AMBIENT))
            term = ev.entry(unit, f.TOP, name)
            if isinstance(module, str) and term is not None:
                found.setdefault(module, []).extend(ev.denoted(unit, term))
    return found
