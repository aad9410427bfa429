"""The routes that a router of the REST framework makes for each viewset."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.url_shapes import Pattern
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import options, views
from graphy_resolvers.frameworks.web import handlers
from graphy_resolvers.frameworks.written import classes, follow, strings
from graphy_resolvers.frameworks.written.code import (
    Written,
    WrittenCall,
    calls_named,
    decorators_of,
)
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.plugins.names import Names

_ROUTERS = Names.exported("rest_framework", "*Router") | Names("rest_framework_nested.*Router")
_ACTION = Names.exported("rest_framework", "action")
_OF_LIST = {"GET": "list", "POST": "create"}
_OF_DETAIL = {"GET": "retrieve", "PUT": "update", "PATCH": "partial_update", "DELETE": "destroy"}
_ACTIONS_BY_BASE = {
    "ModelViewSet": (*_OF_LIST.values(), *_OF_DETAIL.values()),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}


class Registered(NamedTuple):
    call: WrittenCall
    pattern: Pattern
    name: str
    handlers: dict[str, Value]  # by method
    steps: tuple[Step, ...]


def registered_in(urls: Written) -> Iterator[Registered]:
    """Of `router.urls`. Nothing for any other expression."""
    router = urls.base if urls.expression.name.endswith(".urls") else None
    for made in follow.makers(router):
        if not made.is_of(_ROUTERS):
            continue
        slash = "" if made.is_given("trailing_slash", "False") else "/"
        if made.name.endswith("DefaultRouter") and made.file.unit is urls.file.unit:
            root = url_patterns.of_regex("^$")
            yield Registered(made, root, "api-root", {"GET": v.NOTHING}, ())
        for home in {each.unit.key: each for each in (made.file, urls.file)}.values():
            for call in calls_named(home, ("register",)):
                if made.key in [each.key for each in follow.makers(call.receiver)]:
                    yield from _of_viewset(call, _prefix_of_nested(made), slash)


def _prefix_of_nested(router: WrittenCall) -> str:
    """As drf-nested-routers makes it."""
    parent, lookup = router.argument(1, "parent_prefix"), router.argument(None, "lookup")
    if not parent or not lookup:
        return ""
    return f"{strings.first(parent)}/(?P<{strings.first(lookup)}_pk>[^/.]+)/"


def _of_viewset(call: WrittenCall, above: str, slash: str) -> Iterator[Registered]:
    file, viewset = call.file, call.argument(1, "viewset")
    cls = next(iter(classes.in_value(viewset.value)), None) if viewset else None
    if not cls:
        return
    of_list = above + strings.first(call.argument(0, "prefix"))
    of_detail = f"{of_list}/{_lookup(file, cls)}"
    basename = strings.first(call.argument(2, "basename", "base_name")) or _basename(file, cls)
    allowed = handlers.listed_methods(classes.setting(file, cls, "http_method_names"), "*")

    def registered(regex: str, name: str, actions: dict[str, str]) -> Registered:
        path = (regex + slash).removeprefix("/")
        by_method = {
            method: views.action(file, cls, action)
            for method, action in actions.items()
            if method in allowed or allowed == ["*"]
        }
        pattern = url_patterns.of_regex(f"^{path}$")
        return Registered(call, pattern, f"{basename}-{name}", by_method, (Step((v.Class(cls),)),))

    extras = list(_extra_actions(file, cls))
    for regex, name, standard in ((of_list, "list", _OF_LIST), (of_detail, "detail", _OF_DETAIL)):
        has = {method: each for method, each in standard.items() if _has_action(file, cls, each)}
        yield registered(regex, name, has)
        for extra in extras:
            if extra.is_of_detail == (name == "detail"):
                yield registered(f"{regex}/{extra.path}", extra.name, extra.actions)


def _lookup(file: SourceFile, cls: Def) -> str:
    def option(name: str) -> str:
        return strings.first(classes.setting(file, cls, name))

    name = option("lookup_url_kwarg") or option("lookup_field") or "pk"
    return f"(?P<{name}>{option('lookup_value_regex') or '[^/.]+'})"


def _basename(file: SourceFile, cls: Def) -> str:
    for model in options.models_of(file, cls):
        name = model.literal if isinstance(model, v.External) else model.definition.fact.name
        return name.rpartition(".")[2].lower()
    return ""


def _has_action(file: SourceFile, cls: Def, name: str) -> bool:
    bases = qualified_names.of_value(file.ev, (v.Class(cls),)).names
    last_names = [each.rpartition(".")[2] for each in bases if each.startswith("rest_framework.")]
    is_inherited = any(name in _ACTIONS_BY_BASE.get(each, ()) for each in last_names)
    return is_inherited or classes.member(file, cls, name) is not None


class _Extra(NamedTuple):
    path: str
    name: str
    is_of_detail: bool
    actions: dict[str, str]  # by method


def _extra_actions(file: SourceFile, cls: Def) -> Iterator[_Extra]:
    members = classes.own_members(file, cls)
    decorators = [
        (name, call)
        for name, member in sorted(members.items())
        if member.fact.sort == f.FUNCTION
        for call in decorators_of(file, member)
    ]
    for name, call in decorators:
        if not call.is_of(_ACTION):
            continue
        actions = dict.fromkeys(handlers.listed_methods(call.argument(0, "methods")), name)
        for other, mapped in decorators:  # as `@password.mapping.delete`
            if mapped.site.text == f"{name}.mapping.{mapped.name}":
                actions[mapped.name.upper()] = other
        path = strings.first(call.argument(2, "url_path"), default=name)
        url_name = strings.first(call.argument(3, "url_name"), default=name.replace("_", "-"))
        yield _Extra(path, url_name, call.is_given("detail", "True"), actions)
