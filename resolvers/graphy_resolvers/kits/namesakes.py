"""Which overloads replace which, without comparing each with every other.

A visitor may override 500 overloads of `visit`, and `run` may be overridden at each of 100 levels.
The first are told apart by their parameters' classes. Of the second, each level is compared with
the one above it, once, and its heirs then pass over all that it repeats.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple, TypeVar

from graphy_producers import facts as f
from graphy_resolvers.binding.values import Atom, Function, Instance, Value
from graphy_resolvers.kits import generics, members
from graphy_resolvers.kits.members import Ancestor
from graphy_resolvers.kits.sieve import MANY_OVERLOADS, Demand, Sieve

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def
    from graphy_resolvers.kits.overloading import OverloadSemantics

_Member = TypeVar("_Member", bound=Atom)
_MANY_OWNERS: Final = 8
_CLASS: Final = "class"


class _Header(NamedTuple):
    """Two functions with equal headers have the same parameters as just the same others."""

    written: tuple[object, ...]
    types: tuple[Value, ...]


def parameters(ev: OverloadSemantics, function: Function) -> list[Value]:
    """Their types. That of one which takes the rest is an array."""
    unit, bindings = function.definition.unit, dict(function.bindings)
    found = []
    for signature in ev.body(function.definition).signatures[:1]:
        for parameter in signature.parameters:
            value = ev.value(unit, parameter.value)
            if bindings:
                value = generics.substitute(value, bindings)
            found.append(ev.builtin(f.ARRAY, value) if parameter.passing == f.REST else value)
    return found


def alike_among(
    ev: OverloadSemantics, candidates: Sequence[_Member]
) -> Callable[[Atom], Sequence[_Member]]:
    """A quick way from a member to those candidates that may have the same parameters."""
    if len(candidates) <= MANY_OVERLOADS:
        return lambda member: candidates
    demands = [
        {position: [Demand(_CLASS, (key,))] for position, key in _classes(ev, each).items()}
        for each in candidates
    ]
    sieve = Sieve(demands)

    def alike(member: Atom) -> list[_Member]:
        classes = _classes(ev, member)
        indexes = sieve.passing(lambda at, question: (classes[at],) if at in classes else None)
        return [candidates[index] for index in indexes]

    return alike


def _classes(ev: OverloadSemantics, member: Atom) -> dict[int, object]:
    """By position, of the parameters whose type is just one class with source."""
    types = parameters(ev, member) if isinstance(member, Function) else []
    return {
        position: members.key_of(atom.definition)
        for position, value in enumerate(types)
        if len(value) == 1 and isinstance(atom := value[0], Instance)
        if not atom.definition.unit.is_prelude
    }


def unreplaced(
    ev: OverloadSemantics, functions: list[Function], nearer: list[Function]
) -> list[Function]:
    """Those whose parameters no nearer one has."""
    alike = alike_among(ev, nearer)
    return [
        function
        for function in functions
        if not any(ev.have_same_parameters(each, function) for each in alike(function))
    ]


def unrepeated(
    ev: OverloadSemantics, order: Sequence[Ancestor], name: str, alias: str = ""
) -> Iterator[Ancestor]:
    """Those that `searched` gives, less some whose overloads an earlier one repeats."""
    pending = members.searched(ev, order, name, alias)
    has_many_owners = len([each for each in pending if name in each.names]) > _MANY_OWNERS
    while has_many_owners and pending:
        first, *pending = pending
        yield first
        if first.definition and (repeated := _repeated_by(ev, first.definition, name)):
            pending = [each for each in pending if each.definition not in repeated]
    yield from pending


def _repeated_by(ev: OverloadSemantics, cls: Def, name: str) -> frozenset[Def]:
    """The ancestors all of whose members of this name the class declares again."""
    return ev.get(cls.memos, ("repeated", name, None), frozenset(), _find_repeated, ev, cls, name)


def _find_repeated(ev: OverloadSemantics, cls: Def, name: str) -> frozenset[Def]:
    itself, *order = members.lineage(ev, cls)
    own = {_header(ev, each) for each in _members(ev, itself, name) if ev.hides_alike(each)}
    own.discard(None)
    repeated: set[Def] = set()
    for ancestor in unrepeated(ev, order if own else (), name):
        theirs = {_header(ev, each) for each in _members(ev, ancestor, name)}
        if ancestor.definition and theirs and theirs <= own:
            repeated |= {ancestor.definition, *_repeated_by(ev, ancestor.definition, name)}
    ev.pack_reads()
    return frozenset(repeated)


def _members(ev: OverloadSemantics, ancestor: Ancestor, name: str) -> list[Atom]:
    owner = ancestor.definition
    if not owner or (term := ev.entry(owner.unit, owner.key, name)) is None:
        return []
    return [
        atom._replace(bindings=ancestor.bindings) if isinstance(atom, Function) else atom
        for atom in ev.denoted(owner.unit, term)
    ]


def _header(ev: OverloadSemantics, member: Atom) -> _Header | None:
    """None for all but a plain method."""
    if not isinstance(member, Function) or member.definition.fact.flags & f.PROPERTY:
        return None
    signatures = ev.body(member.definition).signatures
    if len(signatures) != 1 or signatures[0].type_parameters:
        return None
    written = tuple(map(ev.passing_of, signatures[0].parameters))
    return _Header(written, tuple(parameters(ev, member)))
