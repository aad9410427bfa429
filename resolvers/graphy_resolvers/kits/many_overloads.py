"""One sieve for all the calls of a name that has many overloads, each a definition of its own.

Each of 500 nodes may call `visit(this)` on a `Visitor<R>` with an `R` of its own. The overloads are
then sieved as the class declares them, and only those that pass are given the receiver.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from graphy_resolvers.binding.values import NOTHING, Function, Instance, Value
from graphy_resolvers.kits import generics, members, namesakes, sieve
from graphy_resolvers.kits.sieve import MANY_OVERLOADS, Sieve

if TYPE_CHECKING:
    from graphy_resolvers.kits.overloading import OverloadSemantics


class Passing(NamedTuple):
    functions: list[Function]
    others: Value  # what else the name may denote


class _Sieved(NamedTuple):
    named: Value
    with_room: list[Function]
    sieve: Sieve
    others: Value
    has_one_owner: bool  # so no type argument can make one overload replace another


class Many(NamedTuple):
    named: Value
    receiver: Instance | None = None  # if they are named without its type arguments

    @staticmethod
    def of(named: Value) -> Many | None:
        return Many(named) if len(named) > MANY_OVERLOADS else None

    @staticmethod
    def of_generic(ev: OverloadSemantics, receivers: Value, name: str) -> Many | None:
        """None unless the receiver has type arguments, and many members of the name."""
        receiver = receivers[0] if len(receivers) == 1 else None
        if not isinstance(receiver, Instance) or not receiver.bindings:
            return None
        cls = receiver.definition
        if len(members.find(ev, cls, name).value) <= MANY_OVERLOADS:
            return None
        as_declared = Instance(cls, generics.identity(ev, cls))
        return Many(ev.member((as_declared,), name), receiver)

    def passing(
        self,
        ev: OverloadSemantics,
        form: object,
        has_room: Callable[[Function], bool],
        argument: Callable[[int], Value],
    ) -> Passing:
        """None pass where a sieve is of no use. `form` is all that `has_room` asks of the call."""
        named, receiver = self
        key = (
            "sieve",
            named[0],
            len(named),
            form,
        )  # hashing them all costs too much
        sieved = ev.get(ev.memos, key, None, _sieved, ev, named, has_room)
        is_of_these = sieved and (sieved.named is named or sieved.named == named)
        if not sieved or not is_of_these or (receiver and not sieved.has_one_owner):
            return Passing([], NOTHING)
        indexes = sieved.sieve.passing(
            lambda position, question: sieve.answers_of(argument(position), question, ev.answers)
        )
        functions = [sieved.with_room[index] for index in indexes]
        if receiver:
            functions = [_received(ev, function, receiver) for function in functions]
        return Passing(functions, sieved.others)


def _sieved(
    ev: OverloadSemantics, named: Value, has_room: Callable[[Function], bool]
) -> _Sieved | None:
    """None if few have room, or if a type leads through a cycle and so may be known in part."""
    functions = [atom for atom in named if isinstance(atom, Function)]
    with_room = list(filter(has_room, functions))
    if len(with_room) <= MANY_OVERLOADS or len({each.receiver for each in functions}) > 1:
        return None
    demands = [
        {
            position: sieve.demands_of(wanted, ev.demands)
            for position, wanted in enumerate(namesakes.parameters(ev, function))
        }
        for function in with_room
    ]
    if ev.has_met_cycle():
        return None
    others = tuple([atom for atom in named if not isinstance(atom, Function)])
    owners = {(ev.parent(each.definition), each.bindings) for each in functions}
    return _Sieved(named, with_room, Sieve(demands), others, has_one_owner=len(owners) == 1)


def _received(ev: OverloadSemantics, method: Function, receiver: Instance) -> Function:
    """As `members.received` would have given it."""
    bindings = receiver.bindings
    if ev.parent(method.definition) is not receiver.definition:
        bindings = generics.rebound(method.bindings, dict(bindings))
    return Function(method.definition, receiver, bindings)
