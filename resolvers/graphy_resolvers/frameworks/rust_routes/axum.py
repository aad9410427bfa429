"""Reads `Router::new().route(path, get(show).post(save))`, with `nest`, `merge` and `layer`."""

from __future__ import annotations

import re

from graphy_resolvers.binding.routes import Step
from graphy_resolvers.binding.url_shapes import ANY_METHOD, Pattern
from graphy_resolvers.frameworks.http.handlers import handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Order, Router
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    Dialect,
    Walker,
    paths_in,
    rules_of,
)
from graphy_resolvers.frameworks.written import follow
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names

_ROUTERS = Names("axum*.Router.new", "axum*.Router.default")
_METHODS = {verb: verb.upper() for verb in VERBS} | {"any": ANY_METHOD}


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_ROUTERS) else None


def _parse(path: str) -> Pattern:
    """Version 0.8 writes `{id}` and `{*rest}` where earlier ones wrote `:id` and `*rest`."""
    return url_patterns.after_colons(re.sub(r"\{(\*\w+)\}", r"\1", path))


def _add_endpoints(walker: Walker, router: Router, call: WrittenCall) -> None:
    for last in follow.makers(call.argument(1)):
        steps: tuple[Step, ...] = ()
        for step in (last, *last.earlier_steps()):
            if step.name in ("layer", "route_layer"):
                steps = (*steps, *steps_of(step.positional))
            elif method := _METHODS.get(step.name.removesuffix("_service")):
                handler = handler_of(step.argument(0))
                walker.add(router, call, [method], paths_in(call.argument(0)), handler, steps)


def _mount(walker: Walker, router: Router, call: WrittenCall) -> None:
    prefixes = paths_in(call.argument(0)) if call.name == "nest" else [""]
    routers = walker.routers_in(call.positional[-1] if call.positional else None)
    walker.mount_all(router, call, prefixes, routers)


def _add_layer(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.wiring.hook(router, Hook(call, steps_of(call.positional), order=Order.EARLIER))


_DIALECT = Dialect(
    name="axum",
    parse=_parse,
    made=_made,
    spellings=frozenset(),
    methods={
        "route": _add_endpoints,
        **dict.fromkeys(("nest", "merge"), _mount),
        **dict.fromkeys(("layer", "route_layer"), _add_layer),
    },
    of_routers=Names("axum*.Router.*"),
)
RULES = rules_of(_DIALECT, "axum")
