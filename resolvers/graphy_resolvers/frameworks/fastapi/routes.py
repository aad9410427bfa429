"""The routes of FastAPI's and Starlette's applications and routers."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.frameworks.fastapi import dependencies
from graphy_resolvers.frameworks.web import handlers, routers
from graphy_resolvers.frameworks.web.handlers import VERBS, View
from graphy_resolvers.frameworks.web.routers import Endpoint, Mount, Router, Wiring
from graphy_resolvers.frameworks.web.table import is_test_module
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, calls_named
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names


def _of_either(*names: str) -> Names:
    return Names.exported("fastapi", *names) | Names.exported("starlette", *names)


_APP = _of_either("FastAPI", "Starlette")
_ROUTER = _of_either("APIRouter", "Router") | Names.exported("fastapi_utils", "InferringRouter")
_ROUTE = _of_either("Route", "APIRoute", "WebSocketRoute")
_MOUNT = _of_either("Mount")
_MAX_NESTING = 8


def of_repo(file: SourceFile) -> list[Route]:
    return _routes_in(routers.files_to_read(file, "fastapi"))


def of_test(file: SourceFile) -> list[Route]:
    return _routes_in([file]) if is_test_module(file.unit.key) else []


def _routes_in(files: Iterable[SourceFile]) -> list[Route]:
    wiring = Wiring("fastapi", str.__add__, url_patterns.in_braces)
    for file in files:
        for call in calls_named(file, _SPELLINGS):
            if call.name not in _HANDLERS:
                _add_constructed(wiring, call)
                continue
            for router in _receivers_of(call):
                _HANDLERS[call.name](wiring, router, call)
    return list(wiring.routes())


def _receivers_of(call: WrittenCall) -> list[Router]:
    found = _routers_in(call.receiver)
    is_unknown = call.receiver is not None and not v.is_known(call.receiver_value)
    if not found and is_unknown and call.name in ("include_router", "add_middleware"):
        return [routers.PERHAPS_APP]
    return found


def _routers_in(written: Written | None) -> list[Router]:
    if not written:
        return []
    made = {call.key: call for call in follow.makers(written)}
    found = [router for call in made.values() if (router := _router(call))]
    if not found and classes.is_among(written.file, written.value, _APP):
        return [routers.SOME_APP]
    if not found and classes.is_among(written.file, written.value, _ROUTER):
        return [routers.PERHAPS_APP]
    return found


def _router(call: WrittenCall) -> Router | None:
    is_app = call.is_of(_APP)
    if not is_app and not call.is_of(_ROUTER):
        return None
    prefix = strings.first(call.argument(None, "prefix"))
    steps = [*dependencies.listed_in(call), *_own_classes(call.argument(None, "route_class"))]
    for middleware in follow.read_items(call.argument(None, "middleware")):
        steps += [s for made in follow.makers(middleware) for s in _own_classes(made.argument(0))]
    return Router(call.key, is_app, prefix, steps=tuple(steps))


def _own_classes(written: Written | None) -> list[Step]:
    found = classes.in_value(written.value) if written else []
    return [Step((v.Class(each),)) for each in found if classes.is_own(each)]


def _add_constructed(wiring: Wiring, call: WrittenCall) -> None:
    """As `Starlette(routes=[Route(...), Mount(...)])`."""
    if router := _router(call):
        _add_listed(wiring, router, call.argument(None if router.is_app else 0, "routes"), 0)


def _add_listed(wiring: Wiring, router: Router, listed: Written | None, depth: int) -> None:
    if depth > _MAX_NESTING:
        return
    for call in [made for item in follow.read_items(listed) for made in follow.makers(item)]:
        if call.is_of(_MOUNT):
            inner = Router(call.key, is_app=False)
            wiring.mount(inner, Mount(router, strings.first(call.argument(0, "path"))))
            _add_listed(wiring, inner, call.argument(2, "routes"), depth + 1)
            for mounted in _routers_in(call.argument(1, "app")):
                wiring.mount(mounted, Mount(inner))
        elif call.is_of(_ROUTE):
            _added(wiring, router, call)


def _include(wiring: Wiring, parent: Router, call: WrittenCall) -> None:
    is_mount = call.name == "mount"
    child = call.argument(1, "app") if is_mount else call.argument(0, "router")
    prefix = call.argument(0, "path") if is_mount else call.argument(None, "prefix")
    steps = dependencies.listed_in(call)
    for each in _routers_in(child):
        for text in strings.known(prefix) or [strings.first(prefix)]:
            mount = Mount(parent, text.rstrip("/"), steps=steps, is_sure=not call.is_conditional)
            wiring.mount(each, mount)


def _middleware(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    steps = [Step(call.decorated)] if call.decorated else _own_classes(call.argument(0))
    if dispatch := call.argument(None, "dispatch"):
        steps.append(Step(handlers.view_of(dispatch).functions))
    for step in steps:
        wiring.hook(router, step._replace(is_sure=not call.is_conditional))


def _exception_handler(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    function = call.decorated or handlers.view_of(call.argument(1, "handler")).functions
    wiring.hook(router, Step(function, is_sure=False))


def _decorator(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    cls = next(iter(classes.in_value(call.decorated)), None)
    _add_view(wiring, router, call, View(cls=cls) if cls else View(call.decorated))


def _added(wiring: Wiring, router: Router, call: WrittenCall) -> None:
    _add_view(wiring, router, call, handlers.view_of(call.argument(1, "endpoint", "route")))


def _add_view(wiring: Wiring, router: Router, call: WrittenCall, view: View) -> None:
    default = call.name.upper() if call.name in VERBS else "GET"
    if "websocket" in call.name.lower():
        default = "WEBSOCKET"
    methods = handlers.listed_methods(call.argument(None, "methods"), default)
    by_method = dict.fromkeys(methods, view.functions)
    steps = [*view.wrappers, *dependencies.listed_in(call)]
    definitions = [atom.definition for atom in view.functions if isinstance(atom, v.Function)]
    if view.cls:
        by_method = handlers.own_methods(call.file, view.cls) or {default: (v.Class(view.cls),)}
        steps.append(Step((v.Class(view.cls),)))
        definitions = [view.cls]
    elif definitions and (holder := classes.around(call.file, definitions[0])):
        steps += [Step((v.Class(holder),)), *dependencies.of_class(call.file, holder)]
    own_name = definitions[0].fact.name if definitions else ""
    name = strings.first(call.argument(None, "name"), default=own_name)
    written = call.argument(0, "path")
    for path in strings.known(written) or [strings.first(written)]:
        for method, handler in by_method.items():
            endpoint = Endpoint(router, method, path, name, handler, call, tuple(steps))
            wiring.endpoints.append(endpoint)


_DECORATORS = (*VERBS, "route", "api_route", "websocket", "websocket_route")
_HANDLERS: dict[str, Callable[[Wiring, Router, WrittenCall], None]] = {
    **dict.fromkeys(_DECORATORS, _decorator),
    **dict.fromkeys(("add_route", "add_api_route"), _added),
    **dict.fromkeys(("add_websocket_route", "add_api_websocket_route"), _added),
    **dict.fromkeys(("include_router", "mount"), _include),
    **dict.fromkeys(("middleware", "add_middleware"), _middleware),
    **dict.fromkeys(("exception_handler", "add_exception_handler"), _exception_handler),
}
_SPELLINGS = frozenset(
    {f"@{name}" for name in (*_DECORATORS, "middleware", "exception_handler")}
    | (_HANDLERS.keys() - {*_DECORATORS, "middleware", "exception_handler"})
    | {"FastAPI", "Starlette", "Router"}
)
