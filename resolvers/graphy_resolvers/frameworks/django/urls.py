"""Django's URLconfs, followed from their root through each `include`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import modules
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.url_shapes import ANY_METHOD, Parameter, Pattern
from graphy_resolvers.binding.values import Value
from graphy_resolvers.frameworks.django import options, places, rest_routers, settings, views
from graphy_resolvers.frameworks.web import handlers
from graphy_resolvers.frameworks.written import classes, follow, paths, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, calls_named
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE
from graphy_resolvers.plugins.names import Names

_PATH = Names.exported("django", "urls.path", "urls.conf.path")
_BY_REGEX = Names.exported("django", "urls.re_path", "urls.conf.re_path", "conf.urls.url")
INCLUDE = Names.exported("django", "include")
_WRAPPING = Names.exported("django", "i18n_patterns") | Names.exported(
    "rest_framework", "format_suffix_patterns"
)
_ADMIN_SITE = Names("django.contrib.admin.site", "django.contrib.admin.*AdminSite")
_LANGUAGE = Pattern((Parameter("language", "[a-z]{2,3}(?:-[a-zA-Z]+)?"), "/"))
_REST_OF_ADMIN = Pattern((Parameter("path", ".*", takes_slashes=True),))
_MAX_DEPTH = 12
_MOST_ROUTES = 20_000


class _Above(NamedTuple):
    """What the patterns that include a list give each of its routes."""

    pattern: Pattern
    namespaces: tuple[str, ...]
    steps: tuple[Step, ...]
    is_sure: bool
    written_at: WrittenCall | None = None  # the last call in the repo's own code
    depth: int = 0


def of_repo(file: SourceFile) -> list[Route]:
    """A URLconf that the settings do not lead to may still be served, as a reusable one is."""
    resolver = _Resolver(file)
    steps = _middleware(file)
    roots = [p for each in settings.written(file, "ROOT_URLCONF") for p in strings.known(each)]
    found = []
    for root in dict.fromkeys(roots):
        found += resolver.of_module(paths.meaning(file, root), _Above(Pattern(), (), steps, True))
    others = [
        each for each in places.files(file, places.URLS) if each.unit.key not in resolver.read
    ]
    unsure = {
        each.unit.key: resolver.of_file(each, _Above(Pattern(), (), steps, False))
        for each in others
    }
    return found + [
        r for key, routes in unsure.items() if key not in resolver.included for r in routes
    ]


def _middleware(file: SourceFile) -> tuple[Step, ...]:
    found = [each for w in settings.written(file, "MIDDLEWARE") for each in settings.listed_code(w)]
    methods = [
        Step((v.Function(method),), step.is_sure and name != "process_exception")
        for step in found
        for cls in classes.in_value(step.target)
        for name, method in classes.own_members(file, cls).items()
        if method.fact.sort == f.FUNCTION and (name == "__call__" or name.startswith("process_"))
    ]
    return tuple([step for step in (*found, *methods) if step.target])


class _Resolver:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self.read: set[str] = set()  # the keys of the URLconfs that were read
        self.included: set[str] = set()
        self._converters: dict[str, str] = {}
        self._calls_left = _MOST_ROUTES

    def of_module(self, module: Value, above: _Above) -> list[Route]:
        keys = [atom.key for atom in module if isinstance(atom, v.ModuleValue)]
        units = [unit for key in keys for unit in modules.units(self._file.ev, key)]
        self.included.update(unit.key for unit in units)
        return [
            r for unit in units[-1:] for r in self.of_file(SourceFile(self._file.ev, unit), above)
        ]

    def of_file(self, file: SourceFile, above: _Above) -> list[Route]:
        self.read.add(file.unit.key)
        self._note_converters(file)
        listed = _variable(file, "urlpatterns")
        return list(self._of_list(listed, above)) if listed else []

    def _note_converters(self, file: SourceFile) -> None:
        for call in calls_named(file, ("register_converter",)):
            converter, name = call.argument(0, "converter"), call.argument(1, "type_name")
            for cls in classes.in_value(converter.value if converter else v.NOTHING):
                regex = strings.first(classes.setting(file, cls, "regex"))
                self._converters[strings.first(name)] = "" if HOLE in regex else regex

    def _of_list(self, listed: Written, above: _Above) -> Iterator[Route]:
        if above.depth > _MAX_DEPTH:
            return
        above = above._replace(depth=above.depth + 1)
        for item in follow.items(listed):
            here = above._replace(is_sure=above.is_sure and item.is_sure)
            yield from self._of_router(item.written, here)
            for call in follow.makers(item.written):
                self._calls_left -= 1
                if self._calls_left > 0:
                    yield from self._of_call(call, here)

    def _of_router(self, written: Written, above: _Above) -> Iterator[Route]:
        for each in rest_routers.registered_in(written):
            here = self._within(above, each.call, each.pattern)
            yield from self._routes(here, each.name, each.handlers, each.steps)

    def _within(self, above: _Above, call: WrittenCall, pattern: Pattern) -> _Above:
        return above._replace(
            pattern=above.pattern.then(pattern),
            written_at=call if classes.is_own_file(call.file) else above.written_at,
            is_sure=above.is_sure and "…" not in pattern.path,
        )

    def _of_call(self, call: WrittenCall, above: _Above) -> Iterator[Route]:
        if call.is_of(_WRAPPING):
            yield from self._of_wrapped(call, above)
            return
        is_regex = call.is_of(_BY_REGEX)
        route, view = call.argument(0, "route", "regex"), call.argument(1, "view")
        if not view or not (is_regex or call.is_of(_PATH)):
            return
        for text in strings.known(route) or [strings.first(route)]:
            if is_regex:
                pattern = url_patterns.of_regex(text)
            else:
                pattern = url_patterns.in_angles(text, self._converters)
            yield from self._of_view(call, view, self._within(above, call, pattern))

    def _of_wrapped(self, call: WrittenCall, above: _Above) -> Iterator[Route]:
        has_language = call.name == "i18n_patterns"
        if has_language and not call.is_given("prefix_default_language", "False"):
            above = above._replace(pattern=above.pattern.then(_LANGUAGE))
        arguments = [each for each in call.site.arguments if each.keyword in ("", f.SPREAD)]
        listed = f.Expression(f.NO_TERM, call.site.line, 1, items=tuple(arguments))
        yield from self._of_list(call.callee.inner(listed), above)

    def _of_view(self, call: WrittenCall, view: Written, above: _Above) -> Iterator[Route]:
        includes = [each for each in follow.makers(view) if each.is_of(INCLUDE)]
        for include in includes:
            namespace = strings.first(include.argument(1, "namespace"))
            yield from self._included(include.argument(0, "arg"), namespace, above)
        if includes:
            return
        if view.expression.items or view.expression.name.endswith(".urls"):
            yield from self._included(view, "", above)
            return
        found = handlers.view_of(view)
        steps = (*found.wrappers, *views.steps_of(found))
        name = strings.first(call.argument(3, "name"))
        yield from self._routes(above, name, views.by_method(call.file, found), steps)

    def _included(self, target: Written | None, namespace: str, above: _Above) -> Iterator[Route]:
        if not target or above.depth > _MAX_DEPTH:
            return
        if (site := target.base) and classes.is_among(site.file, site.denoted, _ADMIN_SITE):
            yield from self._of_admin(above)
            return
        parts = follow.read_items(target)
        if len(parts) in (2, 3) and parts[1].expression.text is not None:  # the list, and its name
            given = namespace or strings.first(parts[-1])
            yield from self._included(parts[0], given, above._replace(depth=above.depth + 1))
            return
        named = [paths.meaning(target.file, each) for each in strings.known(target)]
        module = tuple([a for a in v.union([*named, target.value]) if isinstance(a, v.ModuleValue)])
        if name := namespace or self._application_of(module):
            above = above._replace(namespaces=(*above.namespaces, name))
        yield from self.of_module(module, above) if module else self._of_list(target, above)

    def _application_of(self, module: Value) -> str:
        names = self._file.ev.member(module, "app_name") if module else v.NOTHING
        variables = [atom.definition for atom in names if isinstance(atom, v.Variable)]
        return strings.first(Written.of_variable(self._file, variables[0])) if variables else ""

    def _of_admin(self, above: _Above) -> Iterator[Route]:
        """One route stands for all of its pages, any of which may use any class of the admin."""
        admins = [
            Step((v.Class(cls),), is_sure=False)
            for home in places.files(self._file, places.ADMIN)
            for cls in classes.at_top_of(home)
            if classes.derives_from(home, cls, options.ADMINS)
        ]
        here = above._replace(pattern=above.pattern.then(_REST_OF_ADMIN), is_sure=False)
        yield from self._routes(here, "admin:index", {ANY_METHOD: v.NOTHING}, tuple(admins))

    def _routes(
        self, above: _Above, name: str, by_method: dict[str, Value], steps: tuple[Step, ...]
    ) -> Iterator[Route]:
        call = above.written_at
        if not call:
            return
        for method, handler in by_method.items():
            yield Route(
                framework="django",
                method=method,
                pattern=above.pattern,
                name=":".join([*above.namespaces, name]) if name else "",
                home=call.file.unit,
                at=call.position,
                handler=handler,
                steps=(*above.steps, *steps, *views.passed_on(call.file, method, steps)),
                is_sure=above.is_sure,
                is_tried_in_order=True,
            )


def _variable(file: SourceFile, name: str) -> Written | None:
    found = modules.name_in_file(file.ev, file.unit, name)
    variables = [atom.definition for atom in found if isinstance(atom, v.Variable)]
    return Written.of_variable(file, variables[-1]) if variables else None
