"""MockMvc, Spring's clients, Feign, REST Assured, OkHttp and the JDK's own."""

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
from graphy_resolvers.frameworks.http import marking
from graphy_resolvers.frameworks.http.walker import VERBS
from graphy_resolvers.frameworks.spring_mvc import routes as mvc
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits.url_patterns import HOLE, joined
from graphy_resolvers.plugins.names import Names

_VERBS = {verb: verb.upper() for verb in VERBS}
_MOCK_PACKAGE = "org.springframework.test.web.servlet.request"
_MOCK_MVC = Names.within(f"{_MOCK_PACKAGE}.MockMvcRequestBuilders", *VERBS, "multipart", "request")
_OF_TEMPLATE = {
    **{f"{verb}For{what}": verb.upper() for verb in VERBS for what in ("Object", "Entity")},
    "postForLocation": "POST",
    "headForHeaders": "HEAD",
    "put": "PUT",
    "delete": "DELETE",
}
_TEMPLATES = Names("org.springframework.*RestTemplate.*", "org.springframework.*.RestOperations.*")
_FLUENT = Names("org.springframework.*.WebClient*", "org.springframework.*.RestClient*")
_IN_PROCESS = Names.under("io.restassured") | Names(
    "org.springframework.*Test*", "*.MockMvcTester*"
)
_BUILDERS = Names("java.net.http.HttpRequest*", "okhttp3.Request*")
_FEIGN = Names("org.springframework.cloud.openfeign.FeignClient")
_EXCHANGES = {f"{verb.title()}Exchange": verb.upper() for verb in VERBS[:5]}
_OF_EXCHANGES = Names.under("org.springframework.web.service.annotation")
_SPELLINGS = frozenset(
    {*_VERBS, *_OF_TEMPLATE, "exchange", "multipart", "request", "uri", "url", "newBuilder"}
)


def _request_of(call: WrittenCall) -> Request | None:
    if call.site.edge_type is f.DECORATES:
        return _declared(call)
    if call.name not in _SPELLINGS or not call.site.arguments:
        return None
    if marking.is_of(call, _MOCK_MVC, _MOCK_PACKAGE):
        return _of_mock_mvc(call)
    chain = [call, *call.earlier_steps()]
    is_in_process = any(each.is_of(_IN_PROCESS) for each in chain)
    client = Client.IN_PROCESS if is_in_process else Client.CONFIGURED
    if call.is_of(_TEMPLATES) and call.name in (*_OF_TEMPLATE, "exchange"):
        methods = [_OF_TEMPLATE[call.name]] if call.name in _OF_TEMPLATE else None
        return Request(methods or methods_of(call.argument(1)), _urls(call), client)
    if call.name in ("uri", "url", "newBuilder") and any(e.is_of(_BUILDERS) for e in chain):
        return Request(_methods_in([*chain, *call.later_steps()]), _urls(call), Client.PLAIN)
    if call.name == "uri" and (is_in_process or any(each.is_of(_FLUENT) for each in chain)):
        return Request(_methods_in(chain), _urls(call), client)
    if call.name in _VERBS and is_in_process and call.site.arguments[0].string:
        return Request([_VERBS[call.name]], _urls(call), client)
    return None


def _urls(call: WrittenCall) -> list[str]:
    return strings.with_marks(call.argument(0))


def _of_mock_mvc(call: WrittenCall) -> Request | None:
    first, second = call.argument(0), call.argument(1)
    has_method = first is not None and "Method" in first.expression.name
    if call.name == "request" or has_method:
        return Request(methods_of(first), strings.with_marks(second), Client.IN_PROCESS)
    return request(_VERBS.get(call.name, "POST"), first, Client.IN_PROCESS)


def _methods_in(chain: list[WrittenCall]) -> list[str]:
    for step in chain:
        if step.name.lower() in _VERBS:
            return [step.name.upper()]
        if step.name == "method":
            return methods_of(step.argument(0))
    return ["GET"]


def _declared(mark: WrittenCall) -> Request | None:
    """A method of an interface, whose framework writes the code that sends it."""
    if not mark.name.endswith(("Mapping", "Exchange")):
        return None
    file, method = mark.file, mark.file.definition(mark.site.owner)
    cls = file.ev.parent(method)
    if not cls or method.fact.sort != f.FUNCTION:
        return None
    of_class = marking.marks_of(file, cls)
    if mark.name in _EXCHANGES and mark.is_of(_OF_EXCHANGES):
        bases = [each.argument(0, "value", "url") for each in of_class if each.is_of(_OF_EXCHANGES)]
        path = strings.first(mark.argument(0, "value", "url"))
        url = joined(strings.first(bases[0]) if bases else "", path)
        return Request([_EXCHANGES[mark.name]], [url], Client.CONFIGURED)
    feign = next((each for each in of_class if each.is_of(_FEIGN)), None)
    if not feign or all(each.site is not mark.site for each in mvc.mappings_of(file, method)):
        return None
    host = strings.first(feign.argument(None, "url"))
    base = (HOLE if "${" in host else host.rstrip("/")) + joined(
        "", strings.first(feign.argument(None, "path"))
    )
    urls = [base.rstrip("/") + joined("", path) for path in mvc.paths_of(mark)]
    return Request(mvc.methods_of(mark), urls, Client.CONFIGURED)


RULES = requests.rules_of(Clients(_SPELLINGS, _request_of))
