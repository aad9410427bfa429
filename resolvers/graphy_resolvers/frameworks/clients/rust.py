"""reqwest, and the requests that the tests of axum and actix-web build."""

from __future__ import annotations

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

_REQWEST = Names.under("reqwest")
_BUILDERS = Names("axum*.Request.*", "http*.Request.*", "hyper*.Request.*", "actix*.TestRequest.*")


def _request_of(call: WrittenCall) -> Request | None:
    if call.name not in (*VERBS, "uri") or not call.site.arguments:
        return None
    if call.name in VERBS and call.is_of(_REQWEST):
        return request(call.name.upper(), call.argument(0), Client.PLAIN)
    chain = [call, *call.earlier_steps(), *call.later_steps()]
    if not any(each.is_of(_BUILDERS) for each in chain):
        is_unknown = call.name in VERBS and call.identity.is_unknown and call.receiver
        return request(call.name.upper(), call.argument(0), Client.PRESUMED) if is_unknown else None
    named = [[step.name.upper()] for step in chain if step.name in VERBS]
    given = [methods_of(step.argument(0)) for step in chain if step.name == "method"]
    urls = strings.with_marks(call.argument(0))
    client = Client.PLAIN if "://" in urls[0] else Client.IN_PROCESS
    return Request([*named, *given, ["GET"]][0], urls, client)


RULES = requests.rules_of(Clients(frozenset({*VERBS, "uri"}), _request_of))
