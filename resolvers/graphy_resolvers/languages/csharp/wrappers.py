"""What is inside a value: a collection's items, a task's result, a delegate's signature, a record's pieces."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, Function, Instance, Value
from graphy_resolvers.kits import calls, generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import conversions, membership

_SEQUENCES = (
    "System.Collections.Generic.IEnumerable%231", "System.Collections.Generic.IAsyncEnumerable%231", c.POINTER,
    "System.Span%231", "System.ReadOnlySpan%231",
)  # fmt: skip
_TASKS = (c.TASK, "System.Threading.Tasks.ValueTask")


def is_void(value: Value) -> bool:
    return len(value) == 1 and path_in_prelude(value[0]) == c.VOID


def items(ev: OverloadSemantics, value: Value) -> Value:
    return v.union([element(ev, atom, None) for atom in value])


def element(ev: OverloadSemantics, atom: Atom, position: int | None) -> Value:
    if position is not None:
        return piece(ev, atom, position, 0)
    if isinstance(atom, Instance) and not atom.definition.unit.is_prelude:
        found = ev.held(ev.member(_called(ev, (atom,), "GetEnumerator"), "Current"))
        if any(map(conversions.is_type, found)) and found != ev.builtin(c.OBJECT):
            return found
    found_items = conversions.argument_for(ev, atom, *_SEQUENCES)
    return UNKNOWN if found_items is None else found_items


def piece(ev: OverloadSemantics, atom: Atom, position: int, count: int) -> Value:
    for each in conversions.present(ev, (atom,)):
        if isinstance(each, Composite) and position < len(each.parts):
            return each.parts[position]
        for method in ev.member((each,), "Deconstruct"):
            if (
                isinstance(method, Function)
                and len(declared := conversions.declared_in(ev, method)) == count + 1
            ):
                return declared[position]
    return UNKNOWN


def _called(ev: OverloadSemantics, receiver: Value, name: str) -> Value:
    methods = [each for each in ev.member(receiver, name) if isinstance(each, Function)]
    return calls.result(ev, tuple(methods[:1]), calls.Arguments.of()) or UNKNOWN


def awaited(ev: OverloadSemantics, atom: Atom) -> Value:
    found = conversions.argument_for(ev, atom, *[f"{each}%231" for each in _TASKS])
    if found is not None:
        return found
    return (
        ev.builtin(c.VOID)
        if path_in_prelude(atom) in _TASKS
        else _called(ev, _called(ev, (atom,), "GetAwaiter"), "GetResult")
    )


def invoked(ev: OverloadSemantics, atom: Atom) -> list[Function]:
    """The method of a delegate type, or of the one that an expression tree stands for."""
    if (
        isinstance(atom, Instance)
        and path_in_prelude(atom) == "System.Linq.Expressions.Expression%231"
    ):
        return [
            each for inner in conversions.arguments_of(ev, atom)[0] for each in invoked(ev, inner)
        ]
    if not isinstance(atom, Instance) or not atom.definition.fact.flags & c.DELEGATE:
        return []
    return [each for each in membership.declared(ev, atom, c.INVOKE) if isinstance(each, Function)]


def range_variable(ev: OverloadSemantics, source: Value) -> Value:
    """A query over what is no sequence, such as an observable, ranges over its one type argument."""
    if v.is_known(found := items(ev, source)):
        return found
    for atom in source:
        if isinstance(atom, Instance) and len(generics.parameters(ev, atom.definition)) == 1:
            return conversions.arguments_of(ev, atom)[0]
    return UNKNOWN
