"""The names by which the rules of frameworks know a value.

After `from sqlalchemy import Table as T`, `T` goes by `sqlalchemy.Table` if the package is absent,
and by `sqlalchemy.sql.schema.Table` if its source is read. A subclass has these names too.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.frameworks_in_use import without_registry
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    External,
    Function,
    Instance,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from graphy_resolvers.binding.rules import NameSet
    from graphy_resolvers.binding.semantics import Semantics
    from graphy_resolvers.binding.world import Def

# An import with one of these reasons failed, so its path says nothing about what it names.
_FAILED_IMPORTS = frozenset(
    {
        reasons.NO_SUCH_MODULE,
        reasons.AMBIGUOUS_MODULE,
        reasons.NOT_EXPORTED,
        reasons.UNREADABLE,
        reasons.EXCLUDED,
    }
)
_OF_THE_LANGUAGE = frozenset({reasons.STDLIB, reasons.BUILTIN})


class Identity(NamedTuple):
    names: tuple[str, ...]
    is_unknown: bool  # it may be anything, since nothing that it could be was found

    def is_among(self, names: NameSet) -> bool:
        return any(map(names.holds, self.names))


_NAMELESS = Identity((), is_unknown=False)


def of_value(ev: Semantics, denoted: Value) -> Identity:
    """Of what a term denotes, and of what that holds if it is a variable."""
    return ev.get(ev.memos, (of_value, denoted), _NAMELESS, _of_value, ev, denoted)


def of_class(ev: Semantics, cls: Def) -> Identity:
    """The names of its ancestors and of their decorators. It is unknown if any of them is."""
    names: list[str] = []
    is_unknown = False
    for ancestor in ev.ancestors(cls):
        if isinstance(ancestor, Class):
            definition = ancestor.definition
            names.append(ev.qualified_name(definition))
            for decorator in definition.fact.decorators:
                decorating = of_decorator(ev, definition, decorator)
                names += decorating.names
                is_unknown |= decorating.is_unknown
        elif isinstance(ancestor, External):
            names.append(without_registry(ancestor.literal))
            is_unknown |= ancestor.reason not in _OF_THE_LANGUAGE
        else:
            is_unknown = True
    return Identity(tuple(names), is_unknown)


def of_decorator(ev: Semantics, decorated: Def, term: int) -> Identity:
    """`@fixture` and `@fixture(scope="module")` have the same names."""
    written = decorated.unit.terms[term]
    named = written.callee if type(written) is f.Call else term
    return of_value(ev, ev.denoted(decorated.unit, named))


def _of_value(ev: Semantics, denoted: Value) -> Identity:
    held = ev.held(denoted)
    names = [name for atom in (*denoted, *held) for name in _names_of(ev, atom)]
    return Identity(tuple(dict.fromkeys(names)), all(map(_is_unknown, held)))


def _names_of(ev: Semantics, atom: Atom) -> Iterator[str]:
    if isinstance(atom, External):
        yield without_registry(atom.literal)
    elif isinstance(atom, (Class, Instance)):
        for ancestor in ev.ancestors(atom.definition):
            if isinstance(ancestor, Class):
                yield ev.qualified_name(ancestor.definition)
            elif isinstance(ancestor, External):
                yield without_registry(ancestor.literal)
    elif isinstance(atom, (Function, Variable)):
        yield ev.qualified_name(atom.definition)
        yield from _inherited_names(ev, atom)
    elif isinstance(atom, v.Composite) and atom.shape == v.BOTH:
        for part in v.union(atom.parts):
            yield from _names_of(ev, part)
    elif isinstance(atom, v.Composite) and atom.shape in (v.HOLDING, v.STANDS_IN):
        for named in atom.parts[0]:
            yield from _names_of(ev, named)


def _inherited_names(ev: Semantics, member: Function | Variable) -> Iterator[str]:
    """A member is known under each ancestor of its receiver, wherever it is written."""
    if isinstance(member.receiver, (Class, Instance)):
        for owner in _names_of(ev, member.receiver):
            yield f"{owner}.{member.definition.fact.name}"


def _is_unknown(atom: Atom) -> bool:
    if isinstance(atom, External):
        return atom.reason in _FAILED_IMPORTS
    return isinstance(atom, v.Unknown) and atom.reason != reasons.NO_SUCH_MEMBER
