"""Which of several functions of one name a call means, where each is a definition of its own.

An overload is ruled out only by what is known. If several remain, the call has an edge to each, as `may`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from graphy_producers import facts as f
from graphy_producers.ids import bare, split_id
from graphy_resolvers.binding import reasons, scoping
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import (
    Atom,
    Class,
    Composite,
    External,
    Function,
    Instance,
    Parameter,
    Unknown,
    Value,
)
from graphy_resolvers.kits import calls, generics, members

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def, Unit
    from graphy_resolvers.kits.overloading import OverloadSemantics

# How a value is passed as a type, from best to worst.
SAME: Final = 0
WIDENED: Final = 1  # as an ancestor, or as a wider number
CONVERTED: Final = 2  # tried only if no overload takes all the arguments without it, as boxing is
MAYBE: Final = 8
NEVER: Final = 9
_COLLECTED: Final = (
    3  # the round in which arguments are collected for a parameter that takes the rest
)

# The arm of a value for the remote case that an unread base hides the method which gave it. It chooses no overload.
IF_HIDDEN: Final = Unknown(reasons.EXTERNAL_BASE)


class Candidate(NamedTuple):
    function: Function
    wanted: list[Value]  # for each argument
    ranks: list[int]
    round: int  # the earliest in which it can apply
    omitted: int  # parameters that are left to their defaults

    @property
    def is_sure(self) -> bool:
        return MAYBE not in self.ranks


def chosen(ev: OverloadSemantics, unit: Unit, named: Value, arguments: calls.Arguments) -> Value:
    every = [atom for atom in named if isinstance(atom, Function)]
    if not every:
        return named
    others = tuple([atom for atom in named if not isinstance(atom, Function)])
    receivers = dict.fromkeys(function.receiver for function in every)
    if (
        len(receivers) > 1 and None not in receivers
    ):  # one of several objects, each of which has its own choice
        groups = [
            tuple([function for function in every if function.receiver == each])
            for each in receivers
        ]
        return v.union([*[chosen(ev, unit, group, arguments) for group in groups], others])
    functions = [
        atom for atom in scoping.visible(unit, tuple(every)) if isinstance(atom, Function)
    ] or every
    roomy = [function for function in functions if calls.takes(ev, function, arguments)]
    elsewhere = _unread_overload(ev, functions[0])
    if len(roomy) == 1 and (
        roomy[0].definition.unit.is_prelude or (len(functions) == 1 and not elsewhere)
    ):
        return (*roomy, *others)
    if best := best_of(ev, roomy, arguments):
        return (*best, *others)
    if elsewhere:
        return (elsewhere,)
    # Either the call is broken, or we have an argument's type wrong.
    return (
        *roomy,
        Unknown(
            reasons.NO_SUCH_MEMBER, literal=bare(split_id(functions[0].definition.id)[2]) or None
        ),
    )


def best_of(
    ev: OverloadSemantics, functions: Sequence[Function], arguments: calls.Arguments
) -> list[Function]:
    """Those that may take the arguments, less each that another surely beats."""
    candidates = [each for function in functions if (each := _candidate(ev, function, arguments))]
    unbeaten = [
        b for b in candidates if not any(a is not b and _beats(ev, a, b) for a in candidates)
    ]
    return [candidate.function for candidate in unbeaten or candidates]


def rank(ev: OverloadSemantics, wanted: Value, given: Value) -> int:
    """Of the worst thing that the given value may be."""
    if not wanted:
        return MAYBE
    if len(given) > 1 and IF_HIDDEN in given:
        given = tuple([atom for atom in given if atom != IF_HIDDEN])
    ranks = {min(ev.conversion(each, atom) for each in wanted) for atom in given or (None,)}
    return MAYBE if NEVER in ranks and len(ranks) > 1 else max(ranks)


def have_same_erased_parameters(ev: OverloadSemantics, a: Function, b: Function) -> bool:
    ours, theirs = _parameters(ev, a), _parameters(ev, b)
    return len(ours) == len(theirs) and all(
        _may_be_same(ev, x, y) for x, y in zip(ours, theirs, strict=True)
    )


def inherited(
    ev: OverloadSemantics,
    cls: Def,
    name: str,
    receiver: Class | Instance,
    nearest: members.Ancestor,
    known: list[Atom],
) -> list[Atom]:
    """The namesakes further up that nothing nearer replaces."""
    order = members.lineage(ev, cls)
    nearer = [atom for atom in known if isinstance(atom, Function)]
    found: list[Atom] = []
    for each in order[order.index(nearest) + 1 :] if nearest in order else ():
        if (
            each.definition
            and (term := ev.entry(each.definition.unit, each.definition.key, name)) is not None
        ):
            fresh = [
                atom
                for atom in members.received(
                    ev.denoted(each.definition.unit, term), each, receiver, cls
                )
                if isinstance(atom, Function)
                and not any(ev.have_same_parameters(n, atom) for n in nearer)
            ]
            nearer += fresh
            found += fresh
    return found


def _parameters(ev: OverloadSemantics, function: Function) -> list[Value]:
    found = []
    for signature in ev.body(function.definition).signatures[:1]:
        for parameter in signature.parameters:
            value = _declared(ev, function, parameter.value)
            found.append(_collected(ev, value) if parameter.passing == f.REST else value)
    return found


def _declared(ev: OverloadSemantics, function: Function, term: int) -> Value:
    value = ev.value(function.definition.unit, term)
    return generics.substitute(value, dict(function.bindings)) if function.bindings else value


def _collected(ev: OverloadSemantics, items: Value) -> Value:
    return ev.builtin(f.ARRAY, items)


def _may_be_same(ev: OverloadSemantics, ours: Value, theirs: Value) -> bool:
    if len(ours) != 1 or len(theirs) != 1:
        return True
    (a,), (b,) = ours, theirs
    if a == b or isinstance(a, Unknown) or isinstance(b, Unknown):
        return True
    if isinstance(
        b, Parameter
    ):  # each generic method has its own, and a raw base's stands for its bound
        bound = generics.bound(ev, a) if isinstance(a, Parameter) else ours
        return _erased(ev, bound) == _erased(ev, generics.bound(ev, b))
    if isinstance(a, Instance) and isinstance(b, Instance):
        pairs = zip(a.bindings, b.bindings, strict=False)
        return a.definition.is_same(b.definition) and all(
            _may_be_same(ev, x, y) for (_, x), (_, y) in pairs
        )
    if isinstance(a, Composite) and isinstance(b, Composite) and len(a.parts) == len(b.parts):
        return all(_may_be_same(ev, x, y) for x, y in zip(a.parts, b.parts, strict=True))
    return isinstance(a, External) and isinstance(b, External) and a.literal == b.literal


def _erased(ev: OverloadSemantics, value: Value) -> object:
    atom = value[0] if value else None
    if isinstance(atom, Composite) and atom.parts:
        return _erased(ev, atom.parts[0])
    return (
        atom.definition.id
        if isinstance(atom, Instance)
        else atom
        if isinstance(atom, External)
        else None
    )


def _candidate(
    ev: OverloadSemantics, function: Function, arguments: calls.Arguments
) -> Candidate | None:
    signature = ev.body(function.definition).signatures[0]
    match = calls.matched(function, signature, arguments)
    given = [arguments.value(position) for position, _ in match.pairs]
    wanted = [_declared(ev, function, term) for _, term in match.pairs]
    ranks = [rank(ev, *pair) for pair in zip(wanted, given, strict=True)]
    is_collected = match.rest_start is not None
    if match.rest_start == arguments.size - 1 and wanted:
        whole = _collected(ev, wanted[-1])
        as_whole = rank(ev, whole, given[-1])
        if as_whole < MAYBE or (
            as_whole == MAYBE and (ranks[-1] == NEVER or not v.is_known(given[-1]))
        ):
            wanted[-1], ranks[-1], is_collected = whole, as_whole, False
    if NEVER in ranks:
        return None
    first_round = _COLLECTED if is_collected else CONVERTED if CONVERTED in ranks else WIDENED
    return Candidate(
        function, wanted, ranks, first_round, max(0, len(signature.parameters) - arguments.size)
    )


def _beats(ev: OverloadSemantics, a: Candidate, b: Candidate) -> bool:
    """Whether `a` applies whenever `b` does, and is then preferred."""
    pairs = list(zip(a.wanted, b.wanted, a.ranks, b.ranks, strict=False))
    if any(mine == MAYBE and not _is_alike(ev, x, y) for x, y, mine, _ in pairs):
        return False
    if a.round != b.round:
        return a.round < b.round
    differing = [(x, y, mine, other) for x, y, mine, other in pairs if not _is_alike(ev, x, y)]
    if not differing:
        return (a.omitted, _is_generic(ev, a)) < (b.omitted, _is_generic(ev, b))
    return all(
        mine == SAME != other or rank(ev, y, x) <= WIDENED for x, y, mine, other in differing
    )


def _is_alike(ev: OverloadSemantics, x: Value, y: Value) -> bool:
    return x == y or (
        v.is_known(x) and v.is_known(y) and _may_be_same(ev, x, y) and _may_be_same(ev, y, x)
    )


def _is_generic(ev: OverloadSemantics, candidate: Candidate) -> bool:
    return bool(ev.body(candidate.function.definition).signatures[0].type_parameters)


def _unread_overload(ev: OverloadSemantics, function: Function) -> Atom | None:
    """What the call is, if it may go to a namesake in an ancestor that we cannot read in full."""
    receiver, fact = function.receiver, function.definition.fact
    if function.definition.unit.is_prelude:
        return ev.outside_name(function.definition)._replace(is_opaque=True)
    if not isinstance(receiver, (Class, Instance)) or fact.flags & f.CONSTRUCTOR:
        return None
    is_unread = any(
        members.is_partly_read(each) for each in members.lineage(ev, receiver.definition)
    )
    return Unknown(reasons.EXTERNAL_BASE) if is_unread else None
