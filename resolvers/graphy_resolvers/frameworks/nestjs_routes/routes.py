"""Reads `@Controller(prefix)` and `@Get(path)`, with the guards and middleware that run first."""

from __future__ import annotations

from collections.abc import Iterator

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.routes import Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.http import marking
from graphy_resolvers.frameworks.http.handlers import steps_of
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    methods_in,
    paths_in,
)
from graphy_resolvers.frameworks.written import follow, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, calls_named
from graphy_resolvers.kits import url_patterns
from graphy_resolvers.kits.url_patterns import HOLE, joined
from graphy_resolvers.plugins.names import Names

_METHODS = {verb.title(): verb.upper() for verb in VERBS} | {"All": ANY_METHOD, "Sse": "GET"}
_CONTROLLER = Names.exported("@nestjs/common", "Controller")
_MAPPINGS = Names.exported("@nestjs/common", *_METHODS)
_VERSION = Names.exported("@nestjs/common", "Version")
_USING = Names.exported("@nestjs/common", "UseGuards", "UseInterceptors", "UsePipes", "UseFilters")
_GLOBAL = ("useGlobalGuards", "useGlobalInterceptors", "useGlobalPipes", "useGlobalFilters")
_SETTING_UP = ("setGlobalPrefix", "enableVersioning", "forRoutes", *_GLOBAL)
_RUN_BY_NEST = ("canActivate", "intercept", "transform", "catch", "use")


class _Application:
    """What one package sets up for all of its controllers."""

    def __init__(self, calls: list[WrittenCall]) -> None:
        prefixed = [call for call in calls if call.name == "setGlobalPrefix"]
        self._prefix = strings.first(prefixed[0].argument(0)) if prefixed else ""
        excluded = follow.entries(prefixed[0].argument(1), "exclude") if prefixed else []
        self._excluded = [item for each in excluded for item in follow.read_items(each)]
        self._versioning = next((call for call in calls if _has_versions_in_path(call)), None)
        self._middleware = [call for call in calls if call.name == "forRoutes"]
        self.steps = _steps([e for call in calls if call.name in _GLOBAL for e in call.positional])

    def paths(self, method: str, path: str, version: Written | None) -> list[str]:
        is_excluded = any(_is_meant(each, method, path) for each in self._excluded)
        prefix = "" if is_excluded else self._prefix
        return [joined(joined(prefix, each), path) for each in self._versions(version)]

    def _versions(self, own: Written | None) -> list[str]:
        if not self._versioning:
            return [""]
        options = self._versioning.argument(0)
        version = own or next(iter(follow.entries(options, "defaultVersion")), None)
        given = follow.entries(options, "prefix")
        mark = "".join(strings.known(given[0])[:1]) if given else "v"
        named = paths_in(version) if version else []
        return ["" if HOLE in each else mark + each for each in named] or [""]

    def middleware(self, cls: Def, method: str, path: str) -> Iterator[Step]:
        for call in self._middleware:
            is_for_class = any(v.Class(cls) in each.value for each in call.positional)
            if is_for_class or any(_is_meant(each, method, path) for each in call.positional):
                applied, is_sure = call.earlier_step, True
                if applied and applied.name == "exclude":
                    applied, is_sure = applied.earlier_step, False
                steps = _steps(applied.positional if applied else [])
                yield from (step._replace(is_sure=is_sure) for step in steps)


def _has_versions_in_path(call: WrittenCall) -> bool:
    kinds = follow.entries(call.argument(0), "type")
    in_path = all(each.expression.name.endswith("URI") for each in kinds)
    return call.name == "enableVersioning" and in_path


def _is_meant(described: Written, method: str, path: str) -> bool:
    """By a path, or by `{path, method}`."""
    methods = methods_in(next(iter(follow.entries(described, "method")), None))
    wanted = strings.first([*follow.entries(described, "path"), described][0]).strip("/")
    stem, star, _ = wanted.partition("*")
    fits = path.strip("/").startswith(stem.strip("/{")) if star else wanted == path.strip("/")
    return fits and methods in ([ANY_METHOD], [method])


def _steps(used: list[Written]) -> tuple[Step, ...]:
    found = []
    for each in used:
        ev = each.file.ev
        classes = [a.definition for a in each.value if isinstance(a, (v.Class, v.Instance))]
        own = [cls for cls in classes if cls.unit.place.origin == OWN]
        methods = [ev.member((v.Instance(cls),), name) for cls in own for name in _RUN_BY_NEST]
        found += [
            Step((atom,)) for value in methods for atom in value if isinstance(atom, v.Function)
        ]
        found += [Step((v.Class(cls),)) for cls in own] if own else steps_of([each])
    return tuple(found)


def of_repo(file: SourceFile) -> list[Route]:
    setting_up: dict[str, list[WrittenCall]] = {}
    for each in file.importers_of("nestjs", with_tests=False):
        setting_up.setdefault(each.unit.place.corpus, []).extend(calls_named(each, _SETTING_UP))
    applications = {corpus: _Application(calls) for corpus, calls in setting_up.items()}
    return [
        route
        for cls in marking.classes_marked(file, "nestjs", ["Controller"])
        for mark in marking.marks_of(file, cls)
        if mark.is_of(_CONTROLLER)
        for route in _routes_of(applications[cls.unit.place.corpus], cls, mark)
    ]


def _routes_of(application: _Application, cls: Def, controller: WrittenCall) -> Iterator[Route]:
    file, options = controller.file, controller.argument(0)
    prefixes = follow.entries(options, "path")
    has_options = options is not None and any(e.keyword for e in follow.read_items(options))
    prefix = next(iter(prefixes), None) if has_options else options
    for ancestor in marking.lineage(file, cls):
        for method in marking.methods_of(file, ancestor):
            if marking.nearest_method(file, cls, method) is not method:
                continue
            marks = marking.marks_of(file, method)
            around = [*marking.marks_of(file, cls), *marks]
            used = _steps([e for mark in around if mark.is_of(_USING) for e in mark.positional])
            versions = [mark.argument(0) for mark in marks if mark.is_of(_VERSION)]
            version = [*versions, *follow.entries(options, "version"), None][0]
            for mark in [each for each in marks if each.is_of(_MAPPINGS)]:
                verb = _verb_of(mark)
                written = mark if ancestor is cls else controller
                for path in [
                    joined(a, b) for a in _paths(prefix) for b in _paths(mark.argument(0))
                ]:
                    steps = (*application.middleware(cls, verb, path), *application.steps, *used)
                    for whole in application.paths(verb, path, version):
                        yield _route(verb, whole, written, method, steps)


def _verb_of(mapping: WrittenCall) -> str:
    names = (name.rpartition(".")[2] for name in mapping.identity.names)
    return next(_METHODS[name] for name in names if name in _METHODS)


def _paths(written: Written | None) -> list[str]:
    return paths_in(written) if written else [""]


def _route(verb: str, path: str, at: WrittenCall, method: Def, steps: tuple[Step, ...]) -> Route:
    return Route(
        framework="nestjs",
        method=verb,
        pattern=url_patterns.after_colons(path.rstrip("/"))._replace(is_lenient=True),
        name="",
        home=at.file.unit,
        at=at.position,
        handler=(v.Function(method),),
        steps=steps,
        is_sure=HOLE not in path,
        service=at.file.unit.place.corpus,
    )


RULES = Rules(routes=(of_repo,))
