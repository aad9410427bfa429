"""What the forms of term evaluate to that every language has: names, modules and members."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import modules, rulebook, scoping
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import OF_UNKNOWN_RECEIVER, Form
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Composite, Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics


def _call(ev: Semantics, unit: Unit, term: f.Call) -> Value:
    """What a call returns is a matter of types, which a kit adds, or of a framework's rule."""
    rules = rulebook.of_file(ev, unit)
    given = rules.result(ev, unit, term) if rules.has_results else None
    return UNKNOWN if given is None else given


def _supplied(ev: Semantics, unit: Unit, term: f.Supplied) -> Value:
    return rulebook.of_file(ev, unit).supplied(ev, unit, term).value


def _provided(ev: Semantics, unit: Unit, term: f.Provided) -> Value:
    return rulebook.of_file(ev, unit).provided(ev, unit, term)


def _name(ev: Semantics, unit: Unit, term: f.Name) -> Value:
    return ev.get(unit.lookups, term.name, NOTHING, modules.name_in_file, ev, unit, term.name)


def _global(ev: Semantics, unit: Unit, term: f.Global) -> Value:
    return modules.global_name(ev, unit, term.name)


def _defined(ev: Semantics, unit: Unit, term: f.Defined) -> Value:
    return ev.named(ev.definition(unit, term.key))


def _import(ev: Semantics, unit: Unit, term: f.Import) -> Value:
    return modules.targeted(ev.link(unit, term.specifier))


def _member(ev: Semantics, unit: Unit, term: f.Member) -> Value:
    base = ev.value(unit, term.base)
    if len(base) == 1 and isinstance(base[0], v.ModuleValue):
        found = modules.member(ev, base[0].key, term.name, unit) or ev.member(base, term.name)
    else:
        found = ev.select(unit, base, term.name)
    if unit.place.origin != OWN or found is OF_UNKNOWN_RECEIVER:
        return found
    rules = rulebook.of_file(ev, unit)
    return rules.member(ev, unit, base, term.name, found) if rules.has_members else found


def _tuple(ev: Semantics, unit: Unit, term: f.Tuple) -> Value:
    items = tuple([ev.value(unit, item) for item in term.items])
    return v.trimmed((Composite(v.TUPLE, items),))


def _literal(ev: Semantics, unit: Unit, term: f.Literal) -> Value:
    return (v.Literal(term.value),)


def _star(ev: Semantics, unit: Unit, term: f.Star) -> Value:
    starred = modules.starred(ev, ev.value(unit, term.module), term.name)
    return starred or ev.denoted(unit, term.fallback)


def _first(ev: Semantics, unit: Unit, term: f.First) -> Value:
    return scoping.first(ev, unit, term).value


FORMS: dict[type[f.Term], Form] = {
    f.Call: _call,
    f.Name: _name,
    f.Global: _global,
    f.Defined: _defined,
    f.Import: _import,
    f.Member: _member,
    f.Tuple: _tuple,
    f.Literal: _literal,
    f.Star: _star,
    f.Supplied: _supplied,
    f.Provided: _provided,
    f.First: _first,
}
