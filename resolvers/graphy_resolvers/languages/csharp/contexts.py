"""What surrounds the place where a name is written: types, namespaces and their usings."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import razor
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import Sought
from graphy_resolvers.binding.values import Atom, Class, External, Value
from graphy_resolvers.binding.world import Def, Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import locator, lookup, membership, razor_files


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
_OF_SYSTEM = "System System.Collections.Generic System.Linq System.Threading.Tasks"
_GIVEN_BY_RAZOR = {  # the usings that each file has, by its suffix
    razor.COMPONENT: f"{_OF_SYSTEM} Microsoft.AspNetCore.Components",
    razor.VIEW: f"""{_OF_SYSTEM} Microsoft.AspNetCore.Mvc Microsoft.AspNetCore.Mvc.Rendering
        Microsoft.AspNetCore.Mvc.ViewFeatures""",
}


def enclosing_types(ev: OverloadSemantics, unit: Unit, context: int) -> list[Def]:
    """Innermost first."""
    found = []
    while type(around := unit.terms[context]) is t.InType:
        found.append(ev.definition(unit, around.key))
        context = around.outer
    if razor.suffix_of(unit.place.file):
        found += _folder_classes(ev, unit)
    return found


def _folder_units(ev: OverloadSemantics, unit: Unit) -> list[Unit]:
    """The `_Imports.razor` files above a Razor file."""
    project = ev.link(unit, c.PROJECT)
    if not isinstance(project, str) or razor.is_folder_file(unit.place.file):
        return []
    paths = razor_files.folder_files(unit.place.file)
    return [holder for path in paths for holder in ev.holders(project, path)]


def _folder_classes(ev: OverloadSemantics, unit: Unit) -> list[Def]:
    """They have what those files inject and inherit."""
    found = []
    for holder in _folder_units(ev, unit):
        entry = f.TYPE_SPACE + razor.class_name(holder.place.file)
        atoms = ev.denoted(holder, ev.entry(holder, c.NAMESPACE + razor.HOME, entry) or f.NOTHING)
        found += [atom.definition for atom in atoms if isinstance(atom, Class)]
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
    if around.name == razor.HOME:
        return [*_homes(unit), *levels(ev, unit, around.outer), _of_folders(ev, unit)]
    if around.name:
        return [_level(around.name, usings), *levels(ev, unit, around.outer)]
    project = ev.link(unit, c.PROJECT)
    if isinstance(project, str):
        usings += ev.get(ev.memos, ("usings", project), [], _global_usings, ev, unit, project)
    return [_level("", usings)]


def _homes(unit: Unit) -> list[Level]:
    """The namespaces around a Razor file's class."""
    names = unit.place.scope.split(".") if unit.place.scope else []
    return [Level(".".join(names[:end]), {}, [], []) for end in range(len(names), 0, -1)]


def _of_folders(ev: OverloadSemantics, unit: Unit) -> Level:
    usings = [each for holder in (unit, *_folder_units(ev, unit)) for each in _shared(ev, holder)]
    given = _GIVEN_BY_RAZOR[razor.suffix_of(unit.place.file)].split()
    return _level("", usings + [_Using(_at_path(ev, unit, path), "", False) for path in given])


def _shared(ev: OverloadSemantics, holder: Unit) -> list[_Using]:
    listed = holder.term(ev.entry(holder, c.PROJECT, c.GLOBAL_USINGS) or f.NOTHING, f.Join)
    return [_using(ev, holder, term) for term in listed.arms]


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
    found = [
        each for holder in ev.holders(project, c.GLOBAL_USINGS) for each in _shared(ev, holder)
    ]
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
