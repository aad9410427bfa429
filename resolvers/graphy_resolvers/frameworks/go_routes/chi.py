"""Reads `r.Get(path, show)`, `r.Route(prefix, func(r chi.Router) {...})` and `r.Mount`."""

from __future__ import annotations

from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.http.handlers import handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Router
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    Dialect,
    Group,
    Walker,
    child_of,
    methods_in,
    paths_in,
    rules_of,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import joined
from graphy_resolvers.plugins.names import Names

_ROUTERS = Names("github.com/go-chi/chi*.NewRouter", "github.com/go-chi/chi*.NewMux")


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_ROUTERS) else None


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    for pattern in paths_in(call.argument(0)):
        method, _, path = pattern.rpartition(" ")
        method = (method or ANY_METHOD) if call.name.startswith("Handle") else call.name.upper()
        walker.add(router, call, [method], [path], handler_of(call.argument(1)))


def _add_for_method(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.add_chain(router, call, methods_in(call.argument(0)), paths_in(call.argument(1)), 2)


def _group(call: WrittenCall) -> Group:
    if call.name == "With":
        return Group(steps=steps_of(call.positional))
    return Group(strings.first(call.argument(0)) if call.name == "Route" else "")


def _call_back(walker: Walker, router: Router, call: WrittenCall) -> None:
    for function in follow.functions(call.positional[-1] if call.positional else None):
        walker.call_back(function, call, child_of(router, call, _group(call)))


def _mount(walker: Walker, router: Router, call: WrittenCall) -> None:
    prefixes, routers = paths_in(call.argument(0)), walker.routers_in(call.argument(1))
    walker.mount_all(router, call, prefixes, routers)
    if not routers:
        paths = [joined(prefix, "*") for prefix in prefixes]
        walker.add(router, call, [ANY_METHOD], paths, handler_of(call.argument(1)))


def _use(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.wiring.hook(router, Hook(call, steps_of(call.positional)))


_DIALECT = Dialect(
    name="chi",
    parse=url_patterns.with_regexes,
    made=_made,
    spellings=frozenset({"NewRouter", "NewMux"}),
    methods={
        **dict.fromkeys((*map(str.title, VERBS), "Handle", "HandleFunc"), _add_endpoint),
        **dict.fromkeys(("Method", "MethodFunc"), _add_for_method),
        **dict.fromkeys(("Route", "Group"), _call_back),
        "Mount": _mount,
        "Use": _use,
    },
    groups=dict.fromkeys(("With", "Route", "Group"), _group),
    of_routers=Names("github.com/go-chi/chi*.Router.*", "github.com/go-chi/chi*.Mux.*"),
    of_apps=Names("github.com/go-chi/chi*.Mux.*"),
)
RULES = rules_of(_DIALECT, "chi")
