"""What is inside a value: a collection's items, a task's result, a delegate's method."""

from __future__ import annotations

from graphy_producers import csharp as c
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.values import UNKNOWN, Atom, Composite, Function, Instance, Value
from graphy_resolvers.kits import calls, generics
from graphy_resolvers.kits.descent import path_in_prelude
from graphy_resolvers.kits.matching import Arguments
from graphy_resolvers.kits.overloading import OverloadSemantics
from graphy_resolvers.languages.csharp import membership, types
from graphy_resolvers.languages.csharp.signatures import types_of

_SEQUENCES = (
    c.ENUMERABLE,
    "System.Collections.Generic.IAsyncEnumerable%231",
    c.POINTER,
    c.SPAN,
    c.READ_ONLY_SPAN,
)
_TASKS_WITH_RESULT = (f"{c.TASK}%231", f"{c.VALUE_TASK}%231")
_EXPRESSION_TREE = "System.Linq.Expressions.Expression%231"


def items(ev: OverloadSemantics, collections: Value) -> Value:
    return v.union([element(ev, atom) for atom in collections])


def element(ev: OverloadSemantics, collection: Atom) -> Value:
    """What `foreach` gives. Any type with a `GetEnumerator` will do."""
    if types.has_source(collection):
        enumerator = _called(ev, (collection,), "GetEnumerator")
        current = ev.held(ev.member(enumerator, "Current"))
        if any(map(types.is_typed, current)) and current != ev.builtin(c.OBJECT):
            return current
    item = types.argument_for(ev, collection, _SEQUENCES)
    return UNKNOWN if item is None else item


def piece(ev: OverloadSemantics, whole: Atom, position: int, count: int | None = None) -> Value:
    """An item of a tuple, or an output of the `Deconstruct` that has `count` of them."""
    for atom in types.not_null(ev, (whole,)):
        if isinstance(atom, Composite) and position < len(atom.parts):
            return atom.parts[position]
        for method in ev.member((atom,), "Deconstruct"):
            if isinstance(method, Function):
                outputs = types_of(ev, method).parameters
                if len(outputs) == count:
                    return outputs[position]
    return UNKNOWN


def _called(ev: OverloadSemantics, receiver: Value, name: str) -> Value:
    methods = [atom for atom in ev.member(receiver, name) if isinstance(atom, Function)]
    return calls.result(ev, tuple(methods[:1]), Arguments.of()) or UNKNOWN


def awaited(ev: OverloadSemantics, awaitable: Atom) -> Value:
    result = types.argument_for(ev, awaitable, _TASKS_WITH_RESULT)
    if result is not None:
        return result
    if path_in_prelude(awaitable) in (c.TASK, c.VALUE_TASK):
        return ev.builtin(c.VOID)
    return _called(ev, _called(ev, (awaitable,), "GetAwaiter"), "GetResult")


def is_delegate(atom: Atom) -> bool:
    return isinstance(atom, Instance) and bool(atom.definition.fact.flags & c.DELEGATE)


def invoked(ev: OverloadSemantics, atom: Atom) -> list[Function]:
    """The method of a delegate type, or of the one that an expression tree stands for."""
    if not isinstance(atom, Instance):
        return []
    if path_in_prelude(atom) == _EXPRESSION_TREE:
        stood_for = types.type_arguments(ev, atom)[0]
        return [method for delegate in stood_for for method in invoked(ev, delegate)]
    if not atom.definition.fact.flags & c.DELEGATE:
        return []
    return [each for each in membership.declared(ev, atom, c.INVOKE) if isinstance(each, Function)]


def range_variable(ev: OverloadSemantics, source: Value) -> Value:
    """A query over what is no sequence, such as an observable, ranges over its type argument."""
    if v.is_known(found := items(ev, source)):
        return found
    for atom in source:
        if isinstance(atom, Instance) and len(generics.parameters(ev, atom.definition)) == 1:
            return types.type_arguments(ev, atom)[0]
    return UNKNOWN
