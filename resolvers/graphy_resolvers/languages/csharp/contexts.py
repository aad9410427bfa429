"""What surrounds the place where a name is written: types, namespaces and their usings."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import Sought
from graphy_resolvers.binding.values import Atom, External, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import locator, lookup, membership


class Level(NamedTuple):
    """A namespace around a place, with the usings that are written in it."""

    namespace: str
    aliases: dict[str, Value]
    used_namespaces: list[External]
    used_statics: list[Atom]


class _Using(NamedTuple):
    target: Value
    alias: str
    is_static: bool


_OUTERMOST = Level("", {}, [], [])


def enclosing_types(ev: OverloadSemantics, unit: Unit, context: int) -> list[Def]:
    """Innermost first."""
    found = []
    while type(around := unit.terms[context]) is t.InType:
        found.append(ev.definition(unit, around.key))
        context = around.outer
    return found


def levels(ev: OverloadSemantics, unit: Unit, context: int) -> list[Level]:
    """Innermost first: in `namespace Shop.Carts`, that one, then `Shop`, then the global one."""
    while type(around := unit.terms[context]) is t.InType:
        context = around.outer
    if not context:
        return [_OUTERMOST]
    return ev.get(unit.lookups, context, [], _levels, ev, unit, context)


def _levels(ev: OverloadSemantics, unit: Unit, context: int) -> list[Level]:
    around = unit.term(context, t.InNamespace)
    usings = [_using(ev, unit, term) for term in around.usings]
    if around.name:
        return [_level(around.name, usings), *levels(ev, unit, around.outer)]
    project = ev.link(unit, c.PROJECT)
    if isinstance(project, str):
        usings += ev.get(ev.memos, ("usings", project), [], _global_usings, ev, unit, project)
    return [_level("", usings)]


def _level(namespace: str, usings: list[_Using]) -> Level:
    level = Level(namespace, {}, [], [])
    for using in dict.fromkeys(usings):
        if using.alias:
            level.aliases.setdefault(using.alias, using.target)
        elif using.is_static:
            level.used_statics.extend(using.target)
        else:
            level.used_namespaces.extend(
                [atom for atom in using.target if isinstance(atom, External)]
            )
    return level


def _using(ev: OverloadSemantics, unit: Unit, index: int) -> _Using:
    term = unit.term(index, t.Using)
    return _Using(ev.value(unit, term.target), term.alias, term.is_static)


def _global_usings(ev: OverloadSemantics, unit: Unit, project: str) -> list[_Using]:
    """Each `global using` of a project's files, and each `<Using>` of its project file."""
    found = []
    for holder in ev.holders(project, c.GLOBAL_USINGS):
        listed = holder.term(ev.entry(holder, c.PROJECT, c.GLOBAL_USINGS) or f.NOTHING, f.Join)
        found += [_using(ev, holder, term) for term in listed.arms]
    for line in locator.items_of(ev.child(project, locator.USINGS)):
        mark, _, path = line.partition(c.IN)
        alias = f.written_name(mark) if mark.startswith(f.TYPE_SPACE) else ""
        found.append(_Using(_at_path(ev, unit, path), alias, is_static=mark == c.STATICS))
    return found


def _at_path(ev: OverloadSemantics, unit: Unit, path: str) -> Value:
    first, *rest = path.removeprefix("global::").split(".")
    value = lookup.named(ev, unit, t.Named(first, Sought.NAMESPACE))
    for name in rest:
        value = membership.select(ev, unit, value, f.TYPE_SPACE + name)
    return value
