"""What the forms of term evaluate to that every language has: names, modules and members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from graphy_producers import facts as f
from graphy_resolvers.binding import modules, scoping
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.evaluator import Form
from graphy_resolvers.binding.values import NOTHING, UNKNOWN, Composite, Value
from graphy_resolvers.binding.world import Unit

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics

Operands = Sequence[int]


def _call(
    ev: Semantics, unit: Unit, index: int, keywords: tuple[str, ...], operands: Operands
) -> Value:
    """What a call returns is a matter of types, which a kit adds."""
    return UNKNOWN


def _name(ev: Semantics, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    return ev.get(unit.lookups, name, NOTHING, modules.name_in_file, ev, unit, name)


def _global(ev: Semantics, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    return modules.global_name(ev, unit, name)


def _defined(ev: Semantics, unit: Unit, index: int, key: str, operands: Operands) -> Value:
    return ev.named(ev.definition(unit, key))


def _import(ev: Semantics, unit: Unit, index: int, specifier: str, operands: Operands) -> Value:
    return modules.targeted(ev.link(unit, specifier))


def _member(ev: Semantics, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    (base,) = operands
    value = ev.value(unit, base)
    if len(value) == 1 and isinstance(value[0], v.ModuleValue):
        return modules.member(ev, value[0].key, name, unit) or ev.member(value, name)
    return ev.select(unit, value, name)


def _join(ev: Semantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    # An arm that comes round a loop to this join sees the arms before it.
    entry, value = unit.values[index], NOTHING
    for operand in operands:
        entry.answer = value = v.distinct([*value, *ev.denoted(unit, operand)])
    return value


def _tuple(ev: Semantics, unit: Unit, index: int, payload: None, operands: Operands) -> Value:
    return v.trimmed(
        (Composite(v.TUPLE, tuple([ev.value(unit, operand) for operand in operands])),)
    )


def _literal(ev: Semantics, unit: Unit, index: int, value: str | int, operands: Operands) -> Value:
    return (v.Literal(value),)


def _star(ev: Semantics, unit: Unit, index: int, name: str, operands: Operands) -> Value:
    module, fallback = operands
    return modules.starred(ev, ev.value(unit, module), name) or ev.denoted(unit, fallback)


def _first(ev: Semantics, unit: Unit, index: int, unread_counts: bool, operands: Operands) -> Value:
    _, value = scoping.first(ev, unit, operands, unread_counts)
    return value


def _special(
    ev: Semantics, unit: Unit, index: int, payload: tuple[str, Any], operands: Operands
) -> Value:
    operation, data = payload
    return ev.special(unit, operation, data, operands)


FORMS: dict[int, Form] = {
    f.CALL: _call,
    f.NAME: _name,
    f.GLOBAL: _global,
    f.DEFINED: _defined,
    f.IMPORT: _import,
    f.MEMBER: _member,
    f.JOIN: _join,
    f.TUPLE: _tuple,
    f.LITERAL: _literal,
    f.STAR: _star,
    f.SPECIAL: _special,
    f.FIRST: _first,
}
