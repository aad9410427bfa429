"""Reads `mux.HandleFunc("GET /orders/{id}", show)`, and muxes that are mounted on others."""

from __future__ import annotations

import re

from graphy_resolvers.binding.routes import Route
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD, Pattern
from graphy_resolvers.frameworks.http.handlers import handler_of
from graphy_resolvers.frameworks.http.routers import Router
from graphy_resolvers.frameworks.http.walker import (
    Dialect,
    Walker,
    paths_in,
)
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE, joined
from graphy_resolvers.plugins.names import Names

_MUXES = Names("net/http.NewServeMux")
_ON_DEFAULT_MUX = Names.within("net/http", "Handle", "HandleFunc")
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
    if mount_within(walker, router, call, call.argument(1)):
        return
    for pattern in paths_in(call.argument(0)):
        method, _, address = pattern.strip().rpartition(" ")
        path = address if address.startswith(HOLE) else "/" + address.partition("/")[2]
        methods = [method.strip() if method.strip().isalpha() else ANY_METHOD]
        walker.add(router, call, methods, [path], handler_of(call.argument(1)))


def mount_within(
    walker: Walker, parent: Router, call: WrittenCall, handler: Written | None, prefix: str = ""
) -> bool:
    """A mux sees the whole path, less what `StripPrefix` takes off. Gives whether there is one."""
    wrapper = handler.as_call() if handler else None
    if wrapper and wrapper.is_of(_STRIPPING):
        stripped = joined(prefix, strings.first(wrapper.argument(0)))
        return mount_within(walker, parent, call, wrapper.argument(1), stripped)
    routers = walker.routers_in(handler)
    walker.mount_all(parent, call, [prefix], routers)
    if routers or not wrapper:
        return bool(routers)
    return any(mount_within(walker, parent, call, each, prefix) for each in wrapper.positional)


_DIALECT = Dialect(
    name="net/http",
    parse=_parse,
    made=_made,
    spellings=frozenset({"NewServeMux"}),
    methods=dict.fromkeys(("Handle", "HandleFunc"), _handle),
    of_routers=Names("net/http.ServeMux.*"),
    of_apps=Names("net/http.ServeMux.*"),
)


def of_repo(file: SourceFile) -> list[Route]:
    walker = Walker(_DIALECT)
    walker.read_files(file, "net-http")
    return walker.routes()


RULES = Rules(routes=(of_repo,))
