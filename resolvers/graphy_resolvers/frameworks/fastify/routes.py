"""Reads `app.get(path, options, handler)`, `app.route(options)` and `app.register(plugin)`."""

from __future__ import annotations

import re

from graphy_resolvers.binding.routes import Route
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.frameworks.fastify import autoload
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
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names

_APPS = Names("fastify", "fastify.default", "fastify.fastify", "fastify.*.fastify")
_AUTOLOAD = Names.under("@fastify/autoload", "fastify-autoload")
_SHARING = Names.under("fastify-plugin")
_HOOKS = (
    *("onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend"),
    *("onResponse", "onError", "errorHandler"),
)


def _made(call: WrittenCall) -> Router | None:
    return Router(call.key, is_app=True) if call.is_of(_APPS) else None


def _add_endpoint(walker: Walker, router: Router, call: WrittenCall) -> None:
    if len(call.positional) < 2:
        return
    methods = [ANY_METHOD if call.name == "all" else call.name.upper()]
    options, last = call.positional[1], call.positional[-1]
    handler = handler_of([*follow.entries(options, "handler"), last][0])
    steps = steps_of(follow.entries(options, *_HOOKS))
    walker.add(router, call, methods, paths_in(call.argument(0)), handler, steps)


def _add_described(walker: Walker, router: Router, call: WrittenCall) -> None:
    for options in follow.sources(call.argument(0)):
        methods = [m for each in follow.entries(options, "method") for m in methods_in(each)]
        paths = [p for each in follow.entries(options, "url", "path") for p in paths_in(each)]
        handler = handler_of(next(iter(follow.entries(options, "handler")), None))
        walker.add(
            router, call, methods, paths, handler, steps_of(follow.entries(options, *_HOOKS))
        )


def _add_hook(walker: Walker, router: Router, call: WrittenCall) -> None:
    if strings.first(call.argument(0)) in _HOOKS:
        walker.wiring.hook(router, Hook(call, steps_of(call.positional[1:])))


def _register(walker: Walker, router: Router, call: WrittenCall) -> None:
    plugin, options = call.argument(0), call.argument(1)
    if plugin and plugin.file.identity(plugin.expression.term).is_among(_AUTOLOAD):
        _load_folder(walker, router, call, options)
    elif plugin:
        _add_plugin(walker, router, call, plugin, child_of(router, call, _prefix_in(options)))


def _prefix_in(options: Written | None) -> Group:
    return Group("".join(map(strings.first, follow.entries(options, "prefix")[:1])))


def _add_plugin(
    walker: Walker, parent: Router, call: WrittenCall, plugin: Written, own: Router
) -> None:
    """One that `fastify-plugin` wraps has no router of its own, and so no prefix."""
    shared = [each for each in follow.makers(plugin) if each.is_of(_SHARING)]
    for function in follow.functions(shared[0].argument(0) if shared else plugin):
        walker.call_back(function, call, parent if shared else own)


def _load_folder(
    walker: Walker, router: Router, call: WrittenCall, options: Written | None
) -> None:
    inner = follow.entries(options, "options")
    top = child_of(router, call, _prefix_in(inner[0] if inner else None))
    flags = follow.entries(options, "dirNameRoutePrefix")
    uses_folders = not any(each.expression.constant == "false" for each in flags)
    for loaded in autoload.loaded_from(call.file, options):
        own = top
        for folder in filter(None, loaded.folder.split("/")):
            prefix = re.sub("^_", ":", folder) if uses_folders else ""
            own = child_of(own, call, Group(prefix))
        if named := strings.known(Written.exported_by(loaded.file, "autoPrefix")):
            own = child_of(top, call, Group(named[0]))
        if plugin := Written.exported_by(loaded.file, "default"):
            _add_plugin(walker, own if loaded.folder else router, call, plugin, own)


_DIALECT = Dialect(
    name="fastify",
    parse=url_patterns.after_colons,
    made=_made,
    spellings=frozenset({"fastify", "Fastify", "listen"}),
    methods={
        **dict.fromkeys((*VERBS, "all"), _add_endpoint),
        "route": _add_described,
        "register": _register,
        "addHook": _add_hook,
    },
    of_routers=Names("fastify*.FastifyInstance.*"),
)


def of_repo(file: SourceFile) -> list[Route]:
    walker = Walker(_DIALECT)
    walker.read_files(file, "fastify")
    _read_main_plugins(walker, file)
    return walker.routes()


def _read_main_plugins(walker: Walker, asker: SourceFile) -> None:
    """Fastify's command makes the application itself, and gives it to the plugin in `app.js`."""
    keys = [key for key in asker.importer_keys("fastify") if re.search(r"\bapp\.[cm]?[jt]s$", key)]
    for file in asker.files(keys, with_tests=False):
        for function in follow.functions(Written.exported_by(file, "default")):
            if calls := function.calls():
                app = Router(file.unit.key, is_app=True, is_stand_in=True)
                walker.call_back(function, calls[0], app)


RULES = Rules(routes=(of_repo,))
