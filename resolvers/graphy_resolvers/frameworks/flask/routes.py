"""The routes of applications and blueprints, and the resources of Flask-RESTful and RESTX."""

from __future__ import annotations

import re
from collections.abc import Callable

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.flask.guards import Guards
from graphy_resolvers.frameworks.web import handlers, routers
from graphy_resolvers.frameworks.web.handlers import View
from graphy_resolvers.frameworks.web.routers import Endpoint, Mount, Router, Wiring
from graphy_resolvers.frameworks.web.table import is_test_module
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names


def _of_extensions(name: str) -> Names:
    packages = ("flask_restful", "flask_restx", "flask_restplus", "flask_smorest")
    return Names(*(pattern for each in packages for pattern in Names.exported(each, name).patterns))


APP = Names.exported("flask", "Flask") | Names.exported("quart", "Quart")
_BLUEPRINT = (
    Names.exported("flask", "Blueprint")
    | Names.exported("quart", "Blueprint")
    | _of_extensions("Blueprint")
)
_API, _NAMESPACE = _of_extensions("Api"), _of_extensions("Namespace")
_WITH_SNAKE_NAMES = Names.under("flask_restx", "flask_restplus")

_SHORTCUTS = ("get", "post", "put", "patch", "delete")
_HOOKS = ("before_request", "after_request", "teardown_request", "url_value_preprocessor")
_HOOKS_OF_APP = (
    *("before_app_request", "after_app_request", "teardown_app_request", "teardown_appcontext"),
    "app_url_value_preprocessor",
)
# These run only for some requests.
_OCCASIONAL = ("errorhandler", "register_error_handler", "context_processor", "url_defaults")
_OCCASIONAL_OF_APP = (
    *("app_errorhandler", "app_context_processor", "app_url_defaults", "before_first_request"),
    "before_app_first_request",
)


def of_repo(file: SourceFile) -> list[Route]:
    return _routes_in(routers.files_to_read(file, "flask"))


def of_test(file: SourceFile) -> list[Route]:
    return _routes_in([file]) if is_test_module(file.unit.key) else []


def _routes_in(files: list[SourceFile]) -> list[Route]:
    wiring = Wiring("flask", _joined, url_patterns.in_angles)
    for call in routers.registering_calls(files, _SPELLINGS, ("add_url_rule", "add_resource")):
        for router in _receivers_of(call, wiring):
            _HANDLERS[call.name](wiring, router, call)
    return list(map(Guards(files).added_to, wiring.routes()))


def _joined(prefix: str, rule: str) -> str:
    return f"{prefix.rstrip('/')}/{rule.lstrip('/')}" if rule else prefix


def _receivers_of(call: WrittenCall, wiring: Wiring) -> list[Router]:
    found = routers_in(call.receiver, wiring)
    is_telling = call.name not in (*_SHORTCUTS, "init_app", "resource")
    if not found and is_telling and call.receiver and not v.is_known(call.receiver_value):
        # Only Flask's application takes a blueprint.
        return [routers.SOME_APP if call.name == "register_blueprint" else routers.PERHAPS_APP]
    return found


def routers_in(written: Written | None, wiring: Wiring) -> list[Router]:
    if not written:
        return []
    made = {call.key: call for call in follow.makers(written)}
    found = [router for call in made.values() if (router := _router(call, wiring))]
    if not found and classes.is_among(written.file, written.value, APP):
        return [routers.SOME_APP]
    return found


def _router(call: WrittenCall, wiring: Wiring) -> Router | None:
    if call.is_of(APP):
        return Router(call.key, is_app=True)
    name = strings.first(call.argument(0, "name"))
    if call.is_of(_BLUEPRINT):
        return Router(call.key, False, strings.first(call.argument(None, "url_prefix")), name)
    if call.is_of(_NAMESPACE):
        return _namespace(call, name)
    if call.is_of(_API):
        api = Router(call.key, False, strings.first(call.argument(None, "prefix")))
        _mount_api(wiring, api, call)
        return api
    if call.name == "namespace" and (apis := routers_in(call.receiver, wiring)):
        namespace = _namespace(call, name)
        wiring.mount(namespace, Mount(apis[0]))
        return namespace
    return None


def _namespace(call: WrittenCall, name: str) -> Router:
    path = strings.first(call.argument(None, "path"), default=f"/{name}")
    return Router(call.key, is_app=False, prefix=path.rstrip("/"), namespace=name)


def _mount_api(wiring: Wiring, api: Router, call: WrittenCall) -> None:
    if app := call.argument(0, "app"):
        for parent in routers_in(app, wiring) or [routers.SOME_APP]:
            wiring.mount(api, Mount(parent))


def _init_app(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    if not router.is_app:
        _mount_api(wiring, router, call)


def _register(wiring: Wiring, parent: Router, call: WrittenCall) -> None:
    prefix = call.argument(1, "url_prefix", "path")
    name = call.argument(None, "name")
    for child in routers_in(call.argument(0, "blueprint", "ns"), wiring):
        mount = Mount(
            parent,
            prefix=strings.first(prefix),
            replaces_prefix=prefix is not None and prefix.expression.constant != "None",
            name=strings.first(name) if name else None,
            is_sure=not call.is_conditional,
        )
        wiring.mount(child, mount)


def _hook(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    given = call.positional[-1:]
    function = call.decorated or (handlers.view_of(given[0]).functions if given else v.NOTHING)
    is_of_app = call.name in (*_HOOKS_OF_APP, *_OCCASIONAL_OF_APP)
    step = Step(function, is_sure=call.name in (*_HOOKS, *_HOOKS_OF_APP) and router.is_sure)
    wiring.hook(routers.SOME_APP if is_of_app else router, step)


def _decorator(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    decorated = call.decorated
    if cls := next(iter(classes.in_value(decorated)), None):
        for path in call.positional:
            _add_class(wiring, router, call, path, View(cls=cls))
    elif decorated:
        _add_function(wiring, router, call, View(decorated))


def _url_rule(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    view = handlers.view_of(call.argument(2, "view_func"))
    if view.cls:
        _add_class(wiring, router, call, call.argument(0, "rule"), view)
    else:
        _add_function(wiring, router, call, view)


def _resource(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    view = handlers.view_of(call.argument(0, "resource"))
    for path in call.positional[1:]:
        _add_class(wiring, router, call, path, view)


def _add_function(wiring: Wiring, router: Router, call: WrittenCall, view: View) -> None:
    rule = call.argument(0, "rule")
    given_name = call.argument(1 if call.name == "add_url_rule" else None, "endpoint")
    own_names = [a.definition.fact.name for a in view.functions if isinstance(a, v.Function)]
    name = strings.first(given_name, default="".join(own_names[:1]))
    default = call.name.upper() if call.name in _SHORTCUTS else "GET"
    for path in _paths(rule, router):
        for method in handlers.listed_methods(call.argument(None, "methods"), default):
            endpoint = Endpoint(router, method, path, name, view.functions, call, view.wrappers)
            wiring.endpoints.append(endpoint)


def _paths(rule: Written | None, router: Router) -> list[str]:
    found = strings.known(rule) or [strings.first(rule)]
    return found if router.is_sure else [path for path in found if path.startswith("/")]


def _add_class(
    wiring: Wiring, router: Router, call: WrittenCall, rule: Written | None, view: View
) -> None:
    if not view.cls:
        return
    file, cls = call.file, view.cls
    listed = call.argument(None, "methods") or classes.setting(file, cls, "methods")
    by_method = handlers.own_methods(file, cls)
    if not by_method:
        dispatcher = classes.own_member(file, cls, "dispatch_request")
        handler: v.Value = (v.Function(dispatcher),) if dispatcher else (v.Class(cls),)
        by_method = dict.fromkeys(handlers.listed_methods(listed), handler)
    allowed = handlers.listed_methods(listed, default="*")
    name = _name_of_class(router, call, view, cls)
    steps = (*view.wrappers, Step((v.Class(cls),)))
    for path in _paths(rule, router):
        for method, handler in by_method.items():
            if method in allowed or allowed == ["*"]:
                wiring.endpoints.append(Endpoint(router, method, path, name, handler, call, steps))


def _name_of_class(router: Router, call: WrittenCall, view: View, cls: Def) -> str:
    if given := call.argument(1 if call.name == "add_url_rule" else None, "endpoint"):
        return strings.first(given)
    if view.as_view:
        return strings.first(view.as_view.argument(0, "name"))
    if not classes.derives_from(call.file, cls, _WITH_SNAKE_NAMES):
        return cls.fact.name.lower()
    in_snake_case = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", cls.fact.name)
    return "_".join(filter(None, [router.namespace, in_snake_case.lower()]))


_HANDLERS: dict[str, Callable[[Wiring, Router, WrittenCall], None]] = {
    **dict.fromkeys(("route", "resource", *_SHORTCUTS), _decorator),
    **dict.fromkeys((*_HOOKS, *_HOOKS_OF_APP, *_OCCASIONAL, *_OCCASIONAL_OF_APP), _hook),
    "add_url_rule": _url_rule,
    "add_resource": _resource,
    "register_blueprint": _register,
    "add_namespace": _register,
    "init_app": _init_app,
}
_SPELLINGS = frozenset(
    {*(f"@{name}" for name in _HANDLERS), *_HANDLERS} - {"route", "resource", *_SHORTCUTS}
)
