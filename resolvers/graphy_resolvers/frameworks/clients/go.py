"""The client of `net/http`, and the requests of `httptest`."""

from __future__ import annotations

from graphy_resolvers.frameworks.clients import requests
from graphy_resolvers.frameworks.clients.sending import (
    Client,
    Clients,
    Request,
    methods_of,
    request,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import WrittenCall, index_of
from graphy_resolvers.frameworks.written.lexical import Function
from graphy_resolvers.plugins.names import Names

_METHODS = {"Get": "GET", "Head": "HEAD", "Post": "POST", "PostForm": "POST"}
_SENDING = Names.within("net/http", *_METHODS, *(f"Client.{name}" for name in _METHODS))
_ROUTING = ("ServeHTTP", "Do", "RoundTrip", "Test")
_MAKING = {"NewRequest": 0, "NewRequestWithContext": 1}  # by name, where the method stands
_OF_TESTS = Names.within("net/http/httptest", *_MAKING)
_REQUESTS = Names.within("net/http", *_MAKING) | _OF_TESTS


def _request_of(call: WrittenCall) -> Request | None:
    if call.name in _METHODS and call.is_of(_SENDING):
        return request(_METHODS[call.name], call.argument(0), Client.PLAIN)
    if call.name not in _MAKING or not call.is_of(_REQUESTS):
        return None
    if call.file.unit.place.is_test and not _may_be_sent(call):
        return None
    first = _MAKING[call.name]
    urls = strings.with_marks(call.argument(first + 1))
    # A request with no host can only be handed to a handler.
    is_in_process = call.is_of(_OF_TESTS) or all(url.startswith("/") for url in urls)
    client = Client.IN_PROCESS if is_in_process and call.file.unit.place.is_test else Client.PLAIN
    return Request(methods_of(call.argument(first)), urls, client)


def _may_be_sent(making: WrittenCall) -> bool:
    """A test may hand its request straight to a handler, and then no route is involved."""
    index = index_of(making.file, making.scope)
    body = index.body_at(*making.position)
    if not body or index.assignments.get((body.scope, "")):  # it may return the request
        return True
    calls = Function(making.file, making.scope, body).calls()
    later = [each for each in calls if each.site.line >= making.site.line]
    helpers = [function for each in later for function in follow.own_functions(each)]
    return any(each.name in _ROUTING for each in later) or any(
        making.file.ev.uses(each.unit, _ROUTING) for each in helpers if each.unit.place.is_test
    )


RULES = requests.rules_of(Clients(frozenset({*_METHODS, *_MAKING}), _request_of))
