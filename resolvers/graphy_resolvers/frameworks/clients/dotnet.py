"""`HttpClient`, and the interfaces that Refit implements."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.frameworks.clients import requests
from graphy_resolvers.frameworks.clients.sending import (
    Client,
    Clients,
    Request,
    methods_of,
    request,
)
from graphy_resolvers.frameworks.http.walker import VERBS
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.plugins.names import Names

_METHODS = {
    **{f"Get{what}Async": "GET" for what in ("", "String", "Stream", "ByteArray", "FromJson")},
    **{
        f"{verb}{what}Async": verb.upper()
        for verb in ("Post", "Put", "Patch")
        for what in ("", "AsJson")
    },
    **dict.fromkeys(("DeleteAsync", "DeleteFromJsonAsync"), "DELETE"),
}
_CLIENTS = Names("System.Net.Http.*")
_MESSAGES = Names("System.Net.Http.HttpRequestMessage")
_REFIT = Names("Refit.*")


def _request_of(call: WrittenCall) -> Request | None:
    client = Client.IN_PROCESS if call.file.unit.place.is_test else Client.CONFIGURED
    url = call.argument(0, "requestUri")
    if call.site.edge_type is f.DECORATES:
        is_declared = call.name.lower() in VERBS and call.is_of(_REFIT)
        return request(call.name.upper(), url, Client.CONFIGURED) if is_declared else None
    if call.name == "HttpRequestMessage" and call.is_of(_MESSAGES) and call.site.arguments:
        return Request(methods_of(call.argument(0)), strings.with_marks(call.argument(1)), client)
    if call.name not in _METHODS:
        return None
    if call.is_of(_CLIENTS):
        return request(_METHODS[call.name], url, client)
    is_unknown = call.identity.is_unknown and not call.identity.names
    return request(_METHODS[call.name], url, Client.PRESUMED) if is_unknown else None


RULES = requests.rules_of(Clients(frozenset({*_METHODS, "HttpRequestMessage"}), _request_of))
