"""Recognises a call that sends a request, and reads its method and URL."""

from __future__ import annotations

from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.reasons import BUILTIN, STDLIB
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.web import url_names
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, index_of
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

NAME_MARK = "\x02"  # stands before and after a route's name, where that gives the path

_TEST_CLIENTS = (
    Names.exported("django", "test.Client", "test.AsyncClient", "test.client.*Client")
    | Names.exported("rest_framework", "APIClient")
    | Names.exported("flask", "FlaskClient")
    | Names.exported("quart", "QuartClient")
    | Names.exported("werkzeug", "Client")
    | Names.exported("starlette", "TestClient")
    | Names.exported("fastapi", "TestClient")
    | Names.exported("webtest", "TestApp")
)
_HTTP_CLIENTS = Names.exported("httpx", "Client", "AsyncClient") | Names.exported(
    "requests", "Session"
)
_HTTP_FUNCTIONS = Names.under("httpx", "requests")
_VERBS = {
    verb.lower(): verb for verb in ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
}
_VERBS |= {"trace": "TRACE", "websocket_connect": "WEBSOCKET"}
_TAKING_METHOD = ("request", "generic", "stream")
SPELLINGS = frozenset({*_VERBS, *_TAKING_METHOD, "open", "assertRedirects"})
_FOLLOWING = ("follow", "follow_redirects")
_ALWAYS_FOLLOWING = Names.exported("starlette", "TestClient") | Names.exported(
    "fastapi", "TestClient"
)


class Request(NamedTuple):
    methods: list[str]
    urls: list[str]  # with marks
    is_sure: bool  # that it is a request to this repo, and that the client leaves its URL alone
    is_of_test: bool  # so that it can only be meant for the repo's own routes
    follows_redirects: bool = False
    is_over_network: bool = False
    is_presumed: bool = False  # its callee is not known


def request_of(call: WrittenCall) -> Request | None:
    if call.name not in SPELLINGS:
        return None
    if call.name == "assertRedirects":
        return _redirect_target(call)
    file, client = call.file, call.receiver_value
    is_in_test = file.unit.place.is_test
    if classes.is_among(file, client, _TEST_CLIENTS):
        is_plain = not _changes_urls(call) and not any(isinstance(a, v.Unknown) for a in client)
        return _read(call, client, is_sure=is_plain, is_of_test=True)
    is_function = _is_module(client) and call.is_of(_HTTP_FUNCTIONS)
    if is_function or classes.is_among(file, client, _HTTP_CLIENTS):
        is_sure = is_in_test and _is_given_app(call.receiver)
        return _read(call, client, is_sure, is_of_test=is_in_test)._replace(
            is_over_network=not is_sure
        )
    if is_in_test and call.name != "open" and _is_unknown(call):
        request = _read(call, client, is_sure=False, is_of_test=True)
        if any(url.startswith(("/", NAME_MARK)) for url in request.urls):
            return request
    elif call.name in _VERBS and _has_path(call) and _is_unknown(call) and _is_of_no_server(call):
        request = _read(call, client, is_sure=False, is_of_test=False)
        return request._replace(is_presumed=True) if call.receiver else None
    return None


def _has_path(call: WrittenCall) -> bool:
    shape = call.site.arguments[0].string if call.site.arguments else None
    is_call = call.site.edge_type is f.CALLS
    return is_call and shape is not None and "".join(shape.parts).startswith("/")


def is_of_chosen_method(call: WrittenCall) -> bool:
    """As `getattr(client, verb)` is, and a call of `send` after `send = client.put`."""
    if call.name == "getattr":
        return _is_test_client(call.argument(0))
    if "." in call.site.text:
        return False
    is_local = (call.scope, call.name) in index_of(call.file, call.scope).assignments
    given = follow.first_step(call.callee) if is_local else []
    methods = [each for one in given for each in follow.sources(one)]
    return any(
        each.expression.name.rpartition(".")[2] in SPELLINGS and _is_test_client(each.base)
        for each in methods
    )


def urls_in(written: Written) -> list[str]:
    """Those of its strings that look like the repo's own URLs."""
    found = strings.with_marks(written, _by_name)
    return [each for each in found if each.startswith(("/", NAME_MARK))]


def _is_test_client(written: Written | None) -> bool:
    return written is not None and classes.is_among(written.file, written.value, _TEST_CLIENTS)


def _is_module(value: v.Value) -> bool:
    """Or nothing at all, where the function is imported by itself."""
    return all(
        isinstance(atom, v.ModuleValue)
        or (isinstance(atom, v.External) and "." not in atom.literal)
        for atom in value
    )


def _changes_urls(call: WrittenCall) -> bool:
    """A client of the repo's may, if it overrides a method through which requests go."""
    return any(
        classes.own_member(call.file, cls, name)
        for cls in classes.in_value(call.receiver_value)
        for name in (call.name, "open", *_TAKING_METHOD)
    )


def _is_unknown(call: WrittenCall) -> bool:
    callee = call.callee.value
    return not any(isinstance(atom, (v.Function, v.Class)) for atom in callee) and not any(
        isinstance(atom, v.External) and atom.reason in (STDLIB, BUILTIN) for atom in callee
    )


def _is_of_no_server(call: WrittenCall) -> bool:
    """A router's `get` takes a path too, and so does that of a library which mocks servers."""
    names = call.identity.names
    return all(name.startswith(("aiohttp.Client", "aiohttp.client", "locust")) for name in names)


def _is_given_app(receiver: Written | None) -> bool:
    return any(each.argument(None, "app", "transport") for each in follow.makers(receiver))


def _redirect_target(call: WrittenCall) -> Request | None:
    """Django's assertion fetches the page that the response leads to."""
    if call.is_given("fetch_redirect_response", "False") or not call.file.unit.place.is_test:
        return None
    urls = strings.with_marks(call.argument(1, "expected_url"), _by_name)
    return Request(["GET"], urls, is_sure=False, is_of_test=True)


def _read(call: WrittenCall, client: v.Value, is_sure: bool, is_of_test: bool) -> Request:
    takes_method = call.name in _TAKING_METHOD
    methods = [_VERBS.get(call.name, "GET")]
    if method := call.argument(0 if takes_method else None, "method"):
        methods = [each.upper() for each in strings.with_holes(method)]
    methods = [ANY_METHOD] if any(HOLE in each for each in methods) else methods
    urls = strings.with_marks(call.argument(1 if takes_method else 0, "path", "url"), _by_name)
    if base := _base_path(call.receiver):
        urls = [url if "://" in url else f"{base}/{url.lstrip('/')}" for url in urls]
    given = [each for each in call.site.arguments if each.keyword in _FOLLOWING]
    follows = any(each.constant != "False" for each in given) or (
        not given and classes.is_among(call.file, client, _ALWAYS_FOLLOWING)
    )
    return Request(methods, urls, is_sure, is_of_test, follows)


def _base_path(client: Written | None) -> str:
    """The `/api` of `Client(base_url="http://test/api")`."""
    for made in follow.makers(client):
        if base_url := made.argument(None, "base_url"):
            _, is_whole, rest = strings.first(base_url).partition("://")
            return rest[len(rest.partition("/")[0]) :].rstrip("/") if is_whole else HOLE
    return ""


def _by_name(call: WrittenCall) -> list[str] | None:
    name = url_names.name_given_to(call)
    if not name:
        return None
    return [f"{NAME_MARK}{each}{NAME_MARK}" for each in strings.with_marks(name)]
