"""What answers a request: a function, perhaps wrapped as in `catchErrors(pay)`, or a lambda."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.routes import Lambda, Step
from graphy_resolvers.binding.values import Value
from graphy_resolvers.frameworks.written import follow
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.frameworks.written.lexical import Function

_MAX_WRAPPERS = 6


class Handler(NamedTuple):
    named: Value = v.NOTHING
    inline: Lambda | None = None
    wrappers: tuple[Step, ...] = ()

    @property
    def is_known(self) -> bool:
        return bool(self.named or self.inline)


def handler_of(written: Written | None, depth: int = 0) -> Handler:
    if not written or depth > _MAX_WRAPPERS:
        return Handler()
    if function := Function.written_as(written):
        file, body = function.file, function.body
        if body.key:
            return Handler((v.Function(file.definition(body.key)),))
        return Handler(inline=Lambda(file.unit, body))
    if call := written.as_call():
        return _made_by(call, depth)
    if named := _own_nodes(written.denoted):
        return Handler(_serving_method(written) or named)
    onward = [each for each in follow.sources(written) if each.expression != written.expression]
    if len(onward) == 1 and (found := handler_of(onward[0], depth + 1)).is_known:
        return found
    return Handler(_serving_method(written) or _own_nodes(written.value))


def steps_of(middleware: Iterable[Written]) -> tuple[Step, ...]:
    """A list of middleware counts as its items."""
    found: list[Step] = []
    for written in middleware:
        is_list = written.expression.items is not None or written.keyword == f.SPREAD
        listed = follow.read_items(written) if is_list else [written]
        for each in listed:
            handler = handler_of(each)
            found += [*handler.wrappers, _as_step(each, handler)]
    return tuple([step for step in found if step.target or step.written])


def _as_step(written: Written, handler: Handler) -> Step:
    function = Function.written_as(written)
    if not handler.inline or not function:
        return Step(handler.named, written=handler.inline)
    # A route in another file cannot take over the lambda's rows, so it runs what that calls.
    called = [_own_nodes(call.callee.denoted) for call in function.calls()]
    return Step(v.NOTHING, written=handler.inline, called=v.union(called))


def _made_by(call: WrittenCall, depth: int) -> Handler:
    if call.name == "bind":
        return handler_of(call.receiver, depth + 1)
    maker = _own_nodes(call.callee.denoted)
    for argument in reversed(call.positional):
        inner = handler_of(argument, depth + 1)
        if inner.inline or any(isinstance(atom, v.Function) for atom in inner.named):
            return inner._replace(wrappers=(Step(maker), *inner.wrappers))
    return Handler(_serving_method(call.result) or maker)


def _serving_method(written: Written) -> Value:
    """Of an object that Go takes for a handler."""
    objects = tuple([atom for atom in written.value if isinstance(atom, v.Instance)])
    file = written.file
    return _own_nodes(file.ev.select(file.unit, objects, "ServeHTTP")) if objects else v.NOTHING


def _own_nodes(value: Value) -> Value:
    return tuple(
        [
            atom
            for atom in value
            if isinstance(atom, (v.Function, v.Variable, v.Class))
            if atom.definition.fact.kind and atom.definition.unit.place.origin == OWN
        ]
    )
