"""Reads controllers: their `[Route]` and `[HttpGet]`, or else the application's conventions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import qualified_names
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.layout import OWN
from graphy_resolvers.binding.routes import Position, Route, Step
from graphy_resolvers.binding.rule_file import SourceFile
from graphy_resolvers.binding.url_shapes import ANY_METHOD
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.aspnet_routes import templates
from graphy_resolvers.frameworks.http import marking
from graphy_resolvers.frameworks.http.walker import (
    VERBS,
)
from graphy_resolvers.frameworks.written import strings
from graphy_resolvers.frameworks.written.code import WrittenCall, calls_named
from graphy_resolvers.kits.url_patterns import HOLE, joined
from graphy_resolvers.plugins.names import Names

_PACKAGE = "Microsoft.AspNetCore.Mvc"
_VERBS = {f"Http{verb.title()}": verb.upper() for verb in VERBS}
_BASES = Names.within(_PACKAGE, "Controller", "ControllerBase", "ApiControllerAttribute")
_DEFAULT_CONVENTION = "{controller=Home}/{action=Index}/{id?}"
_OF_FILTERS = ("OnActionExecuting", "OnActionExecuted", "OnActionExecutionAsync", "Dispose")


def of_repo(file: SourceFile) -> list[Route]:
    files = file.importers_of("aspnet", with_tests=False)
    conventions: dict[str, list[str]] = {}
    for each in files:
        for call in calls_named(each, ("MapControllerRoute", "MapDefaultControllerRoute")):
            pattern = strings.first(call.argument(1, "pattern"), _DEFAULT_CONVENTION)
            conventions.setdefault(each.unit.place.corpus, []).append(pattern)
    spellings = ("Controller", "ControllerBase", "@ApiController", "@Route")
    return [
        route
        for each in files
        if each.ev.uses(each.unit, [*spellings, *(f"@{name}" for name in _VERBS)])
        for cls in marking.classes_in(each)
        if _is_controller(each, cls)
        for route in _routes_of(each, cls, conventions.get(each.unit.place.corpus, []))
    ]


def _marks(file: SourceFile, definition: Def, *names: str) -> list[WrittenCall]:
    wanted = Names.within(_PACKAGE, *names, *(f"{name}Attribute" for name in names))
    marks = marking.marks_of(file, definition)
    return [mark for mark in marks if marking.is_of(mark, wanted, _PACKAGE)]


def _is_controller(file: SourceFile, cls: Def) -> bool:
    if cls.fact.flags & f.ABSTRACT or _marks(file, cls, "NonController"):
        return False
    has_route = cls.fact.name.endswith("Controller") and _marks(file, cls, "Route")
    return qualified_names.of_class(file.ev, cls).is_among(_BASES) or bool(has_route)


def _template(mark: WrittenCall) -> str | None:
    written = mark.argument(0, "template")
    return strings.first(written) if written else None


def _routes_of(file: SourceFile, cls: Def, conventions: list[str]) -> Iterator[Route]:
    lineage = marking.lineage(file, cls)
    of_class = next((marks for each in lineage if (marks := _marks(file, each, "Route"))), [])
    prefixes = [_template(mark) or "" for mark in of_class]
    areas = [_template(mark) for each in lineage for mark in _marks(file, each, "Area")]
    tokens = {"controller": cls.fact.name.removesuffix("Controller"), "area": [*areas, ""][0] or ""}
    for action in [each for one in lineage for each in marking.methods_of(file, one)]:
        if not _is_action(file, cls, action):
            continue
        renamed = [_template(mark) or "" for mark in _marks(file, action, "ActionName")]
        tokens["action"] = [*renamed, action.fact.name.removesuffix("Async")][0]
        span = file.span(action.key if action.unit is cls.unit else cls.key)
        start = Position(span.line if span else 1)
        for verb, path, mark in _addresses(file, action, prefixes, conventions):
            is_here = mark and mark.file.unit is cls.unit
            yield Route(
                framework="aspnet",
                method=verb,
                pattern=templates.parse(_filled(path, tokens)),
                name="".join(strings.known(mark and mark.argument(None, "Name"))[:1]),
                home=cls.unit,
                at=mark.position if mark and is_here else start,
                handler=(v.Function(action),),
                steps=_filters(file, [*lineage, action]),
                is_sure=HOLE not in path,
                service=cls.unit.place.corpus,
            )


def _is_action(file: SourceFile, cls: Def, method: Def) -> bool:
    span = SourceFile(file.ev, method.unit).span(method.key)
    is_public = span is not None and "public " in span.signature
    if (
        not is_public
        or method.fact.flags & (f.STATIC | f.PROPERTY)
        or method.fact.name in _OF_FILTERS
    ):
        return False
    is_overridden = marking.nearest_method(file, cls, method) is not method
    return not is_overridden and not _marks(file, method, "NonAction")


class _Address(NamedTuple):
    verb: str
    path: str
    mark: WrittenCall | None


def _addresses(
    file: SourceFile, action: Def, prefixes: list[str], conventions: list[str]
) -> Iterator[_Address]:
    """A verb without a template goes with each `[Route]` of the action."""
    verbs = [(verb, mark) for name, verb in _VERBS.items() for mark in _marks(file, action, name)]
    bare = [_Address(verb, "", mark) for verb, mark in verbs if _template(mark) is None]
    own = [
        _Address(verb, path, mark) for verb, mark in verbs if (path := _template(mark)) is not None
    ]
    routed = _marks(file, action, "Route")
    for mark in routed:
        for each in bare or [_Address(ANY_METHOD, "", None)]:
            own.append(_Address(each.verb, _template(mark) or "", mark))
    plain = bare or ([] if own else [_Address(ANY_METHOD, "", None)])
    for each in own:
        is_whole = each.path.startswith(("/", "~/"))
        above = prefixes if prefixes and not is_whole else [""]
        for prefix in above:
            yield each._replace(path=joined(prefix, each.path.removeprefix("~")))
    if routed:
        return
    for each in plain:
        for path in prefixes or [each for each in conventions if "{action" in each][-1:]:
            yield each._replace(path=joined("", path))


def _filled(template: str, tokens: Mapping[str, str]) -> str:
    """`[controller]` in an attribute, and `{controller=Home}` in a convention."""
    token = r"(?i)\[(controller|action|area)\]|\{(controller|action|area)\b[^{}]*\}"
    filled = re.sub(token, lambda found: tokens[(found[1] or found[2]).lower()], template)
    return joined("", filled.removeprefix("/~"))


def _filters(file: SourceFile, marked: list[Def]) -> tuple[Step, ...]:
    """Attributes of the repo's own, with the methods by which they filter a request."""
    classes = [
        atom.definition
        for definition in marked
        for mark in marking.marks_of(file, definition)
        for atom in mark.callee.denoted
        if isinstance(atom, v.Class) and atom.definition.unit.place.origin == OWN
    ]
    methods = [each for cls in classes for each in marking.methods_of(file, cls)]
    return tuple([Step((v.Function(each),)) for each in methods if each.fact.name.startswith("On")])
