"""When two of Go's types are the same, and when a constraint admits a type."""

from __future__ import annotations

from collections.abc import Iterable

from graphy_producers import go as g
from graphy_resolvers.binding.values import (
    Atom,
    Composite,
    External,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.kits import generics
from graphy_resolvers.kits.objects import ObjectSemantics
from graphy_resolvers.kits.verdicts import MAYBE, NO, YES, Verdict
from graphy_resolvers.languages.go import types

_MAX_DEPTH = 20


class Comparison:
    """`func(T) T` is the same as `func(int) int`, and not as `func(int) string`.

    A type parameter may stand for any one type, and keeps it throughout one comparison.
    """

    def __init__(self, ev: ObjectSemantics) -> None:
        self._ev = ev
        self._chosen: dict[Atom, Atom] = {}  # by type parameter

    def all_same(self, pairs: Iterable[tuple[Value, Value]], depth: int = 0) -> Verdict:
        verdict = YES
        for left, right in pairs:
            verdict = min(verdict, self.same(types.only(left), types.only(right), depth))
            if verdict is NO:
                break
        return verdict

    def same(self, left: Atom, right: Atom, depth: int = 0) -> Verdict:
        left = self._substituted(left)
        right = self._substituted(right)
        if isinstance(left, Unknown) or isinstance(right, Unknown) or depth > _MAX_DEPTH:
            return MAYBE
        if left == right and not isinstance(left, Composite):
            return YES
        if isinstance(left, Parameter):
            return self._choose(left, right)
        if isinstance(right, Parameter):
            return self._choose(right, left)
        if isinstance(left, Composite) and isinstance(right, Composite):
            if left.shape != right.shape or len(left.parts) != len(right.parts):
                return NO
            return self.all_same(zip(left.parts, right.parts, strict=True), depth + 1)
        if isinstance(left, Instance) and isinstance(right, Instance):
            return self._same_named(left, right, depth)
        return MAYBE if _may_be_alias(left, right) else NO

    def _same_named(self, left: Instance, right: Instance, depth: int) -> Verdict:
        one, other = left.definition, right.definition
        if not one.id and not other.id:  # both are written in place
            are_alike = self._ev.names(one.unit, one.key) == self._ev.names(other.unit, other.key)
            return MAYBE if are_alike else NO
        if not one.is_same(other):
            return NO
        pairs = zip(types.arguments(left), types.arguments(right), strict=False)
        return self.all_same(pairs, depth + 1)

    def _substituted(self, atom: Atom) -> Atom:
        while isinstance(atom, Parameter) and atom in self._chosen:
            atom = self._chosen[atom]
        return atom

    def _choose(self, parameter: Parameter, argument: Atom) -> Verdict:
        if parameter.definition in generics.free((argument,)):  # `T` is never `[]T`
            return NO
        self._chosen[parameter] = argument
        return YES


def admits(ev: ObjectSemantics, constraint: Atom, atom: Instance) -> bool:
    """Whether a type, or a pointer to it, is among any that a constraint lists."""
    listed = types.type_set(ev, constraint)
    for wanted in listed:
        if types.has_shape(wanted, g.APPROXIMATE):
            verdict = Comparison(ev).same(types.without_tilde(wanted), types.underlying(ev, atom))
        else:
            verdict = Comparison(ev).same(types.pointed_at(wanted), atom)
        if verdict is not NO:
            return True
    return not listed


def _may_be_alias(left: Atom, right: Atom) -> bool:
    """What we cannot read may be an alias, but then nearly always of a type of the same name."""
    if types.is_standard(left) and types.is_standard(right):
        return False
    return External in (type(left), type(right)) and _name(left) == _name(right)


def _name(atom: Atom) -> str:
    if isinstance(atom, External):
        return atom.literal.rpartition(".")[2]
    return atom.definition.fact.name if isinstance(atom, Instance) else ""
