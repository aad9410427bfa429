"""Reads `App::new().service(web::scope(prefix).route(path, web::get().to(show)))` and `#[get]`."""

from __future__ import annotations

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Route
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.http.handlers import Handler, handler_of, steps_of
from graphy_resolvers.frameworks.http.routers import Hook, Router
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    Dialect,
    Walker,
    methods_in,
    paths_in,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import WrittenCall, calls_named
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names

_APPS = Names("actix_web*.App.new")
_SCOPES = Names("actix_web*.scope", "actix_web*.resource", "actix_web*.Scope.new")
_ATTRIBUTES = Names.exported("actix_web", *VERBS, "route") | Names.under("actix_web_codegen")


def _made(call: WrittenCall) -> Router | None:
    if call.is_of(_SCOPES):
        return Router(call.key, prefix=strings.first(call.argument(0)))
    return Router(call.key, is_app=True) if call.is_of(_APPS) else None


def _add_route(walker: Walker, router: Router, call: WrittenCall) -> None:
    """A resource has its path already."""
    paths = paths_in(call.argument(0)) if len(call.positional) > 1 else [""]
    for last in follow.makers(call.positional[-1] if call.positional else None):
        chain = [last, *last.earlier_steps()]
        methods = [step.name.upper() for step in chain if step.name in VERBS] or [ANY_METHOD]
        for step in [each for each in chain if each.name == "to"]:
            walker.add(router, call, methods, paths, handler_of(step.argument(0)))


def _add_to_resource(walker: Walker, router: Router, call: WrittenCall) -> None:
    method = ANY_METHOD if call.name == "to" else call.name.upper()
    walker.add(router, call, [method], [""], handler_of(call.argument(0)))


def _add_service(walker: Walker, router: Router, call: WrittenCall) -> None:
    service = call.argument(0)
    is_tuple = service is not None and service.expression.items is not None
    services = follow.read_items(service) if is_tuple else call.positional
    for each in services:
        functions = [atom.definition for atom in each.denoted if isinstance(atom, v.Function)]
        routers = [Router(function.id) for function in functions] or walker.routers_in(each)
        walker.mount_all(router, call, [""], routers)


def _configure(walker: Walker, router: Router, call: WrittenCall) -> None:
    for function in follow.functions(call.argument(0)):
        walker.call_back(function, call, router)


def _wrap(walker: Walker, router: Router, call: WrittenCall) -> None:
    walker.wiring.hook(router, Hook(call, steps_of(call.positional)))


_DIALECT = Dialect(
    name="actix-web",
    parse=url_patterns.with_regexes,
    made=_made,
    spellings=frozenset(),
    methods={
        **dict.fromkeys((*VERBS, "to"), _add_to_resource),
        **dict.fromkeys(("wrap", "wrap_fn"), _wrap),
        "route": _add_route,
        "service": _add_service,
        "configure": _configure,
    },
    of_routers=Names("actix_web*.ServiceConfig.*", "actix_web*.Scope.*"),
    keeps_last_slash=True,
)


def _add_marked(walker: Walker, mark: WrittenCall) -> None:
    """A function with an attribute is a router of its own, which `service` mounts."""
    function = mark.file.definition(mark.site.owner)
    listed = [each for each in mark.keywords if each.keyword == "method"]
    methods = [method for each in listed for method in methods_in(each)] or [mark.name.upper()]
    handler = Handler((v.Function(function),))
    walker.add(Router(function.id), mark, methods, paths_in(mark.argument(0)), handler)


def of_repo(file: SourceFile) -> list[Route]:
    walker = Walker(_DIALECT)
    walker.read_files(file, "actix-web")
    for each in file.importers_of("actix-web", with_tests=False):
        for mark in calls_named(each, [f"@{name}" for name in (*VERBS, "route")]):
            if mark.is_of(_ATTRIBUTES):
                _add_marked(walker, mark)
    return walker.routes()


RULES = Rules(routes=(of_repo,))
