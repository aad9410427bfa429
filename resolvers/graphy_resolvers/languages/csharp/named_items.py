"""Tuples and anonymous types.

`(count: 1, name: "a")` is a composite of two values. A composite has no place for names but its
shape, which is then `tuple count name`. Only this file writes or reads that.
"""

from __future__ import annotations

import re

from graphy_producers import csharp as c
from graphy_producers.csharp import terms as t
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Composite, Unknown, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import membership

_NUMBERED_ITEM = re.compile(r"Item(\d+)")


def value(ev: OverloadSemantics, unit: Unit, term: t.NamedItems) -> Value:
    items = tuple([ev.value(unit, item) for item in term.values])
    return v.trimmed((Composite(" ".join([term.grouping, *term.names]), items),))


def is_tuple(atom: Composite) -> bool:
    return atom.shape.startswith(t.Grouping.TUPLE)


def member(ev: OverloadSemantics, atom: Composite, name: str) -> Value:
    position = _position(atom, name)
    if position is not None:
        return atom.parts[position] or UNKNOWN
    of_object = ev.member(ev.builtin(c.OBJECT), name)
    return of_object if membership.is_method(of_object[0]) else (Unknown(reasons.UNKNOWN_RECEIVER),)


def _position(atom: Composite, name: str) -> int | None:
    """Any tuple's items are also called `Item1`, `Item2` and so on."""
    _, *names = atom.shape.split(" ")
    if name in names:
        return names.index(name)
    numbered = _NUMBERED_ITEM.fullmatch(name)
    if numbered and is_tuple(atom) and 1 <= int(numbered[1]) <= len(names):
        return int(numbered[1]) - 1
    return None
