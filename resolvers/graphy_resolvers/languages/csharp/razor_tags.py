"""What the tags of a Razor component stand for, and their attributes."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.types import with_arity
from graphy_resolvers.binding.values import NOTHING, Class, Function, Instance, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import members
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import lookup, membership

_MOST_TYPE_PARAMETERS = 4  # a tag does not say how many its component has


def component(ev: OverloadSemantics, unit: Unit, term: t.Component) -> Value:
    if term.parent and (fragment := _properties(ev, ev.value(unit, term.parent), term.name)):
        return fragment
    by_arity = [
        _type(ev, unit, with_arity(term.name, arity), term.context)
        for arity in range(_MOST_TYPE_PARAMETERS + 1)
    ]
    classes = [atom for found in by_arity for atom in found if isinstance(atom, Class)]
    components = [cls for cls in classes if _may_be_component(ev, cls)]
    return tuple(components[:1]) if classes else by_arity[0]


def _type(ev: OverloadSemantics, unit: Unit, dotted: str, context: int) -> Value:
    first, *rest = dotted.split(".")
    value = lookup.named(ev, unit, t.Named(first, t.Sought.TYPE, context))
    for name in rest:
        value = membership.select(ev, unit, value, f.TYPE_SPACE + name)
    return value


def _may_be_component(ev: OverloadSemantics, cls: Class) -> bool:
    """Each descends from something of the framework's. A model of the same name does not."""
    return any(not ancestor.definition for ancestor in members.lineage(ev, cls.definition))


def _properties(ev: OverloadSemantics, components: Value, name: str) -> Value:
    instances = [Instance(atom.definition) for atom in components if isinstance(atom, Class)]
    found = [member for each in instances for member in membership.declared(ev, each, name)]
    return tuple(
        [each for each in found if isinstance(each, Function) and not membership.is_method(each)]
    )


def parameter(ev: OverloadSemantics, unit: Unit, term: t.ComponentParameter) -> Value:
    return _properties(ev, ev.value(unit, term.component), term.name)


def unless_text(ev: OverloadSemantics, unit: Unit, term: t.UnlessText) -> Value:
    """Of a component that cannot be read, nobody knows which parameters take text."""
    held = ev.value(unit, term.parameter)
    if not held or any(path_in_prelude(atom) == c.STRING for atom in held):
        return NOTHING
    return ev.denoted(unit, term.code)
