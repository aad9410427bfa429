"""By which rule a name was found: the values of `adj.rule`.

It is `self` for `self.total()`, `receiver` for `cart.total()`, and `import` for `tax.rate()`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import scoping
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Class, Instance, ModuleValue, Unknown, Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

_RULE_BY_RECEIVER: dict[type, str] = {ModuleValue: "import", v.Super: "super", Class: "class"}
_RULE_BY_FORM: dict[type, str] = {
    f.Defined: "scope",
    f.Import: "import",
    f.Star: "star",
    f.Apply: "scope",
}


def naming_term(ev: Semantics, unit: Unit, index: int) -> int:
    """The term that found the name, which says by what rule it was found."""
    while True:
        term = unit.terms[index]
        if type(term) is f.Chosen:
            index = term.candidates
        elif type(term) is f.First:
            index = scoping.first(ev, unit, term).place
        else:
            return index


def is_own_scope(unit: Unit, index: int) -> bool:
    term = unit.terms[index]
    return type(term) is f.Import and term.specifier.startswith(f.OWN_SCOPE)


def of_term(ev: Semantics, unit: Unit, index: int) -> str:
    term = unit.terms[index]
    while type(term) is f.Join and len(term.arms) == 1 and term.arms[0] < index:
        (index,) = term.arms
        term = unit.terms[index]
    if type(term) is f.Member:
        return by_receiver(ev.value(unit, term.base))
    if type(term) is f.Star and ev.denoted(unit, index) == ev.denoted(unit, term.fallback):
        return of_term(ev, unit, term.fallback)  # the star import brought nothing of this name
    if type(term) is f.Name:
        entry = ev.entry(unit, f.TOP, term.name)
        if entry is None:
            return "star"
        return "import" if isinstance(unit.terms[entry], (f.Import, f.Member)) else "scope"
    if type(term) is f.Supplied:
        return ev.rule_of_supplied(unit, term)
    if type(term) is f.Provided:
        return term.scope
    if type(term) is f.Global:
        return ev.rule_of_global(unit, term.name)
    if isinstance(term, f.LanguageTerm):
        return ev.rule_of_own_term(unit, index)
    return _RULE_BY_FORM.get(type(term), "value")


def by_receiver(receivers: Value) -> str:
    """The first receiver that is known decides."""
    for atom in receivers:
        if isinstance(atom, (Class, Instance)) and atom.mode == v.RECEIVER:
            return "self"
        if type(atom) is not Unknown:
            return _RULE_BY_RECEIVER.get(type(atom), "receiver")
    return "receiver"
