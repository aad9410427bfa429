"""By which rule a name was found: the values of `adj.rule`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import scoping
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Class, Instance, ModuleValue, Unknown, Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

AROUND_NAMES = frozenset({f.CHOSEN, f.FIRST})


def naming_term(ev: Semantics, unit: Unit, term: int) -> int:
    """The term that found the name, which says by what rule it was found."""
    while unit.terms[term][0] in AROUND_NAMES:
        form, payload, *operands = unit.terms[term]
        term = operands[0] if form == f.CHOSEN else scoping.first(ev, unit, operands, payload)[0]
    return term


def is_own_scope(unit: Unit, term: int) -> bool:
    form, specifier, *_ = unit.terms[term]
    return bool(form == f.IMPORT and specifier.startswith(f.OWN_SCOPE))


def of_term(ev: Semantics, unit: Unit, term: int) -> str:
    form, payload, *operands = unit.terms[term]
    while form == f.JOIN and len(operands) == 1 and operands[0] < term:
        form, payload, *operands = unit.terms[term := operands[0]]
    if form == f.MEMBER:
        return by_receiver(ev.value(unit, operands[0]))
    if form == f.STAR and ev.denoted(unit, term) == ev.denoted(unit, operands[-1]):
        return of_term(ev, unit, operands[-1])  # the star import brought nothing of this name
    if form == f.NAME:
        entry = ev.entry(unit, f.TOP, payload)
        return (
            "star"
            if entry is None
            else "import"
            if unit.terms[entry][0] in (f.IMPORT, f.MEMBER)
            else "scope"
        )
    if form == f.SPECIAL:
        return ev.rule_of_special(unit, term)
    return _RULE_BY_FORM.get(form, "value")


def by_receiver(receivers: Value) -> str:
    for atom in receivers:
        if isinstance(atom, (Class, Instance)) and atom.mode == v.RECEIVER:
            return "self"
        if type(atom) is not Unknown:
            return _RULE_BY_RECEIVER.get(type(atom), "receiver")
    return "receiver"


_RULE_BY_RECEIVER: dict[type, str] = {ModuleValue: "import", v.Super: "super", Class: "class"}
_RULE_BY_FORM = {f.DEFINED: "scope", f.IMPORT: "import", f.STAR: "star", f.APPLY: "scope"}
