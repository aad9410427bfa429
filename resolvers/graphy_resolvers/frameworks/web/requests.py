"""Edges from code that sends a request to the routes that may answer it.

A helper such as `def get(self, url): return self.client.get(url)` reaches no route by itself. Each
call of it gets the edge, with the URL that it passes.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from graphy_resolvers.binding import reasons
from graphy_resolvers.binding.edge_rules import REQUEST
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.clients import destinations, sending
from graphy_resolvers.frameworks.clients.requests import add_rows
from graphy_resolvers.frameworks.web import clients, table, url_names
from graphy_resolvers.frameworks.web.clients import NAME_MARK, Request
from graphy_resolvers.frameworks.written import classes, follow
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, all_calls, calls_in
from graphy_resolvers.frameworks.written.strings import PASSED
from graphy_resolvers.kits.url_matching import Reached
from graphy_resolvers.kits.url_patterns import HOLE

_WITH_HOST = re.compile(r"[a-z]+://(?P<host>[^/?#]*)(?P<path>.*)", re.DOTALL)
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|0\.0\.0\.0|test|testserver|\0)(:.*)?")
_NAMED = re.compile(f"{NAME_MARK}([^{NAME_MARK}]*){NAME_MARK}(.*)", re.DOTALL)
_ELSEWHERE = Reached([], is_complete=True)


class _Outcome(NamedTuple):
    routes: dict[str, bool]  # by id, whether each is surely reached
    unmatched: list[str]  # the URLs that may reach others
    awaits_caller: bool  # its URL is a parameter
    remote: tuple[sending.Request, destinations.Outcome] | None = None  # in place of those


def add_requests(file: BoundFile) -> None:
    for call in all_calls(file):
        if request := clients.request_of(call):
            _add(file, call, request, _outcome(file, request))
        elif _may_be_of_helper(call):
            for inner in follow.calls_within(call):
                _add_through_helper(file, call, inner)
        elif file.unit.place.is_test and clients.is_of_chosen_method(call):
            file.add_label(call.site.owner, reasons.UNKNOWN_ROUTE, call.site, call.site.text)
    if file.unit.place.is_test:
        for cls in classes.defined_in(file):
            _add_overriding_urls(file, cls)


def add_requests_of_client(file: BoundFile) -> None:
    """In a repo that has no Python server, and so only calls those of others."""
    if not file.uses_framework("web") and file.ev.has_routes():
        add_requests(file)


def _add_overriding_urls(file: BoundFile, cls: Def) -> None:
    """Inherited tests request `self.url`, and this class may give that another value."""
    inherited = [base for base in classes.own_lineage(file, cls)[1:] if base.unit.place.is_test]
    names = {name for base in inherited for name in classes.written_in(file, base)}
    if not any(name.startswith("test") for name in names):
        return
    for name, member in classes.written_in(file, cls).items():
        span = file.span(member.key)
        if name in names and span and span.value:
            for url in clients.urls_in(Written.of_variable(file, member)):
                request = Request([ANY_METHOD], [url], is_sure=False, is_of_test=True)
                for id in _outcome(file, request).routes:
                    file.add_edge(member.key, id, span.value, rule=REQUEST, is_sure=False)


def _add_through_helper(file: BoundFile, call: WrittenCall, inner: WrittenCall) -> None:
    alone = clients.request_of(inner._replace(caller=None))
    if alone and _outcome(inner.file, alone).awaits_caller:
        request = clients.request_of(inner) or alone
        _add(file, call, request, _outcome(file, request))


def _add(file: BoundFile, call: WrittenCall, request: Request, outcome: _Outcome) -> None:
    if outcome.remote:
        return add_rows(file, call, *outcome.remote)
    owner, site = call.site.owner, call.site
    for id, is_sure in outcome.routes.items():
        file.add_edge(owner, id, site, rule=REQUEST, text=site.text, is_sure=is_sure)
    if not request.is_of_test:
        return
    if outcome.awaits_caller and file.unit.place.is_test:
        file.add_label(owner, reasons.PASSED_URL, site, site.text)
    elif outcome.unmatched or outcome.awaits_caller:
        url = re.sub(f"[{HOLE}{PASSED}]+", "…", "".join(outcome.unmatched[:1]) or HOLE)
        text = f"{request.methods[0]} {url.replace(NAME_MARK, '')}"
        file.add_label(owner, reasons.UNKNOWN_ROUTE, site, text)
    if request.follows_redirects:
        file.add_label(owner, reasons.REDIRECT, site, site.text)


def _may_be_of_helper(call: WrittenCall) -> bool:
    """A helper in product code is looked into only if it is given a path."""
    has_path = any(e.string and e.string.parts[0].startswith("/") for e in call.site.arguments)
    if not has_path and not call.file.unit.place.is_test:
        return False
    return any(
        _passes_url(call.file, function)
        for function in follow.own_functions(call)
        if has_path or function.unit.place.is_test
    )


def _passes_url(asker: SourceFile, function: Def) -> bool:
    home = SourceFile(asker.ev, function.unit)
    return home.remembered((_passes_url, function), False, _has_passed_url, home, function)


def _has_passed_url(home: SourceFile, function: Def) -> bool:
    for call in calls_in(home, function.key):
        request = clients.request_of(call)
        if request and _outcome(home, request).awaits_caller:
            return True
        if not request and _may_be_of_helper(call):
            return True
    return False


def _outcome(file: SourceFile, request: Request) -> _Outcome:
    """A test's request is for the repo's own routes first. Any other may be for any service."""
    is_named = any(NAME_MARK in url for url in request.urls)
    near = _among_own_routes(file, request) if request.is_of_test or is_named else None
    if near and (near.routes or near.awaits_caller or is_named or not request.is_over_network):
        return near
    client = sending.Client.PRESUMED if request.is_presumed else sending.Client.CONFIGURED
    sent = sending.Request(request.methods, request.urls, client)
    found = destinations.outcome(file, sent)
    if near and not found.routes:
        return near
    return _Outcome(found.routes, [], found.awaits_caller, remote=(sent, found))


def _among_own_routes(file: SourceFile, request: Request) -> _Outcome:
    routes: dict[str, bool] = {}
    unmatched = []
    is_one_request = request.is_sure and len(request.urls) == len(request.methods) == 1
    for url in request.urls:
        for method in request.methods:
            found = _reached(file, request, method, url.replace(PASSED, HOLE))
            if _awaits_caller(url, found):
                return _Outcome({}, [], awaits_caller=True)
            routes |= {route.id: is_one_request and found.is_sure for route in found.routes}
            if not found.is_complete:
                unmatched.append(url)
    return _Outcome(routes, unmatched, awaits_caller=False)


def _awaits_caller(url: str, found: Reached) -> bool:
    """A parameter at the end may as well be a query, unless a slash stands before it."""
    path = _without_query(url)
    if PASSED not in path:
        return False
    return not found.is_sure or (path.endswith(PASSED) and not path.endswith(f"/{PASSED}"))


def _without_query(url: str) -> str:
    return re.split(r"[?#]", url, maxsplit=1)[0]


def _reached(file: SourceFile, request: Request, method: str, url: str) -> Reached:
    if by_name := _NAMED.search(url):
        return _by_name(file, method, by_name[1], rest=_without_query(by_name[2]))
    if with_host := _WITH_HOST.match(url):
        if not (_OWN_HOST.fullmatch(with_host["host"]) or (request.is_sure and request.is_of_test)):
            return _ELSEWHERE
        url = with_host["path"] or "/"
    path = re.sub(f"{HOLE}+", HOLE, _without_query(url))
    if not path.startswith(("/", HOLE)):
        path = f"/{path}"
    found = _by_path(file, method, path)
    if path.endswith(HOLE) and not found.is_complete and path.rstrip(HOLE):
        without = _by_path(file, method, path.rstrip(HOLE))  # the hole may be a query
        found = Reached(
            [*found.routes, *without.routes], False, without.is_complete and not found.routes
        )
    if not found.routes and not request.is_sure and request.is_of_test:
        return _by_path(file, method, HOLE + path)  # a client of the repo's may add a prefix
    return found


def _by_path(file: SourceFile, method: str, path: str) -> Reached:
    local = table.of_test(file).reached(method, path)
    if local.is_complete:
        return local
    found = table.of_repo(file).reached(method, path)
    return found._replace(routes=[*local.routes, *found.routes])


def _by_name(file: SourceFile, method: str, name: str, rest: str) -> Reached:
    found = url_names.named(file, name)
    if not found.routes and name.startswith("admin:"):
        return _by_name(file, method, "admin:index", rest="")
    taking = [r for r in found.routes if ANY_METHOD in (method, r.method) or r.method == method]
    if rest.strip(HOLE) or not taking:
        return Reached(found.routes, is_complete=bool(found.routes) and not rest.strip(HOLE))
    return found._replace(routes=taking, is_sure=found.is_sure and len(taking) == 1)
