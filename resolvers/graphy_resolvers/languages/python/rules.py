"""How Python differs from the other languages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from graphy_producers import facts as f
from graphy_producers import python as p
from graphy_resolvers.binding import modules
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Evaluator
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits import calls
from graphy_resolvers.languages.python import fixtures, library, objects

_COMPUTED = "<computed>"


def _star_exports(ev: Evaluator, key: str, name: str) -> bool:
    listed = _listed(ev, key)
    if name in listed:
        return True
    return _COMPUTED in listed and name[:1] != "_" and name.isidentifier() and ev.child(key, name) is None


def _listed(ev: Evaluator, key: str) -> frozenset[str]:
    """The module's `__all__`. Where that is absent or computed, public names count too."""
    return ev.get(ev.memos, (key, p.ALL, None), frozenset(), _read_all, ev, key)


def _read_all(ev: Evaluator, key: str) -> frozenset[str]:
    for unit in modules.units(ev, key):
        if (term := ev.entry(unit, f.TOP, p.ALL)) is None:
            continue
        names: set[str] = set()
        _, _, *items = unit.terms[term]
        for form, payload, *operands in (unit.terms[item] for item in items):
            if form == f.LITERAL:
                names.add(payload)
            elif form == f.MEMBER and (
                found := [a for a in ev.value(unit, operands[0]) if isinstance(a, v.ModuleValue)]
            ):
                names.update(*[_listed(ev, atom.key) for atom in found])
            else:
                names.add(_COMPUTED)
        return frozenset(names)
    return frozenset({_COMPUTED})


def _special(ev: Evaluator, unit: Unit, operation: str, data: Any, operands: Sequence[int]) -> Value:
    if operation == p.REQUEST:
        return fixtures.request(ev, unit, *data)
    if operation == p.AUTOUSED:
        return fixtures.autoused(ev, unit, data)
    first = ev.value(unit, operands[0])
    if operation == p.ASYNC_ELEMENT:
        return v.union([objects.async_element(ev, atom, None) for atom in first])
    if operation == p.SENT:
        return ev.call_member(first, "_sent")
    if first and not v.is_known(first):
        return v.UNKNOWN
    return objects.operator(ev, first, ev.value(unit, operands[1]), *data)


def _call(ev: Evaluator, atom: Atom, arguments: calls.Arguments) -> Value | None:
    special = library.call(ev, atom, arguments)
    return objects.call_result(ev, atom, arguments) if special is None else special


RULES = Rules(
    family="python",
    global_name=library.global_name,
    star_exports=_star_exports,
    constructors=objects.constructors,
    element=objects.element,
    awaited=objects.awaited,
    subscript=library.subscript,
    as_object=library.as_object,
    call_member="__call__",
    prelude_reason=library.prelude_reason,
    special=_special,
    linearize=objects.c3,
    class_parameters=library.class_parameters,
    declaration=library.declaration,
    see_through=objects.see_through,
    call=_call,
    missing_member=objects.missing_member,
    is_getter=objects.is_getter,
    follows_closures=False,
    special_rule="fixture",
)
