"""A library's container whose items a framework's rule knows, such as a query of orders."""

from __future__ import annotations

from collections.abc import Sequence

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import Atom, Composite, Function, Value, Variable
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.languages.python.library import path_of


def member(ev: ObjectSemantics, container: Composite, name: str) -> Value:
    """The repo's own classes come first, and then the library's."""
    library, _, extensions = container.parts
    for extension in [each for each in extensions if isinstance(each, v.Instance)]:
        found = ev.member((extension,), name)
        if any(_is_written_beside(atom, extension) for atom in found):
            return found
    return tuple([_or_made_at_run_time(atom) for atom in ev.member(library, name)])


def subscript(container: Composite, arguments: Sequence[Value]) -> Value:
    """A number takes one item. Anything else is taken for a slice."""
    index = arguments[0] if arguments else v.NOTHING
    is_number = any(isinstance(a, v.Literal) or path_of(a) == "builtins.int" for a in index)
    return container.parts[1] if is_number else (container,)


def _is_written_beside(member: Atom, extension: v.Instance) -> bool:
    if not isinstance(member, (Function, Variable)):
        return False
    return member.definition.unit.place.origin == extension.definition.unit.place.origin


def _or_made_at_run_time(member: Atom) -> Atom:
    """One class stands for several of the library's, so it need not have every member."""
    if isinstance(member, v.Unknown) and member.literal:
        return v.External(member.literal, reasons.FRAMEWORK, is_opaque=True)
    return member
