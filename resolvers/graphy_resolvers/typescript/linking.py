"""Globals, and the ways in which ES modules and CommonJS meet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import permutations

from graphy_producers import facts as f
from graphy_producers import typescript as t
from graphy_resolvers import modules, reasons
from graphy_resolvers import values as v
from graphy_resolvers.evaluator import Evaluator
from graphy_resolvers.outcomes import targets
from graphy_resolvers.typescript import GLOBAL_MODULE
from graphy_resolvers.typescript.platform import is_builtin
from graphy_resolvers.values import NOTHING, Class, Composite, External, Function, ModuleValue, Value, Variable
from graphy_resolvers.world import Def

_MAX_GLOBAL_PARTS = 24
_UNDEFINED: Value = (v.Unknown(reasons.UNDEFINED),)


def global_name(ev: Evaluator, name: str) -> Value:
    return ev.get(ev.memos, ("global", name, None), NOTHING, _global_name, ev, name)


def _global_name(ev: Evaluator, name: str) -> Value:
    if ev.prelude and (term := ev.entry(ev.prelude, f.TOP, name)) is not None:
        return ev.denoted(ev.prelude, term)
    written = f.written_name(name)
    for scope in _declared(ev, t.GLOBALS):
        found = modules.member(ev, scope.key, name) if isinstance(scope, ModuleValue) else ev.member((scope,), name)
        if is_found(found) and not _only_adds_to_builtin(name):
            return found
    is_in_prelude = ev.prelude is not None and ev.find(ev.prelude, written) is not None
    return (External(written, reasons.BUILTIN),) if is_in_prelude or is_builtin(written) else _UNDEFINED


def _only_adds_to_builtin(name: str) -> bool:
    """`interface Window { ... }` extends the platform's type, and is not that type."""
    return name.startswith(f.TYPE_SPACE) and is_builtin(f.written_name(name))


def _declared(ev: Evaluator, entry: str, key: str = GLOBAL_MODULE) -> list[v.Atom]:
    found = [(unit, term) for unit in modules.units(ev, key) if (term := ev.entry(unit, f.TOP, entry)) is not None]
    return [atom for unit, term in found for atom in ev.denoted(unit, term)]


def augmentations(ev: Evaluator, interface: Def) -> Value:
    """The parts that other files add to an interface, by `declare module` or `declare global`."""
    return ev.get(interface.memos, "augmentations", NOTHING, _augmentations, ev, interface)


def _augmentations(ev: Evaluator, interface: Def) -> Value:
    own = f.TYPE_SPACE + interface.fact.name
    parent = ev.parent(interface)
    paths = [[own]]
    if parent and parent.fact.sort == f.NAMESPACE:
        paths.append([f.QUALIFIER_SPACE + parent.fact.name, own])
    found: list[v.Atom] = []
    scopes: list[tuple[Value, Value]] = ev.get(ev.memos, ("extended scopes", None, None), [], _extended_scopes, ev)
    for extended, added in scopes:
        for path in paths:
            parts = [atom for atom in reduce(ev.member, path, added) if isinstance(atom, Class)]
            originals = reduce(ev.member, path, extended) if parts else NOTHING
            if any(isinstance(atom, Class) and atom.definition.is_same(interface) for atom in originals):
                found += [part for part in parts if part.definition is not interface]
    return v.distinct(found)


def _extended_scopes(ev: Evaluator) -> list[tuple[Value, Value]]:
    """Each scope that some file adds to, with what it adds."""
    everywhere = tuple(_declared(ev, t.GLOBALS))
    pairs: list[tuple[Value, Value]] = [
        ((first,), (second,)) for first, second in permutations(everywhere[:_MAX_GLOBAL_PARTS], 2)
    ]
    for unit in modules.units(ev, GLOBAL_MODULE):
        for name in ev.names(unit, f.TOP):
            if name.startswith(t.AMBIENT) and (term := ev.entry(unit, f.TOP, name)) is not None:
                module = modules.targeted(ev.link(unit, name.removeprefix(t.AMBIENT)))
                pairs.append((module, ev.denoted(unit, term)))
    return pairs


def is_found(value: Value) -> bool:
    return any(not _is_miss(atom) for atom in value)


def _is_miss(atom: v.Atom) -> bool:
    return isinstance(atom, v.Unknown) or (isinstance(atom, External) and atom.reason not in reasons.SETTLED)


def star_exports(ev: Evaluator, key: str, name: str) -> bool:
    return "<" not in name and f.written_name(name) != "default"


def required(ev: Evaluator, module: Value, space: str) -> Value:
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


def _replacement(ev: Evaluator, module: ModuleValue, space: str) -> Value:
    """In JavaScript, the value of `module.exports` serves as a type and as a namespace too."""
    for name in dict.fromkeys((space + t.EXPORTS, t.EXPORTS)):
        if found := modules.member(ev, module.key, name):
            return found
        for scope in _ambient_scope(ev, module):
            if is_found(found := ev.member((scope,), name)):
                return found
    return NOTHING


def _ambient_scope(ev: Evaluator, module: ModuleValue) -> Value:
    """Some packages wrap all their declarations in `declare module "name"`."""
    units = modules.units(ev, module.key)
    if not units or ev.entry(units[0], f.TOP, t.GLOBALS) is None:
        return NOTHING
    name = units[0].place.corpus.partition("+")[2].removeprefix("@types/")
    return tuple(_declared(ev, t.AMBIENT + (name.rpartition("@")[0] or name), module.key))


def missing_export(ev: Evaluator, module: ModuleValue, name: str) -> Value | None:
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
    holder = ev.held(_replacement(ev, module, space and f.QUALIFIER_SPACE) or _ambient_scope(ev, module))
    holder = tuple([atom for atom in holder if atom != module])
    found = ev.member(holder, name) if holder else NOTHING
    if not is_found(found) and space == f.TYPE_SPACE:  # CommonJS exports a class as a value, and it is a type too
        found = tuple([atom for atom in ev.member((module,), written) if _makes_instances(ev, atom)])
    return found if is_found(found) else None


def _makes_instances(ev: Evaluator, atom: v.Atom) -> bool:
    if isinstance(atom, Function):
        return bool(ev.names(atom.definition.unit, atom.definition.key))
    return isinstance(atom, Class) and atom.definition.fact.sort == f.CLASS


def outside_member(ev: Evaluator, outside: External, name: str) -> Value | None:
    """A member of a package that is not read. The repo may declare what it has."""
    if outside.is_instance or outside.is_opaque:
        return None
    if outside.reason == reasons.NOT_INSTALLED:
        for scope in _declared(ev, t.AMBIENT + outside.literal):
            if is_found(found := ev.member((scope,), name)):
                return found
    if outside.literal in ("globalThis", "window", "global", "self") and outside.reason == reasons.BUILTIN:
        return found if is_found(found := global_name(ev, name)) else None
    return (outside,) if f.written_name(name) == "default" else None


def imported(ev: Evaluator, meanings: Sequence[Value]) -> Value:
    """One name may import a value, a type and a namespace, which need not be one node."""
    nodes = {tuple(ids): value for value in reversed(meanings) if (ids := targets(ev, value))}
    if len(nodes) > 1:
        return (Composite(v.EACH, tuple(reversed(nodes.values()))),)
    if nodes:
        return next(iter(nodes.values()))
    found = next((value for value in meanings if is_found(value)), meanings[0])
    # A member of an exported object may be no node. The import then depends on its module alone.
    return tuple([atom for atom in found if not isinstance(atom, Variable | Function) or atom.definition.id]) or (
        v.Literal(""),
    )
