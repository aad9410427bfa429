"""Reads `r.GET(path, handlers...)` and `r.Group(prefix, middleware...)`."""

from __future__ import annotations

from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.http.handlers import steps_of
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
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names

_PACKAGE = "github.com/gin-gonic/gin"
_ENGINES = Names.within(_PACKAGE, "New", "Default")


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_ENGINES) else None


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    methods = [ANY_METHOD if call.name == "Any" else call.name]
    walker.add_chain(router, call, methods, paths_in(call.argument(0)), first=1)


def _add_for_methods(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.add_chain(router, call, methods_in(call.argument(0)), paths_in(call.argument(1)), 2)


def _use(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.wiring.hook(router, Hook(call, steps_of(call.positional), order=Order.LATER))


def _group(call: WrittenCall) -> Group:
    return Group(strings.first(call.argument(0)), steps_of(call.positional[1:]))


_DIALECT = Dialect(
    name="gin",
    parse=url_patterns.after_colons,
    made=_made,
    spellings=frozenset({"New", "Default"}),
    methods={
        **dict.fromkeys((*map(str.upper, VERBS), "Any"), _add_endpoint),
        **dict.fromkeys(("Handle", "Match"), _add_for_methods),
        "Use": _use,
    },
    groups={"Group": _group},
    of_routers=Names.within(_PACKAGE, "Engine.*", "RouterGroup.*", "IRoute*"),
    of_apps=Names.within(_PACKAGE, "Engine.*"),
    keeps_last_slash=True,
)
RULES = rules_of(_DIALECT, "gin")
