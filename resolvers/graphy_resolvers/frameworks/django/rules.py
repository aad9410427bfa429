"""Django's rules, gathered. Here too are the few that are too small for a file of their own."""

from __future__ import annotations

from graphy_producers import facts as f
from graphy_resolvers.binding import modules, reasons
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.edge_rules import COMMAND, SETTING
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import HasMembers, OnSubclass, Rules, Supplies
from graphy_resolvers.binding.values import Atom, Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import (
    lookups,
    migrations,
    options,
    places,
    querysets,
    settings,
    urls,
    views,
)
from graphy_resolvers.frameworks.pytest import fixtures
from graphy_resolvers.frameworks.written import classes, hooks, paths, strings
from graphy_resolvers.frameworks.written.code import WrittenCall, all_calls
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_TEST_CASES = Names("django.*.*TestCase", "rest_framework.test.*TestCase")
_CLIENT_FIXTURES = ("client", "admin_client", "async_client")
_CALL_COMMAND = Names.exported("django", "call_command")
_IMPORT_STRING = Names.exported("django", "import_string")
_COMMANDS = Names("django.*.management.*Command")
_MIDDLEWARE = Names("django.*.MiddlewareMixin", "django.*Middleware")
_CREATING = ("create", "acreate", "get_or_create", "update_or_create")
_HOOKS = (
    hooks.of(options.FORMS, "clean", "clean_*", "full_clean", "_post_clean", "has_changed"),
    OnSubclass(options.FORMS, hooks.named_after_fields("clean_")),
    hooks.of(
        options.VIEWS,
        *("dispatch", "setup", "get_*", "form_*", "render_to_response", "paginate_queryset"),
        *("test_func", "has_permission", "handle_no_permission", "http_method_not_allowed"),
    ),
    hooks.of(
        options.ADMINS,
        *("get_*", "has_*", "save_*", "delete_*", "response_*", "formfield_for_*", "*_view"),
        "lookup_allowed",
    ),
    hooks.of(Names("django.contrib.admin.*ListFilter"), "lookups", "queryset"),
    hooks.of(
        Names("django.forms.*Field", "django.forms.*Widget", "django.db.models.*Field"),
        *("to_python", "validate", "clean", "prepare_value", "has_changed", "render", "get_*"),
        *("from_db_value", "pre_save", "value_from_datadict", "run_validators"),
    ),
    hooks.of(Names("django.core.validators.*"), "__call__"),
    hooks.of(_COMMANDS, "handle", "handle_*", "add_arguments", "execute"),
    hooks.of(Names("django.*.Feed", "django.*.Sitemap"), "[a-z]*"),
    hooks.of(Names("django.*.AppConfig"), "ready"),
)


def _add_calls(file: BoundFile) -> None:
    calls = all_calls(file)
    lookups.add_all(file, calls)
    for call in calls:
        if call.name in _CREATING:
            _add_creation(file, call)
        elif call.name in migrations.SPELLINGS:
            migrations.add_operation(file, call)
        elif call.name in ("override_settings", "settings", "getattr", "hasattr"):
            settings.add_named_in_call(file, call)
            _note_other_urlconf(file, call)
        elif call.name in ("include", "import_string") and (path := call.argument(0)):
            if call.is_of(urls.INCLUDE) or call.is_of(_IMPORT_STRING):
                for text in strings.known(path):
                    paths.add_reference(file, call.site.owner, text, path.expression, SETTING)
        elif call.name == "call_command" and call.is_of(_CALL_COMMAND):
            _add_command(file, call)
        elif call.name == "urls" and call.site.edge_type is f.DECORATES:  # pytest-django's mark
            file.add_label(call.site.owner, reasons.UNKNOWN_ROUTE, call.site, call.site.text)


def _note_other_urlconf(file: BoundFile, call: WrittenCall) -> None:
    """The requests of such a test may not go where the settings lead them."""
    if given := call.argument(None, "ROOT_URLCONF"):
        file.add_label(call.site.owner, reasons.UNKNOWN_ROUTE, given.expression, "ROOT_URLCONF")


def _add_creation(file: BoundFile, call: WrittenCall) -> None:
    """`Order.objects.create()` runs the constructor and `save`."""
    for cls in classes.in_value(tuple(querysets.models_of(file, call.receiver_value))):
        for name in ("__init__", "save"):
            if method := classes.own_member(file, cls, name):
                target = (v.Function(method, v.Instance(cls, mode=v.EXACT)),)
                file.add_use(
                    call.site.owner,
                    target,
                    call.site,
                    rule="model",
                    text=call.site.text,
                    edge_type=f.CALLS,
                    is_sure="_or_" not in call.name,
                )


def _add_command(file: BoundFile, call: WrittenCall) -> None:
    given = call.argument(0, "command_name")
    if not given or any(map(classes.is_own, classes.in_value(given.value))):
        return
    for name in strings.with_holes(given):
        homes = places.files(file, places.COMMAND + ("" if HOLE in name else name))
        found = v.union([modules.name_in_file(file.ev, each.unit, "Command") for each in homes])
        if found:
            at, name = given.expression, name.replace(HOLE, "…")
            file.add_use(call.site.owner, found, at, rule=COMMAND, text=name, edge_type=f.CALLS)


def _add_hooks_of_middleware(file: BoundFile) -> None:
    """Middleware needs no base class, so its methods tell."""
    for cls in classes.defined_in(file):
        members = classes.written_in(file, cls) if "middleware" in cls.id.lower() else {}
        for name, member in members.items():
            if name.startswith("process_") or name == "__call__":
                hooks.add_member(file, cls, member)


def _client_of_test(file: SourceFile, atom: Atom, name: str) -> Value | None:
    if name in ("client", "async_client") and classes.is_among(file, (atom,), _TEST_CASES):
        return classes.library_object(file, "django.test.Client")
    return None


def _fixture(file: SourceFile, function: Def, name: str) -> Value | None:
    """Those of pytest-django, unless the repo has its own."""
    is_asked = function.fact.name.startswith("test") or function.fact.decorators
    if not file.unit.place.is_test or not is_asked:
        return None
    if name not in (*_CLIENT_FIXTURES, "admin_user", "settings"):
        return None
    if any(map(classes.is_own, fixtures.nearest(file, file.ev.parent(function), name, function))):
        return None
    if name == "settings":
        return file.ev.held(classes.library(file, "django.conf.settings"))
    if name == "admin_user":
        return querysets.user_object(file)
    return classes.library_object(file, "django.test.Client")


RULES = Rules(
    routes=(urls.of_repo,),
    files=(_add_calls, options.add_all, settings.add_dotted_paths, _add_hooks_of_middleware),
    classes=_HOOKS,
    gives=(*querysets.GIVES, views.GIVES),
    annotations=(querysets.ANNOTATION,),
    attributes=(querysets.attribute,),
    members=tuple(
        map(HasMembers, (settings.member, _client_of_test, views.member, querysets.member))
    ),
    parameters=(Supplies(_fixture, "fixture"), Supplies(views.parameter, "view")),
)
