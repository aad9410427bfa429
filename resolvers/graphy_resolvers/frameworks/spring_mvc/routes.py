"""Reads `@RequestMapping` and its short forms, on controllers and on what they inherit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Position, Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.rules import Rules
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.http import marking
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
    methods_in,
    paths_in,
)
from graphy_resolvers.frameworks.written.code import WrittenCall
from graphy_resolvers.kits import openapi, url_patterns
from graphy_resolvers.kits.url_patterns import HOLE, joined
from graphy_resolvers.plugins.names import Names

_PACKAGE = "org.springframework.web.bind.annotation"
_METHODS = {f"{verb.title()}Mapping": verb.upper() for verb in VERBS[:5]}
_MAPPINGS = Names.within(_PACKAGE, "RequestMapping", *_METHODS)
_REST_CONTROLLER = Names.within(_PACKAGE, "RestController")
_CONTROLLER = Names("org.springframework.stereotype.Controller")
_RUN_FIRST = Names.within(_PACKAGE, "ModelAttribute", "InitBinder")
_ON_ERRORS = Names.within(_PACKAGE, "ExceptionHandler")
_SETTING = re.compile(r"\$\{[^:{}]*(?::(?P<default>[^{}]*))?\}")


def mappings_of(file: SourceFile, definition: Def) -> list[WrittenCall]:
    marks = marking.marks_of(file, definition)
    return [mark for mark in marks if marking.is_of(mark, _MAPPINGS, _PACKAGE)]


def paths_of(mapping: WrittenCall | None) -> list[str]:
    """`${shop.path:/shop}` is a setting, and counts as its default."""
    given = mapping.argument(0, "value", "path") if mapping else None
    written = paths_in(given) if given else []
    return [_SETTING.sub(lambda found: found["default"] or HOLE, each) for each in written] or [""]


def methods_of(mapping: WrittenCall) -> list[str]:
    short = _METHODS.get(mapping.name)
    return [short] if short else methods_in(mapping.argument(None, "method"))


def of_repo(file: SourceFile) -> list[Route]:
    classes = marking.classes_marked(file, "spring-mvc", ("RestController", "Controller"))
    return [
        route for cls in classes if _is_controller(file, cls) for route in _routes_of(file, cls)
    ]


def _is_controller(file: SourceFile, cls: Def) -> bool:
    return any(
        marking.is_of(mark, _REST_CONTROLLER, _PACKAGE)
        or marking.is_of(mark, _CONTROLLER, "org.springframework.stereotype")
        for mark in marking.marks_of(file, cls)
    )


def _routes_of(file: SourceFile, cls: Def) -> Iterator[Route]:
    lineage = marking.lineage(file, cls)
    of_class = next((each for ancestor in lineage for each in mappings_of(file, ancestor)), None)
    methods = [each for ancestor in lineage for each in marking.methods_of(file, ancestor)]
    steps = tuple(step for method in methods for step in _steps(file, method))
    yield from _described_routes(file, cls, paths_of(of_class))
    mapped: set[Def] = set()
    for method in methods:
        mappings = mappings_of(file, method)
        handler = marking.nearest_method(file, cls, method) if mappings else method
        if not mappings or handler in mapped:
            continue
        mapped.add(handler)
        verbs = methods_of(mappings[0])
        verbs = methods_of(of_class) if of_class and verbs == [ANY_METHOD] else verbs
        at = _position(file, cls, handler, mappings[0])
        for path in [joined(a, b) for a in paths_of(of_class) for b in paths_of(mappings[0])]:
            for verb in verbs:
                yield Route(
                    framework="spring-mvc",
                    method=verb,
                    pattern=url_patterns.with_regexes(path),
                    name="",
                    home=cls.unit,
                    at=at,
                    handler=(v.Function(handler),),
                    steps=tuple(step for step in steps if step.target != (v.Function(handler),)),
                    is_sure=HOLE not in path,
                    service=cls.unit.place.corpus,
                )


def _described_routes(file: SourceFile, cls: Def, prefixes: list[str]) -> Iterator[Route]:
    """Of a controller whose interface the build generates from an OpenAPI file."""
    if all(isinstance(each, v.Class) for each in file.ev.ancestors(cls)):
        return
    for method in marking.methods_of(file, cls):
        marks = {mark.name for mark in marking.marks_of(file, method)}
        if "Override" not in marks or mappings_of(file, method):
            continue
        described = openapi.under(file, openapi.plain_name(method.fact.name))
        for operation, prefix in product(described, prefixes):
            span = SourceFile(file.ev, cls.unit).span(method.key)
            yield Route(
                framework="spring-mvc",
                method=operation.method,
                pattern=url_patterns.with_regexes(joined(prefix, operation.path)),
                name="",
                home=cls.unit,
                at=Position(span.line if span else 1),
                handler=(v.Function(method),),
                is_sure=False,
                service=cls.unit.place.corpus,
            )


def _position(file: SourceFile, cls: Def, handler: Def, mapping: WrittenCall) -> Position:
    """A route stands in its controller's file, though its mapping may be inherited."""
    if mapping.file.unit is cls.unit:
        return mapping.position
    span = SourceFile(file.ev, cls.unit).span(handler.key if handler.unit is cls.unit else cls.key)
    return Position(span.line if span else 1)


def _steps(file: SourceFile, method: Def) -> Iterator[Step]:
    span = SourceFile(file.ev, method.unit).span(method.key)
    for mark in marking.marks_of(file, method):
        if not span or not marking.stands_before(mark, method, span):
            continue  # it marks a parameter
        if marking.is_of(mark, _RUN_FIRST, _PACKAGE):
            yield Step((v.Function(method),))
        elif marking.is_of(mark, _ON_ERRORS, _PACKAGE):
            yield Step((v.Function(method),), is_sure=False)


RULES = Rules(routes=(of_repo,))
