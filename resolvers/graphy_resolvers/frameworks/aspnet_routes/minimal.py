"""Reads `app.MapGet(pattern, handler)` and `app.MapGroup(prefix)`."""

from __future__ import annotations

from graphy_resolvers.binding.routes import Route
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.frameworks.aspnet_routes import templates
from graphy_resolvers.frameworks.http.handlers import handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Router
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    Dialect,
    Group,
    Walker,
    methods_in,
    paths_in,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_APPS = Names(
    "Microsoft.AspNetCore.*.WebApplicationBuilder.Build", "Microsoft.*.WebApplication.Create"
)
_VERBS = {f"Map{verb.title()}": verb.upper() for verb in VERBS[:5]}


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_APPS) else None


def _pattern_of(call: WrittenCall) -> list[str]:
    return paths_in(call.argument(0, "pattern", "prefix"))


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    if not call.site.arguments[1:] or follow.own_functions(call):
        return
    listed = call.argument(1, "httpMethods") if call.name == "MapMethods" else None
    methods = [_VERBS[call.name]] if call.name in _VERBS else methods_in(listed)
    handler = handler_of(call.argument(2 if listed else 1, "handler", "requestDelegate"))
    later = list(call.later_steps())
    names = [strings.first(each.argument(0)) for each in later if each.name == "WithName"]
    filters = [e for each in later if each.name == "AddEndpointFilter" for e in each.positional]
    name = "".join(names[:1]).replace(HOLE, "")
    walker.add(router, call, methods, _pattern_of(call), handler, steps_of(filters), name)


def _add_filter(walker: Walker, router: Router, call: WrittenCall) -> None:
    """After an endpoint in a chain, it is that endpoint's alone."""
    if not any(each.name in _ENDPOINTS for each in call.earlier_steps()):
        walker.wiring.hook(router, Hook(call, steps_of(call.positional)))


def _use_endpoints(walker: Walker, router: Router, call: WrittenCall) -> None:
    for function in follow.functions(call.argument(0)):
        walker.call_back(function, call, router)


_ENDPOINTS = (*_VERBS, "MapMethods")
_OF_ASPNET = Names(
    *("Microsoft.AspNetCore.Builder.*", "Microsoft.AspNetCore.Routing.*"),
)
_DIALECT = Dialect(
    name="aspnet",
    parse=templates.parse,
    made=_made,
    spellings=frozenset({"Build"}),
    methods={
        **dict.fromkeys(_ENDPOINTS, _add_endpoint),
        "AddEndpointFilter": _add_filter,
        "UseEndpoints": _use_endpoints,
    },
    groups={"MapGroup": lambda call: Group(_pattern_of(call)[0])},
    of_routers=_OF_ASPNET,
    of_apps=Names("*.WebApplication.*", "*.IApplicationBuilder.*"),
)


def of_repo(file: SourceFile) -> list[Route]:
    walker = Walker(_DIALECT)
    walker.read_files(file, "aspnet")
    return walker.routes()
