"""A name that is sought in several scopes in turn, when no one file can tell which has it.

In Java, `List` may be a member of an enclosing class or of its bases, a class of the same package,
or one that a wildcard import brings. The producer lists those places, and the first that has the
name wins.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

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
_EXPLAINING = reasons.SETTLED | {reasons.UNKNOWN_RECEIVER}


class Found(NamedTuple):
    place: int  # the term that has the name
    value: Value


def first(ev: Semantics, unit: Unit, term: f.First) -> Found:
    """A scope that we cannot read may have any name, so it counts only if no readable one does."""
    no_answers = Unknown if term.unread_counts else (Unknown, External)
    unread: dict[Atom, int] = {}  # what each place gave in place of an answer
    value: Value = ()
    for place in term.places:
        value = visible(unit, ev.denoted(unit, place))
        if len(value) == 1 and isinstance(value[0], External):
            value = ev.declaration(value[0]) or value
        if any(not isinstance(atom, no_answers) for atom in value):
            if isinstance(value[0], Function) and any(map(_is_inherited, unread)):
                value = (*value, Unknown(reasons.EXTERNAL_BASE))  # an unread base may hide it
            return Found(place, value)
        for atom in value:
            unread.setdefault(atom, place)
    return _likeliest(unit, unread, term.places) or Found(term.places[-1], value or _UNDEFINED)


def _likeliest(unit: Unit, unread: dict[Atom, int], places: Sequence[int]) -> Found | None:
    """Of the scopes that we cannot read. If two are as likely, the name is unknown."""
    named = [atom for atom in unread if isinstance(atom, External) and not atom.is_opaque]
    inherited = [atom for atom in unread if _is_inherited(atom)]
    if named:
        rivals_a_base = inherited and not _is_surer_than_bases(unit, unread[named[0]], places)
        if len(named) > 1 or rivals_a_base:
            return Found(places[-1], (Unknown(named[0].reason),))
    explained = [atom for atom in unread if _reason(atom) in _EXPLAINING]
    candidates = [*named, *inherited, *explained]
    return Found(unread[candidates[0]], (candidates[0],)) if candidates else None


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
