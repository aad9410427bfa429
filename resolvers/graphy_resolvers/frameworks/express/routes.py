"""Reads `app.get(path, ...handlers)`, `app.route(path).get(...)` and `app.use(path, router)`."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.http.handlers import steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Order, Router
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    Dialect,
    Group,
    Walker,
    paths_in,
    rules_of,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_PACKAGE = Names.under("express", "express-serve-static-core")
_APPS = Names("express", "express.default", "express.*.e", "express.*.createApplication")
_ROUTERS = Names.exported("express", "Router")


def _made(call: WrittenCall) -> Router | None:
    if call.is_of(_ROUTERS) or (call.name == "Router" and call.is_of(_PACKAGE)):
        return Router(call.key)
    return Router(call.key, is_app=True) if call.is_of(_APPS) and not call.positional else None


def _is_of_one_path(router: Router) -> bool:
    return router.made_from is not None and router.made_from.call.name == "route"


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    methods = [ANY_METHOD if call.name == "all" else call.name.upper()]
    if _is_of_one_path(router):
        walker.add_chain(router, call, methods, [""], first=0)
    elif len(call.positional) > 1:  # `app.get("env")` reads a setting
        walker.add_chain(router, call, methods, paths_in(call.argument(0)), first=1)


def _use(walker: Walker, router: Router, call: WrittenCall) -> None:
    used = call.positional
    prefixes = paths_in(used[0]) if len(used) > 1 else []
    has_prefix = any(each.strip(HOLE) for each in prefixes) or _is_unknown_prefix(walker, used)
    prefixes, used = (prefixes, used[1:]) if has_prefix else ([""], used)
    for each in used:
        listed = follow.read_items(each) if each.expression.items else [each]
        routers = [found for item in listed for found in walker.routers_in(item)]
        walker.mount_all(router, call, prefixes, routers)
        if routers:
            continue
        for prefix in prefixes:
            order = Order.ALL if _handles_errors(each) else Order.LATER
            walker.wiring.hook(router, Hook(call, steps_of([each]), prefix, order))


def _is_unknown_prefix(walker: Walker, used: list[Written]) -> bool:
    """As in `app.use(settings.prefix, orders)`."""
    if len(used) < 2 or used[0].expression.form is not f.NAME or follow.makers(used[0]):
        return False
    return not follow.functions(used[0]) and bool(walker.routers_in(used[-1]))


def _handles_errors(middleware: Written) -> bool:
    """Express tells by the number of its parameters."""
    return any(len(each.body.parameters) == 4 for each in follow.functions(middleware))


_DIALECT = Dialect(
    name="express",
    parse=lambda path: url_patterns.after_colons(path)._replace(is_lenient=True),
    made=_made,
    spellings=frozenset({"express", "Router", "listen"}),
    methods={**dict.fromkeys((*VERBS, "all"), _add_endpoint), "use": _use},
    groups={"route": lambda call: Group(strings.first(call.argument(0)))},
    of_routers=Names("express*Router.*", "express*.Express.*", "express*.Application.*"),
    of_apps=Names("express*.Express.*", "express*.Application.*"),
    is_tried_in_order=True,
)
RULES = rules_of(_DIALECT, "express")
