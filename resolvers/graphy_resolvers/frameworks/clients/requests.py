"""Edges from code that sends a request to the routes that may answer it.

A wrapper such as `const get = (path) => fetch("/api" + path)` reaches no route by itself. Each call
of it gets the edge, with the URL that it passes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import reasons, rulebook
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import REQUEST
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.roles import VENDORED
from graphy_resolvers.binding.rule_file import BoundFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.frameworks.clients import destinations
from graphy_resolvers.frameworks.clients.destinations import Outcome
from graphy_resolvers.frameworks.clients.sending import Client, Clients, Request
from graphy_resolvers.frameworks.http import marking
from graphy_resolvers.frameworks.written import follow
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, all_calls
from graphy_resolvers.frameworks.written.lexical import Function
from graphy_resolvers.frameworks.written.strings import PASSED
from graphy_resolvers.kits.url_patterns import HOLE

_MAX_WRAPPERS = 6
_MOST_REQUESTS = 40
# A function with such a parameter is worth a look, whatever it calls.
_OF_URL = re.compile(r"ur[il]|path|endpoint|route", re.IGNORECASE)


class _OpenSite(NamedTuple):
    """A call whose request depends on what its function is passed."""

    site: f.Site
    routes: set[str]  # those that it reaches whatever that is


def rules_of(clients: Clients) -> Rules:
    return Rules(files=(_Finder(clients).add_requests,))


class _Finder:
    def __init__(self, clients: Clients) -> None:
        self._clients = clients

    def add_requests(self, file: BoundFile) -> None:
        if file.unit.place.role == VENDORED or not file.ev.has_routes():
            return
        of_test = rulebook.of_file(file.ev, file.unit).served_by_test(file)
        registered = {(e.line, e.column) for e in (*file.ev.routes_in(file.unit), *of_test)}
        for call in all_calls(file):
            if call.position not in registered:
                for request in self._sent_by(call, _MAX_WRAPPERS, is_worth_a_look=False):
                    add_rows(file, call, request, destinations.outcome(file, request))

    def _sent_by(self, call: WrittenCall, depth: int, is_worth_a_look: bool) -> list[Request]:
        """By itself, or by the wrapper that it calls."""
        request = self._clients.request_of(call)
        if request and request.client is not Client.PRESUMED:
            return [request]
        if not depth or call.site.edge_type is not f.CALLS:
            return []
        functions = self._wrappers(call, is_worth_a_look or request is not None)
        found = [
            each
            for function in functions
            for open_site in self._open_sites(function)
            for each in self._sent_through(function.entered_by(call), open_site, depth)
        ]
        if request and request.is_described:  # its wrapper may build the URL in any way
            found = [each for each in found if destinations.outcome(call.file, each).routes]
        if found or not request:
            return found[:_MOST_REQUESTS]
        is_own = bool(functions) and not request.is_described
        return [] if is_own else [request]

    def _sent_through(self, entered: Function, open_site: _OpenSite, depth: int) -> list[Request]:
        """Less what the wrapper has edges for by itself."""
        sent = self._sent_by(entered.call_at(open_site.site), depth - 1, is_worth_a_look=True)
        if not open_site.routes:
            return sent
        outcomes = [destinations.outcome(entered.file, each) for each in sent]
        pairs = zip(sent, outcomes, strict=True)
        return [each for each, outcome in pairs if not outcome.routes.keys() <= open_site.routes]

    def _wrappers(self, call: WrittenCall, is_worth_a_look: bool) -> list[Function]:
        """A look into a function ties this file to its text, so most calls get none."""
        ev = call.file.ev
        if is_worth_a_look or any(map(_has_path, call.site.arguments)):
            return follow.functions(call.callee)
        own = follow.own_functions(call)
        if not own and call.name in self._clients.spellings and not call.receiver:
            return follow.functions(call.callee)
        if not own or not any(map(self._is_client, call.positional)):
            own = [e for e in own if ev.uses(e.unit, self._clients.spellings, in_body=True)]
        return [function for each in own if (function := Function.defined_as(call.file, each))]

    def _is_client(self, argument: Written) -> bool:
        """An object whose base class sends requests, to paths that its own class gives."""
        if argument.expression.form is not f.NAME:
            return False
        ev = argument.file.ev
        classes = [atom.definition for atom in argument.value if isinstance(atom, v.Instance)]
        return any(
            ev.uses(base.unit, self._clients.spellings, True)
            for cls in classes
            if cls.unit.place.origin == OWN
            for base in marking.lineage(argument.file, cls)[1:]
        )

    def _open_sites(self, function: Function) -> list[_OpenSite]:
        alone = function._replace(caller=None)
        key = (self, function.body.scope)
        return function.file.remembered(key, [], lambda: list(self._find_open_sites(alone)))

    def _find_open_sites(self, function: Function) -> Iterator[_OpenSite]:
        takes_url = any(map(_OF_URL.search, function.body.parameters))
        for call in function.calls():
            requests = self._sent_by(call, _MAX_WRAPPERS, takes_url and bool(call.site.arguments))
            passed = [each for each in requests if any(PASSED in url for url in each.urls)]
            outcomes = [destinations.outcome(call.file, each) for each in passed]
            if any(each.awaits_caller or each.has_rivals for each in outcomes):
                yield _OpenSite(call.site, {id for each in outcomes for id in each.routes})


def _has_path(argument: f.Expression) -> bool:
    if argument.string:
        return any("/" in part and " " not in part for part in argument.string.parts[:2])
    if argument.form is f.EITHER:
        return any(map(_has_path, argument.operands))
    return any(_OF_URL.search(each.keyword) for each in argument.items or ())


def add_rows(file: BoundFile, call: WrittenCall, request: Request, outcome: Outcome) -> None:
    owner, site = call.site.owner, call.site
    for id, is_sure in outcome.routes.items():
        file.add_edge(owner, id, site, rule=REQUEST, text=site.text, is_sure=is_sure)
    is_test = file.unit.place.is_test
    if outcome.awaits_caller and request.client is not Client.PRESUMED and not is_test:
        file.add_label(owner, reasons.PASSED_URL, site, site.text)
    if outcome.is_complete or (request.client is Client.PRESUMED and not outcome.is_unserved):
        return
    url = re.sub(f"[{HOLE}{PASSED}]+", "…", outcome.url)
    text = f"{request.methods[0]} {'…' if url == '…/…' else url}"
    if is_test:
        file.add_label(owner, reasons.UNKNOWN_ROUTE, site, text)
    elif not outcome.routes:
        reason = reasons.NO_SUCH_ROUTE if outcome.is_unserved else reasons.UNKNOWN_URL
        file.add_label(owner, reason, site, text)
