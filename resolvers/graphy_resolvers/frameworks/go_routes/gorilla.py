"""Reads `r.HandleFunc(path, show).Methods("GET")` and `r.PathPrefix(prefix).Subrouter()`."""

from __future__ import annotations

from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.http.handlers import handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Router
from graphy_resolvers.frameworks.http.walker import (
    Dialect,
    Group,
    Walker,
    methods_in,
    paths_in,
    rules_of,
)
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_ROUTERS = Names("github.com/gorilla/mux.NewRouter")


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_ROUTERS) else None


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    earlier = list(call.earlier_steps())
    chain = [*earlier, *call.later_steps()]
    listed = [each for step in chain if step.name == "Methods" for each in step.positional]
    methods = [method for each in listed for method in methods_in(each)] or [ANY_METHOD]
    paths = paths_in(call.argument(0)) if call.name in ("Handle", "HandleFunc") else [""]
    if paths == [""] and any(step.name == "PathPrefix" for step in earlier[:1]):
        paths = ["{path:.*}"]
    names = [strings.first(step.argument(0)) for step in chain if step.name == "Name"]
    handler = handler_of(call.positional[-1] if call.positional else None)
    walker.add(router, call, methods, paths, handler, name="".join(names[:1]).replace(HOLE, ""))


def _use(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.wiring.hook(router, Hook(call, steps_of(call.positional)))


_DIALECT = Dialect(
    name="gorilla-mux",
    parse=url_patterns.with_regexes,
    made=_made,
    spellings=frozenset({"NewRouter"}),
    methods={
        **dict.fromkeys(("Handle", "HandleFunc", "Handler", "HandlerFunc"), _add_endpoint),
        "Use": _use,
    },
    groups=dict.fromkeys(
        ("PathPrefix", "Path"), lambda call: Group(strings.first(call.argument(0)))
    ),
    of_routers=Names("github.com/gorilla/mux.Router.*"),
    is_tried_in_order=True,
)
RULES = rules_of(_DIALECT, "gorilla-mux")
