"""The live URL tables of the Django, Flask and Starlette applications in this process.

A route is its method, its path, and the file and qualified name of its handler. Parameters are
written `{}`. A class stands for a method that it inherits from a library.
"""

import gc
import inspect
import os
import re
import sys

_VERBS = ("get", "post", "put", "patch", "delete")
_PARAMETER = re.compile(r"\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|<[^>]+>|\{[^}]+\}")


def routes():
    if "django.urls" in sys.modules and sys.modules["django.conf"].settings.configured:
        yield from _of_django(sys.modules["django.urls"].get_resolver().url_patterns, "/")
    for module, name, read in (("flask", "Flask", _of_flask), ("starlette", "", _of_starlette)):
        if module in sys.modules:
            cls = getattr(sys.modules[module], name) if name else _starlette()
            for app in [each for each in gc.get_objects() if cls in type(each).__mro__]:
                yield from read(app, "")


def _starlette():
    from starlette.applications import Starlette

    return Starlette


def _route(method, path, handler):
    path = _PARAMETER.sub("{}", path).replace("\\", "")
    handler = _unwrapped(handler)
    module = sys.modules.get(getattr(handler, "__module__", ""))
    name = getattr(handler, "__qualname__", type(handler).__qualname__)
    return method, path, getattr(module, "__file__", "") or "", name.replace("<locals>.", "")


def _unwrapped(handler):
    """A wrapper that keeps no `__wrapped__` still closes over the function."""
    handler = inspect.unwrap(handler)
    cells = [cell.cell_contents for cell in getattr(handler, "__closure__", None) or ()]
    inner = [each for each in cells if inspect.isfunction(each)]
    is_wrapper = "<locals>" in getattr(handler, "__qualname__", "") and len(inner) == 1
    return _unwrapped(inner[0]) if is_wrapper and inner[0] is not handler else handler


def _is_own(thing):
    file = getattr(sys.modules.get(thing.__module__), "__file__", "") or ""
    return file.startswith(os.environ["RECORDED_ROOT"])


def _of_class(cls, path, actions):
    for method, action in actions.items():
        if function := getattr(cls, action, None):
            own = inspect.unwrap(function)
            yield _route(method.upper(), path, own if _is_own(own) else cls)


def _of_django(patterns, prefix):
    for each in patterns:
        path = prefix + str(each.pattern).removeprefix("^").removesuffix("$")
        if hasattr(each, "url_patterns"):
            yield from _of_django(each.url_patterns, path)
            continue
        view = each.callback
        cls = getattr(view, "cls", None) or getattr(view, "view_class", None)
        if cls is None or cls.__qualname__ == "WrappedAPIView":
            yield _route("*", path, view if cls is None else _api_view(cls))
        elif "<format>" not in path and "format_suffix" not in path:
            actions = getattr(view, "actions", None) or {verb: verb for verb in _VERBS}
            allowed = {
                m: a for m, a in actions.items() if m in cls.http_method_names and m in _VERBS
            }
            yield from _of_class(cls, path, allowed)


def _api_view(cls):
    return next(getattr(cls, verb) for verb in _VERBS if hasattr(cls, verb))


def _of_flask(app, prefix):
    for rule in app.url_map.iter_rules():
        view = app.view_functions[rule.endpoint]
        methods = sorted(rule.methods - {"HEAD", "OPTIONS"})
        if cls := getattr(view, "view_class", None):
            yield from _of_class(cls, rule.rule, {each: each.lower() for each in methods})
        else:
            yield from (_route(method, rule.rule, view) for method in methods)


def _of_starlette(app, prefix):
    for route in getattr(app, "routes", ()):
        if not hasattr(route, "endpoint"):
            yield from _of_starlette(route, prefix + getattr(route, "path", ""))
            continue
        for method in sorted((getattr(route, "methods", None) or {"*"}) - {"HEAD"}):
            yield _route(method, prefix + route.path, route.endpoint)
