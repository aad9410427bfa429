"""`fetch` and its like, axios and its like, and the clients of tests."""

from __future__ import annotations

import re

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.clients import requests
from graphy_resolvers.frameworks.clients.sending import (
    Client,
    Clients,
    Request,
    methods_of,
    request,
)
from graphy_resolvers.frameworks.http.walker import VERBS
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

# They take a URL, and then options with a method.
_FETCHING = frozenset({"fetch", "$fetch", "ofetch", "useFetch", "useLazyFetch"})
_PLAIN = (
    Names("fetch", "Request", "EventSource", "navigator.sendBeacon", "Navigator.sendBeacon")
    | Names.under("node-fetch", "cross-fetch", "isomorphic-fetch", "isomorphic-unfetch")
    | Names.exported("undici", "fetch", "request")
    | Names.exported("swr", "useSWR", "default")
    | Names("swr")
)
_CONFIGURED = (
    Names.under("axios", "ky", "got", "superagent", "ofetch", "openapi-fetch", "redaxios")
    | Names.under("@nuxtjs/axios", "@nestjs/axios", "@hey-api")
    | Names("@angular/common*.HttpClient.*")
)
_IN_PROCESS = Names.under("supertest", "supertest-as-promised") | Names(
    "fastify*.inject", "hono*.request", "chai*.request", "chai-http*"
)
_OF_BROWSERS = Names.under("@playwright/test", "playwright", "playwright-core", "cypress")
_SERVERS = Names.under("hono", "fastify")
_VERBS = {
    **{spelled: verb.upper() for verb in VERBS for spelled in (verb, verb.upper(), f"${verb}")},
    **{f"{verb}Form": verb.upper() for verb in ("post", "put", "patch")},
    "del": "DELETE",
}
_ENDPOINTS = ("query", "mutation", "infiniteQuery")
_VISITING = ("goto", "visit")
_WITH_OPTIONS = ("request", "inject", "$request")
_BASES = ("baseURL", "baseUrl", "prefixUrl")
_OF_CLIENTS = re.compile(r"request|fetch|axios|client|http|api|send|instance", re.IGNORECASE)
_SPELLINGS = frozenset({*_FETCHING, *_VERBS, *_VISITING, *_WITH_OPTIONS, "axios", "useSWR"})


def _request_of(call: WrittenCall) -> Request | None:
    if not call.site.arguments or call.site.edge_type is not f.CALLS:
        return None
    if call.name in _ENDPOINTS and (sent := _of_endpoint(call)):
        return sent
    is_own = bool(follow.own_functions(call))
    if call.name in _FETCHING and not is_own:
        return _fetched(call, _client_of(call) or Client.PLAIN)
    if _is_plain(call) and call.name not in _VERBS:
        is_beacon = call.name == "sendBeacon"
        return _fetched(call, Client.PLAIN, default="POST" if is_beacon else "GET")
    is_spelled = call.name in _SPELLINGS
    client = _client_of(call) if is_spelled or not call.site.callee else None
    if client is Client.BROWSER:
        return _of_browser(call)
    if call.name in _VERBS and client:
        return _with_base(call, _by_verb(call, client))
    is_making = call.name in ("create", "extend", "createClient") or call.is_of(_IN_PROCESS)
    if client in (Client.CONFIGURED, Client.IN_PROCESS) and (is_spelled or not is_making):
        return _with_base(call, _fetched(call, client) if _gives_url(call, client) else None)
    return _described(call)


def _is_plain(call: WrittenCall) -> bool:
    """A runtime's declaration file may declare the global `Request` again."""
    if call.name != "Request" or call.site.callee:
        return call.is_of(_PLAIN)
    named = [e for e in call.callee.denoted if isinstance(e, (v.Variable, v.Class))]
    return call.is_of(_PLAIN) or any(each.definition.unit.key.endswith(".d.ts") for each in named)


def _of_endpoint(call: WrittenCall) -> Request | None:
    """Of RTK Query: `build.query({query: (id) => ({url, method})})`, inside `endpoints`."""
    if "endpoints" not in call.site.owner:
        return None
    queries = [
        each for one in follow.entries(call.argument(0), "query") for each in follow.functions(one)
    ]
    returned = [each for query in queries for each in query.returned()]
    urls = [[*follow.entries(each, "url"), each][0] for each in returned]
    options = [each for each in returned if follow.entries(each, "url")]
    methods = _methods_in(options[0], "GET") if options else ["GET"]
    written = [
        url.replace(strings.PASSED, HOLE) for each in urls for url in strings.with_marks(each)
    ]
    return Request(methods, written, Client.CONFIGURED) if written else None


def _gives_url(call: WrittenCall, client: Client) -> bool:
    """`request(app)` only makes a client, and `isAxiosError(error)` sends nothing."""
    first = call.positional[0] if call.positional else None
    if not first or follow.entries(first, "url"):
        return first is not None
    is_instance = bool(follow.makers(call.callee)) and client is Client.CONFIGURED
    is_named = call.name in ("axios", "ky", "got") or (
        call.name in _WITH_OPTIONS and call.site.callee
    )
    return bool(is_instance or is_named or first.expression.string)


def _client_of(call: WrittenCall, depth: int = 0) -> Client | None:
    """By the library that the callee is of, or that made its object. None for any other's."""
    for names, client in (
        (_IN_PROCESS, Client.IN_PROCESS),
        (_OF_BROWSERS, Client.BROWSER),
        (_CONFIGURED, Client.CONFIGURED),
    ):
        if call.is_of(names):
            return client
    if any(isinstance(atom, v.External) for atom in call.callee.value) or depth > 8:
        return None
    subject = call.receiver or call.callee
    for maker in follow.makers(subject):
        if maker.is_of(_SERVERS):
            return Client.IN_PROCESS if call.name in _WITH_OPTIONS else None
        found = _client_of(maker, depth + 1) if maker.key != call.key else None
        if found not in (None, Client.PRESUMED):
            return found
        if found is None and maker.identity.names and not _is_hook(maker):
            return None
    if call.file.unit.place.is_test and subject.expression.name in ("cy", "page", "request"):
        return Client.BROWSER  # a runner gives them to the test
    return Client.PRESUMED if call.receiver and _is_open(call) else None


def _is_hook(call: WrittenCall) -> bool:
    """As `useContext()` and `inject(token)`, which may give anything."""
    return call.name.startswith("use") or call.name in ("inject", "getContext")


def _is_open(call: WrittenCall) -> bool:
    """Whether no library is known to have the callee. The repo's own is looked into."""
    named = [each.definition for each in call.callee.value if isinstance(each, v.Function)]
    return all(each.unit.place.origin == OWN for each in named)


def _by_verb(call: WrittenCall, client: Client) -> Request | None:
    """What takes a function beside the path more likely serves that path."""
    takes_function = any(each.expression.form is f.Form.FUNCTION for each in call.positional)
    if takes_function and client is Client.PRESUMED:
        return None
    sent = request(_VERBS[call.name], _url_of(call), client)
    is_described = any(each.keyword == "url" for each in call.site.arguments[0].items or ())
    return sent and sent._replace(is_described=is_described)


def _url_of(call: WrittenCall) -> Written | None:
    first = call.argument(0)
    is_string = first is not None and first.expression.string is not None
    return first if is_string else [*follow.entries(first, "url"), first][0]


def _fetched(call: WrittenCall, client: Client, default: str = "GET") -> Request | None:
    url = _url_of(call)
    if not url or any(map(_is_plain, follow.makers(url))):
        return None  # `new Request(url)` has the edge
    if len(call.positional) > 1 and url.expression.text in _VERBS:  # the method comes first
        return request(_VERBS[url.expression.text], call.argument(1), client)
    options = call.argument(0) if follow.entries(call.argument(0), "url") else call.argument(1)
    return Request(_methods_in(options, default), strings.with_marks(url), client)


def _methods_in(options: Written | None, default: str) -> list[str]:
    items = follow.items(options)
    given = [e.written for e in items if not e.is_unread and e.written.keyword == "method"]
    if given:
        return list(dict.fromkeys(m for each in given for m in methods_of(each, default)))
    return [ANY_METHOD] if any(each.is_unread for each in items) else [default]


def _of_browser(call: WrittenCall) -> Request | None:
    if call.name in _VISITING:
        return request("GET", _url_of(call), Client.BROWSER)
    if call.name in _VERBS and call.receiver and call.receiver.expression.name.endswith("request"):
        return request(_VERBS[call.name], _url_of(call), Client.BROWSER)
    return _fetched(call, Client.BROWSER) if call.name in ("request", "fetch") else None


def _with_base(call: WrittenCall, sent: Request | None) -> Request | None:
    """As `axios.create({baseURL})` gives one."""
    makers = follow.makers(call.receiver or call.callee) if sent else []
    given = [each for maker in makers for each in follow.entries(maker.argument(0), *_BASES)]
    if not sent or not given:
        return sent
    bases = [base.rstrip("/") for each in given for base in strings.with_holes(each)]
    whole = [url for url in sent.urls if "://" in url]
    urls = [f"{base}/{url.lstrip('/')}" for base in bases for url in sent.urls if url not in whole]
    return sent._replace(urls=[*whole, *urls])


def _described(call: WrittenCall) -> Request | None:
    """As generated clients write `request(settings, {method: "GET", url: "/orders/{id}"})`."""
    if not _OF_CLIENTS.search(call.name):
        return None
    for argument in call.positional:
        entries = {each.keyword: argument.inner(each) for each in argument.expression.items or ()}
        url = entries.get("url") or entries.get("path")
        if url and "method" in entries and "handler" not in entries:
            methods, urls = methods_of(entries["method"]), strings.with_marks(url)
            return Request(methods, urls, Client.PRESUMED, is_described=True)
    return None


RULES = requests.rules_of(Clients(_SPELLINGS, _request_of))
