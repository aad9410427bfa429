"""`emitter.emit("order.paid")` calls each `@OnEvent("order.paid")`, and a bus its handlers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_resolvers.binding.rule_call import Call
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.values import Function, Instance
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.nest_container import NAME, tokens
from graphy_resolvers.frameworks.wiring.listeners import Listener, Listeners, add_call
from graphy_resolvers.frameworks.written import follow
from graphy_resolvers.frameworks.written.code import WrittenCall, calls_named
from graphy_resolvers.plugins.names import Names

_EMITTER = ("EventEmitter2.emit", "EventEmitter2.emitAsync")
EMITTING = Names.exported("@nestjs/event-emitter", *_EMITTER) | Names.exported(
    "eventemitter2", *_EMITTER
)
DISPATCHING = Names.exported(
    "@nestjs/cqrs",
    "CommandBus.execute",
    "QueryBus.execute",
    "EventBus.publish",
    "AggregateRoot.apply",
)
_ON_EVENT = Names.exported("@nestjs/event-emitter", "OnEvent")
_HANDLING = {"CommandHandler": "execute", "QueryHandler": "execute", "EventsHandler": "handle"}
_HANDLERS = Names.exported("@nestjs/cqrs", *_HANDLING)
_WILDCARDS = {r"\*\*": ".*", r"\*": "[^.]*"}


class _Subscription(NamedTuple):
    event: str
    method: Def


def add_for_emit(call: Call) -> None:
    """Wildcards work only if the module is told so."""
    subscriptions: list[_Subscription] = call.file.shared(_subscriptions, [])
    emitted = tokens.of(WrittenCall.of(call).argument(0))
    for event, method in subscriptions:
        if event in emitted:
            add_call(call.file, call.site, method, is_sure=len(emitted) == 1)
        elif "*" in event and any(re.fullmatch(_as_regex(event), each) for each in emitted):
            add_call(call.file, call.site, method, is_sure=False)


def _as_regex(pattern: str) -> str:
    return re.sub(r"(\\\*){1,2}", lambda stars: _WILDCARDS[stars[0]], re.escape(pattern))


def _decorators(file: SourceFile, last_names: list[str], names: Names) -> Iterator[WrittenCall]:
    for source in file.importers_of(NAME, with_tests=False):
        found = calls_named(source, [f"@{name}" for name in last_names])
        yield from (call for call in found if call.is_of(names))


def _subscriptions(file: SourceFile) -> list[_Subscription]:
    return [
        _Subscription(event, call.file.definition(call.site.owner))
        for call in _decorators(file, ["OnEvent"], _ON_EVENT)
        for given in call.positional[:1]
        for written in follow.read_items(given) or [given]
        for event in tokens.of(written)
    ]


def add_for_bus(call: Call) -> None:
    file = call.file
    if message := call.argument(0):
        file.shared(_handlers, Listeners()).add_calls(
            file, call.site, file.value(message), bases_listen=False, is_sure=True
        )


def _handlers(file: SourceFile) -> Listeners:
    found = []
    for call in _decorators(file, [*_HANDLING], _HANDLERS):
        handler = Instance(call.file.definition(call.site.owner))
        for method in file.ev.member((handler,), _HANDLING[call.name]):
            if isinstance(method, Function):
                messages = [atom for given in call.positional for atom in given.value]
                found += [Listener(method.definition, each) for each in messages]
    return Listeners(file.ev, found)
