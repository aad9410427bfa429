"""Reads `app.get(path, ...handlers)`, `app.on(method, path, ...)` and `app.route(path, other)`."""

from __future__ import annotations

from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.http.handlers import handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Order, Router
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    Dialect,
    Group,
    Walker,
    methods_in,
    paths_in,
    rules_of,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_APPS = Names.exported("hono", "Hono") | Names.exported("@hono/zod-openapi", "OpenAPIHono")


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_APPS) and not call.receiver else None


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    """One without a path has that of the step before it."""
    named: WrittenCall | None = call
    while named and not _has_path(named):
        named = named.earlier_step
    if named and call.positional:
        methods = [ANY_METHOD if call.name == "all" else call.name.upper()]
        walker.add_chain(router, call, methods, paths_in(named.argument(0)), int(named is call))


def _has_path(call: WrittenCall) -> bool:
    return any(path.strip(HOLE) for path in paths_in(call.argument(0)))


def _add_for_methods(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.add_chain(router, call, methods_in(call.argument(0)), paths_in(call.argument(1)), 2)


def _add_described(walker: Walker, router: Router, call: WrittenCall) -> None:
    """As `app.openapi(createRoute({method, path}), handler)`."""
    for described in follow.makers(call.argument(0)):
        options = described.argument(0)
        methods = [m for each in follow.entries(options, "method") for m in methods_in(each)]
        paths = [p for each in follow.entries(options, "path") for p in paths_in(each)]
        steps = steps_of(follow.entries(options, "middleware"))
        walker.add(router, call, methods, paths, handler_of(call.argument(1)), steps)


def _mount(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.mount_all(router, call, paths_in(call.argument(0)), walker.routers_in(call.argument(1)))


def _use(walker: Walker, router: Router, call: WrittenCall) -> None:
    has_path = _has_path(call)
    steps = steps_of(call.positional[has_path:])
    prefixes = paths_in(call.argument(0)) if has_path else [""]
    for prefix in prefixes:
        walker.wiring.hook(router, Hook(call, steps, prefix, Order.LATER))


_DIALECT = Dialect(
    name="hono",
    parse=url_patterns.after_colons,
    made=_made,
    spellings=frozenset({"Hono", "OpenAPIHono"}),
    methods={
        **dict.fromkeys((*VERBS, "all"), _add_endpoint),
        "on": _add_for_methods,
        "openapi": _add_described,
        "route": _mount,
        "use": _use,
    },
    groups={"basePath": lambda call: Group(strings.first(call.argument(0)))},
    of_routers=Names("hono*.Hono.*", "hono*.HonoBase.*", "@hono/zod-openapi*.OpenAPIHono.*"),
    is_tried_in_order=True,
)
RULES = rules_of(_DIALECT, "hono")
