"""A name that is sought in several scopes in turn, when no one file can tell which of them has it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.reasons import Reason
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    External,
    Function,
    Unknown,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Unit

_UNDEFINED: Value = (Unknown(reasons.UNDEFINED),)


def first(
    ev: Semantics, unit: Unit, places: Sequence[int], unread_counts: bool
) -> tuple[int, Value]:
    """The place that has the name, and what it means there.

    A scope that we cannot read may have any name, so it is the answer only if none that we can read is, unless
    `unread_counts`.
    """
    unread: dict[Atom, int] = {}
    value: Value = ()
    for place in places:
        value = visible(unit, ev.denoted(unit, place))
        if len(value) == 1 and isinstance(value[0], External):
            value = ev.declaration(value[0]) or value
        if any(
            not isinstance(atom, Unknown if unread_counts else (Unknown, External))
            for atom in value
        ):
            may_be_hidden = isinstance(value[0], Function) and any(map(_is_inherited, unread))
            return place, (*value, Unknown(reasons.EXTERNAL_BASE)) if may_be_hidden else value
        for atom in value:
            unread.setdefault(atom, place)
    named = [atom for atom in unread if isinstance(atom, External) and not atom.is_opaque]
    inherited = [*filter(_is_inherited, unread)]
    if len(named) > 1 or (
        named and inherited and not _is_surer_than_bases(unit, unread[named[0]], places)
    ):
        return places[-1], (Unknown(named[0].reason),)
    settled = [
        atom for atom in unread if _reason(atom) in (*reasons.SETTLED, reasons.UNKNOWN_RECEIVER)
    ]
    for atom in (*named, *inherited, *settled):
        return unread[atom], (atom,)
    return places[-1], value or _UNDEFINED


def _is_inherited(atom: Atom) -> bool:
    return _reason(atom) == reasons.EXTERNAL_BASE


def _is_surer_than_bases(unit: Unit, place: int, places: Sequence[int]) -> bool:
    """An import of this very name is, and so is a type, which few classes inherit."""
    term = unit.terms[place]
    is_type = isinstance(term, (f.Member, f.Name, f.Global)) and term.name.startswith(f.TYPE_SPACE)
    return place == places[-1] or is_type


def visible(unit: Unit, value: Value) -> Value:
    """Without what is private to other files."""
    return tuple([atom for atom in value if not _is_hidden(unit, atom)])


def _is_hidden(unit: Unit, atom: Atom) -> bool:
    if not isinstance(atom, (Function, Variable, Class)):
        return False
    return bool(atom.definition.fact.flags & f.PRIVATE) and atom.definition.unit is not unit


def _reason(atom: Atom) -> Reason | None:
    return atom.reason if isinstance(atom, (Unknown, External)) else None
