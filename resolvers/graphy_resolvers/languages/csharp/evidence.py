"""By which rule the terms of C# found a name: the values of `adj.rule`."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    External,
    Function,
    Instance,
    Value,
    Variable,
)
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.overloading import OverloadSemantics


def rule_of(ev: OverloadSemantics, unit: Unit, index: int) -> str:
    target = _first(ev.denoted(unit, index))
    if _is_called_as_extension(target):
        return "extension"
    naming = _naming_term(unit, index)
    if type(naming) is f.Member:
        return _by_receiver(_first(ev.value(unit, naming.base)))
    if type(naming) is t.Accessed:
        return _by_receiver(_first(ev.value(unit, naming.receiver)))
    if isinstance(target, Function | Variable) and target.receiver:
        return _by_receiver(target.receiver)
    return "scope"


def _first(value: Value) -> Atom | None:
    return value[0] if value else None


def _is_called_as_extension(target: Atom | None) -> bool:
    """As in `text.Slugify()`, and not in `Strings.Slugify(text)`."""
    if not isinstance(target, Function) or isinstance(target.receiver, Class):
        return False
    return bool(target.definition.fact.flags & c.EXTENSION)


def _naming_term(unit: Unit, index: int) -> f.Term:
    """The term that found the name, below those that only choose among what it found."""
    while True:
        term = unit.terms[index]
        if type(term) is t.Overload:
            index = term.candidates
        elif type(term) is t.MethodGroup:
            index = term.methods
        elif type(term) is t.Mentioned:
            index = term.named
        else:
            return term


def _by_receiver(receiver: Atom | None) -> str:
    if isinstance(receiver, Instance) and receiver.mode == v.RECEIVER:
        return "self"
    return _RULE_BY_RECEIVER.get(type(receiver), "receiver")


# An outside receiver of something that has a node can only be a namespace.
_RULE_BY_RECEIVER: dict[type, str] = {External: "scope", v.Super: "super", Class: "class"}
