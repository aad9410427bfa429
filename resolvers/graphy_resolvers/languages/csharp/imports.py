"""Where a using leads.

A namespace is no node. So `using Shop;` has an edge to each type of `Shop` that the file uses.
"""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers.csharp import terms as t
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Class, Composite, External, Function, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import namespaces


def types_used(ev: OverloadSemantics, unit: Unit, term: t.TypesUsed) -> Value:
    found: dict[Def, None] = {}
    for use in term.uses:
        if type(unit.terms[use]) not in (t.Named, t.Overload):
            continue
        for atom in ev.denoted(unit, use):
            if isinstance(atom, Class):
                found[atom.definition] = None
            elif isinstance(atom, Function) and _is_found_as_extension(atom):
                found[ev.parent(atom.definition) or atom.definition] = None
    return _each_of([Class(cls) for cls in found if not cls.unit.is_prelude])


def imported(ev: OverloadSemantics, unit: Unit, term: t.Imported) -> Value:
    targets = ev.denoted(unit, term.target)
    for target in targets:
        if isinstance(target, External) and target.reason == reasons.NAMESPACE_PACKAGE:
            if used := _used_from(target.literal, ev.denoted(unit, term.types_used)):
                return _each_of(used)
            if namespaces.is_framework(target.literal):
                return (target._replace(reason=reasons.STDLIB),)
            break
    return targets


def _is_found_as_extension(method: Function) -> bool:
    return bool(method.definition.fact.flags & c.EXTENSION) and not method.receiver


def _each_of(classes: list[Class]) -> Value:
    return (Composite(v.EACH, tuple([(cls,) for cls in classes])),)


def _used_from(namespace: str, used: Value) -> list[Class]:
    parts = [part for atom in used if isinstance(atom, Composite) for part in atom.parts]
    classes = [atom for part in parts for atom in part if isinstance(atom, Class)]
    return [cls for cls in classes if _full_name(cls).rpartition(".")[0] == namespace]


def _full_name(cls: Class) -> str:
    definition = cls.definition
    place, path = definition.unit.place, definition.fact.path
    return place.dotted_of(path) if place.scope else path
