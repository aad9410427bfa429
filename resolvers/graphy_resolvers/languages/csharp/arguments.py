"""The arguments of a call, and which parameter of an overload takes each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

from graphy_producers import csharp as c
from graphy_producers import facts as f
from graphy_producers.csharp import terms as t
from graphy_producers.csharp.terms import ArgumentKind
from graphy_resolvers.binding.values import Function, Value
from graphy_resolvers.binding.world import Unit
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp.signatures import signature_of

# The kinds that take whatever type is wanted.
VALUELESS: Final = (ArgumentKind.TYPELESS, ArgumentKind.NEW)


class Argument(NamedTuple):
    value: Callable[[], Value]  # evaluated only if the choice depends on it
    kind: ArgumentKind = ArgumentKind.PLAIN
    name: str = ""
    mode: str = ""  # `ref` or `out`
    is_pending: bool = False  # a lambda in it still waits for the types of its parameters
    is_receiver: bool = False  # of an extension

    @staticmethod
    def of(value: Value, mode: str = "", is_receiver: bool = False) -> Argument:
        return Argument(lambda: value, mode=mode, is_receiver=is_receiver)


class Placement(NamedTuple):
    positions: list[int]  # for each argument, that of its parameter
    is_expanded: bool  # the last arguments are collected for `params`


def arguments_of(
    ev: OverloadSemantics, unit: Unit, call: t.Overload, pending_from: int | None
) -> list[Argument]:
    """The lambdas from the position `pending_from` on are pending."""
    arguments = []
    for position, written in enumerate(call.arguments):
        kind = written.kind
        is_late = pending_from is not None and position >= pending_from
        is_pending = is_late and kind is ArgumentKind.CONTEXTUAL
        if is_pending and type(unit.terms[written.value]) is not f.Defined:
            kind = ArgumentKind.TYPELESS  # it is only around a lambda, as a conditional may be
        value = partial(ev.value, unit, written.value)
        arguments.append(Argument(value, kind, written.name, written.mode, is_pending))
    return arguments


def place(
    ev: OverloadSemantics,
    function: Function,
    arguments: Sequence[Argument],
    type_count: int,
    expands: bool,
) -> Placement | None:
    """None unless the function has room for just these arguments, whatever their types.

    For `Log(string text, int level = 0, bool echo = false)`, the arguments of
    `Log("a", echo: true)` have the positions 0 and 2.
    """
    signature = signature_of(ev, function)
    parameters = signature.parameters
    if type_count and type_count != len(signature.type_parameters):
        return None
    if not _takes_so_many(parameters, len(arguments), expands):
        return None
    is_in_prelude = function.definition.unit.is_prelude  # whose parameters lack their real names
    last = len(parameters) - 1
    rest = last if expands else None
    positions: list[int] = []
    for position, argument in enumerate(arguments):
        if argument.name and not is_in_prelude:
            position = _position_of(argument.name, parameters)
        elif expands:
            position = min(position, last)
        if position > last or (position in positions and position != rest):
            return None
        takes_any_mode = argument.is_receiver or (expands and is_in_prelude)
        if not takes_any_mode and c.mode_of(parameters[position]) not in (argument.mode, "in"):
            return None
        positions.append(position)
    for position, parameter in enumerate(parameters):
        if position not in positions and position != rest and not parameter.is_optional:
            return None
    return Placement(positions, expands)


def _takes_so_many(parameters: Sequence[f.Parameter], count: int, expands: bool) -> bool:
    single_count = len(parameters)
    if expands:
        if not parameters or parameters[-1].passing != f.REST:
            return False
        single_count -= 1
    elif count > single_count:
        return False
    return count >= single_count or parameters[single_count - 1].is_optional


def _position_of(name: str, parameters: Sequence[f.Parameter]) -> int:
    """Past the last, if none has this name."""
    names = [c.name_of(parameter) for parameter in parameters]
    return names.index(name) if name in names else len(names)
