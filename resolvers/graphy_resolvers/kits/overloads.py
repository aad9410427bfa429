"""Which of several functions of one name a call means, where each is a definition of its own.

Given `add(Object)`, `add(Item)` and `add(int, int)`, the call `add(book)` has no room in the third.
Both others take a `Book`, and `add(Item)` beats `add(Object)`, because an `Item` is an `Object`.

An overload is ruled out only by what is known. If several remain, each gets a `may` edge.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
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
from graphy_resolvers.kits import generics, matching, members, namesakes
from graphy_resolvers.kits.many_overloads import Many
from graphy_resolvers.kits.matching import Arguments

if TYPE_CHECKING:
    from graphy_resolvers.binding.world import Def, Unit
    from graphy_resolvers.kits.overloading import OverloadSemantics


class Rank(IntEnum):
    """How a value is passed as a type, from best to worst."""

    SAME = 0
    WIDENED = 1  # as an ancestor, or as a wider number
    CONVERTED = 2  # tried only if no overload takes all the arguments without it, as boxing is
    MAYBE = 8
    NEVER = 9


# Python 3.11 reads a module's name several times as fast as an enum's member.
SAME = Rank.SAME
WIDENED = Rank.WIDENED
CONVERTED = Rank.CONVERTED
MAYBE = Rank.MAYBE
NEVER = Rank.NEVER


class _Round(IntEnum):
    """Overloads are tried in rounds. A later round counts only if no earlier one found any."""

    STRICT = 1
    CONVERTING = 2
    COLLECTING = 3  # arguments are collected for a parameter that takes the rest


# The arm of a value for the remote case that an unread base hides the method which gave it.
# It chooses no overload.
IF_HIDDEN: Final = Unknown(reasons.EXTERNAL_BASE)


class _Passed(NamedTuple):
    """One argument, as one overload takes it."""

    wanted: Value
    rank: Rank


class _Candidate(NamedTuple):
    function: Function
    arguments: list[_Passed]
    round: _Round  # the earliest in which it can apply
    omitted: int  # parameters that are left to their defaults


def chosen(ev: OverloadSemantics, unit: Unit, named: Value, arguments: Arguments) -> Value:
    """What a name denotes, less the functions that this call cannot mean."""
    if (many := Many.of(named)) and (found := chosen_by_sieve(ev, unit, many, arguments)):
        return found
    functions = [atom for atom in named if isinstance(atom, Function)]
    if not functions:
        return named
    others = tuple([atom for atom in named if not isinstance(atom, Function)])
    receivers = dict.fromkeys(function.receiver for function in functions)
    if len(receivers) == 1 or None in receivers:
        return _chosen_among(ev, unit, functions, others, arguments)
    # The receiver is one of several objects, each of which has its own choice.
    choices = []
    for receiver in receivers:
        its_own = [function for function in functions if function.receiver == receiver]
        choices.append(_chosen_among(ev, unit, its_own, v.NOTHING, arguments))
    return v.union([*choices, others])


def chosen_by_sieve(ev: OverloadSemantics, unit: Unit, many: Many, arguments: Arguments) -> Value:
    """As `chosen`, but nothing unless some overload takes the arguments."""
    size = arguments.size
    if arguments.keywords:
        return v.NOTHING
    found = many.passing(
        ev,
        form=size,
        has_room=lambda function: matching.takes(ev, function, arguments),
        argument=lambda position: arguments.value(position) if position < size else v.UNKNOWN,
    )
    visible = scoping.visible(unit, tuple(found.functions))
    best = best_of(ev, [atom for atom in visible if isinstance(atom, Function)], arguments)
    return (*best, *found.others) if best else v.NOTHING


def _chosen_among(
    ev: OverloadSemantics,
    unit: Unit,
    functions: list[Function],
    others: Value,
    arguments: Arguments,
) -> Value:
    visible = scoping.visible(unit, tuple(functions))
    functions = [atom for atom in visible if isinstance(atom, Function)] or functions
    with_room = [function for function in functions if matching.takes(ev, function, arguments)]
    unread = _unread_overload(ev, functions[0])
    has_no_rival = len(functions) == 1 and not unread
    if len(with_room) == 1 and (has_no_rival or with_room[0].definition.unit.is_prelude):
        return (*with_room, *others)
    if best := best_of(ev, with_room, arguments):
        return (*best, *others)
    if unread:
        return (unread,)
    # Either the call is broken, or we have an argument's type wrong.
    dotted = split_id(functions[0].definition.id)[2]
    return (*with_room, Unknown(reasons.NO_SUCH_MEMBER, literal=bare(dotted) or None))


def best_of(
    ev: OverloadSemantics, functions: Sequence[Function], arguments: Arguments
) -> list[Function]:
    """Those that may take the arguments, less each that another surely beats."""
    candidates = [each for function in functions if (each := _candidate(ev, function, arguments))]
    unbeaten = [
        candidate
        for candidate in candidates
        if not any(rival is not candidate and _beats(ev, rival, candidate) for rival in candidates)
    ]
    return [candidate.function for candidate in unbeaten or candidates]


def rank(ev: OverloadSemantics, wanted: Value, given: Value) -> Rank:
    """Of the worst thing that the given value may be. An empty value is null."""
    if not wanted:
        return MAYBE
    if not given:
        return min(ev.conversion(each, None) for each in wanted)
    if len(given) > 1 and IF_HIDDEN in given:
        given = tuple([atom for atom in given if atom != IF_HIDDEN])
    ranks = {min(ev.conversion(each, atom) for each in wanted) for atom in given}
    return MAYBE if NEVER in ranks and len(ranks) > 1 else max(ranks)


def have_same_erased_parameters(ev: OverloadSemantics, a: Function, b: Function) -> bool:
    ours, theirs = namesakes.parameters(ev, a), namesakes.parameters(ev, b)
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
    owners = [each.definition for each in order]
    if nearest.definition not in owners:
        return []
    nearer = [atom for atom in known if isinstance(atom, Function)]
    found: list[Atom] = []
    further = order[owners.index(nearest.definition) + 1 :]
    for ancestor in namesakes.unrepeated(ev, further, name):
        owner = ancestor.definition
        if not owner or (term := ev.entry(owner.unit, owner.key, name)) is None:
            continue
        received = members.received(ev.denoted(owner.unit, term), ancestor, receiver, cls)
        functions = [atom for atom in received if isinstance(atom, Function)]
        unreplaced = namesakes.unreplaced(ev, functions, nearer)
        nearer += unreplaced
        found += unreplaced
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
    if isinstance(b, Parameter):
        # Each generic method has its own, and a raw base's stands for its bound.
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
    """What is equal for `List<String>` and `List<T>`."""
    atom = value[0] if value else None
    if isinstance(atom, Composite) and atom.parts:
        return _erased(ev, atom.parts[0])
    if isinstance(atom, Instance):
        return atom.definition.id
    return atom if isinstance(atom, External) else None


def _candidate(
    ev: OverloadSemantics, function: Function, arguments: Arguments
) -> _Candidate | None:
    """None if some argument surely does not fit."""
    signature = ev.body(function.definition).signatures[0]
    match = matching.matched(function, signature, arguments)
    given = [arguments.value(position) for position in match.parameter_terms]
    wanted = [_declared(ev, function, term) for term in match.parameter_terms.values()]
    passed = [
        _Passed(declared, rank(ev, declared, value))
        for declared, value in zip(wanted, given, strict=True)
    ]
    is_collected = match.rest_start is not None
    is_last_the_rest = bool(passed) and match.rest_start == arguments.size - 1
    if is_last_the_rest and (as_array := _as_all_the_rest(ev, passed[-1], given[-1])):
        passed[-1] = as_array
        is_collected = False
    ranks = [each.rank for each in passed]
    if NEVER in ranks:
        return None
    if is_collected:
        first_round = _Round.COLLECTING
    elif CONVERTED in ranks:
        first_round = _Round.CONVERTING
    else:
        first_round = _Round.STRICT
    omitted = max(0, len(signature.parameters) - arguments.size)
    return _Candidate(function, passed, first_round, omitted)


def _as_all_the_rest(ev: OverloadSemantics, as_item: _Passed, given: Value) -> _Passed | None:
    """`log(String... lines)` takes a `String[]` as it is, and not as one line."""
    array = _collected(ev, as_item.wanted)
    as_array = _Passed(array, rank(ev, array, given))
    if as_array.rank < MAYBE:
        return as_array
    if as_array.rank == MAYBE and (as_item.rank == NEVER or not v.is_known(given)):
        return as_array
    return None


def _beats(ev: OverloadSemantics, a: _Candidate, b: _Candidate) -> bool:
    """Whether `a` applies whenever `b` does, and is then preferred."""
    pairs = list(zip(a.arguments, b.arguments, strict=False))
    if any(ours.rank == MAYBE and not _is_alike(ev, ours, theirs) for ours, theirs in pairs):
        return False
    if a.round != b.round:
        return a.round < b.round
    differing = [(ours, theirs) for ours, theirs in pairs if not _is_alike(ev, ours, theirs)]
    if not differing:
        return (a.omitted, _is_generic(ev, a)) < (b.omitted, _is_generic(ev, b))
    return all(_is_more_specific(ev, ours, theirs) for ours, theirs in differing)


def _is_more_specific(ev: OverloadSemantics, ours: _Passed, theirs: _Passed) -> bool:
    if ours.rank == SAME and theirs.rank != SAME:
        return True
    return rank(ev, theirs.wanted, ours.wanted) <= WIDENED


def _is_alike(ev: OverloadSemantics, ours: _Passed, theirs: _Passed) -> bool:
    a, b = ours.wanted, theirs.wanted
    if a == b:
        return True
    return v.is_known(a) and v.is_known(b) and _may_be_same(ev, a, b) and _may_be_same(ev, b, a)


def _is_generic(ev: OverloadSemantics, candidate: _Candidate) -> bool:
    return bool(ev.body(candidate.function.definition).signatures[0].type_parameters)


def _unread_overload(ev: OverloadSemantics, function: Function) -> Atom | None:
    """What the call is, if it may go to a namesake in an ancestor that we cannot read in full."""
    receiver, fact = function.receiver, function.definition.fact
    if function.definition.unit.is_prelude:
        return ev.outside_name(function.definition)._replace(is_opaque=True)
    if not isinstance(receiver, (Class, Instance)) or fact.flags & f.CONSTRUCTOR:
        return None
    is_unread = members.partly_read(ev, receiver.definition)
    return Unknown(reasons.EXTERNAL_BASE) if is_unread else None
