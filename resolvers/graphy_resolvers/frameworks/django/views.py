"""Views, Django's and the REST framework's: which function takes a method, and what it is given."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Step
from graphy_resolvers.binding.rule_call import CallTerm
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Gives
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import models, options, querysets
from graphy_resolvers.frameworks.web import handlers
from graphy_resolvers.frameworks.web.handlers import View
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import decorators_of
from graphy_resolvers.plugins.names import Names

OF_REST = Names.exported("rest_framework", "*View", "*ViewSet", "*ModelMixin")
ANY = options.VIEWS | OF_REST
_WITH_REQUEST = ANY | options.ADMINS | Names.under("rest_framework")
_REQUESTS = Names.exported("django", "HttpRequest", "WSGIRequest", "ASGIRequest") | Names.exported(
    "rest_framework", "Request"
)
_API_VIEW = Names.exported("rest_framework", "api_view")
# By a word in the name of a generic view: the methods that it takes, and the action for each.
_GENERIC = {
    "Template": {"GET": "get"},
    "List": {"GET": "list"},
    "Detail": {"GET": "get"},
    "Archive": {"GET": "get"},
    "Retrieve": {"GET": "retrieve"},
    "Destroy": {"DELETE": "destroy"},
    "Redirect": {ANY_METHOD: "get"},
}
_OF_DJANGO = {"GET": "get", "POST": "post"}
_EDITING = {
    "django": dict.fromkeys(("Form", "Create", "Update", "Delete", "Log", "Password"), _OF_DJANGO),
    "rest_framework": {
        "Create": {"POST": "create"},
        "Update": {"PUT": "update", "PATCH": "partial_update"},
    },
}


def by_method(file: SourceFile, view: View) -> dict[str, Value]:
    """The handler of each. Django gives a function every method."""
    if not view.cls:
        return dict.fromkeys(_methods_of_function(file, view.functions), view.functions)
    actions = follow.read_items(view.as_view.argument(0, "actions")) if view.as_view else []
    if actions:
        return {e.keyword.upper(): action(file, view.cls, strings.first(e)) for e in actions}
    inherited = {m: action(file, view.cls, name) for m, name in _inherited(file, view.cls).items()}
    found = inherited | handlers.own_methods(file, view.cls)
    if allowed := classes.setting(file, view.cls, "http_method_names"):
        listed = handlers.listed_methods(allowed)
        found = {m: each for m, each in found.items() if m in listed or listed == [ANY_METHOD]}
    is_object = not view.as_view and classes.own_member(file, view.cls, "__call__")
    return found or {ANY_METHOD: action(file, view.cls, "__call__" if is_object else "dispatch")}


def passed_on(file: SourceFile, method: str, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The REST framework's `partial_update` calls `update`."""
    if method != "PATCH" or not steps:
        return ()
    for cls in classes.in_value(steps[-1].target):
        update = classes.own_member(file, cls, "update")
        if update and classes.derives_from(file, cls, OF_REST):
            is_sure = not classes.own_member(file, cls, "partial_update")
            return (Step((v.Function(update),), is_sure),)
    return ()


def steps_of(view: View) -> tuple[Step, ...]:
    return (Step((v.Class(view.cls),)),) if view.cls else ()


def action(file: SourceFile, cls: Def, name: str) -> Value:
    """The repo's method of that name, or else the class."""
    found = classes.own_member(file, cls, name)
    return (v.Function(found),) if found and found.fact.sort == f.FUNCTION else (v.Class(cls),)


def _methods_of_function(file: SourceFile, functions: Value) -> list[str]:
    for function in [atom.definition for atom in functions if isinstance(atom, v.Function)]:
        named = (
            qualified_names.of_decorator(file.ev, function, t) for t in function.fact.decorators
        )
        if any(identity.is_among(_API_VIEW) for identity in named):
            calls = [call for call in decorators_of(file, function) if call.is_of(_API_VIEW)]
            return handlers.listed_methods(calls[0].argument(0, "http_method_names"))
    return [ANY_METHOD]


def _inherited(file: SourceFile, cls: Def) -> dict[str, str]:
    """What its bases from libraries take: by their source, or else by Django's names for them."""
    found: dict[str, str] = {}
    for name in qualified_names.of_value(file.ev, (v.Class(cls),)).names:
        package, last = name.partition(".")[0], name.rpartition(".")[2]
        if package in _EDITING and last.endswith("View"):
            for word, methods in (_GENERIC | _EDITING[package]).items():
                found |= methods if word in last else {}
    if ANY_METHOD not in found:
        in_source = [verb for verb in handlers.VERBS[:5] if classes.member(file, cls, verb)]
        has_post = "POST" in found and "list" not in found.values()
        found = {e.upper(): e for e in in_source if not (has_post and e == "put")} | found
    return found


def _request(file: SourceFile) -> Value:
    return classes.library_object(file, "django.http.HttpRequest")


def _objects_of(file: SourceFile, cls: Def) -> Value:
    return v.union([models.instance(model) for model in options.models_of(file, cls)])


def _querysets_of(file: SourceFile, cls: Def) -> Value:
    return v.union([querysets.of(file, model) for model in options.models_of(file, cls)])


def parameter(file: SourceFile, function: Def, name: str) -> Value | None:
    """What Django passes to a view, and to the methods of its classes."""
    cls = classes.around(file, function)
    if name == "request":
        if cls and classes.derives_from(file, cls, _WITH_REQUEST):
            return _request(file)
        is_view = not file.unit.place.is_test and file.ev.is_handler(function)
        return _request(file) if is_view else None
    if not cls or name not in _BY_PARAMETER or not classes.derives_from(file, cls, _WITH_REQUEST):
        return None
    return _BY_PARAMETER[name](file, cls) or None


def _configured(file: SourceFile, cls: Def, option: str) -> Value:
    given = classes.setting(file, cls, option)
    return classes.semantics(file).instances(given.value) if given else v.NOTHING


def _form(file: SourceFile, cls: Def) -> Value:
    return _configured(file, cls, "form_class")


def _serializer(file: SourceFile, cls: Def) -> Value:
    """A view may choose another for some actions."""
    found = _configured(file, cls, "serializer_class")
    chooses = classes.own_member(file, cls, "get_serializer_class")
    return v.union([found, v.UNKNOWN]) if found and chooses else found


_BY_PARAMETER = {
    **dict.fromkeys(("obj", "instance"), _objects_of),
    **dict.fromkeys(("queryset", "qs"), _querysets_of),
    "form": _form,
    "serializer": _serializer,
}
_FOR_MODEL = _WITH_REQUEST | options.FORMS


def member(file: SourceFile, atom: Atom, name: str) -> Value | None:
    if name == "user" and classes.is_among(file, (atom,), _REQUESTS):
        return querysets.user_object(file)
    if name not in ("request", "object", "instance") or not isinstance(atom, v.Instance):
        return None
    if not classes.derives_from(file, atom.definition, _FOR_MODEL):
        return None
    return (_request(file) if name == "request" else _objects_of(file, atom.definition)) or None


def _result(call: CallTerm) -> Value | None:
    if any(classes.is_own(a.definition) for a in call.callee if isinstance(a, v.Function)):
        return None
    receivers = tuple([a.receiver if isinstance(a, v.Super) else a for a in call.receiver])
    found = [_RESULTS[call.name](call.file, cls) for cls in classes.in_value(receivers)]
    return v.union(found) or None


_RESULTS = {
    **dict.fromkeys(("get_object", "save"), _objects_of),
    **dict.fromkeys(("get_queryset", "filter_queryset"), _querysets_of),
    "get_form": _form,
    "get_serializer": _serializer,
}
_OWNERS = ("django.views.*", "django.forms.*", "django.contrib.admin.*", "rest_framework.*")
GIVES = Gives(
    Names(*(f"{owner}.{name}" for owner in _OWNERS for name in _RESULTS)),
    lambda call: _result(call) if call.name in _RESULTS else None,
)
