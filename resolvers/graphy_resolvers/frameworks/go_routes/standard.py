"""Reads `mux.HandleFunc("GET /orders/{id}", show)`, and muxes that are mounted on others."""

from __future__ import annotations

import re

from graphy_resolvers.binding.url_shapes import ANY_METHOD, Pattern
from graphy_resolvers.frameworks.http.handlers import handler_of
from graphy_resolvers.frameworks.http.routers import Router
from graphy_resolvers.frameworks.http.walker import (
    Dialect,
    Walker,
    paths_in,
    rules_of,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE, joined
from graphy_resolvers.plugins.names import Names

_MUXES = Names("net/http.NewServeMux")
_ON_DEFAULT_MUX = Names.within("net/http", "Handle", "HandleFunc")
_MAX_WRAPPERS = 8
_STRIPPING = Names("net/http.StripPrefix")


def _made(call: WrittenCall) -> Router | None:
    if call.is_of(_ON_DEFAULT_MUX):
        return Router(call.file.unit.place.corpus, is_app=True)
    return Router(call.key, is_app=True) if call.is_of(_MUXES) else None


def _parse(path: str) -> Pattern:
    """A slash at its end stands for all below it, unless `{$}` follows."""
    closed = re.sub(r"\{(\w+)\.\.\.\}", r"{\1:.*}", path.removesuffix("{$}"))
    return url_patterns.with_regexes(closed)._replace(is_open=path.endswith("/"))


def _handle(walker: Walker, router: Router, call: WrittenCall) -> None:
    muxes = _muxes_in(call.argument(1))
    for prefix, mux in muxes:
        walker.mount_all(router, call, [prefix], [mux])
    if muxes:
        return
    for pattern in paths_in(call.argument(0)):
        method, _, address = pattern.strip().rpartition(" ")
        path = address if address.startswith(HOLE) else "/" + address.partition("/")[2]
        methods = [method.strip() if method.strip().isalpha() else ANY_METHOD]
        walker.add(router, call, methods, [path], handler_of(call.argument(1)))


def _muxes_in(
    handler: Written | None, prefix: str = "", depth: int = 0
) -> list[tuple[str, Router]]:
    """Past middleware, each with what `StripPrefix` takes off the path before it sees that."""
    if not handler or depth > _MAX_WRAPPERS or handler.expression.string:
        return []
    call = handler.as_call()
    if call and call.is_of(_STRIPPING):
        stripped = joined(prefix, strings.first(call.argument(0)))
        return _muxes_in(call.argument(1), stripped, depth + 1)
    if call and (mux := _made(call)):
        return [(prefix, mux)]
    wrapped = call.positional if call else follow.first_step(handler)
    found = [each for one in wrapped for each in _muxes_in(one, prefix, depth + 1)]
    returned = follow.results(call) if call and not found else []
    return found + [each for one in returned for each in _muxes_in(one, prefix, depth + 1)]


_DIALECT = Dialect(
    name="net/http",
    parse=_parse,
    made=_made,
    spellings=frozenset({"NewServeMux"}),
    methods=dict.fromkeys(("Handle", "HandleFunc"), _handle),
    of_routers=Names("net/http.ServeMux.*"),
    of_apps=Names("net/http.ServeMux.*"),
)
RULES = rules_of(_DIALECT, "net-http")
